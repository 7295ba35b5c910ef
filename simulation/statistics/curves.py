"""Where two learning curves differ: a permutation test on the largest t over checkpoints."""

from dataclasses import dataclass
from itertools import groupby
from math import comb

import numpy as np

from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.scenario.hypothesis import ALPHA
from firstwords.simulation.statistics.replicates import resolution

RESAMPLES = 9999


@dataclass(frozen=True)
class CurveTest:
    p: float
    smallest_p: float  # What the most extreme result possible would give.
    direction: np.ndarray  # At each checkpoint: 1 or -1 where the curves differ, and 0 elsewhere.


def curve_test(
    first: np.ndarray,
    second: np.ndarray,
    *,
    paired: bool,
    rng: np.random.Generator,
    among: np.ndarray | bool = True,
) -> CurveTest | None:
    """Compare two arrays of replicates x checkpoints. None if they are single or do not vary.

    Each checkpoint is judged against the null distribution of the largest statistic, so the
    chance of marking any checkpoint wrongly is at most ALPHA. Only those `among` can be marked.
    """
    from scipy import stats  # slow to import

    n, m, tiny = len(first), len(second), resolution(first, second)
    samples = [first - second] if paired else [first, second]
    if min(n, m) < 2 or all(np.ptp(sample, axis=0).max() <= tiny for sample in samples):
        return None
    differences = np.where(np.abs(samples[0]) > tiny, samples[0], 0)
    both = np.concatenate([first, second])

    def flipped(signs: np.ndarray) -> np.ndarray:
        # This rises with the paired t, and stays finite where all replicates agree.
        return signs @ differences / np.maximum(np.linalg.norm(differences, axis=0), tiny)

    def welch(these: np.ndarray, those: np.ndarray) -> np.ndarray:
        a, b = both[these], both[those]
        error = np.sqrt(a.var(-2, ddof=1) / n + b.var(-2, ddof=1) / m)
        gap = a.mean(-2) - b.mean(-2)
        return np.where(np.abs(gap) > tiny, gap, 0) / np.maximum(error, tiny)

    def statistic(*labels: np.ndarray) -> np.ndarray:
        return flipped(*labels) if paired else welch(*labels)

    # Whole curves are permuted, by their signs or their row numbers.
    labels = (np.ones(n),) if paired else (np.arange(n), np.arange(n, n + m))
    null = stats.permutation_test(
        labels,
        lambda *labels, axis: np.abs(statistic(*labels)).max(-1),
        permutation_type="samples" if paired else "independent",
        vectorized=True,
        n_resamples=RESAMPLES,
        batch=500,
        alternative="greater",
        rng=rng,
    ).null_distribution
    observed = statistic(*labels)
    orders = 2**n if paired else comb(n + m, n)
    sampled = int(orders > RESAMPLES)  # A random sample must count the observed order too.
    beyond = (null[:, None] >= np.abs(observed) * (1 - 1e-9)).sum(axis=0)
    p = np.where(among, (beyond + sampled) / (len(null) + sampled), 1)
    smallest = max((2 if n == m else 1) / orders, 1 / (RESAMPLES + 1))
    return CurveTest(float(p.min()), smallest, np.sign(observed) * (p < ALPHA))


def point_text(point: float, unit: str) -> str:
    return f"{point:g}" if unit == "seconds" else checkpoint_text(point)


def spans(checkpoints: np.ndarray, marked: np.ndarray, unit: str = "") -> str:
    """The stretches of marked checkpoints, as in `20-240, 300`, or of times: `-0.1 to 0.5`."""
    pairs = groupby(zip(checkpoints, marked, strict=True), key=lambda pair: pair[1])
    stretches = [
        [point_text(point, unit).replace(",", "") for point, _ in stretch]
        for mark, stretch in pairs
        if mark
    ]
    to = " to " if unit == "seconds" else "-"
    return ", ".join(f"{x[0]}{to}{x[-1]}" if len(x) > 1 else f"{x[0]}" for x in stretches)
