"""Speech that is already a sequence of codes."""

import re

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.tables import Table, is_missing
from firstwords.encoders.corpora.manifest import labels_of, only_labels, read_manifest
from firstwords.encoders.corpora.reader import FileOptions, Reader
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols

# Units that were joined by another mark, `3,14,15`, or a printed list of one, `[3]`.
_NOT_ONE_UNIT = re.compile(r".*\w[,;|]\w.*|\[(\d*|['\"].*)\]|c\(.*\)")


class Units(Reader):
    """A table with `units` (codes or phones, split by spaces) and any `keywords`."""

    about = "The corpus was speech that had already been turned into strings of discrete units."
    reads_frames = True
    Options = FileOptions

    def read(self) -> Corpus:
        path = self.options.path
        rows = read_manifest(path, "units", self.options.encoding)
        units = units_in(rows)
        if all(len(said) == 1 for said in units):
            raise InputError(f"{path}: no row has more than one unit. Split the units by spaces.")
        ids = [f"row {i + 1}" for i in range(len(units))]
        table, keywords, notes = labels_of(rows, ids, ["units"])
        notes += only_labels(rows, ["units"])
        symbols = Symbols.of(units)
        return Corpus(
            str(path), "units", table, keywords, symbols, left_out=rows.left_out, notes=tuple(notes)
        )


def units_in(rows: Table) -> list[list[str]]:
    cells = dict(zip(rows.lines, rows.columns["units"], strict=True))
    refuse(
        f"{rows.path}: rows have no units.",
        [place_of(line) for line, cell in cells.items() if is_missing(cell, words=True)],
    )
    refuse(
        f"{rows.path}: units are split by spaces alone. Remove the commas, and any brackets.",
        [place_of(line) for line, cell in cells.items() if _is_list(cell)],
    )
    return [cell.split() for cell in rows.columns["units"]]


def _is_list(cell: str) -> bool:
    """As Python and R print one: `[3, 14, 15]`."""
    if " " not in cell:
        return bool(_NOT_ONE_UNIT.fullmatch(cell))
    return all(unit.endswith(",") for unit in cell.split()[:-1])
