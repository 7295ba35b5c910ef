"""Where decoded audio lies on its file's clock, which is the one that a player shows."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firstwords.encoders.basics.errors import InputError

if TYPE_CHECKING:
    from av.container import InputContainer

_STREAMS = {"ogg", "mpeg", "mpegts"}  # whose clocks start anywhere, and may start again
# AVI stores only a start, and the rest no time. Those that FFmpeg makes up for them can drift.
_TIMED = {*_STREAMS, "mov", "matroska", "asf", "flv", "mxf", "nut", "rm"}
_JITTER = 0.015  # seconds: more than a rounded timestamp, and less than a lost packet
_JUMP = 0.1  # seconds that no jitter explains
_WITNESSES = 8  # blocks in a row that must agree, since single timestamps stray


class Block(NamedTuple):
    samples: np.ndarray  # x channels
    rate: int
    first: int | None  # its timestamp, in samples


class Clock:
    """Blocks follow each other to the sample, until their timestamps agree that they should not."""

    def __init__(self, file: "InputContainer") -> None:
        self._file, self._kind = file, file.format.name.split(",")[0]

    def place(self, blocks: Iterable[Block]) -> Iterator[tuple[int, np.ndarray, int]]:
        """Each block's first sample on the clock, its samples and its rate. None overlap."""
        zero, due, reached, previous = None, 0, 0, 0
        for ahead in _windows(blocks):
            samples, rate, first = ahead[0]
            timed = self._kind in _TIMED or (self._kind == "avi" and not reached)
            if timed and first is not None:
                zero = self._zero(first - due, rate) if zero is None else zero
                shift = _shift(ahead, zero + due)
                if reached and shift < -previous - _JUMP * rate:
                    if self._kind not in _STREAMS:
                        raise InputError(
                            f"the file's clock runs backwards at {due / rate:.1f} s; "
                            "save its sound as WAV, and take the times from that"
                        )
                    zero += shift  # files that were joined play one after the other
                else:
                    due += shift
            if len(new := samples[max(reached - due, 0) :]):
                reached = due + len(samples)
                yield reached - len(new), new, rate
            due, previous = due + len(samples), len(samples)

    def _zero(self, first: int, rate: int) -> int:
        """The timestamp at which a player shows 0, given that of the first audio."""
        # An edit list counts from 0. Apple's tag stands in for one, and tells the encoder's delay.
        if self._kind == "mov" and "iTunSMPB" not in self._file.metadata:
            return 0
        if len(self._file.streams) > 1 and self._file.start_time is not None:
            first = round(self._file.start_time * rate / 1e6)
        return first if self._kind in _STREAMS else max(first, 0)


def _shift(ahead: deque[Block], due: int) -> int:
    """By how many samples all these blocks come after they are due, or else before."""
    late = []
    for samples, _, first in ahead:
        if first is not None:
            late.append(first - due)
        due += len(samples)
    agreed = max(min(late), 0) + min(max(late), 0)
    least = _JITTER if len(ahead) == _WITNESSES else _JUMP
    return agreed if abs(agreed) > least * ahead[0].rate else 0


def _windows(blocks: Iterable[Block]) -> Iterator[deque[Block]]:
    """Each block with those that follow it."""
    rest = iter(blocks)
    ahead = deque(islice(rest, _WITNESSES))
    while ahead:
        yield ahead
        ahead.popleft()
        ahead.extend(islice(rest, 1))
