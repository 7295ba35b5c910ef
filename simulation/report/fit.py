"""The sections of a fit's report, from its record alone."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.losses import LIKELIHOOD
from firstwords.simulation.report.charts import MOST_PANELS
from firstwords.simulation.report.colours import COLOURS, in_turn
from firstwords.simulation.report.elements import (
    Drawn,
    Element,
    Grid,
    Picture,
    Remark,
    Section,
    Topic,
)
from firstwords.simulation.report.fit_charts import (
    RankingLabels,
    draw_answers,
    draw_ranking,
    draw_shares,
)
from firstwords.simulation.report.synthetic import on_synthetic_data
from firstwords.simulation.scenario.portable import FITTED
from firstwords.simulation.statistics.numbers import number
from firstwords.simulation.summaries import gaze_fit, ranking

RANKING: Topic = ("ranking",)


def answer(fit: Fit) -> str:
    conclusion = (gaze_fit if fit.record.is_of_looks else ranking).conclusion(fit)
    return on_synthetic_data(conclusion) if fit.record.synthetic else conclusion


def sections(fit: Fit, palette: Sequence[str] = COLOURS) -> Iterator[Section]:
    colours = in_turn(fit.record.scenario.learners, palette)
    yield _ranking(fit, colours)
    yield _predictions(fit, colours)
    yield _fitted_values(fit)
    if len(fit.participants):
        caption = (
            "Each learner, fitted to each participant's own answers, with nothing held out. "
            f"{ranking.clearly_best(fit)} {ranking.undecided(fit)} participants.csv has the values."
        )
        yield Section("Each participant", [Grid(caption, ranking.participants(fit))])


def ranking_picture(fit: Fit, colours: dict[str, str], labels: RankingLabels) -> Picture:
    loss = fit.loss.column
    columns = ["learner", loss]
    basis = ""
    if ranking.cross_validated(fit):
        columns += [f"cv_{loss}", "cv_low", "cv_high", "behind", "behind_low", "behind_high"]
        basis = (
            f"Lines are 95% intervals over {labels.units}. The answer rests on those at the right, "
            f"which pair the two on the same {labels.units}."
        )
    losses = fit.ranking[columns].assign(noise_floor=fit.noise_floor)
    return Picture(
        "ranking",
        f"{labels.loss.capitalize()}, summed over the {labels.observations}. Less is better.",
        Drawn(partial(draw_ranking, colours, labels), losses),
        note=answer(fit),
        basis=basis,
        topics=[RANKING],
    )


def _ranking(fit: Fit, colours: dict[str, str]) -> Section:
    loss = fit.loss
    units = f"{fit.record.unit}s"
    labels = RankingLabels(
        loss.column, loss.name, loss.observations, units, loss.baseline, loss.baseline_is
    )
    caption = f"Each learner's {loss.name}."
    if ranking.cross_validated(fit):
        caption += (
            " To compare two learners, read the distance behind the first. It pairs them on the "
            f"same {units}, so it is sharper than their own intervals."
        )
    parts: list[Element] = [
        ranking_picture(fit, colours, labels),
        Grid(caption, ranking.ranked(fit)),
    ]
    grounds = Remark(" ".join(ranking.grounds(fit)), topic=RANKING)
    return Section("Which learner is nearest to people", parts, answers=[grounds])


def _predictions(fit: Fit, colours: dict[str, str]) -> Section:
    learners = [name for name in fit.ranking["learner"] if name != fit.loss.baseline]
    shown = learners[:MOST_PANELS]
    rows = fit.predictions.set_index("learner").loc[shown].reset_index()
    how = ""
    if ranking.cross_validated(fit):
        rows["predicted"] = rows["cv_predicted"]
        how = f"The {fit.record.unit}s are predicted by values fitted without them."
    if fit.loss == LIKELIHOOD:
        parts = _of_answers(rows, how, colours)
    else:
        parts = _of_shares(rows, how, colours)
    if len(learners) > len(shown):
        parts.append(Remark("", small_print=f"These are the {len(shown)} learners that fit best."))
    return Section("People against predictions", parts)


def _of_shares(rows: pd.DataFrame, how: str, colours: dict[str, str]) -> list[Element]:
    rows = rows[["learner", "condition", "word", "human", "predicted"]]
    predicted = rows.groupby(["condition", "learner"], sort=False)["predicted"].mean()
    people = rows.groupby("condition", sort=False)["human"].mean().rename("people")
    means = pd.concat([people, predicted.unstack(sort=False)], axis=1)
    table = means.map(partial(number, decimals=2))
    table = table.reset_index(names="condition", allow_duplicates=True)
    caption = "People's shares correct against those predicted. The diagonal is perfect."
    return [
        Picture("predictions", caption, Drawn(partial(draw_shares, colours), rows), basis=how),
        Grid("The mean share correct in each condition.", table),
    ]


def _of_answers(rows: pd.DataFrame, how: str, colours: dict[str, str]) -> list[Element]:
    log_chances = rows[["learner"]].assign(
        time_asked=rows.groupby(["learner", "condition", "participant", "word"]).cumcount() + 1,
        predicted=-LIKELIHOOD.of(rows["predicted"]),
        guessing=-np.log(rows["alternatives"]),
    )
    means = np.exp(log_chances.groupby(["learner", "time_asked"], sort=False).mean()).reset_index()
    caption = (
        "The chance that each learner gave to the very answers that people gave, right or "
        "wrong, as a geometric mean. Higher is better."
    )
    return [
        Picture("predictions", caption, Drawn(partial(draw_answers, colours), means), basis=how)
    ]


def _fitted_values(fit: Fit) -> Section:
    caption = (
        f"Fitted on all {fit.record.unit}s. A value is undetermined if its 95% interval is wider "
        "than half of its range. At a bound, a wider range may fit better."
    )
    has_tests = fit.loss != LIKELIHOOD or (fit.predictions["split"] == "test").any()
    runnable = ", and is a scenario that runs them" if has_tests else ""
    reuse = (
        f"{FITTED} in this folder has these learners{runnable}. In any other scenario, a learner "
        "takes its values and choice rule with `fitted:` and this folder's path."
    )
    flags = [Remark(flag) for flag in ranking.flags(fit)]
    return Section("Fitted values", [*flags, Grid(caption, ranking.values(fit)), Remark(reuse)])
