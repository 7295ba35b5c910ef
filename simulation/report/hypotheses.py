"""Each hypothesis: its verdicts, what they hold over, and the replicates behind them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import MOST_NAMED
from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section, Topic
from firstwords.simulation.report.hypothesis_charts import DIFFERING, NINETY, HypothesisChart
from firstwords.simulation.report.probe_view import SAME_CHANCE
from firstwords.simulation.report.synthetic import stamp_of
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import uncapitalised
from firstwords.simulation.statistics import answers, phrases, verdict
from firstwords.simulation.statistics.families import (
    Answer,
    declared_answers,
    findings_among,
    flattened,
)
from firstwords.simulation.statistics.finding import Finding, Series
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.selection import GUESSING

_MOST_ROWS = 6  # of one figure; further comparisons go into another
_COLUMNS = [
    "given",
    "shows",
    "of",
    "replicate",
    "along",
    "value",
    "low",
    "high",
    "per",
    "holds",
    "verdict",
]


def _topic(answer: Answer) -> Topic:
    return "finding", id(answer)


def opening(view: View) -> list[Remark]:
    every_answer = flattened(declared_answers(view.results))
    remarks = [Remark(sentence) for sentence in answers.opening(every_answer)]
    for remark, finding in zip(remarks, answers.quoted(every_answer), strict=False):
        remark.topic = _topic(finding)
    return remarks


def sections(view: View) -> Iterator[Section]:
    by_hypothesis = declared_answers(view.results)
    own_cautions, shared_cautions = answers.shared_cautions(flattened(by_hypothesis))
    cautions = iter(own_cautions)
    at_the_top: list[Remark | Grid] = []
    parts: list[Element] = []
    for own in by_hypothesis:
        heading = answers.heading(own[0])
        if pictures := list(_pictures(view, findings_among(own))):
            parts += [Remark("", heading), *pictures]
        for answer in own:
            said = Remark(answers.sentence(answer), topic=_topic(answer))
            at_the_top.append(replace(said, heading=heading) if answer is own[0] else said)
            at_the_top += _grounds(answer, next(cautions))
            if isinstance(answer, Finding) and (details := answer.details()):
                parts.append(Grid(*details))
    if shared_cautions:
        at_the_top.append(Remark("", "For every comparison", " ".join(shared_cautions)))
    yield Section("Tests of the hypotheses", parts, at_the_top)


def _grounds(answer: Answer, cautions: list[str]) -> Iterator[Grid | Remark]:
    if isinstance(answer, Finding):
        caption = f"{_measure_label(answer)}. {_estimate_label(answer)}."
        yield Grid(caption, verdict.holds_over(answer))
    if cautions:
        yield Remark("", small_print=" ".join(cautions))


def _pictures(view: View, findings: list[Finding]) -> Iterator[Picture]:
    for place, some in enumerate(_sharing_axes(findings), 1):
        suffix = f"-{place}" if place > 1 else ""
        yield Picture(
            f"hypothesis-{some[0].hypothesis.title}{suffix}",
            _caption(some),
            _chart(view, some),
            stamp_of(view.record, [finding.selection.probe for finding in some]),
            basis=_basis(some[0]),
            topics=[_topic(finding) for finding in some],
        )


def _sharing_axes(findings: list[Finding]) -> Iterator[list[Finding]]:
    """The rows of a figure have one label for each axis, so their units must be the same."""
    alike: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        alike.setdefault((_measure_label(finding), _estimate_label(finding)), []).append(finding)
    for same in alike.values():
        for start in range(0, len(same), _MOST_ROWS):
            yield same[start : start + _MOST_ROWS]


def _basis(finding: Finding) -> str:
    basis = "Intervals are 95% unless marked. Any on the left are over replicates."
    if finding.family > 1:
        basis += f" The answer is corrected for {finding.family} tests, and the intervals are not."
    return basis


def _caption(findings: list[Finding]) -> str:
    first = findings[0]
    caption = (
        f"Left: the data that were tested. Right: the {first.estimate_name}, with its interval "
        "over each thing that it might hold for."
    )
    if first.hypothesis.is_of_curves:
        caption += " Those intervals are for the gap between the curves' means."
    if first.hypothesis.margin:
        caption += " To show equivalence, the thick 90% interval must lie within the margin."
    if first.hypothesis.over == "time":
        caption += " A run that had not reached the criterion by the last checkpoint stands there."
    return caption


def _chart(view: View, findings: list[Finding]) -> HypothesisChart:
    colour_of_run = dict(zip(view.runs["key"], view.runs["colour"].map(view.colours), strict=True))
    frames = []
    colours = {}
    is_truncated = False
    for finding in findings:
        given = answers.given(finding)
        every_series = finding.series()
        is_truncated |= len(every_series) > MOST_NAMED
        own: list[pd.DataFrame] = []
        for series in every_series[:MOST_NAMED]:
            own += _of_series(series, finding)
            # If its runs have colours of their own, the whole takes none of them.
            shared = {colour_of_run[key] for key in series.runs}
            colours[given, series.name] = shared.pop() if len(shared) == 1 else GREY
        own.append(pd.DataFrame([*_of_the_estimate(finding), *_chance(view, finding)]))
        own += _where_curves_differ(finding)
        frames.append(pd.concat(own).assign(given=given))
    rows = pd.concat(frames, ignore_index=True).reindex(columns=_COLUMNS)
    first = findings[0]
    return HypothesisChart(
        rows.astype({"replicate": "Int64"}),
        measure=_measure_label(first),
        estimate=_estimate_label(first),
        answers={answers.given(finding): verdict.answer(finding) for finding in findings},
        estimate_name=first.estimate_name,
        axis=first.axis,
        colours=colours,
        factor=first.units.factor,
        is_percent=first.units.factor == 100,
        effect="differs somewhere" if first.hypothesis.is_of_curves else "differs from 0",
        truncated=is_truncated,
    )


def _measure_label(finding: Finding) -> str:
    what = phrases.what(finding.observed)
    unit = f" ({finding.units.name})" if finding.hypothesis.over == "time" else ""
    return what[0].upper() + what[1:] + unit


def _estimate_label(finding: Finding) -> str:
    label = finding.estimate_label
    if finding.hypothesis.is_of_curves:
        label = f"Mean {uncapitalised(label)}"
    return finding.units.heading(label)


def _where_curves_differ(finding: Finding) -> Iterator[pd.DataFrame]:
    level = finding.basis
    if level.curve and level.difference.holds:
        along = finding.observed.checkpoints[level.curve.directions != 0]
        yield pd.DataFrame({"shows": DIFFERING, "of": "", "along": along})


def _of_series(series: Series, finding: Finding) -> Iterator[pd.DataFrame]:
    """The replicates, their means, and any line through them."""
    along = np.nan if series.along is None else series.along
    each = pd.DataFrame({"replicate": series.replicates, "along": along, "value": series.values})
    each = each.assign(shows="replicate", of=series.name)
    if not finding.hypothesis.is_of_curves:
        yield each
    if not finding.tested.regression.is_between_replicates:
        means = summarise(each, ["of", "along"]).rename(columns={"mean": "value"})
        if bounds := finding.observed.bounds:
            means[["low", "high"]] = means[["low", "high"]].clip(*bounds)
        yield means.assign(shows="curve" if finding.hypothesis.is_of_curves else "mean")
    if series.slope is not None:
        ends = each["along"].agg(["min", "max"]).to_numpy()
        line = each["value"].mean() + series.slope * (ends - each["along"].mean())
        yield pd.DataFrame({"shows": "line", "of": series.name, "along": ends, "value": line})
    if series.when_choosing is not None:
        yield pd.DataFrame(
            [{"shows": "choosing", "of": series.name, "value": series.when_choosing}]
        )


def _of_the_estimate(finding: Finding) -> Iterator[dict]:
    """A slope is shown for the same step as in the verdict."""
    step = finding.units.step or 1
    for level in finding.levels:
        over = f"{phrases.population(level, finding.selection)} ({level.count:,})"
        for shows, test in ((finding.estimate_name, level.difference), (NINETY, level.equivalence)):
            if shows != NINETY or test.exists:
                limits = {"value": finding.estimate, "low": test.low, "high": test.high}
                scaled = {key: step * each for key, each in limits.items()}
                outcome = {"holds": test.holds, "verdict": level is finding.basis}
                yield {"shows": shows, "of": over, **scaled, "per": finding.units.step, **outcome}
    if margin := finding.hypothesis.margin:
        yield {"shows": "margin", "of": "", "low": -step * margin, "high": step * margin}


def _chance(view: View, finding: Finding) -> Iterator[dict]:
    """If it is the same throughout, and would not squeeze many rivals together."""
    if finding.hypothesis.over == "time" or finding.hypothesis.needs_dev_items:
        return
    condition_of_run = dict(zip(view.runs["key"], view.runs["condition"], strict=True))
    rows = [
        (condition_of_run[curve.run["key"]], *cell.group)
        for cell in finding.observed.cells
        if cell.group != GUESSING
        for curve in cell.curves
    ]
    cells = pd.DataFrame(rows, columns=["condition", "group_by", "group"])
    chance = view.chance(finding.selection.probe, finding.hypothesis.measure, cells)
    if np.ptp(chance) < SAME_CHANCE:
        yield {"shows": "chance", "of": "", "value": chance.mean()}
