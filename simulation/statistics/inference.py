"""From the numbers behind one comparison to its estimate, intervals and tests."""

from collections.abc import Iterator, Sequence

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import Note, note, written
from firstwords.simulation.folders.record import RunRecord
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.scenario.hypothesis import ALPHA, Untestable
from firstwords.simulation.statistics.curves import curve_test
from firstwords.simulation.statistics.exposure import scored_differently, unequal_input
from firstwords.simulation.statistics.finding import Finding, Inference, Level
from firstwords.simulation.statistics.generalisation import Spread, generalise, moments_over_items
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.replicates import (
    TTest,
    resolution,
    slope_test,
    slope_weights,
    t_test,
)
from firstwords.simulation.statistics.uncertainty import Error, Estimate

BENT_BELOW = 0.01  # stricter than a test that was asked for, since every trend gets this one
BENT = "The relation is not a straight line, so the slope is only its average. See the figure."


def estimated(observed: Observations) -> tuple[Estimate, TTest | None]:
    """The difference or slope, and its error. Every interval of one starts from these."""
    if observed.comparison.is_drawn:
        x, y = observed.points()
        if not np.ptp(x):
            raise Untestable(
                f"Only one value of {observed.comparison.trend} was drawn. Add replicates."
            )
        gap, test = float(slope_weights(x) @ y), slope_test(x, y)
        tiny = resolution(y) / np.ptp(x)
    else:
        first, second = observed.side(0), observed.side(1)
        gap, test = first.mean() - second.mean(), t_test(first, second, paired=observed.paired)
        tiny = resolution(first, second)
    return Estimate(gap if abs(gap) > tiny else 0.0, *observed.scale()), test


def growth_of(record: RunRecord) -> list[Note]:
    wording = (
        "The study was first finished with {sizes} replicates, and grew to {replicates} once those "
        "results could be seen. The p values and intervals do not allow for that."
    )
    if record.earlier_sizes == [1]:
        wording = wording.replace("{sizes} replicates", "one replicate")
    sizes = {"sizes": record.earlier_sizes, "replicates": record.scenario.replicates}
    return [note(wording, **sizes)] if record.earlier_sizes else []


def infer(finding: Finding, observed: Observations, choices: Sequence[int] = (1, 1, 1)) -> None:
    """If the comparison was picked from several by looking at a level's own members, that level's
    tests and intervals are made to hold for all its `choices` at once."""
    record, hypothesis = observed.selection.results.record, observed.hypothesis
    seed = (record.scenario.seed, observed.selection.probe, hypothesis.measure)
    notes = list(observed.notes)
    estimate, finding.t_test = estimated(observed)
    error = finding.t_test.error if finding.t_test else None
    finding.observed, finding.estimate = observed, estimate.value
    if not observed.comparison.trend:
        finding.means = observed.side(0).mean(), observed.side(1).mean()
    elif not observed.comparison.is_drawn:
        finding.means = (
            observed.of(observed.cells[0]).mean(),
            observed.of(observed.cells[-1]).mean(),
        )

    def level(place: int, spread: Spread) -> Level:
        errors, margin, many = spread.errors, hypothesis.margin, choices[place]
        found = Level(spread.population, spread.count, lasting=spread.lasting, choices=many)
        if errors:
            found.difference = _inference(estimate, errors, ALPHA / many, many * estimate.p(errors))
        if errors and margin:
            p = many * estimate.equivalence_p(errors, margin)
            found.equivalence = _inference(estimate, errors, 2 * ALPHA / many, p)
        return found

    replicates = min(len(cell.curves) for cell in observed.cells)
    levels = [
        level(0, Spread("replicates", replicates, [error] if error else [])),
        Level(),
        Level(),
    ]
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
                levels[i] = level(i, spread)
            if spread and not spread.errors:
                few = f"The {spread.population} are too few, or too alike, to give an interval."
                notes.append(few)
            elif not spread and i == 1:
                notes.append("The measure has no item scores to generalise from.")
    finding.levels = levels[0], levels[1], levels[2]

    _find_obstacle(finding, observed)
    confounds = [f"{confound}." for confound in unequal_input(observed)]
    finding.cautions += _left_out(observed)
    finding.cautions += [BENT] if observed.comparison.trend and _bends(observed) else []
    finding.cautions += [*confounds[:1], *map(str, growth_of(record))]
    notes = [*([] if finding.obstacle else _replicate_notes(observed, levels[0].count)), *notes]
    notes += confounds[1:]
    for factor, pooled in observed.comparison.pooled.items():
        notes.append(f"The levels of {factor} are {listing(filter(None, dict.fromkeys(pooled)))}.")
    finding.notes = list(dict.fromkeys(notes))


