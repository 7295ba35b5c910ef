"""Tests over replicates: t tests, their effect sizes, slopes, and Holm's correction."""

from typing import NamedTuple

import numpy as np
from scipy import special

from firstwords.simulation.scenario.hypothesis import ALPHA
from firstwords.simulation.statistics.uncertainty import Error

ROUNDING = 1e-5
_NARROWEST = 0.3  # of the mean spread, since a line fitted to spreads can fall below zero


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


def slope_weights(x: np.ndarray) -> np.ndarray:
    """The weights of the values at these x, whose weighted sum is their least-squares slope."""
    centred = x - x.mean()
    return centred / (centred**2).sum()


def slope_test(x: np.ndarray, y: np.ndarray, *others: np.ndarray) -> TTest | None:
    """For the slope of y on x, beside any other predictors. None if nothing is left to vary.

    Children spread more widely at some x than at others, so the variance is the robust HC2, with
    the degrees of freedom of Bell and McCaffrey. Theirs suppose an even spread, and are too many
    if a few far children also scatter most. So they are found for the fitted spread too.
    """
    design = np.column_stack([np.ones(len(x)), *(z - z.mean() for z in (*others, x))])
    q, r = np.linalg.qr(design)
    residuals, free = y - q @ (q.T @ y), 1 - (q**2).sum(axis=1)
    if free.min() < 1e-9 or np.ptp(residuals) <= resolution(y):
        return None
    weights = q[:, -1] / r[-1, -1]
    scaled = weights**2 / free
    sizes = np.abs(residuals) / np.sqrt(free)
    fitted = np.maximum(q @ (q.T @ sizes), _NARROWEST * sizes.mean())
    df = min(_satterthwaite(q, scaled, spread**2) for spread in (np.ones(len(x)), fitted))
    error = Error(float(scaled @ residuals**2), df)
    if error.variance <= 0:
        return None
    return TTest(error, float(weights @ y) / error.variance**0.5, (np.nan,) * 3)


def _satterthwaite(q: np.ndarray, weights: np.ndarray, variances: np.ndarray) -> float:
    """The degrees of freedom of a weighted sum of squared residuals from the basis `q`."""
    # The residuals' covariance is diag(variances) + left @ right.T, which is too large to form.
    vq = variances[:, None] * q
    left, right = np.hstack([q, vq]), np.hstack([q @ (q.T @ vq) - vq, -q])
    rest = (left * right).sum(axis=1)
    squares = weights**2 @ (variances * (variances + 2 * rest))
    squares += (((left.T * weights) @ left) * ((right.T * weights) @ right)).sum()
    return float((weights @ (variances + rest)) ** 2 / squares)


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's adjusted p values. A NaN is no test, and stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
