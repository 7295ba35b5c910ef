"""What the delta rule and the Kalman filter share: weighted cues that predict what is in view."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from firstwords.agents.memories.index import Index, grown
from firstwords.agents.memory import Forgetful, Memory
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.utterance import Utterance


class CueOptions(Forgetful):
    power: Annotated[float, Field(ge=0, le=1), Label("the power of the counts")] = 0.5
    """The power to which counts are raised."""
    rarity: Annotated[
        float, Field(ge=0, le=4), Label("the power of the log inverse document frequency")
    ] = 1
    """The power to which a feature's log inverse document frequency is raised."""


class Cues(Memory):
    """An utterance is x_i = count_i^power * log((N + 1) / n_i)^rarity, at unit length, where n_i
    of the N utterances heard so far had feature i. The scores are x W."""

    details = (
        Detail(
            "Feature counts were raised to a power, weighted by a power of their log inverse "
            "document frequency so far, and scaled to unit length."
        ),
    )

    tuned = "were tuned on the Free Spoken Digit Dataset and the ACORNS Caregiver corpus"
    deterministic = True

    options: CueOptions
    saved_state: ClassVar[tuple[str, ...]] = ("heard", "index", "documents", "outcomes")

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.heard = 0
        self.index = Index()
        self.documents = np.zeros(0, np.int64)
        self.outcomes: dict[str, int] = {}  # the column of each visual feature

    def _note(self, utterance: Utterance) -> tuple[np.ndarray, np.ndarray]:
        """Count the utterance in. Gives its features' rows, and what is in view as a vector."""
        self.heard += 1
        rows = self.index.add(utterance.features)
        self.documents = grown(self.documents, len(self.index))
        self.documents[rows] += 1
        columns = [self.outcomes.setdefault(name, len(self.outcomes)) for name in utterance.visual]
        seen = np.zeros(len(self.outcomes))
        seen[columns] = list(utterance.visual.values())
        return rows, seen

    def _salience(self, rows: np.ndarray) -> np.ndarray:
        return np.log((self.heard + 1) / self.documents[rows]) ** self.options.rarity

    def _cues(self, rows: np.ndarray, counts: np.ndarray) -> np.ndarray:
        x = counts.astype(float) ** self.options.power * self._salience(rows)
        return x / (np.linalg.norm(x) or 1)

    @abstractmethod
    def _weights(self, rows: np.ndarray) -> np.ndarray:
        """These rows of W."""

    def keyword_scores(self, utterance: Utterance) -> Mapping[str, float]:
        if not self.outcomes:
            return {}
        rows = self.index.find(utterance.features)
        met = rows >= 0
        scores = self._cues(rows[met], utterance.counts[met]) @ self._weights(rows[met])
        return dict(zip(self.outcomes, scores.tolist(), strict=True))
