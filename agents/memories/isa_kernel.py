"""The compiled loops of ISA and RI. The tests hold a plain version of equation 2."""

import numpy as np

from firstwords.agents.memories.lanes import (
    LANES,
    LINE,
    load,
    multiply_add,
    prefetch,
    spread,
    store,
)
from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.cooccurrence import scramble

# Below this m, the history term is lost in float32's rounding of the signature term.
NEGLIGIBLE = 1e-6
PADDING = 64  # rows of H are a multiple of this long, and so of LANES on any processor

_compiled = jit(fastmath=True, error_model="numpy")
_inlined = jit(fastmath=True, error_model="numpy", inline="always")
_at = np.uint64  # spares an index the check for a negative value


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

    Reading histories is the cost, so two neighbouring targets share one pass over them. A pair
    never spans utterances, so the rounding is the same however many are heard at once. A target
    that is left over is paired with itself, and its second update changes nothing.
    """
    # For each target of a pair, the weights of the words that the pair can see, from `low` on.
    span = 2 * window + 2
    of_history, of_signature = np.zeros((2, span), np.float32), np.zeros((2, span), np.float32)
    sources, weights = np.zeros(span, np.int64), np.zeros((span, 2), np.float32)
    start, position, heard, backwards = 0, offsets[0] - waiting, offsets[0], False
    for u in range(len(breaks)):
        now += 1
        end = offsets[u + 1]
        ready = end if breaks[u] else end - window
        while position < ready:
            size, low = min(2, ready - position), max(start, position - window)
            pair = rows[position], rows[position + size - 1]
            for t in pair:
                if gamma < 1 and written[t] < now:
                    _scale(H, t, gamma ** float(now - written[t]))
                    written[t] = now
            of_history[:], of_signature[:], borrowed = 0, 0, 0.0
            for i in range(size):
                here, own = position + i, 1.0
                heard = _count(frequency, rows, heard, min(here + window + 1, end))
                # From the right, since a word as its own context scales all that came before.
                for other in range(heard - 1, max(start, here - window) - 1, -1):
                    c = _at(rows[_at(other)])
                    rate = impact * own * (other != here) * (not stopped[c])
                    m = _m(m_at, frequency[c])
                    borrowed += m
                    of_signature[i, _at(other - low)] = rate * (1 - m)
                    if c == _at(rows[_at(here)]):
                        own += rate * m
                    else:
                        kept = 1.0 if gamma == 1 else gamma ** float(now - written[c])
                        of_history[i, _at(other - low)] = rate * m * kept
                of_history[i, _at(here - low)] = own
            # The second target reads the first one's signatures, so those go in before the pass.
            context, own = rows[low:heard], of_history[0, position - low]
            _add_signatures(H[pair[0]], places, context, of_signature[0], 1 / own)
            if borrowed:
                n, link = _terms(context, of_history, pair[0], sources, weights)
                coming = rows[min(heard, len(rows) - 1)], rows[min(heard + 1, len(rows) - 1)]
                _mix(H, pair, sources[:n], weights, link if size == 2 else 1, coming, backwards)
                backwards = not backwards  # so as to start with what is still in the cache
            _add_signatures(H[pair[1]], places, context, of_signature[1], 1)
            position += size
        heard = _count(frequency, rows, heard, end)
        if breaks[u]:
            start = heard
    return max(start, position - window), heard - position


@_inlined
def _count(frequency: np.ndarray, rows: np.ndarray, start: int, end: int) -> int:
    for position in range(start, end):
        frequency[_at(rows[_at(position)])] += 1
    return end


@_inlined
def _m(m_at: np.ndarray, count: int) -> float:
    """Without a branch on the count, which the processor could not predict."""
    return m_at[_at(min(count, len(m_at) - 1))] * (count < len(m_at)) if len(m_at) else 0.0


@_inlined
def _add_signatures(
    h: np.ndarray, places: np.ndarray, context: np.ndarray, steps: np.ndarray, scale: float
) -> None:
    for p in range(len(context)):
        c, step = _at(context[p]), np.float32(steps[p] * scale)
        if step:
            for s in range(places.shape[1] // 2):
                h[places[c, 2 * s]] += step
                h[places[c, 2 * s + 1]] -= step


@_inlined
def _terms(
    context: np.ndarray,
    of_history: np.ndarray,
    first: int,
    sources: np.ndarray,
    weights: np.ndarray,
) -> tuple[int, float]:
    """List the histories that either target needs in `sources`, with their two `weights`.

    Returns their number, and the weight that the second target gives the first one's new history.
    """
    n, link = 0, 0.0
    for p in range(len(context)):
        c, a, b = context[p], of_history[0, p], of_history[1, p]
        link += b * np.float32(c == first)
        b *= np.float32(c != first)
        sources[_at(n)], weights[_at(n), 0], weights[_at(n), 1] = c, a, b
        n += a + b > 0
    return n, link


@_inlined
def _mix(
    H: np.ndarray,
    pair: tuple[int, int],
    sources: np.ndarray,
    weights: np.ndarray,
    link: float,
    coming: tuple[int, int],
    backwards: bool,
) -> None:
    """Replace a pair of histories by their weighted sums, and fetch the `coming` ones meanwhile."""
    d = H.shape[1]
    k, step = (d - LANES, -LANES) if backwards else (0, LANES)
    for _ in range(d // LANES):
        for line in range(0, LANES, LINE):
            prefetch(H, coming[0] * d + k + line)
            prefetch(H, coming[1] * d + k + line)
        first = second = spread(0)
        for i in range(len(sources)):
            h = load(H, sources[i] * d + k)
            first = multiply_add(spread(weights[i, 0]), h, first)
            second = multiply_add(spread(weights[i, 1]), h, second)
        store(H, pair[0] * d + k, first)
        store(H, pair[1] * d + k, multiply_add(spread(link), first, second))
        k += step


@_compiled
def _scale(H: np.ndarray, row: int, factor: float) -> None:
    h = H[row]
    for k in range(len(h)):
        scaled = h[k] * np.float32(factor)
        h[k] = 0 if abs(scaled) < 1e-25 else scaled  # denormals are many times slower


@jit(fastmath={"reassoc", "contract"})  # NaN must get through
def lengths(H: np.ndarray, rows: np.ndarray) -> np.ndarray:
    squares = np.empty(len(rows))
    for i in range(len(rows)):
        total = np.float32(0)
        h = H[rows[i]]
        for k in range(len(h)):
            total += h[k] * h[k]
        squares[i] = total
    return np.sqrt(squares)
