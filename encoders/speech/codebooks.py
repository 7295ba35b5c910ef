"""Vector quantisation: one k-means codebook for each stream of frames."""

from collections.abc import Sequence

import numpy as np

from firstwords.encoders.basics.clustering import centres
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for, seed_for
from firstwords.encoders.basics.progress import track
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.mfcc import STREAMS

_MOST_FRAMES = 100_000  # k-means gains little from more
_MOST_NUMBERS = 20_000_000  # in those frames, which matters for wide ones
_AT_ONCE = 4096


def fit(
    frames: Frames, rows: np.ndarray, streams: Sequence[slice], sizes: Sequence[int], seed: int
) -> list[np.ndarray]:
    """The centroids of each stream, from the clips in `rows` alone."""
    most = min(_MOST_FRAMES, _MOST_NUMBERS // frames.width)
    heard = frames.sample(rows, most, rng_for(seed, "frames"))
    codebooks = []
    for stream, size in track(enumerate(sizes), "Fitting codebooks", len(sizes)):
        points = heard[:, streams[stream]].astype(float)
        distinct = len(np.unique(points.sum(axis=1)))
        if distinct < size:
            raise InputError(
                f"The training audio has {distinct} distinct frames, too few for {size} codes. "
                "Add recordings, or lower encoder.codebooks."
            )
        codebooks.append(centres(points, size, seed_for(seed, STREAMS[stream])))
    return codebooks


def quantise(
    frames: Frames, streams: Sequence[slice], codebooks: Sequence[np.ndarray]
) -> np.ndarray:
    """Frames x streams: the nearest code, numbered on from one codebook to the next."""
    total = int(frames.offsets[-1])
    codes = np.empty((total, len(codebooks)), np.int32)
    for first in range(0, total, _AT_ONCE):
        block = frames.read(first, min(_AT_ONCE, total - first))
        before = 0
        for stream, codebook in enumerate(codebooks):
            centroids = codebook.astype(float)
            nearness = block[:, streams[stream]] @ centroids.T
            nearness -= (centroids**2).sum(axis=1) / 2
            codes[first : first + len(block), stream] = before + nearness.argmax(axis=1)
            before += len(codebook)
    return codes
