"""Results as the report sees them: which factor is a colour, and which are panels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from firstwords.simulation.folders.record import Options, Point, RunRecord
from firstwords.simulation.folders.results import Results, RunRow
from firstwords.simulation.report.charts import GREY, Colours, Curves, Dots, paler
from firstwords.simulation.results.quantity import Quantity, uncapitalised
from firstwords.simulation.scenario.components import built_in
from firstwords.simulation.summaries.measures import Measures, over_replicates

# Okabe and Ito's colours, which survive colour blindness, and then more of Paul Tol's.
COLOURS = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#332288",
    "#999933",
    "#882255",
    "#44AA99",
    "#000000",
)
MOST_PICTURED = 8
LABELS = ["condition", "colour", "panel", "replicate"]  # of a run, as it is shown
T = TypeVar("T")


def _reacts(schedule: Options) -> bool:
    roles = [schedule.get("caregiver"), *(schedule.get("caregivers") or {}).values()]
    return any(getattr(built_in("caregivers", x["kind"]), "reacts", True) for x in roles if x)


@dataclass
class View:
    results: Results
    palette: Sequence[str] = COLOURS
    cut: bool = False  # whether `first` has left anything out, since a section last said so

    @classmethod
    def of(cls, results: Results) -> "View":
        """In our colours. The terminal and the page share it."""
        return results.memo.setdefault("view", cls(results))

    def first(self, things: Iterable[T], most: int | None) -> list[T]:
        """As many as a figure or a table has room for."""
        taken = list(islice(things, None if most is None else most + 1))
        self.cut |= most is not None and len(taken) > most
        return taken[:most]

    @property
    def record(self) -> RunRecord:
        return self.results.record

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The runs, each with the `condition`, `colour` and `panel` under which it is shown."""
        runs = self.results.runs.copy()
        runs["learner_name"] = runs["learner"]
        runs.loc[~runs["incremental"], "learner"] += " (non-incremental)"
        varying = [name for name in self.results.factors if runs[name].nunique() > 1]
        colour = "schedule" if "schedule" in varying else (varying or ["learner"])[0]
        names = {x: x.rpartition(".")[2] for x in self.results.settings}

        def label(factors: list[str]) -> list[str]:
            return [
                ", ".join(
                    f"{names[x]} {run[x]}" if x in names else run[x] for x in factors if run[x]
                )
                for run in runs.to_dict("records")
            ]

        return runs.assign(
            condition=label(varying or ["learner"]),
            colour=label([colour]),
            panel=label([name for name in varying if name != colour]),
        )

    @cached_property
    def colours(self) -> Colours:
        """A yoked schedule is a paler form of its partner, and the one script among caregivers who
        react is grey. Those, and a schedule that says another's utterances, are controls."""
        names = self.runs["colour"].unique()
        plans = self.record.scenario.schedules if self.runs["schedule"].nunique() > 1 else {}
        yoked = {k: x["yoked_to"] for k, x in plans.items() if x.get("yoked_to") in plans}
        reacting = [k for k, x in plans.items() if _reacts(x)]
        scripts = [x for x in plans if x not in yoked and x not in reacting]
        grey = dict.fromkeys(scripts if reacting and len(scripts) == 1 else (), GREY)
        own = [x for x in names if x not in yoked and x not in grey]
        colours = dict(zip(own, cycle(self.palette), strict=False)) | grey
        colours |= {name: paler(colours[partner]) for name, partner in yoked.items()}
        controls = {*yoked, *grey, *(k for k, x in plans.items() if x.get("same_as"))}
        return Colours({name: colours[name] for name in names}, controls)

    @cached_property
    def measures(self) -> Measures:
        frame = pd.concat(self.results.measures_by_run(self.runs, LABELS), ignore_index=True)
        frame = frame.drop(columns=["utterances", "tokens"])
        return Measures(frame, LABELS[:3], self.record.measures, self.record.scenario.replicates)

    def measures_of(self, probe: str) -> list[str]:
        return self.measures.of_probe(probe)

    def quantity(self, probe: str, measure: str) -> Quantity:
        return self.record.quantity(probe, measure)

    def rows(self, probe: str, measure: str) -> pd.DataFrame:
        return self.measures.rows(probe, measure)

    def summary(
        self, probe: str, measure: str, group_by: str = "all", *, final: bool = False
    ) -> pd.DataFrame:
        return self.measures.summary(probe, measure, group_by, final=final)

    def overall(self, probe: str, measure: str) -> pd.DataFrame:
        """The summary over all items; or, with a panel each, over test-only and other speakers."""
        found = self.measures.overall(probe, measure)
        if found.empty or (found["group"] == "all").all():
            return found
        part = found["group"] + " speakers"
        return found.assign(part=part, panel=(found["panel"] + ", " + part).str.removeprefix(", "))

    def chance(self, probe: str, measure: str, rows: pd.DataFrame) -> np.ndarray:
        """For each row, by its `condition`, `group_by` and `group`; NaN if none is known."""
        return self.measures.chance(probe, measure, rows)

    def curves(self, probe: str, measure: str) -> Curves:
        """A measure over time, with the label, range and baselines that it declares."""
        quantity, rows = self.quantity(probe, measure), self.overall(probe, measure)
        baselines = {}
        if isinstance(quantity.chance, str):
            baselines["chance"] = self.overall(probe, quantity.chance)
        elif quantity.chance is not None:
            baselines["chance"] = rows.assign(mean=quantity.chance)
        for other in quantity.baselines:
            found, chance = self.overall(probe, other), baselines.get("chance", ())
            # One that lies on the chance line would only hide it.
            if not (0 < len(found) == len(chance) and np.allclose(found["mean"], chance["mean"])):
                baselines[uncapitalised(self.quantity(probe, other).label)] = found
        baselines = {name: x for name, x in baselines.items() if len(x)}
        onsets = self.onsets(rows["unit"].iloc[0])
        return Curves({"": rows}, quantity, self.colours, baselines, onsets)

    def dots(self, probe: str, measure: str, group_by: str = "all") -> Dots:
        """A measure at the end: a row for each group or, with `all`, for each condition."""
        if group_by == "all":
            rows = self.overall(probe, measure).query("final")
            rows = rows.assign(group_by="speaker_part" if "part" in rows else "all")
        else:
            rows = self.summary(probe, measure, group_by, final=True).assign(group_by=group_by)
        chance = self.chance(probe, measure, rows)
        if group_by == "all":
            rows = rows.assign(group=rows["condition"], panel=rows.get("part", ""))
        dots = Dots(rows, self.quantity(probe, measure).label, self.colours)
        if np.ptp(chance) < 0.005:
            dots.chance = chance.mean()
        elif np.isfinite(chance).any():
            dots.marks["chance"] = rows.assign(mean=chance)
        return dots

    def course(self, probe: str, measure: str) -> Curves | Dots:
        """A measure's curves or, if it was taken only at the end, its dots."""
        once = self.overall(probe, measure)["final"].all()
        return self.dots(probe, measure) if once else self.curves(probe, measure)

    def summarised(self, rows: pd.DataFrame, quantity: Quantity) -> pd.DataFrame:
        return self.measures.summarised(rows, quantity)

    def probes(self, *kinds: str) -> list[dict[str, Any]]:
        return [probe for probe in self.record.scenario.probes if probe["kind"] in kinds]

    def point(self, run: RunRow) -> Point:
        """The point of the sweep at which a run was done."""
        return next(
            point
            for point in self.record.points
            if all(run[name] in ("", level) for name, level in point.labels.items())
        )

    @cached_property
    def pictured(self) -> list[RunRow]:
        """One run of each condition."""
        chosen = self.runs["replicate"] == self.record.scenario.pictured
        return self.runs[chosen].to_dict("records")

    @property
    def replicate(self) -> str:
        return f"replicate {self.record.scenario.pictured}"

    @property
    def over_replicates(self) -> str:
        said = over_replicates(self.record.scenario.replicates)
        ragged = self.results.varied and self.measures.ragged
        return said + (" A point on a curve has only those that got so far." if ragged else "")

    def insides(
        self, probe: str, most: int | None = MOST_PICTURED
    ) -> list[tuple[RunRow, dict[str, np.ndarray]]]:
        """A probe's arrays in the pictured replicate, for the first conditions that have them."""
        stored = (
            (run, self.results.file(run["key"]).arrays(f"arrays/{probe}/")) for run in self.pictured
        )
        return self.first((pair for pair in stored if pair[1]), most)

    def order(self, run: RunRow) -> dict[str, np.ndarray]:
        return self.results.file(run["key"]).arrays("order/")

    def onsets(self, unit: str) -> dict[str, tuple[str, np.ndarray]]:
        """For each condition, what changes and where, if that is the same in all replicates."""
        return self._onsets if unit == "utterances" else {}

    @cached_property
    def _onsets(self) -> dict[str, tuple[str, np.ndarray]]:
        found = {}
        for condition, runs in self.runs.groupby("condition", sort=False):
            first, *rest = (self.order(run) for run in runs.head(12).to_dict("records"))
            onsets = first["onsets"]
            if len(onsets) <= 20 and all(np.array_equal(x["onsets"], onsets) for x in rest):
                found[str(condition)] = str(first["blocked_by"]) or "stage", onsets
        return found

    def table(self, columns: dict[str, pd.DataFrame]) -> pd.DataFrame:
        """Summaries with one row for each condition, side by side."""
        texts = {
            name: x["text"].set_axis(x["condition"] + (": " + x["part"] if "part" in x else ""))
            for name, x in columns.items()
            if len(x)
        }
        table = pd.DataFrame(texts).fillna("").rename_axis("condition")
        return table.reset_index(allow_duplicates=True)
