"""Our own segmenter: it counts strings of phonemes, and weighs what they say of words.

`segmenter_kernel.py` has the cues, each with its reason.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from firstwords.agents.memories.index import Index, grown
from firstwords.agents.memories.segmenters import segmenter_kernel as kernel
from firstwords.agents.memories.segmenters.segmenting import WithLexicon
from firstwords.agents.memory import Load
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.names import keys_of
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.utterance import Utterance

Weight = Annotated[float, Field(ge=0, le=100)]


class Segmenter(WithLexicon):
    """Takes the words that six cues favour most. All come from its counts of strings.

    It counts every string of up to 16 phonemes. The reasons for its cues:

    - `starts`, `ends`: the edges of utterances are the only boundaries that are given, and words
      start and end as utterances do.
    - `variety_after`, `variety_before`: within a word few phonemes can come next, and beyond its
      edge many can.
    - `surprise`: a word's own phonemes have been heard together more often than those of two words.
    - `habit`: a string that was usually a word is likely to be one again. It is a share, since a
      count would split long words.
    """

    about = (
        f"It counted each string of up to {kernel.LONGEST} phonemes, in one pass, and cut each "
        "utterance into the words with the greatest total score. A cut scored by how often the "
        "next phonemes had started an utterance, and by the entropy and the surprisal of the next "
        "phoneme, after {@harris1955:t}. A word scored by how often it had ended an utterance, "
        "by the entropy of what came before it, and by how often it had been taken for a word. "
        "It was told which phonemes were vowels, and avoided words without one."
    )
    tuned = (
        "were chosen on true word boundaries in the Bernstein-Ratner and Lara corpora and in "
        "Catalan transcripts, without the last fifth of each"
    )
    saved_state = ("index", "counts")

    class Options(Settings):
        starts: Annotated[Weight, Label("the weight of starts of utterances")] = 0.8
        """For a cut before phonemes that often start an utterance. A weight of 0 drops a cue."""
        variety_after: Annotated[Weight, Label("the weight of variety after a cut")] = 0.8
        """For a cut after phonemes that many others can follow."""
        surprise: Annotated[Weight, Label("the weight of surprise")] = 0.5
        """For a cut before a phoneme that was not to be expected."""
        ends: Annotated[Weight, Label("the weight of ends of utterances")] = 0.5
        """For a word that often ends an utterance."""
        variety_before: Annotated[Weight, Label("the weight of variety before a word")] = 0.6
        """For a word that many phonemes can precede."""
        habit: Annotated[Weight, Label("the weight of habit")] = 0.6
        """For a string that it has usually taken for a word."""
        word_cost: Annotated[float, Field(ge=-100, le=100), Label("the cost of a word")] = 0.2
        """What each word costs. A higher cost gives fewer and longer words."""
        no_vowel: Annotated[Weight, Label("the further cost of a word with no vowel")] = 8
        """What a word costs besides, if it has no vowel."""

    options: Options

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.index = Index()
        self.index.add(np.array([kernel.EMPTY]))
        self._counts = np.zeros((1, kernel.COLUMNS))

    @property
    def counts(self) -> np.ndarray:
        """A row for each string of the `index`. The first is the empty string's."""
        return self._counts[: len(self.index)]

    @counts.setter
    def counts(self, counts: np.ndarray) -> None:
        self._counts = counts

    def learn(self, utterance: Utterance) -> None:
        if not utterance.phonemes:
            return
        rows = _by_start(self.index.add(kernel.strings_in(utterance.symbols)))
        self._counts = grown(self._counts, len(self.index))
        kernel.learn(rows, _is_vowel(utterance), self._counts, self._weights)

    def word_boundaries(self, utterance: Utterance) -> list[int]:
        if not utterance.phonemes:
            return []
        rows = _by_start(self.index.find(kernel.strings_in(utterance.symbols)))
        ends = kernel.best_ends(rows, _is_vowel(utterance), self._counts, self._weights)
        return ends[:-1].tolist()

    @cached_property
    def _weights(self) -> kernel.Weights:
        options = self.options
        return kernel.Weights(*(float(getattr(options, name)) for name in kernel.Weights._fields))

    def times_found(self, phonemes: Sequence[str]) -> float:
        rows = _by_start(self.index.find(kernel.strings_in(keys_of(phonemes))))
        row = rows[0, len(phonemes)] if len(phonemes) <= kernel.LONGEST else -1
        return float(self._counts[row, kernel.FOUND]) if row >= 0 else 0.0

    def bytes_needed(self, load: Load) -> int:
        return 250 * load.entries


def _by_start(rows: np.ndarray) -> np.ndarray:
    return rows.reshape(-1, kernel.LONGEST + 1)


def _is_vowel(utterance: Utterance) -> np.ndarray:
    return np.array([phoneme in utterance.vowels for phoneme in utterance.phonemes])
