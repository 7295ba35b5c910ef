"""How much of the spread among replicates each drawn setting explains."""

import numpy as np
import pandas as pd

from firstwords.simulation.statistics.numbers import ALPHA

REST = "all else"
_DEGREE = 3
_RESAMPLES = 400
_REPLICATES_A_TERM = 10  # at the least


def explained(drawn: pd.DataFrame, scores: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """For each setting, and for the rest: a `share` of the variance, with its 95% interval.

    The score is fitted as a sum of cubics, one in the rank of each setting. A setting's share is
    what the adjusted R² loses without it. There are no rows if the replicates are too few.
    """
    replicates, settings = drawn.shape
    degree = min(_DEGREE, replicates // (_REPLICATES_A_TERM * settings))
    if not degree or not np.ptp(scores):
        return pd.DataFrame(columns=["setting", "share", "low", "high"])
    ranks = drawn.rank(pct=True).to_numpy() - 0.5
    terms = ranks[:, :, None] ** np.arange(1, degree + 1)  # replicates x settings x powers

    share = _shares(terms, scores)
    resamples = rng.integers(replicates, size=(_RESAMPLES, replicates))
    resampled = np.array([_shares(terms[rows], scores[rows]) for rows in resamples])
    # A resample fits its repeated rows too well, so only its spread is used.
    deviations = resampled - resampled.mean(axis=0)
    low, high = share + np.quantile(deviations, [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    found = pd.DataFrame({"share": share, "low": low, "high": high}).clip(0, 1)
    return found.assign(setting=[*drawn, REST])


def _shares(terms: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Of each setting, and last of the rest."""
    rest = _unexplained(terms, scores)
    shares = []
    for setting in range(terms.shape[1]):
        without = np.delete(terms, setting, axis=1)
        shares.append(_unexplained(without, scores) - rest)
    return np.array([*shares, rest])


def _unexplained(terms: np.ndarray, scores: np.ndarray) -> float:
    """One minus the adjusted R²."""
    count = len(scores)
    design = np.column_stack([np.ones(count), terms.reshape(count, -1)])
    weights, _, rank, _ = np.linalg.lstsq(design, scores)
    residual_variance = ((scores - design @ weights) ** 2).sum() / (count - rank)
    return float(residual_variance / (scores.var(ddof=1) or 1))
