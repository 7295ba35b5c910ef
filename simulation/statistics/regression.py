"""Every estimate is a weighted sum of the coefficients of one regression on the runs' scores."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Regression:
    """For a difference, the predictors mark the two conditions and the contrast is (1, -1).

    For a trend, they are a constant and the setting, and the contrast is (0, 1).
    """

    predictors: np.ndarray  # runs x terms
    contrast: np.ndarray  # a weight for each term
    # How many terms each side fits across its replicates: its mean, and a slope for each draw.
    terms_across: int = 1

    @classmethod
    def of_means(cls, cell_of_run: np.ndarray, weights: list[float]) -> "Regression":
        """A weighted sum of the cells' means."""
        return cls(np.eye(len(weights))[cell_of_run], np.array(weights, float))

    @property
    def is_between_replicates(self) -> bool:
        """Whether the estimate compares replicates with each other, as a trend over draws does."""
        return self.terms_across > 1

    @cached_property
    def _solver(self) -> np.ndarray:
        return np.linalg.pinv(self.predictors)

    @cached_property
    def weights(self) -> np.ndarray:
        """Each run's weight in the estimate."""
        return self.contrast @ self._solver

    def estimate(self, scores: np.ndarray) -> float:
        return float(self.weights @ scores)

    def residuals(self, scores: np.ndarray) -> np.ndarray:
        return scores - self.predictors @ (self._solver @ scores)

    @property
    def is_determined(self) -> bool:
        """Whether the runs tell every term from the others."""
        return np.linalg.matrix_rank(self.predictors) == self.predictors.shape[1]

    @property
    def gain(self) -> float:
        """The estimate is this many times the gap between its two `halves`."""
        return float(self.weights.clip(0).sum())

    def halves(self) -> tuple["Regression", "Regression"]:
        """The mean of the runs that the estimate adds, and that of those that it subtracts."""
        added = self.weights.clip(0) / self.gain
        subtracted = (-self.weights).clip(0) / self.gain
        return (
            replace(self, contrast=added @ self.predictors),
            replace(self, contrast=subtracted @ self.predictors),
        )
