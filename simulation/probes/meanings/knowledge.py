"""How well a learner knows a word: does it liken the word to those that are used like it?

The yardstick is the input heard so far. A word's uses show which of the commonest words could
stand in its place: those that go with its neighbours and with the rest of its utterances. The
learner's vectors give a second opinion on the same words, by their cosines. Knowledge is the
correlation of the two, shrunk where the word has had few uses. Vectors that mean nothing score 0
on average, at any frequency.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from firstwords.encoders.basics.names import key_of
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.meanings.precision import unit_rows
from firstwords.simulation.probes.meanings.usage import Usage

Vectors = Callable[[Sequence[str]], np.ndarray]

KNOWN = 0.3  # the usual criterion
_COMMON = 500
_FEWEST_COMMON = 20  # a correlation over fewer words is mostly chance
_DOUBT = 5  # this many uses show half of what many would
_AT_ONCE = 250
KNOWLEDGE = prose(
    "A word's knowledge score was the correlation, over the 500 most frequent words of its "
    "language so far, between their cosines with the word in the learner's space and how well each "
    "could stand in for it in the input, multiplied by n / (n + 5) for a word heard n times. The "
    "authors of firstwords chose this measure among 16, and its usual criterion of 0.3, on the "
    "Lara corpus."
)


def evidence(counts: np.ndarray) -> np.ndarray:
    """The highest knowledge that this many uses can show."""
    return counts / (counts + _DOUBT)


def random_vectors(seed: int) -> Vectors:
    """A control that has learned nothing: a fixed random vector for each word."""
    return lambda words: np.array(
        [np.random.default_rng([seed, key_of(word)]).normal(size=50) for word in words]
    )


def beyond_judging(corpus: Corpus) -> np.ndarray:
    """Whether each word is of a stray language, which has too few words to compare it with."""
    types = corpus.types_by_language
    stray = {language for language in corpus.languages if types[language] < _FEWEST_COMMON}
    if len(stray) == len(corpus.languages):
        stray = set()
    return np.array(
        [corpus.word_languages.get(word) in stray for word in corpus.symbols.vocabulary]
    )


def working_bytes(words: int) -> int:
    """At most: a vector may be twice as long as the vocabulary."""
    return 48 * (_COMMON + _AT_ONCE) * words


class Yardstick:
    """What the input so far shows of each word, against which any vectors can be held.

    A word is compared with the common words of its own language. Among those of two, to tell the
    languages apart would pass for knowing it.
    """

    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self._in_language: dict[str, _CommonWords] = {}

    @cached_property
    def _contexts(self) -> sparse.csr_array:
        return self.usage.contexts()

    def knowledge(self, vectors: Vectors, words: Sequence[str]) -> np.ndarray:
        """For each word, from -1 to 1. It is 0 for a word that is unheard or has no vector."""
        usage = self.usage
        places, found = usage.places(words), np.zeros(len(words))
        heard = np.flatnonzero(places >= 0)
        languages = usage.languages[places[heard]]
        for language in np.unique(languages).tolist():
            peers = np.flatnonzero((usage.languages == language) | (not language))
            if len(peers) < _FEWEST_COMMON:
                continue
            if language not in self._in_language:
                self._in_language[language] = _CommonWords(usage, self._contexts, peers)
            own = heard[languages == language]
            found[own] = self._in_language[language].knowledge(vectors, places[own])
        return found.round(9)


class _CommonWords:
    """The commonest of some words. Each word is known by its place in `usage`."""

    def __init__(self, usage: Usage, contexts: sparse.csr_array, among: np.ndarray) -> None:
        self.usage = usage
        self._contexts = contexts
        self._common = among[np.argsort(-usage.counts[among], kind="stable")[:_COMMON]]
        self._goes_with = _positive_pmi(contexts[self._common].T.tocoo())
        self._usual_fit = _usual(self._fits(self._common))

    def knowledge(self, vectors: Vectors, places: np.ndarray) -> np.ndarray:
        def units_of(chosen: np.ndarray) -> np.ndarray:
            return unit_rows(vectors([self.usage.words[place] for place in chosen]))

        common = units_of(self._common)
        usual_cosine = _usual(common @ common.T)
        found = []
        for start in range(0, len(places), _AT_ONCE):
            chosen = places[start : start + _AT_ONCE]
            units = units_of(chosen)
            learned = self._profiles(chosen, units @ common.T - usual_cosine)
            used = self._profiles(chosen, self._fits(chosen) - self._usual_fit)
            shown = evidence(self.usage.counts[chosen]) * units.any(axis=1)
            found.append((learned * used).sum(axis=1) * shown)
        return np.concatenate(found)

    def _fits(self, chosen: np.ndarray) -> np.ndarray:
        """How well each common word goes with the contexts of each chosen word."""
        return unit_rows((self._contexts[chosen] @ self._goes_with).toarray())

    def _profiles(self, chosen: np.ndarray, likeness: np.ndarray) -> np.ndarray:
        """Rows whose products are correlations. A word's likeness to itself is left out."""
        others = chosen[:, None] != self._common
        mean = likeness.mean(axis=1, where=others, keepdims=True)
        # Rounded, so that vectors that are all alike show nothing.
        return unit_rows(((likeness - mean) * others).round(12))


def _usual(among: np.ndarray) -> np.ndarray:
    """Each common word's mean likeness to the others: being like everything shows nothing."""
    return (among.sum(axis=0) - among.diagonal()) / (len(among) - 1)


def _positive_pmi(counts: sparse.coo_array) -> sparse.csr_array:
    """Contexts x words. Each context has unit length, so that rare ones do not drown the rest."""
    counts.sum_duplicates()  # or else `sum` may sort the entries while they are being read
    counts.eliminate_zeros()
    expected = counts.sum(axis=1)[counts.row] * counts.sum(axis=0)[counts.col] / counts.sum()
    pmi = np.log(counts.data / expected).clip(0)
    pmi /= np.sqrt(np.bincount(counts.row, pmi**2))[counts.row].clip(1e-300)
    return sparse.csr_array((pmi, (counts.row, counts.col)), counts.shape)
