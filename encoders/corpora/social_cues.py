"""The columns of a trials file that say which objects somebody looks at, holds or points to."""

import re
from collections import Counter
from collections.abc import Sequence

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.responses import BETWEEN
from firstwords.encoders.corpus import CUE

HEADER = re.compile(r"cue[_ .-].+")  # R writes a dot for a space
_ASTRAY = prose(
    "The cue {cue:q} picked out something that was not in view {astray:#time} in {picks}, and "
    "that was left out: {which}."
)
_NO_CUE = prose("The column {column:q} never names an object in view, so it is a label and no cue.")


def cue_columns(
    rows: Table, in_view: Sequence[tuple[str, ...]]
) -> tuple[dict[str, list[str]], list[Note]]:
    """Each cue's column, with just the objects in view, spelt as there; and notes on the others."""
    columns, notes = {}, []
    objects = {name for shown in set(in_view) for name in shown}
    for column in filter(HEADER.fullmatch, rows.columns):
        cue = column[len(CUE) :]
        if CUE + cue in columns:
            raise InputError(f"{rows.path}: two columns are the cue '{cue}'. Rename one.")
        cells, astray, spaced = [], Counter[str](), []
        named = names_in(rows, column, BETWEEN, objects)
        for line, shown, picked in zip(rows.lines, in_view, named, strict=True):
            present, wanted = set(map(fold, shown)), dict.fromkeys(map(fold, picked))
            cells.append("|".join(name for name in shown if fold(name) in wanted))
            others = [x for x in wanted if x not in present]
            astray.update(others)
            spaced += [f"{place_of(line)}: '{x}'" for x in others if present.issuperset(x.split())]
        refuse(
            f"{rows.path}: in '{column}', objects are split by spaces. Put | between them.", spaced
        )
        if astray and not any(cells):
            notes.append(note(_NO_CUE, column=column))
            continue
        columns[CUE + cue] = cells
        if not any(cells):
            notes.append(note("The cue {cue:q} never picked out anything.", "cues", cue=cue))
        if astray:
            picks = astray.total() + sum(len(x.split("|")) for x in cells if x)
            # Whatever is longer than a name may be a sentence, which no results folder holds.
            names = (
                (x if len(x.split()) < 3 else "other text", n) for x, n in astray.most_common()
            )
            counts = {"picks": picks, "astray": astray.total()}
            which = listing((f"{x} ({n:,})" for x, n in names), 5)
            notes.append(note(_ASTRAY, "cues", cue=cue, which=which, **counts))
    return columns, notes
