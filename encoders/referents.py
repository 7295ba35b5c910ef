"""How an answer is scored: the things to choose among, and how well it points at each."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.utterance import Utterance, Visual


@dataclass(frozen=True, eq=False)
class Referents:
    """`vectors` has the features of each thing, of any sign. The learner need not have seen it."""

    vectors: Mapping[str, Visual]

    def with_new(self, names: Iterable[str]) -> "Referents":
        """A thing that is not among these gets a feature of its own, which no learner has seen."""
        new = {name: {name: 1.0} for name in names if name not in self.vectors}
        return Referents({**self.vectors, **new}) if new else self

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

    def ask(self, memory: Any, utterance: Utterance) -> np.ndarray:
        """Each thing's score at a test. A memory's `novel_score` goes to features new to it."""
        answer = memory.keyword_scores(utterance)
        if hasattr(memory, "novel_score") and not all(map(answer.__contains__, self.features)):
            answer = dict.fromkeys(self.features, memory.novel_score(utterance)) | dict(answer)
        return self.read(answer)

    def read(self, answer: Visual) -> np.ndarray:
        """How well a learner's answer points along each thing's vector."""
        scores, known = self.evidence(answer)
        return scores if known.all() else np.where(known, scores, _without_evidence(scores[known]))

    def evidence(self, answer: Visual) -> tuple[np.ndarray, np.ndarray]:
        """Those scores, and whether the answer has any of a thing's features."""
        if not math.isfinite(sum(answer.values())):
            raise InputError("The learner gave keyword scores that are NaN or infinite.")
        given = map(answer.get, self.features, repeat(np.nan))
        scores = np.fromiter(given, float, len(self.features))
        known = ~np.isnan(scores)
        if not self.is_one_hot:
            scores = self.table @ np.nan_to_num(scores) / np.linalg.norm(self.table, axis=1)
            known = np.abs(self.table) @ known > 0
        return scores, known


def _without_evidence(scores: np.ndarray) -> float:
    """The score of a keyword that was never in view, given those of the others.

    It is 0, unless 0 would put it first (as among log probabilities) or would break a tie of all.
    """
    if not len(scores) or (scores.max() > 0 and (len(scores) == 1 or np.ptp(scores) > 0)):
        return 0.0
    return scores.min()
