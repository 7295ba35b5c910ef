"""A hypothesis as a figure: its data on the left, and its estimate on the right."""

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import GREY, count_axis, ink, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

NINETY = "difference, 90% interval"


@dataclass
class ContrastChart:
    rows: pd.DataFrame
    label: str
    contrast: str
    time: str  # the label of the x axis, if the measure is on the y axis
    colours: dict[tuple[str, str], str]
    zero = "no difference"

    def plotted(self) -> pd.DataFrame:
        return self.rows.drop(columns="replicate" if self.time else "checkpoint")

    def __call__(self, figure: "Figure") -> None:
        comparisons = dict(iter(self.rows.groupby("given", sort=False)))
        cells = len(self.colours) / len(comparisons)
        figure.set_size_inches(
            8.6,
            0.9
            + len(comparisons) * (2.2 if self.time else 0.5 + min(0.4 * cells, 1.6 + 0.2 * cells)),
        )
        grid = figure.subplots(
            len(comparisons), 2, squeeze=False, sharex="col", width_ratios=[3, 2]
        )
        handles: dict[str, Any] = {}
        keys: dict[str, Any] = {}
        for (left, right), (given, rows) in zip(grid, comparisons.items(), strict=True):
            left.set_title(textwrap.fill(str(given), 46), loc="left")
            if self.time:
                left.sharey(grid[0, 0])
                left.set_ylabel(textwrap.fill(self.label, 26))
                handles |= self._curves(left, rows)
            else:
                keys |= self._replicates(left, rows)
            for level in rows["value"][rows["shows"] == "chance"]:
                line = left.axhline if self.time else left.axvline
                keys["chance"] = line(level, color=GREY, lw=0.9, dashes=(1, 2))
            keys |= self._difference(right, rows)
        left.set_xlabel(textwrap.fill(self.time or self.label, 44))
        right.set_xlabel(textwrap.fill(self.contrast, 30))
        for axes in (left, right):
            axes.locator_params("x", nbins=5)
            count_axis(axes.xaxis)
        legend(figure, handles, keys)

    def _curves(self, axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
        handles, lines = {}, rows[rows["shows"] == "mean"].groupby(["given", "of"], sort=False)
        for (key, line), dashes in zip(lines, ("-", "--", "-.", ":"), strict=False):
            x, colour = line["checkpoint"], self.colours[key]
            axes.plot(x, line["value"], dashes, color=colour)
            # If its colour differs from row to row, only its dashes say which line it is.
            own = {x for (_, name), x in self.colours.items() if name == key[1]}
            handles[key[1]] = axes.plot([], [], dashes, color=GREY if own - {colour} else colour)[0]
            axes.fill_between(x, line["low"], line["high"], color=colour, alpha=0.18, lw=0)
        return handles

    def _replicates(self, axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
        means = rows[rows["shows"] == "mean"]
        for y, mean in enumerate(means.to_dict("records")):
            colour = self.colours[mean["given"], mean["of"]]
            each = rows["value"][(rows["shows"] == "replicate") & (rows["of"] == mean["of"])]
            spread = y + np.linspace(0.15, 0.35, len(each))  # so that equal values all show
            axes.plot(each, spread, ".", color=colour, alpha=0.5, ms=4, mew=0)
            axes.hlines(y, mean["low"], mean["high"], color=colour)
            axes.plot(mean["value"], y, "o", color=colour, ms=5)
        axes.set_yticks(range(len(means)), [textwrap.fill(x, 28) for x in means["of"]])
        axes.set_ylim(len(means) - 0.4, -0.5)
        return {
            "mean": axes.plot([], [], "o-", color=GREY, ms=5)[0],
            "a replicate": axes.plot([], [], ".", color=GREY, ms=4)[0],
        }

    def _difference(self, axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
        wide, narrow, margin = (rows[rows["shows"] == x] for x in ("difference", NINETY, "margin"))
        places = {name: y for y, name in enumerate(wide["of"])}
        keys: dict[str, Any] = {self.zero: axes.axvline(0, color=GREY, lw=0.9)}
        axes.hlines(list(places.values()), wide["low"], wide["high"], color=ink(), lw=1)
        axes.hlines(narrow["of"].map(places), narrow["low"], narrow["high"], color=ink(), lw=3)
        axes.plot(wide["value"], list(places.values()), "o", color=ink(), ms=6)
        for low, high in margin[["low", "high"]].to_numpy():
            keys["margin"] = axes.axvspan(low, high, color=GREY, alpha=0.18, lw=0)
        axes.use_sticky_edges = False
        axes.set_yticks(list(places.values()), [textwrap.fill(x, 20) for x in places])
        axes.set_ylim(len(places) - 0.5, -0.5)
        return keys


class TrendChart(ContrastChart):
    """Its rows have the factor's value in place of a checkpoint."""

    zero = "no slope"

    def plotted(self) -> pd.DataFrame:
        rows = self.rows.rename(columns={"checkpoint": "level"})
        return rows.assign(shows=rows["shows"].str.replace("difference", "slope"))

    def _curves(self, axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
        each, means, line = (rows[rows["shows"] == x] for x in ("replicate", "mean", "line"))
        colour = self.colours[rows["given"].iloc[0], ""]
        size = 4 if len(each) < 300 else 2.5
        axes.plot(each["checkpoint"], each["value"], ".", color=colour, alpha=0.45, ms=size, mew=0)
        axes.vlines(means["checkpoint"], means["low"], means["high"], color=colour)
        axes.plot(means["checkpoint"], means["value"], "o", color=colour, ms=5)
        keys = {"a replicate": axes.plot([], [], ".", color=GREY, ms=4)[0]}
        keys |= {"mean": axes.plot([], [], "o", color=GREY, ms=5)[0]} if len(means) else {}
        return keys | {
            "fitted line": axes.plot(line["checkpoint"], line["value"], color=ink(), lw=1)[0]
        }


class BestChart(ContrastChart):
    zero = "no lead"

    def _replicates(self, axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
        keys, before = super()._replicates(axes, rows), rows["value"][rows["shows"] == "choosing"]
        mark = axes.plot(before, np.arange(len(before)) - 0.22, "v", color=ink(), mfc="none", ms=5)
        return {"mean when choosing": mark[0], "mean when measuring": keys.pop("mean"), **keys}
