"""Text files and tables as Excel, R and people save them."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from firstwords.encoders.errors import InputError, listing, refuse
from firstwords.encoders.names import fold, tidy

_HEADER_WITHIN = 30  # lines


def decode(content: bytes, name: object, encoding: str = "utf-8", key: str | None = None) -> str:
    """`content` as text with plain line ends. `key` is the setting that names the encoding."""
    try:
        text = codecs.decode(content, encoding)
    except LookupError:
        raise InputError(f"{key}: '{encoding}' is not a known encoding.") from None
    except UnicodeError as error:
        line = content[: getattr(error, "start", 0)].count(b"\n") + 1
        cause = f"{name}, line {line}: the file is not {encoding.upper()} text."
    else:
        if "\0" not in text:
            return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        cause = f"{name}: the file is not {encoding.upper()} text."
    naming = f", or name its encoding, as in {key}=cp1252 or utf-16" if key else ""
    raise InputError(f"{cause} Save it as UTF-8 (in Excel: 'CSV UTF-8'){naming}.")


def read_text(path: Path, encoding: str = "utf-8", key: str | None = None) -> str:
    try:
        return decode(path.read_bytes(), path, encoding, key)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


@dataclass(frozen=True)
class Table:
    """Tidied cells under lower-case headers, and the line of the file where each row starts."""

    path: Path
    columns: dict[str, list[str]]
    lines: list[int]


def read_table(
    path: Path, required: Sequence[str], encoding: str = "utf-8", key: str | None = None
) -> Table:
    """Read a table whose header is the first line that has the `required` columns."""
    text = read_text(path, encoding, key)
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    lines = io.StringIO(text).readlines()
    first, delimiter, header = _find_header(path, lines, required)
    repeated = [name for name, n in Counter(header).items() if name and n > 1]
    if repeated:
        raise InputError(f"{path}, line {first + 1}: the column '{repeated[0]}' appears twice.")

    # Spaces before a quote would hide it from the csv module.
    reader = csv.reader(lines[first + 1 :], delimiter=delimiter, skipinitialspace=True)
    rows: dict[int, list[str]] = {}
    line = first + 2
    for cells in reader:
        if any(cell.count("\n") and cell.count(delimiter) >= len(header) - 1 for cell in cells):
            raise InputError(f"{path}, line {line}: a quotation mark opens and is not closed.")
        row = [tidy(cell) for cell in cells]
        if any(row) and [_header(cell) for cell in row] != header:
            rows[line] = row
        line = first + 2 + reader.line_num
    if not rows:
        raise InputError(f"{path}: there are no rows under the header.")
    if _has_row_names(list(rows.values()), header):
        header = ["", *header]
    refuse(
        f"{path}: rows have more cells than the header. Put quotes round a cell that holds "
        f"{delimiter!r}.",
        [f"line {line}" for line, row in rows.items() if any(row[len(header) :])],
    )
    columns = {
        name: [row[i] if i < len(row) else "" for row in rows.values()]
        for i, name in enumerate(header)
        if name
    }
    return Table(path, columns, list(rows))


def _header(cell: str) -> str:
    name = fold(cell)
    # What pandas and R call a row-name column once they have read it back.
    return "" if re.fullmatch(r"unnamed: \d+|\.\.\.\d+", name) else name


def _nearest_header(lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The number, delimiter and names of the first line that has most of the required columns."""
    readings = [
        (
            number,
            mark,
            [
                _header(x)
                for x in next(csv.reader([line[:20_000]], delimiter=mark, skipinitialspace=True))
            ],
        )
        for number, line in enumerate(lines[:_HEADER_WITHIN] or [""])
        for mark in sorted(",;\t", key=line.count, reverse=True)
    ]
    return max(readings, key=lambda reading: sum(name in reading[2] for name in required))


def has_header(text: str, required: Sequence[str]) -> bool:
    header = _nearest_header(text.split("\n", _HEADER_WITHIN), required)[2]
    return all(name in header for name in required)


def _find_header(
    path: Path, lines: list[str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    number, delimiter, header = _nearest_header(lines, required)
    missing = [f"'{name}'" for name in required if name not in header]
    if len(missing) == len(required):
        raise InputError(f"{path}: found no header with the columns {listing(required)}.")
    if missing:
        raise InputError(
            f"{path}, line {number + 1}: the header lacks the column {listing(missing)}. "
            f"It has: {listing(filter(None, header))}."
        )
    return number, delimiter, header


def _has_row_names(rows: list[list[str]], header: list[str]) -> bool:
    """R's write.table numbers the rows and gives that column no header cell."""
    return all(len(row) == len(header) + 1 and row[0].isdigit() for row in rows) and any(
        row[-1] for row in rows
    )


def number(cell: str) -> float:
    """A number with a decimal point or a decimal comma. Raises ValueError otherwise."""
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", cell):
        raise ValueError(f"'{cell}' is not a number")
    return float(cell.replace(",", "."))


def months(cell: str) -> float:
    """An age given in months, or as years;months.days."""
    if age := re.fullmatch(r"(\d+);(\d{1,2})(?:\.(\d{0,2}))?", cell):
        return 12 * int(age[1]) + int(age[2]) + int(age[3] or 0) / 30
    return number(cell)


def one_spelling(labels: Iterable[str], meaning: Callable[[str], str] = fold) -> dict[str, str]:
    """Map labels with one meaning (by default, all but their case) to their commonest spelling."""
    spellings = Counter(labels)
    chosen: dict[str, str] = {}
    for label in sorted(spellings, key=lambda label: (-spellings[label], label.swapcase())):
        chosen.setdefault(meaning(label), label)
    return {label: chosen[meaning(label)] for label in spellings}
