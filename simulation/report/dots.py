"""The chart of means with intervals, in named rows."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import (
    DOTTED,
    MOST_NAMED,
    Entries,
    InPanels,
    count_axis,
    in_panels,
    ink,
    legend,
    legend_entry,
    panels,
)
from firstwords.simulation.report.colours import GREY, is_control

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LETTERS_A_LINE = 44  # of a row's name
_MARK_STYLES = (("|", 9), ("D", 6))  # a marker and its size


@dataclass
class Dots(InPanels):
    """A row for each `group` of a summary. `marks` are other figures for the same rows.

    `partial` says what it means that a row is `partial`, and so is drawn hollow.
    """

    rows: pd.DataFrame
    label: str
    colours: Mapping[str, str]
    marks: dict[str, pd.DataFrame] = field(default_factory=dict)
    chance: float | None = None
    partial: str = ""
    chance_name: str = "chance"

    def every_title(self) -> list[str]:
        return list(self.rows["panel"].unique())

    @property
    def _named(self) -> bool:
        """Groups that are too many to name are ranked."""
        return self.rows["group"].nunique() <= MOST_NAMED

    @property
    def _dots_a_row(self) -> int:
        return self.rows.groupby(["panel", "group"]).size().max()

    def plotted(self) -> pd.DataFrame:
        columns = ["panel", "series", "group", "mean", "low", "high"]
        frames = [self.rows.assign(series=self.rows["colour"])]
        for name, rows in self.marks.items():
            rows = rows.assign(series=name, low=np.nan, high=np.nan)
            frames.append(rows[columns].drop_duplicates())
        if self.chance is not None:
            line = {"panel": "", "series": self.chance_name, "group": "", "mean": self.chance}
            frames.append(pd.DataFrame([line]))
        rows = pd.concat(frames, ignore_index=True)
        if self.partial:
            columns.append("partial")
        if "over" in rows:
            columns.append("over")
        return in_panels(rows, *self.titles)[columns]

    def __call__(self, figure: "Figure") -> None:
        means = self.rows.groupby("group", sort=False)["mean"].mean()
        if not self._named:
            means = means.sort_values(ascending=False)
        places = {group: place for place, group in enumerate(means.index, 1)}
        names = [textwrap.fill(group, _LETTERS_A_LINE) for group in places]
        titles = self.titles
        width = 5.4 if len(titles) == 1 else 3.3
        grid = panels(figure, titles, (width, self._height(names)), sharex=True, sharey=True)

        conditions: Entries = {}
        styles: Entries = {}
        for axes, title in zip(grid, titles, strict=True):
            rows = self.rows[self.rows["panel"] == title]
            conditions |= self._draw_dots(axes, rows, places)
            if self.partial and rows["partial"].any():
                styles[self.partial] = legend_entry(axes, "o", color=GREY, mfc="white", ms=5)
            styles |= self._draw_marks(axes, title, places)
            if self.chance is not None:
                styles[self.chance_name] = axes.axvline(self.chance, **DOTTED)
            if self._named:
                axes.set_yticks(list(places.values()), names)
            else:
                axes.set_ylabel("Rank")
            axes.set_ylim(len(places) + 0.5, 0.5)
            axes.set_xlabel(textwrap.fill(self.label, int(width * 11)))
            axes.grid(axis="x", color=GREY, alpha=0.12)
            axes.locator_params("x", nbins=6)
            count_axis(axes.xaxis)
        if self._named:
            longest = min(_LETTERS_A_LINE, max(map(len, places)))
            figure.set_figwidth(figure.get_figwidth() + 0.06 * longest)
        grid[-1].set_xlim(left=min(0, grid[-1].get_xlim()[0]))
        legend(figure, conditions, styles)

    def _height(self, names: list[str]) -> float:
        """Of a panel, in inches."""
        if not self._named:
            return 4
        # Of dots that are too many to tell apart, a row shows only the spread.
        for_dots = 0.4 if self._dots_a_row > MOST_NAMED else 0.14 + 0.05 * self._dots_a_row
        for_names = 0.17 * max(name.count("\n") + 1 for name in names)
        return 0.8 + max(for_dots, for_names) * len(names)

    def _draw_dots(self, axes: "Axes", rows: pd.DataFrame, places: dict[str, int]) -> Entries:
        named = self._named
        dots_a_row = self._dots_a_row
        bold = named and dots_a_row <= MOST_NAMED
        middle = (rows["colour"].nunique() - 1) / 2
        entries = {}
        for index, (name, dots) in enumerate(rows.groupby("colour", sort=False)):
            colour = self.colours[str(name)]
            heights = dots["group"].map(places).astype(float)
            if dots_a_row > 1:
                heights += 0.7 * (index - middle) / dots_a_row
            axes.hlines(heights, dots["low"], dots["high"], color=colour, lw=1.2 if bold else 0.2)
            style: dict[str, Any] = {"marker": "o", "ms": 4 if bold else 2}
            if is_control(self.colours, str(name)):
                style |= {"marker": "s", "mfc": "white"}
            (drawn,) = axes.plot(dots["mean"], heights, ls="", color=colour, **style)
            named_by_its_row = named and (dots["group"] == name).all()
            if not named_by_its_row:
                entries[str(name)] = drawn
            if self.partial and dots["partial"].any():
                hollow = dots["partial"]
                means = dots["mean"][hollow]
                axes.plot(means, heights[hollow], "o", color=colour, mfc="white", ms=5)
        return entries

    def _draw_marks(self, axes: "Axes", title: str, places: dict[str, int]) -> Entries:
        entries = {}
        for (name, rows), (marker, size) in zip(self.marks.items(), _MARK_STYLES, strict=False):
            rows = in_panels(rows, title)
            if len(rows):
                heights = rows["group"].map(places)
                (entries[name],) = axes.plot(
                    rows["mean"], heights, marker, color=ink(), mfc="none", ms=size
                )
        return entries
