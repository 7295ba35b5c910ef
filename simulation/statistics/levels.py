"""Test one estimate at every level, and say on which level its verdict rests."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.statistics import bounds
from firstwords.simulation.statistics.curves import CurveTest, permutation_p
from firstwords.simulation.statistics.inference import EffectSize, Estimate, Test, effect_size
from firstwords.simulation.statistics.jackknife import Jackknife, Uncertainty, uncertainties
from firstwords.simulation.statistics.numbers import ALPHA
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.regression import Regression
from firstwords.simulation.statistics.samples import ITEMS, LISTS, Sample, replicates_of, samples_of
from firstwords.simulation.statistics.selection import GUESSING
from firstwords.simulation.statistics.variance import Variance

MAX_T = "max t"

# Why a level has no test. Each can follow "since".
ONE_REPLICATE = "there is one replicate"
COPIES = "the replicates are copies, in which a deterministic learner heard the same input"
ORDER_BLIND = "the replicates all gave the same estimate, and are too few for a sign test"
NO_SCATTER = "the replicates are too few, or too alike, for the regression"
TOO_FEW = "a condition has fewer than two {}"


@dataclass(eq=False)
class Level:
    """What can be said if one more thing is taken to be a sample."""

    name: str
    count: int
    uncertainty: Uncertainty | None = None
    difference: Test = field(default_factory=Test)
    equivalence: Test = field(default_factory=Test)
    curve: CurveTest | None = None  # if the hypothesis asks where two curves differ
    choices: int = 1  # from how many estimates its own members helped to pick this one
    obstacle: str = ""

    @property
    def variance(self) -> Variance:
        return self.uncertainty.variance if self.uncertainty else Variance()


@dataclass
class Tested:
    regression: Regression
    estimate: float
    levels: list[Level]  # the replicates, and then each wider level
    basis: Level  # the one on which the verdict rests
    effect: EffectSize
    largest: float  # the largest estimate that the scale allows

    @property
    def replicates(self) -> Level:
        return self.levels[0]


def tested(
    observed: Observations, regression: Regression, choices: Mapping[str, int] | None = None
) -> Tested:
    """`choices` names the levels whose members helped to pick this estimate, and from how many."""
    jackknives = [Jackknife(sample, observed, regression) for sample in samples_of(observed)]
    doubts = uncertainties(jackknives)
    estimates = _estimates(jackknives, doubts)
    levels: list[Level] = []
    for jackknife, doubt, estimate in zip(jackknives, doubts, estimates, strict=True):
        level = Level(jackknife.sample.name, len(jackknife.sample.members))
        level.choices = (choices or {}).get(level.name, 1)
        level.obstacle = _obstacle(jackknife, estimate, levels)
        if estimate and not level.obstacle:
            level.uncertainty = doubt
            level.difference = estimate.difference(level.choices)
            if margin := observed.hypothesis.margin:
                level.equivalence = estimate.equivalence(margin, level.choices)
        levels.append(level)
    levels[0].count = jackknives[0].fewest  # unpaired sides each have their own
    if observed.hypothesis.is_of_curves:
        _test_curves(levels, jackknives)
    _chain([level.difference for level in levels])
    _chain([level.equivalence for level in levels])
    value = _value(observed, regression)
    effect = _effect(value, levels[0], jackknives[0])
    basis = _basis(levels, observed)
    return Tested(regression, value, levels, basis, effect, _largest(observed, regression))


def p_over_replicates(observed: Observations, regression: Regression) -> float:
    """That test alone, for a question on the side. NaN if there is none."""
    jackknife = Jackknife(replicates_of(observed), observed, regression)
    (doubt,) = uncertainties([jackknife])
    if not doubt:
        return math.nan
    return Estimate(_value(observed, regression), doubt.variance, jackknife.fewest).difference().p


def _basis(levels: list[Level], observed: Observations) -> Level:
    """A verdict rests on the narrowest level that has a test, which is usually the replicates.

    But where the two sides are different items, or one is chance, whatever is peculiar to those
    items recurs in every replicate. So does whatever is peculiar to the stimuli of a lab's lists,
    which are often too few to test by themselves. Then it must hold over items too.

    Simulated infants are tested as a lab tests real ones, and a claim is for those stimuli.
    """
    groups = set(observed.selection.groups)
    named = {level.name: level for level in levels}
    items = named.get(ITEMS)
    is_of_learners = not observed.selection.quantity.subjects
    if items and is_of_learners and (len(groups) > 1 or LISTS in named):
        # A question about a keyword that has just one item is about that very item.
        is_of_keywords = all(group.by == "keyword" for group in groups - {GUESSING})
        if items.difference.exists or not is_of_keywords:
            return items
    return next((level for level in levels if level.difference.exists), levels[0])


def _obstacle(jackknife: Jackknife, estimate: Estimate | None, below: list[Level]) -> str:
    observed = jackknife.observed
    is_deterministic = all(curve.run["deterministic"] for curve in observed.curves)
    if below:
        # Unless chance has no part in a run, one run says nothing of the next.
        if below[0].obstacle == NO_SCATTER or (below[0].obstacle and not is_deterministic):
            return below[0].obstacle
        return "" if estimate else TOO_FEW.format(jackknife.sample.name)
    if jackknife.fewest == 1:
        return COPIES if observed.copies and is_deterministic else ONE_REPLICATE
    if estimate is None:
        return NO_SCATTER
    if estimate.variance.value > 0:
        return ""
    if jackknife.regression.is_between_replicates:
        return NO_SCATTER
    is_too_few = 2 * 0.5**estimate.count >= ALPHA
    return ORDER_BLIND if is_deterministic and is_too_few else ""


def _chain(tests: list[Test]) -> None:
    """A result holds at a level only if it holds at those below. So intervals only widen."""
    existing = [test for test in tests if test.exists]
    for below, test in pairwise(existing):
        test.p = max(test.p, below.p)
        if not math.isnan(test.low):
            test.low = float(np.fmin(test.low, below.low))
            test.high = float(np.fmax(test.high, below.high))
    for test in existing:
        test.adjusted = test.p


def _value(observed: Observations, regression: Regression) -> float:
    value = regression.estimate(observed.scores)
    noise = observed.rounding(observed.scores) * regression.gain
    return value if abs(value) > noise else 0.0


def _largest(observed: Observations, regression: Regression) -> float:
    if observed.bounds is None:
        return math.inf
    low, high = observed.bounds
    return (high - low) * regression.gain


def _estimates(
    jackknives: list[Jackknife], doubts: list[Uncertainty | None]
) -> list[Estimate | None]:
    """At each level."""
    observed = jackknives[0].observed
    regression = jackknives[0].regression
    value = _value(observed, regression)
    largest = _largest(observed, regression)
    samples = [jackknife.sample for jackknife in jackknives]
    means = _means_near_an_end(observed, regression, samples)
    return [
        Estimate(value, doubt.variance, jackknife.fewest, largest, own) if doubt else None
        for jackknife, doubt, own in zip(jackknives, doubts, means, strict=True)
    ]


def shares(observed: Observations, regression: Regression) -> list[float]:
    """Where the estimate's two halves lie on the scale, from 0 to 1. Empty, with no bounds."""
    if observed.bounds is None:
        return []
    low, high = observed.bounds
    means = np.array([half.estimate(observed.scores) for half in regression.halves()])
    return ((means - low) / (high - low)).clip(0, 1).round(9).tolist()


