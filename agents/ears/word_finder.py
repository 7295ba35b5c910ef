"""A segmenter as a learner's ear: the memory hears the words that it finds."""

from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from firstwords.agents.ears.ear import Ear, recoded
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import keys_of
from firstwords.encoders.cooccurrence import count_features
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import Passage, Utterance

if TYPE_CHECKING:
    from firstwords.agents.memory import Memory


class WordFinder(Ear):
    """An utterance is cut by what the segmenter knew before it. `lags` are those of the pairs."""

    def __init__(self, segmenter: "Memory", lags: Sequence[int] = (1, 2)) -> None:
        if not hasattr(segmenter, "word_boundaries"):
            raise InputError(
                f"words_from needs a segmenter, and {type(segmenter).__name__} has no method "
                "word_boundaries. Ours are segmenter, transitions, puddle and phocus."
            )
        if not segmenter.incremental:
            raise InputError("words_from needs a segmenter that learns one utterance at a time.")
        self.segmenter = segmenter
        self.lags = tuple(lags)
        self.heard = 0

    def hear(self, utterance: Utterance) -> Utterance:
        if not utterance.phonemes:
            return utterance
        words = self._words(utterance)
        symbols = keys_of(words)
        offsets = np.array([0, len(words)])
        features, counts, _ = count_features(symbols, offsets, np.array(self.lags, np.int64), True)
        return utterance.heard_as(symbols, features, counts, tuple(words))

    def learn(self, utterance: Utterance) -> Utterance:
        heard = self.hear(utterance)
        if utterance.phonemes:
            self._teach(utterance)
        return heard

    def learn_passage(self, passage: Passage) -> Passage:
        if not passage.encodings[0].vowels:
            return passage
        said = []
        for utterance in passage:
            said.append(self._words(utterance))
            self._teach(utterance)
        return recoded(passage, Encoding(Symbols.of(said), self.lags, words=True))

    def _teach(self, utterance: Utterance) -> None:
        self.segmenter.learn(utterance)
        self.heard += 1

    def _words(self, utterance: Utterance) -> list[str]:
        phonemes = utterance.phonemes
        edges = [0, *boundaries_found(self.segmenter, utterance), len(phonemes)]
        return ["".join(phonemes[start:stop]) for start, stop in pairwise(edges)]


def segmenter_of(memory: "Memory") -> "Memory | None":
    """What finds this memory's words: its ear's segmenter, or else itself if it can."""
    if isinstance(memory._ear, WordFinder):
        return memory._ear.segmenter
    return memory if hasattr(memory, "word_boundaries") else None


def boundaries_found(segmenter: Any, utterance: Utterance) -> list[int]:
    """A user's segmenter may mean something else by its answer, which would pass for a score."""
    answer = segmenter.word_boundaries(utterance)
    places = answer if type(answer) is list else np.asarray(answer).ravel().tolist()
    before = 0
    for place in places:
        is_whole = type(place) is int or (isinstance(place, Integral) and type(place) is not bool)
        if not (is_whole and before < place < len(utterance.phonemes)):
            raise InputError(
                f"{type(segmenter).__name__}.word_boundaries must give rising whole numbers: the "
                "places in utterance.phonemes at which a word starts, without 0 and the end."
            )
        before = place
    return places
