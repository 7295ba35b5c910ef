"""The frames of many clips, kept on disk so that no corpus is ever in memory at once."""

import io
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.cache import cache_file, cached, sealed_checksum
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.progress import track
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.front_end import FrontEnd, Preprocessing, Speech

SHELF = "frames"
_VERSION = 3  # raise it when the frames of a clip, or this file's layout, change
_BUFFER = 2**20  # bytes
_ENTRY = np.dtype([("length", "i8"), ("width", "i8"), ("step", "f8"), ("onset", "f8")])


def frames_key(clips: Sequence[Clip], front_end: FrontEnd, preprocessing: Preprocessing) -> str:
    heard = type(front_end).__name__, front_end.identity(clips), preprocessing.identity
    return digest(_VERSION, heard, [clip.content for clip in clips])


class Frames:
    """One file in the cache, which ends with an entry for each clip.

    Only the file's name and those entries are pickled. Another process reads the file from its own
    cache, and a worker on another machine is sent it first.
    """

    def __init__(
        self, clips: Sequence[Clip], front_end: FrontEnd, preprocessing: Preprocessing
    ) -> None:
        self.name = f"{frames_key(clips, front_end, preprocessing)}.bin"
        path = cached(SHELF, self.name, partial(_write, clips, front_end, preprocessing))
        self.checksum = sealed_checksum(path)
        ending = path.stat().st_size - _ENTRY.itemsize * len(clips)
        entries = np.fromfile(path, _ENTRY, offset=ending)
        self.lengths, self.onsets = entries["length"], entries["onset"]
        self.width, self.step = int(entries["width"][0]), float(entries["step"][0])
        self.weights = front_end.weights()
        self.offsets = np.concatenate([[0], np.cumsum(self.lengths)])

    @cached_property
    def path(self) -> Path:
        return cache_file(SHELF, self.name)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "path"}

    def __getitem__(self, row: int) -> Speech:
        frames = self.read(self.offsets[row], self.lengths[row])
        return Speech(frames, self.step, float(self.onsets[row]), self.weights)

    def read(self, first: int, count: int) -> np.ndarray:
        frames = np.empty((count, self.width), np.float32)
        try:
            with io.FileIO(self.path) as file:  # `np.fromfile` and buffers are slow to start
                file.seek(first * self.width * frames.itemsize)
                file.readinto(frames.data)
            return frames
        except FileNotFoundError:
            raise InputError(f"{self.path} left the cache during the run. Run again.") from None

    def sample(self, rows: np.ndarray, most: int, rng: np.random.Generator) -> np.ndarray:
        """The frames of these clips, thinned evenly to about `most`."""
        share = most / self.lengths[rows].sum()
        clips = (self[row].frames for row in rows.tolist())
        return np.concatenate([frames[rng.random(len(frames)) < share] for frames in clips])


def _write(
    clips: Sequence[Clip], front_end: FrontEnd, preprocessing: Preprocessing, path: Path
) -> None:
    entries = []
    heard = front_end.hear(clips, preprocessing)
    with path.open("wb", buffering=_BUFFER) as file:
        for frames, step, onset, _ in track(heard, "Computing frames", len(clips)):
            file.write(np.ascontiguousarray(frames, np.float32).data)
            entries.append((*frames.shape, step, onset))
        file.write(np.array(entries, _ENTRY).tobytes())
