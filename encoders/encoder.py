"""What every encoder offers, and what it makes."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from firstwords.encoders.basics.configurable import Configurable
from firstwords.encoders.basics.describing import Described
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.settings import Settings, Several
from firstwords.encoders.cooccurrence import count_features
from firstwords.encoders.corpus import Clip, Corpus
from firstwords.encoders.speech.coding import Coding
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.front_end import FrontEnd, Preprocessing
from firstwords.encoders.speech.mfcc import Mfcc
from firstwords.encoders.symbols import Symbols

Lags = Annotated[
    Several[Annotated[int, Field(ge=1, le=1000)]],
    Field(max_length=50),
    AfterValidator(lambda lags: sorted(set(lags))),
]

_MOST_KEPT = 2_000_000  # symbols. A longer corpus is counted as it is heard, to save memory.


class Timing(NamedTuple):
    """Frame `i` of utterance `u` is centred `onsets[u] + i * step` seconds into its clip."""

    step: float
    onsets: np.ndarray


@dataclass(frozen=True, eq=False)
class Encoding:
    """The symbols of every utterance of a corpus, and the features that they make.

    Parameters
    ----------
    symbols
        Those of each utterance, in order.
    lags
        A feature is a pair of symbols that lie one of these distances apart.
    singles
        Whether a symbol by itself is a feature too.
    streams
        How many symbols each frame has side by side.
    words
        Whether the symbols are words, which word spaces can learn.
    notes
        Anything to tell the user.
    fitted_on
        The rows that the encoder itself learned from, whose speakers are then not new.
    timing
        When the symbols of audio were heard.
    frames
        They are added later, if a learner hears those.
    fitted, other_audio
        What the encoder learned, such as its codebooks; and any clips from outside the corpus
        that it learned from.
    coding
        How `hac` makes codes of audio. Unless its codebooks were fitted, there are no symbols yet.
    vowels
        If the symbols are phonemes.
    """

    symbols: Symbols
    lags: tuple[int, ...] = ()
    singles: bool = True
    streams: int = 1
    words: bool = False
    notes: tuple[Note | str, ...] = ()
    fitted_on: np.ndarray | None = None
    timing: Timing | None = None
    frames: Frames | None = None
    fitted: Any = None
    other_audio: tuple[Clip, ...] = ()
    coding: Coding | None = None
    vowels: frozenset[str] = frozenset()

    @property
    def is_uncoded(self) -> bool:
        """Whether each learner's own codebooks are to give the symbols."""
        return self.coding is not None and not self.coding.fitted

    @property
    def steps(self) -> np.ndarray:
        """How many frames, or symbols in a row, each utterance has."""
        if self.is_uncoded and self.frames:
            return self.frames.lengths
        return self.symbols.lengths // self.streams

    @property
    def has_features(self) -> np.ndarray:
        """Whether each utterance is long enough for one."""
        shortest = 0 if self.singles else min(self.lags, default=np.inf)
        return self.steps > shortest

    def heard(self, row: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """An utterance's symbols as keys, its features, and their counts."""
        if len(self.symbols.ids) > _MOST_KEPT:
            return self._counted(self.symbols.ids_of(row))[:3]
        keys, features, counts, starts = self.all_counted
        offsets = self.symbols.offsets
        own = slice(starts[row], starts[row + 1])
        return keys[offsets[row] : offsets[row + 1]], features[own], counts[own]

    @cached_property
    def all_counted(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Those of all utterances in a row, and where each one's features start."""
        return self._counted(self.symbols.ids, self.symbols.offsets)

    def _counted(
        self, ids: np.ndarray, offsets: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        keys = self.symbols.keys[ids]
        offsets = np.array([0, len(ids)]) if offsets is None else offsets
        steps = np.array(self.lags, np.int64) * self.streams
        features, counts, starts = count_features(keys, offsets, steps, self.singles)
        # Every learner is handed views of these.
        keys.flags.writeable = features.flags.writeable = counts.flags.writeable = False
        return keys, features, counts, starts


class Encoder(Configurable, Described):
    """Turns a corpus into symbols. `media` are the kinds of corpus that it can hear.

    An encoder reads audio with `firstwords.encoders.audio.samples(corpus.clips[row])`. It is taken
    to have heard all the training speakers, unless its `Encoding` lists the rows that it was
    `fitted_on`. It works with `locate` if its `Encoding` has a `timing`. Beside an encoder of your
    own, `episodic` hears MFCCs.

    To hear stimuli from outside the corpus, it puts what it learned in its `Encoding`'s `fitted`,
    and has a method `encode_new(stimuli, fitted, snr=None)` that uses it. Audio must be heard
    through its `preprocessing(snr, stimuli.noise).wave(clip)` for noise to be added.
    """

    Options: ClassVar[type[Settings]] = Settings
    media: ClassVar[tuple[str, ...]] = ("audio", "units", "text")

    def size(self, corpus: Corpus) -> tuple[int, int]:
        """Roughly how many features each token adds, and how many distinct ones there are."""
        return 3, 100_000

    @property
    def front_end(self) -> FrontEnd:
        return Mfcc()

    def preprocessing(self, snr: float | None = None, noise: Clip | None = None) -> Preprocessing:
        if snr is None:
            return Preprocessing()
        return Preprocessing(snr=snr, noise_seed=self.seed, noise=noise)

    def frames(self, corpus: Corpus, snr: float | None = None) -> Frames:
        """The frames of a corpus of audio. Each utterance's depend on its own sound alone."""
        return Frames(corpus.clips, self.front_end, self.preprocessing(snr, corpus.noise))

    @abstractmethod
    def encode(self, corpus: Corpus, training: np.ndarray, snr: float | None = None) -> Encoding:
        """Encode every utterance, and fit nothing on rows outside `training`.

        `snr` asks for audio with white noise, that many dB below the speech.
        """

    def encode_new(self, stimuli: Corpus, fitted: Any, snr: float | None = None) -> Encoding:
        """Encode utterances from outside the corpus with what was `fitted`, and fit nothing."""
        raise InputError(f"{type(self).__name__} has no encode_new, so it cannot hear stimuli.")
