"""Words that are in so few utterances that a list of what goes with them would spell those out."""

from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from firstwords.encoders.basics.names import digest
from firstwords.encoders.corpora.meanings import meaning_of
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols

FEW = 5  # differently worded utterances. What is in fewer is rare.

_aliases: WeakKeyDictionary[Corpus, dict[str, str]] = WeakKeyDictionary()


def wordings(symbols: Symbols) -> np.ndarray:
    """A number for each utterance, shared by those with the same words. To say one again makes it
    no less private."""
    ids = symbols.ids.tolist()
    numbers: dict[frozenset[int], int] = {}
    bags = (frozenset(ids[start:stop]) for start, stop in pairwise(symbols.offsets.tolist()))
    return np.array([numbers.setdefault(bag, len(numbers)) for bag in bags], int)


def presence(wording: np.ndarray, things: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """Wordings x things, with 1 wherever the two arrays pair them."""
    return sparse.csr_array((np.ones(len(things), np.int32), (wording, things)), shape).sign()


def words_in(symbols: Symbols, wording: np.ndarray) -> sparse.csr_array:
    shape = len(symbols), len(symbols.vocabulary)
    return presence(np.repeat(wording, symbols.lengths), symbols.ids, shape)


def word_aliases(corpus: Corpus) -> dict[str, str]:
    """A code for each rare word. It is the same in each run, and only the corpus can undo it."""
    if corpus.synthetic:
        return {}
    if corpus not in _aliases:
        _aliases[corpus] = _of_the_rare(corpus.symbols, corpus)
    return _aliases[corpus]


def _of_the_rare(names: Symbols, corpus: Corpus) -> dict[str, str]:
    """`names` has some for each utterance."""
    counts = words_in(names, wordings(corpus.symbols)).sum(axis=0)
    secret = digest("aliases", corpus.symbols.vocabulary)
    rare = (names.vocabulary[name] for name in np.flatnonzero(counts < FEW))
    return {name: f"#{digest(secret, name)[:10]}" for name in rare}


def keyword_aliases(corpus: Corpus) -> dict[str, str]:
    """If the keywords are the meanings of what was said: the same for words and their meanings."""
    if not corpus.has_meanings:
        return {}
    words = word_aliases(corpus)
    if corpus.phonemes and not corpus.synthetic:  # meanings are then spelt otherwise than words
        return _of_the_rare(Symbols.of(corpus.keywords), corpus) | words
    return words | {meaning_of(word): alias for word, alias in words.items()}
