"""What a learner is handed: one utterance, or a passage of them."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.cooccurrence import count_features
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.speech.coding import UNCODED, Coding
from firstwords.encoders.speech.front_end import Speech
from firstwords.encoders.symbols import Symbols

Visual = Mapping[str, float]
Cues = Mapping[str, Visual]  # for each social cue, the part of what is in view that it picks out


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Utterance:
    """One utterance as every memory meets it. Its true keywords and speaker are not in here.

    Make one with `from_words`, `from_phonemes` or `from_frames`. Symbols and features are 63-bit
    keys that depend on their names alone, so a new one can turn up at any time. A word by itself
    has the same key as a symbol and as a feature.

    Parameters
    ----------
    symbols
        Its codes or tokens, in the order heard.
    features, counts
        Its distinct features, and how often each occurs.
    words
        The symbols spelt out, for text only.
    visual
        What is in view: a strength for each name. It is empty at test.
    ends_transcript
        Whether the next utterance starts afresh.
    read
        What gives its `speech`. Frames stay on disk until they are asked for.
    cues
        For each social cue, the part of `visual` that it picks out.
    phonemes, vowels
        The symbols spelt out, if they are phonemes; and the set of the language's vowels.
    coding
        For the learner's codebooks, if it is audio that has yet to reach a memory.

    Examples
    --------
    >>> fw.Utterance.from_words("look a ball", ["ball"])
    <Utterance 'look a ball', with ball in view>
    """

    symbols: np.ndarray
    features: np.ndarray
    counts: np.ndarray
    words: tuple[str, ...] = ()
    visual: Visual = field(default_factory=dict)
    ends_transcript: bool = False
    read: Callable[[], Speech] | None = None
    cues: Cues = field(default_factory=dict)
    phonemes: tuple[str, ...] = ()
    vowels: frozenset[str] = frozenset()
    coding: Coding | None = None

    def __repr__(self) -> str:
        if spelt := self.words or self.phonemes:
            said = repr(" ".join(spelt))
        else:
            said = f"of {self.length:,} symbols"
        return f"<Utterance {said}, with {listing(self.visual) or 'nothing'} in view>"

    @property
    def length(self) -> int:
        """How many symbols it has, or will have once a learner's codebooks give them."""
        if self.coding and not self.coding.fitted:
            return len(self.speech.frames) * len(self.coding.sizes)
        return len(self.symbols)

    def heard_as(
        self,
        symbols: np.ndarray,
        features: np.ndarray,
        counts: np.ndarray,
        words: tuple[str, ...] = (),
    ) -> "Utterance":
        """With these in place of its uncoded speech, or of its phonemes."""
        return Utterance(
            symbols,
            features,
            counts,
            words,
            self.visual,
            self.ends_transcript,
            self.read,
            self.cues,
        )

    @property
    def speech(self) -> Speech:
        """Its `frames` and their `step`, for a memory that `hears_frames`. Text has none."""
        return self.read() if self.read else Speech(np.zeros((0, 0), np.float32), 0.01)

    @classmethod
    def from_frames(
        cls, frames: np.ndarray, keywords: Sequence[str] = (), *, step: float = 0.01
    ) -> "Utterance":
        """Speech made by hand.

        Parameters
        ----------
        frames
            An array of frames x dimensions.
        keywords
            The things in view.
        step
            The seconds from one frame to the next.
        """
        none, read = np.zeros(0, np.int64), partial(Speech, np.asarray(frames, np.float32), step)
        return cls(none, none, np.zeros(0, np.float32), (), dict.fromkeys(keywords, 1.0), read=read)

    @classmethod
    def from_phonemes(
        cls,
        phonemes: str | Sequence[str],
        keywords: Sequence[str] = (),
        *,
        vowels: str | Collection[str],
    ) -> "Utterance":
        """An utterance made by hand, with no boundaries between its words.

        Parameters
        ----------
        phonemes
            A list, or one string that is split at its spaces.
        keywords
            The things in view.
        vowels
            Which phonemes are vowels, in the same form.
        """
        as_words = cls.from_words(phonemes, keywords)
        vowels = frozenset(vowels.split() if isinstance(vowels, str) else vowels)
        return replace(as_words, words=(), phonemes=as_words.words, vowels=vowels)

    @classmethod
    def from_words(
        cls,
        words: str | Sequence[str],
        keywords: Sequence[str] = (),
        *,
        lags: Sequence[int] = (1, 2),
        ends_transcript: bool = False,
        cues: Mapping[str, Sequence[str]] | None = None,
    ) -> "Utterance":
        """An utterance made by hand.

        Parameters
        ----------
        words
            A list, or one string that is split at its spaces.
        keywords
            The things in view.
        lags
            The distances at which pairs of words are features too.
        ends_transcript
            Whether the next utterance starts afresh.
        cues
            The things that each social cue picks out: `{"gaze": ["ball"]}`.
        """
        keywords = [keywords] if isinstance(keywords, str) else keywords
        symbols = Symbols.of([words.split() if isinstance(words, str) else words])
        encoding = Encoding(symbols, tuple(lags), words=True)
        picked = {cue: dict.fromkeys(things, 1.0) for cue, things in (cues or {}).items()}
        return encoded(encoding, 0, dict.fromkeys(keywords, 1.0), ends_transcript, picked)


def encoded(
    encoding: Encoding, row: int, visual: Visual, ends: bool = False, cues: Cues | None = None
) -> Utterance:
    if encoding.is_uncoded:
        symbols = features = counts = UNCODED
    else:
        symbols, features, counts = encoding.heard(row)
    return Utterance(
        symbols,
        features,
        counts,
        encoding.symbols[row] if encoding.words else (),
        dict(visual),
        ends,
        partial(encoding.frames.__getitem__, row) if encoding.frames else None,
        dict(cues or {}),
        encoding.symbols[row] if encoding.vowels else (),
        encoding.vowels,
        encoding.coding,
    )


def weighed(visual: Visual, cues: Cues, weights: Mapping[str, float]) -> Visual:
    """A thing counts 1 and the weight of each cue that picks it out. The strongest thing in view
    then has the strength that the strongest had before."""
    raised = dict(visual)
    for cue in filter(weights.__contains__, cues):
        for name, strength in cues[cue].items():
            raised[name] += weights[cue] * strength
    scale = max(visual.values(), default=1) / (max(raised.values(), default=1) or 1)
    return {name: scale * strength for name, strength in raised.items()}


def stretch(encoding: Encoding, symbols: np.ndarray, first: int, last: int) -> Utterance:
    """The frames from `first` up to `last` of an utterance with these symbols, as if alone."""
    keys = symbols[max(first, 0) * encoding.streams : last * encoding.streams]
    steps = np.array(encoding.lags, np.int64) * encoding.streams
    features, counts, _ = count_features(keys, np.array([0, len(keys)]), steps, encoding.singles)
    return Utterance(keys, features, counts)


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
    cues: Sequence[Cues] = ()  # none at all, if the corpus has none

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Utterance]:
        for row, noise, visual, ends, cues in zip(
            self.rows.tolist(),
            self.noise.tolist(),
            self.visuals,
            self.ends_transcript.tolist(),
            self.cues or [{}] * len(self),
            strict=True,
        ):
            yield encoded(self.encodings[noise], row, visual, ends, cues)

    def part(self, start: int, stop: int) -> "Passage":
        span = slice(start, stop)
        return Passage(
            self.encodings,
            self.rows[span],
            self.noise[span],
            self.visuals[span],
            self.ends_transcript[span],
            self.cues[span],
        )
