"""The final figures of each condition, for the terminal and the top of the report."""

from typing import Any, NamedTuple

import pandas as pd

from firstwords.simulation.folders.results import Results
from firstwords.simulation.results.quantity import Quantity, uncapitalised
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.numbers import interval, number
from firstwords.simulation.summaries.measures import Measures, mean_text

GAIN_DECIMALS = 4  # what a learner adds to a baseline is a few thousandths
NON_INCREMENTAL = " (non-incremental)"
_LONGEST_HEADING = 19  # the title has the whole label, and a long one would crowd the table

Column = tuple[str, Any]  # users name factors and measures, so two columns may have one name


class Headline(NamedTuple):
    caption: str
    table: pd.DataFrame


def headlines(results: Results) -> list[Headline]:
    """A table for each headline measure of each probe; if there is none, one of every measure."""
    if "headlines" not in results.memo:
        measures = _final_measures(results)
        found = _of_headline_measures(results, measures) or _of_every_measure(results, measures)
        results.memo["headlines"] = found
    return results.memo["headlines"]


def _final_measures(results: Results) -> Measures:
    runs = results.runs.copy()
    runs.loc[~runs["incremental"], "learner"] += NON_INCREMENTAL
    frame = pd.concat(results.measures_by_run(runs, final=True), ignore_index=True)
    record = results.record
    return Measures(frame, results.factors, record.measures, record.scenario.replicates)


def _caption(measures: Measures, what: str, synthetic: bool) -> str:
    data = ", on synthetic data" if synthetic else ""
    return f"Final {what}{data}. {measures.over_replicates}"


def _summary(measures: Measures, probe: str, measure: str, group_by: str) -> pd.DataFrame:
    if group_by == "all":
        return measures.overall(probe, measure)
    return measures.summary(probe, measure, group_by)


def _of_headline_measures(results: Results, measures: Measures) -> list[Headline]:
    quantities = {name: measures.quantity(*name) for name in measures.names}
    labels = [quantity.label for quantity in quantities.values() if quantity.headline]
    found = []
    for (probe, measure), quantity in quantities.items():
        if not quantity.headline or _summary(measures, probe, measure, quantity.headline).empty:
            continue
        what = uncapitalised(quantity.label)
        if labels.count(quantity.label) > 1:
            what += f" ({probe})"
        caption = _caption(measures, what, results.record.is_synthetic(probe))
        found.append(Headline(caption, _headline_table(results, measures, probe, measure)))
    return found


def _headline_table(results: Results, measures: Measures, probe: str, measure: str) -> pd.DataFrame:
    quantity = measures.quantity(probe, measure)
    group_by = quantity.headline or "all"
    by = [*measures.conditions, "group"]
    summary = _summary(measures, probe, measure, group_by)

    def means_beside(other: str, rows: pd.DataFrame) -> pd.Series:
        """Another measure's mean for each of these rows."""
        means = _summary(measures, probe, other, group_by).reindex(columns=[*by, "mean"])
        return means.set_index(by)["mean"].reindex(pd.MultiIndex.from_frame(rows[by]))

    heading = uncapitalised(quantity.label) if len(quantity.label) <= _LONGEST_HEADING else "mean"
    columns: list[Column] = [(heading, summary["text"])]
    if quantity.interval:
        low, high = (means_beside(bound, summary).to_numpy() for bound in quantity.interval)
        summary = summary.assign(low=low, high=high, over="words")
        summary = _with_mean_of_children(summary, by, results.record.children)
        columns = [(f"{heading} [95% interval]", gain_texts(summary)), ("over", summary["over"])]

    chance = None
    if isinstance(quantity.chance, int | float):
        chance = [number(quantity.chance)] * len(summary)
    elif quantity.chance in measures.of_probe(probe):
        chance = _baseline_texts(means_beside(str(quantity.chance), summary), quantity)
    if chance:
        columns.append(("chance", chance))
    for baseline in quantity.baselines:
        if baseline in measures.of_probe(probe):
            texts = _baseline_texts(means_beside(baseline, summary), quantity)
            if texts != chance:  # or else it says nothing more
                columns.append((uncapitalised(measures.quantity(probe, baseline).label), texts))
    return _table(results, summary[by], group_by, columns)


def _baseline_texts(means: pd.Series, quantity: Quantity) -> list[str]:
    if quantity.interval:
        return [number(mean, GAIN_DECIMALS) for mean in means]
    return [mean_text(mean, quantity) for mean in means]


def gain_texts(rows: pd.DataFrame, columns: tuple[str, ...] = ("mean", "low", "high")) -> list[str]:
    """Small differences, each with its sign and its interval."""
    texts = []
    for gain, low, high in rows[list(columns)].to_numpy(float):
        texts.append(interval(gain, low, high, GAIN_DECIMALS, signed=True))
    return texts


def _with_mean_of_children(summary: pd.DataFrame, by: list[str], child: str) -> pd.DataFrame:
    """If there are several children, further rows have their mean, with an interval over them."""
    if child not in by:
        return summary
    all_but_child = [name for name in by if name != child]
    means = summarise(summary.rename(columns={"mean": "value"}), all_but_child)
    means = means[means["n"] > 1].assign(over="children")
    means[child] = "mean of " + means["n"].astype(str)
    return pd.concat([summary, means], ignore_index=True)


def _of_every_measure(results: Results, measures: Measures) -> list[Headline]:
    """Those that rest on synthetic data have a table of their own."""
    by_synthetic: dict[bool, list[pd.DataFrame]] = {}
    for probe, measure in measures.names:
        summary = measures.overall(probe, measure)
        if len(summary):
            summaries = by_synthetic.setdefault(results.record.is_synthetic(probe), [])
            label = uncapitalised(measures.quantity(probe, measure).label)
            summaries.append(summary.assign(probe=probe, measure=label))
    found = []
    for synthetic, summaries in by_synthetic.items():
        rows = pd.concat(summaries, ignore_index=True)
        labels = rows[[*measures.conditions, "group", "probe", "measure"]]
        table = _table(results, labels, "all", [("value", rows["text"])])
        found.append(Headline(_caption(measures, "measures", synthetic), table))
    return found


def _table(
    results: Results, labels: pd.DataFrame, group_by: str, columns: list[Column]
) -> pd.DataFrame:
    if group_by != "all":
        table = labels.rename(columns={"group": group_by})
    elif (labels["group"] == "all").all():
        table = labels.drop(columns="group")
    else:
        table = labels.rename(columns={"group": "speakers"})
    table = table.rename(columns={key: results.name_of(key) for key in results.settings})
    for name, values in columns:
        table.insert(table.shape[1], name, values, allow_duplicates=True)
    return table
