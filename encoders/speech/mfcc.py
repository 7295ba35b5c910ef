"""The usual front end: cepstra with their deltas."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.metadata import version
from typing import ClassVar, Literal

import numpy as np

from firstwords.encoders import audio
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.front_end import (
    RATE,
    SHIFT,
    WINDOW,
    FrontEnd,
    Preprocessing,
    Speech,
)

FILTERS, CEPSTRA = 30, 13
STREAMS = ("static", "delta", "delta-delta")
BYTES_A_FRAME = 4 * len(STREAMS) * CEPSTRA
_SPEED = 3000  # seconds of sound that one core takes in a second, roughly


class Mfcc(FrontEnd):
    """13 cepstra, their deltas and their delta-deltas, every 10 ms."""

    about: ClassVar[str] = (
        "Audio was converted to 16 kHz mono at a common peak level. Windows of 20 ms, 10 ms "
        "apart, gave frames of 13 mel-frequency cepstral coefficients (MFCCs) from 30 filters, "
        "with their deltas and delta-deltas, computed with librosa {@mcfee2015}."
    )
    kind: Literal["mfcc"] = "mfcc"
    """The default."""

    def identity(self, clips: Sequence[Clip]) -> object:
        return version("librosa")

    def hear(self, clips: Sequence[Clip], preprocessing: Preprocessing) -> Iterator[Speech]:
        _filters(), _slope(1)  # their imports are slow, and copies of this process inherit them
        seconds = sum(clip.seconds for clip in clips) / _SPEED
        return audio.of_each(partial(_speech, preprocessing), clips, seconds)

    def streams(self, width: int, count: int) -> list[slice]:
        return super().streams(width, len(STREAMS))[:count]

    def weights(self) -> np.ndarray:
        """Loudness and the higher cepstra say less of the word, and delta-deltas are noisy."""
        lifter = np.append(0.6, 1 / (1 + np.arange(1, CEPSTRA) / 8))
        return np.outer([1, 1, 0.7], lifter).ravel()


def _speech(preprocessing: Preprocessing, clip: Clip) -> Speech:
    from scipy.ndimage import convolve1d

    from firstwords.encoders.speech.lazy_librosa import mfcc, power_to_db

    _, power, windows = preprocessing.wave(clip)
    cepstra = mfcc(S=power_to_db(_filters() @ power[:, windows]), n_mfcc=CEPSTRA)
    if preprocessing.subtract_mean:
        cepstra -= cepstra.mean(axis=1, keepdims=True)
    # Any other mode fails on clips of under nine frames.
    deltas = [convolve1d(cepstra, _slope(order), mode="nearest") for order in (1, 2)]
    frames = np.concatenate([cepstra, *deltas]).T
    return Speech(frames, SHIFT / RATE, windows.start * SHIFT / RATE)


@cache
def _filters() -> np.ndarray:
    from firstwords.encoders.speech.lazy_librosa import mel

    return mel(sr=RATE, n_fft=WINDOW, n_mels=FILTERS)


@cache
def _slope(order: int) -> np.ndarray:
    """The filter of `librosa.feature.delta`, which takes longer to fit it than to apply it."""
    from scipy.signal import savgol_coeffs

    return savgol_coeffs(9, order, deriv=order)
