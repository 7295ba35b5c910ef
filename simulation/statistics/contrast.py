"""From hypotheses and saved results to findings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import Note, note
from firstwords.simulation.folders.record import RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.scenario.hypothesis import ALPHA, Hypothesis, Untestable
from firstwords.simulation.statistics.conditions import comparisons, deciding
from firstwords.simulation.statistics.curves import curve_test
from firstwords.simulation.statistics.exposure import unequal_input
from firstwords.simulation.statistics.finding import Finding, Inference, Level
from firstwords.simulation.statistics.generalisation import generalise, moments_over_items
from firstwords.simulation.statistics.observations import Observations, observe
from firstwords.simulation.statistics.replicates import TTest, holm, resolution, t_test
from firstwords.simulation.statistics.selection import Saved, select
from firstwords.simulation.statistics.uncertainty import Error, Estimate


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
        compared = comparisons(hypothesis, saved.results.runs, saved.results.factors)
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
                _test(finding, observe(selection))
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


def estimated(observed: Observations) -> tuple[Estimate, TTest | None]:
    """The difference and its error. Every interval of a difference starts from these."""
    first, second = observed.side(0), observed.side(1)
    gap = first.mean() - second.mean()
    estimate = Estimate(gap if abs(gap) > resolution(first, second) else 0.0, *observed.scale())
    return estimate, t_test(first, second, paired=observed.paired)


def growth_of(record: RunRecord) -> list[Note]:
    wording = (
        "The study was first finished with {sizes} replicates, and grew to {replicates} once those "
        "results could be seen. The p values and intervals do not allow for that."
    )
    if record.earlier_sizes == [1]:
        wording = wording.replace("{sizes} replicates", "one replicate")
    sizes = {"sizes": record.earlier_sizes, "replicates": record.scenario.replicates}
    return [note(wording, **sizes)] if record.earlier_sizes else []


def _test(finding: Finding, observed: Observations) -> None:
    record, hypothesis = observed.selection.results.record, observed.hypothesis
    seed = (record.scenario.seed, observed.selection.probe, hypothesis.measure)
    sides, notes = (observed.side(0), observed.side(1)), list(observed.notes)
    estimate, finding.t_test = estimated(observed)
    error = finding.t_test.error if finding.t_test else None
    finding.observed, finding.estimate = observed, estimate.value
    finding.means = sides[0].mean(), sides[1].mean()

    def level(population: str, count: int, errors: list[Error]) -> Level:
        found, margin = Level(population, count), hypothesis.margin
        if errors:
            found.difference = _infer(estimate, errors, ALPHA, estimate.p(errors))
        if errors and margin:
            p = estimate.equivalence_p(errors, margin)
            found.equivalence = _infer(estimate, errors, 2 * ALPHA, p)
        return found

    levels = [level("replicates", min(map(len, sides)), [error] if error else []), Level(), Level()]
    if hypothesis.is_of_curves:
        curves = observed.side(0, whole=True), observed.side(1, whole=True)
        among = moments_over_items(observed) if hypothesis.over == "timecourse" else True
        rng = rng_for(*seed, "curve")
        finding.curve = curve_test(*curves, paired=observed.paired, rng=rng, among=among)
        if finding.curve:
            levels[0].difference.p = finding.curve.p
    if hypothesis.over == "time":
        _count_never(finding, observed, notes)
    # One run of a learner that has its own randomness says nothing of the next run.
    runs = [curve.run for cell in observed.cells for curve in cell.every]
    if levels[0].count > 1 or all(run["deterministic"] for run in runs):
        for i, spread in enumerate(generalise(observed, error, rng_for(*seed, "items")), 1):
            if spread:
                levels[i] = level(spread.population, spread.count, spread.errors)
            if spread and not spread.errors:
                few = f"The {spread.population} are too few, or too alike, to give an interval."
                notes.append(few)
            elif not spread and i == 1:
                notes.append("The measure has no item scores to generalise from.")
    finding.levels = levels[0], levels[1], levels[2]

    _find_obstacle(finding, observed)
    confounds = [f"{confound}." for confound in unequal_input(observed)]
    finding.cautions += [*confounds[:1], *map(str, growth_of(record))]
    notes = [*([] if finding.obstacle else _replicate_notes(observed, levels[0].count)), *notes]
    notes += confounds[1:]
    for factor, pooled in observed.comparison.pooled.items():
        notes.append(f"The levels of {factor} are {listing(filter(None, dict.fromkeys(pooled)))}.")
    finding.notes = list(dict.fromkeys(notes))


def _infer(estimate: Estimate, errors: list[Error], alpha: float, p: float) -> Inference:
    low, high = estimate.interval(errors, alpha)
    cut = max(-low, high) >= estimate.largest
    return Inference(low, high, p, widened=estimate.widens(errors, alpha), cut=cut)


def _count_never(finding: Finding, observed: Observations, notes: list[str]) -> None:
    reached = [
        np.array([observed.reached(x.values) for cell in observed.cells[i::2] for x in cell.every])
        for i in (0, 1)
    ]
    never = [int((~x.any(axis=1)).sum()) for x in reached]
    finding.never = never[0], never[1]
    if early := sum(int(x[:, 0].sum()) for x in reached):
        notes.append(f"{early} of the runs already met the criterion at the first checkpoint.")
    sides = zip(never, reached, observed.comparison.levels[-1], strict=True)
    if late := [f"{count} of {len(runs)} runs of {label}" for count, runs, label in sides if count]:
        cap = f"{checkpoint_text(observed.checkpoints[-1])} {observed.unit}"
        finding.cautions.append(
            f"{' and '.join(late)} never reached the criterion, and count as {cap}."
        )


def _find_obstacle(finding: Finding, observed: Observations) -> None:
    if all(observed.copied):
        finding.obstacle = "copies"
    elif finding.levels[0].count == 1:
        finding.obstacle = "one replicate"
    elif np.isnan(finding.levels[0].difference.p):
        finding.obstacle = "no variation"
    elif finding.curve and finding.curve.smallest_p >= ALPHA:
        finding.obstacle = "too few"


def _replicate_notes(observed: Observations, replicates: float) -> Iterator[str]:
    if any(observed.copied):
        fixed = observed.comparison.levels[-1][observed.copied.index(True)]
        yield (
            f"The replicates of {fixed} are copies (deterministic learning, same input), so only "
            "the other side's variation is tested."
        )
    if observed.paired and 2 / 2**replicates >= ALPHA:
        yield (
            f"With {replicates} replicates, p rests on the differences being normal: they are too "
            "few for a sign-flip test to be significant."
        )
