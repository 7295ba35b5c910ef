"""The Kalman-filter relative of the delta rule."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import rel_entr

from firstwords.agents.memories.cues import CueOptions, Cues
from firstwords.agents.memory import Load
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.utterance import Utterance

_DIRECT = 2500  # utterances, up to which solving exactly is the faster way
_SMOOTHING = 5  # keywords' worth of the overall rates, so that one sighting proves little


def _information(present: sparse.csr_array, Y: np.ndarray) -> np.ndarray:
    """The KL divergence of what is in view with each feature from what is in view overall."""
    overall = Y.sum(axis=0) + 1e-300
    overall /= overall.sum()
    given = present.T @ Y + _SMOOTHING * overall
    given /= given.sum(axis=1, keepdims=True)
    return rel_entr(given, overall).sum(axis=1) + 1e-6  # no feature may weigh nothing


class Kalman(Cues):
    """The Kalman filter's estimate of fixed weights, or ridge regression on all heard so far.

    W = X' (X X' + ridge I)^-1 Y. A covariance over features would not fit in memory, so it keeps
    the counts, and weights and solves when read. Forgetting weights an utterance by gamma^age.
    Without it, the order of the input cannot matter.
    """

    about = (
        "It predicted what was in view from an utterance's features by ridge regression on all "
        "that it had heard, which is the Kalman filter's estimate of fixed weights. Each feature "
        "was weighted by a power of its relevance, that is, of how well it had told what was in "
        "view."
    )
    terms = {"ridge": "the ridge penalty", "relevance": "the power of the relevance"}

    class Options(CueOptions):
        ridge: Annotated[float, Field(ge=1e-6, le=1e6)] = 0.2
        """The variance of the noise against that of the prior."""
        relevance: Annotated[float, Field(ge=0, le=2)] = 0.25
        """The power of a further weight on each feature: how well it has told what is in view."""

    options: Options
    saved_state = (*Cues.saved_state, "rows", "counts", "seen")

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.rows: list[np.ndarray] = []
        self.counts: list[np.ndarray] = []
        self.seen: list[np.ndarray] = []
        self._fitted: tuple[np.ndarray, np.ndarray] | None = None

    def learn(self, utterance: Utterance) -> None:
        rows, y = self._note(utterance)
        self.rows.append(rows.astype(np.int32))
        self.counts.append(utterance.counts.copy())
        self.seen.append(y)
        self._fitted = None

    def _salience(self, rows: np.ndarray) -> np.ndarray:
        return self._fit()[0][rows]

    def _weights(self, rows: np.ndarray) -> np.ndarray:
        return self._fit()[1][rows]

    def _fit(self) -> tuple[np.ndarray, np.ndarray]:
        """Each feature's salience, and W."""
        if self._fitted is None:
            rows, lengths = np.concatenate(self.rows), [len(x) for x in self.rows]
            layout, shape = (rows, np.cumsum([0, *lengths])), (self.heard, len(self.index))
            kept = (1.0 - self.options.forgetting) ** np.arange(self.heard)[::-1, None]
            Y = np.zeros((self.heard, len(self.outcomes)))
            for row, y in zip(Y, self.seen, strict=True):
                row[: len(y)] = y
            told = _information(sparse.csr_array((np.ones(len(rows)), *layout), shape), kept * Y)
            salience = super()._salience(np.arange(len(self.index))) * told**self.options.relevance
            x = np.concatenate(self.counts).astype(float) ** self.options.power * salience[rows]
            utterance = np.repeat(np.arange(self.heard), lengths)
            x *= np.sqrt(kept[utterance, 0] / np.bincount(utterance, x**2)[utterance])
            W = self._solve(sparse.csr_array((x, *layout), shape), np.sqrt(kept) * Y)
            self._fitted = salience, W
        return self._fitted

    def _solve(self, X: sparse.csr_array, Y: np.ndarray) -> np.ndarray:
        ridge = self.options.ridge
        if len(Y) <= _DIRECT:
            gram = (X @ X.T).toarray() + ridge * np.eye(len(Y))
            return X.T @ linalg.cho_solve(linalg.cho_factor(gram), Y)

        def times_gram(flat: np.ndarray) -> np.ndarray:
            return (X @ (X.T @ flat.reshape(Y.shape))).ravel() + ridge * flat

        gram = LinearOperator((Y.size, Y.size), times_gram, dtype=float)
        dual, unfinished = cg(gram, Y.ravel(), rtol=1e-5, maxiter=5000)
        if unfinished:
            raise InputError(f"The kalman learner found no solution. Raise ridge (now {ridge:g}).")
        return X.T @ dual.reshape(Y.shape)

    def bytes_needed(self, load: Load) -> int:
        return 50 * load.entries + 8 * load.keywords * (4 * load.features + 8 * load.utterances)
