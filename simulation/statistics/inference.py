"""From an estimate and its variance to intervals and p values."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import special

from firstwords.simulation.statistics import bounds
from firstwords.simulation.statistics.numbers import ALPHA, ROUNDING
from firstwords.simulation.statistics.variance import Variance

T_TEST = "t"
SIGN_TEST = "sign"
_SMALLEST_P = 1e-12  # that is searched for


@dataclass
class Test:
    """A p value, with the interval that goes with it. NaN where there is none."""

    method: str = ""
    p: float = math.nan
    low: float = math.nan
    high: float = math.nan
    is_widened: bool = False  # since a mean is near the end of its scale
    is_cut: bool = False  # at the largest difference that the scale allows
    adjusted: float = math.nan  # p, once the family of tests is allowed for

    @property
    def exists(self) -> bool:
        return not math.isnan(self.p)

    @property
    def holds(self) -> bool:
        return self.adjusted < ALPHA

    @property
    def was_lost(self) -> bool:
        """Whether it would hold but for the family."""
        return self.p < ALPHA and not self.holds


@dataclass(frozen=True)
class Estimate:
    """An estimate as it stands at one level."""

    value: float
    variance: Variance
    count: int  # of the level's members, in the condition that has the fewest
    largest: float = math.inf  # that the scale allows
    # If a mean is near an end of the scale: the estimate is `largest` times first minus second.
    means: tuple[bounds.Mean, bounds.Mean] | None = None

    def difference(self, choices: int = 1) -> Test:
        """The two-sided test against 0, with its 95% interval.

        If this estimate was picked from several `choices`, both get Bonferroni's correction.
        """
        if self.variance.value == 0:  # every member gave the same result
            p = 2 * 0.5**self.count if self.value else 1
            return Test(SIGN_TEST, min(choices * p, 1))
        alpha = ALPHA / choices
        down, up = self._reach(alpha, bounds.korn_graubard)
        p = 2 * self._beyond(abs(self.value))
        return self._test(choices * p, down, up, self.variance.half_width(alpha))

    def equivalence(self, margin: float, choices: int = 1) -> Test:
        """Two one-sided tests (Schuirmann, 1987), with their 90% interval."""
        if self.variance.value == 0:
            p = 0.5**self.count if abs(self.value) < margin else 1
            return Test(SIGN_TEST, min(choices * max(p, self._p_near_an_end(margin)), 1))
        alpha = 2 * ALPHA / choices
        down, up = self._reach(alpha, bounds.zou_donner)
        p = max(self._beyond(margin - abs(self.value)), self._p_near_an_end(margin))
        return self._test(choices * p, down, up, self.variance.half_width(alpha))

    def _beyond(self, distance: float) -> float:
        """One tail of the t distribution."""
        return float(special.stdtr(self.variance.df, -distance / self.variance.standard_error))

    def _reach(self, alpha: float, method: bounds.Method) -> tuple[float, float]:
        """How far the limits lie below and above the estimate. Never less than in a t interval."""
        half_width = self.variance.half_width(alpha)
        if self.means is None:
            return half_width, half_width
        variance = self.variance.value / self.largest**2
        df = self.variance.df if variance else max(self.count - 1, 1)
        down, up = bounds.newcombe(self.means, variance, df, alpha, method)
        down = max(down * self.largest, half_width)
        up = max(up * self.largest, half_width)
        # An interval that excludes 0 keeps its nearer limit, so that it agrees with p.
        if self.value > half_width:
            return half_width, up
        if self.value < -half_width:
            return down, half_width
        return down, up

    def _p_near_an_end(self, margin: float) -> float:
        """The one-sided level at which the widened interval just reaches the margin."""
        if self.means is None:
            return 0
        from scipy.optimize import brentq  # slow to import

        def overshoot(p: float) -> float:
            down, up = self._reach(2 * p, bounds.zou_donner)
            return max(self.value + up, down - self.value) - margin

        largest_p = 0.5 - 1e-6
        if overshoot(_SMALLEST_P) <= 0:
            return _SMALLEST_P
        if overshoot(largest_p) >= 0:
            return 0.5
        return brentq(overshoot, _SMALLEST_P, largest_p, xtol=_SMALLEST_P, rtol=1e-6)

    def _test(self, p: float, down: float, up: float, half_width: float) -> Test:
        low = self.value - down
        high = self.value + up
        return Test(
            T_TEST,
            min(p, 1),
            max(low, -self.largest),
            min(high, self.largest),
            is_widened=max(down, up) > 1.001 * half_width,
            is_cut=max(-low, high) > self.largest,
        )


def paired_test(
    first: np.ndarray, second: np.ndarray, scale: tuple[float, float] | None, scores: float
) -> Test:
    """Over replicates alone, for two figures that no hypothesis names.

    `scale` has their bounds, and `scores` is the number of item scores behind each.
    """
    count = len(first)
    gaps = first - second
    if np.ptp(gaps) <= ROUNDING * np.abs([first, second]).max():
        return Test()
    estimate = Estimate(gaps.mean(), Variance.of(gaps.var(ddof=1) / count, count - 1), count)
    if scale:
        low, high = scale
        one, other = (
            bounds.Mean(float(shares.mean()), shares.var(ddof=1) / count, scores)
            for shares in ((np.array([first, second]) - low) / (high - low)).clip(0, 1)
        )
        estimate = replace(estimate, largest=high - low, means=(one, other))
    return estimate.difference()


class EffectSize(NamedTuple):
    """Cohen's d over replicates, with its 95% interval."""

    d: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @property
    def exists(self) -> bool:
        return not math.isnan(self.d)


def effect_size(estimate: float, variance: Variance, deviation: float) -> EffectSize:
    """d is t rescaled, so its interval is that of t's noncentrality, rescaled."""
    t = estimate / variance.standard_error
    tails = np.array([1 - ALPHA / 2, ALPHA / 2])
    if abs(t) < 500:
        low, high = special.nctdtrinc(variance.df, tails, t)
    else:  # scipy's search is slow out here, where only the error of the deviation matters
        low, high = np.sort(t * np.sqrt(special.chdtri(variance.df, tails) / variance.df))
    scale = variance.standard_error / deviation
    return EffectSize(t * scale, low * scale, high * scale)


def holm(p: list[float]) -> list[float]:
    """Holm's (1979) adjusted p values, as from R's `p.adjust`. A NaN is no test, and stays NaN."""
    values = np.array(p, float)
    count = np.count_nonzero(~np.isnan(values))
    order = np.argsort(values)[:count]
    values[order] = np.maximum.accumulate(values[order] * np.arange(count, 0, -1))
    return np.minimum(values, 1).tolist()
