"""Which pictures were made from one another: by cropping, mirroring, turning or brightening, or as
the next frame of a video. Each is compared with a short list of others, so the time is linear."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from firstwords.encoders.basics.progress import track
from firstwords.encoders.pictures import alignment, windows
from firstwords.encoders.pictures.neighbours import neighbours

# A short list has this many of each sort, and the pictures on whose lists it is itself.
_NEXT_IN_ORDER = 2
_BY_COLOUR = 12  # of its keyword
_BY_LAYOUT = 3  # of its keyword
_OF_ANY_KEYWORD = 1  # by colour, and again by layout

_LIKE_WINDOW = 0.8  # a correlation, below which two pictures are not aligned
_MOST_ALIGNED = 4  # of a short list
_HEAD_START = 0.005  # which the next in order have, in that correlation
_MOST_MISSES = 2  # at full size, before the rest of a short list is given up
_AT_ONCE = 32  # pictures


def altered_copies(
    thumbnails: np.ndarray, greys: np.ndarray, keywords: Sequence[str]
) -> np.ndarray:
    """Enough pairs to connect each picture with its altered copies."""
    from scipy.cluster.hierarchy import DisjointSet

    short_lists = _short_lists(thumbnails, keywords)
    middles = _middles(greys)
    sets = DisjointSet(range(len(greys)))
    pairs = []
    for start in track(range(0, len(greys), _AT_ONCE), "Looking for altered copies"):
        batch = windows.everywhere().patterns(greys[start : start + _AT_ONCE])
        for picture, patterns in enumerate(batch, start):
            listed = [i for i in short_lists[picture] if not sets.connected(picture, i)]
            others, guesses = _likeliest(picture, patterns, middles, np.array(listed, int))
            if not len(others):
                continue
            misses = 0
            for place, guess in alignment.promising(greys[picture], greys[others], guesses):
                other = int(others[place])
                if misses == _MOST_MISSES or sets.connected(picture, other):
                    continue
                same = alignment.same_detail(greys[picture], greys[other], guess)
                if same or alignment.same_but_for_tone(thumbnails[picture], thumbnails[other]):
                    sets.merge(picture, other)
                    pairs.append((picture, other))
                else:
                    misses += 1
    return np.array(pairs, int).reshape(-1, 2)


def _middles(greys: np.ndarray) -> np.ndarray:
    """Their patterns: pictures x turns x nudges x cells."""
    nudged = windows.nudged_middles()
    _, count, cells = nudged.patterns(greys[:1]).shape
    middles = np.zeros((len(greys), count, cells), np.float32)
    for start in range(0, len(greys), _AT_ONCE):
        middles[start : start + _AT_ONCE] = nudged.patterns(greys[start : start + _AT_ONCE])
    return middles.reshape(len(greys), len(windows.middles()), -1, cells)


def _likeliest(
    picture: int, patterns: np.ndarray, middles: np.ndarray, listed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The listed pictures whose middles are most like a window of this one, and a map to each."""
    turns = middles.shape[1]
    scores = middles[listed, :, 0].reshape(-1, patterns.shape[1]) @ patterns.T
    where = scores.reshape(len(listed), turns * len(patterns)).argmax(axis=1)
    turn, window = np.divmod(where, len(patterns))
    # No window lies just right, so a blend of nudged middles may stand in (a tangent distance).
    blends, _ = np.linalg.qr(middles[listed, turn].swapaxes(1, 2))
    likeness = np.linalg.norm(patterns[window, None] @ blends, axis=(1, 2))
    adjacent = np.abs(listed - picture) <= _NEXT_IN_ORDER
    chosen = np.argsort(-(likeness + _HEAD_START * adjacent))[:_MOST_ALIGNED]
    chosen = chosen[likeness[chosen] > _LIKE_WINDOW]
    maps = windows.middles()[turn] @ np.linalg.inv(windows.everywhere().maps[window])
    return listed[chosen], maps[chosen]


def _short_lists(thumbnails: np.ndarray, keywords: Sequence[str]) -> list[list[int]]:
    colours = np.array([_colours(thumbnail) for thumbnail in thumbnails])
    layouts = np.array([_layout(thumbnail) for thumbnail in thumbnails])
    found = [neighbours(colours, _OF_ANY_KEYWORD), neighbours(layouts, _OF_ANY_KEYWORD)]
    members = defaultdict(list)
    for picture, keyword in enumerate(keywords):
        members[keyword].append(picture)
    for own in map(np.array, members.values()):
        found.append(own[neighbours(colours[own], _BY_COLOUR)])
        found.append(own[neighbours(layouts[own], _BY_LAYOUT)])
    # Frames, and copies that are named after their original, follow one another.
    order = np.arange(len(thumbnails))
    for gap in range(1, _NEXT_IN_ORDER + 1):
        found.append(np.column_stack([order[:-gap], order[gap:]]))
    pairs = np.concatenate(found)
    pairs = np.unique(np.concatenate([pairs, pairs[:, ::-1]]), axis=0)
    lists = np.split(pairs[:, 1], np.searchsorted(pairs[:, 0], order[1:]))
    return [listed.tolist() for listed in lists]


def _colours(thumbnail: np.ndarray) -> np.ndarray:
    """Which of 512 colours it has. Amounts and edges count little, since a crop alters them."""
    red, green, blue = thumbnail.reshape(-1, 3).T.astype(int) // 32
    amounts = np.bincount(64 * red + 8 * green + blue, _centrality(len(thumbnail)), 512) ** 0.25
    return (amounts / np.linalg.norm(amounts)).astype(np.float32)


@cache
def _centrality(side: int) -> np.ndarray:
    bell = np.exp(-2 * np.linspace(-1, 1, side) ** 2)
    return np.outer(bell, bell).ravel()


def _layout(thumbnail: np.ndarray) -> np.ndarray:
    """The strengths of its coarsest waves, which survive mirrors, quarter turns and brightening."""
    from scipy.fft import dctn

    strengths = np.abs(dctn(thumbnail @ np.array([0.299, 0.587, 0.114], np.float32))[:8, :8])
    strengths[0, 0] = 0  # the mean brightness
    strengths = (strengths + strengths.T).ravel()
    return strengths / (np.linalg.norm(strengths) + 1e-6)
