"""How a learner's support for what a sound names is shared among things."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import softmax

from firstwords.encoders.referents import Referents
from firstwords.encoders.utterance import Utterance

NEW_OBJECT = (
    "An object that had never been seen got the support that a familiar object beside it lacked: "
    "that one's usual share when it was named, less its share now, plus the share that an unnamed "
    "object then had. Until the word began, the two were level."
)


def shares_of(memory: Any, referents: Referents, sound: Utterance) -> np.ndarray:
    """Each thing's share of the scores above 0, and NaN for a thing that it has no score for."""
    scores, known = referents.evidence(memory.keyword_scores(sound))
    shares, own = np.full(len(scores), np.nan), scores[known]
    if own.max(initial=0) > 0:
        shares[known] = own.clip(0) / own.clip(0).sum()
    else:  # they are all 0, or else logarithms
        shares[known] = softmax(own) if own.any() else 0
    return shares


class Support:
    """Of one learner in one state. `naming` gives a few utterances that name a thing."""

    def __init__(
        self, memory: Any, referents: Referents, naming: Callable[[int], Sequence[Utterance]]
    ) -> None:
        self.memory, self.referents, self._naming = memory, referents, naming
        self._named: dict[int, np.ndarray] = {}

    def _when_named(self, thing: int) -> np.ndarray:
        """Utterances x things."""
        if thing not in self._named:
            found = [shares_of(self.memory, self.referents, x) for x in self._naming(thing)]
            self._named[thing] = np.reshape(found, (-1, len(self.referents.vectors)))
        return self._named[thing]

    def among(self, shown: list[int], shares: np.ndarray, begun: bool) -> np.ndarray:
        """The support of the things shown. `begun` is whether any of the word has been heard."""
        own = shares[shown]
        # A learner may leave out a score of 0, so a thing is new only if its name gets none either.
        new = np.array([math.isnan(shares[i]) and self._is_unknown(i) for i in shown])
        support = np.where(np.isnan(own), 0, own)
        if new.any() and not new.all():
            familiar = np.flatnonzero(~new)
            lacking = min(self._whole(shown[i]) - support[i] for i in familiar) if begun else None
            support[new] = support.max() if lacking is None else max(lacking, 0)
        return support

    def _is_unknown(self, thing: int) -> bool:
        return bool(np.isnan(self._when_named(thing)[:, thing]).all())

    def _whole(self, thing: int) -> float:
        """What a thing and one other share between them when that thing is named."""
        named = self._when_named(thing)
        if not len(named):
            return 1.0
        usual = np.nan_to_num(named).mean(axis=0)
        others = np.count_nonzero(~np.isnan(named).all(axis=0)) - 1
        return usual[thing] + (usual.sum() - usual[thing]) / max(others, 1)
