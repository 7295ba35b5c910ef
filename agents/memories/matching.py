"""The best match of each stored fragment anywhere in an utterance, by dynamic time warping.

With c[i, t] the cosine of frame i of a fragment and frame t of the utterance,

    D[0, t] = c[0, t]
    D[i, t] = max(c[i, t] + D[i-1, t-1],  c[i, t] + D[i-1, t-2],  2 c[i, t] + D[i-2, t-1])

so the slope stays between 1/2 and 2, and the first n frames match by max_t D[n-1, t] / n. One
pass therefore scores a fragment at several lengths. Each lane of a vector has a fragment of its
own. Frames are small whole numbers, which makes every sum exact: a match is the same whatever else
was matched with it, and on any processor. It also lets one float32 carry two cosines, as two
digits in base 4096, which halves the products.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from firstwords.agents.memories.lanes import (
    LANES,
    add,
    aligned,
    larger,
    load,
    multiply_add,
    spread,
    store,
)
from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.speech.front_end import Speech

STEP = 0.02  # seconds: finer frames are averaged to about this
WIDEST = 96  # dimensions: wider frames are projected to this many
UNIT = 40  # the length of a frame; under 45 after rounding, so a product is within _BASE / 2
_BASE = np.float32(4096)
_NO_PATH = np.float32(-1e9)
_ROUNDS = np.float32(3 * 2**22)  # a float32 of this size has no fraction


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


class Bank(NamedTuple):
    """Fragments, the longest first, in blocks of LANES that are matched side by side."""

    order: np.ndarray  # the number that each had as it was given
    sizes: np.ndarray  # in frames
    frames: np.ndarray  # blocks x frames x dimensions x LANES


def bank(fragments: Sequence[np.ndarray], width: int) -> Bank:
    sizes = np.array([len(fragment) for fragment in fragments], np.int64)
    order = np.argsort(-sizes, kind="stable")
    blocks = -(-len(fragments) // LANES)
    padded = np.zeros((blocks * LANES, sizes.max(initial=0), width), np.int8)
    for place, number in enumerate(order.tolist()):
        padded[place, : sizes[number]] = fragments[number]
    by_lane = padded.reshape(blocks, LANES, *padded.shape[1:]).transpose(0, 2, 3, 1)
    return Bank(order, sizes[order], np.ascontiguousarray(by_lane))


def best_matches(
    frames: np.ndarray, fragments: Bank, lengths: np.ndarray, with_ends: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Fragments x lengths: the mean cosine of the best match and, if asked, its last frame.

    All frames must come from `unit_frames`. A fragment that is shorter than a length is matched
    whole. A match is 0 if it would be less, or if the utterance is too short for it.
    """
    best = np.zeros((len(fragments.order), len(lengths)), np.float32)
    ends = np.zeros(best.shape, np.int32)
    _match_blocks(frames, *fragments, lengths, with_ends, best, ends)
    return best, ends


@jit()
def _match_blocks(
    frames: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    blocks: np.ndarray,
    lengths: np.ndarray,
    with_ends: bool,
    best: np.ndarray,
    ends: np.ndarray,
) -> None:
    T, width = frames.shape
    heard = np.zeros((-(-T // 4) * 2, width), np.float32)  # a row has two frames
    for t in range(T):
        for d in range(width):
            heard[t // 2, d] += frames[t, d] * (_BASE if t % 2 else 1)
    # The latest three rows of D. Two columns stand for what lies before the start.
    row_size = (2 * len(heard) + 2) * LANES
    row, above, two_above = aligned(row_size), aligned(row_size), aligned(row_size)
    frame = aligned(width * LANES)
    tops = aligned(LANES)
    for block in range(len(blocks)):
        first = block * LANES
        own_sizes = sizes[first : first + LANES]
        # A path may start at any frame, which is as if row -1 were all 0.
        row[:] = 0
        above[:] = _NO_PATH
        for n in range(1, min(own_sizes[0], lengths[-1]) + 1):
            row, above, two_above = two_above, row, above
            stored = blocks[block, n - 1].reshape(-1)
            for k in range(len(frame)):
                frame[k] = stored[k]
            _next_row(frame, heard, row, above, two_above)
            if n == 1:
                above[:] = _NO_PATH  # no path skips the first frame
            if n < own_sizes[-1] and n not in lengths:
                continue
            _greatest(row, T, tops)
            for lane in range(len(own_sizes)):
                for k in range(len(lengths)):
                    if min(lengths[k], own_sizes[lane]) == n and tops[lane] >= 0:
                        best[order[first + lane], k] = np.float64(tops[lane]) / (n * UNIT**2)
                        if with_ends:
                            ends[order[first + lane], k] = _last_with(row, T, lane, tops[lane])


@jit()
def _next_row(
    frame: np.ndarray, heard: np.ndarray, row: np.ndarray, above: np.ndarray, two_above: np.ndarray
) -> None:
    """Four cells at a time, so that the sums of products need not wait for each other."""
    store(row, 0, spread(_NO_PATH))
    store(row, LANES, spread(_NO_PATH))
    for pair in range(0, len(heard), 2):
        one = other = spread(0)
        for d in range(heard.shape[1]):
            values = load(frame, d * LANES)
            one = multiply_add(values, spread(heard[pair, d]), one)
            other = multiply_add(values, spread(heard[pair + 1, d]), other)
        _two_cells(one, 2 * pair, row, above, two_above)
        _two_cells(other, 2 * pair + 2, row, above, two_above)


@jit(inline="always")
def _two_cells(
    both: Any, t: int, row: np.ndarray, above: np.ndarray, two_above: np.ndarray
) -> None:
    late = add(multiply_add(both, spread(1 / _BASE), spread(_ROUNDS)), spread(-_ROUNDS))
    early = multiply_add(late, spread(-_BASE), both)
    _cell(early, t, row, above, two_above)
    _cell(late, t + 1, row, above, two_above)


@jit(inline="always")
def _cell(c: Any, t: int, row: np.ndarray, above: np.ndarray, two_above: np.ndarray) -> None:
    before = (t + 1) * LANES  # where frame t - 1 stands
    one_step = larger(load(above, before), load(above, before - LANES))
    store(row, before + LANES, add(c, larger(one_step, add(load(two_above, before), c))))


@jit(inline="always")
def _greatest(row: np.ndarray, T: int, tops: np.ndarray) -> None:
    top = spread(_NO_PATH)
    for t in range(T):
        top = larger(load(row, (t + 2) * LANES), top)
    store(tops, 0, top)


@jit(inline="always")
def _last_with(row: np.ndarray, T: int, lane: int, value: float) -> int:
    t = T - 1
    while row[(t + 2) * LANES + lane] != value:
        t -= 1
    return t
