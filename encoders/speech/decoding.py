"""From an audio file to its samples. Its length is what decodes, not what its header says."""

import re
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import soundfile

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.speech.clock import Block, Clock

if TYPE_CHECKING:
    from av.audio.stream import AudioStream
    from av.container import InputContainer

SLACK = 0.1  # seconds by which a header or a typed time may pass the end of the audio
_DEFAULT_TRACK = 1  # AV_DISPOSITION_DEFAULT
_STREAMED = 0x7FFF0000  # programs that write to a pipe state a size above this
_OVERSTATED = re.compile(r"data : (\d+) \(should be ([1-9]\d*)\)")
_UNDERSTATED = re.compile(r"data : \d+\n\*\*\* Unknown chunk marker")  # audio past the stated end
_STATE_THEIR_LENGTH = {"flac", "aiff", "mov", "caf", "au"}


class _Piece(NamedTuple):
    start: int  # its first sample, on the file's clock
    samples: np.ndarray  # x channels
    rate: int
    stated: float  # the file's seconds by its header, or 0


class Recording:
    """An open audio file, for reading stretches in order of their starts.

    Samples are counted on the file's clock, and are 0 where its audio starts late or drops out.
    FFmpeg plays it through once, since seeking is inexact in MP3 and AAC. An intact WAV file is
    read in place by libsndfile, which gives the same samples twenty times as fast.
    """

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError("the file is missing")
        if not path.stat().st_size:
            raise InputError("the file is empty")
        self._held: deque[tuple[int, np.ndarray]] = deque()  # blocks, each after its first sample
        self._fault = ""
        self.rate = self.reached = self.channels = 0
        self.stated = 0.0  # its seconds, if they are known without decoding it
        self._wav, log = _libsndfile(path)
        self._blocks = _blocks(path, log)
        self.seekable = self._wav is not None
        if self._wav is None:
            self._advance()
        else:
            self.rate, self.channels = self._wav.samplerate, self._wav.channels
            self.reached = self._wav.frames
            self.stated = self.reached / self.rate

    def close(self) -> None:
        self._blocks.close()
        if self._wav is not None:
            self._wav.close()

    def read(self, first: int, last: int) -> np.ndarray:
        """Samples x channels. If the file ends before `last`, `reached` is then its length."""
        if self._wav is not None:
            self._wav.seek(min(first, self.reached))
            # numpy scales whole numbers faster than libsndfile, and to the same values.
            kind: Any = "int16" if self._wav.subtype == "PCM_16" else "float32"
            count = max(min(last, self.reached) - first, 0)
            raw = np.frombuffer(self._wav.buffer_read(count, kind), kind)
            return _scaled(raw.reshape(-1, self.channels))
        while True:
            while self._held and self._held[0][0] + len(self._held[0][1]) <= first:
                self._held.popleft()
            if self.reached >= last or not self._advance():
                break
        stretch = np.zeros((max(min(last, self.reached) - first, 0), self.channels), np.float32)
        if len(stretch) and (resumes := self._held[0][0]) >= last:
            raise InputError(f"the file has no audio there, until {resumes / self.rate:.3f} s")
        for start, block in self._held:
            part = block[max(first - start, 0) : max(last - start, 0)]
            stretch[max(start - first, 0) :][: len(part)] = part
        return stretch

    def _advance(self) -> bool:
        if self._fault:
            raise InputError(self._fault)
        try:
            start, block, self.rate, self.stated = next(self._blocks)
        except StopIteration:
            return False
        except InputError as fault:
            self._fault = str(fault)
            raise
        self._held.append((start, block))
        self.reached, self.channels = start + len(block), block.shape[1]
        return True


def is_mono(path: Path) -> bool:
    """A file that cannot be read counts as mono: its fault is reported with the others."""
    try:
        with closing(Recording(path)) as recording:
            return recording.channels == 1
    except InputError:
        return True


def is_seekable(path: Path) -> bool:
    wav, _ = _libsndfile(path)
    if wav is not None:
        wav.close()
    return wav is not None


