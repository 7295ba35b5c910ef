"""The report of a fit, drawn from its record alone."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.losses import LIKELIHOOD, Loss
from firstwords.simulation.report.charts import GREY, MOST_PANELS, ink, legend, panels
from firstwords.simulation.report.elements import Drawn, Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.view import COLOURS
from firstwords.simulation.scenario.portable import FITTED
from firstwords.simulation.summaries import ranking

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def sections(fit: Fit, palette: Sequence[str] = COLOURS) -> Iterator[Section]:
    held_out = ranking.cross_validated(fit)
    names = fit.record.scenario.learners
    colours = dict(zip(names, cycle(palette), strict=False))
    loss, units = fit.loss, f"{fit.record.unit}s"
    columns = [f"cv_{loss.column}", "cv_low", "cv_high"] if held_out else []
    errors = fit.ranking[["learner", loss.column, *columns]].assign(noise_floor=fit.noise_floor)
    yield Section(
        "Which learner is nearest to people",
        [
            Picture(
                "ranking",
                f"{loss.name.capitalize()}, summed over the {loss.observations}. Less is better."
                + (f" Lines are 95% intervals over {units}." if held_out else ""),
                Drawn(partial(_draw_ranking, colours, loss, units), errors),
            ),
            Grid(
                (
                    "To compare two learners, read the distance behind the first. It pairs them "
                    f"on the same {units}, so it is sharper than their own intervals."
                    if held_out
                    else ""
                ),
                ranking.ranked(fit),
            ),
        ],
        [Remark(" ".join(ranking.grounds(fit)))],
    )
    shown = [x for x in fit.ranking["learner"] if x != loss.baseline][:MOST_PANELS]
    rows = fit.predictions.set_index("learner").loc[shown].reset_index()
    rows["predicted"] = rows["cv_predicted" if held_out else "predicted"]
    how = f"The {units} are predicted by values fitted without them. " if held_out else ""
    parts = (_of_answers if loss == LIKELIHOOD else _of_shares)(rows, how, colours)
    if len(names) > len(shown):
        parts.append(Remark("", small_print=f"These are the {len(shown)} learners that fit best."))
    yield Section("People against predictions", parts)
    tested = loss != LIKELIHOOD or (rows["split"] == "test").any()
    yield Section(
        "Fitted values",
        [
            *map(Remark, ranking.flags(fit)),
            Grid(
                f"Fitted on all {units}. A value is undetermined if its 95% interval is wider "
                "than half of its range. At a bound, a wider range may fit better.",
                ranking.values(fit),
            ),
            Remark(
                f"{FITTED} in this folder has these learners"
                + (", and is a scenario that runs them. " if tested else ". ")
                + "In any other scenario, a learner takes its values and choice rule with "
                "`fitted:` and this folder's path."
            ),
        ],
    )
    if len(fit.participants):
        caption = (
            "Each learner, fitted to each participant's own answers, with nothing held out. "
            f"{ranking.clearly_best(fit)} {ranking.undecided(fit)} participants.csv has the values."
        )
        yield Section("Each participant", [Grid(caption, ranking.participants(fit))])


def _of_shares(rows: pd.DataFrame, how: str, colours: dict[str, str]) -> list[Element]:
    rows = rows[["learner", "condition", "word", "human", "predicted"]]
    caption = f"{how}A perfect prediction lies on the diagonal."
    return [
        Picture("predictions", caption, Drawn(partial(_draw_predictions, colours), rows)),
        Grid("The mean share correct in each condition.", _by_condition(rows)),
    ]


def _of_answers(rows: pd.DataFrame, how: str, colours: dict[str, str]) -> list[Element]:
    asked = rows.groupby(["learner", "condition", "participant", "word"]).cumcount() + 1
    logs = rows[["learner"]].assign(
        time_asked=asked,
        predicted=-LIKELIHOOD.of(rows["predicted"]),
        guessing=-np.log(rows["alternatives"]),
    )
    means = np.exp(logs.groupby(["learner", "time_asked"], sort=False).mean()).reset_index()
    caption = (
        f"{how}The chance that each learner gave to the very answers that people gave, right or "
        "wrong, as a geometric mean. Higher is better."
    )
    return [Picture("predictions", caption, Drawn(partial(_draw_answers, colours), means))]


def _draw_answers(colours: dict[str, str], rows: pd.DataFrame, figure: "Figure") -> None:
    (axes,) = panels(figure, [""], (5, 3))
    keys = {}
    for name, own in rows.sort_values("time_asked").groupby("learner", sort=False):
        keys[name] = axes.plot(own["time_asked"], own["predicted"], "o-", c=colours[name], ms=4)[0]
    keys["guessing"] = axes.plot(own["time_asked"], own["guessing"], "_--", color=GREY, lw=0.9)[0]
    axes.set_xticks([x for x in axes.get_xticks() if x % 1 == 0 and 0 < x <= len(own)])
    axes.set(
        xlabel="Answer to a word: first, second and so on",
        ylabel="Chance of the answer",
        ylim=(0, None),
    )
    legend(figure, keys)


def _by_condition(rows: pd.DataFrame) -> pd.DataFrame:
    means = rows.groupby(["condition", "learner"], sort=False)["predicted"].mean()
    means = means.unstack(sort=False)
    human = rows.groupby("condition", sort=False)["human"].mean().rename("people")
    table = pd.concat([human, means], axis=1).map(lambda x: "" if pd.isna(x) else f"{x:.2f}")
    return table.reset_index(names="condition", allow_duplicates=True)


def _draw_ranking(
    colours: dict[str, str], loss: Loss, units: str, rows: pd.DataFrame, figure: "Figure"
) -> None:
    (axes,) = panels(figure, [""], (6, 0.6 + 0.3 * len(rows)))
    places, keys = range(len(rows)), {}
    own = [colours.get(name, GREY) for name in rows["learner"]]
    if (held_out := f"cv_{loss.column}") in rows:
        axes.hlines(places, rows["cv_low"], rows["cv_high"], own)
        axes.scatter(rows[held_out], places, 36, own, zorder=3)
        keys[f"held-out {units}"] = axes.plot([], [], "o-", color=ink())[0]
        baseline = rows.set_index("learner")[held_out][loss.baseline]
        keys[loss.baseline_is] = axes.axvline(baseline, color=GREY, lw=0.9, dashes=(4, 2))
    axes.scatter(rows[loss.column], places, 90, own, marker="|", zorder=3)
    keys["fitted"] = axes.plot([], [], "|", color=ink(), ms=9)[0]
    if pd.notna(floor := rows["noise_floor"].iloc[0]):
        keys["noise floor"] = axes.axvline(floor, color=GREY, lw=0.9, dashes=(1, 2))
    axes.set_yticks(places, rows["learner"])
    axes.set(xlabel=loss.name.capitalize(), xlim=(0, None), ylim=(len(rows) - 0.5, -0.5))
    legend(figure, keys)


def _draw_predictions(colours: dict[str, str], rows: pd.DataFrame, figure: "Figure") -> None:
    names, keys = list(rows["learner"].unique()), {}
    grid = panels(figure, names, (2.3, 2.4), 4, sharex=True, sharey=True)
    for axes, name in zip(grid, names, strict=True):
        own = rows[rows["learner"] == name]
        means = own.groupby("condition")[["predicted", "human"]].mean()
        axes.axline((0, 0), slope=1, color=GREY, lw=0.8)
        if len(own) > len(means):
            axes.scatter(own["predicted"], own["human"], 6, colours[name], alpha=0.3, lw=0)
            keys["a test item"] = axes.plot([], [], ".", color=GREY, ms=4)[0]
        axes.scatter(means["predicted"], means["human"], 22, colours[name], ec=ink(), lw=0.6)
        keys["a condition's mean"] = axes.plot([], [], "o", color=GREY, mec=ink(), ms=5)[0]
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        axes.set_xlabel("Predicted share correct")
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel("People's share correct")
    legend(figure, keys)
