"""Tests over replicates: t tests, their effect sizes, and Holm's correction."""

from typing import NamedTuple

import numpy as np
from scipy import special

from firstwords.simulation.scenario.hypothesis import ALPHA
from firstwords.simulation.statistics.uncertainty import Error

ROUNDING = 1e-5


def resolution(*samples: np.ndarray) -> float:
    """The difference below which two of these values differ only by rounding. Memories sum in
    float32, in an order that depends on the replicate."""
    return ROUNDING * max(float(np.abs(sample).max()) for sample in samples)


class TTest(NamedTuple):
    error: Error
    t: float
    effect: tuple[float, float, float]  # Cohen's d, with its interval


def t_test(first: np.ndarray, second: np.ndarray, *, paired: bool) -> TTest | None:
    """The paired or Welch's t test. None if the replicates are single or do not vary."""
    samples = [first - second] if paired else [first, second]
    steady = [np.ptp(sample) <= resolution(first, second) for sample in samples]
    if min(len(first), len(second)) < 2 or all(steady):
        return None
    variances = np.array([sample.var(ddof=1) for sample in samples])
    sizes = np.array([len(sample) for sample in samples])
    terms = variances / sizes
    # Satterthwaite's degrees of freedom, which for one sample are n - 1.
    df = sizes[0] - 1 if paired else terms.sum() ** 2 / (terms**2 / (sizes - 1)).sum()
    error = Error(float(terms.sum()), float(df))
    t = (first.mean() - second.mean()) / error.variance**0.5
    # Cohen's d is t rescaled, so its interval is that of t's noncentrality, rescaled.
    scale = np.sqrt(error.variance / variances.mean())
    lowest, highest = _noncentrality(t, error.df)
    return TTest(error, t, (t * scale, lowest * scale, highest * scale))


def _noncentrality(t: float, df: float) -> np.ndarray:
    tails = np.array([1 - ALPHA / 2, ALPHA / 2])
    if abs(t) < 500:
        return special.nctdtrinc(df, tails, t)
    # scipy's search is slow out here, where only the error of the standard deviation matters.
    return np.sort(t * np.sqrt(special.chdtri(df, tails) / df))


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p values. A NaN is no test, and stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
