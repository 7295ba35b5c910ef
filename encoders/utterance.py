"""What a learner is handed: one utterance, or a passage of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from firstwords.encoders.encoder import Encoding
from firstwords.encoders.symbols import Symbols

Visual = Mapping[str, float]


@dataclass(frozen=True, eq=False, slots=True)
class Utterance:
    """One utterance as every memory meets it. Its true keywords and speaker are not in here.

    Symbols and features are 63-bit keys that depend on their names alone, so a new one can
    turn up at any time. A word by itself has the same key as a symbol and as a feature.
    """

    symbols: np.ndarray  # in the order heard
    features: np.ndarray  # distinct
    counts: np.ndarray  # of each feature
    words: tuple[str, ...] = ()  # the symbols spelt out, for text only
    visual: Visual = field(default_factory=dict)  # what is in view; empty at test
    ends_transcript: bool = False

    @classmethod
    def from_words(
        cls,
        words: str | Sequence[str],
        keywords: Sequence[str] = (),
        *,
        lags: Sequence[int] = (1, 2),
        ends_transcript: bool = False,
    ) -> "Utterance":
        """An utterance made by hand: `Utterance.from_words("look a ball", ["ball"])`."""
        symbols = Symbols.of([words.split() if isinstance(words, str) else words])
        encoding = Encoding(symbols, tuple(lags), words=True)
        return encoded(encoding, 0, dict.fromkeys(keywords, 1.0), ends_transcript)


def encoded(encoding: Encoding, row: int, visual: Visual, ends: bool = False) -> Utterance:
    features, counts, starts = encoding.sparse_counts
    offsets = encoding.symbols.offsets
    sparse = slice(starts[row], starts[row + 1])
    return Utterance(
        encoding.keys[offsets[row] : offsets[row + 1]],
        features[sparse],
        counts[sparse],
        encoding.symbols[row] if encoding.words else (),
        dict(visual),
        ends,
    )


@dataclass(frozen=True, eq=False)
class Passage:
    """Utterances in a row, which a fast memory can take in one go.

    Utterance `i` is row `rows[i]` of `encodings[noise[i]]`; the first encoding is the clean one.
    """

    encodings: Sequence[Encoding]
    rows: np.ndarray
    noise: np.ndarray
    visuals: Sequence[Visual]
    ends_transcript: np.ndarray

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Utterance]:
        for row, noise, visual, ends in zip(
            self.rows.tolist(),
            self.noise.tolist(),
            self.visuals,
            self.ends_transcript.tolist(),
            strict=True,
        ):
            yield encoded(self.encodings[noise], row, visual, ends)

    def part(self, start: int, stop: int) -> "Passage":
        span = slice(start, stop)
        return Passage(
            self.encodings,
            self.rows[span],
            self.noise[span],
            self.visuals[span],
            self.ends_transcript[span],
        )
