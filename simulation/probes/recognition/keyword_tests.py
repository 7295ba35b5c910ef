"""The test of each keyword on held-out utterances, in each language in which they say it."""

from typing import Any

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import is_one_language
from firstwords.encoders.corpus import LANGUAGE
from firstwords.simulation.probes.probe import Moment, Situation
from firstwords.simulation.probes.recognition.accuracy import Accuracy, top_guesses

_BY_LANGUAGE = prose(
    "In {probe:q}, a keyword counted as one word in each language ({languages}), and was scored "
    "on the held-out utterances in that language alone."
)
_IN_NO_LANGUAGE = prose(
    "In {probe:q}, held-out utterances were not scored ({count}) if they were in no one language, "
    "or in one that had under two keywords."
)


def languages_tested(situation: Situation, split: str) -> list[str]:
    """Those with two keywords or more in this part, whatever is chosen of it, if several are."""
    corpus = situation.corpus
    if LANGUAGE not in corpus.table:
        return []
    codes, levels = corpus.factor(LANGUAGE)
    keywords: list[set[str]] = [set() for _ in levels]
    for row in situation.dataset.rows(split).tolist():
        keywords[codes[row]].update(corpus.keywords[row])
    languages = [
        language
        for language, own in zip(levels, keywords, strict=True)
        if len(own) > 1 and is_one_language(fold(language))
    ]
    return languages if len(languages) > 1 else []


class Recognition(Accuracy):
    """A *word* is a keyword in a language. With one language, it is just the keyword."""

    keeps_confusions = keeps_sessions = False

    def __init__(self, options: Any, situation: Situation) -> None:
        corpus = situation.corpus
        languages = languages_tested(situation, options.split)
        scored = situation
        if languages:
            scored = situation.keeping(corpus.matching({LANGUAGE: languages}))
        super().__init__(options, scored)

        self._language = np.zeros(len(self.rows), int)  # of each utterance
        for number, language in enumerate(languages):
            self._language[corpus.matching({LANGUAGE: [language]})[self.rows]] = number
        self.word_of_item = self._language[self._utterance] * len(self.keywords) + self._keyword
        self.pairs = [(word, language) for language in languages or [""] for word in self.keywords]
        self._items = np.bincount(self.word_of_item, minlength=len(self.pairs))
        if situation.kept is not None and (self._by_language(self._items > 0).sum(1) == 1).any():
            raise InputError(
                "the held-out utterances that are asked for have only one keyword, so to know it "
                "cannot be told from always guessing it."
            )
        if languages:
            self.notes.append(note(_BY_LANGUAGE, "test", languages=languages))
            others = np.setdiff1d(situation.rows(options.split), self.rows)
            if count := int(np.count_nonzero(corpus.main_keywords[others])):
                self.notes.append(note(_IN_NO_LANGUAGE, "test", count=count))

    def _by_language(self, of_words: np.ndarray) -> np.ndarray:
        return of_words.reshape(-1, len(self.keywords))

    def item_scores(self, memory: Any, moment: Moment) -> np.ndarray:
        # For each word, in how many utterances without it it was guessed.
        self._taken_for = np.zeros(len(self.pairs))
        self._asked = 0
        return super().item_scores(memory, moment)

    def credit(self, scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
        guessed = top_guesses(scores, truth.sum(axis=1))
        language = self._language[self._asked : self._asked + len(scores)]
        self._asked += len(scores)
        for number, taken_for in enumerate(self._by_language(self._taken_for)):
            taken_for += (guessed * ~truth)[language == number].sum(axis=0)
        return guessed[truth]

    def false_alarms(self) -> np.ndarray:
        """That as a share of the other utterances in its language, at the last test."""
        items = self._by_language(self._items)
        utterances = np.bincount(self._language, minlength=len(items))
        return self._taken_for / (utterances[:, None] - items).clip(1).ravel()
