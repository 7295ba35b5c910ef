"""Text files and tables as Excel, R and people save them.

- A table may have commas, semicolons or tabs, decimal commas, a title above the header, row names,
  empty rows and backslashes in its paths.
- In a workbook, one sheet must have the header. A merged cell counts for each of its rows. Hidden
  rows and columns are read, and a note counts them.
- Labels that differ only in letter case, spaces or the form of their accents are one label.
- `null`, `nan` and `None` are missing values among numbers, foils and answers, and words among a
  manifest's keywords. As a trial's words or objects they could be either, so the user is asked.
- A manifest's column that looks like a misnamed `keywords`, `speaker`, `split`, `start`, `end`,
  `duration` or `channel` is refused. So are `keyword` and `tokens`, which the results use.
- In a table of visual features, R's and pandas' row names are dropped. Any other column that
  numbers the rows is refused.
"""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from firstwords.encoders.basics import excerpts, workbook
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.frames import FrameSource
from firstwords.encoders.basics.names import fold, tidy
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.wording import prose

WORKBOOKS = (".xlsx", ".xlsm")
TABLES = (".csv", ".tsv", *WORKBOOKS)
UNNAMED = prose("columns with no header")
MOST_BYTES = 10**9  # of a text file
_HEADER_WITHIN = 30  # lines
_UNUSED = prose("Nothing uses these columns of {file}: {columns:q}.")
# How R, pandas, JavaScript, Excel and databases write a missing value.
_NO_VALUE = {"", "NA", "NaN", "NaT", "<NA>", "N/A", "n/a", "#N/A", "NULL", "\\N"}
NO_VALUE_OR_WORD = {"na", "nan", "null", "None", "undefined"}

Rows = list[tuple[int, list[str]]]  # the cells of each, after the line where it starts


def decode(content: bytes, name: object, encoding: str = "utf-8", key: str | None = None) -> str:
    """`content` as text with plain line ends. `key` is the setting that names the encoding."""
    try:
        text = codecs.decode(content, encoding)
    except LookupError:
        raise InputError(f"{key}: '{encoding}' is not a known encoding.") from None
    except UnicodeError as error:
        line = content[: getattr(error, "start", 0)].count(b"\n") + 1
        cause = prose(f"{name}, line {line}: the file is not {encoding.upper()} text.")
    else:
        if "\0" not in text:
            return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        cause = prose(f"{name}: the file is not {encoding.upper()} text.")
    naming = prose(f", or name its encoding, as in {key}=cp1252 or utf-16") if key else ""
    raise InputError(f"{cause} Save it as UTF-8 (in Excel: 'CSV UTF-8'){naming}.")


def read_text(
    path: Path, encoding: str = "utf-8", key: str | None = None, most_bytes: int = MOST_BYTES
) -> str:
    try:
        if (size := path.stat().st_size) > most_bytes:
            raise InputError(
                f"{path}: the file has {size:,} bytes, and the limit is {most_bytes // 10**6:,} MB."
            )
        content = _unpacked(path, most_bytes + 1) if is_packed(path) else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from None
    if len(content) > most_bytes:
        raise InputError(f"{path}: unpacked, it is over the limit of {most_bytes // 10**6:,} MB.")
    return decode(content, path, encoding, key)


def is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _unpacked(path: Path, most_bytes: int) -> bytes:
    with gzip.open(path) as file:
        return file.read(most_bytes)


@dataclass(frozen=True)
class Table:
    """Tidied cells under lower-case headers, and the line of the file where each row starts."""

    path: Path
    columns: dict[str, list[str]]
    lines: list[int]
    left_out: dict[str, int] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    header: tuple[str, ...] = ()  # with "" for a column that has no name
    excerpt: excerpts.Excerpt | None = field(default=None, compare=False, repr=False)

    def hand_over(self, used: Collection[str], lines: Iterable[int] | None = None) -> None:
        """Let a results folder keep these columns, on these lines or all. It gets nothing else."""
        if self.excerpt:
            # A reader may have made its columns from others, as `foils` from `foil1` and `foil2`.
            consumed = self.excerpt.cells.keys() - self.columns.keys()
            self.excerpt.use({*used, *consumed}, self.lines if lines is None else lines)

    def unused(
        self, known: Collection[str], wording: str = _UNUSED, lines: Iterable[int] | None = None
    ) -> list[Note]:
        """Hand over the `known` columns. A note names the others, since one may have been meant
        for something. In a folder, it gives only their places."""
        self.hand_over(known, lines)
        others = [name for name in self.columns if name not in known]
        if not others:
            return []
        places = [f"column {i}" for i, name in enumerate(self.header, 1) if name in others]
        return [note(wording, file=self.path.name, columns=others).saved_with(columns=places)]


