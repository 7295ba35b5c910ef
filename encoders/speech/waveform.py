"""The sound itself as frames, so that it reaches a probe as any other frames do."""

from collections.abc import Iterator, Sequence

import numpy as np

from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.front_end import RATE, SHIFT, FrontEnd, Preprocessing, Speech


class Waveform(FrontEnd):
    """A frame is 10 ms of samples. The whole clip is kept."""

    def identity(self, clips: Sequence[Clip]) -> object:
        return RATE

    def hear(self, clips: Sequence[Clip], preprocessing: Preprocessing) -> Iterator[Speech]:
        for clip in clips:
            wave = preprocessing.wave(clip).samples
            yield Speech(np.pad(wave, (0, -len(wave) % SHIFT)).reshape(-1, SHIFT), SHIFT / RATE)
