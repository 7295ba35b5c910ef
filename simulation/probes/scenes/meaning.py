"""The criterion of Fazly and colleagues for knowing a word: the probability of its meaning."""

from collections import defaultdict
from typing import Any

import numpy as np

from firstwords.agents.memory import KeywordScores, Load
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.probes.probe import Moment, Situation
from firstwords.simulation.probes.scenes.gold import WordQuestions

MEANING = prose(
    "The probability of a word's meaning {@fazly2010} was the learner's own, given the word alone. "
    "For a learner that gives no probabilities, it was that meaning's share of the positive scores."
)


class Meaning:
    """The test of every gold word that is heard often enough."""

    needs = (KeywordScores,)
    asks_words = True

    def __init__(self, situation: Situation, min_count: int, counts: np.ndarray) -> None:
        self._vocabulary = known = WordQuestions(situation)
        counts = np.append(counts, 0)
        self._meanings: dict[int, list[int]] = defaultdict(list)
        for word, name in zip(known.gold_words.tolist(), known.gold_objects.tolist(), strict=True):
            if counts[word] >= min_count:
                self._meanings[word] += [name] if name >= 0 else []
        if not self._meanings:
            raise InputError(f"no gold word is heard {min_count} times. Lower min_count.")
        self.names = [known.words[word] for word in self._meanings]
        self.concepts = self._concepts(situation)
        self.notes: list[Note | str] = [*known.lacking(prose("None of those counts as known."))]
        self.groups: dict[str, Any] = {}

    def _concepts(self, situation: Situation) -> dict[str, str]:
        """In several languages, words with the same gold meanings stand for one concept."""
        known = self._vocabulary
        if len(situation.corpus.languages) < 2:
            return {}
        return {
            known.words[word]: "+".join(sorted(known.objects[each] for each in meanings))
            for word, meanings in self._meanings.items()
            if meanings
        }

    def scores(self, memory: Any, moment: Moment) -> np.ndarray:
        # Overlapping features turn a probability into a projection.
        given = memory.scores_are_probabilities and self._vocabulary.situation.referents.is_one_hot
        found, heard = np.zeros(len(self.names)), self._vocabulary.counts(moment.utterances)
        for i, (word, meanings) in enumerate(self._meanings.items()):
            if heard[word]:
                scores = self._vocabulary.ask(memory, word).clip(0)
                found[i] = scores[meanings].sum() / (1 if given else scores.sum() or 1)
        return found

    def working_bytes(self, load: Load) -> int:
        return 1000 * len(self.names)
