"""Signatures and histories: what Random Indexing and ISA have in common."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from firstwords.agents.memories import isa_kernel
from firstwords.agents.memories.index import Index, grown
from firstwords.agents.memories.wordspace import Windowed, WordSpace
from firstwords.agents.memory import Forgetful, Load
from firstwords.encoders.basics.describing import Detail, Label, with_keywords
from firstwords.encoders.utterance import Passage, Utterance

Dimensions = Annotated[int, Field(ge=2, le=50_000)]


class HistoryOptions(Forgetful, Windowed):
    dimensions: Annotated[Dimensions, Label("the number of dimensions")]
    nonzeros: Annotated[
        int,
        Field(ge=2, le=200, multiple_of=2),
        Label("the number of non-zero entries in a signature"),
    ] = 8
    """How many entries of a signature are +1 or -1."""

    @model_validator(mode="after")
    def _signatures_fit(self) -> Self:
        if self.nonzeros > self.dimensions:
            raise ValueError("nonzeros cannot exceed dimensions")
        return self


class Histories(WordSpace):
    """At each meeting of target t and context c:  h_t += impact (m_c h_c + (1 - m_c) s_c).

    A keyword is one more target, whose contexts are all the features of its utterance. An
    utterance is recognised by the cosine between its summed contexts and each keyword's history.
    """

    details = (
        Detail(
            "Each keyword in view was a target, with all the features of its utterance as "
            "contexts, and was recognised by the cosine between its vector and an utterance's "
            "summed contexts.",
            when=with_keywords,
        ),
    )

    counts_pairs = "in view"
    options: HistoryOptions
    saved_state = (
        *WordSpace.saved_state,
        "histories",
        "written",
        "signatures",
        "waiting",
        "keyword_histories",
        "keyword_written",
        "feature_index",
        "feature_frequency",
    )

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        width = -(-self.options.dimensions // isa_kernel.PADDING) * isa_kernel.PADDING
        self.histories = np.zeros((0, width), np.float32)
        self.written = np.zeros(0, np.int64)  # when each history was last decayed
        self.signatures = np.zeros((0, self.options.nonzeros), np.uint32)
        self.waiting = 0  # how many recent words still lack their right-hand contexts
        self.keyword_histories: dict[str, np.ndarray] = {}
        self.keyword_written: dict[str, int] = {}
        self.feature_index = Index()
        self.feature_frequency = np.zeros(0, np.int64)  # in utterances with something in view
        self._impact, self._m_at = self._weighting()
        self._directions: np.ndarray | None = None

    def _weighting(self) -> tuple[float, np.ndarray]:
        """The impact rate, and m for each count until it is negligible."""
        return 1.0, np.zeros(0)

    def learn(self, utterance: Utterance) -> None:
        super().learn(utterance)
        if utterance.visual:
            self._learn_keywords(utterance)

    def learn_passage(self, passage: Passage) -> None:
        start = 0
        if passage.encodings[0].words:
            # Room that is never written costs nothing, and saves copying as words turn up.
            self.histories = grown(self.histories, len(passage.encodings[0].symbols.vocabulary))
            for shown in compress(range(len(passage)), passage.visuals):
                super().learn_passage(passage.part(start, shown + 1))
                self._learn_keywords(next(iter(passage.part(shown, shown + 1))))
                start = shown + 1
        super().learn_passage(passage.part(start, len(passage)))

    def _enrol(self, words: list[str]) -> None:
        known = len(self.words)
        super()._enrol(words)
        self.histories = grown(self.histories, len(self.words))
        self.written = grown(self.written, len(self.words))
        self.signatures = grown(self.signatures, len(self.words))
        self.signatures[known : len(self.words)] = self._places(self.index.keys[known:])

    def _places(self, keys: np.ndarray) -> np.ndarray:
        return isa_kernel.signatures(
            keys, self.seed, self.options.dimensions, self.options.nonzeros
        )

    def _hear(self, rows: np.ndarray, offsets: np.ndarray, breaks: np.ndarray) -> None:
        start, self.waiting = isa_kernel.hear(
            self.histories, self.signatures, self.frequency, self.stopped, self.written,
            rows, offsets, breaks, self.waiting, self.heard,
            self.options.window, self._impact, self._m_at, 1 - self.options.forgetting,
        )  # fmt: skip
        self.recent = rows[start:].copy()

    def _learn_keywords(self, utterance: Utterance) -> None:
        if len(self._m_at):
            rows = self.feature_index.add(utterance.features)
            self.feature_frequency = grown(self.feature_frequency, len(self.feature_index))
            self.feature_frequency[rows] += utterance.counts.astype(np.int64)
        contexts = self._impact * self._summed_contexts(utterance)
        for name, strength in utterance.visual.items():
            kept = (1 - self.options.forgetting) ** (self.heard - self.keyword_written.get(name, 0))
            history = kept * self.keyword_histories.get(name, 0.0)
            self.keyword_histories[name] = history + strength * contexts
            self.keyword_written[name] = self.heard
        self._directions = None

    def _summed_contexts(self, utterance: Utterance) -> np.ndarray:
        rows = self.index.find(utterance.features)
        word = rows >= 0
        counts = utterance.counts.astype(float)
        counts[word] *= ~self.stopped[rows[word]]
        m = np.zeros(len(rows))
        if len(self._m_at):
            frequency = np.zeros(len(rows), np.int64)
            met = self.feature_index.find(utterance.features)
            frequency[met >= 0] = self.feature_frequency[met[met >= 0]]
            frequency[word] = self.frequency[rows[word]]
            rare = frequency < len(self._m_at)
            m[rare] = self._m_at[frequency[rare]]
        places = self._places(utterance.features)
        total = isa_kernel.sum_signatures(places, counts * (1 - m), self.options.dimensions)
        # Only words are ever targets, so only they have histories to pass on.
        telling = word & (m > 0)
        return total + (counts * m)[telling] @ self._decayed(rows[telling])

    def keyword_scores(self, utterance: Utterance) -> Mapping[str, float]:
        if not self.keyword_histories:
            return {}
        if self._directions is None:
            self._directions = np.array([_unit(h) for h in self.keyword_histories.values()])
        cosines = self._directions @ _unit(self._summed_contexts(utterance))
        return dict(zip(self.keyword_histories, cosines.tolist(), strict=True))

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        rows = self.rows_of(words)
        vectors = np.zeros((len(words), self.options.dimensions))
        vectors[rows >= 0] = self._decayed(rows[rows >= 0])
        return vectors

    def _decayed(self, rows: np.ndarray) -> np.ndarray:
        kept = (1.0 - self.options.forgetting) ** (self.heard - self.written[rows, None])
        return self.histories[rows, : self.options.dimensions] * kept

    def bytes_needed(self, load: Load) -> int:
        return 8 * (load.words + load.keywords) * self.options.dimensions  # with a copy as it grows


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)
