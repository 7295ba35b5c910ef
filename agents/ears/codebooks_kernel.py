"""The nearest code to each frame, and online k-means (MacQueen, 1967)."""

import numpy as np

from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.cooccurrence import pair_key


@jit()
def nearest(
    frames: np.ndarray, centres: np.ndarray, used: np.ndarray, firsts: np.ndarray, edges: np.ndarray
) -> np.ndarray:
    """Frames x codebooks. The nearest centre c to x has the greatest x.c - c.c / 2."""
    count = len(frames) if used[0] else 0
    codes = np.empty((count, len(used)), np.int32)
    if not count:
        return codes
    # A column for each frame, so that the inner loops run over frames, several at a time.
    part = np.zeros((centres.shape[1], count), np.float32)
    best = np.empty(count, np.float32)
    chosen = np.zeros(count, np.int32)
    for book in range(len(used)):
        own = centres[firsts[book] : firsts[book] + used[book]]
        for t in range(count):
            for d in range(edges[book + 1] - edges[book]):
                part[d, t] = frames[t, edges[book] + d]
        products = np.dot(own, part)
        best[:] = -np.inf
        for code in range(len(own)):
            half_square = np.float32(0)
            for value in own[code]:
                half_square += value * value / np.float32(2)
            for t in range(count):
                nearness = products[code, t] - half_square
                chosen[t] = np.int32(code) if nearness > best[t] else chosen[t]
                best[t] = max(nearness, best[t])
        for t in range(count):
            codes[t, book] = firsts[book] + chosen[t]
    return codes


@jit()
def move_to_means(
    frames: np.ndarray,
    codes: np.ndarray,
    centres: np.ndarray,
    frames_of_code: np.ndarray,
    edges: np.ndarray,
) -> None:
    """Each code stays the mean of all the frames that it has been given."""
    for t in range(len(codes)):
        for book in range(codes.shape[1]):
            code = codes[t, book]
            frames_of_code[code] += 1
            for d in range(edges[book + 1] - edges[book]):
                error = frames[t, edges[book] + d] - centres[code, d]
                centres[code, d] += error / frames_of_code[code]


@jit()
def all_pairs(keys: np.ndarray, step: int) -> np.ndarray:
    features = np.empty((len(keys), len(keys)), np.int64)
    for first in range(len(keys)):
        for second in range(len(keys)):
            features[first, second] = pair_key(keys[first], keys[second], step)
    return features.ravel()
