"""How well a learner predicts the next words of the child."""

from collections.abc import Iterator

import pandas as pd

from firstwords.encoders.basics.notes import written
from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.dots import Dots
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark
from firstwords.simulation.report.gains import final_means, with_own_interval, without_child
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.view import CONDITION
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.statistics.children import from_other_children
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.numbers import number

_AUCS = {"auc_frequency": "frequency", "auc_surface": "surface cues", "auc": "with the learner"}
_GAINS = ("gain", "random_gain")
_SCORES = [*_AUCS, *(f"{gain}{bound}" for gain in _GAINS for bound in ("", "_low", "_high"))]
_ALL_CHILDREN = "all children"


def parts(probe: ProbeView) -> Iterator[Element]:
    ahead = probe.options["ahead"] or probe.options["every"] or 2
    yield Remark(
        "At each age we take the words that the child has heard and not yet said, and predict "
        f"which of them the child says in the next {written(ahead, '#month')}. The AUC is the "
        "chance that a word said is ranked above one not said. The gain is what the learner's "
        "knowledge of each word adds to surface cues, such as frequency, recency and length."
    )
    yield _auc_by_age(probe)
    yield from _gains(probe, "gain", "the child's earlier ages", final_means(probe, _SCORES))
    yield from _with_weights_of_others(probe)


def _auc_by_age(probe: ProbeView) -> Picture:
    # The last checkpoint holds the mean over ages, which is no point of a curve.
    by_age = {measure: probe.overall(measure).query("not final") for measure in _AUCS}
    baselines = {
        "frequency": by_age["auc_frequency"],
        "surface cues": by_age["auc_surface"],
        "chance": by_age["auc"].assign(mean=0.5),
    }
    return probe.picture_of_means(
        "auc",
        "AUC at each age, with weights from the child's earlier ages. Coloured lines add a "
        "learner to the surface cues.",
        Curves({"": by_age["auc"]}, Quantity("AUC for the next words"), probe.colours, baselines),
    )


def _with_weights_of_others(probe: ProbeView) -> Iterator[Element]:
    results = probe.view.results
    scores = from_other_children(results, probe.name)
    if scores.empty:
        return
    runs = results.runs.join(probe.view.runs[CONDITION])
    scores = runs.merge(scores, on=[*results.factors, "replicate"])
    means = scores.groupby(CONDITION, sort=False)[_SCORES].mean().reset_index()
    yield from _gains(probe, "gain-others", "the other children", means)


def _gains(probe: ProbeView, name: str, source: str, rows: pd.DataFrame) -> Iterator[Element]:
    rows = rows.assign(group=rows["condition"], over="words")
    if conditions := without_child(probe.view, rows):
        rows = pd.concat([rows, _over_children(rows, conditions)], ignore_index=True)
    what = f"Means over ages, with weights from {source}. Intervals are 95%."

    table = pd.DataFrame({"condition": rows["group"]})
    for measure, heading in _AUCS.items():
        table[heading] = rows[measure].map(number)
    table["gain"] = with_own_interval(rows, "gain")
    table["gain of random vectors"] = with_own_interval(rows, "random_gain")
    table["interval over"] = rows["over"]
    yield Grid(f"AUCs and gains. {what}", table)

    gains = rows.assign(mean=rows["gain"], low=rows["gain_low"], high=rows["gain_high"], panel="")
    dots = Dots(
        gains,
        "Gain in AUC over surface cues",
        {**probe.colours, _ALL_CHILDREN: GREY},
        marks={"random vectors": gains.assign(mean=gains["random_gain"])},
        chance=0,
        chance_name="no gain",
    )
    basis = f"{what} They are over words for one child, and over children for a mean of children."
    caption = "The gain over surface cues."
    yield Picture(f"{probe.name}-{name}", caption, dots, basis=basis, topics=[probe.topic(name)])


def _over_children(rows: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    """`conditions` has each row's, without its child."""
    rows = rows.assign(without_child=conditions)
    groups = rows.groupby("without_child", sort=False)
    means = groups[list(_AUCS)].mean()
    for gain in _GAINS:
        found = summarise(rows.assign(value=rows[gain]), ["without_child"])
        means[[gain, f"{gain}_low", f"{gain}_high"]] = found[["mean", "low", "high"]].to_numpy()
    children = groups.size()
    names = means.index + ", mean of " + children.astype(str) + " children"
    means["group"] = names.str.removeprefix(", ")
    one_colour = groups["colour"].nunique() == 1
    means["colour"] = groups["colour"].first().where(one_colour, _ALL_CHILDREN)
    means["over"] = "children"
    return means[children > 1]
