"""Follow the acoustic columns through a run by their sparse changes, without snapshots."""

from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from firstwords.agents.ears.codebooks import Codebooks
from firstwords.agents.ears.ear import Ear
from firstwords.agents.ears.hearing import ear_for
from firstwords.agents.ears.word_finder import WordFinder
from firstwords.agents.memory import Columns, Load
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.utterance import encoded
from firstwords.simulation.probes.asked import once
from firstwords.simulation.probes.probe import Moment, Probe, Situation


class Change(NamedTuple):
    rows: np.ndarray
    before: np.ndarray
    after: np.ndarray
    totals_before: np.ndarray


class Tracker:
    """`K` is rows x columns, up to a factor for each column; `totals` are its column sums.

    Its rows are the features of the whole stream and as many never-heard ones as make up the
    memory's own size, since equation 2 runs over those too.
    """

    def __init__(self, memory: Any, situation: Situation) -> None:
        self._stream = situation.stream
        self._encodings = situation.dataset.encodings
        # An ear changes as it hears. So a copy follows the run, and gives the same features.
        self._ear = deepcopy(ear_for(memory, self._encodings[None].coding))
        self._features = np.unique(self._all_features())
        self._heard = 0
        never = -1 - np.arange(max(0, memory.acoustic_size - len(self._features)))  # no key is < 0
        self.K = memory.acoustic_rows(np.concatenate([self._features, never]))
        self.totals = self.K.sum(axis=0)
        self._latest: dict[Moment, Change] = {}

    @classmethod
    def for_probe(cls, probe: Probe, memory: Any) -> "Tracker":
        """Probes that look after the same utterances have one between them."""
        new = partial(cls, memory, probe.situation)
        if probe.options.unit != "utterances":
            return new()
        return once((cls, *probe.moments), new)

    def _all_features(self) -> np.ndarray:
        if self._stream.scripted:
            return self._features_of(0, len(self._stream), deepcopy(self._ear))
        # A caregiver may come to say anything.
        if isinstance(self._ear, WordFinder):
            raise InputError(
                "drift and clusters must know beforehand which words a learner can find, so they "
                "cannot follow one with words_from whose caregiver reacts."
            )
        if isinstance(self._ear, Codebooks) and self._encodings[None].is_uncoded:
            return self._ear.all_features()
        levels = [None, *self._stream.noise_levels]
        return np.concatenate([self._encodings[snr].all_counted[1] for snr in levels])

    def _features_of(self, start: int, stop: int, ear: Ear | None) -> np.ndarray:
        heard = [np.zeros(0, np.int64)]
        for row, snr in zip(
            self._stream.rows[start:stop], self._stream.snr[start:stop], strict=True
        ):
            utterance = encoded(self._encodings[None if np.isnan(snr) else snr], row, {})
            heard.append((ear.learn(utterance) if ear else utterance).features)
        return np.concatenate(heard)

    def catch_up(self, memory: Columns, moment: Moment) -> Change:
        """What has changed since the moment before."""
        if moment not in self._latest:
            self._latest = {moment: self._change(memory, moment.utterances)}
        return self._latest[moment]

    def _change(self, memory: Columns, heard: int) -> Change:
        features = np.unique(self._features_of(self._heard, heard, self._ear))
        rows = np.searchsorted(self._features, features)
        self._heard = heard
        change = Change(
            rows, self.K.take(rows, axis=0), memory.acoustic_rows(features), self.totals
        )
        self.K[rows] = change.after
        self.totals = self.totals + (change.after - change.before).sum(axis=0)
        return change


def tracker_bytes(memory: Columns, load: Load) -> int:
    return 16 * len(memory.column_mass()) * max(memory.acoustic_size, load.features)


def symmetric_kl(cross: np.ndarray) -> np.ndarray:
    """Equation 2 for every pair, from cross[a, b] = sum_i p_a,i log K_b,i."""
    own = np.diag(cross)
    return ((own[:, None] + own) - (cross + cross.T)).clip(0)
