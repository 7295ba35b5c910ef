"""The cells of an Excel workbook, as the text that a CSV of it would hold."""

import datetime
import io
import warnings
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

from firstwords.encoders.basics.errors import InputError

MOST_UNPACKED = 100 * 10**6  # bytes. openpyxl needs some 25 times as much memory.


class Sheet(NamedTuple):
    rows: list[tuple[int, list[str]]]  # those that are not empty, each after its number
    hidden_rows: set[int]
    hidden_columns: set[int]  # from 0


def sheets(path: Path) -> dict[str, Sheet]:
    """The sheets that are not empty. A merged cell fills all the rows that it spans."""
    import openpyxl  # type: ignore[import-untyped,unused-ignore]

    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:  # about styles
            _refuse_large(path)
            values = openpyxl.load_workbook(file, data_only=True)
            formulas = openpyxl.load_workbook(file)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{path}: the file cannot be read as a workbook ({error}).") from None
    found = {x.title: _sheet(x, formulas[x.title]) for x in values.worksheets}
    return {name: sheet for name, sheet in found.items() if sheet.rows}


def _refuse_large(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))
    if size > MOST_UNPACKED:
        raise InputError(
            f"{path}: the workbook unpacks to {size / 10**6:,.0f} MB, and the limit is "
            f"{MOST_UNPACKED // 10**6} MB. Save the sheet that you mean as 'CSV UTF-8'."
        )


def holding(tables: list[dict[int, list[str]]]) -> bytes:
    """A new workbook with a sheet for each table, whose rows come by their numbers."""
    import openpyxl  # type: ignore[import-untyped,unused-ignore]

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for rows in tables:
        sheet = book.create_sheet()
        for row, cells in rows.items():
            for column, text in enumerate(cells, 1):
                if text:
                    sheet.cell(row, column, text).data_type = "s"  # and so never a formula
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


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
