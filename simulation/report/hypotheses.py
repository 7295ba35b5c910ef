"""Each hypothesis: its verdicts, the replicates behind them, and the difference with intervals."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import GREY, count_axis, ink, legend
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import checkpoint_text, time_label, uncapitalised
from firstwords.simulation.statistics import answers, verdict
from firstwords.simulation.statistics.contrast import declared_findings
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.selection import GUESSING
from firstwords.simulation.statistics.verdict import level_words

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_ROWS = 6  # of one figure; further comparisons go into another
_COLUMNS = ["given", "shows", "of", "replicate", "checkpoint", "value", "low", "high"]
_90 = "difference, 90% interval"


def sections(view: View) -> Iterator[Section]:
    findings = declared_findings(view.results)
    texts, caveats = answers.verdicts(findings)
    parts: list[Element] = [Remark("", small_print=note) for note in answers.notes(findings)]
    said = []
    for _, group in groupby(zip(findings, texts, strict=True), lambda x: id(x[0].hypothesis)):
        own, figures = list(group), dict[int, Picture]()
        tested = [(x, x.observed) for x, _ in own if x.observed]
        for start in range(0, len(tested), _MOST_ROWS):
            some = tested[start : start + _MOST_ROWS]
            picture = _picture(view, some, start // _MOST_ROWS)
            figures |= {id(x): picture for x, _ in some}
            parts += [Remark("", answers.heading(some[0][0])), picture]
            parts += [Grid(answers.given(x), answers.levels(x)) for x, _ in some]
        for i, (x, text) in enumerate(own):
            said.append(Remark(text, "" if i else answers.heading(x), figure=figures.get(id(x))))
    said += [Remark("", small_print=caveat) for caveat in caveats]
    yield Section("Tests of the hypotheses", parts, said)


def _picture(view: View, pairs: list[tuple[Finding, Observations]], earlier: int) -> Picture:
    first, observed = pairs[0]
    curve = first.hypothesis.is_of_curves
    colour = dict(zip(view.runs["key"], view.runs["colour"].map(view.colours), strict=True))
    *inner, outer = (" minus ".join(map(level_words, x)) for x in first.sides)
    gap = "".join(f" in the gap ({x})" for x in inner)
    chart = _Comparison(
        pd.concat([_numbers(view, *pair) for pair in pairs], ignore_index=True),
        _label(observed),
        f"Difference{gap}: {outer}",
        time_label(observed.unit) if curve else "",
        {
            (answers.given(x), name): colour[cell.every[0].run["key"]]
            for x, own in pairs
            for name, cell in zip(_names(x), own.cells, strict=True)
        },
    )
    difference = gap + (" between the curves' means" if curve else "")
    caption = (
        f"Left: {'the curves that were tested' if curve else 'each replicate, and the means'}, "
        f"with 95% intervals. Right: the difference{difference}, with its 95% interval over "
        "each thing that it might hold for. The intervals are not adjusted for the other tests."
    )
    if first.hypothesis.margin:
        caption += " To show equivalence, the thick 90% interval must lie within the margin."
    if any(sum(x.never) > 0 for x, _ in pairs):
        caption += " A run that never reached the criterion stands at the last checkpoint."
    return Picture(
        f"hypothesis-{first.name}" + (f"-{earlier + 1}" if earlier else ""), caption, chart
    )


def _names(finding: Finding) -> list[str]:
    *inner, outer = ([level_words(x) for x in levels] for levels in finding.sides)
    return [f"{one}, {other}" for one in inner[0] for other in outer] if inner else outer


def _label(observed: Observations) -> str:
    asked, group = observed.hypothesis, verdict.group_words(observed.selection)
    label = verdict.measure_words(observed.selection) + (f" ({group})" if group else "")
    if asked.over == "time":
        return f"Time until {uncapitalised(label)} reaches {asked.criterion:g} ({observed.unit})"
    if asked.over == "area":
        return f"{label}, averaged over the curve"
    if asked.over == "timecourse" and asked.at != "end":
        return f"{label} at {checkpoint_text(asked.at)} {observed.selection.unit}"
    if asked.over == "point" and len(observed.checkpoints):
        return f"{label} at {checkpoint_text(observed.checkpoints[0])} {observed.unit}"
    return label


def _numbers(view: View, finding: Finding, observed: Observations) -> pd.DataFrame:
    asked, selection, frames = observed.hypothesis, observed.selection, []
    curve, quantity = asked.is_of_curves, selection.quantity
    bounds = (
        observed.checkpoints[[0, -1]] if asked.over == "time" else (quantity.low, quantity.high)
    )
    for name, cell in zip(_names(finding), observed.cells, strict=True):
        values = np.array([[x.values for x in curves] for curves in cell.curves.values()])
        values = (values if curve else observed.summary(values)[..., None]).mean(axis=1)
        each = pd.DataFrame(
            {
                "replicate": np.repeat(list(cell.curves), values.shape[1]),
                "checkpoint": np.tile(observed.checkpoints if curve else np.nan, len(values)),
                "value": values.ravel(),
            }
        )
        means = summarise(each, ["checkpoint"]).rename(columns={"mean": "value"})
        means[["low", "high"]] = means[["low", "high"]].clip(*bounds)
        frames += [] if curve else [each.assign(shows="replicate", of=name)]
        frames.append(means.assign(shows="mean", of=name))
    lines: list[dict[str, Any]] = []
    tested = [x for x in finding.levels if np.isfinite(x.difference.low)]
    for level in tested or finding.levels[:1]:
        over = verdict.population(level, selection) if tested else "no interval"
        for shows, test in (("difference", level.difference), (_90, level.equivalence)):
            if shows == "difference" or np.isfinite(test.low):
                ends = {"value": finding.estimate, "low": test.low, "high": test.high}
                lines.append({"shows": shows, "of": over, **ends})
    if asked.margin:
        lines.append({"shows": "margin", "of": "", "low": -asked.margin, "high": asked.margin})
    if asked.over != "time":
        condition = dict(zip(view.runs["key"], view.runs["condition"], strict=True))
        cells = pd.DataFrame(
            [
                (condition[run.run["key"]], *x.group)
                for x in observed.cells
                if x.group != GUESSING
                for run in x.every
            ],
            columns=["condition", "group_by", "group"],
        )
        chance = view.chance(selection.probe, asked.measure, cells)
        if np.ptp(chance) < 0.005:
            lines.append({"shows": "chance", "of": "", "value": chance.mean()})
    rows = pd.concat([*frames, pd.DataFrame(lines)]).assign(given=answers.given(finding))
    return rows.reindex(columns=_COLUMNS).astype({"replicate": "Int64"})


@dataclass
class _Comparison:
    rows: pd.DataFrame
    label: str
    contrast: str
    time: str  # the label of the x axis, if curves are compared
    colours: dict[tuple[str, str], str]

    def plotted(self) -> pd.DataFrame:
        return self.rows.drop(columns="replicate" if self.time else "checkpoint")

    def __call__(self, figure: "Figure") -> None:
        comparisons = dict(iter(self.rows.groupby("given", sort=False)))
        cells = len(self.colours) / len(comparisons)
        figure.set_size_inches(
            8.6, 0.9 + len(comparisons) * (2.2 if self.time else 0.5 + 0.4 * cells)
        )
        grid = figure.subplots(
            len(comparisons), 2, squeeze=False, sharex="col", width_ratios=[3, 2]
        )
        handles: dict[str, Any] = {}
        keys: dict[str, Any] = {}
        for (left, right), (given, rows) in zip(grid, comparisons.items(), strict=True):
            left.set_title(textwrap.fill(str(given), 46), loc="left")
            if self.time:
                left.sharey(grid[0, 0])
                handles |= self._curves(left, rows)
            else:
                keys |= self._replicates(left, rows)
            for level in rows["value"][rows["shows"] == "chance"]:
                line = left.axhline if self.time else left.axvline
                keys["chance"] = line(level, color=GREY, lw=0.9, dashes=(1, 2))
            keys |= self._difference(right, rows)
        left.set_xlabel(textwrap.fill(self.time or self.label, 44))
        right.set_xlabel(textwrap.fill(self.contrast, 30))
        for axes in (left, right):
            axes.locator_params("x", nbins=5)
            count_axis(axes.xaxis)
        legend(figure, handles, keys)

    def _curves(self, axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
        handles, lines = {}, rows[rows["shows"] == "mean"].groupby(["given", "of"], sort=False)
        for (key, line), dashes in zip(lines, ("-", "--", "-.", ":"), strict=False):
            x, colour = line["checkpoint"], self.colours[key]
            handles[key[1]] = axes.plot(x, line["value"], dashes, color=colour)[0]
            axes.fill_between(x, line["low"], line["high"], color=colour, alpha=0.18, lw=0)
        axes.set_ylabel(textwrap.fill(self.label, 26))
        return handles

    def _replicates(self, axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
        means = rows[rows["shows"] == "mean"]
        for y, mean in enumerate(means.to_dict("records")):
            colour = self.colours[mean["given"], mean["of"]]
            each = rows["value"][(rows["shows"] == "replicate") & (rows["of"] == mean["of"])]
            spread = y + np.linspace(0.15, 0.35, len(each))  # so that equal values all show
            axes.plot(each, spread, ".", color=colour, alpha=0.5, ms=4, mew=0)
            axes.hlines(y, mean["low"], mean["high"], color=colour)
            axes.plot(mean["value"], y, "o", color=colour, ms=5)
        axes.set_yticks(range(len(means)), [textwrap.fill(x, 28) for x in means["of"]])
        axes.set_ylim(len(means) - 0.4, -0.5)
        return {
            "mean": axes.plot([], [], "o-", color=GREY, ms=5)[0],
            "a replicate": axes.plot([], [], ".", color=GREY, ms=4)[0],
        }

    def _difference(self, axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
        wide, narrow, margin = (rows[rows["shows"] == x] for x in ("difference", _90, "margin"))
        places = {name: y for y, name in enumerate(wide["of"])}
        keys: dict[str, Any] = {"no difference": axes.axvline(0, color=GREY, lw=0.9)}
        axes.hlines(list(places.values()), wide["low"], wide["high"], color=ink(), lw=1)
        axes.hlines(narrow["of"].map(places), narrow["low"], narrow["high"], color=ink(), lw=3)
        axes.plot(wide["value"], list(places.values()), "o", color=ink(), ms=6)
        for low, high in margin[["low", "high"]].to_numpy():
            keys["margin"] = axes.axvspan(low, high, color=GREY, alpha=0.18, lw=0)
        axes.use_sticky_edges = False
        axes.set_yticks(list(places.values()), list(places))
        axes.set_ylim(len(places) - 0.5, -0.5)
        return keys
