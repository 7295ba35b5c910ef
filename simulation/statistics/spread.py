"""How much of the spread among replicates each drawn setting explains."""

import numpy as np
import pandas as pd

from firstwords.simulation.scenario.hypothesis import ALPHA

REST = "all else"
_DEGREE = 3
_RESAMPLES = 400
_EACH_TERM = 10  # replicates, at the least


def explained(drawn: pd.DataFrame, scores: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """For each setting, and for the rest: a `share` of the variance, with its 95% interval.

    The score is fitted as a sum of cubics, one in the rank of each setting. A setting's share is
    what the adjusted R² loses without it. There are no rows if the replicates are too few.
    """
    degree = min(_DEGREE, len(scores) // (_EACH_TERM * drawn.shape[1]))
    if not degree or not np.ptp(scores):
        return pd.DataFrame(columns=["setting", "share", "low", "high"])
    ranks = drawn.rank(pct=True).to_numpy() - 0.5
    terms = ranks[:, :, None] ** np.arange(1, degree + 1)

    def shares(rows: np.ndarray) -> np.ndarray:
        own, y = terms[rows], scores[rows]
        rest = _unexplained(own, y)
        lost = [_unexplained(np.delete(own, i, axis=1), y) - rest for i in range(own.shape[1])]
        return np.array([*lost, rest])

    share = shares(np.arange(len(scores)))
    again = np.array([shares(x) for x in rng.integers(len(scores), size=(_RESAMPLES, len(scores)))])
    # A resample fits its repeated rows too well, so only its spread is used.
    low, high = share + np.quantile(again - again.mean(axis=0), [ALPHA / 2, 1 - ALPHA / 2], axis=0)
    found = pd.DataFrame({"share": share, "low": low, "high": high}).clip(0, 1)
    return found.assign(setting=[*drawn, REST])


def _unexplained(terms: np.ndarray, y: np.ndarray) -> float:
    design = np.column_stack([np.ones(len(y)), terms.reshape(len(y), -1)])
    fitted, _, rank, _ = np.linalg.lstsq(design, y)
    return float(((y - design @ fitted) ** 2).sum() / (len(y) - rank) / (y.var(ddof=1) or 1))
