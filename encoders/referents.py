"""How an answer is scored: the things to choose among, and how well it points at each."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.utterance import Utterance, Visual

LineUp = Callable[[int], np.ndarray]  # for a row: how much each feature counts for the first things


@dataclass(frozen=True, eq=False)
class Referents:
    """`vectors` has the features of each thing, of any sign. The learner need not have seen it.

    If things look different each time, a `line_up` takes their place in all scoring. It depends on
    the `row` of the corpus that is asked about, which is -1 for an utterance from elsewhere.
    """

    vectors: Mapping[str, Visual]
    line_up: LineUp | None = None

    def with_new(self, names: Iterable[str]) -> "Referents":
        """A thing that is not among these gets a feature of its own, which no learner has seen."""
        new = {name: own_feature(name, self.features) for name in names if name not in self.vectors}
        return replace(self, vectors={**self.vectors, **new}) if new else self

    @cached_property
    def features(self) -> list[str]:
        return list(dict.fromkeys(name for vector in self.vectors.values() for name in vector))

    @cached_property
    def is_one_hot(self) -> bool:
        return all(vector == {name: 1.0} for name, vector in self.vectors.items())

    @cached_property
    def table(self) -> np.ndarray:
        """Things x features."""
        return np.array(
            [[x.get(name, 0.0) for name in self.features] for x in self.vectors.values()]
        )

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.features)}

    def _places_of(self, names: tuple[str, ...]) -> np.ndarray:
        """A learner answers every question of a test with the same features."""
        if (last := vars(self).get("_last")) is None or last[0] != names:
            places = np.fromiter(map(self._places.get, names, repeat(-1)), int, len(names))
            last = vars(self)["_last"] = names, places
        return last[1]

    def ask(self, memory: Any, utterance: Utterance, row: int = -1) -> np.ndarray:
        """Each thing's score at a test. A memory's `novel_score` goes to features new to it."""
        given = self._given(memory.keyword_scores(utterance))
        if hasattr(memory, "novel_score") and (new := np.isnan(given)).any():
            np.putmask(given, new, _finite(memory.novel_score(utterance)))
        return _completed(*self._along(given, row))

    def read(self, answer: Visual, row: int = -1) -> np.ndarray:
        """How well a learner's answer points along each thing's vector."""
        return _completed(*self.evidence(answer, row))

    def evidence(self, answer: Visual, row: int = -1) -> tuple[np.ndarray, np.ndarray]:
        """Those scores, and whether the answer has any of a thing's features."""
        return self._along(self._given(answer), row)

    def _given(self, answer: Visual) -> np.ndarray:
        """The answer's score for each feature, NaN where it has none."""
        _finite(sum(answer.values()))
        given = np.full(len(self.features) + 1, np.nan)  # the last is for features of no thing
        given[self._places_of(tuple(answer))] = np.fromiter(answer.values(), float, len(answer))
        return given[:-1]

    def _along(self, given: np.ndarray, row: int) -> tuple[np.ndarray, np.ndarray]:
        known = ~np.isnan(given)
        if self.is_one_hot:
            return given, known
        table, lengths = self.table, np.linalg.norm(self.table, axis=1)
        if self.line_up:
            table, offered = table.copy(), self.line_up(row)
            table[: len(offered), : offered.shape[1]], lengths[: len(offered)] = offered, 1
        # Dividing last keeps exact ties exact.
        return table @ np.nan_to_num(given) / lengths, np.abs(table) @ known > 0


def own_feature(thing: str, taken: Collection[str]) -> dict[str, float]:
    """The look of a thing that is like no other, even if a feature has its name."""
    return {f"{thing} itself" if thing in taken else thing: 1.0}


def _finite(score: float) -> float:
    if not math.isfinite(score):
        raise InputError("The learner gave keyword scores that are NaN or infinite.")
    return score


def _completed(scores: np.ndarray, known: np.ndarray) -> np.ndarray:
    return scores if known.all() else np.where(known, scores, _without_evidence(scores[known]))


def _without_evidence(scores: np.ndarray) -> float:
    """The score of a keyword that was never in view, given those of the others.

    It is 0, unless 0 would put it first (as among log probabilities) or would break a tie of all.
    """
    if not len(scores) or (scores.max() > 0 and (len(scores) == 1 or np.ptp(scores) > 0)):
        return 0.0
    return scores.min()
