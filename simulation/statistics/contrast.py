"""From hypotheses and saved results to findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.folders.record import RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.scenario.hypothesis import ALPHA, Hypothesis, Untestable
from firstwords.simulation.statistics.best import choose
from firstwords.simulation.statistics.conditions import comparisons, deciding
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.inference import infer
from firstwords.simulation.statistics.observations import observe
from firstwords.simulation.statistics.replicates import holm
from firstwords.simulation.statistics.selection import Saved, select


def declared_findings(results: Results) -> list[Finding]:
    """Of the scenario's hypotheses. Those added once there were results are a family apart."""
    if "findings" not in results.memo:
        record = results.record
        asked = [Hypothesis.model_validate(x) for x in record.scenario.hypotheses]
        families = {x: [y for y in asked if (y.gist not in record.declared) == x] for x in (0, 1)}
        results.memo["findings"] = [
            finding
            for late, family in families.items()
            for finding in findings(results, family, exploratory=bool(late), lenient=True)
        ]
    return results.memo["findings"]


def findings(
    results: Results,
    hypotheses: Sequence[Hypothesis],
    *,
    exploratory: bool = False,
    lenient: bool = False,
) -> list[Finding]:
    """Test the hypotheses as one family.

    If none of a hypothesis's comparisons can be tested, that is an InputError, unless `lenient`.
    A run that cannot be read always is.
    """
    saved, found = Saved(results), []
    for hypothesis in hypotheses:
        own = list(unadjusted(saved, hypothesis, exploratory))
        if not lenient and all(x.untested for x in own):
            raise InputError(f"Hypothesis '{own[0].name}': {own[0].untested}")
        found += own
    adjust(found)
    return found


def adjust(found: Sequence[Finding]) -> None:
    """Allow for all these tests as one family."""
    for levels in zip(*(x.levels for x in found), strict=True):
        for tests in ([x.difference for x in levels], [x.equivalence for x in levels]):
            for test, adjusted in zip(tests, holm(np.array([x.p for x in tests])), strict=True):
                test.adjusted = adjusted
    family = sum(np.isfinite(x.levels[0].difference.p) for x in found)
    for finding in found:
        if (curve := finding.curve) and curve.smallest_p < ALPHA <= curve.smallest_p * family:
            finding.notes.insert(
                0,
                f"The replicates are too few for a family of {family} tests: the smallest possible "
                f"p is {curve.smallest_p:.3g} before adjustment.",
            )


def unadjusted(saved: Saved, hypothesis: Hypothesis, exploratory: bool) -> Iterator[Finding]:
    try:
        results = saved.results
        compared = comparisons(hypothesis, results.runs, results.factors, results.varied)
    except Untestable as fault:
        yield Finding(hypothesis, exploratory, untested=str(fault))
        return
    done, idle_for = set(), cache(partial(_idle, saved.results.record))
    for comparison in compared:
        try:
            selections = select(saved, hypothesis, comparison)
        except Untestable as fault:
            yield Finding(hypothesis, exploratory, comparison, untested=str(fault))
            continue
        idle = idle_for(selections[0].probe)
        given = {name: x for name, x in comparison.given.items() if name not in idle}
        if repr(given) in done:
            continue
        done.add(repr(given))
        comparison = replace(comparison, given=given)
        for selection in (replace(x, comparison=comparison) for x in selections):
            finding = Finding(hypothesis, exploratory, comparison, selection)
            try:
                if hypothesis.best:
                    choose(finding, selection)
                else:
                    infer(finding, observe(selection))
            except Untestable as fault:
                finding.untested = str(fault)
            yield finding


def _idle(record: RunRecord, probe: str) -> set[str]:
    """The settings that change only other probes. Their levels would repeat one test."""
    probes = [point.scenario.probes for point in record.points]
    if all(x == probes[0] for x in probes):
        return set()
    labels = [point.labels for point in record.points]
    rest = [repr(point.scenario.model_dump(exclude={"probes"})) for point in record.points]
    own = [[x for x in each if x["name"] == probe] for each in probes]
    every, ours = (deciding(labels, list(zip(rest, x, strict=True))) for x in (probes, own))
    return set(every) - set(ours)
