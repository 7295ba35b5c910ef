"""How often a larger study's verdict would find an effect, from the spread in a pilot.

- With m tests in the scenario, the level is 0.05 / m, the most that Holm's correction can ask.
- `best` allows for the chance of picking the right winner, when all the others lie one effect
  behind.
- A curve or a time course allows for the smallest p of the permutation test, and for Bonferroni's
  correction over its checkpoints. Its effect is the mean gap. This errs on the large side.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from firstwords.simulation.results.runfile import MOST_RUNS
from firstwords.simulation.statistics import bounds
from firstwords.simulation.statistics.curves import smallest_p
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.levels import Level, shares
from firstwords.simulation.statistics.numbers import ALPHA
from firstwords.simulation.statistics.samples import ITEMS
from firstwords.simulation.statistics.variance import Variance

ENOUGH = 0.8
Counts = np.ndarray
QUANTILES = (np.arange(40) + 0.5) / 40  # of what is uncertain, over which power is averaged


def t_power(effect: float, variance: np.ndarray, df: np.ndarray, alpha: float) -> np.ndarray:
    """Of a two-sided t test, to be significant in the right direction."""
    noncentrality = np.minimum(effect / np.sqrt(variance), 1000)
    missing = special.nctdtr(df, noncentrality, special.stdtrit(df, 1 - alpha / 2))
    return 1 - np.nan_to_num(missing)  # scipy gives NaN where that chance is too small for it


def equivalence_power(
    margin: float, variance: np.ndarray, df: np.ndarray, alpha: float
) -> np.ndarray:
    """Of two one-sided tests, if the truth is 0. This lower bound is close where it is high."""
    return (2 * t_power(margin, variance, df, 2 * alpha) - 1).clip(0)


def fewest(power: Callable[[Counts], np.ndarray], goal: float = ENOUGH) -> int | None:
    """The smallest count that has this power. None if no study could be so large."""

    def is_enough(count: int) -> bool:
        return bool(power(np.array([count]))[0] >= goal)

    too_few = 1
    count = 2
    while not is_enough(count):
        if count >= MOST_RUNS:
            return None
        too_few = count
        count = min(2 * count, MOST_RUNS)
    while count - too_few > 1:
        middle = (too_few + count) // 2
        if is_enough(middle):
            count = middle
        else:
            too_few = middle
    return count


@dataclass(frozen=True)
class Power:
    """Of one comparison at one level, as a function of the number of replicates."""

    finding: Finding  # the pilot's
    level: Level
    effect: float  # that is to be found; for equivalence, the margin
    family: int  # Holm's correction can ask as much of any one test as Bonferroni's does
    of_equivalence: bool = False

    def at(self, level: Level) -> "Power":
        return replace(self, level=level)

    def for_equivalence(self) -> "Power":
        margin = self.finding.hypothesis.margin or self.effect
        return replace(self, effect=margin, of_equivalence=True)

    @property
    def pilot(self) -> Variance:
        """The part of the variance that more replicates would shrink."""
        return self.finding.tested.replicates.variance

    @property
    def lasting(self) -> Variance:
        return self.level.uncertainty.lasting if self.level.uncertainty else Variance()

    @property
    def largest_effect(self) -> float:
        """What the measure has room for. A count cannot pass the number of its items."""
        finding = self.finding
        items = finding.level(ITEMS)
        if finding.selection.quantity.count and items and finding.hypothesis.over != "time":
            return items.count * finding.tested.regression.gain
        return finding.tested.largest

    @property
    def depends_on_replicates(self) -> bool:
        """Whether the pilot tells what more of them would do."""
        is_possible = self.effect < self.largest_effect
        return is_possible and self.pilot.value > 0 and self.level.difference.exists

    def if_exact(self, replicates: Counts, times: float | np.ndarray = 1) -> np.ndarray:
        """If the replicates' variance is just so many times the pilot's."""
        finding = self.finding
        variance, df = self._over_replicates(replicates)
        variance = variance * times
        power = self._of_test(variance, df, self.finding.tested.replicates)
        if self.level is not finding.tested.replicates:
            # The degrees of freedom of the sum are Satterthwaite's.
            total = variance + self.lasting.value
            df = total**2 / (variance**2 / df + self.lasting.value**2 / self.lasting.df)
            power = np.minimum(power, self._of_test(total, df, self.level))
        if not self.of_equivalence:
            power = power * finding.chance_of_asking(self.effect, variance, replicates)
        return np.where(self._can_be_significant(replicates), power, 0)

    def at_best(self, replicates: Counts) -> np.ndarray:
        return self.if_exact(replicates, self._times(ALPHA / 2))

    def at_worst(self, replicates: Counts) -> np.ndarray:
        return self.if_exact(replicates, self._times(1 - ALPHA / 2) * self._growth)

    def expected(self, replicates: Counts) -> np.ndarray:
        """Averaged over what the true variance may be. A plan comes from this."""
        times = self._times(QUANTILES)[:, None] * self._growth
        return self.if_exact(replicates, times).mean(axis=0)

    @cached_property
    def plan(self) -> int | None:
        return fewest(self.expected)

    def with_members(self, members: Counts) -> np.ndarray:
        """With so many items, words or speakers, and any number of replicates."""
        if not self.lasting.value:
            return np.ones(len(members))
        times = members / self.level.count
        df = np.maximum((self.lasting.df + 1) * times - 1, 1)
        return self._of_test(self.lasting.value / times, df, self.level)

    @property
    def most(self) -> float:
        """With the pilot's items, words and speakers, and any number of replicates."""
        return float(self.with_members(np.array([self.level.count]))[0])

    def _of_test(self, variance: np.ndarray, df: np.ndarray, level: Level) -> np.ndarray:
        alpha = ALPHA / self.family / level.choices
        if self.of_equivalence:
            return equivalence_power(self.effect, variance, df, alpha)
        if level.curve and level.variance.value:
            # Some checkpoint has at least the mean gap, in proportion to its standard error. The
            # test finds that one about as often as a t test with Bonferroni's correction would.
            errors = level.curve.standard_errors
            variance = variance * errors.mean() ** 2 / level.variance.value
            alpha /= len(errors)
        return t_power(self.effect, variance, df, alpha)

    def _can_be_significant(self, replicates: Counts) -> np.ndarray:
        usable = self._usable(replicates)
        is_possible = usable > self._terms
        if self.level.curve and not self.of_equivalence:  # a permutation test has a smallest p
            if self.finding.observed.paired:
                smallest = smallest_p(np.floor(usable))
            else:
                smallest = 2 / special.comb(2 * np.floor(usable), np.floor(usable))
            is_possible &= smallest < ALPHA / self.family
        return is_possible

    @property
    def _terms(self) -> int:
        """How many replicates go into the estimate before any is left for its variance."""
        return self.finding.tested.regression.terms_across

    def _usable(self, replicates: Counts) -> Counts:
        """A replicate that lacks the values needed, or is a copy, is as likely in the study."""
        observed = self.finding.observed
        count = self.finding.tested.replicates.count
        share = count / (count + observed.lacking + observed.copies)
        return self.finding.measuring(replicates) * share

    def _over_replicates(self, replicates: Counts) -> tuple[np.ndarray, np.ndarray]:
        """The variance over so many replicates, and its degrees of freedom."""
        terms = self._terms
        had = self.finding.tested.replicates.count
        count = np.maximum(self._usable(replicates), terms + 0.5)
        # In a regression on draws, each further term adds to the variance of the slope.
        shrinking = had / count if terms == 1 else (had - terms + 1) / (count - terms)
        return self.pilot.value * shrinking, self.pilot.df * (count - terms) / (had - terms)

    def _times(self, quantile: float | np.ndarray) -> np.ndarray:
        """How many times the pilot's variance the true one may be."""
        return self.pilot.df / special.chdtri(self.pilot.df, quantile)

    @cached_property
    def _growth(self) -> float:
        """Near the end of a scale, a larger difference than the pilot's brings more variance.

        It is taken to grow as a binomial one does, with m(1 - m) for a mean m.
        """
        finding = self.finding
        means = shares(finding.observed, finding.tested.regression)
        seen = 0 if self.of_equivalence else abs(finding.estimate)
        if self.effect <= seen or not any(map(bounds.is_near_an_end, means)):
            return 1
        rooms = np.minimum(means, 1 - np.array(means))
        moved = np.minimum(rooms + (self.effect - seen) / finding.tested.largest, 0.5)
        spreads = rooms * (1 - rooms)
        gain = (moved * (1 - moved) - spreads).max()
        return 1 + gain / spreads.sum() if spreads.sum() else math.inf
