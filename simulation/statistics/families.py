"""From hypotheses and saved results to findings, corrected together as a family."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.statistics.conditions import Runs, comparisons, deciding
from firstwords.simulation.statistics.finding import Finding, Untested
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.inference import Test, holm
from firstwords.simulation.statistics.labels import Untestable
from firstwords.simulation.statistics.registry import hypothesis_of
from firstwords.simulation.statistics.saved import Saved
from firstwords.simulation.statistics.selection import select

if TYPE_CHECKING:
    from firstwords.simulation.folders.record import RunRecord
    from firstwords.simulation.folders.results import Results

Answer = Finding | Untested  # to one comparison


def declared_answers(results: "Results") -> list[list[Answer]]:
    """For each of the scenario's hypotheses, its comparisons.

    Hypotheses that were added once there were results are exploratory, and a family apart.
    """
    if "answers" not in results.memo:
        record = results.record
        hypotheses = [hypothesis_of(options) for options in record.scenario.hypotheses]
        planned = [each for each in hypotheses if each.content in record.declared]
        exploratory = [each for each in hypotheses if each.content not in record.declared]
        results.memo["answers"] = [
            *family(results, planned),
            *family(results, exploratory, exploratory=True),
        ]
    return results.memo["answers"]


def asked_afterwards(results: "Results", hypothesis: Hypothesis) -> list[Answer]:
    """If none of its comparisons can be tested, that is an error."""
    (answers,) = family(results, [hypothesis], exploratory=True)
    first = answers[0]
    if isinstance(first, Untested) and not findings_among(answers):
        raise InputError(f"Hypothesis '{hypothesis.title}': {first.reason}")
    return answers


def family(
    results: "Results", hypotheses: Sequence[Hypothesis], *, exploratory: bool = False
) -> list[list[Answer]]:
    """For each hypothesis, its comparisons."""
    saved = Saved(results)
    by_hypothesis = [list(unadjusted(saved, hypothesis)) for hypothesis in hypotheses]
    answers = flattened(by_hypothesis)
    for answer in answers:
        answer.exploratory = exploratory
    adjust(findings_among(answers))
    return by_hypothesis


def flattened(by_hypothesis: Sequence[Sequence[Answer]]) -> list[Answer]:
    return [answer for answers in by_hypothesis for answer in answers]


def findings_among(answers: Sequence[Answer]) -> list[Finding]:
    return [answer for answer in answers if isinstance(answer, Finding)]


def unadjusted(saved: Saved, hypothesis: Hypothesis) -> Iterator[Answer]:
    """One answer for each comparison. A run that cannot be read is an error."""
    results = saved.results
    try:
        compared = comparisons(hypothesis, Runs.of(results.runs, results.factors, results.varied))
    except Untestable as fault:
        yield Untested(hypothesis, str(fault))
        return
    idle_for = cache(partial(_idle_settings, results.record))
    done = []
    for comparison in compared:
        try:
            selections = select(saved, comparison)
        except Untestable as fault:
            yield Untested(hypothesis, str(fault), comparison)
            continue
        idle = idle_for(selections[0].probe)
        given = {name: level for name, level in comparison.given.items() if name not in idle}
        if given in done:
            continue
        done.append(given)
        for selection in selections:
            selection = replace(selection, comparison=replace(selection.comparison, given=given))
            try:
                yield selection.hypothesis.find(selection)
            except Untestable as fault:
                yield Untested(hypothesis, str(fault), selection.comparison, selection)


def _idle_settings(record: "RunRecord", probe: str) -> set[str]:
    """The settings that change only other probes. Their levels would repeat one test."""
    designs = [point.scenario for point in record.points]
    if all(design.probes == designs[0].probes for design in designs):
        return set()
    with_every_probe = []
    with_this_probe = []
    for design in designs:
        rest = repr(design.model_dump(exclude={"probes"}))
        with_every_probe.append((rest, design.probes))
        with_this_probe.append((rest, [each for each in design.probes if each["name"] == probe]))
    labels = [point.labels for point in record.points]
    return set(deciding(labels, with_every_probe)) - set(deciding(labels, with_this_probe))


def adjust(findings: Sequence[Finding]) -> None:
    """Holm's correction: among the verdicts' tests, and among the tests of each level.

    A verdict's test is in both sets, and keeps the value that it gets among the verdicts.
    """
    size = sum(finding.basis.difference.exists for finding in findings)
    for finding in findings:
        finding.family = size
    for kind in ("difference", "equivalence"):
        by_level: dict[str, list[Test]] = {}
        for finding in findings:
            for level in finding.levels:
                by_level.setdefault(level.name, []).append(getattr(level, kind))
        for tests in by_level.values():
            _adjust_together(tests)
        _adjust_together([getattr(finding.basis, kind) for finding in findings])
        for finding in findings:
            tests = [getattr(level, kind) for level in finding.levels]
            _keep_in_order(tests, getattr(finding.basis, kind))


def _adjust_together(tests: list[Test]) -> None:
    for test, adjusted in zip(tests, holm([test.p for test in tests]), strict=True):
        test.adjusted = adjusted


def _keep_in_order(tests: list[Test], of_verdict: Test) -> None:
    """After the correction too, a result is surest at the narrowest level."""
    tests = [test for test in tests if test.exists]
    if not of_verdict.exists:
        return
    place = [test is of_verdict for test in tests].index(True)
    for narrower in tests[:place]:
        narrower.adjusted = min(narrower.adjusted, of_verdict.adjusted)
    for below, wider in zip(tests[place:], tests[place + 1 :], strict=False):
        wider.adjusted = max(wider.adjusted, below.adjusted)
