"""The SVD baseline of Baroni, Lenci and Onnis, after the Infomap package."""

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field
from scipy import linalg, sparse

from firstwords.agents.memories.counting import Counting
from firstwords.agents.memories.wordspace import Stopping, Windowed
from firstwords.agents.memory import Load
from firstwords.encoders.basics.describing import Label


class SVD(Counting):
    """Unscaled left singular vectors of square-rooted counts. Refitted whenever it is read.

    With nearly as many dimensions as contexts, no two words are alike, so by default there are far
    fewer. Only tags can tell a function word. Without them, the stop words are the commonest 30, or
    a tenth of a small vocabulary.
    """

    about = (
        "It was a non-incremental baseline after {@baroni2007:t}. Its word vectors were the "
        "unscaled left singular vectors of square-rooted co-occurrence counts, refitted at each "
        "checkpoint."
    )
    tuned = "include a rule for the dimensions that was tuned on CHILDES corpora, Lara among them"
    refits_axes = True

    class Options(Stopping, Windowed):
        stop: Literal["none", "function", "top"] = "function"
        """Words that are never contexts: function words or, without tags, the most frequent."""
        dimensions: Annotated[
            int | None,
            Field(ge=1, le=5000),
            Label(
                "the number of dimensions",
                {None: "the square root of the number of word types heard so far"},
            ),
        ] = None
        """How many singular vectors are kept; by default, the root of the number of words heard."""
        contexts: Annotated[
            int,
            Field(ge=1, le=10_000),
            Label("the number of most frequent words that served as contexts"),
        ] = 1000
        """How many of the most frequent words are contexts."""

    options: Options

    @classmethod
    def defaults_for(cls, load: Load) -> dict[str, Any]:
        return {} if load.tagged else {"stop": "top", "top": min(30, 1 + load.words // 10)}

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
        # With nearly as many dimensions as contexts, unscaled vectors are all at right angles.
        dimensions = self.options.dimensions or math.ceil(size**0.5)
        kept = np.flatnonzero(squares > 1e-10 * squares[-1])[-dimensions:]
        return counts, right[:, kept] / np.sqrt(squares[kept])

    def _vectors(self, space: tuple[sparse.csr_array, np.ndarray], rows: np.ndarray) -> np.ndarray:
        counts, projection = space
        return counts[rows] @ projection
