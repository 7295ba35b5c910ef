"""The two ways in which a fit measures how far a learner is from people."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from firstwords.encoders.basics.wording import prose

WORST = 1.0  # the error of a share that could not be predicted
LEAST_LIKELY = 0.001  # so that one slip of the hand does not rule a learner out
PARTICLES = 4  # for each replicate, while a stochastic learner's likelihood is searched


class Loss(NamedTuple):
    column: str  # of the tables
    name: str
    observations: str
    baseline: str  # its name among the learners
    baseline_is: str
    # Of each observation, from its prediction and its share. Their squares add up to the loss.
    residuals: Callable[[Any, Any], np.ndarray]

    def of(self, predicted: Any, human: Any = 1) -> np.ndarray:
        return np.square(self.residuals(np.array(predicted, float), np.asarray(human)))


def _difference(predicted: np.ndarray, human: np.ndarray) -> np.ndarray:
    return np.nan_to_num(predicted - human, nan=WORST)


def _root_surprise(predicted: np.ndarray, human: np.ndarray) -> np.ndarray:
    return np.sqrt(np.log(1 / np.nan_to_num(predicted).clip(LEAST_LIKELY, 1)))


SQUARED_ERROR = Loss(
    "sse",
    prose("squared error"),
    prose("shares correct"),
    "mean-only",
    prose("the mean alone"),
    _difference,
)
LIKELIHOOD = Loss(
    "nll", prose("negative log-likelihood"), "answers", "guessing", "guessing", _root_surprise
)
LOSSES = {loss.column: loss for loss in (SQUARED_ERROR, LIKELIHOOD)}
