"""The columns that manifests of recordings and of units share."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from firstwords.encoders.errors import listing, refuse
from firstwords.encoders.names import fold, tidy
from firstwords.encoders.split import PARTS
from firstwords.encoders.tables import Table, number, one_spelling

_NOT_METADATA = ("file", "units", "keywords", "start", "end")
_MISSING = ("", "na")
_NEAR_MISSES = {"speakers": "speaker", "splits": "split"}


def numbers(table: Table, column: str, read: Callable[[str], float] = number) -> list[float | None]:
    """A column of numbers, None where it is blank or R's NA."""
    values: list[float | None] = []
    faults = []
    for line, cell in zip(
        table.lines, table.columns.get(column, [""] * len(table.lines)), strict=True
    ):
        try:
            values.append(None if fold(cell) in _MISSING else read(cell))
        except ValueError as fault:
            faults.append(f"line {line}: {fault}")
    refuse(f"{table.path}: the column '{column}' must hold numbers.", faults)
    return values


def _months(cell: str) -> float:
    if age := re.fullmatch(r"(\d+);(\d{1,2})(?:\.(\d{0,2}))?", cell):
        return 12 * int(age[1]) + int(age[2]) + int(age[3] or 0) / 30
    return number(cell)


def describe(table: Table, ids: list[str]) -> tuple[pd.DataFrame, list[tuple[str, ...]], list[str]]:
    """A manifest's corpus table, its keywords, and notes on what was made of it."""
    refuse(
        f"{table.path}: a column looks misspelt, and would be ignored.",
        [
            f"'{name}': did you mean '{meant}'?"
            for name, meant in _NEAR_MISSES.items()
            if name in table.columns and meant not in table.columns
        ],
    )
    notes: list[str] = []
    named = [
        [w for part in cell.split("|") if (w := tidy(part))] for cell in table.columns["keywords"]
    ]
    spelling = _respell([word for words in named for word in words], "keywords", notes)
    keywords = [tuple(dict.fromkeys(spelling[word] for word in words)) for words in named]
    if joined := [word for word in spelling if re.search("[,;]", word)]:
        notes.append(f"Read as one keyword each, as only | separates keywords: {listing(joined)}.")

    columns: dict[str, object] = {"id": _unique(table.columns.get("id", ids), ids)}
    for name, cells in {"speaker": ["speaker"] * len(ids), **table.columns}.items():
        if name == "age":
            columns[name] = np.array(numbers(table, name, _months), float)
        elif name == "split":
            columns[name] = _parts(table)
        elif name not in (*_NOT_METADATA, "id"):
            spelling = _respell(cells, name, [] if name == "text" else notes)
            columns[name] = [spelling[cell] for cell in cells]
    if "speaker" not in table.columns:
        notes.append("There is no speaker column, so all utterances count as one speaker's.")
    else:
        blank = [
            line for line, x in zip(table.lines, table.columns["speaker"], strict=True) if not x
        ]
        refuse(f"{table.path}: rows lack a speaker.", [f"line {line}" for line in blank])
    return pd.DataFrame(columns), keywords, notes


def _respell(labels: list[str], column: str, notes: list[str]) -> dict[str, str]:
    spelling = one_spelling(labels)
    if merged := [f"{old} as {new}" for old, new in spelling.items() if old != new]:
        notes.append(f"In {column}, labels that differ only in case are one: {listing(merged)}.")
    return spelling


def _parts(table: Table) -> list[str]:
    parts = [fold(cell) for cell in table.columns["split"]]
    refuse(
        f"{table.path}: split must be train, test or dev.",
        [
            f"line {line}: '{part}'"
            for line, part in zip(table.lines, parts, strict=True)
            if part not in PARTS
        ],
    )
    return parts


def _unique(ids: list[str], defaults: list[str]) -> list[str]:
    """Statistics count test items by name, so no two rows may share one."""
    seen: dict[str, int] = {}
    names = []
    for given, default in zip(ids, defaults, strict=True):
        name = given or default
        seen[name] = seen.get(name, 0) + 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
