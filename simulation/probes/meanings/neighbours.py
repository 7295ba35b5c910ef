"""The nearest neighbours of chosen words, over time."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from firstwords.agents.memory import Load, Memory, WordVectors
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.settings import Several
from firstwords.encoders.corpora.wordlists import find_words
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.meanings.categories import require_text
from firstwords.simulation.probes.meanings.precision import unit_rows
from firstwords.simulation.probes.probe import Measure, Moment, Probe, ProbeOptions, Situation
from firstwords.simulation.results.displays import Bespoke

_AT_ONCE = 250


class ChosenWords(ProbeOptions):
    words: Annotated[Several[str], Field(min_length=1, max_length=200), Label("the words followed")]
    """The words to follow: `dog`, or `n|dog` for one part of speech."""


class WordProbe(Probe):
    """A probe that follows chosen words. `tokens` are those of them that the corpus has."""

    needs = (WordVectors,)

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> dict[str, str | None]:
        require_text(corpus)
        return find_words(options.words, corpus)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self.tokens = list(dict.fromkeys(filter(None, situation.materials.values())))
        if absent := [word for word, token in situation.materials.items() if not token]:
            self.notes.append(f"Words to follow that the corpus lacks: {listing(absent)}.")


class Neighbours(WordProbe):
    """Each word's nearest neighbours among the commonest so far, in the pictured replicate."""

    about = (
        "It listed the nearest neighbours of chosen words, among the most frequent words heard so "
        "far, in the pictured replicate."
    )
    needs_history = True
    title = "Nearest neighbours"
    shows = (Bespoke("neighbours"),)

    class Options(ChosenWords):
        neighbours: Annotated[int, Field(ge=1, le=100), Label("the number of neighbours")] = 5
        """How many to keep."""
        among: Annotated[
            int,
            Field(ge=2, le=100_000),
            Label("the number of most frequent words that were candidates"),
        ] = 1000
        """How many of the most frequent words heard so far are candidates."""

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._found: list[tuple[np.ndarray, np.ndarray]] = []

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        if self.situation.pictured and self.tokens:
            self._found.append(self.nearest(memory, moment))
        yield from ()

    def nearest(self, memory: Any, moment: Moment) -> tuple[np.ndarray, np.ndarray]:
        said = self.situation.corpus.symbols.take(self.situation.stream.rows[: moment.utterances])
        common = np.argsort(-said.frequencies, kind="stable")[: self.options.among]
        k = self.options.neighbours
        candidates = [said.vocabulary[i] for i in common if said.frequencies[i]]
        own = unit_rows(memory.word_vectors(self.tokens))
        nearness = np.full((len(own), len(candidates) + k), -np.inf)
        for i in range(0, len(candidates), _AT_ONCE):
            batch = unit_rows(memory.word_vectors(candidates[i : i + _AT_ONCE]))
            known = np.outer(own.any(axis=1), batch.any(axis=1))
            nearness[:, i : i + len(batch)] = np.where(known, own @ batch.T, -np.inf)
        names = np.array(candidates + [""] * k)
        nearness[names == np.array(self.tokens)[:, None]] = -np.inf
        best = np.argsort(-nearness, axis=1, kind="stable")[:, :k]
        cosines = np.take_along_axis(nearness, best, axis=1)
        return np.where(np.isfinite(cosines), names[best], ""), np.where(
            np.isfinite(cosines), cosines, np.nan
        )

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        if not (self.situation.pictured and self.tokens):
            return 0
        kept = 100 * len(self.moments) * self.options.neighbours
        batch = 24 * _AT_ONCE * load.words  # at most: a vector may be as long as the vocabulary
        return len(self.tokens) * (kept + 24 * self.options.among) + batch

    def arrays(self) -> Mapping[str, Any]:
        if not self._found:
            return {}
        return {
            "checkpoints": [moment.checkpoint for moment in self.moments],
            "words": self.tokens,
            "neighbours": [names for names, _ in self._found],
            "cosines": [cosines for _, cosines in self._found],
        }
