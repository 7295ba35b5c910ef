"""Counts of symbols and of lagged pairs of symbols: the H and C of HAC."""

import numpy as np

from firstwords.encoders.basics.kernels import jit


@jit(inline="always")
def scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64's finaliser: every bit of the result depends on every bit given."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@jit()
def pair_key(first: int, second: int, step: int) -> np.int64:
    bits = scramble(scramble(np.uint64(first) + np.uint64(step)) + np.uint64(second))
    return np.int64(bits >> np.uint64(1))


@jit()
def count_features(
    keys: np.ndarray, offsets: np.ndarray, steps: np.ndarray, singles: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each utterance's distinct features, in order of first occurrence, with their counts."""
    kinds = len(steps) + singles
    features = np.empty(len(keys) * kinds, np.int64)
    counts = np.empty(len(features), np.float32)
    starts = np.zeros(len(offsets), np.int64)
    n = 0
    for u in range(len(offsets) - 1):
        said = keys[offsets[u] : offsets[u + 1]]
        size = 4
        while size < 2 * kinds * len(said):
            size *= 2
        places = np.full(size, -1, np.int64)  # an open hash table into `features`
        for kind in range(kinds):
            step = steps[kind] if kind < len(steps) else 0
            for t in range(len(said) - step):
                feature = pair_key(said[t], said[t + step], step) if step else said[t]
                slot = feature & (size - 1)
                while places[slot] >= 0 and features[places[slot]] != feature:
                    slot = (slot + 1) & (size - 1)
                if places[slot] < 0:
                    places[slot], features[n], counts[n] = n, feature, 0
                    n += 1
                counts[places[slot]] += 1
        starts[u + 1] = n
    return features[:n], counts[:n], starts
