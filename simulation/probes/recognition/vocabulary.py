"""How many words does the learner know by now?"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.describing import Detail
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import is_one_language
from firstwords.encoders.corpora.rarity import keyword_aliases
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.probes.recognition.keyword_tests import Recognition
from firstwords.simulation.probes.recognition.word_tests import CriterionProbe
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_MOST_FALSE_ALARMS = 0.5
_BY_CONCEPT = prose(
    "In {probe:q}, a concept counted as known if any word for it was, and as a pair of "
    "translation equivalents if words for it were known in two languages or more."
)


class Vocabulary(CriterionProbe):
    """The number of words whose score is at the criterion. Every run is tested on the same words.

    A keyword is not known if the learner also gives it to half of the other test utterances. If
    those are in several languages, it counts as a word in each, and concepts are counted too.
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
            "Words known", 0, baselines=("words_tested",), headline="all", count=True, unit="words"
        ),
        "words_tested": Quantity("Words tested", 0, unit="words"),
        "concepts_known": Quantity(
            "Concepts known", 0, baselines=("concepts_tested",), count=True, unit="concepts"
        ),
        "concepts_tested": Quantity("Concepts tested", 0, unit="concepts"),
        "translation_equivalents": Quantity(
            "Pairs of translation equivalents", 0, count=True, unit="pairs"
        ),
    }
    title = "Vocabulary growth"
    shows = (Bespoke("vocabulary"),)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._known: list[np.ndarray] = []
        self._concept, self._concepts = pd.factorize(pd.Series([x.concept for x in self._about]))
        languages = [
            word.language if is_one_language(word.language) else None for word in self._about
        ]
        self._language = pd.factorize(pd.Series(languages))[0]  # -1 if it is not known
        if self._has_translations:
            self.notes.append(note(_BY_CONCEPT, "test"))

    def _counted(self) -> np.ndarray:
        """A list from the run's own input would be longer for a child who is going to hear more."""
        return self.situation.dataset.rows("train")

    @cached_property
    def _has_translations(self) -> bool:
        return bool((self._languages_of_concepts(self._testable) > 1).any())

    def _languages_of_concepts(self, words: np.ndarray) -> np.ndarray:
        """In how many languages each concept has one of these words."""
        chosen = words & (self._language >= 0)
        found = np.zeros((len(self._concepts), self._language.max() + 1), bool)
        found[self._concept[chosen], self._language[chosen]] = True
        return found.sum(axis=1)

    def _by_concept(self, known: np.ndarray, tested: np.ndarray) -> dict[str, np.ndarray]:
        """Each concept's score on each measure. It is NaN where that could not be 1."""

        def any_word(words: np.ndarray) -> np.ndarray:
            return np.bincount(self._concept, words, len(self._concepts)) > 0

        could_pair = self._languages_of_concepts(tested) > 1
        paired = self._languages_of_concepts(known) > 1
        return {
            "concepts_known": np.where(any_word(tested), any_word(known), np.nan),
            "translation_equivalents": np.where(could_pair, paired, np.nan),
        }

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
            if self._has_translations:
                concepts = self._by_concept(own, tested)
                yield from (Measure(name, np.nansum(x), *group) for name, x in concepts.items())
                count = np.isfinite(concepts["concepts_known"]).sum()
                yield Measure("concepts_tested", count, *group)

    def item_arrays(self) -> Mapping[str, np.ndarray]:
        """The items are the words, and then any concepts. An interval over words takes the words
        for one concept together, since they are alike in what they name."""
        if len(self._parts) > 1:  # a word may be known in one kind of voice and not in the other
            return {}
        aliases = keyword_aliases(self.situation.corpus)
        concepts = [aliases.get(concept, concept) for concept in self._concepts]
        known = np.array(self._known)
        names = [word.name(aliases) for word in self._about]
        words = [concepts[number] for number in self._concept]
        scores = {"words_known": known}
        if self._has_translations:
            names += [f"the concept {concept}" for concept in concepts]
            words += concepts
            scores = self._with_concepts(known)

        tested = np.isfinite([own[-1] for own in scores.values()]).any(axis=0)
        # Sorted, since the order in which words were first heard would spell a transcript out.
        order = np.flatnonzero(tested)[np.argsort(np.array(names)[tested])]
        arrays = {
            "checkpoints": np.array([moment.checkpoint for moment in self.moments]),
            "names": np.array(names)[order],
            "words": np.array(words)[order],
            "speakers": np.full(len(order), ""),
            **{f"scores/{name}": own[:, order] for name, own in scores.items()},
        }
        for part in self._parts:
            arrays["groups/speaker_part"] = np.zeros(len(order), int)
            arrays["levels/speaker_part"] = np.array([part])
        return arrays

    def _with_concepts(self, known: np.ndarray) -> dict[str, np.ndarray]:
        """Checkpoints x items for each measure, which is NaN for the items of the other sort."""
        each_look = [self._by_concept(own == 1, ~np.isnan(own)) for own in known]
        no_concepts = np.full((len(known), len(self._concepts)), np.nan)
        scores = {"words_known": np.hstack([known, no_concepts])}
        for name in each_look[0]:
            scores[name] = np.hstack([known * np.nan, [look[name] for look in each_look]])
        return {name: own.astype(np.float32) for name, own in scores.items()}
