"""The cells that readers used, written afresh. A results folder gets these, and never the file."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from firstwords.encoders.basics import workbook

_FORMULA_MARKS = ("=", "+", "-", "@")


@dataclass
class Excerpt:
    """One table as it was read. It shows nothing until a reader says what it used."""

    cells: dict[str, list[str]]
    lines: list[int]
    encoding: str
    used_columns: set[str] = field(default_factory=set)
    used_lines: set[int] = field(default_factory=set)
    stands_alone: bool = True  # whether the used cells read the same without the rest

    def use(self, columns: Iterable[str], lines: Iterable[int]) -> None:
        self.used_columns.update(columns)
        self.used_lines.update(lines)
        # Recordings are found from the table's own folder.
        if "file" in self.used_columns and any(self.cells.get("file", ())):
            self.stands_alone = False

    def rows(self) -> dict[int, list[str]]:
        """The header, and each used row on its own line, since results may name it by that."""
        header = [name for name in self.cells if name in self.used_columns]
        rows = {1: header}
        for row, line in enumerate(self.lines):
            if line in self.used_lines:
                rows[line] = [self.cells[name][row] for name in header]
        return rows


Excerpts = dict[Path, dict[str, Excerpt]]  # of each file, by the name of its sheet or ""

_collected: ContextVar[Excerpts | None] = ContextVar("excerpts", default=None)


@contextmanager
def collecting(excerpts: Excerpts | None) -> Iterator[None]:
    """Keep an excerpt of each table that the block reads or, with None, of no table."""
    token = _collected.set(excerpts)
    try:
        yield
    finally:
        _collected.reset(token)


def begin(
    path: Path, sheet: str, cells: Mapping[str, list[str]], lines: list[int], encoding: str
) -> Excerpt | None:
    """The excerpt of a table that has just been read, if any are being collected."""
    excerpts = _collected.get()
    if excerpts is None:
        return None
    copied = {name: list(column) for name, column in cells.items()}
    return excerpts.setdefault(path, {}).setdefault(sheet, Excerpt(copied, lines, encoding))


def afresh(sheets: Mapping[str, Excerpt]) -> bytes | None:
    """A new file of the same kind with the used cells, unless they cannot take its place."""
    if not sheets or not all(each.used_lines and each.stands_alone for each in sheets.values()):
        return None
    if "" in sheets:
        return _as_csv(sheets[""])
    return workbook.holding([each.rows() for each in sheets.values()])


def _as_csv(excerpt: Excerpt) -> bytes:
    rows = excerpt.rows()
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for line in range(1, max(rows) + 1):
        writer.writerow(map(_as_text, rows.get(line, [])))
    return text.getvalue().encode(excerpt.encoding)


def _as_text(cell: str) -> str:
    """A space keeps a spreadsheet from seeing a formula, and our reader drops it."""
    return f" {cell}" if cell.startswith(_FORMULA_MARKS) else cell
