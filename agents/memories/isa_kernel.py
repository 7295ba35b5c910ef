"""The compiled loops of ISA and RI. The tests hold a plain version of equation 2."""

import numba
import numpy as np

from firstwords.agents.memories.lanes import LANES, load, multiply_add, prefetch, spread, store
from firstwords.encoders.cooccurrence import scramble

# Below this m, the history term is lost in float32's rounding of the signature term.
NEGLIGIBLE = 1e-6
PADDING = 2 * LANES  # the rows of H are a multiple of this long

_compiled = numba.njit(cache=True, fastmath=True, error_model="numpy")


@_compiled
def signatures(keys: np.ndarray, seed: int, dimensions: int, nonzeros: int) -> np.ndarray:
    """For each key, the distinct places of its signature: +1 at even entries, -1 at odd ones."""
    places = np.empty((len(keys), nonzeros), np.uint32)
    for k in range(len(keys)):
        state = scramble(np.uint64(keys[k]) + scramble(np.uint64(seed)))
        found = 0
        while found < nonzeros:
            state += np.uint64(0x9E3779B97F4A7C15)
            places[k, found] = (
                (scramble(state) >> np.uint64(32)) * np.uint64(dimensions)
            ) >> np.uint64(32)
            repeated = False
            for earlier in range(found):
                repeated |= places[k, earlier] == places[k, found]
            found += not repeated
    return places


@_compiled
def sum_signatures(places: np.ndarray, weights: np.ndarray, dimensions: int) -> np.ndarray:
    total = np.zeros(dimensions)
    for k in range(len(places)):
        for s in range(0, places.shape[1], 2):
            total[places[k, s]] += weights[k]
            total[places[k, s + 1]] -= weights[k]
    return total


@numba.njit(cache=True, fastmath=True, inline="always")
def _add_histories(
    H: np.ndarray, target: int, starts: np.ndarray, weights: np.ndarray, n: int, coming: int
) -> None:
    """Add n histories in one pass over the target, and fetch the row that is `coming` meanwhile."""
    d = H.shape[1]
    for k in range(0, d, 2 * LANES):
        prefetch(H, coming * d + k)
        prefetch(H, coming * d + k + LANES // 2)
        prefetch(H, coming * d + k + LANES)
        prefetch(H, coming * d + k + 3 * LANES // 2)
        low, high = load(H, target * d + k), load(H, target * d + k + LANES)
        for i in range(n):
            weight = spread(weights[i])
            low = multiply_add(weight, load(H, starts[i] + k), low)
            high = multiply_add(weight, load(H, starts[i] + k + LANES), high)
        store(H, target * d + k, low)
        store(H, target * d + k + LANES, high)


@_compiled
def hear(
    H: np.ndarray,
    places: np.ndarray,
    frequency: np.ndarray,
    stopped: np.ndarray,
    written: np.ndarray,
    rows: np.ndarray,
    offsets: np.ndarray,
    breaks: np.ndarray,
    waiting: int,
    now: int,
    window: int,
    impact: float,
    m_at: np.ndarray,
    gamma: float,
) -> tuple[int, int]:
    """h_t += impact (m h_c + (1 - m) s_c), for each target once its whole window is heard.

    `m_at[count]` is m, and 0 past its end. A history is decayed when it is next written.
    Returns where the words still within a window start, and how many of them are still waiting.
    """
    starts, weights = np.zeros(2 * window, np.int64), np.zeros(2 * window, np.float32)
    start, position = 0, offsets[0] - waiting
    heard = offsets[0]
    for u in range(len(breaks)):
        now += 1
        while True:
            if heard - position <= window and heard < offsets[u + 1]:
                frequency[rows[heard]] += 1
                heard += 1
                continue
            if heard - position <= window and (position == heard or not breaks[u]):
                break
            t = rows[position]
            if gamma < 1 and written[t] < now:
                _scale(H, t, gamma ** float(now - written[t]))
                written[t] = now
            n = 0
            for other in range(max(start, position - window), heard):
                c = rows[other]
                if other == position or stopped[c]:
                    continue
                m = m_at[frequency[c]] if frequency[c] < len(m_at) else 0.0
                if m and c != t:
                    kept = 1.0 if gamma == 1 else gamma ** float(now - written[c])
                    starts[n], weights[n] = c * H.shape[1], impact * m * kept
                    n += 1
                elif m:  # a word as its own context reads what the contexts so far have made it
                    if n:
                        _add_histories(H, t, starts, weights, n, t)
                    n = 0
                    _scale(H, t, 1 + impact * m)
                step = np.float32(impact * (1 - m))
                for s in range(0, places.shape[1], 2):
                    H[t, places[c, s]] += step
                    H[t, places[c, s + 1]] -= step
            if n:
                _add_histories(H, t, starts, weights, n, rows[min(heard, len(rows) - 1)])
            position += 1
        if breaks[u]:
            start = heard
    return max(start, position - window), heard - position


@_compiled
def _scale(H: np.ndarray, row: int, factor: float) -> None:
    h = H[row]
    for k in range(len(h)):
        scaled = h[k] * np.float32(factor)
        h[k] = 0 if abs(scaled) < 1e-25 else scaled  # denormals are many times slower


@numba.njit(cache=True, fastmath={"reassoc", "contract"})  # NaN must get through
def lengths(H: np.ndarray, rows: np.ndarray) -> np.ndarray:
    squares = np.empty(len(rows))
    for i in range(len(rows)):
        total = np.float32(0)
        h = H[rows[i]]
        for k in range(len(h)):
            total += h[k] * h[k]
        squares[i] = total
    return np.sqrt(squares)
