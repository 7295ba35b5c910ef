"""A learner's lexicon against a gold one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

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
from firstwords.simulation.report.probe_view import SavedProbe
from firstwords.simulation.report.view import Arrays

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LISTED = 40  # pairs in a cell


def parts(probe: SavedProbe) -> Iterator[Element]:
    yield from _f_scores(probe)
    curves = []
    lexicons = []
    for run, arrays in probe.pictured_arrays(most=None):
        overall = probe.run_measures(run).query("final and group_by == 'all'")
        final = overall.set_index("measure")["value"]
        labels = {name: run[name] for name in ("panel", "colour", "condition")}
        curve = {"recall": arrays["curve_recall"], "precision": arrays["curve_precision"]}
        point = {"recall": [final["recall"]], "precision": [final["precision"]]}
        curves.append(pd.DataFrame({**labels, "line": "curve", **curve}))
        curves.append(pd.DataFrame({**labels, "line": "lexicon", **point}))
        lexicons.append({"condition": run["condition"], **_listed(arrays, final["lexicon_size"])})
    yield Picture(
        f"{probe.name}-precision-recall",
        f"Precision against recall at the end of {probe.replicate}, as the threshold falls to "
        "the last gold pair that has a score. A dot marks the lexicon that F is measured on.",
        _PrecisionRecall(pd.concat(curves, ignore_index=True), probe.colours),
    )
    yield Grid(
        f"The lexicon at the end of {probe.replicate}, as word = object, from the best pair down. "
        "A pair with * ties with others for the last places, and counts in part. lexicon.csv has "
        "every run's, with the scores. Pairs that would give an utterance away are not listed.",
        pd.DataFrame(probe.first(lexicons, 2 * MOST_PANELS)),
    )


def _f_scores(probe: SavedProbe) -> Iterator[Picture]:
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
        yield Picture(f"{probe.name}-{measure}", f"{caption} {probe.over_replicates}", chart)


def _listed(arrays: Arrays, size: float) -> dict[str, str]:
    """A row of the table. `in_lexicon` is a fraction for a pair that ties for the last places."""
    pairs: dict[str, list[str]] = {"right": [], "wrong": [], "missed": []}
    columns = [arrays[name] for name in ("word", "object", "in_lexicon", "in_gold")]
    for word, thing, share, in_gold in zip(*columns, strict=True):
        pair = f"{word}\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{thing}"
        if share == 0:
            pairs["missed"].append(pair)
        else:
            pairs["right" if in_gold else "wrong"].append(f"{pair}*" if share < 1 else pair)
    unlisted = round(size - arrays["in_lexicon"].sum())
    empty = "none listed" if unlisted else "none"
    row = {name: listing(listed, _MOST_LISTED) or empty for name, listed in pairs.items()}
    row["not listed"] = f"{unlisted:,} of {round(size):,}" if unlisted else "none"
    return row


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
                style: Any = {"color": colour, "mec": "white", "ms": 8, "clip_on": False}
                axes.plot(point["recall"], point["precision"], "o", **style)
            axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1.02), ylim=(0, 1.03))
        legend(figure, conditions)