def read_table(
    path: Path, required: Sequence[str], encoding: str = "utf-8", key: str | None = None
) -> Table:
    """Read a CSV file or a workbook, whose header is the first line with the `required` columns."""
    if isinstance(path, FrameSource):
        return _read_frame(path, required)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: save the sheet as .xlsx or 'CSV UTF-8', and give that file.")
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(path, required)
    text = read_text(path, encoding, key)
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    lines = io.StringIO(text).readlines()
    first, delimiter, header = _find_header(path, _readings(lines), required)
    # Spaces before a quote would hide it from the csv module.
    reader = csv.reader(lines[first + 1 :], delimiter=delimiter, skipinitialspace=True)
    rows, line = [], first + 2
    tidied = lru_cache(maxsize=2**16)(tidy)  # a long table has the same cells again and again
    for cells in reader:
        may_be_open = first + 1 + reader.line_num > line or "\n" in "".join(cells[-1:])
        if may_be_open and any(_holds_a_row(cell, delimiter, header) for cell in cells):
            raise InputError(f"{path}, line {line}: a quotation mark opens and is not closed.")
        rows.append((line, list(map(tidied, cells))))
        line = first + 2 + reader.line_num
    rows = _filled(path, header, rows)
    if _has_row_names([row for _, row in rows], header):
        header = ["", *header]
    refuse(
        f"{path}: rows have more cells than the header. Put quotes round a cell that holds "
        f"{delimiter!r}.",
        [f"line {line}" for line, row in rows if any(row[len(header) :])],
    )
    above = sum(any(map(str.isalnum, line)) for line in lines[:first])
    table = _table(path, header, rows, {prose("lines above the header"): above})
    if is_packed(path):  # a folder's plain copy could not stand in for it
        return table
    return replace(table, excerpt=excerpts.begin(path, "", table.columns, table.lines, encoding))


def _holds_a_row(cell: str, delimiter: str, header: list[str]) -> bool:
    return "\n" in cell and cell.count(delimiter) >= len(header) - 1


def _read_frame(source: Any, required: Sequence[str]) -> Table:
    header = [_header(name) for name in source.header()]
    _check_header(str(source), header, required)
    rows = [(row, [tidy(cell) for cell in cells]) for row, cells in source.rows()]
    return _table(source, header, _filled(source, header, rows), {})


def _read_workbook(path: Path, required: Sequence[str]) -> Table:
    sheets = workbook.sheets(path)
    fitting = [name for name, x in sheets.items() if _fits(_sheet_readings(x.rows), required)]
    if len(fitting) > 1:
        raise InputError(
            f"{path}: several sheets have the columns {listing(required)} ({listing(fitting)}). "
            "Put all the rows on one, or save the one that you mean by itself."
        )
    empty = workbook.Sheet([], set(), set())
    sheet = sheets[fitting[0]] if fitting else next(iter(sheets.values()), empty)
    first, _, header = _find_header(path, _sheet_readings(sheet.rows), required)
    rows = [(line, [tidy(x) for x in row]) for line, row in sheet.rows if line > first + 1]
    refuse(
        f"{path}: formulas have no value. Open the file in Excel, mend any errors and save it.",
        [f"line {line}: {x}" for line, row in rows for x in row if x in workbook.ERRORS],
    )
    left_out = {
        "lines above the header": len(sheet.rows) - len(rows) - 1,
        "other sheets of the workbook": len(sheets) - 1,
    }
    rows = _filled(path, header, rows)
    hidden = {
        "row": sum(line in sheet.hidden_rows for line, _ in rows),
        "column": sum(bool(name) and i in sheet.hidden_columns for i, name in enumerate(header)),
    }
    wording = "{{file}} has {{n:#hidden {}}}, read like the rest. Delete any that should not count."
    notes = [note(wording.format(x), file=path.name, n=n) for x, n in hidden.items() if n]
    header += [""] * (max(len(row) for _, row in rows) - len(header))
    table = _table(path, header, rows, left_out)
    excerpt = excerpts.begin(path, fitting[0], table.columns, table.lines, "")
    return replace(table, notes=tuple(notes), excerpt=excerpt)


def _filled(path: Path, header: list[str], rows: Rows) -> Rows:
    """Without empty rows, or the header again where two files were joined."""
    rows = [(n, row) for n, row in rows if any(row) and not _repeats(header, row)]
    if not rows:
        raise InputError(f"{path}: there are no rows under the header.")
    return rows


def _repeats(header: list[str], row: list[str]) -> bool:
    return all(name == _header(cell) for name, cell in zip_longest(header, row, fillvalue=""))


