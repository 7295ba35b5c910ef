"""The compiled loops of the NMF memory. The tests hold a plain dense version.

W_ij v_i / (Wh)_i is unchanged when a row of W is scaled. So rows can be scaled into float32's
range, and a row need not be decayed until it is next written.

Python calls each loop, since numba would compile a loop again within each kernel that called it.
"""

import numpy as np

from firstwords.agents.memories.lanes import (
    FOLDED,
    LANES,
    add_folded,
    aligned,
    divide,
    load,
    multiply_add,
    prefetch,
    spread,
    total,
    transpose,
)
from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.cooccurrence import scramble

# A product of two of these is still a normal float32. Denormals are many times slower.
_SMALL = 1e-18
_FAINT = 1e-140  # what forgetting never goes below, so that no ratio is 0 / 0

_AHEAD = 16  # rows of K lie all over memory, so each is asked for this many rows early

_compiled = jit(fastmath=True, error_model="numpy")


@_compiled
def start_row(row: np.ndarray, key: int, seed: int, prior: float) -> None:
    """Uniform(0, 2 * prior), from the seed and the feature's key alone."""
    bits = scramble(np.uint64(key) + scramble(np.uint64(seed)))
    low, high = np.uint32(bits), np.uint32(bits >> np.uint64(32))
    for j in range(len(row)):
        # MurmurHash3's finaliser, whose 32-bit products vectorise.
        x = np.uint32(low + np.uint32(j) * np.uint32(0x9E3779B9))
        x = np.uint32(np.uint32(x ^ (x >> np.uint32(16)) ^ high) * np.uint32(0x85EBCA6B))
        x = np.uint32(np.uint32(x ^ (x >> np.uint32(13))) * np.uint32(0xC2B2AE35))
        x = np.uint32(x ^ (x >> np.uint32(16)))
        row[j] = (np.int32(x >> np.uint32(1)) + 0.5) * (prior / 2**30)


@jit(inline="always")
def _ask_early(K: np.ndarray, rows: np.ndarray, i: int) -> None:
    r = K.shape[1]
    soon = max(rows[min(i + _AHEAD, len(rows) - 1)], 0)
    for j in range(0, r + 7, 8):
        prefetch(K, soon * r + j)


@_compiled
def read_rows(
    K: np.ndarray, rows: np.ndarray, keys: np.ndarray, columns: np.ndarray, seed: int, prior: float
) -> np.ndarray:
    """These columns of K's rows, or of their starting values where `rows` is -1."""
    found = np.empty((len(rows), len(columns)))
    fresh = np.empty(K.shape[1])
    for i in range(len(rows)):
        _ask_early(K, rows, i)
        if rows[i] < 0:
            start_row(fresh, keys[i], seed, prior)
        row = fresh if rows[i] < 0 else K[rows[i]]
        for j in range(len(columns)):
            found[i, j] = row[np.uint64(columns[j])]
    return found


