"""The figure of a scorecard: for each effect, the learners' d beside people's g."""

import math
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from firstwords.simulation.report.charts import DOTTED, MARKERS, Entries, count_axis, ink, legend
from firstwords.simulation.results.quantity import time_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PUBLISHED = "published"  # the `outcome` of a row that is people's


@dataclass
class ScorecardChart:
    """In a row of people's, `heard` is their age."""

    rows: pd.DataFrame
    who: str
    colours: Mapping[str, str]

    def plotted(self) -> pd.DataFrame:
        return self.rows.drop(columns=["colour", "narrow"]).rename(columns={"heard": "x"})

    def __call__(self, figure: "Figure") -> None:
        effects = dict(iter(self.rows.groupby("effect", sort=False)))
        across = min(2, len(effects))
        down = math.ceil(len(effects) / across)
        figure.set_size_inches(4.9 * across + 0.4, 1.7 * down + 0.6)
        pairs = figure.subplots(down, 2 * across, squeeze=False).reshape(-1, 2)
        first_left, first_right = pairs[0]

        conditions: Entries = {}
        people: Entries = {}
        first_with_unit: dict[str, Axes] = {}
        for (left, right), (name, rows) in zip(pairs, effects.items(), strict=False):
            ours = rows[rows["outcome"] != PUBLISHED]
            unit = next(iter(ours["unit"]), "")
            left.sharey(first_left)
            right.sharey(first_right)
            left.axhline(0, **DOTTED)
            right.axhline(0, **DOTTED)
            left.sharex(first_with_unit.setdefault(unit, left))
            right.sharex(first_right)
            conditions |= self._draw_learners(left, ours, unit)
            people[self.who] = _draw_people(right, rows[rows["outcome"] == PUBLISHED])
            left.set_title(textwrap.fill(str(name), 60), loc="left")
        for spare in pairs[len(effects) :].ravel():
            spare.remove()
        legend(figure, conditions, people)

    def _draw_learners(self, axes: "Axes", rows: pd.DataFrame, unit: str) -> Entries:
        entries = {}
        for index, (who, line) in enumerate(rows.groupby("who", sort=False)):
            colour = self.colours[line["colour"].iloc[0]]
            marker = MARKERS[index % len(MARKERS)]
            axes.vlines(line["heard"], line["low"], line["high"], color=colour, lw=1)
            (drawn,) = axes.plot(line["heard"], line["size"], f"{marker}-", color=colour, ms=3.5)
            entries[str(who)] = drawn
        axes.set_yscale("symlog", linthresh=1, linscale=0.6)
        axes.yaxis.set_major_formatter("{x:g}")
        count_axis(axes.xaxis)
        axes.set(xlabel=time_label(unit) if unit else "Not tested", ylabel="d")
        return entries


def _draw_people(axes: "Axes", rows: pd.DataFrame) -> Any:
    axes.vlines(rows["heard"], rows["low"], rows["high"], color=ink(), lw=1)
    (dots,) = axes.plot(rows["heard"], rows["size"], "o", color=ink(), ms=3.5)
    axes.set(xlabel="Age (months)", ylabel="g")
    return dots
