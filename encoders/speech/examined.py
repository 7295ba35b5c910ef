"""What checking a clip leaves behind, so that reading it again is quick and safe."""

import atexit
import shutil
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from loky.backend import resource_tracker

from firstwords.encoders.basics.cache import cache_folder

_TICK = 2.0  # seconds in which a disk may give two writes the same time


class Stamp(NamedTuple):
    """What any writing to a file changes."""

    size: int
    modified: float
    changed: float

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        status = path.stat()
        return cls(status.st_size, status.st_mtime, status.st_ctime)

    @property
    def is_settled(self) -> bool:
        return max(self.modified, self.changed) < time.time() - _TICK


class Decoded(NamedTuple):
    """A segment's samples in a temporary file, so that a long MP3 is not decoded again for each."""

    file: Path
    offset: int
    length: int
    rate: int

    @classmethod
    def added_to(cls, file: Path, wave: np.ndarray, rate: int) -> "Decoded":
        file.parent.mkdir(parents=True, exist_ok=True)  # the cache may have been emptied
        with file.open("ab") as opened:
            offset = opened.tell()
            opened.write(np.ascontiguousarray(wave).data)
        return cls(file, offset, len(wave), rate)

    def read(self) -> np.ndarray:
        return np.fromfile(self.file, np.float32, self.length, offset=self.offset)


@cache
def passing_folder() -> Path:
    """It lasts as long as the process. The system's own place for such files may be in memory."""
    folder = tempfile.mkdtemp(prefix="decoded-", dir=cache_folder())
    resource_tracker.register(folder, "folder")  # which removes it if the process is killed
    atexit.register(resource_tracker.unregister, folder, "folder")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
