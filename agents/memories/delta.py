"""The delta rule of Rescorla and Wagner."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from firstwords.agents.memories.cues import CueOptions, Cues
from firstwords.agents.memories.index import grown
from firstwords.agents.memory import Load
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.utterance import Utterance


class Delta(Cues):
    """Error-driven learning: W <- gamma W, then W += rate x' (y - x W)."""

    about = (
        "It learned weights from an utterance's features to what was in view by the error-driven "
        "delta rule {@rescorla1972}."
    )

    class Options(CueOptions):
        rate: Annotated[float, Field(gt=0, lt=2), Label("the learning rate")] = 1
        """The share of the error that one utterance corrects."""

    options: Options
    saved_state = (*Cues.saved_state, "W", "written")

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.W = np.zeros((0, 0))
        self.written = np.zeros(0, np.int64)  # when each row was last decayed

    def learn(self, utterance: Utterance) -> None:
        rows, y = self._note(utterance)
        if len(y) > self.W.shape[1]:
            self.W = np.pad(self.W, [(0, 0), (0, len(y) + 8 - self.W.shape[1])])
        self.W, self.written = grown(self.W, len(self.index)), grown(self.written, len(self.index))
        x, W = self._cues(rows, utterance.counts), self._weights(rows)
        self.W[rows, : len(y)] = W + self.options.rate * np.outer(x, y - x @ W)
        self.written[rows] = self.heard

    def _weights(self, rows: np.ndarray) -> np.ndarray:
        W = self.W[rows, : len(self.outcomes)]
        if self.options.forgetting:
            W *= (1 - self.options.forgetting) ** (self.heard - self.written[rows, None])
        return W

    def bytes_needed(self, load: Load) -> int:
        return 16 * load.features * (load.keywords + 8)
