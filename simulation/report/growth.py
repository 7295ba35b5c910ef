"""How replicates differ: their vocabularies' growth, and what their draws explain."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.report.charts import GREY, MOST_PANELS, count_axis, ink, legend, panels
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import time_label, uncapitalised
from firstwords.simulation.summaries.spread import REST, explained

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = ("vocabulary",)
_PERCENTILES = (10, 25, 50, 75, 90)
_FEWEST = 10  # replicates, for percentiles
_MOST_LINES = 60
_STEPS = np.linspace(0, 100, 21)
_SHARE = "Share of the replicate's own input (%)"


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes(*KINDS):
        name = probe["name"]
        which = "" if name == "vocabulary" else f" ({name})"
        yield Section(f"Vocabulary growth{which}", list(_growth(view, name)))
    parts = [
        part
        for probe, measures in (view.record.measures.items() if view.results.varied else ())
        for measure, quantity in measures.items()
        if quantity.headline and len(view.rows(probe, measure))
        for part in _spread(view, probe, measure)
    ]
    yield Section("What explains the spread", parts)


def _each(view: View, probe: str, measure: str) -> pd.DataFrame:
    """Each replicate's overall values, with a `panel` for each condition and kind of speaker."""
    rows = view.measures.overall_rows(probe, measure)
    part = (", " + rows["group"] + " speakers").where(rows["group"] != "all", "")
    rows = rows.assign(panel=rows["condition"] + part, checkpoint=rows["own_checkpoint"])
    return rows[rows["panel"].isin(view.first(rows["panel"].unique(), MOST_PANELS))]


def _growth(view: View, probe: str) -> Iterator[Element]:
    rows, replicates = _each(view, probe, "words_known"), view.record.scenario.replicates
    if replicates < _FEWEST or rows["final"].all():
        caption = f"Words known. {view.over_replicates}"
        yield Picture(f"{probe}-words-known", caption, view.course(probe, "words_known"))
    if replicates < _FEWEST:
        return
    colours = dict(zip(rows["panel"], rows["colour"].map(view.colours), strict=True))
    lines = f"the first {_MOST_LINES} replicates" if replicates > _MOST_LINES else "each replicate"
    ends, ragged = rows[rows["final"]], rows["ragged"].any()
    if not rows["final"].all():
        reached = (
            " Those are over the replicates that got so far, while a quarter and at least ten did."
            if ragged
            else ""
        )
        yield Picture(
            f"{probe}-growth",
            f"Words known by {lines}, with percentiles over all.{reached}",
            _Growth(
                rows,
                _percentiles(_at_shared_points(rows)),
                time_label(rows["unit"].iloc[0]),
                colours,
            ),
        )
    if ragged and not rows["final"].all():
        paced = _by_own_input(rows)
        yield Picture(
            f"{probe}-growth-by-share",
            "The same, as if each replicate heard its input over one stretch of time. Values "
            "between a replicate's checkpoints are interpolated.",
            _Growth(paced, _percentiles(paced), _SHARE, colours),
        )
    table = _percentiles(ends.assign(checkpoint=0)).drop(columns="checkpoint")
    table = table.rename(
        columns={"panel": "condition", "n": "replicates"} | {x: f"{x}th" for x in _PERCENTILES}
    )
    yield Grid("Percentiles of the words known at the end.", table.round(1))


def _at_shared_points(rows: pd.DataFrame) -> pd.DataFrame:
    """Ends that differ by a few tokens are one point. Others count only at a checkpoint."""
    ends = rows[rows["final"] & ~rows["ragged"]].groupby("panel")["checkpoint"].transform("mean")
    rows = rows.assign(checkpoint=ends.reindex(rows.index).fillna(rows["checkpoint"]))
    count = rows.groupby(["panel", "checkpoint"])["value"].transform("size")
    return rows[count >= max(_FEWEST, rows["replicate"].nunique() / 4)]


def _by_own_input(rows: pd.DataFrame) -> pd.DataFrame:
    """From the first step that every replicate has a checkpoint at or before."""
    found = []
    for (panel, replicate), run in rows.groupby(["panel", "replicate"], sort=False):
        points, values = run["checkpoint"].to_numpy(), run["value"].to_numpy()
        at = np.interp(_STEPS, 100 * points / points[-1], values, left=np.nan)
        found += [(panel, replicate, *pair) for pair in zip(_STEPS, at, strict=True)]
    paced = pd.DataFrame(found, columns=["panel", "replicate", "checkpoint", "value"])
    return paced[
        paced["value"].notna().groupby([paced["panel"], paced["checkpoint"]]).transform("all")
    ]


def _percentiles(rows: pd.DataFrame) -> pd.DataFrame:
    groups = rows.groupby(["panel", "checkpoint"], sort=False)["value"]
    columns = {x: groups.quantile(x / 100) for x in _PERCENTILES}
    return pd.DataFrame({"n": groups.size()}).join(pd.DataFrame(columns)).reset_index()


