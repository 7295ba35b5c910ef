"""Word spaces that keep plain counts of neighbours, and do their work when they are read."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from firstwords.agents.memories.index import Index, grown
from firstwords.agents.memories.wordspace import WordSpace
from firstwords.agents.memory import Load
from firstwords.encoders.basics.kernels import jit


class Counting(WordSpace):
    deterministic = True
    # Whether a neighbour counts for 1 / distance.
    by_distance: ClassVar[bool] = False

    saved_state = (*WordSpace.saved_state, "pairs", "counts", "written")

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.pairs = Index()  # of earlier row << 32 | later row
        self.counts = np.zeros(0)
        self.written = np.zeros(0, np.int64)  # when each count was last decayed
        self._gamma = 1.0 - getattr(self.options, "forgetting", 0)
        self._space: Any = None

    @abstractmethod
    def _fit(self, follows: sparse.csr_array) -> Any:
        """The space that `follows[earlier, later]` gives."""

    @abstractmethod
    def _vectors(self, space: Any, rows: np.ndarray) -> np.ndarray: ...

    def _hear(self, rows: np.ndarray, offsets: np.ndarray, breaks: np.ndarray) -> None:
        window = self.options.window
        keys, distances, times, start = _pairs(rows, offsets, breaks, window, self.frequency)
        places = self.pairs.add(keys)
        self.counts = grown(self.counts, len(self.pairs))
        self.written = grown(self.written, len(self.pairs))
        # Whole multiples of 1 / distance add exactly, so the order of the input leaves no trace.
        weights = np.round(720720 / distances) if self.by_distance else np.ones(len(keys))
        _tally(self.counts, self.written, places, weights, self.heard + times, self._gamma)
        self.recent = rows[max(start, len(rows) - window) :].copy()
        self._space = None

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        if not len(self.pairs):
            return np.zeros((len(words), 1))
        if self._space is None:
            keys, n = self.pairs.keys, len(self.pairs)
            counts = self.counts[:n] * self._gamma ** (self.heard - self.written[:n])
            follows = sparse.csr_array(
                (counts, (keys >> 32, keys & 0xFFFFFFFF)), (len(self.words),) * 2
            )
            self._space = self._fit(follows)
        rows = self.rows_of(words)
        found = self._vectors(self._space, rows[rows >= 0])
        vectors = np.zeros((len(words), found.shape[1]))
        vectors[rows >= 0] = found
        return vectors

    def bytes_needed(self, load: Load) -> int:
        return 100 * min(load.words**2, load.entries)


@jit()
def _pairs(
    rows: np.ndarray, offsets: np.ndarray, breaks: np.ndarray, window: int, frequency: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Each new word with each word in the window before it, and where the last stretch starts."""
    keys = np.empty(len(rows) * window, np.int64)
    distances, times = np.empty_like(keys), np.empty_like(keys)
    n = start = 0
    for u in range(len(breaks)):
        for later in range(offsets[u], offsets[u + 1]):
            frequency[rows[later]] += 1
            for earlier in range(max(start, later - window), later):
                keys[n], distances[n], times[n] = (
                    rows[earlier] << 32 | rows[later],
                    later - earlier,
                    u + 1,
                )
                n += 1
        if breaks[u]:
            start = offsets[u + 1]
    return keys[:n], distances[:n], times[:n], start


@jit()
def _tally(
    counts: np.ndarray,
    written: np.ndarray,
    places: np.ndarray,
    weights: np.ndarray,
    times: np.ndarray,
    gamma: float,
) -> None:
    for i in range(len(places)):
        if gamma < 1:
            counts[places[i]] *= gamma ** float(times[i] - written[places[i]])
        counts[places[i]] += weights[i]
        written[places[i]] = times[i]
