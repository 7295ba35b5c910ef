"""The SVD baseline of Baroni, Lenci and Onnis, after the Infomap package."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy import linalg, sparse

from firstwords.agents.memories.counting import Counting
from firstwords.agents.memories.wordspace import Stopping, Windowed


class SVD(Counting):
    """Unscaled left singular vectors of square-rooted counts. Refitted whenever it is read."""

    refits_axes = True

    class Options(Stopping, Windowed):
        stop: Literal["none", "function", "top"] = "function"
        """Words that are never contexts: function words, or the most frequent."""
        dimensions: Annotated[int, Field(ge=1, le=5000)] = 300
        """How many singular vectors are kept."""
        contexts: Annotated[int, Field(ge=1, le=10_000)] = 1000
        """How many of the most frequent words are contexts."""

    @property
    def incremental(self) -> bool:
        return False

    def _fit(self, follows: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
        size = len(self.words)
        ranked = np.lexsort((self.index.keys, -self.frequency[:size]))
        contexts = ranked[~self.stopped[ranked]][: self.options.contexts]
        counts = (follows + follows.T)[:, contexts].sqrt()
        if not counts.nnz:
            return counts, np.zeros((len(contexts), 1))
        # U = X V / s, with V and s from the small matrix X'X.
        squares, right = linalg.eigh((counts.T @ counts).toarray())
        kept = np.flatnonzero(squares > 1e-10 * squares[-1])[-self.options.dimensions :]
        return counts, right[:, kept] / np.sqrt(squares[kept])

    def _vectors(self, space: tuple[sparse.csr_array, np.ndarray], rows: np.ndarray) -> np.ndarray:
        counts, projection = space
        return counts[rows] @ projection
