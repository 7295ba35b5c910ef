"""The samples of utterances, and the faults that make a recording unusable."""

import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.processes import batches, side_by_side
from firstwords.encoders.basics.progress import track
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.decoding import SLACK, Recording, is_seekable
from firstwords.encoders.speech.examined import Decoded, Stamp, passing_folder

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
_AT_ONCE = 100  # clips of one file that go to one process
_SECONDS_TO_CHECK = {True: 2e-4, False: 3e-3}  # a clip, by whether it is a WAV file

Sound = tuple[np.ndarray, int]  # mono samples, and their rate
Left = Stamp | Decoded | None  # by examining a clip
T = TypeVar("T")

_LEFT: dict[tuple[Path, str], Left] = {}  # by each examined clip's file and content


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


def samples(clip: Clip) -> Sound:
    """The clip in mono, and its rate. If it was examined, they are as they were then."""
    left = _LEFT.get((clip.path, clip.content))
    if isinstance(left, Decoded) and left.file.exists():
        return left.read(), left.rate
    with closing(Recording(clip.path)) as recording:
        wave, rate = _cut(recording, clip)
    may_differ = clip.content and left != Stamp.of(clip.path)
    if may_differ and digest(wave, rate) != clip.content:
        raise InputError(f"{clip.path} changed while it was being read. Run again.")
    return wave, rate


def of_each(work: Callable[[Clip], T], clips: Sequence[Clip], seconds: float) -> Iterator[T]:
    """As `side_by_side`, for work that asks for `samples`."""
    with_left = [(clip, _LEFT.get((clip.path, clip.content))) for clip in clips]
    return side_by_side(partial(_knowing, work), with_left, seconds)


def _knowing(work: Callable[[Clip], T], examined: tuple[Clip, Left]) -> T:
    clip, left = examined
    _LEFT[clip.path, clip.content] = left
    return work(clip)


def examine(clips: Sequence[Clip]) -> list[Clip | str]:
    """Each clip with its length and digest, or else why it cannot be used."""
    rows, readings = _readings(clips)
    seconds = sum(_SECONDS_TO_CHECK[clip.path.suffix.lower() == ".wav"] for clip in clips)
    examined = chain.from_iterable(side_by_side(_examined, readings, seconds))
    found: list[Clip | str] = list(clips)
    decoded_before = _decoded_files()
    for row, (clip, left) in zip(rows, track(examined, "Checking audio", len(clips)), strict=True):
        found[row] = clip
        if isinstance(clip, Clip):
            _LEFT[clip.path, clip.content] = left
    for replaced in decoded_before - _decoded_files():
        replaced.unlink(missing_ok=True)
    return found


def _decoded_files() -> set[Path]:
    return {left.file for left in _LEFT.values() if isinstance(left, Decoded)}


class _Reading(NamedTuple):
    """Clips for one opening of their file, in order of their starts."""

    clips: Sequence[Clip]
    decoded_to: Path | None


def _readings(clips: Sequence[Clip]) -> tuple[list[int], list[_Reading]]:
    """With the rows in the order that they are read."""
    rows_of = defaultdict(list)
    for row in sorted(range(len(clips)), key=lambda row: clips[row].start or 0):
        rows_of[clips[row].path].append(row)
    readings = []
    for path, rows in rows_of.items():
        own = [clips[row] for row in rows]
        if own[-1].start and not is_seekable(path):
            readings.append(_Reading(own, passing_folder() / uuid.uuid4().hex))
        else:
            readings += [_Reading(some, None) for some in batches(own, _AT_ONCE)]
    return list(chain(*rows_of.values())), readings


def _examined(reading: _Reading) -> list[tuple[Clip | str, Left]]:
    path = reading.clips[0].path
    try:
        recording = Recording(path)
    except InputError as fault:
        return [(str(fault), None)] * len(reading.clips)
    found: list[tuple[Clip | str, Left]] = []
    with closing(recording):
        stamp = Stamp.of(path)
        left: Left = stamp if stamp.is_settled else None
        for clip in reading.clips:
            try:
                wave, rate = _cut(recording, clip)
                if np.ptp(wave) < _SILENCE:
                    raise InputError("the audio is silent")
            except InputError as fault:
                found.append((str(fault), None))
                continue
            if reading.decoded_to:
                left = Decoded.added_to(reading.decoded_to, wave, rate)
            usable = replace(clip, seconds=len(wave) / rate, content=digest(wave, rate))
            found.append((usable, left))
    return found


def inspect(clips: list[Clip], places: list[str], source: object) -> tuple[Clip, ...]:
    """The clips with their lengths and digests, or one error that lists every unusable one."""
    found = examine(clips)
    faults = [f"{place}: {x}" for place, x in zip(places, found, strict=True) if isinstance(x, str)]
    refuse(f"{source}: {len(faults)} of {len(clips)} recordings cannot be used.", faults, most=100)
    return tuple(x for x in found if isinstance(x, Clip))
