"""The figures of a fit."""

from typing import TYPE_CHECKING

import pandas as pd

from firstwords.simulation.folders.losses import Loss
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
    from matplotlib.figure import Figure


def draw_ranking(
    colours: dict[str, str], loss: Loss, units: str, rows: pd.DataFrame, figure: "Figure"
) -> None:
    (axes,) = panels(figure, [""], (6, 0.6 + 0.3 * len(rows)))
    places = range(len(rows))
    row_colours = [colours.get(name, GREY) for name in rows["learner"]]
    styles: Entries = {}
    held_out = f"cv_{loss.column}"
    if held_out in rows:
        axes.hlines(places, rows["cv_low"], rows["cv_high"], row_colours)
        axes.scatter(rows[held_out], places, 36, row_colours, zorder=3)
        styles[f"held-out {units}"] = legend_entry(axes, "o-", color=ink())
        baseline = rows.set_index("learner")[held_out][loss.baseline]
        styles[loss.baseline_is] = axes.axvline(baseline, color=GREY, lw=0.9, dashes=(4, 2))
    axes.scatter(rows[loss.column], places, 90, row_colours, marker="|", zorder=3)
    styles["fitted"] = legend_entry(axes, "|", color=ink(), ms=9)
    floor = rows["noise_floor"].iloc[0]
    if pd.notna(floor):
        styles["noise floor"] = axes.axvline(floor, **DOTTED)
    axes.set_yticks(places, rows["learner"])
    axes.set(xlabel=loss.name.capitalize(), xlim=(0, None), ylim=(len(rows) - 0.5, -0.5))
    legend(figure, styles)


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
