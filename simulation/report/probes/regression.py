"""What activates a column: the ACORNS paper's regression."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import Entries, legend, panels
from firstwords.simulation.report.elements import Drawn, Element, Grid
from firstwords.simulation.report.probe_view import ProbeView, side_by_side
from firstwords.simulation.report.probes.columns import KEYWORD_COLOUR, OTHER_COLOUR, kinds_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PREDICTORS = {
    "keywords": "keywords",
    "words": "frequent words and word pairs",
    "speaker": "speaker",
    "sex": "sex",
}


def parts(probe: ProbeView) -> Iterator[Element]:
    yield _table(probe)
    frames = []
    for run, arrays in probe.pictured_arrays():
        columns = {
            "condition": run["condition"],
            "kind": kinds_of(arrays["owners"]),
            "r2": arrays["r2"],
            "r2_cv": arrays["r2_cv"],
        }
        ranked = pd.DataFrame(columns).sort_values("r2", ascending=False)
        frames.append(ranked.assign(rank=np.arange(1, len(ranked) + 1)))
    if frames:
        caption = "The R² of each active column, in descending order."
        yield probe.picture_of_one("columns", caption, Drawn(_draw_columns, pd.concat(frames)))


def _table(probe: ProbeView) -> Grid:
    headings = {"r2": "R²", "r2_cv": "cross-validated", "r2_own_keyword": "R², own keyword alone"}
    used = []
    for predictor, words in _PREDICTORS.items():
        if len(probe.rows(f"r2_cv_{predictor}")):
            headings[f"r2_cv_{predictor}"] = f"{predictor} alone, cross-validated"
            used.append(words)
    columns = {}
    for measure, heading in headings.items():
        summary = probe.summary(measure, "column_kind", final=True)
        if len(summary):
            columns[heading] = summary.assign(part=summary["group"])
    caption = (
        f"Activations on the utterances heard, regressed on {', '.join(used)}: the mean over "
        "active columns, which have over 0.01% of all activation. A cross-validated R² below 0 is "
        f"worse than the mean. {probe.over_replicates}"
    )
    return Grid(caption, side_by_side(columns))


def _draw_columns(rows: pd.DataFrame, figure: "Figure") -> None:
    conditions = dict(iter(rows.groupby("condition", sort=False)))
    grid = panels(figure, list(conditions), (4.2, 2.3), across=2, sharey=True)
    styles: Entries = {}
    for axes, columns in zip(grid, conditions.values(), strict=True):
        ranks = columns["rank"]
        of_keyword = columns["kind"] == "keyword"
        styles["keyword column"] = axes.bar(ranks, columns["r2"] * of_keyword, color=KEYWORD_COLOUR)
        styles["other column"] = axes.bar(ranks, columns["r2"] * ~of_keyword, color=OTHER_COLOUR)
        (styles["cross-validated"],) = axes.plot(
            ranks, columns["r2_cv"], ".", color="#D55E00", ms=4
        )
        axes.set(xlabel="Column, by rank", ylabel="Variance explained (R²)")
    legend(figure, styles)