def _means_near_an_end(
    observed: Observations, regression: Regression, samples: list[Sample]
) -> list[tuple[bounds.Mean, bounds.Mean] | None]:
    """The estimate's two halves at each level, if either is near an end of the scale."""
    means = shares(observed, regression)
    if observed.bounds is None or not any(map(bounds.is_near_an_end, means)):
        return [None] * len(samples)
    low, high = observed.bounds
    trials = _trials(observed, samples)
    halves = []
    for mean, half in zip(means, regression.halves(), strict=True):
        doubts = uncertainties([Jackknife(sample, observed, half) for sample in samples])
        scaled = [doubt.variance.value / (high - low) ** 2 if doubt else 0 for doubt in doubts]
        halves.append([bounds.Mean(mean, *at) for at in zip(scaled, trials, strict=True)])
    return list(zip(*halves, strict=True))


def _trials(observed: Observations, samples: list[Sample]) -> list[float]:
    """At each level, the binomial trials of a half with no errors at all.

    Over replicates, they are its item scores. Beyond, an item counts once however often it is run.
    """
    if not observed.items or observed.hypothesis.over == "time":  # it is no mean over items
        return [math.inf] * len(samples)
    scores = sum(len(own.items) for own in observed.items) / 2
    items = next(sample for sample in samples if sample.name == ITEMS)
    side = observed.side_of_run[items.run]
    distinct = min(len(np.unique(items.member[side == each])) for each in np.unique(side))
    return [scores, *[min(distinct, scores)] * (len(samples) - 1)]


