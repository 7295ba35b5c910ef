"""The chart of means over time, with their bands."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import (
    AMONG_PANELS,
    ONE_PANEL,
    Entries,
    InPanels,
    count_axis,
    in_panels,
    ink,
    label_left_edge,
    legend,
    legend_entry,
    line_with_band,
    panel_titles,
    panels,
)
from firstwords.simulation.report.colours import GREY, LIGHT_GREY, is_control
from firstwords.simulation.results.quantity import Quantity, time_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_PLAIN = 4  # curves in a panel, beyond which colour alone does not tell them apart
_MOST_MARKERS = 12  # on a curve
_MARKERS = "os^DvP*X<>"
_LINE_DASHES = ("-", "--", "-.")
_BASELINE_DASHES = ((1, 2), (5, 2, 1, 2), (8, 4))


class Onsets(NamedTuple):
    """Where a new block or stage starts, and what is new there."""

    what: str
    utterances: np.ndarray


@dataclass
class Curves(InPanels):
    """`lines` and `baselines` map an entry of the legend to a summary over checkpoints.

    Each condition has a curve in each summary. A single line has the name "", and no entry.
    """

    lines: dict[str, pd.DataFrame]
    quantity: Quantity
    colours: Mapping[str, str]
    baselines: dict[str, pd.DataFrame] = field(default_factory=dict)
    onsets: Mapping[str, Onsets] = field(default_factory=dict)  # by condition

    @property
    def _rows(self) -> pd.DataFrame:
        return pd.concat(self.lines.values())

    def every_title(self) -> list[str]:
        return panel_titles(self._rows)

    def plotted(self) -> pd.DataFrame:
        frames = []
        for name, summary in self.lines.items():
            frames.append(_on_curves(summary).assign(line=name or self.quantity.label))
        for name, summary in self.baselines.items():
            frames.append(_on_curves(summary).assign(line=name, low=np.nan, high=np.nan))
        rows = in_panels(pd.concat(frames, ignore_index=True), *self.titles)
        unit = rows["unit"].iloc[0]

        marks = []
        for panel, condition in rows[["panel", "condition"]].drop_duplicates().to_numpy():
            if onsets := self.onsets.get(condition):
                labels = {"panel": panel, "condition": condition, "line": f"new {onsets.what}"}
                marks += [labels | {"checkpoint": onset} for onset in onsets.utterances]
        rows = rows[["panel", "condition", "line", "checkpoint", "mean", "low", "high"]]
        return pd.concat([rows, pd.DataFrame(marks)]).rename(columns={"checkpoint": unit})

    def __call__(self, figure: "Figure") -> None:
        rows = self._rows
        titles = self.titles
        unit = rows["unit"].iloc[0]
        crowded = rows["colour"].nunique() > _MOST_PLAIN
        width, height = ONE_PANEL if len(titles) == 1 else AMONG_PANELS
        scale = 1.25 if crowded and len(titles) < 3 else 1
        grid = panels(figure, titles, (scale * width, scale * height), sharey=True)

        conditions: Entries = {}
        styles: Entries = {}
        for axes, title in zip(grid, titles, strict=True):
            conditions |= self._draw_lines(axes, title, crowded)
            for name, dashes in zip(self.lines, _LINE_DASHES, strict=False):
                if name:
                    styles[name] = legend_entry(axes, dashes, color=ink())
            styles |= self._draw_onsets(axes, title)
            styles |= self._draw_baselines(axes, title)
            axes.set_xlabel(time_label(unit))
            axes.set_xlim(left=None if unit == "months" else 0)
            axes.locator_params("x", integer=True)
            count_axis(axes.xaxis)
            label_left_edge(axes, self.quantity.label)
        if self.quantity.low == 0:
            ceiling = self.quantity.high
            near_ceiling = ceiling and rows["mean"].max() > 0.7 * ceiling
            top = 1.02 * ceiling if ceiling and near_ceiling else None
            grid[-1].set_ylim(self._floor(), top)
        legend(figure, conditions, styles)

    def _floor(self) -> float:
        """Where chance is a half, an axis from 0 would be half empty."""
        if self.quantity.chance != 0.5:
            return 0
        drawn = pd.concat([self._rows, *self.baselines.values()])
        return max(0, min(0.5, drawn[["mean", "low"]].min(axis=None)) - 0.05)

    def _draw_lines(self, axes: "Axes", title: str, crowded: bool) -> Entries:
        entries = {}
        for (name, summary), dashes in zip(self.lines.items(), _LINE_DASHES, strict=False):
            shown = in_panels(_on_curves(summary), title)
            for _, line in shown.groupby("condition", sort=False):
                line = line.sort_values("checkpoint")
                colour = line["colour"].iloc[0]
                style = self._style(colour, len(line), crowded)
                if name:  # dashes then tell the `lines` apart, and not the controls
                    entries[colour] = legend_entry(axes, **style | {"ls": "-"})
                    style["ls"] = dashes
                else:
                    entries[colour] = legend_entry(axes, **style)
                line_with_band(
                    axes,
                    line["checkpoint"],
                    line["mean"],
                    line["low"],
                    line["high"],
                    opacity=0.1 if crowded else 0.18,
                    **style,
                )
        return entries

    def _style(self, name: str, points: int, crowded: bool) -> dict[str, Any]:
        style: dict[str, Any] = {"color": self.colours[name], "ls": "-", "ms": 3}
        style["marker"] = "o" if points <= _MOST_MARKERS else ""
        every = math.ceil(points / _MOST_MARKERS)
        if is_control(self.colours, name):
            style |= {"ls": "--", "marker": "s", "mfc": "white", "ms": 3.5, "markevery": every}
        if crowded:
            place = list(self.colours).index(name)
            style |= {"marker": _MARKERS[place % len(_MARKERS)], "ms": 5, "markevery": every}
        return style

    def _draw_onsets(self, axes: "Axes", title: str) -> Entries:
        entries = {}
        for condition in in_panels(self._rows, title)["condition"].unique():
            if onsets := self.onsets.get(condition):
                for onset in onsets.utterances:
                    line = axes.axvline(onset, color=LIGHT_GREY, lw=0.8, zorder=0)
                    entries[f"new {onsets.what}"] = line
        return entries

    def _draw_baselines(self, axes: "Axes", title: str) -> Entries:
        entries = {}
        for (name, summary), dashes in zip(self.baselines.items(), _BASELINE_DASHES, strict=False):
            for _, line in in_panels(_on_curves(summary), title).groupby("condition"):
                line = line.sort_values("checkpoint")
                (entries[name],) = axes.plot(
                    line["checkpoint"], line["mean"], color=GREY, lw=0.9, dashes=dashes
                )
        return entries


def _on_curves(summary: pd.DataFrame) -> pd.DataFrame:
    """Without the ends of runs that differ in length, unless that leaves nothing."""
    if "ragged" not in summary or summary["ragged"].all():
        return summary
    return summary[~summary["ragged"]]
