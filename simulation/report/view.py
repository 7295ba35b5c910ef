"""Results as the report sees them: which factor is a colour, and which are panels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series
from firstwords.simulation.folders.record import PointRecord, RunRecord
from firstwords.simulation.folders.results import Results, RunRow
from firstwords.simulation.report.colours import COLOURS, Colours, of_conditions
from firstwords.simulation.report.curves import Onsets
from firstwords.simulation.summaries.headlines import NON_INCREMENTAL
from firstwords.simulation.summaries.measures import Measures

CONDITION = ["condition", "colour", "panel"]  # the labels under which a run is shown
MOST_ONSETS = 20
_REPLICATES_COMPARED = 12  # to see whether all have the same onsets

Arrays = dict[str, np.ndarray]


@dataclass
class View:
    results: Results
    palette: Sequence[str] = COLOURS

    @classmethod
    def of(cls, results: Results) -> "View":
        """In our colours. The terminal and the page share it."""
        return results.memo.setdefault("view", cls(results))

    @property
    def record(self) -> RunRecord:
        return self.results.record

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The runs, each with the `condition`, `colour` and `panel` under which it is shown.

        `learner` is marked if it is not incremental, and `learner_name` is not.
        """
        runs = self.results.runs.copy()
        runs["learner_name"] = runs["learner"]
        runs.loc[~runs["incremental"], "learner"] += NON_INCREMENTAL
        varying = self._varying
        coloured = "schedule" if "schedule" in varying else varying[0]
        in_panels = [name for name in varying if name != coloured]
        rows = runs.to_dict("records")
        runs = runs.assign(
            condition=[self.label(run, varying) for run in rows],
            colour=[self.label(run, [coloured]) for run in rows],
            panel=[self.label(run, in_panels) for run in rows],
        )
        # A condition with no panel is drawn in all of them, though their titles are not about it.
        has_panel = runs["panel"] != ""
        if has_panel.any() and not has_panel.all():
            owners = series(list(runs["colour"][has_panel].unique()), most=3)
            runs.loc[has_panel, "panel"] += f" (for {owners})"
        return runs

    def label(self, run: RunRow, factors: Iterable[str]) -> str:
        """As in `nmf, number of columns = 20`. A setting that does not apply is left out."""
        return ", ".join(self._level(factor, run[factor]) for factor in factors if run[factor])

    def _level(self, factor: str, level: str) -> str:
        name = self.setting_names.get(factor)
        if not name:
            return level
        # A number would seem to be part of one of our labels. A user's own name stays as it is.
        needs_a_sign = name != factor and level[0].isdigit()
        return f"{name} = {level}" if needs_a_sign else f"{name} {level}"

    def file_label(self, run: RunRow) -> str:
        """Its condition for the name of a file, where a setting goes by the end of its key."""
        levels = []
        for factor in self._varying:
            if run[factor]:
                ending = factor.rpartition(".")[2] if factor in self.setting_names else ""
                levels.append(f"{ending} {run[factor]}")
        return " ".join(levels)

    @cached_property
    def _varying(self) -> list[str]:
        runs = self.results.runs
        return [name for name in self.results.factors if runs[name].nunique() > 1] or ["learner"]

    @cached_property
    def setting_names(self) -> dict[str, str]:
        """Of the swept and the drawn settings, by their keys."""
        keys = [*self.results.settings, *self.results.varied]
        return {key: self.results.name_of(key) for key in keys}

    @cached_property
    def colours(self) -> Colours:
        """By the runs' `colour`."""
        by_schedule = self.runs["schedule"].nunique() > 1
        schedules = self.record.scenario.schedules if by_schedule else {}
        return of_conditions(list(self.runs["colour"].unique()), schedules, self.palette)

    @cached_property
    def measures(self) -> Measures:
        frames = self.results.measures_by_run(self.runs, [*CONDITION, "replicate"])
        frame = pd.concat(frames, ignore_index=True).drop(columns=["utterances", "tokens"])
        return Measures(frame, CONDITION, self.record.measures, self.record.scenario.replicates)

    def chance(self, probe: str, measure: str, rows: pd.DataFrame) -> np.ndarray:
        """For each row, by its `condition`, `group_by` and `group`; NaN if none is known."""
        return self.measures.chance(probe, measure, rows)

    def point(self, run: RunRow) -> PointRecord:
        """The point of the sweep at which a run was done."""
        for point in self.record.points:
            if all(run[name] in ("", level) for name, level in point.labels.items()):
                return point
        raise LookupError(run["key"])

    @cached_property
    def pictured(self) -> list[RunRow]:
        """One run of each condition."""
        chosen = self.runs["replicate"] == self.record.scenario.pictured
        return self.runs[chosen].to_dict("records")

    def arrays(self, run: RunRow, prefix: str) -> Arrays:
        return self.results.file(run["key"]).arrays(prefix)

    @cached_property
    def onsets(self) -> dict[str, Onsets]:
        """Of each condition that has the same few in all its replicates."""
        found = {}
        for condition, runs in self.runs.groupby("condition", sort=False):
            compared = runs.head(_REPLICATES_COMPARED).to_dict("records")
            first, *others = [self.arrays(run, "order/") for run in compared]
            onsets = first["onsets"]
            alike = all(np.array_equal(other["onsets"], onsets) for other in others)
            if alike and len(onsets) <= MOST_ONSETS:
                found[str(condition)] = Onsets(str(first["blocked_by"]) or "stage", onsets)
        return found
