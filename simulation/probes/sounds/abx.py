"""The ABX task across speakers: is X nearer to A, of its own category, than to B?

A and B have one speaker, and X another.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstwords.encoders.basics.kernels import jit


class Meeting(NamedTuple):
    """Tokens of two speakers, each of which is X once. They are numbers of tokens."""

    one: np.ndarray
    other: np.ndarray


def abx_scores(
    tokens: Sequence[np.ndarray], labels: np.ndarray, meetings: Sequence[Meeting]
) -> np.ndarray:
    """For each token as X, and each label of B: the share of right answers, where a tie is a half.

    Each of `tokens` is steps x dimensions. Speakers count equally. It is NaN with no such triple.
    """
    vectors = [_unit_rows(token) for token in tokens]
    totals = np.zeros((len(tokens), labels.max() + 1))
    speakers = np.zeros(totals.shape)
    for one, other in meetings:
        distances = warped_distances(*_packed(vectors, one), *_packed(vectors, other))
        _add_scores(distances, one, labels[one], labels[other], totals, speakers)
        _add_scores(distances.T.copy(), other, labels[other], labels[one], totals, speakers)
    return totals / np.where(speakers, speakers, np.nan)


def _unit_rows(token: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(token, axis=1, keepdims=True)
    return (token / np.where(lengths, lengths, 1)).astype(np.float32)


def _packed(vectors: list[np.ndarray], tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    own = [vectors[token] for token in tokens]
    return np.concatenate(own), np.cumsum([0, *map(len, own)])


@jit()
def warped_distances(
    one: np.ndarray, one_edges: np.ndarray, other: np.ndarray, other_edges: np.ndarray
) -> np.ndarray:
    """The mean cosine distance along the best warping path, as in Sakoe and Chiba (1978)."""
    distances = np.empty((len(one_edges) - 1, len(other_edges) - 1))
    # Two rows of the table of costs, for all the other tokens side by side.
    above = np.empty(len(other), np.float32)
    here = np.empty(len(other), np.float32)
    for i in range(len(distances)):
        cosines = np.dot(one[one_edges[i] : one_edges[i + 1]], other.T)
        above[:] = np.inf
        for step in range(len(cosines)):
            for j in range(len(other_edges) - 1):
                corner = np.float32(np.inf if step else 0)
                left = np.float32(np.inf)
                for t in range(other_edges[j], other_edges[j + 1]):
                    cost = np.float32(1) - cosines[step, t]
                    left = min(min(above[t], corner + cost), left) + cost
                    corner = above[t]
                    here[t] = left
            above, here = here, above
        for j in range(len(other_edges) - 1):
            steps = len(cosines) + other_edges[j + 1] - other_edges[j]
            distances[i, j] = above[other_edges[j + 1] - 1] / steps
    return distances


@jit()
def _add_scores(
    distances: np.ndarray,
    tokens: np.ndarray,
    own_labels: np.ndarray,
    labels: np.ndarray,
    totals: np.ndarray,
    speakers: np.ndarray,
) -> None:
    """`distances` is these `tokens` x another speaker's, which have `labels`."""
    for x in range(len(tokens)):
        right = np.zeros(totals.shape[1])
        triples = np.zeros(totals.shape[1])
        for a in np.flatnonzero(labels == own_labels[x]):
            for b in np.flatnonzero(labels != own_labels[x]):
                lead = distances[x, b] - distances[x, a]
                right[labels[b]] += 0.5 if abs(lead) < 1e-6 else 1.0 * (lead > 0)
                triples[labels[b]] += 1
        for label in np.flatnonzero(triples):
            totals[tokens[x], label] += right[label] / triples[label]
            speakers[tokens[x], label] += 1
