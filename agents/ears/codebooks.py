"""Codebooks that grow from what one learner has heard so far.

A code keeps its name as it moves, so what a memory has learned about it stays useful.
"""

import math
import operator
from typing import Any, Self, cast

import numpy as np

from firstwords.agents.ears import codebooks_kernel as kernel
from firstwords.agents.ears.ear import Ear, recoded
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import keys_of
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.cooccurrence import count_features
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.speech.coding import Coding
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.front_end import Speech
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import Passage, Utterance

FRAMES_A_CODE = 10  # about a phone. Fewer new codes were worse on sentences.
_MOST_CANDIDATES = 500  # frames of one utterance
_LEARNED = ("heard", "centres", "frames_of_code", "used")


class Codebooks(Ear):
    """`centres` has a row for each code, of which each codebook has the first `used` so far.

    Codebooks that were fitted beforehand are kept here too, and never change.
    """

    def __init__(self, coding: Coding) -> None:
        self.coding = coding
        self.heard = 0
        self.centres = np.zeros((sum(coding.sizes), max(coding.widths)), np.float32)
        self.frames_of_code = np.zeros(sum(coding.sizes), np.int64)
        self.used = np.zeros(len(coding.sizes), np.int64)
        self._firsts = np.cumsum([0, *coding.sizes])  # each codebook's first code
        self._edges = np.cumsum([0, *coding.widths])  # and its first number of a frame
        self._steps = np.array(coding.lags, np.int64) * len(coding.sizes)
        self._names = coding.names
        self._keys = keys_of(self._names)
        for book, centres in enumerate(coding.fitted):
            self._add(book, centres)

    def state(self) -> dict[str, Any]:
        """As plain data, for `from_state`."""
        learned = {name: getattr(self, name) for name in _LEARNED}
        return {"coding": vars(self.coding).copy(), **learned}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        codebooks = cls(Coding(**state["coding"]))
        vars(codebooks).update({name: state[name] for name in _LEARNED})
        return codebooks

    def codes(self, frames: np.ndarray) -> np.ndarray:
        """Frames x codebooks: the nearest code. There are none until something has been heard."""
        return kernel.nearest(frames, self.centres, self.used, self._firsts, self._edges)

    def book(self, number: int) -> np.ndarray:
        """The centres of one codebook, so far."""
        first = self._firsts[number]
        return self.centres[first : first + self.used[number], : self.coding.widths[number]]

    def hear(self, utterance: Utterance) -> Utterance:
        if not self._is_to_code(utterance.coding):
            return utterance
        return self._with_codes(utterance, self.codes(utterance.speech.frames))

    def learn(self, utterance: Utterance) -> Utterance:
        if not self._is_to_code(utterance.coding):
            return utterance
        return self._with_codes(utterance, self._learn(utterance.speech.frames))

    def learn_passage(self, passage: Passage) -> Passage:
        if not self._is_to_code(passage.encodings[0].coding):
            return passage
        speech = _SpeechOf(passage)
        codes = [self._learn(speech[turn].frames).ravel() for turn in range(len(passage))]
        offsets = np.cumsum([0, *map(len, codes)])
        symbols = Symbols(self._names, np.concatenate([np.zeros(0, np.int32), *codes]), offsets)
        vars(symbols)["keys"] = self._keys  # which are slow to work out again
        encoding = Encoding(
            symbols, self.coding.lags, False, len(self.used), frames=cast(Frames, speech)
        )
        return recoded(passage, encoding)

    def _learn(self, frames: np.ndarray) -> np.ndarray:
        """Gives the codes of these frames."""
        if self.coding.fitted:
            return self.codes(frames)
        self.heard += 1
        for book, size in enumerate(self.coding.sizes):
            if room := size - self.used[book]:
                self._grow(book, frames[:, self._edges[book] : self._edges[book + 1]], room)
        codes = self.codes(frames)
        kernel.move_to_means(frames, codes, self.centres, self.frames_of_code, self._edges)
        return codes

    def _grow(self, book: int, frames: np.ndarray, room: int) -> None:
        """Each new code is the frame that most lessens the utterance's squared error."""
        from scipy.spatial.distance import cdist

        wanted = min(room, math.ceil(len(frames) / FRAMES_A_CODE))
        frames = frames[:: math.ceil(len(frames) / _MOST_CANDIDATES)]
        distances = cdist(frames, frames, "sqeuclidean")
        errors = cdist(frames, self.book(book), "sqeuclidean").min(axis=1, initial=np.inf)
        for _ in range(wanted):
            if not errors.any():
                return
            chosen = np.minimum(distances, errors).sum(axis=1).argmin()
            errors = np.minimum(errors, distances[chosen])
            self._add(book, frames[[chosen]])

    def _add(self, book: int, centres: np.ndarray) -> None:
        first = self._firsts[book] + self.used[book]
        self.centres[first : first + len(centres), : centres.shape[1]] = centres
        self.used[book] += len(centres)

    def _with_codes(self, utterance: Utterance, codes: np.ndarray) -> Utterance:
        symbols = self._keys[codes.ravel()]
        features, counts, _ = count_features(
            symbols, np.array([0, len(symbols)]), self._steps, False
        )
        return utterance.heard_as(symbols, features, counts)

    def _is_to_code(self, coding: Coding | None) -> bool:
        """False if it has its symbols. Those of other codebooks would mean something else."""
        if coding is None or (coding is self.coding and coding.fitted):
            return False
        if coding.fitted:
            if not _same(coding.fitted, self.coding.fitted):
                raise InputError(
                    "This memory learned with other codebooks than those that were fitted here. "
                    "Set encoder.codebooks_from to heard, and it will go on with its own."
                )
            return False
        if coding is not self.coding and coding != self.coding:
            raise InputError(
                f"This memory learned with {_settings(self.coding)}, and is now to hear "
                f"{_settings(coding)}. Give the encoder the settings that it had."
            )
        return True

    def all_features(self) -> np.ndarray:
        """Every pair of codes that it could ever give."""
        books = np.split(self._keys, self._firsts[1:-1])
        pairs = [kernel.all_pairs(keys, step) for keys in books for step in self._steps]
        return np.concatenate(pairs)


class _SpeechOf:
    """The frames of a passage, by turn."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage

    def __getitem__(self, turn: int) -> Speech:
        passage = self._passage
        frames: Any = passage.encodings[passage.noise[turn]].frames
        return frames[passage.rows[turn]]


def _same(books: tuple[np.ndarray, ...], others: tuple[np.ndarray, ...]) -> bool:
    if len(books) != len(others):
        return False
    return all(map(operator.is_, books, others)) or all(map(np.array_equal, books, others))


def _settings(coding: Coding) -> str:
    return prose(
        f"codebooks {list(coding.sizes)} and lags {list(coding.lags)}, on frames of "
        f"{sum(coding.widths)} numbers from {coding.front_end}"
    )
