"""Tests over replicates: t tests, their effect sizes, equivalence and Holm's correction."""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from firstwords.simulation.statistics.spec import ALPHA


@dataclass(frozen=True)
class Error:
    """The variance of an estimate, and the degrees of freedom with which it is known."""

    variance: float
    df: float

    def half_width(self, alpha: float = ALPHA) -> float:
        return float(stats.t.isf(alpha / 2, self.df) * self.variance**0.5)

    def p(self, estimate: float) -> float:
        return float(2 * stats.t.sf(abs(estimate) / self.variance**0.5, self.df))

    def equivalence_p(self, estimate: float, margin: float) -> float:
        """The larger p of two one-sided tests, which is the one against the nearer margin."""
        return float(stats.t.sf((margin - abs(estimate)) / self.variance**0.5, self.df))


def resolution(*samples: np.ndarray) -> float:
    """The difference below which two of these values differ only by rounding."""
    return 1e-7 * max(float(np.abs(sample).max()) for sample in samples)


def t_test(
    first: np.ndarray, second: np.ndarray, *, paired: bool
) -> tuple[Error, dict[str, float]] | None:
    """The paired or Welch's t test. None if the replicates are single or do not vary."""
    samples = [first - second] if paired else [first, second]
    steady = [np.ptp(sample) <= resolution(first, second) for sample in samples]
    if min(len(first), len(second)) < 2 or all(steady):
        return None
    if paired:
        result = stats.ttest_rel(first, second)
    else:
        # scipy warns of lost precision in a constant sample, unless the constant is zero.
        origin = samples[steady.index(True)][0] if any(steady) else 0
        result = stats.ttest_ind(first - origin, second - origin, equal_var=False)
    error = Error(sum(sample.var(ddof=1) / len(sample) for sample in samples), float(result.df))
    low, high = result.confidence_interval(1 - ALPHA)
    # Cohen's d is t rescaled, so its interval is that of t's noncentrality, rescaled.
    scale = np.sqrt(error.variance / np.mean([sample.var(ddof=1) for sample in samples]))
    lowest, highest = _noncentrality(result.statistic, error.df)
    return error, {
        "t": result.statistic,
        "df": error.df,
        "p": result.pvalue,
        "ci_low": low,
        "ci_high": high,
        "effect_size": result.statistic * scale,
        "effect_low": lowest * scale,
        "effect_high": highest * scale,
    }


def _noncentrality(t: float, df: float) -> np.ndarray:
    tails = np.array([1 - ALPHA / 2, ALPHA / 2])
    if abs(t) < 500:
        return special.nctdtrinc(df, tails, t)
    # scipy's search is slow out here, where only the error of the standard deviation matters.
    return np.sort(t * np.sqrt(stats.chi2.ppf(tails, df) / df))


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p values. A NaN is no test, and stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