def _effect(value: float, level: Level, jackknife: Jackknife) -> EffectSize:
    """Paired, d divides by the deviation of the differences, and otherwise by that of the sides."""
    observed = jackknife.observed
    variance = level.variance
    if not variance.value or jackknife.regression.is_between_replicates:
        return EffectSize()
    if not observed.selection.quantity.has_effect_size:
        return EffectSize()
    if observed.paired:
        return effect_size(value, variance, math.sqrt(variance.value * level.count))
    sides = _by_side(jackknife, observed.scores)
    return effect_size(value, variance, math.sqrt(np.mean([side.var(ddof=1) for side in sides])))


def _by_side(jackknife: Jackknife, values: np.ndarray) -> list[np.ndarray]:
    """Each side's row for each replicate, from a row for each run."""
    observed = jackknife.observed
    sides: dict[int, np.ndarray] = {}
    for cell, own in enumerate(observed.cells):
        side = own.condition.side
        weight = jackknife.regression.weights[observed.cell_of_run == cell].sum()
        sign = 1 if side == 0 else -1
        sides[side] = sides.get(side, 0) + sign * weight * observed.of(cell, values)
    return [sides[0], sides[1]]


def _test_curves(levels: list[Level], jackknives: list[Jackknife]) -> None:
    """Give each level the p of the checkpoint that differs most surely. Intervals stay as they are.

    Over replicates, checkpoints get a permutation test. At a wider level they must also pass its
    t test, with Bonferroni's correction for their number.
    """
    observed = jackknives[0].observed
    gaps = jackknives[0].regression.weights @ observed.values
    gaps[np.abs(gaps) <= observed.rounding(observed.values)] = 0
    count = len(gaps)
    by_checkpoint = [uncertainties(jackknives, checkpoint) for checkpoint in range(count)]
    p = np.zeros(count)
    for place, level in enumerate(levels):
        if level.obstacle:
            continue
        variances = [doubts[place].variance for doubts in by_checkpoint]  # type: ignore[union-attr]
        if place == 0:
            own = _permuted(jackknives[0])
        else:
            members = jackknives[place].fewest
            estimates = map(Estimate, gaps, variances, [members] * count)
            own = np.array([estimate.difference(count).p for estimate in estimates])
        p = np.maximum(p, own)
        errors = np.array([variance.standard_error for variance in variances])
        level.curve = CurveTest(gaps, errors, p)
        level.difference = replace(level.difference, method=MAX_T, p=float(p.min()))


def _permuted(replicates: Jackknife) -> np.ndarray:
    observed = replicates.observed
    selection = observed.selection
    seed = selection.results.record.scenario.seed
    rng = rng_for(seed, selection.probe, observed.hypothesis.measure, "curve")
    first, second = _by_side(replicates, observed.values)
    return permutation_p(first, second, paired=observed.paired, rng=rng)
