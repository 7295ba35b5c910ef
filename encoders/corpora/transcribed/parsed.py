"""Text corpora that have been parsed before, kept in the cache under their content."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from firstwords.encoders.basics.cache import cached
from firstwords.encoders.basics.names import digest
from firstwords.encoders.corpora.reader import CorpusOptions, FileOptions, TextOptions
from firstwords.encoders.corpora.transcribed.child_speech import table_of
from firstwords.encoders.corpora.transcribed.files import TextFile, text_files
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols

# Raise this with any change to what a text reader returns for the same files.
VERSION = 11

_APPLIED_LATER = {"path", *CorpusOptions.model_fields, *TextOptions.model_fields}


def parse_once(
    options: FileOptions, suffix: str, parse: Callable[[list[TextFile]], Corpus]
) -> Corpus:
    """What `parse` makes of the files with this suffix. Other files are counted as left out."""
    files, unread = text_files(options.path, suffix)
    corpus = _cached(options, files, parse)
    return replace(corpus, left_out=unread | corpus.left_out)


def _cached(
    options: FileOptions, files: list[TextFile], parse: Callable[[list[TextFile]], Corpus]
) -> Corpus:
    key = digest(
        VERSION,
        type(options).__qualname__,
        options.model_dump(exclude=_APPLIED_LATER),
        options.path.parts[-3:],  # a child can be named after a folder
        [str(file.name) for file in files],
        *(file.content for file in files),
    )
    parsed = cache(lambda: parse(files))
    try:
        entry = cached("transcripts", f"{key}.npz", lambda draft: _save(parsed(), draft))
        return _load(entry, str(options.path))
    except OSError:  # a full disk, say
        return parsed()


def _save(corpus: Corpus, path: Path) -> None:
    table = corpus.table
    labelled = [name for name in table if name not in ("id", "age")]
    about = {
        "columns": list(table),
        "id": table["id"].tolist(),
        "levels": {name: table[name].cat.categories.tolist() for name in labelled},
        "vocabulary": corpus.symbols.vocabulary,
        "tagged": corpus.tagged,
        "languages": corpus.word_languages,
        "left_out": corpus.left_out,
        "notes": corpus.notes,
        "child": None if corpus.child_speech is None else corpus.child_speech.to_dict("list"),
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
    with np.load(path) as arrays:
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
        word_languages=about["languages"],
        left_out=about["left_out"],
        notes=tuple(about["notes"]),
        child_speech=table_of(about["child"]) if about["child"] else None,
    )
