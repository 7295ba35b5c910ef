"""Samples from audio files, and the faults that make a recording unusable."""

import re
from dataclasses import replace

import numpy as np
import soundfile

from firstwords.encoders.corpus import Clip
from firstwords.encoders.errors import InputError, refuse
from firstwords.encoders.names import digest
from firstwords.encoders.progress import track

SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff")
SHORTEST, LONGEST = 0.025, 300.0  # seconds in one utterance
_SILENCE = 1e-4  # peak to peak: three steps of 16-bit audio
_ROUNDING = 0.011  # by which a typed `end` may pass the end of the file, in seconds


def samples(clip: Clip) -> tuple[np.ndarray, int]:
    """The clip in mono, and its rate. Only the clip's own stretch of the file is read."""
    if not clip.path.is_file():
        raise InputError("the file is missing")
    if not clip.path.stat().st_size:
        raise InputError("the file is empty")
    try:
        with soundfile.SoundFile(clip.path) as file:
            first, wanted = _stretch(clip, file)
            file.seek(first)
            channels = file.read(wanted, dtype="float32", always_2d=True)
            rate = file.samplerate
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"the file is truncated, or is not WAV, FLAC, OGG or MP3 audio ({error.error_string})"
        ) from None
    # An MP3's stated length can be an estimate.
    if len(channels) < 0.98 * wanted - 0.1 * rate or not len(channels):
        raise InputError("the file is truncated")
    if not np.isfinite(channels).all():
        raise InputError("the audio holds NaN or infinite samples")
    return channels[:, 0] if channels.shape[1] == 1 else channels.mean(axis=1), rate


def _stretch(clip: Clip, file: soundfile.SoundFile) -> tuple[int, int]:
    # libsndfile reads what is left of a cut file, and says so only in its log.
    log = file.extra_info
    sizes = re.search(r"(?:data|SSND) : (\d+) \(should be (\d+)\)", log)
    streamed = 0x7FFF0000  # programs that write to a pipe state a size above this
    if (sizes and int(sizes[2]) + 1 < int(sizes[1]) < streamed) or "end-of-stream" in log:
        raise InputError("the file is truncated")
    if not file.frames:
        raise InputError("the file is empty")
    length = file.frames / file.samplerate
    start, end = clip.start or 0.0, length if clip.end is None else clip.end
    if start >= length or end > length + _ROUNDING:
        raise InputError(f"the segment passes the end of the file, which lasts {length:.3f} s")
    if end - start > LONGEST:
        raise InputError(
            f"it lasts {end - start:.0f} s, over the limit of {LONGEST:.0f} s for one utterance; "
            "cut it with `start` and `end` columns"
        )
    if end - start < SHORTEST:
        raise InputError(f"it lasts under {SHORTEST * 1000:.0f} ms")
    first = round(start * file.samplerate)
    return first, min(round(end * file.samplerate), file.frames) - first


def inspect(clips: list[Clip], places: list[str], source: object) -> tuple[Clip, ...]:
    """The clips with their lengths and digests, or one error that lists every unusable one."""
    sound, faults = [], []
    for clip, place in track(zip(clips, places, strict=True), "Checking audio", len(clips)):
        try:
            wave, rate = samples(clip)
            if np.ptp(wave) < _SILENCE:
                raise InputError("the audio is silent")
        except InputError as fault:
            faults.append(f"{place}: {fault}")
        else:
            sound.append(replace(clip, seconds=len(wave) / rate, content=digest(wave, rate)))
    refuse(f"{source}: {len(faults)} of {len(clips)} recordings cannot be used.", faults, most=100)
    return tuple(sound)
