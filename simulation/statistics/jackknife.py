"""The variance of an estimate at each level, from leaving out one member at a time.

With replicates R and another sample S, it is the error term of the quasi-F ratio (Clark, 1973):

    variance over R  +  variance over S  -  variance over their pairs

Both of the first two include the noise of the pairs, so the third takes it out once. That is also
the two-way clustering of Cameron, Gelbach and Miller (2011). In a balanced design, it is the
variance that a mixed model with crossed random effects gives.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from firstwords.simulation.statistics.numbers import ROUNDING
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.regression import Regression
from firstwords.simulation.statistics.samples import ITEMS, REPLICATES, Sample
from firstwords.simulation.statistics.variance import Variance


@dataclass(frozen=True)
class Stratum:
    """Members that are alike as a sample: all of them, or one side's if each side has its own."""

    members: np.ndarray  # their places in the sample
    df: float


class Jackknife:
    """For one sample and one regression. A `part` is what one member has of one run."""

    def __init__(self, sample: Sample, observed: Observations, regression: Regression) -> None:
        self.sample = sample
        self.observed = observed
        self.regression = regression
        self._cell = observed.cell_of_run[sample.run]
        # A member's place within a condition, for each part.
        self._place = self._cell * len(sample.members) + sample.member

    @cached_property
    def fewest(self) -> int:
        """How many members the condition with the fewest has."""
        cells = np.unique(self._place) // len(self.sample.members)
        return int(np.bincount(cells).min())

    @cached_property
    def is_possible(self) -> bool:
        """Whether there is still an estimate when any one member is left out."""
        if self.fewest < 2:
            return False
        if not self.sample.is_whole.any():
            return True
        ranks = np.linalg.matrix_rank(self._products, hermitian=True)
        return bool((ranks == len(self.regression.contrast)).all())

    def over_members(self, scores: np.ndarray, changes: np.ndarray) -> Variance:
        """`scores` has each run's, and `changes` what leaving out each part does to its run's."""
        moves = np.bincount(self.sample.member, self._weights * self._deviations(scores, changes))
        total = Variance()
        for stratum in self._strata:
            own = moves[stratum.members]
            squares = ((own - own.mean()) ** 2).sum()
            if squares * len(own) > (self.observed.rounding(scores) * self.regression.gain) ** 2:
                total += Variance.of(squares * (len(own) - 1) / len(own), stratum.df)
        return total

    def over_pairs(self, scores: np.ndarray, changes: np.ndarray, replicates: Sample) -> Variance:
        """How much a member's effect changes from one replicate to the next.

        In an analysis of variance, this is the mean square of members x replicates.
        """
        deviations = self._deviations(scores, changes)
        # Take off what a member does in every replicate of a condition.
        repeats = np.bincount(self._place)[self._place]
        usual = np.bincount(self._place, deviations)[self._place] / repeats
        unbiased = np.sqrt(repeats / np.maximum(repeats - 1, 1))
        deviations = np.where(repeats > 1, (deviations - usual) * unbiased, deviations)

        pair, member_of_pair = self._pairs(replicates)
        moves = np.bincount(pair, self.regression.weights[self.sample.run] * deviations)
        squares = np.bincount(member_of_pair, moves**2)
        total = Variance()
        for stratum in self._strata:
            count = len(stratum.members)
            df = stratum.df * max(len(replicates.members) - 1, 1)
            total += Variance.of(squares[stratum.members].sum() * (count - 1) / count, df)
        return total

    def count_pairs(self, replicates: Sample) -> int:
        return len(self._pairs(replicates)[1])

    def _pairs(self, replicates: Sample) -> tuple[np.ndarray, np.ndarray]:
        """Which pair of a replicate and a member each part is, and each pair's member."""
        count = len(self.sample.members)
        pair, codes = pd.factorize(replicates.member[self.sample.run] * count + self.sample.member)
        return pair, codes % count

    def _deviations(self, scores: np.ndarray, changes: np.ndarray) -> np.ndarray:
        """Leaving out a whole run acts as moving its score onto the fitted value would."""
        residuals = self.regression.residuals(scores)[self.sample.run]
        return np.where(self.sample.is_whole, -residuals, changes)

    @cached_property
    def _products(self) -> np.ndarray:
        """The regression's X'X, without each member in turn."""
        sample = self.sample
        predictors = self.regression.predictors
        products = np.tile(predictors.T @ predictors, (len(sample.members), 1, 1))
        lost = predictors[sample.run[sample.is_whole]]
        np.subtract.at(products, sample.member[sample.is_whole], lost[:, :, None] * lost[:, None])
        return products

    @cached_property
    def _weights(self) -> np.ndarray:
        """For each part, the weight of its run in the regression that lacks its member."""
        sample = self.sample
        if not sample.is_whole.any():
            return self.regression.weights[sample.run]
        solved = np.linalg.solve(self._products, self.regression.contrast)
        return (self.regression.predictors[sample.run] * solved[sample.member]).sum(axis=1)

    @cached_property
    def _strata(self) -> list[Stratum]:
        """With a stratum for each side, the variances add as in Welch's test."""
        sample = self.sample
        side = self.observed.side_of_run[sample.run]
        sides = [np.unique(sample.member[side == each]) for each in np.unique(side)]
        if sum(map(len, sides)) > len(sample.members):
            sides = [np.arange(len(sample.members))]
        weights = np.abs(self.regression.weights[sample.run]) * sample.share
        influence = np.bincount(sample.member, weights)
        # Each term that is fitted across the replicates takes one of their degrees of freedom.
        fitted = self.regression.terms_across if sample.name == REPLICATES else 1
        strata = []
        for members in sides:
            if influence[members].sum() > ROUNDING * weights.sum():
                df = min(_effective_df(influence[members]), max(len(members) - fitted, 1))
                strata.append(Stratum(members, df))
        return strata


