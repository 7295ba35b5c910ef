"""The sections of the report of a fit to children's looks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.record import GAZE
from firstwords.simulation.report.charts import (
    DOTTED,
    MOST_PANELS,
    Entries,
    ink,
    label_left_edge,
    legend,
    panels,
)
from firstwords.simulation.report.colours import COLOURS, GREY
from firstwords.simulation.report.elements import Drawn, Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.fit import RANKING, ranking_picture
from firstwords.simulation.report.fit_charts import RankingLabels
from firstwords.simulation.results.quantity import time_label
from firstwords.simulation.statistics.numbers import number
from firstwords.simulation.summaries import gaze_fit, ranking

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WHO = {"human": "children", "predicted": "fitted", "defaults": "defaults"}
_MONTHS_IN_A_PANEL = 6


def sections(fit: Fit) -> Iterator[Section]:
    caption = (
        "A value is undetermined if its 95% interval is wider than half of its range. At a bound, "
        "a wider range may fit better."
    )
    flags = [Remark(flag) for flag in ranking.flags(fit)]
    parts: list[Element] = [*flags, Grid(caption, gaze_fit.values(fit)), Remark(gaze_fit.REUSE)]
    grounds = Remark(gaze_fit.grounds(fit), topic=RANKING)
    yield Section("Fitted values", parts, answers=[grounds])

    rows = fit.predictions[fit.predictions["learner"] == GAZE].reset_index(drop=True)
    rows["defaults"] = fit.observed["predicted"].to_numpy()
    curves = Picture(
        "predictions",
        "The share of looks at the target, and of those that are still where they were when the "
        "word began. The model takes every word as known.",
        Drawn(_draw, _curves(rows.dropna(subset="time"))),
    )
    others = rows[rows["time"].isna()].groupby("summary", sort=False)[list(_WHO)].mean()
    table = others.rename(columns=_WHO).map(number).reset_index()
    labels = RankingLabels(
        "sse",
        "weighted squared error",
        "summaries",
        "groups of children",
        fit.baseline,
        "the defaults",
    )
    errors = ranking_picture(fit, {GAZE: COLOURS[0]}, labels)
    summaries = Grid("The other summaries of the looks, as means over the ages.", table)
    yield Section("Children against the model", [errors, curves, summaries])


def _curves(rows: pd.DataFrame) -> pd.DataFrame:
    """Means over the cohorts in each half year of age."""
    band = rows["months"] // _MONTHS_IN_A_PANEL
    months = rows.groupby(band)["months"].transform("mean").round()
    means = rows.assign(months=months).groupby(["months", "curve", "time"])[list(_WHO)]
    return means.mean().rename(columns=_WHO).reset_index()


def _draw(rows: pd.DataFrame, figure: "Figure") -> None:
    ages = np.unique(rows["months"])[:MOST_PANELS]
    grid = panels(figure, [f"{age:g} months" for age in ages], sharex=True, sharey=True)
    keys: Entries = {}
    for axes, age in zip(grid, ages, strict=True):
        curves = rows[rows["months"] == age].groupby("curve")
        for (curve, own), colour in zip(curves, COLOURS, strict=False):
            times = own["time"]
            (keys[f"children: {curve}"],) = axes.plot(times, own["children"], "o", color=colour)
            (keys["fitted"],) = axes.plot(times, own["fitted"], color=ink(), lw=1)
            (keys["defaults"],) = axes.plot(times, own["defaults"], "--", color=GREY, lw=1)
        axes.axhline(0.5, **DOTTED)
        axes.set(xlabel=time_label("seconds"), ylim=(0.3, 1))
        label_left_edge(axes, "Share of looks")
    legend(figure, keys)
