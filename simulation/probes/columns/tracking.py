"""Follow the acoustic columns through a run by their sparse changes, without snapshots."""

from typing import NamedTuple

import numpy as np

from firstwords.agents.memory import Columns, Load
from firstwords.simulation.probes.probe import Situation


class Change(NamedTuple):
    rows: np.ndarray
    before: np.ndarray
    after: np.ndarray


class Tracker:
    """`K` is rows x columns, up to a factor for each column; `totals` are its column sums.

    Its rows are the features of the whole stream and as many never-heard ones as make up the
    memory's own size, since equation 2 runs over those too.
    """

    def __init__(self, memory: Columns, situation: Situation) -> None:
        self._stream, self._encodings = situation.stream, situation.dataset.encodings
        if self._stream.scripted:
            heard = self._features_of(0, len(self._stream))
        else:  # a caregiver may come to say anything
            levels = [None, *self._stream.noise_levels]
            heard = np.concatenate([self._encodings[snr].sparse_counts[0] for snr in levels])
        self._features = np.unique(heard)
        self._heard = 0
        never = -1 - np.arange(max(0, memory.acoustic_size - len(self._features)))  # no key is < 0
        self.K = memory.acoustic_rows(np.concatenate([self._features, never]))
        self.totals = self.K.sum(axis=0)

    def _features_of(self, start: int, stop: int) -> np.ndarray:
        heard = [np.zeros(0, np.int64)]
        for row, snr in zip(
            self._stream.rows[start:stop], self._stream.snr[start:stop], strict=True
        ):
            features, _, starts = self._encodings[None if np.isnan(snr) else snr].sparse_counts
            heard.append(features[starts[row] : starts[row + 1]])
        return np.concatenate(heard)

    def catch_up(self, memory: Columns, heard: int) -> Change:
        rows = np.searchsorted(self._features, np.unique(self._features_of(self._heard, heard)))
        self._heard = heard
        change = Change(rows, self.K[rows], memory.acoustic_rows(self._features[rows]))
        self.K[rows] = change.after
        self.totals = self.totals + (change.after - change.before).sum(axis=0)
        return change


def tracker_bytes(memory: Columns, load: Load) -> int:
    return 16 * len(memory.column_mass()) * max(memory.acoustic_size, load.features)


def symmetric_kl(cross: np.ndarray) -> np.ndarray:
    """Equation 2 for every pair, from cross[a, b] = sum_i p_a,i log K_b,i."""
    own = np.diag(cross)
    return ((own[:, None] + own) - (cross + cross.T)).clip(0)
