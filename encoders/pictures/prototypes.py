"""A picture's code: how like it is to each of some typical looks. No label is used.

The code is sparse and non-negative whatever the features, so it suits every memory.
"""

import numpy as np
from scipy import sparse

from firstwords.encoders.basics.clustering import centres
from firstwords.encoders.basics.names import rng_for, seed_for

NEAREST = 10
SHARPNESS = 4
_MOST_FITTED = 5000  # pictures; k-means gains little from more
_AT_ONCE = 1024


def fit_prototypes(training: np.ndarray, count: int, seed: int) -> np.ndarray:
    """From the features of distinct training pictures. If they are few, each is a prototype."""
    # Shuffled, or a prototype's number would tell its keyword.
    sample = training[rng_for(seed, "prototypes").permutation(len(training))[:_MOST_FITTED]]
    if len(sample) <= count:
        return sample.astype(float)
    return centres(sample, count, seed_for(seed, "prototypes"))


def likeness(features: np.ndarray, prototypes: np.ndarray) -> sparse.csr_array:
    """Pictures x prototypes, with rows that sum to 1.

    A weight falls exponentially with the squared distance, on a scale from the nearest prototype
    to the last that counts. So neither the size nor the sign of the features matters.
    """
    from scipy.spatial.distance import cdist

    k, blocks = min(NEAREST, len(prototypes)), []
    for first in range(0, len(features), _AT_ONCE):
        distances = cdist(features[first : first + _AT_ONCE], prototypes, "sqeuclidean")
        nearest = np.argsort(distances, axis=1, kind="stable")[:, :k]
        gaps = np.take_along_axis(distances, nearest, axis=1)
        gaps -= gaps[:, :1]
        weights = np.exp(-SHARPNESS * gaps / gaps[:, -1:].clip(1e-300))
        weights /= weights.sum(axis=1, keepdims=True)
        layout = weights.ravel(), nearest.ravel(), k * np.arange(len(nearest) + 1)
        blocks.append(sparse.csr_array(layout, distances.shape))
    return sparse.vstack(blocks, format="csr")
