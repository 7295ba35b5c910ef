"""How a learner's support for what a sound names is shared among things."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from firstwords.encoders.referents import Referents
from firstwords.encoders.utterance import Utterance

NEW_OBJECT = (
    "Beside an object that had never been seen, a familiar one had its share of the rise in all "
    "scores since the word began. The new one had what that fell short of the familiar one's usual "
    "share when it was named, plus the share that an unnamed object then had. Until the word was "
    "heard, the two were level."
)


def support_of(memory: Any, referents: Referents, sound: Utterance) -> np.ndarray:
    """Each thing's score if it is above 0, and NaN for a thing that has no score."""
    scores, known = referents.evidence(memory.keyword_scores(sound))
    support, own = np.full(len(scores), np.nan), scores[known]
    are_logarithms = own.any() and own.max() <= 0
    support[known] = softmax(own) if are_logarithms else own.clip(0)
    return support


def shares(support: np.ndarray) -> np.ndarray:
    """Along the last axis. They are all 0 if nothing has any support."""
    support = np.where(np.isnan(support), 0, support)
    return support / np.maximum(support.sum(axis=-1, keepdims=True), 1e-300)


class Pictures:
    """What one learner, in one state, makes of the things shown. It may never have seen some.

    `naming` gives a few utterances that name a thing.
    """

    def __init__(
        self, memory: Any, referents: Referents, naming: Callable[[int], Sequence[Utterance]]
    ) -> None:
        self.memory, self.referents, self._naming = memory, referents, naming
        self._named: dict[int, np.ndarray] = {}

    def support(self, shown: list[int], now: np.ndarray, before: np.ndarray | None) -> np.ndarray:
        """From all things' support `now`, and `before` the word: None until the word is heard."""
        # A learner may leave out a score of 0, so a thing is new only if its name gets none either.
        new = np.array([math.isnan(now[i]) and self._is_unknown(i) for i in shown])
        if not new.any():
            return shares(now[shown])
        if before is None or new.all():
            return np.ones(len(shown))
        support = shares((now - np.nan_to_num(before)).clip(0))[shown]
        lacking = min(self._at_stake(shown[i]) - support[i] for i in np.flatnonzero(~new))
        return np.where(new, max(lacking, 0), support)

    def _when_named(self, thing: int) -> np.ndarray:
        """Utterances x things."""
        if thing not in self._named:
            found = [support_of(self.memory, self.referents, x) for x in self._naming(thing)]
            self._named[thing] = np.reshape(found, (-1, len(self.referents.vectors)))
        return self._named[thing]

    def _is_unknown(self, thing: int) -> bool:
        return bool(np.isnan(self._when_named(thing)[:, thing]).all())

    def _at_stake(self, thing: int) -> float:
        """What a thing and one other usually share between them when that thing is named."""
        if not len(named := self._when_named(thing)):
            return 1.0
        usual, others = shares(named).mean(axis=0), (~np.isnan(named)).any(axis=0).sum() - 1
        return usual[thing] + (usual.sum() - usual[thing]) / max(others, 1)