def _table(path: Path, header: list[str], rows: Rows, left_out: dict[str, int]) -> Table:
    columns: dict[str, list[str]] = {}
    unnamed = 0
    for i, name in enumerate(header):
        cells = [row[i] if i < len(row) else "" for _, row in rows]
        if not columns and _are_row_names(name, cells):
            continue
        if name:
            columns[name] = cells
        else:
            unnamed += any(cells)
    counts = {what: n for what, n in (left_out | {UNNAMED: unnamed}).items() if n}
    return Table(path, columns, [line for line, _ in rows], counts, header=tuple(header))


def _are_row_names(name: str, cells: list[str]) -> bool:
    """Whether a leading column is an index. R calls it X once it has read it back."""
    numbered = bool(re.fullmatch(r"x(\.\d+)?", name)) and all(map(str.isdigit, cells))
    return (not name or numbered) and len(set(cells)) == len(cells)


@lru_cache(maxsize=2**16)
def _header(cell: str) -> str:
    name = fold(cell)
    # What pandas and readr call a column that had no name, once they have read it back.
    return "" if re.fullmatch(r"unnamed: [\d.]+|\.\.\.\d+", name) else name


Reading = tuple[int, str, list[str]]  # a line's number from 0, a delimiter, and the names it gives


def _readings(lines: list[str]) -> Iterator[Reading]:
    for number, line in enumerate(lines[:_HEADER_WITHIN] or [""]):
        for mark in sorted(",;\t", key=line.count, reverse=True):
            cells = next(csv.reader([line[:131_000]], delimiter=mark, skipinitialspace=True))
            yield number, mark, [_header(cell) for cell in cells]


def _sheet_readings(rows: Rows) -> Iterator[Reading]:
    for line, row in rows[:_HEADER_WITHIN] or [(1, [])]:
        yield line - 1, "", [_header(cell) for cell in row]


def _fits(readings: Iterable[Reading], required: Sequence[str]) -> bool:
    return any(set(required) <= set(header) for _, _, header in readings)


def headers(path: Path, encoding: str = "utf-8", key: str | None = None) -> list[set[str]]:
    """The names in each line that could be a table's header."""
    if isinstance(path, FrameSource):
        return [{_header(name) for name in path.header()}]
    if path.suffix.lower() in WORKBOOKS:
        sheets = workbook.sheets(path).values()
        return [set(names) for x in sheets for _, _, names in _sheet_readings(x.rows)]
    lines = read_text(path, encoding, key).split("\n", _HEADER_WITHIN)
    return [set(names) for _, _, names in _readings(lines)]


def _find_header(path: Path, readings: Iterable[Reading], required: Sequence[str]) -> Reading:
    number, delimiter, header = max(readings, key=lambda x: sum(name in x[2] for name in required))
    if required and not set(required) & set(header):
        raise InputError(f"{path}: found no header with the columns {listing(required)}.")
    _check_header(f"{path}, line {number + 1}", header, required)
    return number, delimiter, header


def _check_header(place: str, header: list[str], required: Sequence[str]) -> None:
    if missing := [f"'{name}'" for name in required if name not in header]:
        raise InputError(
            f"{place}: the header lacks the column {listing(missing)}. "
            f"It has: {listing(filter(None, header))}."
        )
    if repeated := [name for name, n in Counter(header).items() if name and n > 1]:
        raise InputError(f"{place}: the column '{repeated[0]}' appears twice.")


def _has_row_names(rows: list[list[str]], header: list[str]) -> bool:
    """R's write.table numbers the rows and gives that column no header cell."""
    return all(len(row) == len(header) + 1 and row[0].isdigit() for row in rows) and any(
        row[-1] for row in rows
    )


def is_missing(cell: str, words: bool = False) -> bool:
    """In a column of `words`, German `null` and British `nan` are not taken for missing."""
    return cell in _NO_VALUE or (not words and cell in NO_VALUE_OR_WORD)


def number(cell: str) -> float:
    """A number with a decimal point or a decimal comma. Raises ValueError otherwise."""
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", cell):
        raise ValueError(f"'{cell}' is not a number")
    return float(cell.replace(",", "."))


def one_spelling(labels: Iterable[str], meaning: Callable[[str], str] = fold) -> dict[str, str]:
    """Map labels with one meaning (by default, all but their case) to their commonest spelling."""
    spellings = Counter(labels)
    chosen: dict[str, str] = {}
    for label in sorted(spellings, key=lambda label: (-spellings[label], label.swapcase())):
        chosen.setdefault(meaning(label), label)
    return {label: chosen[meaning(label)] for label in spellings}
