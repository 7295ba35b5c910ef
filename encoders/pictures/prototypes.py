"""A picture's code: how like it is to each of some typical looks. No label is used.

The code is sparse and non-negative whatever the features, so it suits every memory.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from firstwords.encoders.basics.clustering import centres
from firstwords.encoders.basics.names import rng_for, seed_for

_SHARPNESS = 4
_MOST_FITTED = 5000  # pictures; k-means gains little from more
_AT_ONCE = 1024


def usual_count(keywords: int) -> int:
    """30 for each keyword, as long as memories can afford that many features."""
    return min(30 * keywords, max(500, 4 * keywords), 2000)


@dataclass(frozen=True, eq=False)
class Prototypes:
    """A picture starts at its `nearest` prototypes. From there its weight spreads, in `steps`, to
    those that share training pictures with them, and the `kept` strongest are its code.

    Without the spreading, two pictures of one thing would seldom have a prototype in common, and
    a learner would need far more showings.
    """

    points: np.ndarray  # prototypes x features
    clustered: bool  # or else they are pictures
    nearest: int
    steps: int
    spread: np.ndarray  # prototypes x prototypes

    @classmethod
    def fit(cls, training: np.ndarray, count: int, keywords: int, seed: int) -> "Prototypes":
        """From the features of distinct training pictures. If they are few, each is a prototype."""
        # Shuffled, or a prototype's number would tell its keyword.
        sample = training[rng_for(seed, "prototypes").permutation(len(training))[:_MOST_FITTED]]
        few = len(sample) <= count
        points = sample.astype(float) if few else centres(sample, count, seed_for(seed, "centres"))
        # Each thing has about this many prototypes, and a code should not reach beyond them.
        each = len(points) / keywords
        nearest = min(int(np.clip(each // 2, 3, 5)), len(points))
        steps = int(min(2 * each // 3, 50))
        starts = _starts(sample, points, nearest)
        step = (starts.T @ starts).toarray() + 1e-12 * np.eye(len(points))
        step /= step.sum(axis=1, keepdims=True)
        spread = np.linalg.matrix_power(step, steps)
        return cls(points, not few, nearest, steps, spread)

    @property
    def kept(self) -> int:
        return max(self.steps, self.nearest)

    def starts(self, features: np.ndarray) -> sparse.csr_array:
        return _starts(features, self.points, self.nearest)

    def codes(self, starts: sparse.csr_array) -> sparse.csr_array:
        """Pictures x prototypes. The square root evens the weights out, and they sum to 1."""
        blocks = []
        for first in range(0, starts.shape[0], _AT_ONCE):
            reached = starts[first : first + _AT_ONCE] @ self.spread
            places = np.argsort(-reached, axis=1, kind="stable")[:, : self.kept]
            weights = np.sqrt(np.take_along_axis(reached, places, axis=1))
            blocks.append(_rows(weights, places, len(self.points)))
        return sparse.vstack(blocks, format="csr")


def _starts(features: np.ndarray, points: np.ndarray, nearest: int) -> sparse.csr_array:
    """A weight falls exponentially with the squared distance, on a scale from the nearest prototype
    to the last that counts. So neither the size nor the sign of the features matters."""
    from scipy.spatial.distance import cdist

    blocks = []
    for first in range(0, len(features), _AT_ONCE):
        distances = cdist(features[first : first + _AT_ONCE], points, "sqeuclidean")
        places = np.argsort(distances, axis=1, kind="stable")[:, :nearest]
        gaps = np.take_along_axis(distances, places, axis=1)
        gaps -= gaps[:, :1]
        weights = np.exp(-_SHARPNESS * gaps / gaps[:, -1:].clip(1e-300))
        blocks.append(_rows(weights, places, len(points)))
    return sparse.vstack(blocks, format="csr")


def _rows(weights: np.ndarray, places: np.ndarray, columns: int) -> sparse.csr_array:
    shares = weights / weights.sum(axis=1, keepdims=True)
    layout = shares.ravel(), places.ravel(), places.shape[1] * np.arange(len(places) + 1)
    rows = sparse.csr_array(layout, (len(places), columns))
    rows.eliminate_zeros()
    return rows
