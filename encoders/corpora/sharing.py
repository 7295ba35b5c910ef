"""What a results folder may hold of a corpus: its labels, and nothing that could be speech."""

import re
from collections.abc import Collection, Iterable

import pandas as pd

from firstwords.encoders.basics.names import fold
from firstwords.encoders.corpus import Corpus

_LABELS = {"speaker", "child", "condition", "participant", "keywords", "foils", "sex", "age"}
# At most two runs of letters, as in `room_2b`: too little for a sentence, or for a path.
_CODE = re.compile(r"[\d_.:;+-]*([A-Za-z]{1,20}(?![A-Za-z])[\d_.:;+-]*){0,2}")


def holds_labels(column: str, cells: Iterable[str]) -> bool:
    """Any column of a user's may hold sentences, whatever it is called."""
    return column in _LABELS or (column != "text" and all(map(_CODE.fullmatch, cells)))


def shareable(corpus: Corpus, shown: Collection[str] = ()) -> pd.DataFrame:
    """The corpus's table. Unless a column holds labels or is `shown`, its values are numbered."""
    table, asked = corpus.table.assign(id=corpus.ids), set(map(fold, shown))
    for name in () if corpus.synthetic else set(table) - asked - {"id"}:
        codes, levels = corpus.factor(name)
        # A reader of transcripts makes its columns itself, from headers and the names of files.
        ours = isinstance(table[name].dtype, pd.CategoricalDtype) and name != "text"
        if not (ours or holds_labels(name, levels)):
            table[name] = [f"#{number + 1}" for number in pd.factorize(codes)[0]]
    return table
