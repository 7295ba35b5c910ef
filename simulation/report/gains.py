"""What a learner adds to a baseline, for one child or over several."""

import pandas as pd

from firstwords.encoders.basics.notes import series
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.synthetic import with_its_data
from firstwords.simulation.report.view import CONDITION, View
from firstwords.simulation.results.displays import GainQuestion
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.numbers import number
from firstwords.simulation.summaries.headlines import gain_texts

_MOST_NAMED = 3  # conditions in one sentence


def opening(gain: GainQuestion, probe: ProbeView) -> list[str]:
    """What was tested is the baseline with the learner against the baseline alone.

    That does not say whether the learner alone does better than the baseline.
    """
    if probe.rows(gain.measure).empty:
        return []
    low, _ = probe.quantity(gain.measure).interval
    rows = final_means(probe, [gain.measure, low])
    rows = rows.assign(name=rows["condition"], mean=rows[gain.measure], low=rows[low])
    target = gain.target
    if names := without_child(probe.view, rows):
        over_children = summarise(rows.assign(value=rows["mean"], name=names), ["name"])
        if over_children["n"].min() > 1:
            rows = over_children
            target = gain.pooled_target
    rows["name"] = rows["name"].replace("", probe.view.runs["learner"].iloc[0])

    helped = list(rows["name"][rows["low"] > 0])
    others = [name for name in rows["name"] if name not in helped]
    if helped and set(helped) <= set(probe.view.runs["learner"]):
        answer = (
            f"Adding {series(helped, 'or', _MOST_NAMED)} to {gain.baseline} improves the "
            f"prediction of {target}."
        )
    elif helped:
        answer = (
            f"For {series(helped, most=_MOST_NAMED)}, adding the learner to {gain.baseline} "
            f"improves the prediction of {target}."
        )
    else:
        answer = (
            f"Adding a learner to {gain.baseline} is not shown to improve the prediction of "
            f"{target}."
        )
    sentences = [answer]
    if helped and others:
        sentences.append(f"That is not shown for {series(others, 'or', _MOST_NAMED)}.")
    elif sizes := _sizes(rows):
        sentences.append(f"The gain in {gain.statistic} is {series(sizes, most=_MOST_NAMED)}.")
    return with_its_data(sentences, probe.view.record, [probe.name])


def _sizes(rows: pd.DataFrame) -> list[str]:
    known = rows.dropna(subset="mean")
    pairs = zip(known["mean"], known["name"], strict=True)
    return [f"{number(mean, signed=True)} for {name}" for mean, name in pairs]


def without_child(view: View, rows: pd.DataFrame) -> list[str]:
    """Each row's condition without its child. There are none unless the children are several."""
    runs = view.runs.drop_duplicates("condition").set_index("condition").loc[rows["condition"]]
    child = view.record.children
    if child not in runs or runs[child].nunique() == 1:
        return []
    varying = [name for name in view.results.factors if name != child and runs[name].nunique() > 1]
    return [", ".join(filter(None, levels)) for levels in runs[varying].to_numpy()]


def final_means(probe: ProbeView, measures: list[str], group_by: str = "all") -> pd.DataFrame:
    """A row for each condition and group, and a column for each measure."""
    columns = {}
    for measure in measures:
        summary = probe.summary(measure, group_by, final=True)
        columns[measure] = summary.set_index([*CONDITION, "group"])["mean"]
    return pd.DataFrame(columns).reset_index()


def with_own_interval(rows: pd.DataFrame, measure: str) -> list[str]:
    """From `final_means`, a gain with the interval that the probe gave it."""
    return gain_texts(rows, (measure, f"{measure}_low", f"{measure}_high"))
