"""How far the settings that replicates drew explain their headline measures."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.report.charts import MOST_PANELS, count_axis, label_left_edge, panels
from firstwords.simulation.report.elements import (
    Element,
    Grid,
    Picture,
    Remark,
    Section,
)
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.synthetic import stamp_of
from firstwords.simulation.report.view import CONDITION, View
from firstwords.simulation.results.quantity import uncapitalised
from firstwords.simulation.statistics.numbers import percent
from firstwords.simulation.summaries.spread import REST, explained

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def section(view: View) -> Section:
    title = "What explains the spread"
    if not view.results.varied:
        return Section(title)
    parts: list[Element] = []
    truncated = False
    for name, quantities in view.record.measures.items():
        probe = ProbeView(view, name)
        for measure, quantity in quantities.items():
            if quantity.headline and len(probe.rows(measure)):
                parts += _of_measure(probe, measure)
        truncated |= probe.truncated
    return Section(title, parts, truncated=truncated)


def _of_measure(probe: ProbeView, measure: str) -> Iterator[Element]:
    view = probe.view
    settings = view.results.varied
    names = view.setting_names
    ends = probe.each_replicate(measure).query("final")
    ends = ends.loc[np.isfinite(ends["value"]), [*CONDITION, "replicate", "value"]]
    draws = view.runs[["condition", "replicate", *settings]]
    ends = ends.merge(draws, on=["condition", "replicate"])

    scores = ends[["panel", "colour", "replicate", "value"]]
    against_each = [scores.assign(setting=names[key], drawn=ends[key]) for key in settings]
    points = pd.concat(against_each).dropna()
    if points.empty:
        return
    label = probe.quantity(measure).label
    what = f"{uncapitalised(label)} at the end"
    yield Picture(
        f"spread-{probe.name}-{measure}",
        f"Each replicate's {what}, against each setting that it drew.",
        _AgainstDraws(points, f"{label} at the end", view.colours),
        stamp=stamp_of(view.record, [probe.name]),
        basis="Each dot is one replicate.",
    )
    shares = _shares(ends, settings, view.record.scenario.seed)
    if shares.empty:
        yield Remark(f"The replicates are too few, or too alike, to say what explains {what}.")
        return
    yield Grid(
        f"The share of the variance in {what} that each setting explains by itself, with a 95% "
        f"interval over replicates. '{REST.capitalize()}' is chance in the input and the learner, "
        "and any way in which settings act together. A share depends on the range that you gave.",
        shares.replace({"setting": names}),
    )


def _shares(ends: pd.DataFrame, settings: list[str], seed: int) -> pd.DataFrame:
    rows = []
    for panel, runs in ends.groupby("panel", sort=False):
        varying = [name for name in settings if runs[name].nunique() > 1]
        if not varying:
            continue
        found = explained(runs[varying], runs["value"].to_numpy(), rng_for(seed, "spread"))
        for row in found.to_dict("records"):
            share, low, high = (percent(row[name], 0) for name in ("share", "low", "high"))
            rows.append((panel, row["setting"], f"{share} [{low}, {high}]"))
    return pd.DataFrame(rows, columns=["condition", "setting", "share of the variance"])


@dataclass
class _AgainstDraws:
    points: pd.DataFrame
    label: str
    colours: Mapping[str, str]

    @property
    def _by_panel(self) -> list[pd.DataFrame]:
        """The points of each condition and setting."""
        found = []
        for _, of_condition in self.points.groupby("panel", sort=False):
            found += [points for _, points in of_condition.groupby("setting", sort=False)]
        return found

    @property
    def truncated(self) -> bool:
        return len(self._by_panel) > MOST_PANELS

    def plotted(self) -> pd.DataFrame:
        return self.points.drop(columns="colour")

    def __call__(self, figure: "Figure") -> None:
        shown = self._by_panel[:MOST_PANELS]
        several = self.points["panel"].nunique() > 1
        titles = [points["panel"].iloc[0] if several else "" for points in shown]
        for axes, points in zip(panels(figure, titles, sharey=True), shown, strict=True):
            colour = self.colours[points["colour"].iloc[0]]
            size = 5 if len(points) < 300 else 3
            axes.plot(
                points["drawn"], points["value"], ".", color=colour, alpha=0.5, ms=size, mew=0
            )
            axes.set_xlabel(textwrap.fill(points["setting"].iloc[0], 36))
            axes.locator_params("x", nbins=5)
            count_axis(axes.xaxis)
            label_left_edge(axes, self.label)