def _inference(estimate: Estimate, errors: list[Error], alpha: float, p: float) -> Inference:
    low, high = estimate.interval(errors, alpha)
    cut = max(-low, high) >= estimate.largest
    return Inference(low, high, min(p, 1), widened=estimate.widens(errors, alpha), cut=cut)


def _left_out(observed: Observations) -> Iterator[str]:
    if observed.lacking:
        yield f"The test leaves out {written(observed.lacking, '#replicate')} with no value there."
    if observed.is_cut_short:
        yield (
            f"Nothing after {checkpoint_text(observed.checkpoints[-1])} {observed.unit} counts, "
            "since that is the last checkpoint that all the runs have."
        )
    if scored_differently(observed):
        yield "The conditions have different test items in that group."


def _bends(observed: Observations) -> bool:
    """Whether the square of a trend's factor has a slope of its own, over replicates."""
    x, y = observed.points()
    if len(np.unique(x)) < 3:
        return False
    x = (x - x.mean()) / x.std()
    if observed.comparison.is_drawn:
        test = slope_test(x**2, y, x)
    else:
        bend = np.polyfit(x, np.array([observed.of(cell) for cell in observed.cells]), 2)[0]
        test = t_test(y.mean() + bend, np.full(len(bend), y.mean()), paired=True)
    return bool(test and Estimate(test.t).p([Error(1, test.error.df)]) < BENT_BELOW)


def _count_never(finding: Finding, observed: Observations, notes: list[str]) -> None:
    trend = observed.comparison.trend
    sides = [observed.cells] if trend else [observed.on_side(0), observed.on_side(1)]
    reached = [
        np.array([observed.reached(y.values) for x in side for y in x.every]) for side in sides
    ]
    never = [int((~x.any(axis=1)).sum()) for x in reached]
    finding.never = never[0], np.nan if trend else never[1]
    if early := sum(int(x[:, 0].sum()) for x in reached):
        notes.append(f"{early} of the runs already met the criterion at the first checkpoint.")
    whose = [""] if trend else [f" of {label}" for label in observed.comparison.levels[-1]]
    each = zip(never, reached, whose, strict=True)
    if late := [f"{count} of {len(runs)} runs{label}" for count, runs, label in each if count]:
        cap = f"{checkpoint_text(observed.checkpoints[-1])} {observed.unit}"
        how = (
            "had not reached the criterion in time"
            if observed.stops_early
            else "never reached the criterion"
        )
        finding.cautions.append(f"{' and '.join(late)} {how}, and count as {cap}.")


def _find_obstacle(finding: Finding, observed: Observations) -> None:
    if all(observed.copied):
        finding.obstacle = "copies"
    elif finding.levels[0].count == 1:
        finding.obstacle = "one replicate"
    elif observed.comparison.is_drawn and not finding.t_test:
        finding.obstacle = "no scatter"
    elif np.isnan(finding.levels[0].difference.p):
        finding.obstacle = "no variation"
    elif finding.curve and finding.curve.smallest_p >= ALPHA:
        finding.obstacle = "too few"


def _replicate_notes(observed: Observations, replicates: float) -> Iterator[str]:
    if observed.comparison.is_drawn:
        return
    if any(observed.copied) and not observed.comparison.trend:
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