def _effective_df(influence: np.ndarray) -> float:
    """One less than the number of members, of which uneven ones count as fewer.

    This is the effective number of clusters of Carter, Schnepel and Steigerwald (2017).
    """
    count = (influence**2).sum() ** 2 / (influence**4).sum()
    return max(float(count) - 1, 1)


class Uncertainty(NamedTuple):
    """At one level, with all the levels below it."""

    variance: Variance
    lasting: Variance  # what would be left of it with any number of replicates


def uncertainties(
    jackknives: list[Jackknife], checkpoint: int | None = None
) -> list[Uncertainty | None]:
    """For each level, or None where its members are too few.

    It is that of the estimate or, for a curve, of the difference at one `checkpoint`. A level's
    variance is that over replicates, plus a component for itself and for each level between.
    """
    replicates, *wider = jackknives
    observed = replicates.observed
    scores = observed.scores if checkpoint is None else observed.values[:, checkpoint]
    over_replicates = Variance()
    found: list[Uncertainty | None] = [None]
    if replicates.is_possible:
        over_replicates = replicates.over_members(scores, np.zeros(len(scores)))
        found = [Uncertainty(over_replicates, Variance())]

    components: dict[str, Variance] = {}  # what each level so far has added
    lasting = Variance()
    below = over_replicates
    for jackknife in wider:
        if not jackknife.is_possible:
            found.append(None)
            continue
        sample = jackknife.sample
        changes = _changes(sample, observed, checkpoint)
        over_members = jackknife.over_members(scores, changes)
        # The level's own component is the part of that which recurs in every replicate.
        component = over_members
        if replicates.is_possible:
            pairs = jackknife.count_pairs(replicates.sample)
            if pairs == len(sample.members):  # no member is in two replicates
                component = Variance()
            elif pairs == len(replicates.sample.members):  # each replicate has one member
                component -= over_replicates
            else:
                component -= jackknife.over_pairs(scores, changes, replicates.sample)
        if sample.holds_items:
            component -= components.get(ITEMS, Variance())
        # As in a mixed model, a component that comes out negative is zero.
        if component.value > ROUNDING * over_members.value:
            components[sample.name] = component
            lasting += Variance.of(component.value, over_members.df)
        variance = sum(components.values(), start=over_replicates)
        below = _at_least(variance, over_members, below)
        found.append(Uncertainty(below, lasting))
    return found


def _at_least(variance: Variance, over_members: Variance, below: Variance) -> Variance:
    """The replicates' own component is never negative, and no level is surer than the one below."""
    if variance.value < over_members.value:
        variance = over_members
    return max(below, variance, key=Variance.half_width)


def _changes(sample: Sample, observed: Observations, checkpoint: int | None) -> np.ndarray:
    """What leaving out each part does to its run's score."""
    if checkpoint is not None:
        return sample.without[:, checkpoint] - observed.values[sample.run, checkpoint]
    with_all = observed.smooth_score(observed.values)
    return observed.smooth_score(sample.without) - with_all[sample.run]