@dataclass
class _Growth:
    each: pd.DataFrame
    percentiles: pd.DataFrame
    time: str
    colours: Mapping[str, str]

    def __post_init__(self) -> None:
        self.each = self.each[self.each["replicate"] <= _MOST_LINES]
        self.percentiles = self.percentiles.sort_values("checkpoint", kind="stable")

    def plotted(self) -> pd.DataFrame:
        each = self.each[["panel", "checkpoint", "replicate", "value"]]
        bands = self.percentiles.melt(["panel", "checkpoint", "n"], var_name="percentile")
        return pd.concat([bands, each]).astype({"replicate": "Int64", "n": "Int64"})

    def __call__(self, figure: "Figure") -> None:
        titles = list(self.colours)
        size = (5.6, 3.3) if len(titles) == 1 else (3.4, 2.9)
        keys: dict[str, Any] = {}
        for axes, title in zip(panels(figure, titles, size, sharey=True), titles, strict=True):
            own, colour = self.percentiles[self.percentiles["panel"] == title], self.colours[title]
            for _, run in self.each[self.each["panel"] == title].groupby("replicate"):
                axes.plot(run["checkpoint"], run["value"], color=colour, lw=0.5, alpha=0.35)
            keys["a replicate"] = axes.plot([], [], color=GREY, lw=0.5)[0]
            for name, ranks, dashes, width in (
                ("median", [50], "-", 2),
                ("25th and 75th percentiles", [25, 75], "--", 1.1),
                ("10th and 90th", [10, 90], ":", 1.1),
            ):
                keys[name] = axes.plot(
                    own["checkpoint"], own[ranks], dashes, color=ink(), lw=width
                )[0]
            axes.set(xlabel=self.time)
            count_axis(axes.xaxis)
            if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
                axes.set_ylabel("Words known")
        axes.set_ylim(bottom=0)
        axes.locator_params("y", integer=True)
        legend(figure, keys)


def _spread(view: View, probe: str, measure: str) -> Iterator[Element]:
    varied, label = view.results.varied, view.quantity(probe, measure).label
    ends = _each(view, probe, measure).query("final")[
        ["condition", "panel", "colour", "replicate", "value"]
    ]
    drawn = view.runs[["condition", "replicate", *varied]]
    ends = ends[np.isfinite(ends["value"])].merge(drawn, on=["condition", "replicate"])
    labels = ends[["panel", "colour", "replicate", "value"]]
    points = pd.concat(labels.assign(setting=x, drawn=ends[x]) for x in varied).dropna()
    if points.empty:
        return
    what = f"{uncapitalised(label)} at the end"
    yield Picture(
        f"spread-{probe}-{measure}",
        f"Each replicate's {what}, against each setting that it drew.",
        _Scatter(points, label, view.colours),
    )
    tables = []
    for panel, own in ends.groupby("panel", sort=False):
        if settings := [x for x in varied if own[x].nunique() > 1]:
            rng = rng_for(view.record.scenario.seed, "spread")
            tables.append(
                explained(own[settings], own["value"].to_numpy(), rng).assign(panel=panel)
            )
    if not (tables := [x for x in tables if len(x)]):
        yield Remark(f"The replicates are too few, or too alike, to say what explains {what}.")
        return
    shares = pd.concat(tables)
    texts = [f"{x.share:.0%} [{x.low:.0%}, {x.high:.0%}]" for x in shares.itertuples()]
    yield Grid(
        f"The share of the variance in {what} that each setting explains by itself, with a 95% "
        f"interval over replicates. '{REST.capitalize()}' is chance in the input and the learner, "
        "and any way in which settings act together. A share depends on the range that you gave.",
        pd.DataFrame({"condition": shares["panel"], "setting": shares["setting"], "share": texts}),
    )


@dataclass
class _Scatter:
    points: pd.DataFrame
    label: str
    colours: Mapping[str, str]

    def plotted(self) -> pd.DataFrame:
        return self.points.drop(columns="colour")

    def __call__(self, figure: "Figure") -> None:
        each = list(self.points.groupby(["panel", "setting"], sort=False))
        each = sorted(each, key=lambda x: list(self.points["panel"].unique()).index(x[0][0]))[
            :MOST_PANELS
        ]
        several = self.points["panel"].nunique() > 1
        titles = [str(panel) if several else "" for (panel, _), _ in each]
        for axes, ((_, setting), own) in zip(
            panels(figure, titles, sharey=True), each, strict=True
        ):
            colour, size = self.colours[own["colour"].iloc[0]], 5 if len(own) < 300 else 3
            axes.plot(own["drawn"], own["value"], ".", color=colour, alpha=0.5, ms=size, mew=0)
            axes.set_xlabel(textwrap.fill(str(setting), 36))
            axes.locator_params("x", nbins=5)
            count_axis(axes.xaxis)
            if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
                axes.set_ylabel(textwrap.fill(self.label, 36))