@_compiled
def _tiled(
    K: np.ndarray, rows: np.ndarray, keys: np.ndarray, scale: np.ndarray, seed: int, prior: float
) -> np.ndarray:
    """These rows of W as float32, each scaled to sum to 1: tiles x padded columns x LANES."""
    r = K.shape[1]
    tiles, width = -(-len(rows) // LANES), -(-r // FOLDED) * FOLDED
    W = aligned(tiles * width * LANES)
    fresh, scaled = np.empty(r), np.ones((LANES, width), np.float32)
    for t in range(tiles):
        for lane in range(min(LANES, len(rows) - t * LANES)):
            i = t * LANES + lane
            _ask_early(K, rows, i)
            if rows[i] < 0:
                start_row(fresh, keys[i], seed, prior)
            row, mass = fresh if rows[i] < 0 else K[rows[i]], 0.0
            for j in range(r):
                mass += row[j] * scale[j]
            factor, target = 1 / mass, scaled[lane]
            for j in range(r):
                target[j] = row[j] * scale[j] * factor + _SMALL
        for lane in range(0, LANES, FOLDED):
            for j in range(0, width, FOLDED):
                transpose(scaled, lane * width + j, width, W, (t * width + j) * LANES + lane)
    return W


def infer(
    K: np.ndarray,
    rows: np.ndarray,
    keys: np.ndarray,
    v: np.ndarray,
    scale: np.ndarray,
    gain: np.ndarray,
    iterations: int,
    seed: int,
    prior: float,
) -> np.ndarray:
    """Repeat h_j <- h_j gain_j sum_i W_ij v_i / (Wh)_i, where W_ij = K_ij scale_j."""
    return _iterate(_tiled(K, rows, keys, scale, seed, prior), v, gain, iterations)


@_compiled
def _iterate(W: np.ndarray, v: np.ndarray, gain: np.ndarray, iterations: int) -> np.ndarray:
    r = len(gain)
    tile = -(-r // FOLDED) * FOLDED * LANES
    tiles = len(W) // tile
    counts = np.zeros(tiles * LANES, np.float32)  # rows that only fill the last tile count for 0
    for i in range(len(v)):
        counts[i] = v[i]
    h = np.ones(r, np.float32)  # any even start gives the same first step
    sums = aligned(r * FOLDED)
    t, step = 0, 1
    for _ in range(iterations if tiles else 0):
        sums[:] = 0
        Wh = spread(0)
        for j in range(r):
            Wh = multiply_add(load(W, t * tile + j * LANES), spread(h[j]), Wh)
        for _ in range(tiles - 1):
            ratio = divide(load(counts, t * LANES), Wh)
            # One loop finishes this tile, which is in the first-level cache, and starts the next.
            here, ahead = t * tile, (t + step) * tile
            Wh = spread(0)
            for j in range(r):
                add_folded(sums, j * FOLDED, load(W, here + j * LANES), ratio)
                Wh = multiply_add(load(W, ahead + j * LANES), spread(h[j]), Wh)
            t += step
        ratio = divide(load(counts, t * LANES), Wh)
        for j in range(r):
            add_folded(sums, j * FOLDED, load(W, t * tile + j * LANES), ratio)
        step = -step  # the way back starts with the tiles that are still in that cache
        for j in range(r):
            h[j] = max(h[j] * gain[j] * total(sums, j * FOLDED), _SMALL)
    return h.astype(np.float64)


def learn(
    K: np.ndarray,
    written: np.ndarray,
    mass: np.ndarray,
    rows: np.ndarray,
    keys: np.ndarray,
    v: np.ndarray,
    sounds: int,
    known: int,
    now: int,
    gamma: float,
    iterations: int,
    seed: int,
    prior: float,
) -> None:
    """K <- gamma K + W_ij h_j v_i / (Wh)_i, on these rows and on the column sums in `mass`.

    The first `sounds` rows are acoustic, and rows from `known` on are new.
    """
    _start_rows(K, rows, keys, known, seed, prior)
    scale = 1 / (mass[0] + mass[1])
    share = scale * infer(K, rows, keys, v, scale, np.ones(len(scale)), iterations, seed, prior)
    mass *= gamma
    mass += _FAINT
    mass[0] += _add_shares(K, written, rows[:sounds], v[:sounds], share, now, gamma)
    mass[1] += _add_shares(K, written, rows[sounds:], v[sounds:], share, now, gamma)


@_compiled
def _start_rows(
    K: np.ndarray, rows: np.ndarray, keys: np.ndarray, known: int, seed: int, prior: float
) -> None:
    for i in range(len(rows)):
        if rows[i] >= known:
            start_row(K[rows[i]], keys[i], seed, prior)


@_compiled
def _add_shares(
    K: np.ndarray,
    written: np.ndarray,
    rows: np.ndarray,
    v: np.ndarray,
    share: np.ndarray,
    now: int,
    gamma: float,
) -> np.ndarray:
    """Gives what each column has gained."""
    r = K.shape[1]
    added = np.zeros(r)
    for i in range(len(rows)):
        row, Wh = np.uint64(rows[i]), 0.0
        for j in range(r):
            Wh += K[row, j] * share[j]
        kept = 1.0 if gamma == 1 else gamma ** float(now - written[row])
        written[row] = now
        ratio = v[i] / Wh
        for j in range(r):
            increment = K[row, j] * share[j] * ratio
            K[row, j] = K[row, j] * kept + increment + _FAINT
            added[j] += increment
    return added
