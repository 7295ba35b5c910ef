"""Where two curves differ over replicates: a permutation test on the largest t.

Each checkpoint is judged against the largest t of each permutation (Nichols & Holmes, 2002), so the
chance of marking any checkpoint wrongly is at most 5%.
"""

from dataclasses import dataclass
from math import comb

import numpy as np

from firstwords.simulation.statistics.numbers import ALPHA, ROUNDING

RESAMPLES = 9999


@dataclass(frozen=True)
class CurveTest:
    """Each array has a value for each checkpoint."""

    gaps: np.ndarray
    standard_errors: np.ndarray
    p: np.ndarray  # allowing for the other checkpoints

    @property
    def directions(self) -> np.ndarray:
        """1 where the first curve is higher, -1 where it is lower, and otherwise 0."""
        return np.sign(self.gaps) * (self.p < ALPHA)


def smallest_p(first: int | np.ndarray, second: int | None = None) -> np.ndarray:
    """What the most extreme result would give, with so many pairs or so many on each side."""
    if second is None:
        exact = 2 * 0.5 ** np.asarray(first, float)
    else:
        exact = (2 if first == second else 1) / comb(int(first) + second, second)
    return np.maximum(exact, 1 / (RESAMPLES + 1))


def permutation_p(
    first: np.ndarray, second: np.ndarray, *, paired: bool, rng: np.random.Generator
) -> np.ndarray:
    """Each checkpoint's p, from two arrays of replicates x checkpoints."""
    from scipy import stats  # slow to import

    both = np.concatenate([first, second])
    noise = ROUNDING * np.abs(both).max() or ROUNDING

    def without_noise(gaps: np.ndarray) -> np.ndarray:
        return np.where(np.abs(gaps) > noise, gaps, 0)

    def flipped(signs: np.ndarray) -> np.ndarray:
        """This rises with the paired t, and stays finite where all replicates agree."""
        gaps = without_noise(first - second)
        return signs @ gaps / np.maximum(np.linalg.norm(gaps, axis=0), noise)

    def reassigned(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        """Welch's t."""
        gaps = both[these].mean(axis=-2) - both[those].mean(axis=-2)
        variance = both[these].var(axis=-2, ddof=1) / len(first)
        variance += both[those].var(axis=-2, ddof=1) / len(second)
        return without_noise(gaps) / np.maximum(np.sqrt(variance), noise)

    def sizes(*labels: np.ndarray) -> np.ndarray:
        return np.abs(flipped(*labels) if paired else reassigned(*labels))

    # Whole curves are permuted, by their signs or by their row numbers.
    if paired:
        labels = [np.ones(len(first))]
        orders = 2 ** len(first)
    else:
        labels = np.split(np.arange(len(both)), [len(first)])
        orders = comb(len(both), len(first))
    largest = stats.permutation_test(
        labels,
        lambda *permuted, axis: sizes(*permuted).max(axis=-1),
        permutation_type="samples" if paired else "independent",
        vectorized=True,
        n_resamples=RESAMPLES,
        batch=500,
        alternative="greater",
        rng=rng,
    ).null_distribution
    as_large = (largest[:, None] >= sizes(*labels) * (1 - 1e-9)).sum(axis=0)
    observed = int(orders > RESAMPLES)  # a random sample of orders must count the observed one too
    return (as_large + observed) / (len(largest) + observed)
