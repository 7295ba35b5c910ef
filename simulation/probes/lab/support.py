"""What a learner makes of the things that a lab can show: its support for each, and how well it
knows each."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.special import softmax

from firstwords.encoders.referents import Referents
from firstwords.encoders.utterance import Utterance, Visual


def support_of(answer: Visual, referents: Referents) -> np.ndarray:
    """Each thing's score in a learner's answer if it is above 0, and otherwise 0."""
    scores, has_score = referents.evidence(answer)
    given = scores[has_score]
    are_logarithms = given.any() and given.max() <= 0
    support = np.zeros(len(scores))
    support[has_score] = softmax(given) if are_logarithms else given.clip(0)
    return support


def shares(support: np.ndarray) -> np.ndarray:
    """Along the last axis. They are all 0 if nothing has any support."""
    return support / np.maximum(support.sum(axis=-1, keepdims=True), 1e-300)


def likest(thing: str, others: Iterable[str], referents: Referents) -> tuple[str | None, float]:
    """The other thing that looks most like this one, and their cosine. None shares no feature."""
    own = referents.vectors[thing]
    cosines = {other: _cosine(own, referents.vectors[other]) for other in others}
    other = max(cosines, key=cosines.__getitem__, default=None)
    if other is None or cosines[other] <= 0:
        return None, 0.0
    return other, min(cosines[other], 1.0)


def _cosine(one: Visual, other: Visual) -> float:
    product = sum(value * other.get(feature, 0.0) for feature, value in one.items())
    return product and product / (math.hypot(*one.values()) * math.hypot(*other.values()))


class Experience:
    """One learner, at one point of a visit.

    `seen` has the visual features that have been in view, and `tests` the sounds that it is
    about to hear. `namings` gives a few utterances that name a thing, and `named` has the things
    that have any, with how often each has been in view.
    """

    def __init__(
        self,
        memory: Any,
        referents: Referents,
        seen: Collection[str],
        tests: Sequence[Utterance],
        namings: Callable[[str], Sequence[Utterance]],
        named: Mapping[str, int],
    ) -> None:
        self._memory = memory
        self._referents = referents
        self._seen = set(seen)
        self._tests = tests
        self._namings = namings
        self.named = named
        self._places = {thing: place for place, thing in enumerate(referents.vectors)}
        self._answers = cache(self._answers_to_namings)
        self._support_when_named = cache(self._support_of_answers)
        self.taken_for = cache(self._taken_for)
        self.familiarity = cache(self._familiarity)

    def of(self, things: Sequence[str], support: np.ndarray) -> np.ndarray:
        """These things' part of all things' support. Each is judged by its familiar features."""
        lengths = np.sqrt([self.familiarity(thing) or 1.0 for thing in things])
        return support[..., [self._places[thing] for thing in things]] / lengths

    def when_named(self, thing: str) -> np.ndarray | None:
        """All things' support (utterances x things) when this one is named. None if it never is."""
        named = self.taken_for(thing)
        return None if named is None else self._support_when_named(named)

    def _taken_for(self, thing: str) -> str | None:
        """A thing that was never named goes by the name of the one that it looks most like."""
        if thing in self.named:
            return thing
        return likest(thing, self.named, self._referents)[0]

    def _familiarity(self, thing: str) -> float:
        """The share of its squared length that lies in features which the learner has met."""
        vector = self._referents.vectors[thing]
        unseen = {feature for feature, value in vector.items() if value} - self._seen
        # A memory that was trained elsewhere has also met whatever it answers with.
        if unseen:
            unseen -= self._scored_at_tests
        if unseen and (named := self.taken_for(thing)):
            unseen = unseen.difference(*self._answers(named))
        new = sum(value**2 for feature, value in vector.items() if feature in unseen)
        return 1 - new / sum(value**2 for value in vector.values())

    @cached_property
    def _scored_at_tests(self) -> set[str]:
        return {feature for test in self._tests for feature in self._memory.keyword_scores(test)}

    def _answers_to_namings(self, thing: str) -> list[Visual]:
        return [self._memory.keyword_scores(utterance) for utterance in self._namings(thing)]

    def _support_of_answers(self, thing: str) -> np.ndarray:
        return np.array([support_of(answer, self._referents) for answer in self._answers(thing)])
