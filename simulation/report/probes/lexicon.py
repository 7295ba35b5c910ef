"""A learner's lexicon against a gold one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import written
from firstwords.simulation.report.charts import (
    AMONG_PANELS,
    MOST_PANELS,
    Entries,
    InPanels,
    in_panels,
    legend,
    panel_titles,
    panels,
)
from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.elements import Element, Grid, Picture
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.view import CONDITION, Arrays
from firstwords.simulation.statistics.numbers import ROUNDING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LISTED = 20  # pairs in a cell
_RECALLS = np.linspace(0, 1, 101)
_PAIRS = ("word", "object", "in_lexicon", "in_gold")


def parts(probe: ProbeView) -> Iterator[Element]:
    yield from _f_scores(probe)
    curves = []
    lexicons = []
    for condition, runs in probe.view.runs.groupby("condition", sort=False):
        stored = [arrays for arrays in map(probe.arrays, runs.to_dict("records")) if arrays]
        if stored:
            labels = runs.iloc[0][CONDITION].to_dict()
            curves.append(_mean_curve(stored).assign(**labels))
            lexicons.append(_commonest(probe, str(condition), stored))
    yield probe.picture_of_means(
        "precision-recall",
        "Precision against recall at the end. A dot is the lexicon that F is measured on. A curve "
        "is the best precision that any threshold gives with at least that recall, or 0 if none "
        "does.",
        _PrecisionRecall(pd.concat([*curves, _means(probe)], ignore_index=True), probe.colours),
    )
    which = "The lexicon at the end, as word = object, from the best pair down."
    if probe.measures.replicates > 1:
        which = (
            f"The commonest pairs at the end, over all {probe.measures.replicates:,} replicates, "
            "as word = object. In brackets is the number of replicates in which a pair was so."
        )
    yield Grid(
        f"{which} A pair with * tied with others for the last places, and counts in part. "
        "lexicon.csv has every run's, with the scores. Pairs that would give an utterance away are "
        "not listed.",
        pd.DataFrame(probe.first(lexicons, 2 * MOST_PANELS)),
    )


def _f_scores(probe: ProbeView) -> Iterator[Picture]:
    rule = "the best pairs of a word and an object, as many as there have been objects in view"
    if probe.options["threshold"] is not None:
        rule = f"the pairs that score at least {written(probe.options['threshold'])}"
    captions = {
        "f": f"F against the gold lexicon. A learner's lexicon is {rule}.",
        "best_f": "Best F takes the threshold that suits the gold lexicon best, so it flatters.",
    }
    for measure, caption in captions.items():
        chart = probe.course(measure)
        if isinstance(chart, Curves):
            chart = replace(chart, baselines={})
        yield probe.picture_of_means(measure, caption, chart, measure)


def _mean_curve(replicates: list[Arrays]) -> pd.DataFrame:
    """Interpolated precision, since each replicate has thresholds of its own."""
    each = []
    for arrays in replicates:
        reaches = arrays["curve_recall"] >= _RECALLS[:, None] - ROUNDING
        each.append((reaches * arrays["curve_precision"]).max(axis=1, initial=0))
    return pd.DataFrame({"line": "curve", "recall": _RECALLS, "precision": np.mean(each, axis=0)})


def _means(probe: ProbeView) -> pd.DataFrame:
    """The precision and recall of each condition's lexicon, as the final results give them."""
    columns = {}
    for measure in ("recall", "precision"):
        summary = probe.summary(measure, final=True).set_index(CONDITION)
        columns[measure] = summary["mean"]
        columns[f"{measure}_low"] = summary["low"]
        columns[f"{measure}_high"] = summary["high"]
    return pd.DataFrame(columns).reset_index().assign(line="lexicon")


def _finals(probe: ProbeView, condition: str, measure: str) -> np.ndarray:
    """Each replicate's value at the end."""
    rows = probe.rows(measure).query("final and group_by == 'all'")
    return rows["value"][rows["condition"] == condition].to_numpy()


def _commonest(probe: ProbeView, condition: str, replicates: list[Arrays]) -> dict[str, str]:
    """A row of the table. `in_lexicon` is a fraction for a pair that ties for the last places."""
    columns = {name: np.concatenate([arrays[name] for arrays in replicates]) for name in _PAIRS}
    pairs = pd.DataFrame(columns)
    is_believed = pairs["in_lexicon"] > 0
    kinds = {
        "right": pairs[is_believed & pairs["in_gold"]],
        "wrong": pairs[is_believed & ~pairs["in_gold"]],
        "missed": pairs[~is_believed & pairs["in_gold"]],
    }
    sizes = _finals(probe, condition, "lexicon_size")
    unlisted = round(sizes.sum() - pairs["in_lexicon"].sum())
    several = len(replicates) > 1

    row = {"condition": condition}
    if several:
        # By the scores, which count the pairs that are not listed too.
        errs = (_finals(probe, condition, "precision") < 1 - ROUNDING) & (sizes > 0)
        row["replicates with a wrong pair"] = f"{errs.sum():,} of {len(errs):,}"
    for kind, own in kinds.items():
        listed = listing(_by_frequency(own, with_counts=several), _MOST_LISTED)
        row[kind] = listed or ("none listed" if unlisted else "none")
    row["not listed"] = f"{unlisted:,} of {round(sizes.sum()):,}" if unlisted else "none"
    return row


def _by_frequency(pairs: pd.DataFrame, *, with_counts: bool) -> Iterator[str]:
    """A tie counts only in part towards a pair's place, or ties would fill the list."""
    is_tied = pairs["in_lexicon"].between(0, 1, inclusive="neither")
    pairs = pairs.assign(tied=is_tied, weight=pairs["in_lexicon"].where(is_tied, 1))
    counted = pairs.groupby(["word", "object"], sort=False, as_index=False).agg(
        replicates=("weight", "size"), weight=("weight", "sum"), tied=("tied", "any")
    )
    for row in counted.sort_values("weight", ascending=False, kind="stable").to_dict("records"):
        text = f"{row['word']}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{row['object']}"
        if row["tied"]:
            text += "*"
        yield f"{text}\N{NO-BREAK SPACE}({row['replicates']:,})" if with_counts else text


@dataclass
class _PrecisionRecall(InPanels):
    rows: pd.DataFrame
    colours: Mapping[str, str]

    def every_title(self) -> list[str]:
        return panel_titles(self.rows)

    def plotted(self) -> pd.DataFrame:
        return in_panels(self.rows, *self.titles).drop(columns="colour")

    def __call__(self, figure: "Figure") -> None:
        titles = self.titles
        grid = panels(figure, titles, (5, 3.6) if len(titles) == 1 else AMONG_PANELS, sharey=True)
        conditions: Entries = {}
        for axes, title in zip(grid, titles, strict=True):
            for name, rows in in_panels(self.rows, title).groupby("colour", sort=False):
                colour = self.colours[str(name)]
                curve = rows[rows["line"] == "curve"]
                (line,) = axes.plot(curve["recall"], curve["precision"], color=colour, lw=1.1)
                conditions[str(name)] = line
                point = rows[rows["line"] == "lexicon"]
                recall = point["recall"]
                precision = point["precision"]
                axes.hlines(precision, point["recall_low"], point["recall_high"], colour, lw=0.8)
                axes.vlines(recall, point["precision_low"], point["precision_high"], colour, lw=0.8)
                style: Any = {"color": colour, "mec": "white", "ms": 8, "clip_on": False}
                axes.plot(recall, precision, "o", **style)
            axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.02), ylim=(0, 1.03))
        legend(figure, conditions)
