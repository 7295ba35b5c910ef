"""The figures of a scorecard. Each shows the very outcomes that its table and sentence count."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import (
    DOTTED,
    MARKERS,
    Entries,
    ink,
    label_left_edge,
    legend,
    legend_entry,
    panels,
)
from firstwords.simulation.report.colours import COLOURS, GREY
from firstwords.simulation.summaries.effect_sizes import INSIDE
from firstwords.simulation.summaries.scorecard import SHOWN

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SCALE = "set the scale"  # the `outcome` of an effect that is no prediction
_AXIS = "Effect size (g)"


@dataclass
class SizesChart:
    """A row for each effect, with the real infants' interval as a band."""

    rows: pd.DataFrame
    who: str
    colours: Mapping[str, str]

    def plotted(self) -> pd.DataFrame:
        return self.rows.drop(columns="colour")

    def __call__(self, figure: "Figure") -> None:
        effects = self.rows.drop_duplicates("effect")
        place_of = {effect: place for place, effect in enumerate(effects["effect"])}
        conditions = dict(iter(self.rows.groupby("who", sort=False)))
        figure.set_size_inches(7.6, 1 + len(effects) * (0.25 + 0.1 * len(conditions)))
        axes = figure.subplots()
        places = np.arange(len(effects))
        widths = effects["published_high"] - effects["published_low"]
        band = axes.barh(places, widths, 0.8, effects["published_low"], color=GREY, alpha=0.25)
        axes.vlines(effects["published_g"], places - 0.4, places + 0.4, color=GREY)
        keys: Entries = {f"real {self.who}": band}

        names: Entries = {}
        offsets = np.linspace(-0.4, 0.4, len(conditions) + 2)[1:-1]
        for index, (name, rows) in enumerate(conditions.items()):
            colour = self.colours[rows["colour"].iloc[0]]
            marker = MARKERS[index % len(MARKERS)]
            heights = rows["effect"].map(place_of) + offsets[index]
            axes.hlines(heights, rows["low"], rows["high"], color=colour, lw=1)
            for g, height, outcome in zip(rows["g"], heights, rows["outcome"], strict=True):
                face = colour if outcome == INSIDE else "none"
                axes.plot(g, height, "x" if outcome == SCALE else marker, color=colour, mfc=face)
            inside = (rows["outcome"] == INSIDE).sum()
            counted = (~rows["outcome"].isin([SCALE, ""])).sum()
            label = f"{name}: {inside} of {counted} inside" if counted else str(name)
            names[label] = legend_entry(axes, marker, color=colour)
        keys["outside"] = legend_entry(axes, "o", color=ink(), mfc="none")
        if (self.rows["outcome"] == SCALE).any():
            keys[SCALE] = legend_entry(axes, "x", color=ink())
        axes.axvline(0, **DOTTED)
        axes.set_yticks(places, [textwrap.fill(effect, 34) for effect in place_of])
        axes.set(ylim=(len(places) - 0.4, -0.6), xlabel=_AXIS)
        axes.use_sticky_edges = False
        legend(figure, names, keys)


@dataclass
class ByAgeChart:
    rows: pd.DataFrame
    who: str
    colours: Mapping[str, str]

    def plotted(self) -> pd.DataFrame:
        return self.rows.drop(columns="colour")

    def __call__(self, figure: "Figure") -> None:
        effects = dict(iter(self.rows.groupby("effect", sort=False)))
        titles = [
            f"{effect} ({SCALE})" if (rows["outcome"] == SCALE).any() else str(effect)
            for effect, rows in effects.items()
        ]
        names: Entries = {}
        keys: Entries = {}
        grid = panels(figure, titles, (2.8, 2), sharey=True)
        for axes, rows in zip(grid, effects.values(), strict=True):
            real = rows.drop_duplicates("months")
            limits = real["published_low"], real["published_high"]
            axes.vlines(real["months"], *limits, color=GREY, lw=6, alpha=0.3)
            (mark,) = axes.plot(real["months"], real["published_g"], "_", color=GREY, ms=10)
            keys[f"real {self.who}"] = mark
            names |= self._draw_learners(axes, rows)
            axes.axhline(0, **DOTTED)
            axes.margins(x=0.15)
            axes.set_xlabel("Age (months)")
            label_left_edge(axes, _AXIS)
        legend(figure, names, keys)

    def _draw_learners(self, axes: "Axes", rows: pd.DataFrame) -> Entries:
        names = {}
        for index, (who, line) in enumerate(rows.groupby("who", sort=False)):
            colour = self.colours[line["colour"].iloc[0]]
            marker = MARKERS[index % len(MARKERS)]
            axes.vlines(line["months"], line["low"], line["high"], color=colour, lw=1)
            (drawn,) = axes.plot(line["months"], line["g"], f"{marker}-", color=colour, ms=3.5)
            names[str(who)] = drawn
        return names


@dataclass
class SignsChart:
    """`outcomes` is effects x visits, and `rows` has the numbers behind them."""

    rows: pd.DataFrame
    outcomes: pd.DataFrame

    def plotted(self) -> pd.DataFrame:
        return self.rows.drop(columns="narrow").rename(columns={"heard": "x"})

    def __call__(self, figure: "Figure") -> None:
        effects, visits = self.outcomes.shape
        figure.set_size_inches(max(3 + 0.9 * visits, 5.6), 1.3 + 0.36 * effects)
        axes = figure.subplots()
        for (row, column), outcome in np.ndenumerate(self.outcomes.to_numpy()):
            is_shown = outcome.rstrip("*") == SHOWN
            axes.bar(column, 0.9, 0.95, row - 0.45, color=COLOURS[0], alpha=0.3 * is_shown)
            axes.text(column, row, outcome, ha="center", va="center")
        axes.set_xticks(range(visits), [textwrap.fill(name, 12) for name in self.outcomes])
        axes.set_yticks(range(effects), [textwrap.fill(name, 34) for name in self.outcomes.index])
        axes.set(ylim=(effects - 0.5, -0.5), title="Is the effect shown?")
