"""A data frame in the place of a table's file."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from pydantic import WrapSerializer, WrapValidator

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.settings import UserPath

_SPACED = ("units", "text")  # columns whose lists a file writes with spaces, and not with |


class Row(int):
    """The number of a frame's row, as if it were a line under a header. `place` is its name."""

    place: str


def place_of(line: int) -> str:
    """What a message calls a row of a file or of a frame."""
    return line.place if isinstance(line, Row) else f"line {line}"


class FrameSource:
    """Stands where a path would. Files that the frame names are sought from the working folder."""

    suffix = ""

    def __init__(self, frame: pd.DataFrame, name: str = "data frame") -> None:
        self.frame = frame
        self.name = name
        self.parent = Path.cwd()

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<data frame of {len(self.frame):,} rows>"

    def __deepcopy__(self, memo: dict) -> Self:
        return self

    def __reduce__(self) -> tuple:
        """Workers get the corpus as it was read, and have no use for the frame."""
        return FrameSource, (pd.DataFrame(), self.name)

    def is_dir(self) -> bool:
        return False

    def header(self) -> list[str]:
        return [name for name, _ in self._columns()]

    def rows(self) -> list[tuple[int, list[str]]]:
        """Each row's cells as text, as a CSV file would have them."""
        numbers = self._row_numbers()
        columns = [self._cells(name, column, numbers) for name, column in self._columns()]
        return [(number, cells) for number, *cells in zip(numbers, *columns, strict=True)]

    def _columns(self) -> list[tuple[str, pd.Series]]:
        """A named index is a column too."""
        frame = self.frame
        if frame.columns.nlevels > 1:
            raise InputError(f"{self}: its columns have several levels. Give each one plain name.")
        columns = [
            (name, pd.Series(frame.index.get_level_values(level)))
            for level, name in enumerate(frame.index.names)
            if name is not None and name not in frame.columns
        ]
        return [(str(name), column) for name, column in [*columns, *frame.items()]]

    def _row_numbers(self) -> list[Row]:
        index = self.frame.index
        rows = [Row(position + 2) for position in range(len(index))]
        for position, label in enumerate(index.tolist()):
            place = f"row {label!r}"
            rows[position].place = place if index.is_unique else f"{place} (iloc {position})"
        return rows

    def _cells(self, name: str, column: pd.Series, rows: list[Row]) -> list[str]:
        between = " " if name.strip().lower() in _SPACED else "|"
        # pandas makes 2.0 of the label 2 in a column with gaps.
        values = column.to_numpy() if column.dtype == np.float32 else column.tolist()
        present = [value for value in values if not _is_missing(value)]
        whole = len(present) < len(values) and all(map(_is_whole, present))
        cells = []
        for row, value in zip(rows, values, strict=True):
            items = _items(value)
            if any(map(_is_several, items)):
                raise InputError(
                    f"{self}, {row.place}: the column '{name}' has a nested list or a mapping. "
                    "Give each cell one value, or one list of values."
                )
            cells.append(between.join(_text(item, whole) for item in items))
        return cells


def _read_source(value: Any, read_path: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return FrameSource(value)
    return value if isinstance(value, FrameSource) else read_path(value)


def _write_source(value: Any, write_path: Any, info: Any) -> Any:
    if not isinstance(value, FrameSource):
        return write_path(value)
    return str(value) if info.mode_is_json() else value


PathOrFrame = Annotated[UserPath, WrapValidator(_read_source), WrapSerializer(_write_source)]


def _is_several(value: Any) -> bool:
    return not isinstance(value, str) and pd.api.types.is_list_like(value)


def _items(value: Any) -> list[Any]:
    if not _is_several(value) or isinstance(value, Mapping):
        return [value]
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    items: Iterable[Any] = value.tolist() if hasattr(value, "tolist") else value
    return list(items)


def _is_missing(value: Any) -> bool:
    return not isinstance(value, str) and pd.isna(value) is True


def _is_whole(value: Any) -> bool:
    return isinstance(value, float | np.floating) and float(value).is_integer()


def _text(value: Any, whole: bool) -> str:
    if _is_missing(value):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(int(value)) if whole else str(value)
