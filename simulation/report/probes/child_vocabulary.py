"""A learner's vocabulary beside the child's, and the age of each word in both."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import written
from firstwords.simulation.report.charts import MOST_PANELS, Entries, ink, legend, panels
from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.elements import Drawn, Element, Grid, Remark
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.view import Arrays
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.statistics.numbers import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def parts(probe: ProbeView) -> Iterator[Element]:
    criterion = written(probe.options["criterion"])
    yield Remark("", heading="The child's vocabulary")
    baselines = {
        "heard": probe.overall("heard_vocabulary"),
        "said by the child": probe.overall("child_vocabulary"),
    }
    curves = probe.curves("learner_vocabulary")
    yield probe.picture_of_means(
        "vocabulary",
        "Words heard, words said by the child, and (in colour) words of which a learner's "
        f"knowledge is {criterion} or more. Recordings catch only a part of a child's vocabulary, "
        "and a learner's count depends on the criterion, so compare shapes and not heights.",
        replace(curves, quantity=Quantity("Vocabulary (words)", 0), baselines=baselines),
    )

    ages = {}
    colours = {}
    for run, arrays in probe.pictured_arrays(most=None):
        ages[run["condition"]] = _ages(arrays).assign(condition=run["condition"])
        colours[run["condition"]] = probe.colours[run["colour"]]
    shown = pd.concat(probe.first(ages.values(), MOST_PANELS), ignore_index=True)
    yield probe.picture_of_one(
        "ages",
        "Each word's age as a learner predicts it (the first look from which its knowledge stays "
        f"at {criterion} or more) against the age at which the child is first recorded to say it. "
        "Words said by the first look, or never, are left out.",
        Drawn(partial(_draw_ages, colours), shown.drop(columns="times_heard")),
    )
    yield Grid(
        "Rank correlations with the child's ages, for those words. A frequent word is both known "
        "and recorded sooner, so rarity in the whole input is the figure to beat. "
        f"{probe.one_replicate}",
        _correlations(ages),
    )


def _ages(arrays: Arrays) -> pd.DataFrame:
    words = pd.DataFrame({"word": arrays["words"]})
    for column in ("times_heard", "child_age", "learner_age"):
        words[column] = arrays[column]
    # Of a word said by the first look, the recordings cannot tell when it came.
    return words[words["child_age"].between(arrays["checkpoints"][0], np.inf, "neither")]


def _correlations(ages: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    rows = []
    for condition, words in ages.items():
        # Ranked first, since a correlation would leave the infinite ages out.
        ranks = words[["times_heard", "child_age", "learner_age"]].rank()
        rho = ranks.corr()["child_age"]
        with_learner = number(rho["learner_age"], 2)
        with_rarity = number(-rho["times_heard"], 2)
        rows.append((condition, len(words), with_learner, with_rarity))
    return pd.DataFrame(rows, columns=["condition", "words", "learner's age", "rarity"])


def _draw_ages(colours: dict[str, str], words: pd.DataFrame, figure: "Figure") -> None:
    conditions = dict(iter(words.groupby("condition", sort=False)))
    ages = words[["child_age", "learner_age"]].to_numpy()
    youngest = ages.min()
    oldest = ages[np.isfinite(ages)].max()
    never = oldest + 0.15 * max(oldest - youngest, 1)  # where a word that is never known is drawn
    margin = (never - oldest) / 2
    styles: Entries = {}
    grid = panels(figure, list(conditions), across=2)
    for axes, (condition, rows) in zip(grid, conditions.items(), strict=True):
        child = rows["child_age"]
        learner = rows["learner_age"].clip(upper=never)
        axes.scatter(child, learner, s=9, color=colours[condition], alpha=0.2, lw=0)
        means = child.groupby(learner).mean()
        (styles["child's mean age"],) = axes.plot(means, means.index, "o", color=ink(), ms=3)
        ends = [youngest, oldest]
        (styles["same age"],) = axes.plot(ends, ends, color=GREY, lw=0.9, ls=":")
        axes.locator_params(integer=True)
        axes.set_ylim(youngest - margin, never + margin)
        ticks = [tick for tick in axes.get_yticks() if youngest <= tick <= oldest]
        axes.set_yticks([*ticks, never], [*map(written, ticks), "never"])
        axes.set(xlabel="Child first says it (months)", ylabel="Learner knows it (months)")
    legend(figure, styles)
