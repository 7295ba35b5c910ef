"""Each hypothesis: its verdicts, the replicates behind them, and the difference with intervals."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.report.charts import GREY, MOST_NAMED
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section
from firstwords.simulation.report.hypothesis_charts import (
    NINETY,
    BestChart,
    ContrastChart,
    TrendChart,
)
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import checkpoint_text, time_label, uncapitalised
from firstwords.simulation.statistics import answers, verdict
from firstwords.simulation.statistics.best_verdict import candidate_words
from firstwords.simulation.statistics.contrast import declared_findings
from firstwords.simulation.statistics.finding import Choice, Finding
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.numbers import interval
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.replicates import slope_weights
from firstwords.simulation.statistics.selection import GUESSING
from firstwords.simulation.statistics.trend_verdict import step_of
from firstwords.simulation.statistics.verdict import level_words

_MOST_ROWS = 6  # of one figure; further comparisons go into another
_COLUMNS = ["given", "shows", "of", "replicate", "checkpoint", "value", "low", "high"]

Pairs = list[tuple[Finding, Observations]]
Drawing = tuple[ContrastChart, str, str]  # with what a caption says of its left and its right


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
            for x, _ in some:
                parts.append(Grid(answers.given(x), answers.levels(x)))
                parts += [_ranking(x.choice)] if x.choice else []
        for i, (x, text) in enumerate(own):
            said.append(Remark(text, "" if i else answers.heading(x), figure=figures.get(id(x))))
    said += [Remark("", small_print=caveat) for caveat in caveats]
    yield Section("Tests of the hypotheses", parts, said)


def _picture(view: View, pairs: Pairs, earlier: int) -> Picture:
    first = pairs[0][0]
    colour = dict(zip(view.runs["key"], view.runs["colour"].map(view.colours), strict=True))
    kind = {"compare": _of_contrast, "trend": _of_trend, "best": _of_best}[first.hypothesis.kind]
    chart, left, right = kind(view, pairs, colour)
    caption = (
        f"Left: {left}. Right: {right}, with its 95% interval over each thing that it might hold "
        "for. The intervals are not adjusted for the other tests."
    )
    if first.hypothesis.margin:
        caption += " To show equivalence, the thick 90% interval must lie within the margin."
    if any(x.never[0] > 0 or x.never[1] > 0 for x, _ in pairs):
        caption += " A run that had not reached the criterion by the last checkpoint stands there."
    return Picture(
        f"hypothesis-{first.name}" + (f"-{earlier + 1}" if earlier else ""), caption, chart
    )


def _of_contrast(view: View, pairs: Pairs, colour: dict[str, str]) -> Drawing:
    (first, observed), frames = pairs[0], []
    curve = first.hypothesis.is_of_curves
    for finding, own in pairs:
        data = []
        for name, cell in zip(_names(finding), own.cells, strict=True):
            values = own.of(cell, whole=curve).reshape(len(cell.curves), -1)
            each = _each(list(cell.curves), own.checkpoints if curve else [np.nan], values, name)
            data += [_means(each, own)] if curve else [each, _means(each, own)]
        frames.append(_numbers(view, finding, own, data))
    *inner, outer = (" minus ".join(map(level_words, x)) for x in first.sides)
    gap = "".join(f" in the gap ({x})" for x in inner)
    chart = ContrastChart(
        pd.concat(frames, ignore_index=True),
        _label(observed),
        f"Difference{gap}: {outer}",
        time_label(observed.unit) if curve else "",
        {
            (answers.given(x), name): colour[cell.every[0].run["key"]]
            for x, own in pairs
            for name, cell in zip(_names(x), own.cells, strict=True)
        },
    )
    left = "the curves that were tested" if curve else "each replicate, and the means"
    between = " between the curves' means" if curve else ""
    return chart, f"{left}, with 95% intervals", f"the difference{gap}{between}"


def _of_trend(view: View, pairs: Pairs, colour: dict[str, str]) -> Drawing:
    observed, frames, colours = pairs[0][1], [], {}
    step, drawn = step_of(observed.points()[0]), observed.comparison.is_drawn
    for finding, own in pairs:
        (x, y), data = own.points(), []
        for cell in own.cells:
            each = _each(list(cell.curves), [cell.condition.level], own.of(cell)[:, None], "")
            data += [each.assign(checkpoint=x)] if drawn else [each, _means(each, own)]
        ends = np.array([x.min(), x.max()])
        line = y.mean() + (slope_weights(x) @ y) * (ends - x.mean())
        data.append(pd.DataFrame({"shows": "line", "of": "", "checkpoint": ends, "value": line}))
        frames.append(_numbers(view, finding, own, data, step))
        # If its levels have colours of their own, the whole takes none of them.
        shared = {colour[curve.run["key"]] for cell in own.cells for curve in cell.every}
        colours[answers.given(finding), ""] = shared.pop() if len(shared) == 1 else GREY
    factor = observed.comparison.trend
    chart = TrendChart(
        pd.concat(frames, ignore_index=True),
        _label(observed),
        f"Slope, for each rise of {written(step)}",
        factor,
        colours,
    )
    means = "at the value that it drew" if drawn else "and the means with 95% intervals"
    return chart, f"each replicate{'' if drawn else ','} {means}", "the slope of the fitted line"


def _of_best(view: View, pairs: Pairs, colour: dict[str, str]) -> Drawing:
    frames, colours = [], {}
    for finding, own in pairs:
        assert finding.choice
        data = []
        for candidate in finding.choice.candidates[:MOST_NAMED]:
            name, values = (
                candidate_words(candidate.label),
                [[x] for x in candidate.measured.values()],
            )
            each = _each(list(candidate.measured), [np.nan], np.array(values), name)
            before = pd.DataFrame([{"shows": "choosing", "of": name, "value": candidate.choosing}])
            data += [before, each, _means(each, own)]
            colours[answers.given(finding), name] = colour[candidate.key]
        frames.append(_numbers(view, finding, own, data))
    first, observed = pairs[0]
    assert first.choice
    against = candidate_words(first.choice.reference.label)
    lead = f"lead of the chosen one over {against if first.hypothesis.against else 'the runner-up'}"
    chart = BestChart(
        pd.concat(frames, ignore_index=True), _label(observed), f"The {lead}", "", colours
    )
    left = (
        "the conditions in the order in which they stood when the choice was made, and their means "
        "with 95% intervals where the lead was measured"
    )
    return chart, left, f"the {lead}"


def _ranking(choice: Choice) -> Grid:
    def plain(value: float) -> str:
        return interval(value, np.nan, np.nan)

    parts = {id(choice.chosen): "chosen", id(choice.reference): "tested above"}
    rows = [
        {
            "condition": x.label,
            "when choosing": plain(x.choosing),
            "when measuring": plain(float(np.mean(list(x.measured.values())))),
            "lead of the chosen one": plain(x.lead),
            "p (Holm)": parts.get(id(x)) or answers.p_text(x.p),
        }
        for x in choice.candidates
    ]
    over = f" Each p is over {series(choice.told_over)}." if choice.told_over else ""
    return Grid(f"Every condition's mean.{over}", pd.DataFrame(rows))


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


def _each(replicates: list[int], places: Any, values: np.ndarray, name: str) -> pd.DataFrame:
    """From values that are replicates x places."""
    columns = {
        "replicate": np.repeat(replicates, len(places)),
        "checkpoint": np.tile(places, len(replicates)),
        "value": values.ravel(),
    }
    return pd.DataFrame(columns).assign(shows="replicate", of=name)


def _means(each: pd.DataFrame, observed: Observations) -> pd.DataFrame:
    quantity, timed = observed.selection.quantity, observed.hypothesis.over == "time"
    bounds = observed.checkpoints[[0, -1]] if timed else (quantity.low, quantity.high)
    means = summarise(each, ["of", "checkpoint"]).rename(columns={"mean": "value"})
    means[["low", "high"]] = means[["low", "high"]].clip(*bounds)
    return means.assign(shows="mean")


def _numbers(
    view: View, finding: Finding, observed: Observations, data: list[pd.DataFrame], step: float = 1
) -> pd.DataFrame:
    """The data, with the estimate's intervals for a `step` of its factor, and the chance level."""
    asked, selection = observed.hypothesis, observed.selection
    lines: list[dict[str, Any]] = []
    tested = [x for x in finding.levels if np.isfinite(x.difference.low)]
    for level in tested or finding.levels[:1]:
        over = verdict.population(level, selection) if tested else "no interval"
        for shows, test in (("difference", level.difference), (NINETY, level.equivalence)):
            if shows == "difference" or np.isfinite(test.low):
                ends = {"value": finding.estimate, "low": test.low, "high": test.high}
                lines.append({"shows": shows, "of": over, **{k: step * x for k, x in ends.items()}})
    if asked.margin:
        margin = step * asked.margin
        lines.append({"shows": "margin", "of": "", "low": -margin, "high": margin})
    if asked.over != "time" and not asked.best:  # chance would squeeze the rivals together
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
    rows = pd.concat([*data, pd.DataFrame(lines)]).assign(given=answers.given(finding))
    return rows.reindex(columns=_COLUMNS).astype({"replicate": "Int64"})
