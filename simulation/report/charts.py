"""What all charts share: panels, legends, axes, and lines with bands."""

import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.colours import GREY

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

MOST_PANELS = 12
MOST_NAMED = 60  # rows of a chart, or entries of a legend
ONE_PANEL = (5.6, 3.3)  # inches
AMONG_PANELS = (3.4, 2.9)
DOTTED: dict[str, Any] = {"color": GREY, "lw": 0.9, "dashes": (1, 2)}  # for chance and the like
MARKERS = "os^Dv"

Entries = dict[str, Any]  # of a legend: each name, with something that was drawn in its style


def ink() -> str:
    """The colour of text in the current style, which may have a dark ground."""
    from matplotlib import rcParams

    return rcParams["text.color"]


def panels(
    figure: "Figure",
    titles: Sequence[str],
    size: tuple[float, float] = AMONG_PANELS,
    across: int = 3,
    **sharing: Any,
) -> list["Axes"]:
    """A grid with one titled panel of this size for each title."""
    count = len(titles)
    across = 2 if count == 4 and across == 3 else min(across, count)
    down = math.ceil(count / across)
    width, height = size
    figure.set_size_inches(max(width * across + 0.6, 5.6), height * down + 0.7)
    grid = list(figure.subplots(down, across, squeeze=False, **sharing).ravel())
    for spare in range(count, len(grid)):
        grid[spare].remove()
        grid[spare - across].tick_params(labelbottom=True)
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(textwrap.fill(title, int(width * 10.5)))
    return grid[:count]


class InPanels(ABC):
    """A chart that draws as many of its panels as there is room for."""

    @abstractmethod
    def every_title(self) -> list[str]: ...

    @property
    def titles(self) -> list[str]:
        return self.every_title()[:MOST_PANELS]

    @property
    def truncated(self) -> bool:
        return len(self.every_title()) > MOST_PANELS


def panel_titles(rows: pd.DataFrame) -> list[str]:
    """A condition to which the swept settings do not apply has none, and belongs in every panel."""
    return [title for title in rows["panel"].unique() if title] or [""]


def in_panels(rows: pd.DataFrame, *titles: str) -> pd.DataFrame:
    return rows[rows["panel"].isin([*titles, ""])]


def label_left_edge(axes: "Axes", label: str, width: int = 36) -> None:
    """Of panels that share their y axis, only the first in each row is labelled."""
    place = axes.get_subplotspec()
    if place and place.is_first_col():
        axes.set_ylabel(textwrap.fill(label, width))


def line_with_band(
    axes: "Axes",
    positions: Any,
    means: Any,
    low: Any,
    high: Any,
    *,
    opacity: float = 0.18,
    **style: Any,
) -> "Line2D":
    """The band takes the colour of the line."""
    (line,) = axes.plot(positions, means, **style)
    axes.fill_between(positions, low, high, color=line.get_color(), alpha=opacity, lw=0)
    return line


def chance_lines(axes: "Axes", levels: pd.Series) -> Entries:
    """A line across for each distinct level."""
    entries = {}
    for level in levels.dropna().round(3).unique():
        entries["chance"] = axes.axhline(level, **DOTTED)
    return entries


def legend_entry(axes: "Axes", *form: str, **style: Any) -> "Line2D":
    """A line with no points, to stand for a style in the legend."""
    return axes.plot([], [], *form, **style)[0]


def legend(figure: "Figure", *groups: Mapping[str, Any]) -> None:
    """The users' names and ours come in separate groups, since they may be the same."""
    names = []
    handles = []
    for group in groups:
        if len(group) <= MOST_NAMED:  # or else the figure's CSV names them
            names += [textwrap.fill(name, 60) for name in group]
            handles += list(group.values())
    if not handles:
        return
    inches_each = min(60, max(map(len, names))) * 0.075 + 0.65
    across = max(1, min(len(handles), int(figure.get_figwidth() / inches_each)))
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(handles) / across))
    # A label that starts with an underscore would be dropped.
    labels = [f" {name}" for name in names]
    figure.legend(handles, labels, loc="outside upper center", ncols=across)


def evenly(count: int, most: int) -> np.ndarray:
    """The places of at most so many of `count` things, from the first to the last."""
    return np.unique(np.linspace(0, count - 1, most).round().astype(int))


def count_axis(axis: Any) -> None:
    """Its ticks read 20K, and not 20000."""
    axis.set_major_formatter(_tick)


def _tick(value: float, _place: int) -> str:
    return f"{value / 1000:g}K" if abs(value) >= 10_000 else f"{value:g}"