def _libsndfile(path: Path) -> tuple[soundfile.SoundFile | None, str]:
    """The file if it is an intact WAV, and the log, which shows faults that FFmpeg passes over."""
    if path.suffix.lower() not in (".wav", ".ogg", ".oga", ".opus"):
        return None, ""
    try:
        file = soundfile.SoundFile(path)
    except (soundfile.LibsndfileError, UnicodeError):
        return None, ""
    log = file.extra_info
    plain = file.format in ("WAV", "WAVEX", "RF64") and file.subtype.startswith(("PCM", "FLOAT"))
    if plain and file.frames and not (_OVERSTATED.search(log) or _UNDERSTATED.search(log)):
        return file, log
    file.close()
    return None, log


def _blocks(path: Path, log: str) -> Generator[_Piece, None, None]:
    import av

    if "end-of-stream" in log:
        raise InputError("the file is truncated")
    sizes = _OVERSTATED.search(log)
    overstated = int(sizes[1]) / int(sizes[2]) if sizes and int(sizes[1]) < _STREAMED else 1
    # A playlist with an audio file's name must not make FFmpeg use the network.
    options = {"protocol_whitelist": "file"}
    if _UNDERSTATED.search(log):
        options["ignore_length"] = "1"
    # Before version 19, which needs Python 3.12, PyAV stops at a tag that is not UTF-8.
    tags: dict = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    begins, seconds = None, 0.0
    try:
        with av.open(str(path.absolute()), options=options, **tags) as file:
            if not file.streams.audio:
                raise InputError("the file holds no audio")
            # The track that a player would play.
            stream = max(file.streams.audio, key=lambda x: x.disposition.value & _DEFAULT_TRACK)
            in_header = _stated_seconds(path, file, stream)
            for start, samples, rate in Clock(file).place(_decoded(file, stream)):
                begins = start if begins is None else begins
                seconds = (start + len(samples) - begins) / rate
                yield _Piece(start, samples, rate, in_header)
            if not seconds:
                raise InputError("the file is empty")
            stated = in_header or seconds * overstated
    except (av.FFmpegError, OSError) as error:
        raise InputError(f"the file cannot be read as audio ({error.strerror})") from None
    if stated > seconds + SLACK:
        raise InputError(f"the file is truncated: it holds {seconds:.2f} s of {stated:.2f} s")


def _stated_seconds(path: Path, file: "InputContainer", stream: "AudioStream") -> float:
    """The length in the header, or 0 where FFmpeg would only guess it."""
    kind = file.format.name.split(",")[0]
    # An MP3 states its length where it states its delay.
    if kind in _STATE_THEIR_LENGTH or (kind == "mp3" and stream.start_time):
        return float((stream.duration or 0) * (stream.time_base or 0))
    codec = stream.codec_context
    if kind == "nistsphere" and codec and codec.sample_rate:
        return _sphere_samples(path) / codec.sample_rate
    return 0.0


def _decoded(file: "InputContainer", stream: "AudioStream") -> Iterator[Block]:
    import av

    if stream.codec_context is None:
        raise InputError("FFmpeg has no decoder for the file's audio")
    stream.codec_context.thread_count = 1
    seconds, form, broken = 0.0, None, False
    for packet in file.demux(stream):
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            broken = True  # a tag after the audio, unless more audio follows
            continue
        for frame in frames:
            assert isinstance(frame, av.AudioFrame)
            rate, channels = frame.sample_rate, frame.layout.nb_channels
            if broken:
                raise InputError(f"the file is damaged at {seconds:.1f} s")
            if form not in (None, (rate, channels)):
                raise InputError(f"the rate or the channels change at {seconds:.1f} s")
            form, seconds = (rate, channels), seconds + frame.samples / rate
            raw = frame.to_ndarray()
            raw = raw.T if frame.format.is_planar else raw.reshape(-1, channels)
            first = None if frame.time is None else round(frame.time * rate)
            yield Block(_scaled(raw), rate, first)
    if broken and not seconds:
        raise InputError("the file is truncated")


def _sphere_samples(path: Path) -> int:
    with path.open("rb") as file:
        count = re.search(rb"sample_count -i (\d+)", file.read(1024))
    return int(count[1]) if count else 0


def _scaled(raw: np.ndarray) -> np.ndarray:
    wave = raw.astype(np.float32)
    if raw.dtype.kind != "f":
        wave *= 0.5 ** (8 * raw.itemsize - 1)
    return wave - 1 if raw.dtype.kind == "u" else wave
