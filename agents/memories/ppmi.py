"""Positive pointwise mutual information, smoothed over each word's nearest neighbours."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy import sparse

from firstwords.agents.memories.counting import Counting
from firstwords.agents.memories.wordspace import Windowed
from firstwords.agents.memory import Forgetful
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.settings import Count


class PPMI(Counting):
    """Left and right neighbours counted apart, at 1 / distance; weighted by PPMI when read.

    vector(w) = p_w + weight * sum_n cos(p_w, p_n) p_n / sum_n cos(p_w, p_n), where p is a word's
    PPMI row at unit length and n runs over its nearest neighbours. The defaults come from Lara.
    """

    about = (
        "It counted each word's left and right contexts apart, weighted by the inverse of their "
        "distance, and turned the counts into positive pointwise mutual information with smoothed "
        "context frequencies {@levy2015}."
    )
    details = (
        Detail(
            "A word's vector was then mixed with the mean of its nearest neighbours'.",
            when=lambda study: study.neighbours and study.neighbour_weight,
        ),
    )
    tuned = "were tuned on the Lara corpus, among about 70 variants"
    by_distance = True

    class Options(Forgetful, Windowed):
        within: Literal["transcript", "utterance"] = "utterance"
        """The boundary that a window never crosses."""
        smoothing: Annotated[
            float, Field(gt=0, le=1), Label("the power of the context frequencies")
        ] = 0.75
        """The power to which context frequencies are raised."""
        neighbours: Annotated[int, Field(ge=0, le=1000), Label("the number of neighbours")] = 20
        """How many nearest neighbours are mixed in."""
        neighbour_weight: Annotated[
            float,
            Field(ge=0, le=1000),
            Label(
                "the weight of the neighbours' mean",
                unit="relative to the word itself",
                when=lambda study: study.neighbours,
            ),
        ] = 3
        """The weight of their mean against the word itself."""
        neighbour_frequency: Annotated[
            Count, Label("the least frequency of a neighbour", when=lambda study: study.neighbours)
        ] = 5
        """How often a word must have been heard to be a neighbour."""

    options: Options

    def _fit(self, follows: sparse.csr_array) -> sparse.csr_array:
        size = len(self.words)
        later = follows.tocoo()
        live = later.data > 1e-100  # the rest is forgotten
        first, second, counts = later.row[live], later.col[live], np.tile(later.data[live], 2)
        # Left and right alternate, so a context keeps its place as the vocabulary grows.
        word, context = np.concatenate([second, first]), np.concatenate([2 * first, 2 * second + 1])
        spread = np.bincount(context, counts) ** self.options.smoothing
        expected = np.bincount(word, counts)[word] * (spread[context] / (spread.sum() or 1))
        pmi = np.log(counts / expected)
        word, context, pmi = word[pmi > 1e-9], context[pmi > 1e-9], pmi[pmi > 1e-9]
        pmi /= np.sqrt(np.bincount(word, pmi**2))[word]
        return sparse.csr_array((pmi, (word, context)), (size, 2 * size))

    def _vectors(self, space: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
        own = space[rows]
        known = np.flatnonzero(
            self.frequency[: len(self.words)] >= self.options.neighbour_frequency
        )
        k = min(self.options.neighbours, len(known))
        if not k:
            return own.toarray()
        cosines = (space[known] @ own.T).toarray().T * (known != rows[:, None])
        # Words tied with the last neighbour all count, so that no order of hearing decides.
        cosines[cosines < np.partition(cosines, -k, axis=1)[:, -k, None] - 1e-12] = 0
        shares = cosines / cosines.sum(axis=1, keepdims=True).clip(1e-300)
        return (
            own + self.options.neighbour_weight * sparse.csr_array(shares) @ space[known]
        ).toarray()
