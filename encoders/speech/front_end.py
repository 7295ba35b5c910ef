"""What turns a recording into frames. A front end is one file, and one name in `front_ends.py`."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from firstwords.encoders import audio
from firstwords.encoders.basics.describing import Described, Detail
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.corpus import Clip

RATE, WINDOW, SHIFT = 16_000, 320, 160  # 20 ms windows, 10 ms apart
CITE_FRAMES = Detail(
    "Cite what made the frames, and say what data it had learned from.", advice=True
)
_HANN = np.hanning(WINDOW + 1)[:-1]
_AT_ONCE = 64  # windows. For larger arrays, asking the system for memory takes most of the time.
_QUIET = 1e-3  # a window 30 dB below the loudest is silence
_MARGIN = 3  # windows kept beside the speech, for weak onsets and releases


class Speech(NamedTuple):
    """An utterance's frames: row `i` is centred `onset + i * step` seconds into its clip.

    `weights` say how much each dimension should count once all have the same variance.
    """

    frames: np.ndarray
    step: float
    onset: float = 0.0
    weights: np.ndarray | float = 1.0


class Wave(NamedTuple):
    samples: np.ndarray  # at RATE, with any noise
    power: np.ndarray  # frequencies x windows, 10 ms apart
    windows: slice  # those to keep


@dataclass(frozen=True)
class Preprocessing:
    """How every front end is to hear a clip."""

    trim: bool = True
    subtract_mean: bool = False
    snr: float | None = None  # of added noise, in dB
    noise_seed: int = 0
    noise: Clip | None = None  # by default it is white

    @property
    def identity(self) -> dict[str, object]:
        return vars(self) | {"noise": self.noise and self.noise.content}

    def wave(self, clip: Clip) -> Wave:
        wave = _resampled(clip)
        wave /= np.abs(wave).max()  # the recording level says nothing about the words
        spectra = power(wave)
        loudness = spectra.sum(axis=0)
        loud = np.flatnonzero(loudness > _QUIET * loudness.max())
        speech = slice(max(loud[0] - _MARGIN, 0), loud[-1] + 1 + _MARGIN)
        if self.snr is not None:
            level = wave[speech.start * SHIFT : speech.stop * SHIFT].std() * 10 ** (-self.snr / 20)
            noise = self._noise(rng_for(self.noise_seed, clip.content), level, len(wave))
            wave = wave + noise.astype(np.float32)
            spectra = power(wave)
        return Wave(wave, spectra, speech if self.trim else slice(0, len(loudness)))

    def _noise(self, rng: np.random.Generator, level: float, length: int) -> np.ndarray:
        if not self.noise:
            return rng.normal(0, level, length)
        # The level is that of the whole recording, so that its pauses stay pauses.
        loop = _at_unit_level(self.noise)
        return level * loop.take(rng.integers(len(loop)) + np.arange(length), mode="wrap")

    def kept(self, whole: Speech, windows: slice) -> Speech:
        """The frames that lie in these windows, and at least one."""
        frames, step, onset, _ = whole
        edges = (np.array([windows.start, windows.stop]) - 0.5) * SHIFT / RATE
        first, last = np.searchsorted(onset + step * np.arange(len(frames)), edges)
        first = min(first, len(frames) - 1)
        frames = frames[first : max(last, first + 1)].astype(np.float32)
        if self.subtract_mean:
            frames -= frames.mean(axis=0)
        return Speech(frames, step, onset + step * first)


def _resampled(clip: Clip) -> np.ndarray:
    """As from `librosa.resample`, whose checks take a third as long again."""
    wave, rate = audio.samples(clip)
    wave = wave - wave.mean()
    if rate == RATE:
        return wave
    resampled = np.zeros(math.ceil(len(wave) * (RATE / rate)), np.float32)
    nearly_all = soxr.resample(wave, rate, RATE, "HQ")[: len(resampled)]
    resampled[: len(nearly_all)] = nearly_all
    return resampled


@lru_cache(maxsize=1)
def _at_unit_level(clip: Clip) -> np.ndarray:
    wave = _resampled(clip)
    return wave / wave.std()


def power(wave: np.ndarray) -> np.ndarray:
    """Frequencies x windows, as from `librosa.stft`, whose set-up is slow for a short clip."""
    padded = np.zeros(len(wave) + WINDOW)
    padded[WINDOW // 2 : -WINDOW // 2] = wave
    windows = sliding_window_view(padded, WINDOW)[::SHIFT]
    spectra = np.empty((len(windows), WINDOW // 2 + 1), np.float32)
    for first in range(0, len(windows), _AT_ONCE):
        some = slice(first, first + _AT_ONCE)
        np.abs(np.fft.rfft(windows[some] * _HANN).astype(np.complex64), out=spectra[some])
    return np.square(spectra, out=spectra).T


class FrontEnd(Settings, Described):
    # Whether it works from the samples, so that a clip's frames owe nothing to what follows it.
    hears_samples: ClassVar[bool] = True

    @abstractmethod
    def identity(self, clips: Sequence[Clip]) -> object:
        """All that decides the frames, besides the samples and how they are listened to."""

    @abstractmethod
    def hear(self, clips: Sequence[Clip], preprocessing: Preprocessing) -> Iterator[Speech]:
        """Each clip's frames, which depend on no other clip."""

    def meaning(self) -> str:
        """What decides the meaning of a frame's numbers, whatever the corpus."""
        return str(self.model_dump()["kind"])

    def streams(self, width: int, count: int) -> list[slice]:
        """Which dimensions of a frame each of `count` codebooks quantises."""
        if width < count:
            raise InputError(
                f"encoder.codebooks lists {count} codebooks, but a frame has only {width} numbers. "
                "List fewer."
            )
        return [slice(width * i // count, width * (i + 1) // count) for i in range(count)]

    def weights(self) -> np.ndarray | float:
        return 1.0

    def notes(self) -> tuple[Note | str, ...]:
        """What a reader of the report must know about these frames."""
        return ()
