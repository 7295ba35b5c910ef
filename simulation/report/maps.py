"""The chart of matrices as images, on one colour scale."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import count_axis, evenly, panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_CELLS = 121  # along a side of a map over time
_LONGEST_NAME = 20


@dataclass
class Map:
    """`columns` and `rows` are the names, or the positions, of those of the `values`."""

    title: str
    values: np.ndarray
    columns: Any
    rows: Any
    onsets: Any = ()

    def __post_init__(self) -> None:
        # Finer cells cannot be seen, and would make a CSV of a hundred megabytes.
        if not _are_names(self.columns):
            kept_columns = evenly(len(self.columns), _MOST_CELLS)
            kept_rows = evenly(len(self.rows), _MOST_CELLS)
            self.columns = np.asarray(self.columns)[kept_columns]
            self.rows = np.asarray(self.rows)[kept_rows]
            self.values = self.values[np.ix_(kept_rows, kept_columns)]


@dataclass
class Maps:
    maps: list[Map]
    labels: tuple[str, str, str]  # of the columns, the rows and the colour
    size: tuple[float, float] = (3.5, 3.2)
    across: int = 3
    limits: tuple[float, float] | None = None  # of the colour scale; by default, 0 to the most
    power: float = 1  # below 1, the colour scale shows small values better

    def plotted(self) -> pd.DataFrame:
        frames = []
        for shown in self.maps:
            cells = {
                "panel": shown.title,
                "x": np.tile(shown.columns, len(shown.rows)),
                "y": np.repeat(shown.rows, len(shown.columns)),
                "value": shown.values.ravel(),
            }
            frames.append(pd.DataFrame(cells))
        return pd.concat(frames)

    def __call__(self, figure: "Figure") -> None:
        from matplotlib.colors import PowerNorm
        from matplotlib.ticker import StrMethodFormatter

        columns_label, rows_label, colour_label = self.labels
        width, height = self.size
        grid = panels(figure, [shown.title for shown in self.maps], self.size, self.across)
        most = max(np.nanmax(shown.values, initial=0) for shown in self.maps)
        scale = PowerNorm(self.power, *(self.limits or (0, most or 1)))
        for axes, shown in zip(grid, self.maps, strict=True):
            column_edges = cell_edges(axes.xaxis, shown.columns, width - 1.2)
            row_edges = cell_edges(axes.yaxis, shown.rows, height - 1.2)
            image = axes.pcolorfast(column_edges, row_edges, shown.values, norm=scale)
            if _are_names(shown.rows):
                axes.invert_yaxis()
            _draw_onsets(axes, shown)
            axes.set(xlabel=columns_label, ylabel=rows_label)
        shrink = min(1, 3.5 / figure.get_figheight())
        bar = figure.colorbar(image, ax=grid, label=colour_label, aspect=30, shrink=shrink)
        if self.power != 1:  # even steps would crowd at the top
            ticks = scale.inverse(np.linspace(0, 0.85, 5))
            bar.set_ticks([float(f"{tick:.1g}") for tick in ticks])
            bar.formatter = StrMethodFormatter("{x:g}")


def _draw_onsets(axes: "Axes", shown: Map) -> None:
    time_against_time = np.array_equal(shown.columns, shown.rows)
    for onset in shown.onsets:
        axes.axvline(onset, color="white", lw=0.7, ls="--")
        if time_against_time:
            axes.axhline(onset, color="white", lw=0.7, ls="--")


def _are_names(places: Any) -> bool:
    return isinstance(places[0], str)


def cell_edges(axis: Any, places: Any, inches: float) -> np.ndarray:
    """It also sets the ticks. Of names, as many get one as fit on an axis so long."""
    if _are_names(places):
        step = math.ceil(len(places) * 0.105 / inches)
        axis.set_ticks(
            range(0, len(places), step),
            [_shortened(name) for name in places[::step]],
            rotation=90 if axis.axis_name == "x" else 0,
            fontsize="small" if len(places) * 0.14 < inches else "x-small",
        )
        return np.arange(len(places) + 1) - 0.5
    count_axis(axis)
    centres = np.asarray(places, float)
    gaps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    gaps_after = np.append(gaps, gaps[-1])[: len(centres)]
    return np.append(centres[0] - gaps[0] / 2, centres + gaps_after / 2)


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
