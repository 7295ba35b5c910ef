"""Where children looked, in Peekbank's long form: a row for each moment of each trial."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import InputError, listing, refuse, suggest
from firstwords.encoders.basics.frames import place_of
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.tables import Table, is_missing, number, read_table
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.reader import FileOptions, Reader
from firstwords.encoders.corpus import Corpus

COLUMNS = ("administration_id", "trial_id", "age", "t_norm", "aoi")
AOI = ("target", "distractor", "other", "missing")
SIMULATED = "simulated by firstwords"  # the `dataset_name` of the looks that we write
_LONGEST_IN_SECONDS = 30  # no trial is so short in milliseconds


class LookRows(NamedTuple):
    """`rows` has `study`, `session`, `trial`, `order`, `age`, `t_norm`, `aoi` and `line`."""

    table: Table
    rows: pd.DataFrame
    left_out: dict[str, int]
    notes: tuple[Note, ...]


class Looks(Reader):
    """Children's looks, to which `firstwords fit` fits the gaze of simulated infants. The table has
    Peekbank's columns: `administration_id`, `trial_id`, `age`, `t_norm` and `aoi`."""

    reads_frames = True
    Options = FileOptions

    def read(self) -> Corpus:
        raise InputError(
            f"{self.options.path} holds children's looks, and no utterances. To fit simulated "
            "infants to them, use: firstwords fit infant-pilot --corpus FILE"
        )

    def looks(self) -> LookRows:
        options = self.options
        table = read_table(options.path, COLUMNS, options.encoding, "corpus.encoding")
        columns = {
            "study": _labels(table, "dataset_name") if "dataset_name" in table.columns else "",
            "session": _labels(table, "administration_id"),
            "trial": _labels(table, "trial_id"),
            "age": _read(table, "age", number, prose("ages in months")),
            "t_norm": _read(table, "t_norm", number, prose("times in milliseconds")),
            "aoi": _read(table, "aoi", _aoi, prose(f"{listing(AOI)} or nothing")),
            "line": np.arange(len(table.lines)),
        }
        if "trial_order" in table.columns:
            columns["order"] = _read(table, "trial_order", number, "numbers")
        rows = pd.DataFrame(columns)[_meet(table, options.where)]
        _refuse_seconds(table, rows)
        _refuse_contradictions(table, rows)
        if "order" not in rows:
            rows["order"] = _order_of_trials(rows["trial"])
        others = {prose("rows outside corpus.where"): len(table.lines) - len(rows)}
        left_out = table.left_out | {why: count for why, count in others.items() if count}
        return LookRows(table, rows, left_out, table.notes)


def _aoi(cell: str) -> str:
    name = "missing" if is_missing(cell) else fold(cell)
    if name not in AOI:
        raise ValueError
    return name


def _read(table: Table, column: str, read: Callable[[str], object], wanted: str) -> np.ndarray:
    """Each distinct cell is read once, since there may be a million rows."""
    codes, cells = pd.factorize(np.array(table.columns[column], object))
    values = []
    faults: list[str] = []
    for row, cell in zip(pd.Series(codes).drop_duplicates().index, cells, strict=True):
        try:
            values.append(read(cell))
        except ValueError:
            faults.append(f"{place_of(table.lines[row])}: '{cell}'")
    refuse(f"{table.path}: the column '{column}' must hold {wanted}. These are unknown:", faults)
    return np.array(values)[codes]


def _labels(table: Table, column: str) -> np.ndarray:
    def label(cell: str) -> str:
        if is_missing(cell):
            raise ValueError
        return fold(cell)

    return _read(table, column, label, prose("a label on every row"))


def _meet(table: Table, where: dict[str, list[str]]) -> np.ndarray:
    kept = np.ones(len(table.lines), bool)
    for column, wanted in where.items():
        if fold(column) not in table.columns:
            hint = suggest(column, table.columns)
            raise InputError(f"corpus.where: {table.path} has no column '{column}'. {hint}")
        cells = _read(table, fold(column), fold, "")
        for value in wanted:
            if fold(value) not in cells:
                hint = suggest(value, np.unique(cells).tolist())
                raise InputError(f"corpus.where: {table.path} has no {column} '{value}'. {hint}")
        kept &= np.isin(cells, list(map(fold, wanted)))
    if not kept.any():
        raise InputError(f"corpus.where: no row of {table.path} has all those values.")
    return kept


def _refuse_seconds(table: Table, rows: pd.DataFrame) -> None:
    for study, own in rows.groupby("study")["t_norm"]:
        if own.abs().max() < _LONGEST_IN_SECONDS:
            whose = f" of {study}" if study else ""
            raise InputError(
                f"{table.path}: t_norm{whose} runs from {own.min():g} to {own.max():g}, so it "
                "seems to be in seconds. Give it in milliseconds from the word's start."
            )


def _refuse_contradictions(table: Table, rows: pd.DataFrame) -> None:
    def places(found: pd.DataFrame) -> list[str]:
        return [place_of(table.lines[line]) for line in found["line"]]

    session = ["study", "session"]
    ages = rows.drop_duplicates([*session, "age"])
    refuse(
        f"{table.path}: an administration_id has several ages. Give each session an id of its own.",
        places(ages[ages.duplicated(session)]),
    )
    refuse(
        f"{table.path}: a moment of a trial comes twice. Give each of a session's trials its own "
        "trial_id, and each moment one row.",
        places(rows[rows.duplicated([*session, "trial", "t_norm"])]),
    )


def _order_of_trials(trials: pd.Series) -> np.ndarray:
    """By their ids if those are numbers, and otherwise as they come in the file."""
    codes, ids = pd.factorize(trials)
    as_numbers = pd.to_numeric(pd.Series(ids), errors="coerce")
    return codes if as_numbers.isna().any() else as_numbers.to_numpy()[codes]
