"""Results as the report sees them: which factor is a colour, and which are panels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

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
        varying = [name for name in self.results.factors if runs[name].nunique() > 1]
        varying = varying or ["learner"]
        coloured = "schedule" if "schedule" in varying else varying[0]
        in_panels = [name for name in varying if name != coloured]
        rows = runs.to_dict("records")
        return runs.assign(
            condition=[self._label(run, varying) for run in rows],
            colour=[self._label(run, [coloured]) for run in rows],
            panel=[self._label(run, in_panels) for run in rows],
        )

    def _label(self, run: RunRow, factors: list[str]) -> str:
        """As in `nmf, columns 20`. A setting that does not apply to the run is left out."""
        levels = []
        for factor in factors:
            if run[factor]:
                name = self._short_names.get(factor)
                levels.append(f"{name} {run[factor]}" if name else run[factor])
        return ", ".join(levels)

    @cached_property
    def _short_names(self) -> dict[str, str]:
        """A swept dotted key goes by its last part, unless that would stand for two in one run."""
        names = {}
        for setting in self.results.settings:
            named_by_user = isinstance(self.record.scenario.sweep.get(setting), dict)
            names[setting] = setting if named_by_user else setting.rpartition(".")[2]
        applying = (self.results.runs[list(names)] != "").drop_duplicates()
        ambiguous = set()
        for applies in applying.to_dict("records"):
            counts = Counter(names[setting] for setting in names if applies[setting])
            ambiguous |= {name for name, count in counts.items() if count > 1}
        return {setting: setting if name in ambiguous else name for setting, name in names.items()}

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
