"""The figures of a fit."""

import textwrap
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from firstwords.simulation.report.charts import (
    DOTTED,
    Entries,
    ink,
    label_left_edge,
    legend,
    legend_entry,
    panels,
)
from firstwords.simulation.report.colours import GREY

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class RankingLabels(NamedTuple):
    column: str  # of the loss
    loss: str
    observations: str
    units: str  # what is held out
    baseline: str  # its row
    baseline_is: str


def draw_ranking(
    colours: dict[str, str], labels: RankingLabels, rows: pd.DataFrame, figure: "Figure"
) -> None:
    """Each learner's loss and, if any data were held out, how far it is behind the first."""
    held_out = f"cv_{labels.column}"
    height = 0.8 + 0.3 * len(rows)
    if held_out in rows:
        axes, behind = panels(figure, ["", ""], (4, height), sharey=True)
    else:
        (axes,) = panels(figure, [""], (6, height))
    places = range(len(rows))
    row_colours = [colours.get(name, GREY) for name in rows["learner"]]
    styles: Entries = {}
    if held_out in rows:
        axes.hlines(places, rows["cv_low"], rows["cv_high"], row_colours)
        axes.scatter(rows[held_out], places, 36, row_colours, zorder=3)
        styles[f"held-out {labels.units}"] = legend_entry(axes, "o-", color=ink())
        baseline = rows.set_index("learner")[held_out][labels.baseline]
        styles[labels.baseline_is] = axes.axvline(baseline, color=GREY, lw=0.9, dashes=(4, 2))
        _draw_behind(behind, rows, row_colours, labels.loss)
    axes.scatter(rows[labels.column], places, 90, row_colours, marker="|", zorder=3)
    styles["fitted"] = legend_entry(axes, "|", color=ink(), ms=9)
    floor = rows["noise_floor"].iloc[0]
    if pd.notna(floor):
        styles["noise floor"] = axes.axvline(floor, **DOTTED)
    axes.set_yticks(places, rows["learner"])
    axes.set(xlabel=labels.loss.capitalize(), xlim=(0, None), ylim=(len(rows) - 0.5, -0.5))
    legend(figure, styles)


def _draw_behind(axes: "Axes", rows: pd.DataFrame, colours: list[str], loss: str) -> None:
    others = rows[1:]
    places = range(1, len(rows))
    axes.axvline(0, color=GREY, lw=0.9)
    axes.hlines(places, others["behind_low"], others["behind_high"], colours[1:])
    axes.scatter(others["behind"], places, 36, colours[1:], zorder=3)
    axes.locator_params("x", nbins=5)
    label = f"Held-out {loss}, minus that of {rows['learner'].iloc[0]}"
    axes.set_xlabel(textwrap.fill(label, 40))


def draw_shares(colours: dict[str, str], rows: pd.DataFrame, figure: "Figure") -> None:
    """People's shares correct against those predicted, in a panel for each learner."""
    learners = dict(iter(rows.groupby("learner", sort=False)))
    grid = panels(figure, list(learners), (2.3, 2.4), across=4, sharex=True, sharey=True)
    styles: Entries = {}
    for axes, (learner, items) in zip(grid, learners.items(), strict=True):
        colour = colours[learner]
        means = items.groupby("condition")[["predicted", "human"]].mean()
        axes.axline((0, 0), slope=1, color=GREY, lw=0.8)
        if len(items) > len(means):
            axes.scatter(items["predicted"], items["human"], 6, colour, alpha=0.3, lw=0)
            styles["a test item"] = legend_entry(axes, ".", color=GREY, ms=4)
        axes.scatter(means["predicted"], means["human"], 22, colour, ec=ink(), lw=0.6)
        styles["a condition's mean"] = legend_entry(axes, "o", color=GREY, mec=ink(), ms=5)
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set_xlabel("Predicted share correct")
        label_left_edge(axes, "People's share correct")
    legend(figure, styles)


def draw_answers(colours: dict[str, str], rows: pd.DataFrame, figure: "Figure") -> None:
    """The chance of people's answers, by how often the word had been asked."""
    (axes,) = panels(figure, [""], (5, 3))
    learners: Entries = {}
    for name, line in rows.sort_values("time_asked").groupby("learner", sort=False):
        colour = colours[name]
        (learners[name],) = axes.plot(line["time_asked"], line["predicted"], "o-", c=colour, ms=4)
    # Guessing is the same in every learner's rows.
    (guessing,) = axes.plot(line["time_asked"], line["guessing"], "_--", color=GREY, lw=0.9)
    axes.set_xticks([tick for tick in axes.get_xticks() if tick % 1 == 0 and 0 < tick <= len(line)])
    axes.set_xlabel("Answer to a word: first, second and so on")
    axes.set(ylabel="Chance of the answer", ylim=(0, None))
    legend(figure, learners, {"guessing": guessing})
