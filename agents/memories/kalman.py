"""The Kalman-filter relative of the delta rule."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field
from scipy import linalg, sparse

from firstwords.agents.memories import kalman_kernel as kernel
from firstwords.agents.memories.cues import CueOptions, Cues
from firstwords.agents.memory import Load
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.utterance import Utterance

_DIRECT = 2500  # utterances, up to which solving exactly is the faster way
_SMOOTHING = 5.0  # keywords' worth of the overall rates, so that one sighting proves little


class Kalman(Cues):
    """The Kalman filter's estimate of fixed weights, or ridge regression on all heard so far.

    W = X' (X X' + ridge I)^-1 Y. A covariance over features would not fit in memory, so it keeps
    the counts, and weights and solves when read. Forgetting weights an utterance by gamma^age.
    Without it, the order of its features cannot matter. Order does affect codebooks that grow.

    Up to 2,500 utterances it solves exactly, in a time that grows between their square and their
    cube. Beyond that it uses conjugate gradients, where each iteration costs the amount heard times
    the number of keywords.
    """

    about = (
        "It predicted what was in view from an utterance's features by ridge regression on all "
        "that it had heard, which is the Kalman filter's estimate of fixed weights. Each feature "
        "was weighted by a power of its relevance, that is, of how well it had told what was in "
        "view."
    )

    class Options(CueOptions):
        ridge: Annotated[float, Field(ge=1e-6, le=1e6), Label("the ridge penalty")] = 0.2
        """The variance of the noise against that of the prior."""
        relevance: Annotated[float, Field(ge=0, le=2), Label("the power of the relevance")] = 0.25
        """The power of a further weight on each feature: how well it has told what is in view."""

    options: Options
    saved_state = (*Cues.saved_state, "rows", "counts", "seen")

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.rows: list[np.ndarray] = []
        self.counts: list[np.ndarray] = []
        self.seen: list[np.ndarray] = []
        self._fitted: tuple[np.ndarray, ...] | None = None

    def learn(self, utterance: Utterance) -> None:
        rows, y = self._note(utterance)
        self.rows.append(rows.astype(np.int32))
        self.counts.append(utterance.counts.copy())
        self.seen.append(y)
        self._fitted = None

    def _salience(self, rows: np.ndarray) -> np.ndarray:
        return self._fit()[0][rows]

    def _weights(self, rows: np.ndarray) -> np.ndarray:
        return kernel.weights(rows, *self._fit()[1:])

    def _fit(self) -> tuple[np.ndarray, ...]:
        """Each feature's salience, and what W is made from. One answer needs few of its rows."""
        if self._fitted is None:
            kept = (1.0 - self.options.forgetting) ** np.arange(self.heard)[::-1]
            Y = np.zeros((self.heard, len(self.outcomes)))
            for row, y in zip(Y, self.seen, strict=True):
                row[: len(y)] = y
            features = np.arange(len(self.index))
            starts = np.append(0, self.documents[features].cumsum()).astype(np.uint64)
            who, x = kernel.by_feature(
                np.concatenate(self.rows),
                np.concatenate(self.counts, dtype=float) ** self.options.power,
                np.array(list(map(len, self.rows))),
                starts,
            )
            # No feature may weigh nothing.
            told = kernel.information(who, starts, kept[:, None] * Y, _SMOOTHING) + 1e-6
            salience = super()._salience(features) * told**self.options.relevance
            kernel.weigh(who, starts, x, salience, kept)
            dual = np.ascontiguousarray(self._solve(who, starts, x, np.sqrt(kept)[:, None] * Y))
            W = np.empty((len(features), len(self.outcomes)))
            self._fitted = salience, who, starts, x, dual, W, np.zeros(len(W), bool)
        return self._fitted

    def _solve(self, who: Any, starts: Any, x: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """(X X' + ridge I)^-1 Y."""
        ridge = self.options.ridge
        if len(Y) <= _DIRECT:
            gram = kernel.lower_gram(who, starts, x, len(Y)) + ridge * np.eye(len(Y))
            return linalg.cho_solve(linalg.cho_factor(gram.T, overwrite_a=True), Y)

        from scipy.sparse.linalg import LinearOperator, cg

        X = sparse.csc_array((x, who, starts.astype(int)), (len(Y), len(starts) - 1))

        def times_gram(flat: np.ndarray) -> np.ndarray:
            return (X @ (X.T @ flat.reshape(Y.shape))).ravel() + ridge * flat

        gram = LinearOperator((Y.size, Y.size), times_gram, dtype=float)
        dual, unfinished = cg(gram, Y.ravel(), rtol=1e-5, maxiter=5000)
        if unfinished:
            raise InputError(f"The kalman learner found no solution. Raise ridge (now {ridge:g}).")
        return dual.reshape(Y.shape)

    def bytes_needed(self, load: Load) -> int:
        return 50 * load.entries + 8 * load.keywords * (4 * load.features + 8 * load.utterances)
