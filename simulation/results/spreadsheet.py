"""CSV files in which users' text stays text when a spreadsheet opens them."""

import gzip
import re
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from firstwords.encoders.basics.errors import Damaged

# A leading apostrophe is itself marked, so that reading can undo the marking exactly.
_FORMULA = re.compile(r"[=+\-@\t\r']")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def _as_text(cell: object) -> object:
    risky = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if risky else cell


def csv_text(frame: pd.DataFrame, with_header: bool, end_of_a_row: str = "\n") -> str:
    safe = frame.copy(deep=False)
    for name, kind in frame.dtypes.items():
        if pd.api.types.is_bool_dtype(kind):
            safe[name] = frame[name].map({True: "TRUE", False: "FALSE"})  # as R reads them
        elif not pd.api.types.is_numeric_dtype(kind) and any(
            _as_text(cell) is not cell for cell in frame[name].unique()
        ):
            safe[name] = frame[name].astype(object).map(_as_text)
    header: Any = with_header and list(map(_as_text, frame.columns))
    return safe.to_csv(header=header, index=False, lineterminator=end_of_a_row)


def write_csv(path: Path, frames: Iterable[pd.DataFrame]) -> None:
    """Write frames with the same columns one after another, so that few are in memory."""
    with path.open("wb") as file:
        for i, frame in enumerate(frames):
            text = csv_text(frame, with_header=i == 0).encode()
            # pandas would put a draft's name and the time into a packed file.
            file.write(gzip.compress(text, mtime=0) if path.suffix == ".gz" else text)


def read_csv(path: Path, rows: int = 0) -> pd.DataFrame:
    """What `write_csv` wrote, as text. The file is damaged if it has under `rows` rows."""
    try:
        frame = pd.read_csv(path, dtype=str, keep_default_na=False).fillna("")
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise Damaged.file(path, getattr(error, "strerror", None) or error) from None
    if len(frame) < rows:
        raise Damaged.file(path, "rows are lacking")
    return frame.apply(lambda cells: cells.str.removeprefix("'"))
