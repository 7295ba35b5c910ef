"""Text corpora that have been parsed before, kept in the cache under their content."""

import json
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from firstwords.encoders.cache import atomically, cache_file
from firstwords.encoders.corpora.downloads import Document
from firstwords.encoders.corpora.reader import CorpusOptions, FileOptions, TextOptions
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.names import digest
from firstwords.encoders.symbols import Symbols

# Raise this with any change to what a text reader returns for the same files.
VERSION = 2

_APPLIED_LATER = {"path", *CorpusOptions.model_fields, *TextOptions.model_fields}


def parse_once(
    options: FileOptions, files: Sequence[Document], parse: Callable[[], Corpus]
) -> Corpus:
    """What `parse` gives, from the cache if these files were parsed with these options."""
    key = digest(
        VERSION,
        type(options).__qualname__,
        options.model_dump(exclude=_APPLIED_LATER),
        options.path.parts[-3:],  # a child can be named after a folder
        [str(file.name) for file in files],
        *(file.content for file in files),
    )
    # Whatever is wrong with a cache file, parsing again mends it.
    with suppress(OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        return _load(cache_file("transcripts", f"{key}.npz"), str(options.path))
    corpus = parse()
    with suppress(OSError), atomically(cache_file("transcripts", f"{key}.npz")) as draft:
        _save(corpus, draft)
    return corpus


def _save(corpus: Corpus, path: Path) -> None:
    table = corpus.table
    labelled = [name for name in table if name not in ("id", "age")]
    about = {
        "columns": list(table),
        "id": table["id"].tolist(),
        "levels": {name: table[name].cat.categories.tolist() for name in labelled},
        "vocabulary": corpus.symbols.vocabulary,
        "tagged": corpus.tagged,
        "left_out": corpus.left_out,
        "notes": corpus.notes,
    }
    np.savez(
        path,
        about=np.frombuffer(json.dumps(about).encode(), np.uint8),
        ids=corpus.symbols.ids,
        offsets=corpus.symbols.offsets,
        age=table["age"].to_numpy(),
        **{name: table[name].cat.codes.to_numpy() for name in labelled},
    )


def _load(path: Path, source: str) -> Corpus:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
        about = json.loads(arrays["about"].tobytes())
        columns = {"id": about["id"], "age": arrays["age"]}
        for name, levels in about["levels"].items():
            columns[name] = pd.Categorical.from_codes(arrays[name], levels)
        symbols = Symbols(about["vocabulary"], arrays["ids"], arrays["offsets"])
    return Corpus(
        source,
        "text",
        pd.DataFrame({name: columns[name] for name in about["columns"]}),
        [()] * len(symbols),
        symbols,
        tagged=about["tagged"],
        left_out=about["left_out"],
        notes=tuple(about["notes"]),
    )
