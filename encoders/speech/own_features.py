"""Frames that the user computed: one `.npy` file for each recording."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from firstwords.encoders.basics.cache import checksum
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.settings import UserPath
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.spoken.folders import companions
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.decoding import Recording
from firstwords.encoders.speech.front_end import CITE_FRAMES, FrontEnd, Preprocessing, Speech

_EDGES = 0.05  # seconds, besides two frames, that windows may lose or add at a file's ends


class OwnFeatures(FrontEnd):
    """Your own features: for `a.wav`, an array of frames x dimensions in `a.npy`."""

    about: ClassVar[str] = "Frames were features computed beforehand."
    details: ClassVar[Sequence[Detail]] = (CITE_FRAMES,)

    hears_samples: ClassVar[bool] = False
    kind: Literal["npy"] = "npy"
    """Features that you computed."""
    path: Annotated[UserPath | None, Label("the folder of the features")] = None
    """The folder of the `.npy` files, if they do not lie beside their recordings."""
    step: Annotated[
        float, Field(ge=0.001, le=0.2), Label("the step from one frame to the next", unit="s")
    ] = 0.01
    """The seconds from one frame to the next. It is checked against each recording's length."""

    def _files(self, clips: Sequence[Clip]) -> dict[Path, Path]:
        if self.path and not self.path.is_dir():
            raise InputError(f"encoder.front_end.path: {self.path} is not a folder.")
        channels = defaultdict(set)
        for clip in clips:
            channels[clip.path].add(clip.channel)
        refuse(
            "encoder.front_end: one .npy file cannot stand for two channels. Save each channel of "
            "these as a recording of its own.",
            [str(path) for path, used in channels.items() if len(used) > 1],
        )
        found = companions(list(channels), self.path, [".npy"])
        where = f"in {self.path}" if self.path else prose("beside it, or in encoder.front_end.path")
        refuse(
            f"encoder.front_end: each recording needs one .npy file of its name {where}.",
            [
                f"{path}: {'several fit' if files else 'there is none'}"
                for path, files in found.items()
                if len(files) != 1
            ],
        )
        return {path: files[0] for path, files in found.items()}

    def identity(self, clips: Sequence[Clip]) -> object:
        sums = {path: checksum(file) for path, file in self._files(clips).items()}
        return self.step, [(sums[clip.path], clip.start) for clip in clips]

    def hear(self, clips: Sequence[Clip], preprocessing: Preprocessing) -> Iterator[Speech]:
        if preprocessing.snr is not None:
            raise InputError(
                "Noise cannot be added to your own features. Remove `snr`, or use another "
                "encoder.front_end."
            )
        files = self._files(clips)
        self._check(files)
        for clip in clips:
            start, frames = clip.start or 0.0, _opened(files[clip.path])
            first = min(round(start / self.step), len(frames) - 1)
            frames = frames[first : first + round(clip.seconds / self.step) + 1]
            whole = Speech(frames, self.step, first * self.step - start)
            speech = preprocessing.kept(whole, preprocessing.wave(clip).windows)
            if not np.isfinite(speech.frames).all():
                raise InputError(f"{files[clip.path]} holds NaN or infinite values.")
            yield speech

    def _check(self, files: dict[Path, Path]) -> None:
        faults, widths = [], {}
        for path, file in files.items():
            (count, width), seconds = _opened(file).shape, _seconds(path)
            fits = [abs(n * self.step - seconds) <= _EDGES + 2 * self.step for n in (count, width)]
            if not fits[0]:
                cause = (
                    prose("transpose it")
                    if fits[1]
                    else prose(f"that is a step of {seconds / count:.3g} s")
                )
                faults.append(f"{file}: {count} x {width} for {seconds:.2f} s; {cause}")
            widths[width] = file
        refuse(
            f"encoder.front_end: arrays must have a row for every {self.step:g} s of their "
            "recording. Mend them, or change encoder.front_end.step.",
            faults,
            most=10,
        )
        if len(widths) > 1:
            refuse(
                "encoder.front_end: every array must have the same number of columns.",
                [f"{file} has {width}" for width, file in widths.items()],
            )

    def notes(self) -> tuple[str, ...]:
        return (
            "The frames are features that came with the corpus, as .npy files. Whatever made them "
            "may have learned from other speech, or from the test items.",
        )


def _opened(file: Path) -> np.ndarray:
    try:
        array = np.lib.format.open_memmap(file, mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"{file} is not a whole .npy file of numbers ({error}).") from None
    # Models give a batch of one, and a single feature has no columns.
    frames = array[0] if array.ndim == 3 and len(array) == 1 else array
    frames = frames[:, None] if frames.ndim == 1 else frames
    if frames.ndim != 2 or not frames.size or frames.dtype.kind not in "fiub":
        raise InputError(
            f"{file} must hold real numbers, as frames x dimensions. It holds {array.dtype} in the "
            f"shape {array.shape}."
        )
    return frames


def _seconds(path: Path) -> float:
    with closing(Recording(path)) as recording:
        recording.read(2**62, 2**62)
        return recording.reached / recording.rate
