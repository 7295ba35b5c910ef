"""The Kalman-filter relative of the delta rule."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, cg

from firstwords.agents.memories.cues import CueOptions, Cues
from firstwords.agents.memory import Load
from firstwords.encoders.errors import InputError
from firstwords.encoders.utterance import Utterance

_DIRECT = 2500  # utterances, up to which solving exactly is the faster way


class Kalman(Cues):
    """The Kalman filter's estimate of fixed weights, or ridge regression on all heard so far.

    W = X' (X X' + ridge I)^-1 Y. A covariance over features would not fit in memory, so it keeps
    the counts, and weights and solves when read. Forgetting weights an utterance by gamma^age.
    Without it, the order of the input cannot matter.
    """

    class Options(CueOptions):
        ridge: Annotated[float, Field(ge=1e-6, le=1e6)] = 0.05
        """The variance of the noise against that of the prior."""

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.rows: list[np.ndarray] = []
        self.counts: list[np.ndarray] = []
        self.seen: list[np.ndarray] = []
        self._W: np.ndarray | None = None

    def learn(self, utterance: Utterance) -> None:
        rows, y = self._note(utterance)
        self.rows.append(rows.astype(np.int32))
        self.counts.append(utterance.counts.copy())
        self.seen.append(y)
        self._W = None

    def _weights(self, rows: np.ndarray) -> np.ndarray:
        if self._W is None:
            self._W = self._solve(*self._regression())
        return self._W[rows]

    def _regression(self) -> tuple[sparse.csr_array, np.ndarray]:
        rows, lengths = np.concatenate(self.rows), [len(x) for x in self.rows]
        utterance = np.repeat(np.arange(self.heard), lengths)
        x = np.concatenate(self.counts).astype(float) ** self.options.power
        x *= self._rarity(np.arange(len(self.index)))[rows]
        kept = np.sqrt(1 - self.options.forgetting) ** np.arange(self.heard)[::-1]
        x *= kept[utterance] / np.sqrt(np.bincount(utterance, x**2))[utterance]
        X = sparse.csr_array((x, rows, np.cumsum([0, *lengths])), (self.heard, len(self.index)))
        Y = np.zeros((self.heard, len(self.outcomes)))
        for row, y in zip(Y, self.seen, strict=True):
            row[: len(y)] = y
        return X, Y * kept[:, None]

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
        return 50 * load.entries + 8 * load.keywords * (load.features + 8 * load.utterances)
