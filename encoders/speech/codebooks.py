"""Vector quantisation: one k-means codebook for each stream of frames."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from firstwords.encoders.basics.clustering import centres_of_each
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for, seed_for
from firstwords.encoders.basics.processes import side_by_side
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.mfcc import STREAMS

_MOST_FRAMES = 100_000  # k-means gains little from more
_MOST_NUMBERS = 20_000_000  # in those frames, which matters for wide ones
_READ_AT_ONCE = 32_768  # frames
_AT_ONCE = 256  # frames, whose distances then stay in cache
_SPEED = 2_000_000  # frames that one core quantises in a second, roughly


def fit(
    frames: Frames, rows: np.ndarray, streams: Sequence[slice], sizes: Sequence[int], seed: int
) -> list[np.ndarray]:
    """The centroids of each stream, from the clips in `rows` alone."""
    most = min(_MOST_FRAMES, _MOST_NUMBERS // frames.width)
    heard = frames.sample(rows, most, rng_for(seed, "frames"))
    problems = []
    for stream, size in enumerate(sizes):
        points = heard[:, streams[stream]]
        distinct = len(np.unique(points.astype(float).sum(axis=1)))
        if distinct < size:
            raise InputError(
                f"The training audio has {distinct} distinct frames, too few for {size} codes. "
                "Add recordings, or lower encoder.codebooks."
            )
        problems.append((points, size, seed_for(seed, STREAMS[stream])))
    return centres_of_each(problems, "Fitting codebooks")


def quantise(
    frames: Frames, streams: Sequence[slice], codebooks: Sequence[np.ndarray]
) -> np.ndarray:
    """Frames x streams: the nearest code, numbered on from one codebook to the next."""
    total = int(frames.offsets[-1])
    firsts = range(0, total, _READ_AT_ONCE)
    work = partial(_codes_from, frames, streams, codebooks)
    codes = np.empty((total, len(codebooks)), np.int16)
    for first, own in zip(firsts, side_by_side(work, firsts, total / _SPEED), strict=True):
        codes[first : first + len(own)] = own
    return codes


def _codes_from(
    frames: Frames, streams: Sequence[slice], codebooks: Sequence[np.ndarray], first: int
) -> np.ndarray:
    read = frames.read(first, min(_READ_AT_ONCE, frames.offsets[-1] - first))
    codes = np.empty((len(read), len(codebooks)), np.int16)
    before = 0
    for stream, codebook in enumerate(codebooks):
        centroids = codebook.astype(float)
        half_squares = (centroids**2).sum(axis=1) / 2
        for start in range(0, len(read), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            nearness = read[some, streams[stream]] @ centroids.T
            nearness -= half_squares
            codes[some, stream] = before + nearness.argmax(axis=1)
        before += len(codebook)
    return codes
