"""What a corpus holds, in numbers."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.selection import children, coded, select
from firstwords.encoders.corpora.transcribed.children import UNDECIDED
from firstwords.encoders.corpus import LANGUAGE, SENTENCE_TYPE, SOURCE, VARIATION_SET, Corpus
from firstwords.simulation.scenario.loading import corpus_at


def census_of(path: Path, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The census of a corpus on disk, with all its children unless one is chosen."""
    source = corpus_at(path, overrides)
    corpus = coded(source.make().read(), source.options)
    names = children(corpus)
    undecided = any(name.endswith(UNDECIDED) for name in names)
    several = bool(names) and len(corpus.factor("child")[1]) > 1
    if getattr(source.options, "child", "") in (None, "each"):
        source = source.changing(child="pooled")
        if several and not undecided:
            advice = prose("To run it, set corpus.child to one child's name, each or pooled.")
            corpus = corpus.noting(advice)
    return {"kind": source.kind} | census(select(corpus, source.options))


def census(corpus: Corpus) -> dict[str, Any]:
    """Counts only, fit for JSON: never the words of an utterance."""
    table = corpus.table
    found: dict[str, Any] = {
        "source": corpus.source,
        "medium": corpus.medium,
        "synthetic": corpus.synthetic,
        "utterances": len(corpus),
    }
    if corpus.medium == "text":
        found["tokens"] = int(corpus.tokens.sum())
        found["types"] = int(np.count_nonzero(corpus.symbols.frequencies))
        found["token_kind"] = "lemmas" if corpus.tagged else "surface words"
        if phonemes := corpus.phonemes:
            found["phonemes"] = len(phonemes.symbols.ids)
            if phonemes.of_lemmas:
                found["token_kind"] = "lemmas"
    elif corpus.clips:
        found["seconds"] = round(sum(clip.seconds for clip in corpus.clips), 2)
    else:
        found["units"] = int(corpus.tokens.sum())
    if "transcript" in table:
        found["transcripts"] = len(corpus.factor("transcript")[1])
    if "age" in table and table["age"].notna().any():
        found["age_months"] = [round(float(x), 1) for x in (table["age"].min(), table["age"].max())]
    if (speech := corpus.child_speech) is not None:
        found["child_speech"] = {
            "tokens": int(speech["times"].sum()),
            "types": speech["word"].nunique(),
        }
    for column, plural in (
        ("speaker", "speakers"),
        ("role", "roles"),
        ("child", "children"),
        (LANGUAGE, "languages"),
        *([(SOURCE, "sources")] if corpus.joined else []),
        ("split", "split"),
        (SENTENCE_TYPE, SENTENCE_TYPE),
        (VARIATION_SET, VARIATION_SET),
    ):
        if column in table:
            found[plural] = _by(corpus, column)
    if len(corpus.languages) > 1:
        found["words_by_language"] = {
            language: {"tokens": tokens, "types": corpus.types_by_language[language]}
            for language, tokens in corpus.languages.items()
        }
    said = Counter(word for words in corpus.keywords for word in words)
    return found | {
        "keywords": {word: said[word] for word in corpus.keyword_names},
        "cues": list(corpus.cues),
        "columns": list(table.columns),
        "left_out": corpus.left_out,
        "notes": list(map(str, corpus.notes)),
    }


def _by(corpus: Corpus, column: str) -> dict[str, dict[str, int]]:
    codes, levels = corpus.factor(column)
    counts: dict[str, np.ndarray] = {"utterances": np.bincount(codes)}
    if corpus.medium == "text":
        counts["tokens"] = np.bincount(codes, corpus.tokens)
    return {
        level: {name: int(x[i]) for name, x in counts.items()} for i, level in enumerate(levels)
    }
