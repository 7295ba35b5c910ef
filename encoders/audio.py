"""The samples of utterances, and the faults that make a recording unusable."""

import atexit
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from typing import IO

import numpy as np

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.progress import track
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.decoding import SLACK, Recording

SUFFIXES = (
    *(".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff", ".m4a", ".sph", ".aac", ".aifc"),
    *(".amr", ".au", ".caf", ".mka", ".mp2", ".nist", ".oga", ".w64", ".wma", ".wv"),
    *(".3gp", ".avi", ".mkv", ".mov", ".mp4", ".mpg", ".webm", ".wmv"),
)
SHORTEST, LONGEST = 0.025, 300.0  # seconds in one utterance
_TOO_LONG = prose(
    f"it lasts over the limit of {LONGEST:.0f} s for one utterance; "
    "cut it with `start` and `end` columns"
)
_SILENCE = 1e-4  # peak to peak: three steps of 16-bit audio
_CANCELLED = 0.1  # of the power that the mean of unrelated channels would have

Sound = tuple[np.ndarray, int]  # mono samples, and their rate


def is_cut_too_long(clip: Clip) -> bool:
    """Whether its own start and end put it past the limit, whatever its file holds."""
    return clip.end is not None and clip.end - (clip.start or 0.0) > LONGEST + SLACK


def _cut(recording: Recording, clip: Clip) -> Sound:
    start, rate = clip.start or 0.0, recording.rate
    runs_on = clip.end is None and recording.stated - start > LONGEST + SLACK
    if runs_on or is_cut_too_long(clip):
        raise InputError(_TOO_LONG)
    too_long = start + LONGEST + SLACK
    first, last = round(start * rate), round(min(clip.end or too_long, too_long) * rate)
    channels = recording.read(first, last)
    seconds, length = len(channels) / rate, recording.reached / rate
    if seconds > LONGEST:
        raise InputError(_TOO_LONG)
    if start >= length or (clip.end or 0) > length + SLACK:
        raise InputError(f"the segment passes the end of the file, which lasts {length:.3f} s")
    if seconds < SHORTEST:
        raise InputError(f"it lasts under {SHORTEST * 1000:.0f} ms")
    return _mono(channels, clip.channel), rate


def _mono(channels: np.ndarray, channel: int | None) -> np.ndarray:
    count = channels.shape[1]
    if channel is not None and channel >= count:
        raise InputError(f"the file lacks that channel: it has {count}")
    if channel is not None:
        channels = channels[:, [channel]]
    if not np.isfinite(channels).all():
        raise InputError("the audio holds NaN or infinite samples")
    if channels.shape[1] == 1:
        return channels[:, 0]
    wave = channels.mean(axis=1)
    if wave.var() < _CANCELLED * channels.var(axis=0).mean() / count:
        raise InputError(
            "its channels cancel when they are averaged; choose one with a `channel` column"
        )
    return wave


class _Segments:
    """Segments wait in a temporary file, so that a long MP3 is not decoded again for each."""

    def __init__(self) -> None:
        self.places: dict[str, tuple[int, int, int]] = {}

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the process)
        atexit.register(file.close)
        return file

    def keep(self, content: str, wave: np.ndarray, rate: int) -> None:
        if content not in self.places:
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(wave.tobytes())
            self.places[content] = offset, wave.nbytes, rate

    def sound(self, content: str) -> Sound:
        offset, size, rate = self.places[content]
        self._file.seek(offset)
        return np.frombuffer(self._file.read(size), np.float32).copy(), rate


_SEGMENTS = _Segments()


def samples(clip: Clip) -> Sound:
    """The clip in mono, and its rate."""
    if clip.content in _SEGMENTS.places:
        return _SEGMENTS.sound(clip.content)
    with closing(Recording(clip.path)) as recording:
        return _cut(recording, clip)


def examine(clips: Sequence[Clip]) -> list[Clip | str]:
    """Each clip with its length and digest, or else why it cannot be used."""
    found = dict(track(_examined(clips), "Checking audio", len(clips)))
    return [found[row] for row in range(len(clips))]


def _examined(clips: Sequence[Clip]) -> Iterator[tuple[int, Clip | str]]:
    rows_of = defaultdict(list)
    for row in sorted(range(len(clips)), key=lambda row: clips[row].start or 0):
        rows_of[clips[row].path].append(row)
    for path, rows in rows_of.items():
        try:
            recording = Recording(path)
        except InputError as fault:
            yield from dict.fromkeys(rows, str(fault)).items()
            continue
        with closing(recording):
            for row in rows:
                try:
                    wave, rate = _cut(recording, clips[row])
                    if np.ptp(wave) < _SILENCE:
                        raise InputError("the audio is silent")
                except InputError as fault:
                    yield row, str(fault)
                    continue
                content = digest(wave, rate)
                if clips[row].start and not recording.seekable:
                    _SEGMENTS.keep(content, wave, rate)
                yield row, replace(clips[row], seconds=len(wave) / rate, content=content)


def inspect(clips: list[Clip], places: list[str], source: object) -> tuple[Clip, ...]:
    """The clips with their lengths and digests, or one error that lists every unusable one."""
    found = examine(clips)
    faults = [f"{place}: {x}" for place, x in zip(places, found, strict=True) if isinstance(x, str)]
    refuse(f"{source}: {len(faults)} of {len(clips)} recordings cannot be used.", faults, most=100)
    return tuple(x for x in found if isinstance(x, Clip))
