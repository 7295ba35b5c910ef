"""What a results folder may hold of a corpus: its labels, and nothing that could be speech."""

import re
from collections.abc import Collection, Iterable

import pandas as pd

from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.paths import paths_in, short_names
from firstwords.encoders.corpus import CUE, LANGUAGE, PICTURE, SENTENCE_TYPE, VARIATION_SET, Corpus

_LABELS = {
    *("speaker", "child", "condition", "participant", "keywords", "foils", "sex", "age"),
    LANGUAGE,
}
_MEANINGFUL = {
    *("id", "given_id", "text", "transcript", "role", "split", PICTURE, SENTENCE_TYPE),
    *(VARIATION_SET, "chosen", "human", "human_mean", "participants"),
}
# At most two runs of letters, as in `room_2b`: too little for a sentence, or for a path.
_CODE = re.compile(r"[\d_.:;+-]*([A-Za-z]{1,20}(?![A-Za-z])[\d_.:;+-]*){0,2}")


def holds_labels(column: str, cells: Iterable[str]) -> bool:
    """Any column of a user's may hold sentences, whatever it is called."""
    if column in ("text", "given_id"):
        return False
    return column in _LABELS or all(map(_CODE.fullmatch, cells))


def saved_columns(corpus: Corpus, shown: Collection[str] = ()) -> list[str]:
    """Those that mean something to us, or that the scenario asks for. Nothing uses the rest."""
    wanted = {*_LABELS, *_MEANINGFUL, *(CUE + cue for cue in corpus.cues), *map(fold, shown)}
    return [
        name
        for name in corpus.table
        if name in wanted or corpus.synthetic or _is_ours(corpus, name)
    ]


def shareable(corpus: Corpus, shown: Collection[str] = ()) -> pd.DataFrame:
    """The saved columns. Unless one holds labels or is `shown`, its values are numbered."""
    table = corpus.table[saved_columns(corpus, shown)].assign(id=corpus.ids)
    asked = set(map(fold, shown))
    for name in () if corpus.synthetic else set(table) - {"id"}:
        codes, levels = corpus.factor(name)
        if not (name in asked or _is_ours(corpus, name) or holds_labels(name, levels)):
            table[name] = [f"#{number + 1}" for number in pd.factorize(codes)[0]]
        elif short := short_names(paths_in(levels)):
            table[name] = [short.get(levels[code], levels[code]) for code in codes]
    return table


def _is_ours(corpus: Corpus, column: str) -> bool:
    """A reader of transcripts makes its columns itself, from headers and the names of files."""
    return isinstance(corpus.table[column].dtype, pd.CategoricalDtype) and column != "text"
