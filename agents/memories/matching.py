"""The best match of each stored fragment anywhere in an utterance, by dynamic time warping.

With c[i, t] the cosine of frame i of a fragment and frame t of the utterance,

    D[0, t] = c[0, t]
    D[i, t] = max(c[i, t] + D[i-1, t-1],  c[i, t] + D[i-1, t-2],  2 c[i, t] + D[i-2, t-1])

so the slope stays between 1/2 and 2, and the first n frames match by max_t D[n-1, t] / n. One
pass therefore scores a fragment at several lengths. No cell needs its own row, so a row is a few
vector instructions. Frames are small whole numbers, which makes every sum exact: a match is the
same whatever else was matched with it, and whichever BLAS did the work. It also lets one
float32 carry two cosines, as two digits in base 4096, which halves the matrix product.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

import firstwords.encoders.cooccurrence  # noqa: F401 (it finds numba a cache)
from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.speech.front_end import Speech

STEP = 0.02  # seconds: finer frames are averaged to about this
WIDEST = 96  # dimensions: wider frames are projected to this many
UNIT = 40  # the length of a frame; under 45 after rounding, so a product is within _BASE / 2
_BASE = np.float32(4096)
_NO_PATH = np.float32(-1e9)
_CELLS = 50_000  # cosines at once: they must still be in the processor's cache when they are read


def pooled(step: float) -> int:
    """How many frames at this step make one that is matched."""
    return max(1, round(STEP / step))


def unit_frames(speech: Speech, seed: int) -> np.ndarray:
    """Frames as they are matched. Each dimension is standardised within the utterance alone."""
    group = pooled(speech.step)
    x = np.pad(speech.frames, ((0, -len(speech.frames) % group), (0, 0)), "edge").astype(float)
    x = x.reshape(-1, group, x.shape[1]).mean(axis=1)
    x = (x - x.mean(axis=0)) / (x.std(axis=0) + 1e-12) * speech.weights
    if x.shape[1] > WIDEST:
        x = x @ _projection(x.shape[1], seed)
    return np.rint(UNIT * x / (np.linalg.norm(x, axis=1, keepdims=True) + 1e-12)).astype(np.int8)


@lru_cache(maxsize=4)
def _projection(width: int, seed: int) -> np.ndarray:
    """Random orthogonal axes, which keep cosines roughly and owe nothing to any audio."""
    return np.linalg.qr(rng_for(seed, "projection").normal(size=(width, WIDEST)))[0]


def bank(fragments: Sequence[np.ndarray], width: int) -> tuple[np.ndarray, np.ndarray]:
    """The fragments end to end, and their offsets, as `best_matches` takes them."""
    joined = np.concatenate([np.zeros((0, width)), *fragments], dtype=np.float32)
    return joined, np.cumsum([0, *map(len, fragments)])


@jit(fastmath=True)
def best_matches(
    frames: np.ndarray, fragments: np.ndarray, offsets: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fragments x lengths: the mean cosine of the best match, and the frame at which it ends.

    All frames must come from `unit_frames`. Fragment f is `fragments[offsets[f]:offsets[f + 1]]`.
    One that is shorter than a length is matched whole. A match is 0 if it would be less, or if
    the utterance is too short for it.
    """
    count, T = len(offsets) - 1, len(frames)
    best = np.zeros((count, len(lengths)), np.float32)
    ends = np.zeros((count, len(lengths)), np.int32)
    if not T:
        return best, ends
    half = (T + 15) // 16 * 8  # whole vectors; what lies past T is never read
    heard = np.zeros((frames.shape[1], half), np.float32)
    for t in range(T):
        for d in range(frames.shape[1]):
            heard[d, t % half] += frames[t, d] * (_BASE if t >= half else 1)
    # Two rows and two columns of D stand for what lies before the start.
    D = np.full((lengths[-1] + 2, 2 * half + 2), _NO_PATH, np.float32)
    c = np.empty(2 * half, np.float32)
    group = max(1, _CELLS // (half * lengths[-1]))
    products = np.empty((group * lengths[-1], half), np.float32)
    for f in range(count):
        if f % group == 0:
            first, last = offsets[f], offsets[min(f + group, count)]
            np.dot(fragments[first:last], heard, products[: last - first])
        size = offsets[f + 1] - offsets[f]
        for i in range(size):
            _unpack(products[offsets[f] - first + i], c[:half], c[half:])
            if i == 0:
                for t in range(2 * half):
                    D[2, t + 2] = c[t]
            else:
                _warp(c, D[i + 2], D[i + 1], D[i])
        for k in range(len(lengths)):
            n = min(lengths[k], size)
            row, top = D[n + 1], np.int64(0)
            for t in range(T):  # the sum and its place in one integer, for one vector maximum
                top = max(top, (np.int64(row[t + 2]) << 24) + t)
            best[f, k], ends[f, k] = (top >> 24) / (n * UNIT**2), top & 0xFFFFFF
    return best, ends


@jit(fastmath=True, inline="always")
def _unpack(both: np.ndarray, early: np.ndarray, late: np.ndarray) -> None:
    for t in range(len(both)):
        high = np.rint(both[t] / _BASE)
        early[t], late[t] = both[t] - high * _BASE, high


@jit(fastmath=True, inline="always")
def _warp(c: np.ndarray, row: np.ndarray, above: np.ndarray, two_above: np.ndarray) -> None:
    for t in range(len(c)):
        row[t + 2] = c[t] + max(max(above[t + 1], above[t]), two_above[t + 1] + c[t])
