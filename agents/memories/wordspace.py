"""What the word spaces share: a growing vocabulary, windows and stop lists."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from firstwords.agents.memories.index import Index, grown
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.describing import Detail, Label, on_text
from firstwords.encoders.basics.names import fold, keys_of
from firstwords.encoders.basics.settings import Count, Settings, Several
from firstwords.encoders.corpora.tags import is_function_word, lemma
from firstwords.encoders.utterance import Passage, Utterance


class Windowed(Settings):
    window: Annotated[
        int, Field(ge=1, le=100), Label("the window", unit="words on each side", when=on_text)
    ] = 5
    """How many words on each side are contexts."""
    within: Annotated[
        Literal["transcript", "utterance"],
        Label("the boundary that no window crossed", when=on_text),
    ] = "transcript"
    """The boundary that a window never crosses."""


class Stopping(Settings):
    stop: Annotated[
        Literal["none", "function", "top"],
        Label(
            "the class of words that were never contexts",
            {
                "none": "none",
                "function": "function words",
                "top": "the commonest of the whole input",
            },
            when=on_text,
        ),
    ] = "none"
    """Words that are never contexts: function words, or the most frequent (not incremental)."""
    top: Annotated[
        Count,
        Label(
            "the number of commonest words left out",
            when=lambda study: on_text(study) and study.stop == "top",
        ),
    ] = 30
    """How many words `stop: top` takes, by their frequency in the whole input."""
    stop_words: Annotated[
        Several[str], Label("the further words that were never contexts", when=on_text)
    ] = []
    """Further words that are never contexts."""


class WordSpace(Memory):
    """A memory that learns words from their neighbours. Each word has a row, from first hearing."""

    details = (Detail("A word's contexts were the words in a window around it.", when=on_text),)

    counts_pairs: ClassVar[bool | str] = False
    options: Windowed
    saved_state: ClassVar[tuple[str, ...]] = (
        "heard",
        "index",
        "words",
        "frequency",
        "stopped",
        "top_words",
        "recent",
    )

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.heard = 0
        self.index = Index()
        self.words: list[str] = []
        self.frequency = np.zeros(0, np.int64)
        self.stopped = np.zeros(0, bool)
        self.top_words: list[str] = []
        self.recent = np.zeros(0, np.int64)  # rows of the words still within a window
        self._stopping = self.options if isinstance(self.options, Stopping) else Stopping()
        self._stop_words = {fold(word) for word in self._stopping.stop_words}

    @abstractmethod
    def _hear(self, rows: np.ndarray, offsets: np.ndarray, breaks: np.ndarray) -> None:
        """Learn from `rows`, which start with the `recent` ones. Utterance u is
        `rows[offsets[u]:offsets[u + 1]]`, and no window reaches past it if `breaks[u]`."""

    def learn(self, utterance: Utterance) -> None:
        words = utterance.words
        keys = utterance.symbols[: len(words)]  # speech has symbols but no words
        offsets, ends = np.array([0, len(words)]), np.array([utterance.ends_transcript])
        self._learn_words(keys, words, np.arange(len(words)), offsets, ends)

    def learn_passage(self, passage: Passage) -> None:
        encoding = passage.encodings[0]
        if not encoding.words:
            super().learn_passage(passage)
            return
        said = encoding.symbols.take(passage.rows)
        keys = encoding.symbols.keys[said.ids]
        self._learn_words(keys, said.vocabulary, said.ids, said.offsets, passage.ends_transcript)

    def _learn_words(
        self,
        keys: np.ndarray,
        names: Sequence[str],
        ids: np.ndarray,
        offsets: np.ndarray,
        ends: np.ndarray,
    ) -> None:
        known = len(self.index)
        rows = self.index.add(keys)
        if len(self.index) > known:
            fresh = np.flatnonzero(rows >= known)
            firsts = fresh[np.unique(rows[fresh], return_index=True)[1]]
            self._enrol([names[i] for i in ids[firsts]])
        breaks = ends | (self.options.within == "utterance")
        self._hear(np.concatenate([self.recent, rows]), offsets + len(self.recent), breaks)
        self.heard += len(ends)

    def _enrol(self, words: list[str]) -> None:
        known = len(self.words)
        self.words += words
        self.frequency = grown(self.frequency, len(self.words))
        self.stopped = grown(self.stopped, len(self.words))
        if self._stopping.stop != "none" or self._stop_words:
            self.stopped[known : len(self.words)] = [self._is_stop_word(word) for word in words]

    def _is_stop_word(self, word: str) -> bool:
        return (
            (self._stopping.stop == "function" and is_function_word(word))
            or word in self.top_words
            or not self._stop_words.isdisjoint((word, lemma(word)))
        )

    @property
    def incremental(self) -> bool:
        return self._stopping.stop != "top"

    @property
    def reads_ahead(self) -> bool:
        return self._stopping.stop == "top"

    @property
    def needs_tags(self) -> bool:
        return self._stopping.stop == "function"

    @property
    def hears_across_utterances(self) -> bool:
        return self.options.within == "transcript"

    def preview(self, everything: Passage) -> None:
        if self._stopping.stop == "top":
            said = everything.encodings[0].symbols.take(everything.rows)
            ranked = sorted(zip((-said.frequencies).tolist(), said.vocabulary, strict=True))
            self.top_words = [word for _, word in ranked[: self._stopping.top]]

    def rows_of(self, words: Sequence[str]) -> np.ndarray:
        """The row of each word, -1 if it has not been heard."""
        return self.index.find(keys_of(words))
