"""Visits to the lab, drawn as infant papers draw them: each one by condition, and the looks."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import (
    Entries,
    chance_lines,
    ink,
    legend,
    line_with_band,
)
from firstwords.simulation.report.colours import GREY, in_turn
from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.elements import Element, Picture, Remark
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.probes import shifts
from firstwords.simulation.report.probes.visits import (
    CSV_NAMES,
    MOST_VISITS,
    first_panels,
    visit_panels,
)
from firstwords.simulation.report.view import Arrays
from firstwords.simulation.results.quantity import Quantity, time_label
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.summaries.measures import within_range

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Paul Tol's high-contrast and muted colours: a test's conditions are not the runs' conditions.
_COLOURS = ("#004488", "#BB5566", "#DDAA33", "#117733", "#AA4499", "#88CCEE", "#661100", "#777777")
_AGES_READ = 1000  # runs of one condition, where each may have drawn its own age
_MOST_LINES = 100  # of single replicates in a panel
_NEW_OBJECTS = (
    "A new object has no score. It is at chance until the word is heard, and then gains as far as "
    "the learner can tell that the word is not a familiar picture's name."
)


def parts(probe: ProbeView) -> Iterator[Element]:
    declared = probe.measures.declared[probe.name]
    measure = next(name for name, quantity in declared.items() if quantity.headline)
    rows = probe.rows(measure).query("group_by == 'condition'")
    quantity = probe.quantity(measure)
    if rows.empty:
        yield Remark("Every infant dropped out, or had too few usable trials. Add replicates.")
        return
    colours = in_turn(rows["group"].unique(), _COLOURS)
    if quantity.subjects:
        rows = rows.merge(_ages(probe, measure))
    if quantity.timed:
        yield _looks(probe, measure, rows, colours)
    if quantity.timed and quantity.subjects:
        yield from shifts.parts(probe, rows, colours)
    yield _infants(probe, measure, rows, colours)
    if rows["checkpoint"].nunique() > MOST_VISITS:
        yield _development(probe, measure, colours)


def _ages(probe: ProbeView, measure: str) -> pd.DataFrame:
    """The infants' mean age at each visit of each condition."""
    last_visits = _last_visits(probe, measure)
    ages = []
    for run in probe.view.runs.groupby("condition").head(_AGES_READ).to_dict("records"):
        if run["condition"] in last_visits:
            items = probe.view.arrays(run, f"items/{probe.name}/checkpoints")
            checkpoints = [*items[""][:-1], last_visits[run["condition"]]]
            months = probe.view.arrays(run, f"arrays/{probe.name}/months")[""]
            ages += [(run["condition"], *visit) for visit in zip(checkpoints, months, strict=True)]
    table = pd.DataFrame(ages, columns=["condition", "checkpoint", "months"])
    return table.groupby(["condition", "checkpoint"], as_index=False).mean().round({"months": 1})


def _last_visits(probe: ProbeView, measure: str) -> pd.Series:
    """The checkpoint at which each condition's last visits are shown, even if all dropped out."""
    rows = probe.rows(measure)
    return rows[rows["final"]].groupby("condition")["checkpoint"].first()


def _visit_columns(rows: pd.DataFrame) -> list[str]:
    return [name for name in ("condition", "unit", "checkpoint", "months") if name in rows]


