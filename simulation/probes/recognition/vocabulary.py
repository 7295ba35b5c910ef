"""How many words does the learner know by now?"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from firstwords.encoders.basics.describing import Detail
from firstwords.encoders.corpora.rarity import keyword_aliases
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.probes.recognition.word_tests import CriterionProbe, Recognition
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_MOST_FALSE_ALARMS = 0.5


class Vocabulary(CriterionProbe):
    """The number of words whose score is at the criterion. Every run is tested on the same words.

    A keyword is not known if the learner also gives it to half of the other test utterances.
    """

    about = (
        "It counted a word as known at each checkpoint where its score was at least the criterion."
    )
    details = (
        Detail(
            "A keyword did not count if it was also guessed for half of the other utterances.",
            when=lambda study: study.of == "keywords",
        ),
        Detail(
            "A word's frequency was that in the training utterances.",
            when=lambda study: study.of in ("words", "meanings"),
        ),
    )

    measures = {
        "words_known": Quantity(
            "Words known", 0, baselines=("words_tested",), headline="all", count=True
        ),
        "words_tested": Quantity("Words tested", 0),
    }
    title = "Vocabulary growth"
    shows = (Bespoke("vocabulary"),)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._known: list[np.ndarray] = []

    def _counted(self) -> np.ndarray:
        """A list from the run's own input would be longer for a child who is going to hear more."""
        return self.situation.dataset.rows("train")

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        scores = self._scores(memory, moment)
        known = scores >= self.criterion - 1e-9
        if isinstance(self._test, Recognition):
            known &= self._test.false_alarms() < _MOST_FALSE_ALARMS
        self._known.append(np.where(np.isnan(scores[0]), np.nan, known[0]).astype(np.float32))
        groups = [("all", "all"), *(("speaker_part", part) for part in self._parts)]
        for group, own, tested in zip(groups, known, ~np.isnan(scores), strict=True):
            yield Measure("words_known", own.sum(), *group)
            yield Measure("words_tested", tested.sum(), *group)

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        if len(self._parts) > 1:  # a word may be known in one kind of voice and not in the other
            return {}
        known = np.array(self._known)
        tested = ~np.isnan(known[-1])
        # Sorted, since the order in which words were first heard would spell a transcript out.
        aliases = keyword_aliases(self.situation.corpus)
        names = np.array([aliases.get(word, word) for word in self._words])[tested]
        order = np.argsort(names)
        arrays = {
            "checkpoints": np.array([moment.checkpoint for moment in self.moments]),
            "names": names[order],
            "words": names[order],
            "speakers": np.full(len(order), ""),
            "scores/words_known": known[:, tested][:, order],
        }
        for part in self._parts:
            arrays["groups/speaker_part"] = np.zeros(len(order), int)
            arrays["levels/speaker_part"] = np.array([part])
        return arrays
