"""The cells of an Excel workbook, as the text that a CSV of it would hold."""

import datetime
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from firstwords.encoders.basics.errors import InputError


class Sheet(NamedTuple):
    rows: list[tuple[int, list[str]]]  # those that are not empty, each after its number
    hidden_rows: set[int]
    hidden_columns: set[int]  # from 0


def sheets(path: Path) -> dict[str, Sheet]:
    """The sheets that are not empty. A merged cell fills all the rows that it spans."""
    import openpyxl  # type: ignore[import-untyped,unused-ignore]

    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles
            values = openpyxl.load_workbook(file, data_only=True)
            formulas = openpyxl.load_workbook(file)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{path}: the file cannot be read as a workbook ({error}).") from None
    found = {x.title: _sheet(x, formulas[x.title]) for x in values.worksheets}
    return {name: sheet for name, sheet in found.items() if sheet.rows}


def _sheet(sheet: Any, formulas: Any) -> Sheet:
    # `iter_rows` would make every cell up to the furthest one that has so much as a colour.
    cells = {at: text for at, x in sheet._cells.items() if (text := _text(x, formulas))}
    filled = {row for row, _ in cells}
    for span in sheet.merged_cells.ranges:
        if text := cells.get((span.min_row, span.min_col), ""):
            spanned = filled.intersection(range(span.min_row, span.max_row + 1))
            cells |= {(row, span.min_col): text for row in spanned}
    rows: dict[int, list[str]] = {}
    for (row, column), text in sorted(cells.items()):
        own = rows.setdefault(row, [])
        own += [""] * (column - 1 - len(own)) + [text]
    folded = (x for x in sheet.column_dimensions.values() if x.hidden)
    return Sheet(
        list(rows.items()),
        {row for row, x in sheet.row_dimensions.items() if x.hidden},
        {column - 1 for x in folded for column in range(x.min, x.max + 1)},
    )


UNCALCULATED = "#UNCALCULATED!"
ERRORS = {UNCALCULATED, "#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"}


def _text(cell: Any, formulas: Any) -> str:
    value = cell.value
    if value is None:
        # A formula whose result is empty text has the type "str".
        lost = cell.data_type == "n" and formulas.cell(cell.row, cell.column).data_type == "f"
        return UNCALCULATED if lost else ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