def _means(probe: ProbeView, measure: str, rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    means = within_range(summarise(rows, by), probe.quantity(measure)).drop(columns="n")
    return means.assign(chance=probe.chance(measure, means, "condition"))


def _infants(probe: ProbeView, measure: str, rows: pd.DataFrame, colours: dict) -> Picture:
    quantity = probe.quantity(measure)
    rows = first_panels(probe, rows)
    by = [*_visit_columns(rows), "group"]
    means = _means(probe, measure, rows, by).rename(columns={"mean": "value"})
    both = pd.concat([means, rows[[*by, "replicate", "value"]]], ignore_index=True)
    one = "simulated infant" if quantity.subjects else "replicate"
    caption = f"{quantity.label}, by condition. A grey line is one {one}."
    if rows["replicate"].nunique() > _MOST_LINES:
        caption += f" The first {_MOST_LINES} are drawn."
    if quantity.on_own_scale:
        caption += " Each panel has its own scale."
    return probe.picture_of_means(measure, caption, _Infants(both, quantity, colours), measure)


def _looks(probe: ProbeView, measure: str, rows: pd.DataFrame, colours: dict) -> Picture:
    courses = first_panels(probe, _time_courses(probe, measure, rows))
    if "months" in rows:
        courses = courses.merge(rows[_visit_columns(rows)].drop_duplicates())
    means = _means(probe, measure, courses, [*_visit_columns(rows), "group", "time"])
    caption = "Looks at the target through a trial. The shaded stretch is the window of the mean."
    notes = [each.note.values for each in probe.view.record.notes]
    if any(note.get("probe") == probe.name and note.get("new") for note in notes):
        caption += f" {_NEW_OBJECTS}"
    if "months" in rows:
        caption += f" {shifts.OF_PEEKBANK}"
        means = pd.concat([means, *_real_curves(means)], ignore_index=True)
    chart = _Looks(means, colours, probe.options["window"])
    return probe.picture_of_means("timecourse", caption, chart)


def _real_curves(means: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for visit in means[_visit_columns(means)].drop_duplicates().to_dict("records"):
        real = shifts.real_children(visit["months"])
        curve = {"time": real["time"], "mean": real["at_target"]}
        yield pd.DataFrame(visit | {"group": shifts.REAL} | curve)


def _time_courses(probe: ProbeView, measure: str, rows: pd.DataFrame) -> pd.DataFrame:
    results = probe.view.results
    last_visits = _last_visits(probe, measure)
    runs = probe.view.runs.rename(columns={"condition": "run"})
    runs = runs[runs["run"].isin(last_visits.index)]

    def of_run(run: RunRow) -> Iterator[Arrays]:
        file = results.file(run["key"])
        # An infant that dropped out of its last visit has no course there.
        last = file.arrays(f"items/{probe.name}/")["checkpoints"][-1]
        for course in file.time_courses(probe.name, measure):
            yield course | {"is_last": course["checkpoint"] == last}

    courses = pd.concat(results.stacked(of_run, runs, ["run"]), ignore_index=True)
    # A run's last visit is shown with the others' last, wherever it fell.
    is_last = courses.pop("is_last")
    return courses.assign(
        checkpoint=courses["checkpoint"].mask(is_last, courses["run"].map(last_visits)),
        group=courses["condition"],
        condition=courses["run"],
        unit=rows["unit"].iloc[0],
    )


def _development(probe: ProbeView, measure: str, colours: dict) -> Picture:
    quantity = probe.quantity(measure)
    rows = probe.summary(measure, "condition")
    chance = probe.chance(measure, rows, "condition")
    rows = rows.assign(panel=rows["condition"], colour=rows["group"], condition=rows["group"])
    baselines = {"chance": rows.assign(mean=chance)} if np.isfinite(chance).all() else {}
    return probe.picture_of_means(
        "development",
        f"{quantity.label} at each visit.",
        Curves({"": rows}, quantity, colours, baselines),
    )


@dataclass
class _Infants:
    rows: pd.DataFrame  # the means have no `replicate`
    quantity: Quantity
    colours: dict[str, str]

    def plotted(self) -> pd.DataFrame:
        rows = self.rows.dropna(axis=1, how="all").astype({"replicate": "Int64"})
        return rows.rename(columns=CSV_NAMES)

    def __call__(self, figure: "Figure") -> None:
        groups = list(self.colours)
        places = range(len(groups))
        width = max(2.4, 0.45 * len(groups) + 0.8)
        lettering: Any = {}
        if sum(map(len, groups)) > 9 * width:
            lettering = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        shared = not self.quantity.on_own_scale
        label = self.quantity.label
        styles: Entries = {}
        grid = visit_panels(figure, self.rows, label, width, sharex=True, sharey=shared)
        for axes, rows in grid:
            infants = rows.pivot_table("value", "group", "replicate").reindex(groups)
            infants = infants.iloc[:, :_MOST_LINES]
            axes.plot(places, infants, ".-", color=GREY, alpha=0.3, lw=0.6, ms=3)
            for mean in rows[rows["replicate"].isna()].to_dict("records"):
                place = groups.index(mean["group"])
                colour = self.colours[mean["group"]]
                axes.vlines(place, mean["low"], mean["high"], color=colour, lw=2, zorder=3)
                axes.plot(place, mean["value"], "o", color=colour, ms=6, zorder=3)
            styles |= chance_lines(axes, rows["chance"])
            axes.set_xticks(places, [textwrap.fill(group, 24) for group in groups], **lettering)
            axes.set_xlim(-0.5, len(groups) - 0.5)
            if self.quantity.high is not None:
                axes.set_ylim(-0.03, 1.03 * self.quantity.high)
        legend(figure, styles)


@dataclass
class _Looks:
    rows: pd.DataFrame
    colours: dict[str, str]
    window: list[float]

    def plotted(self) -> pd.DataFrame:
        return self.rows.rename(columns=CSV_NAMES)

    def __call__(self, figure: "Figure") -> None:
        groups: Entries = {}
        styles: Entries = {}
        label = "Share of looks at the target"
        for axes, rows in visit_panels(figure, self.rows, label, 2.9, sharex=True, sharey=True):
            for group, line in rows.groupby("group", sort=False):
                style: Any = {"color": self.colours.get(str(group), ink())}
                if group == shifts.REAL:
                    style |= {"ls": "--", "lw": 1}
                groups[str(group)] = line_with_band(
                    axes, line["time"], line["mean"], line["low"], line["high"], **style
                )
            styles |= chance_lines(axes, rows["chance"])
            styles["the word starts"] = axes.axvline(0, color=ink(), lw=0.8)
            axes.axvspan(*self.window, color=GREY, alpha=0.08, lw=0)
            axes.set(xlim=(rows["time"].min(), rows["time"].max()), ylim=(0, 1))
            if axes.get_subplotspec().is_last_row():  # type: ignore[union-attr]
                axes.set_xlabel(time_label("seconds"))
        legend(figure, groups, styles)
