"""Simulated infants' looks in Peekbank's form, as `looks.csv` has them."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.agents.infants.looks import AOI, TIMES
from firstwords.encoders.corpora.looks import SIMULATED
from firstwords.simulation.results.runfile import Columns
from firstwords.simulation.results.spreadsheet import csv_text

if TYPE_CHECKING:
    from firstwords.simulation.folders.results import Results, RunRow

_MILLISECONDS = (1000 * TIMES).round().astype(int)
_FIRST = ["dataset_name", "administration_id", "trial_id", "age"]
_END_OF_A_ROW = "\x1e"  # which no label holds


def probes_with_looks(results: "Results") -> list[str]:
    return [
        probe
        for probe, measures in results.record.measures.items()
        if any(quantity.timed and quantity.subjects for quantity in measures.values())
    ]


def trials_with_looks(results: "Results") -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
    """In parts: a row for each trial, and its looks. An infant who dropped out has none."""
    probes = probes_with_looks(results)

    def parts_of(run: "RunRow") -> Iterator[Columns]:
        for probe in probes:
            yield from _sessions(results, run["key"], probe)

    sessions = 0
    trials = 0
    for rows in results.stacked(parts_of):
        looks = np.frombuffer(b"".join(rows.pop("looks")), np.int8).reshape(len(rows), -1)
        rows["dataset_name"] = SIMULATED
        rows["administration_id"] = sessions + (rows["trial_order"] == 1).cumsum()
        rows["trial_id"] = trials + 1 + np.arange(len(rows))
        sessions = rows["administration_id"].iloc[-1]
        trials += len(rows)
        yield rows[[*_FIRST, *rows.columns.drop(_FIRST)]], looks


def _sessions(results: "Results", key: str, probe: str) -> Iterator[Columns]:
    saved = results.file(key).arrays(f"arrays/{probe}/")
    items = results.file(key).arrays(f"items/{probe}/")
    for visit in np.flatnonzero(~saved["dropped_out"]) if saved else ():
        shown = saved["shown"][visit]
        yield {
            "age": np.full(len(shown), saved["months"][visit]),
            "probe": np.full(len(shown), probe),
            "checkpoint": np.full(len(shown), items["checkpoints"][visit]),
            "trial_order": np.arange(1, len(shown) + 1),
            "condition": items["levels/condition"][items["groups/condition"][shown]],
            "item": items["names"][shown],
            "english_stimulus_label": items["words"][shown],
            "looks": np.array([trial.tobytes() for trial in saved["looks"][visit]], object),
        }


def looks_table(results: "Results") -> pd.DataFrame:
    frames = []
    for trials, looks in trials_with_looks(results):
        rows = trials.loc[trials.index.repeat(len(TIMES))]
        aoi = pd.Categorical.from_codes(looks.ravel(), pd.Index(AOI))
        frames.append(rows.assign(t_norm=np.tile(_MILLISECONDS, len(trials)), aoi=aoi))
    return pd.concat(frames or [pd.DataFrame()], ignore_index=True)


def write_looks(results: "Results", path: Path) -> None:
    """The same rows. A trial's labels are written out once, since it has fifty of them."""
    endings = np.array([[f",{time},{aoi}\n" for aoi in AOI] for time in _MILLISECONDS], object)
    moments = np.arange(len(TIMES))
    with path.open("w", encoding="utf-8", newline="") as file:
        for number, (trials, looks) in enumerate(trials_with_looks(results)):
            header, *rows, _ = csv_text(trials, True, _END_OF_A_ROW).split(_END_OF_A_ROW)
            if not number:
                file.write(f"{header},t_norm,aoi\n")
            for labels, own in zip(rows, endings[moments, looks], strict=True):
                file.write(labels + labels.join(own))
