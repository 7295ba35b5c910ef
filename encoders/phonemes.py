"""Utterances as unbroken phonemes, with the boundaries that only probes may know."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from firstwords.encoders.basics.names import digest
from firstwords.encoders.symbols import Symbols

SYLLABLE, WORD = 1, 2  # what starts at a phoneme, if anything
MOST_PHONEMES = 5000  # in an utterance. The time of some segmenters grows with its square.


@dataclass(frozen=True, eq=False)
class Phonemes:
    """`starts` has the layout of `symbols.ids`. Syllables are marked only if the source had them.

    `spoken` has each token's phonemes, joined, if there was a transcript. The commonest is first.
    If espeak-ng made them, `voices` has its voice for each language, and under "" for any other.
    """

    symbols: Symbols
    starts: np.ndarray
    vowels: frozenset[str] = frozenset()
    spoken: Mapping[str, str] = field(default_factory=dict)
    voices: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, utterances: Iterable[Sequence[Sequence[Sequence[str]]]]) -> "Phonemes":
        """From utterances, each a list of words, each of syllables, each of phonemes."""
        said = []
        starts: list[int] = []
        for words in utterances:
            said.append([phoneme for word in words for syllable in word for phoneme in syllable])
            for word in words:
                for number, syllable in enumerate(word):
                    starts += [SYLLABLE if number else WORD] + [0] * (len(syllable) - 1)
        return cls(Symbols.of(said), np.array(starts, np.int8))

    def take(self, rows: np.ndarray) -> "Phonemes":
        starts = self.starts[self.symbols.places_of(rows)]
        return replace(self, symbols=self.symbols.take(rows), starts=starts)

    @cached_property
    def is_vowel(self) -> np.ndarray:
        """In the layout of `starts`."""
        symbols = self.symbols
        return np.array([name in self.vowels for name in symbols.vocabulary], bool)[symbols.ids]

    @property
    def of_lemmas(self) -> bool:
        return any("|" in token for token in self.spoken)

    @property
    def digest(self) -> str:
        symbols = self.symbols
        return digest(symbols.vocabulary, symbols.ids, self.starts, sorted(self.vowels))

    def joined(self, cuts: np.ndarray) -> list[str]:
        """The pieces that start wherever `cuts` is true, as it is at each utterance's start."""
        names = np.array(self.symbols.vocabulary, object)[self.symbols.ids]
        names[cuts] = "\n" + names[cuts]
        return "".join(names).split("\n")[1:]

    def words(self) -> Symbols:
        """The true words, each as its phonemes without spaces."""
        is_first = self.starts == WORD
        words = Symbols.of([self.joined(is_first)])
        return Symbols(words.vocabulary, words.ids, self.symbols.keeping(is_first).offsets)

    def keeping(self, words: np.ndarray) -> "Phonemes":
        """With only the word tokens for which this is true."""
        return self._with(words[np.cumsum(self.starts == WORD) - 1])

    def masking(self, words: np.ndarray, mask: str) -> "Phonemes":
        """With one symbol in place of each of these word tokens."""
        is_first = self.starts == WORD
        hidden = words[np.cumsum(is_first) - 1]
        symbols = self.symbols
        ids = np.where(hidden, len(symbols.vocabulary), symbols.ids).astype(np.int32)
        masked = Symbols([*symbols.vocabulary, mask], ids, symbols.offsets)
        return replace(self, symbols=masked, vowels=self.vowels | {mask})._with(is_first | ~hidden)

    def _with(self, kept: np.ndarray) -> "Phonemes":
        return replace(self, symbols=self.symbols.keeping(kept), starts=self.starts[kept])
