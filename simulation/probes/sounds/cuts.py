"""Cuts in phonemes, set beside the true words as wordseg does.

`cuts` is true at each phoneme that starts a word, the first of each utterance among them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from firstwords.encoders.corpora.rarity import FEW, wordings
from firstwords.encoders.phonemes import SYLLABLE, WORD, Phonemes


class Tally(NamedTuple):
    """How many were found rightly, were found, and were there to find. Each may be an array."""

    hits: np.ndarray
    found: np.ndarray
    true: np.ndarray

    def ratios(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Each score's numerator and denominator."""
        return {
            "f": (2 * self.hits, self.found + self.true),
            "precision": (self.hits, self.found),
            "recall": (self.hits, self.true),
        }


def tallies(phonemes: Phonemes, cuts: np.ndarray) -> dict[str, Tally]:
    """Tokens and boundaries for each utterance, and types for all together."""
    true = phonemes.starts == WORD
    firsts = phonemes.symbols.offsets[:-1]

    def by_utterance(flags: np.ndarray) -> np.ndarray:
        return np.add.reduceat(flags, firsts, dtype=int)

    # A token is right if both cut at its start, and at the next place at which either cuts.
    either = np.flatnonzero(cuts | true)
    both = (cuts & true)[either]
    is_right = np.zeros(len(cuts), bool)
    is_right[either] = both & np.append(both[1:], True)
    found_types = set(phonemes.joined(cuts))
    true_types = set(phonemes.joined(true))
    types = len(found_types & true_types), len(found_types), len(true_types)
    return {
        "token": Tally(*map(by_utterance, (is_right, cuts, true))),
        # The edges of an utterance are given, so they do not count.
        "boundary": Tally(*(by_utterance(flags) - 1 for flags in (cuts & true, cuts, true))),
        "type": Tally(*map(np.array, types)),
    }


def utterance_cuts(phonemes: Phonemes) -> np.ndarray:
    cuts = np.zeros(len(phonemes.starts), bool)
    cuts[phonemes.symbols.offsets[:-1]] = True
    return cuts


def syllable_cuts(phonemes: Phonemes) -> np.ndarray:
    """As the corpus marks them, or else at each later vowel of a word, with one consonant."""
    cuts = phonemes.starts > 0
    if (phonemes.starts == SYLLABLE).any():
        return cuts
    is_vowel = phonemes.is_vowel
    vowels = np.flatnonzero(is_vowel)
    word = np.cumsum(cuts)[vowels]
    later = vowels[1:][np.diff(word) == 0]
    cuts[np.where(is_vowel[later - 1], later, later - 1)] = True
    return cuts


def random_cuts(phonemes: Phonemes, rng: np.random.Generator) -> np.ndarray:
    """As many as there truly are."""
    cuts = utterance_cuts(phonemes)
    count = np.count_nonzero(phonemes.starts == WORD) - len(phonemes.symbols)
    cuts[rng.choice(np.flatnonzero(~cuts), count, replace=False)] = True
    return cuts


class Chunk(NamedTuple):
    """From one right cut to the next."""

    true: tuple[str, ...]
    found: tuple[str, ...]

    @property
    def error(self) -> str:
        if len(self.true) == 1:
            return "" if len(self.found) == 1 else "split"
        return "joined" if len(self.found) == 1 else "misplaced"


def commonest_words(phonemes: Phonemes, cuts: np.ndarray, discreet: bool) -> list[tuple[str, int]]:
    return _commonest(phonemes, phonemes.joined(cuts), np.flatnonzero(cuts), discreet)


def commonest_errors(
    phonemes: Phonemes, cuts: np.ndarray, discreet: bool
) -> list[tuple[Chunk, int]]:
    true = phonemes.starts == WORD
    shared = cuts & true
    chunks = list(map(Chunk, _within(phonemes, true, shared), _within(phonemes, cuts, shared)))
    counted = _commonest(phonemes, chunks, np.flatnonzero(shared), discreet)
    return [(chunk, times) for chunk, times in counted if chunk.error]


def _within(phonemes: Phonemes, cuts: np.ndarray, shared: np.ndarray) -> Iterator[tuple[str, ...]]:
    words = phonemes.joined(cuts)
    edges = [*np.flatnonzero(shared[cuts]).tolist(), len(words)]
    return (tuple(words[start:stop]) for start, stop in pairwise(edges))


def _commonest(phonemes: Phonemes, pieces: list, places: np.ndarray, discreet: bool) -> list:
    """If `discreet`, only those that are in several wordings, so that none spells an utterance."""
    times = Counter(pieces)
    if not discreet:
        return times.most_common()
    utterance = np.searchsorted(phonemes.symbols.offsets, places, "right") - 1
    found_in = defaultdict(set)
    for piece, wording in zip(pieces, wordings(phonemes.words())[utterance].tolist(), strict=True):
        found_in[piece].add(wording)
    return [(piece, count) for piece, count in times.most_common() if len(found_in[piece]) >= FEW]
