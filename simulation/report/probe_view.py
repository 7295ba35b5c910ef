"""What one probe found, ready to be shown."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import MOST_PANELS
from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.dots import Dots
from firstwords.simulation.report.elements import Chart, Picture, Topic
from firstwords.simulation.report.view import Arrays, View
from firstwords.simulation.results.quantity import Quantity, uncapitalised

MOST_PICTURED = 8  # conditions whose insides are shown
SAME_CHANCE = 0.005  # levels that lie within this are shown as one
T = TypeVar("T")


class ProbeView:
    """A probe's measures, tables and arrays. `options` are those at the first point of the sweep.

    A *summary* is as in `Measures`, with the columns `condition`, `colour` and `panel`.
    """

    def __init__(self, view: View, name: str) -> None:
        self.view = view
        self.name = name
        self.measures = view.measures
        self.colours: Mapping[str, str] = view.colours
        self.pictured = view.record.scenario.pictured
        self.options: dict[str, Any] = next(
            options for options in view.record.scenario.probes if options["name"] == name
        )
        self.truncated = False  # whether `first` has left anything out

    def first(self, things: Iterable[T], most: int | None) -> list[T]:
        """As many as a figure or a table has room for. If there are more, the section says so."""
        if most is None:
            return list(things)
        taken = list(islice(things, most + 1))
        if len(taken) > most:
            self.truncated = True
        return taken[:most]

    @property
    def one_replicate(self) -> str:
        """What a caption says of the pictured replicate."""
        return self.measures.of_one_replicate(self.pictured)

    @property
    def over_replicates(self) -> str:
        return self.measures.over_replicates

    def topic(self, measure: str) -> Topic:
        return "measure", self.name, measure

    def picture_of_means(self, name: str, caption: str, chart: Chart, measure: str = "") -> Picture:
        """An answer about this `measure` will link to it."""
        topics = [self.topic(measure)] if measure else []
        basis = self.over_replicates
        return Picture(f"{self.name}-{name}", caption, chart, basis=basis, topics=topics)

    def picture_of_one(self, name: str, caption: str, chart: Chart) -> Picture:
        """Of the pictured replicate alone."""
        return Picture(f"{self.name}-{name}", caption, chart, basis=self.one_replicate)

    def quantity(self, measure: str) -> Quantity:
        return self.measures.quantity(self.name, measure)

    def rows(self, measure: str) -> pd.DataFrame:
        """Each replicate's values."""
        return self.measures.rows(self.name, measure)

    def summary(self, measure: str, group_by: str = "all", *, final: bool = False) -> pd.DataFrame:
        return self.measures.summary(self.name, measure, group_by, final=final)

    def overall(self, measure: str, *, final: bool = False) -> pd.DataFrame:
        """The summary over all items.

        If there are test-only speakers, they and the others each have a `part`, and a panel.
        """
        summary = self.measures.overall(self.name, measure)
        if summary.empty:
            return summary
        if (summary["group"] != "all").any():
            summary["part"] = summary["group"] + " speakers"
            summary["panel"] = (summary["panel"] + ", " + summary["part"]).str.removeprefix(", ")
        return summary[summary["final"]] if final else summary

    def each_replicate(self, measure: str) -> pd.DataFrame:
        """Each one's overall values, with a `panel` for each condition and kind of speaker."""
        rows = self.measures.overall_rows(self.name, measure)
        speakers = (", " + rows["group"] + " speakers").where(rows["group"] != "all", "")
        rows = rows.assign(panel=rows["condition"] + speakers, checkpoint=rows["own_checkpoint"])
        return rows[rows["panel"].isin(self.first(rows["panel"].unique(), MOST_PANELS))]

    def chance(self, measure: str, summary: pd.DataFrame, group_by: str) -> np.ndarray:
        """For each row of a summary; NaN if none is known."""
        if "part" in summary:
            group_by = "speaker_part"
        return self.measures.chance(self.name, measure, summary.assign(group_by=group_by))

    def curves(self, measure: str, group_by: str = "all") -> Curves:
        """A measure over time, with the label, range and baselines that it declares."""
        summary = self._in_panels(measure, group_by)
        onsets = self.view.onsets if summary["unit"].iloc[0] == "utterances" else {}
        baselines = self._baselines(measure, summary, group_by)
        return Curves({"": summary}, self.quantity(measure), self.colours, baselines, onsets)

    def _in_panels(self, measure: str, group_by: str) -> pd.DataFrame:
        """A summary in which each group has a panel of its own."""
        if group_by == "all":
            return self.overall(measure)
        summary = self.summary(measure, group_by)
        if summary.empty:
            return summary
        titles = summary["panel"] + f", {group_by}: " + summary["group"]
        return summary.assign(panel=titles.str.removeprefix(", "))

    def _baselines(
        self, measure: str, summary: pd.DataFrame, group_by: str
    ) -> dict[str, pd.DataFrame]:
        quantity = self.quantity(measure)
        chance = pd.DataFrame()
        if isinstance(quantity.chance, str):
            chance = self._in_panels(quantity.chance, group_by)
        elif quantity.chance is not None:
            chance = summary.assign(mean=quantity.chance)
        baselines = {"chance": chance} if len(chance) else {}
        for name in quantity.baselines:
            baseline = self._in_panels(name, group_by)
            if baseline.empty:
                continue
            # One that lies on the chance line would only hide it.
            if len(baseline) != len(chance) or not np.allclose(baseline["mean"], chance["mean"]):
                baselines[uncapitalised(self.quantity(name).label)] = baseline
        return baselines

    def dots(self, measure: str, group_by: str = "all") -> Dots:
        """A measure at the end: a row for each group or, with `all`, for each condition."""
        if group_by == "all":
            summary = self.overall(measure, final=True)
            chance = self.chance(measure, summary, group_by)
            summary = summary.assign(group=summary["condition"], panel=summary.get("part", ""))
        else:
            summary = self.summary(measure, group_by, final=True)
            chance = self.chance(measure, summary, group_by)
        dots = Dots(summary, self.quantity(measure).label, self.colours)
        if np.ptp(chance) < SAME_CHANCE:
            dots.chance = chance.mean()
        elif np.isfinite(chance).any():
            dots.marks["chance"] = summary.assign(mean=chance)
        return dots

    def only_at_the_end(self, measure: str) -> bool:
        return bool(self.overall(measure)["final"].all())

    def course(self, measure: str) -> Curves | Dots:
        """A measure's curves or, if it was taken only at the end, its dots."""
        return self.dots(measure) if self.only_at_the_end(measure) else self.curves(measure)

    def tables(self, name: str, *, every_replicate: bool) -> Iterator[tuple[RunRow, pd.DataFrame]]:
        """One of the probe's own tables, from each run in which it has rows."""
        runs = self.view.runs.to_dict("records") if every_replicate else self.view.pictured
        for run in runs:
            table = pd.DataFrame(self.view.arrays(run, f"tables/{self.name}/{name}/"))
            if len(table):
                yield run, table

    def arrays(self, run: RunRow) -> Arrays:
        return self.view.arrays(run, f"arrays/{self.name}/")

    def pictured_arrays(self, most: int | None = MOST_PICTURED) -> list[tuple[RunRow, Arrays]]:
        """Its arrays in the pictured replicate, for the first conditions that have them."""
        stored = ((run, self.arrays(run)) for run in self.view.pictured)
        return self.first(((run, arrays) for run, arrays in stored if arrays), most)

    def run_measures(self, run: RunRow) -> pd.DataFrame:
        """Its rows of measures.csv, for one run."""
        measures = self.view.results.file(run["key"]).measures()
        return measures[measures["probe"] == self.name]


def side_by_side(summaries: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A table with a column for each summary. Each has one row for each condition."""
    columns = {}
    for heading, summary in summaries.items():
        if len(summary):
            names = summary["condition"]
            if "part" in summary:
                names = names + ": " + summary["part"]
            columns[heading] = summary["text"].set_axis(names)
    table = pd.DataFrame(columns).fillna("").rename_axis("condition")
    return table.reset_index(allow_duplicates=True)
