"""The segmenter's counts, its cues, and the search for the best words.

`rows[start, length]` is the row of `counts` for the string of that many phonemes from there. It
is -1 for a string that was never heard.
"""

import math
from typing import NamedTuple

import numpy as np

from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.cooccurrence import pair_key

LONGEST = 16  # phonemes in a word
CONTEXT = 3  # phonemes beside a cut, which is about a syllable
STRETCH = 64  # phonemes that are cut at once in learning
EMPTY = 0  # the key of the empty string, and its row
_DOUBT = 10  # hearings, until a string's own counts weigh as much as those of the shorter one
_FLOOR = 0.02  # `the` never ends an utterance, and is a word all the same
_INVENTORY = 50  # phonemes, roughly, until some have been heard

# What is counted of each string: how often it was heard, started an utterance, ended one, and was
# found as a word. Then the sum of n log n over the phonemes after it, and over those before.
HEARD, STARTED, ENDED, FOUND, AFTER, BEFORE = range(6)
COLUMNS = 6


class Weights(NamedTuple):
    starts: float
    variety_after: float
    surprise: float
    ends: float
    variety_before: float
    habit: float
    word_cost: float
    no_vowel: float


@jit()
def strings_in(symbols: np.ndarray) -> np.ndarray:
    """The key of each string, by start and length, in one row. Past the end it is `EMPTY`."""
    keys = np.full((len(symbols), LONGEST + 1), EMPTY, np.int64)
    for start in range(len(symbols)):
        for length in range(1, min(LONGEST, len(symbols) - start) + 1):
            keys[start, length] = pair_key(keys[start, length - 1], symbols[start + length - 1], 0)
    return keys.ravel()


@jit()
def learn(rows: np.ndarray, is_vowel: np.ndarray, counts: np.ndarray, weights: Weights) -> None:
    """Cut an utterance by the counts so far, and then count it.

    An unbroken stream is taken a stretch at a time, so that its start helps with its end.
    """
    done = 0
    while done < len(rows):
        reach = min(done + STRETCH, len(rows))
        ends = done + best_ends(rows[done:reach], is_vowel[done:reach], counts, weights)
        for end in ends:
            if reach < len(rows) and end > reach - LONGEST:
                break  # these last words may run on
            counts[rows[done, end - done], FOUND] += 1
            for start in range(done, end):
                _count_strings_from(start, rows, counts)
            done = end


@jit(inline="always")
def _count_strings_from(start: int, rows: np.ndarray, counts: np.ndarray) -> None:
    for length in range(min(LONGEST, len(rows) - start) + 1):
        row = rows[start, length]
        heard = counts[row, HEARD]
        counts[row, HEARD] += 1
        counts[row, STARTED] += start == 0
        counts[row, ENDED] += start + length == len(rows)
        if length > 1 and heard:
            rise = (heard + 1) * math.log(heard + 1) - heard * math.log(heard)
            counts[rows[start, length - 1], AFTER] += rise
            counts[rows[start + 1, length - 1], BEFORE] += rise


@jit()
def best_ends(
    rows: np.ndarray, is_vowel: np.ndarray, counts: np.ndarray, weights: Weights
) -> np.ndarray:
    """Where the words with the greatest total score end, by dynamic programming."""
    size = len(rows)
    best = np.full(size + 1, -np.inf)  # the score of the best words up to each place
    best[0] = 0
    last_start = np.zeros(size + 1, np.int64)
    for stop in range(1, size + 1):
        ending = _usual_edge(counts)
        has_vowel = False
        for start in range(stop - 1, max(stop - LONGEST, 0) - 1, -1):
            ending = _share(counts, rows[start, stop - start], ENDED, ending)
            has_vowel |= is_vowel[start]
            score = best[start] + _word_score(rows, start, stop, ending, counts, weights)
            score -= 0 if has_vowel else weights.no_vowel
            if score >= best[stop]:
                best[stop] = score
                last_start[stop] = start
        if stop < size:
            best[stop] += _cut_score(rows, stop, counts, weights)

    is_end = np.zeros(size + 1, np.bool_)
    place = size
    while place:
        is_end[place] = True
        place = last_start[place]
    return np.flatnonzero(is_end)


@jit(inline="always")
def _cut_score(rows: np.ndarray, place: int, counts: np.ndarray, weights: Weights) -> float:
    # The edges of utterances are the only boundaries that a child is given for sure.
    starting = _usual_edge(counts)
    for length in range(1, min(CONTEXT, len(rows) - place) + 1):
        starting = _share(counts, rows[place, length], STARTED, starting)
    score = weights.starts * math.log(starting / _usual_edge(counts) + _FLOOR)

    # Within a word few phonemes can come next, and after its end many can.
    context = min(CONTEXT, place)
    score += weights.variety_after * _entropy(counts, rows[place - context, context], AFTER)

    # A word's own phonemes have been heard together more often than those of two words.
    expected = (_count(counts, rows[place, 1], HEARD) + 1) / (counts[EMPTY, HEARD] + _INVENTORY)
    for length in range(1, context + 1):
        together = _count(counts, rows[place - length, length + 1], HEARD)
        heard = _count(counts, rows[place - length, length], HEARD)
        expected = (together + _DOUBT * expected) / (heard + _DOUBT)
    return score - weights.surprise * math.log(expected)


@jit(inline="always")
def _word_score(
    rows: np.ndarray, start: int, stop: int, ending: float, counts: np.ndarray, weights: Weights
) -> float:
    """`ending` is the share of the word's hearings that ended an utterance."""
    word = rows[start, stop - start]
    # A stem that never stands last, as `mir` of `mira`, is seldom a word.
    score = weights.ends * math.log(ending / _usual_edge(counts) + _FLOOR)

    # Many phonemes can come before `kitty`, and only one before `itty`.
    if stop - start > 1:
        rest = rows[start + 1, stop - start - 1]
        rise = _entropy(counts, word, BEFORE) - _entropy(counts, rest, BEFORE)
        score += weights.variety_before * rise

    # A share, since a count would favour short strings, and so split long words ever further.
    taken = (_count(counts, word, FOUND) + 0.5) / (_count(counts, word, HEARD) + 2)
    return score + weights.habit * math.log(taken) - weights.word_cost


@jit(inline="always")
def _count(counts: np.ndarray, row: int, column: int) -> float:
    return counts[row, column] if row >= 0 else 0.0


@jit(inline="always")
def _usual_edge(counts: np.ndarray) -> float:
    """The share of all phonemes that start an utterance, and also that end one."""
    return (counts[EMPTY, STARTED] + 1) / (counts[EMPTY, HEARD] + 2)


@jit(inline="always")
def _share(counts: np.ndarray, row: int, column: int, of_shorter: float) -> float:
    """Of a string's hearings. For a rare string it stays near that of the shorter one."""
    times = _count(counts, row, column)
    return (times + _DOUBT * of_shorter) / (_count(counts, row, HEARD) + _DOUBT)


@jit(inline="always")
def _entropy(counts: np.ndarray, row: int, side: int) -> float:
    """Of the phoneme on one side of a string. Each pause counts as a phoneme never heard before."""
    heard = _count(counts, row, HEARD)
    return math.log(heard) - counts[row, side] / heard if heard > 1 else 0.0
