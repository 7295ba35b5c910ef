"""How each word has been used in the input so far."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.schedules.stream import Stream


class Usage:
    """Counts over the utterances heard, and over nothing else of the corpus.

    `words` are those heard, in order of spelling. Each array has an entry for each of them.
    """

    def __init__(self, corpus: Corpus, rows: np.ndarray) -> None:
        self._corpus, self._rows = corpus, rows
        self._heard = heard = corpus.symbols.take(rows)
        present = sorted(np.flatnonzero(heard.frequencies), key=heard.vocabulary.__getitem__)
        self.words = [heard.vocabulary[i] for i in present]
        self.languages = np.array([corpus.word_languages.get(word, "") for word in self.words], str)
        self.counts = heard.frequencies[present]
        place = np.zeros(len(heard.vocabulary), int)
        place[present] = np.arange(len(present))
        self._tokens = place[heard.ids]
        self._utterance = np.repeat(np.arange(len(rows)), heard.lengths)
        self._first = np.diff(self._utterance, prepend=-1) != 0
        self._last = np.diff(self._utterance, append=-1) != 0

    def places(self, words: Sequence[str]) -> np.ndarray:
        """Each word's place in `words`, or -1 if it has not been heard."""
        place = {word: i for i, word in enumerate(self.words)}
        return np.array([place.get(word, -1) for word in words], int)

    def contexts(self) -> sparse.csr_array:
        """Words x how often each word is just before them, just after, and in their utterances.

        The utterance's edge counts as one more word before or after.
        """
        size, tokens, ones = len(self.words), self._tokens, np.ones(len(self._tokens))
        before = np.where(self._first, size, np.roll(tokens, 1))
        after = np.where(self._last, size, np.roll(tokens, -1))
        adjacent = [
            sparse.csr_array((ones, (tokens, x)), (size, size + 1)) for x in (before, after)
        ]
        bags = sparse.csr_array((ones, (self._utterance, tokens)), (len(self._rows), size)).sign()
        together = bags.T @ bags
        together -= sparse.diags_array(together.diagonal())
        return sparse.hstack([*adjacent, together], format="csr")

    def surface_cues(self) -> dict[str, np.ndarray]:
        """What can be counted without a learner, apart from what the word itself shows."""
        size, tokens = len(self.words), self._tokens
        transcript = self._corpus.factor("transcript")[0][self._rows]
        session = np.cumsum(np.diff(transcript, prepend=-1) != 0)[self._utterance]
        latest = np.zeros(size, int)
        np.maximum.at(latest, tokens, session)
        sessions = np.bincount(np.unique(session * size + tokens) % max(size, 1), minlength=size)

        def mean(values: np.ndarray) -> np.ndarray:
            return np.bincount(tokens, values, size) / self.counts

        return {
            "frequency": np.log(self.counts),
            "transcripts": np.log(sessions),
            "recency": np.log1p(session.max(initial=0) - latest),
            "alone": mean(self._first & self._last),
            "final": mean(self._last),
            "utterance length": mean(np.log(self._heard.lengths[self._utterance])),
        }


def frequent_words(stream: Stream, min_count: int, counts: np.ndarray | None = None) -> list[str]:
    """The words with at least this count, commonest first. By default, in the whole schedule."""
    symbols = stream.corpus.symbols
    counts = symbols.take(stream.rows).frequencies if counts is None else counts
    ranked = sorted(zip((-counts).tolist(), symbols.vocabulary, strict=True))
    if words := [word for count, word in ranked if -count >= min_count]:
        return words
    raise InputError(f"no word is heard {min_count:,} times. Lower min_count.")
