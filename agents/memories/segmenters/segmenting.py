"""What the segmenters share."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import ClassVar

from firstwords.agents.memory import Memory
from firstwords.encoders.basics.describing import Detail
from firstwords.encoders.utterance import Utterance


class Segmenting(Memory):
    """A memory that cuts phonemes into words. It takes no notice of what is in view."""

    deterministic = True
    hears_phonemes = True
    counts_pairs: ClassVar[bool | str] = False

    @abstractmethod
    def word_boundaries(self, utterance: Utterance) -> Sequence[int]: ...


class WithLexicon(Segmenting):
    """One that counts the words that it finds."""

    details: ClassVar[Sequence[Detail]] = (
        Detail(
            "An utterance's familiarity was the mean, over its phonemes, of the logarithm of one "
            "more than the times that the phoneme's word had been found.",
            when=lambda study: study.asked_familiarity,
        ),
    )

    @abstractmethod
    def times_found(self, phonemes: Sequence[str]) -> float:
        """How often it has taken these for a word."""

    def familiarity(self, utterance: Utterance) -> float:
        words = cut_at(utterance.phonemes, self.word_boundaries(utterance))
        total = sum(len(word) * math.log1p(self.times_found(word)) for word in words)
        return total / max(len(utterance.phonemes), 1)


def cut_at(phonemes: Sequence[str], boundaries: Sequence[int]) -> list[Sequence[str]]:
    edges = [0, *boundaries, len(phonemes)] if phonemes else []
    return [phonemes[start:stop] for start, stop in pairwise(edges)]


def spelt_out(phonemes: Sequence[str]) -> tuple[str, list[int]]:
    """The phonemes as one string, and where each starts in it. Its slices are quick to look up."""
    return "".join(phonemes), [0, *accumulate(map(len, phonemes))]
