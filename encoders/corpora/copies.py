"""Which utterances are the same speech: copies, and segments that overlap."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.cache import checksum
from firstwords.encoders.basics.processes import side_by_side
from firstwords.encoders.corpus import Corpus

_SHORTEST_RECORDING = 30  # shorter strings of units, such as phones, can be said again
_TOUCHING = 1e-6  # seconds
_BYTES_A_SECOND = 2e9  # of a checksum
_PADDING = 0.1  # seconds that compression may add to a recording


def same_speech(corpus: Corpus, certain: bool = False) -> list[tuple[int, int]]:
    """Pairs of rows. With `certain`, only those that cannot be the same words said twice."""
    contents: dict[int, object] = {row: clip.content for row, clip in enumerate(corpus.clips)}
    if corpus.medium == "units":
        rows = np.flatnonzero(corpus.symbols.lengths >= (_SHORTEST_RECORDING if certain else 0))
        contents = {row: corpus.symbols.ids_of(row).tobytes() for row in rows.tolist()}
    return repeats(contents.items()) + _overlaps(corpus) + _converted(corpus)


def repeats(contents: Iterable[tuple[int, object]]) -> list[tuple[int, int]]:
    """From numbered contents: each number whose content came before, after that first number."""
    first: dict[object, int] = {}
    pairs = ((first.setdefault(content, number), number) for number, content in contents)
    return [(a, b) for a, b in pairs if a != b]


def kept_together(corpus: Corpus, certain: bool = False) -> list[tuple[int, int]]:
    """Pairs of rows that belong on one side of a split: the same speech, or the same picture."""
    return [*same_speech(corpus, certain), *corpus.same_picture]


def linked(count: int, pairs: np.ndarray | list[tuple[int, int]]) -> np.ndarray:
    """A number for each of `count` things, which is shared by those that the pairs connect."""
    if not len(pairs):
        return np.arange(count)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(pairs)), tuple(np.array(pairs, np.int32).T)), (count, count))
    return np.asarray(connected_components(links, directed=False)[1], int)


def _converted(corpus: Corpus) -> list[tuple[int, int]]:
    """`a.wav` and `a.mp3` have other samples, but are one recording if all else agrees."""
    if len({clip.path.suffix for clip in corpus.clips}) < 2:
        return []
    speakers = corpus.factor("speaker")[0]
    namesakes = defaultdict(list)
    for row, clip in enumerate(corpus.clips):
        namesakes[clip.path.stem, clip.start, speakers[row], corpus.keywords[row]].append(row)
    pairs = []
    for rows in namesakes.values():
        for one, other in combinations(rows, 2):
            first = corpus.clips[one]
            second = corpus.clips[other]
            as_long = abs(first.seconds - second.seconds) < _PADDING
            if as_long and first.path.suffix != second.path.suffix:
                pairs.append((one, other))
    return pairs


def _overlaps(corpus: Corpus) -> list[tuple[int, int]]:
    if all(x.start is None and x.end is None and x.channel is None for x in corpus.clips):
        return []
    contents = _contents({clip.path for clip in corpus.clips})
    channels = {clip.channel or 0 for clip in corpus.clips}
    tracks = defaultdict(list)
    for row, clip in enumerate(corpus.clips):
        start = clip.start or 0.0
        for channel in channels if clip.channel is None else [clip.channel]:
            tracks[contents[clip.path], channel].append(
                (start, clip.end or start + clip.seconds, row)
            )
    pairs = []
    for spans in tracks.values():
        reach, furthest = 0.0, 0
        for start, end, row in sorted(spans):
            if reach > start + _TOUCHING:
                pairs.append((furthest, row))
            reach, furthest = max((reach, furthest), (end, row))
    return pairs


def _contents(paths: set[Path]) -> dict[Path, object]:
    """Something that only copies of a file share. One with a size of its own need not be read."""
    sizes = {path: path.stat().st_size for path in paths}
    files_of_size = Counter(sizes.values())
    alike = [path for path, size in sizes.items() if files_of_size[size] > 1]
    seconds = sum(sizes[path] for path in alike) / _BYTES_A_SECOND
    return {**sizes, **dict(zip(alike, side_by_side(checksum, alike, seconds), strict=True))}
