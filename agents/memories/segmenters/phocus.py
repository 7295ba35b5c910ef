"""PHOCUS-1S (Blanchard, Heinz and Golinkoff, 2010), as Goriely and colleagues (2023) ran it."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from firstwords.agents.memories.segmenters.segmenting import WithLexicon, cut_at, spelt_out
from firstwords.encoders.utterance import Utterance

_IMPOSSIBLE = 10_000.0  # bits. It is finite, so that one impossible word beats two.


class Phocus(WithLexicon):
    """Takes the likeliest words under a lexicon of counts. A new word needs a vowel."""

    about = (
        "It was PHOCUS-1S {@blanchard2010}, as implemented by {@goriely2023:t}. It cut each "
        "utterance into the likeliest words under its counts of the words found so far. A new "
        "word needed a vowel, and had the probability of its phonemes. It was told which "
        "phonemes were vowels."
    )

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.lexicon: Counter[str] = Counter()
        self.phonemes: Counter[str] = Counter()
        self.word_tokens = 0
        self.phoneme_tokens = 0

    def learn(self, utterance: Utterance) -> None:
        words = cut_at(utterance.phonemes, self.word_boundaries(utterance))
        self.lexicon.update(map("".join, words))
        self.word_tokens += len(words)
        self.phonemes.update(utterance.phonemes)
        self.phoneme_tokens += len(utterance.phonemes)

    def times_found(self, phonemes: Sequence[str]) -> float:
        return self.lexicon["".join(phonemes)]

    def word_boundaries(self, utterance: Utterance) -> list[int]:
        phonemes = utterance.phonemes
        text, at = spelt_out(phonemes)
        vowels = [0, *accumulate(phoneme in utterance.vowels for phoneme in phonemes)]
        spelling = [0.0, *accumulate(map(self._cost_of_phoneme, phonemes))]
        novelty = self._cost_of_novelty()
        total = self.word_tokens + len(self.lexicon)

        # By dynamic programming: the cheapest way to each place, and where its last word starts.
        costs = [0.0]
        starts = [0]
        for stop in range(1, len(phonemes) + 1):
            least = math.inf
            for start in range(stop):
                if times := self.lexicon.get(text[at[start] : at[stop]]):
                    cost = -math.log2(times / total)
                elif vowels[stop] > vowels[start]:
                    cost = min(novelty + spelling[stop] - spelling[start], _IMPOSSIBLE)
                else:
                    cost = _IMPOSSIBLE
                if costs[start] + cost < least:
                    least = costs[start] + cost
                    best = start
            costs.append(least)
            starts.append(best)

        boundaries = []
        place = len(phonemes)
        while place := starts[place]:
            boundaries.append(place)
        return boundaries[::-1]

    def _cost_of_phoneme(self, phoneme: str) -> float:
        times = self.phonemes[phoneme]
        return -math.log2(times / self.phoneme_tokens) if times else _IMPOSSIBLE

    def _cost_of_novelty(self) -> float:
        """That a word is new, and that it ends where it does."""
        if self.word_tokens in (0, self.phoneme_tokens):
            return _IMPOSSIBLE
        is_new = len(self.lexicon) / (self.word_tokens + len(self.lexicon))
        ends = self.word_tokens / self.phoneme_tokens
        return -math.log2(is_new * ends / (1 - ends))
