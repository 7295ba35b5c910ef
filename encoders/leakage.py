"""What training and test share: a fault for recordings, a note for everything else."""

import hashlib
from collections import defaultdict

import numpy as np

from firstwords.encoders.corpus import Corpus
from firstwords.encoders.errors import listing, refuse
from firstwords.encoders.split import PARTS, TEST, TRAIN

_SHORTEST_COPY = 30  # shorter strings of units, such as phones, repeat without being copies
_TOUCHING = 1e-6  # seconds


def refuse_shared_recordings(corpus: Corpus, parts: np.ndarray) -> None:
    """No recording, copy of one or overlapping segment may be in two parts of the split."""
    ids = corpus.table["id"].to_numpy()
    pairs = {(min(a, b), max(a, b)) for a, b in _copies(corpus, parts) + _overlaps(corpus, parts)}
    refuse(
        f"{corpus.source}: the same speech is in two parts of the split, so the test would not be "
        "fair. Remove the copies, or hold out whole groups with corpus.split.by.",
        [
            f"{ids[a]} ({PARTS[parts[a]]}) and {ids[b]} ({PARTS[parts[b]]})"
            for a, b in sorted(pairs)
        ],
    )


def _copies(corpus: Corpus, parts: np.ndarray) -> list[tuple[int, int]]:
    contents: dict[int, object] = {row: clip.content for row, clip in enumerate(corpus.clips)}
    if corpus.medium == "units":
        long = np.flatnonzero(corpus.symbols.lengths >= _SHORTEST_COPY).tolist()
        contents = {row: corpus.symbols.ids_of(row).tobytes() for row in long}
    first: dict[object, int] = {}
    pairs = [(first.setdefault(content, row), row) for row, content in contents.items()]
    return [(a, b) for a, b in pairs if parts[a] != parts[b]]


def _overlaps(corpus: Corpus, parts: np.ndarray) -> list[tuple[int, int]]:
    if all(clip.start is None and clip.end is None for clip in corpus.clips):
        return []
    contents = {}
    for path in {clip.path for clip in corpus.clips}:
        with path.open("rb") as file:
            contents[path] = hashlib.file_digest(file, "sha256").digest()
    segments = defaultdict(list)
    for row, clip in enumerate(corpus.clips):
        start = clip.start or 0.0
        segments[contents[clip.path]].append((start, clip.end or start + clip.seconds, row))
    pairs = []
    for spans in segments.values():
        furthest: dict[int, tuple[float, int]] = {}  # for each part, the last end so far
        for start, end, row in sorted(spans):
            pairs += [
                (other, row)
                for part, (reach, other) in furthest.items()
                if part != parts[row] and reach > start + _TOUCHING
            ]
            furthest[parts[row]] = max(furthest.get(parts[row], (0.0, row)), (end, row))
    return pairs


def what_is_shared(corpus: Corpus, parts: np.ndarray) -> list[str]:
    """Sentences for the report on what the test items have in common with training."""
    train, test = np.flatnonzero(parts == TRAIN), np.flatnonzero(parts == TEST)
    if not len(test):
        return []
    shares = []
    for column, noun in (
        ("speaker", "speaker"),
        ("text", "sentence"),
        ("transcript", "transcript"),
    ):
        if column in corpus.table:
            codes = corpus.factor(column)[0]
            shares.append(f"their {noun} ({np.isin(codes[test], codes[train]).mean():.0%})")
    notes = [f"Test items share with the training part: {', '.join(shares)}."]
    taught = {word for row in train for word in corpus.keywords[row]}
    tested = {word for row in test for word in corpus.keywords[row]}
    if never := [word for word in corpus.keyword_names if word in tested - taught]:
        notes.append(f"Keywords that occur only in test, and cannot be learned: {listing(never)}.")
    if untested := [word for word in corpus.keyword_names if word in taught - tested]:
        notes.append(f"Keywords with no test item: {listing(untested)}.")
    return notes
