"""The growth of each replicate's vocabulary, with percentiles as in norms of children."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.encoders.corpus import LANGUAGE
from firstwords.simulation.report.charts import (
    AMONG_PANELS,
    ONE_PANEL,
    Entries,
    count_axis,
    in_panels,
    ink,
    label_left_edge,
    legend,
    legend_entry,
    panels,
)
from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.elements import Element, Grid, Picture
from firstwords.simulation.report.probe_view import ProbeView, side_by_side
from firstwords.simulation.results.quantity import time_label
from firstwords.simulation.statistics.numbers import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PERCENTILES = (10, 25, 50, 75, 90)
_COUNTS = {
    "words_known": "words in all",
    "concepts_known": "concepts",
    "translation_equivalents": "translation equivalents",
}
_FEWEST = 10  # replicates, for percentiles
_MOST_LINES = 60
_STEPS = np.linspace(0, 100, 21)  # percent of a replicate's own input
# The legend's name for some percentiles, with their dashes and width.
_STYLES = (
    ("median", [50], "-", 2),
    ("25th and 75th percentiles", [25, 75], "--", 1.1),
    ("10th and 90th", [10, 90], ":", 1.1),
)


def parts(probe: ProbeView) -> Iterator[Element]:
    few = probe.measures.replicates < _FEWEST
    once = probe.only_at_the_end("words_known")
    if few or once:
        caption = "Words known."
        yield probe.picture_of_means(
            "words-known", caption, probe.course("words_known"), "words_known"
        )
    yield from _concepts(probe)
    if few:
        return
    rows = probe.each_replicate("words_known")
    if not once:
        yield from _growth(probe, rows)
    yield _final_percentiles(rows[rows["final"]])


def _concepts(probe: ProbeView) -> Iterator[Element]:
    """With several languages, the counts that studies of bilingual children give."""
    if "concepts_known" not in probe.measures.of_probe(probe.name):
        return
    columns = {}
    by_language = probe.summary("words_known", LANGUAGE, final=True)
    if len(by_language):
        for language, rows in by_language.groupby("group", sort=False):
            columns[f"words in {language}"] = rows
    for measure, heading in _COUNTS.items():
        columns[heading] = probe.overall(measure, final=True)
    caption = f"Vocabulary at the end, by word and by concept. {probe.over_replicates}"
    yield Grid(caption, side_by_side(columns))
    if not probe.only_at_the_end("words_known"):
        for measure in ("concepts_known", "translation_equivalents"):
            caption = f"{probe.quantity(measure).label}."
            yield probe.picture_of_means(measure, caption, probe.course(measure), measure)


def _growth(probe: ProbeView, rows: pd.DataFrame) -> Iterator[Picture]:
    colours = dict(zip(rows["panel"], rows["colour"].map(probe.colours), strict=True))
    ragged = rows["ragged"].any()
    many = probe.measures.replicates > _MOST_LINES
    who = f"the first {_MOST_LINES} replicates" if many else "single replicates"
    basis = f"Thin lines are {who}. Percentiles are over all {probe.measures.replicates:,}."
    of_those_left = (
        f"Thin lines are {who}. Percentiles are over the replicates that got so far, while a "
        "quarter and at least ten did."
    )
    clock = time_label(rows["unit"].iloc[0])
    chart = _Growth(rows, _percentiles(_at_shared_points(rows)), clock, colours)
    yield Picture(
        f"{probe.name}-growth",
        "Words known.",
        chart,
        basis=of_those_left if ragged else basis,
        topics=[probe.topic("words_known")],
    )
    if ragged:
        paced = _by_own_input(rows)
        yield Picture(
            f"{probe.name}-growth-by-share",
            "The same, as if each replicate heard its input over one stretch of time. Values "
            "between a replicate's checkpoints are interpolated.",
            _Growth(paced, _percentiles(paced), "Share of the replicate's own input (%)", colours),
            basis=basis,
        )


def _final_percentiles(ends: pd.DataFrame) -> Grid:
    found = _percentiles(ends.assign(checkpoint=0))
    table = pd.DataFrame({"condition": found["panel"], "replicates": found["n"]})
    for rank in _PERCENTILES:
        table[f"{rank}th"] = [number(words, 1) for words in found[rank]]
    return Grid("Percentiles of the words known at the end.", table)


def _at_shared_points(rows: pd.DataFrame) -> pd.DataFrame:
    """Ends that differ by a few tokens are one point. Others count only at a checkpoint."""
    close_ends = rows[rows["final"] & ~rows["ragged"]]
    common = close_ends.groupby("panel")["checkpoint"].transform("mean")
    rows = rows.assign(checkpoint=common.reindex(rows.index).fillna(rows["checkpoint"]))
    replicates_there = rows.groupby(["panel", "checkpoint"])["value"].transform("size")
    return rows[replicates_there >= max(_FEWEST, rows["replicate"].nunique() / 4)]


def _by_own_input(rows: pd.DataFrame) -> pd.DataFrame:
    """From the first step that every replicate has a checkpoint at or before."""
    found = []
    for (panel, replicate), run in rows.groupby(["panel", "replicate"], sort=False):
        checkpoints = run["checkpoint"].to_numpy()
        values = np.interp(_STEPS, 100 * checkpoints / checkpoints[-1], run["value"], left=np.nan)
        for step, value in zip(_STEPS, values, strict=True):
            found.append((panel, replicate, step, value))
    paced = pd.DataFrame(found, columns=["panel", "replicate", "checkpoint", "value"])
    known = paced["value"].notna().groupby([paced["panel"], paced["checkpoint"]])
    return paced[known.transform("all")]


def _percentiles(rows: pd.DataFrame) -> pd.DataFrame:
    values = rows.groupby(["panel", "checkpoint"], sort=False)["value"]
    columns = {rank: values.quantile(rank / 100) for rank in _PERCENTILES}
    return pd.DataFrame({"n": values.size()}).join(pd.DataFrame(columns)).reset_index()


@dataclass
class _Growth:
    replicates: pd.DataFrame
    percentiles: pd.DataFrame
    clock: str
    colours: Mapping[str, str]  # by panel

    def __post_init__(self) -> None:
        self.replicates = self.replicates[self.replicates["replicate"] <= _MOST_LINES]
        self.percentiles = self.percentiles.sort_values("checkpoint", kind="stable")

    def plotted(self) -> pd.DataFrame:
        percentiles = self.percentiles.melt(["panel", "checkpoint", "n"], var_name="percentile")
        replicates = self.replicates[["panel", "checkpoint", "replicate", "value"]]
        return pd.concat([percentiles, replicates]).astype({"replicate": "Int64", "n": "Int64"})

    def __call__(self, figure: "Figure") -> None:
        titles = list(self.colours)
        grid = panels(figure, titles, ONE_PANEL if len(titles) == 1 else AMONG_PANELS, sharey=True)
        styles: Entries = {}
        for axes, title in zip(grid, titles, strict=True):
            colour = self.colours[title]
            for _, run in in_panels(self.replicates, title).groupby("replicate"):
                axes.plot(run["checkpoint"], run["value"], color=colour, lw=0.5, alpha=0.35)
            styles["a replicate"] = legend_entry(axes, color=GREY, lw=0.5)
            rows = in_panels(self.percentiles, title)
            for name, ranks, dashes, width in _STYLES:
                lines = axes.plot(rows["checkpoint"], rows[ranks], dashes, color=ink(), lw=width)
                styles[name] = lines[0]
            axes.set_xlabel(self.clock)
            count_axis(axes.xaxis)
            label_left_edge(axes, "Words known")
        grid[-1].set_ylim(bottom=0)
        grid[-1].locator_params("y", integer=True)
        legend(figure, styles)
