"""A hypothesis as a figure: its data on the left, and its estimate on the right."""

import textwrap
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import (
    DOTTED,
    Entries,
    count_axis,
    ink,
    legend,
    legend_entry,
    line_with_band,
)
from firstwords.simulation.report.colours import GREY

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

NINETY = "90% interval"
DIFFERING = "the curves differ"
_DASHES = ("-", "--", "-.", ":")
_MANY_DOTS = 300
_LETTERS_A_LINE = 80  # of an answer, which runs on over both panels


def _showing(rows: pd.DataFrame, what: str) -> pd.DataFrame:
    return rows[rows["shows"] == what]


@dataclass
class HypothesisChart:
    """It has a row of two panels for each comparison, under that comparison's answer.

    It knows no kind of hypothesis.
    """

    rows: pd.DataFrame
    measure: str  # the label of the data's axis
    estimate: str  # the label of the estimate's axis
    answers: dict[str, str]  # by comparison
    estimate_name: str
    axis: str  # what the data lie along; with none, each series is a row of dots
    colours: dict[tuple[str, str], str]  # by comparison and series
    factor: float  # from an estimate to the units that its label names
    is_percent: bool
    effect: str  # what a filled dot means
    truncated: bool

    def plotted(self) -> pd.DataFrame:
        return self.rows.dropna(axis="columns", how="all")

    def __call__(self, figure: "Figure") -> None:
        comparisons = dict(iter(self.rows.groupby("given", sort=False)))
        series = len(self.colours) / len(comparisons)
        height = 2.2 if self.axis else 0.5 + min(max(0.4 * series, 1.2), 1.6 + 0.2 * series)
        titles = {
            given: textwrap.wrap(said, _LETTERS_A_LINE) for given, said in self.answers.items()
        }
        for_titles = 0.17 * sum(map(len, titles.values()))
        figure.set_size_inches(8.6, 1 + len(comparisons) * height + for_titles)
        grid = figure.subplots(
            len(comparisons), 2, squeeze=False, sharex="col", width_ratios=[3, 2]
        )
        names: Entries = {}
        keys: Entries = {}
        for (left, right), (given, rows) in zip(grid, comparisons.items(), strict=True):
            left.set_title("\n".join(titles[str(given)]), loc="left")
            if self.axis:
                left.sharey(grid[0, 0])
                left.set_ylabel(textwrap.fill(self.measure, 26))
                self._draw_along(left, rows, names, keys)
                keys |= self._mark_differences(left, rows)
            else:
                keys |= self._draw_dots(left, rows)
            for level in _showing(rows, "chance")["value"]:
                line = left.axhline if self.axis else left.axvline
                keys["chance"] = line(level, **DOTTED)
            keys |= self._draw_estimate(right, rows)
            self._set_ticks(left, right)
        left.set_xlabel(textwrap.fill(self.axis or self.measure, 44))
        right.set_xlabel(textwrap.fill(self.estimate, 27))
        legend(figure, names, keys)

    def _set_ticks(self, left: "Axes", right: "Axes") -> None:
        for axes in (left, right):
            axes.locator_params("x", nbins=5)
            count_axis(axes.xaxis)
        if self.is_percent:
            of_data = left.yaxis if self.axis else left.xaxis
            of_data.set_major_formatter(lambda value, _: f"{100 * value:.10g}%")
        if self.factor != 1:
            right.xaxis.set_major_formatter(lambda value, _: f"{round(self.factor * value, 10):g}")

    def _draw_along(self, axes: "Axes", rows: pd.DataFrame, names: Entries, keys: Entries) -> None:
        given = rows["given"].iloc[0]
        series = [name for of, name in self.colours if of == given]
        for name, dashes in zip(series, cycle(_DASHES), strict=False):
            own = rows[rows["of"] == name]
            colour = self.colours[given, name]
            curve = _showing(own, "curve")
            line_with_band(
                axes,
                *curve[["along", "value", "low", "high"]].to_numpy().T,
                color=colour,
                ls=dashes,
            )
            dots = _showing(own, "replicate")
            size = 4 if len(dots) < _MANY_DOTS else 2.5
            axes.plot(dots["along"], dots["value"], ".", color=colour, alpha=0.45, ms=size, mew=0)
            means = _showing(own, "mean")
            axes.vlines(means["along"], means["low"], means["high"], color=colour)
            axes.plot(means["along"], means["value"], "o", color=colour, ms=5)
            line = _showing(own, "line")
            axes.plot(line["along"], line["value"], dashes, color=colour if name else ink(), lw=1)

            if name:
                # If its colour differs from row to row, only its dashes say which line it is.
                colours = {each for (_, of), each in self.colours.items() if of == name}
                names[name] = legend_entry(
                    axes, dashes, color=GREY if colours - {colour} else colour
                )
            if len(dots):
                keys["a replicate"] = legend_entry(axes, ".", color=GREY, ms=4)
            if len(means):
                keys["mean"] = legend_entry(axes, "o", color=GREY, ms=5)
            if len(line) and not name:
                keys["fitted line"] = legend_entry(axes, color=ink(), lw=1)

    def _mark_differences(self, axes: "Axes", rows: pd.DataFrame) -> Entries:
        along = _showing(rows, DIFFERING)["along"]
        if along.empty:
            return {}
        at_the_foot = np.full(len(along), 0.03)
        transform = axes.get_xaxis_transform()
        (marks,) = axes.plot(along, at_the_foot, "s", color=ink(), ms=2.5, transform=transform)
        return {DIFFERING: marks}

    def _draw_dots(self, axes: "Axes", rows: pd.DataFrame) -> Entries:
        means = _showing(rows, "mean")
        replicates = _showing(rows, "replicate")
        for place, mean in enumerate(means.to_dict("records")):
            colour = self.colours[mean["given"], mean["of"]]
            values = replicates["value"][replicates["of"] == mean["of"]]
            heights = place + np.linspace(0.15, 0.35, len(values))  # so that equal values all show
            axes.plot(values, heights, ".", color=colour, alpha=0.5, ms=4, mew=0)
            axes.hlines(place, mean["low"], mean["high"], color=colour)
            axes.plot(mean["value"], place, "o", color=colour, ms=5)
        axes.set_yticks(range(len(means)), [textwrap.fill(name, 28) for name in means["of"]])
        axes.set_ylim(len(means) - 0.4, -0.5)
        keys = {
            "mean": legend_entry(axes, "o-", color=GREY, ms=5),
            "a replicate": legend_entry(axes, ".", color=GREY, ms=4),
        }
        before = _showing(rows, "choosing")["value"]
        if len(before):
            above = np.arange(len(before)) - 0.22
            (mark,) = axes.plot(before, above, "v", color=ink(), mfc="none", ms=5)
            keys["mean when choosing"] = mark
        return keys

    def _draw_estimate(self, axes: "Axes", rows: pd.DataFrame) -> Entries:
        levels = _showing(rows, self.estimate_name)
        ninety = _showing(rows, NINETY)
        places = {name: place for place, name in enumerate(levels["of"])}
        heights = list(places.values())
        keys: Entries = {f"no {self.estimate_name}": axes.axvline(0, color=GREY, lw=0.9)}
        axes.hlines(heights, levels["low"], levels["high"], color=ink(), lw=1)
        # Near the end of a scale it can be the wider of the two, and would hide the other.
        below = ninety["of"].map(places).astype(float) + 0.2
        axes.hlines(below, ninety["low"], ninety["high"], color=GREY, lw=3)
        if len(ninety):
            keys["95% interval"] = legend_entry(axes, color=ink(), lw=1)
            keys["90%, for the margin"] = legend_entry(axes, color=GREY, lw=3)
        keys |= self._draw_outcomes(axes, levels.assign(height=heights))
        for low, high in _showing(rows, "margin")[["low", "high"]].to_numpy():
            keys["margin"] = axes.axvspan(low, high, color=GREY, alpha=0.18, lw=0)
        axes.use_sticky_edges = False
        labels = levels["of"].mask(levels["verdict"].astype(bool), "verdict: " + levels["of"])
        axes.set_yticks(heights, [textwrap.fill(label, 24) for label in labels])
        axes.set_ylim(len(places) - 0.5, -0.5)
        return keys

    def _draw_outcomes(self, axes: "Axes", levels: pd.DataFrame) -> Entries:
        """An interval can leave out 0 where the corrected test fails, so the dot tells which."""
        holds = levels["holds"].astype(bool)
        outcomes = {
            self.effect: (levels[holds], ink()),
            "not shown to differ": (levels[~holds], axes.get_facecolor()),
        }
        keys = {}
        for name, (rows, face) in outcomes.items():
            if len(rows):
                style: Any = {"color": ink(), "mfc": face, "ms": 6}
                (keys[name],) = axes.plot(rows["value"], rows["height"], "o", **style)
        return keys
