"""Pictures as numbers. They are read one at a time, and what is made of them is cached."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.cache import cached
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.progress import track
from firstwords.encoders.corpora.copies import repeats
from firstwords.encoders.pictures import decoding
from firstwords.encoders.pictures.copies import copies_among
from firstwords.encoders.pictures.decoding import THUMBNAIL, Unusable
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.pretrained import VisionModel
from firstwords.encoders.pictures.sources import Source, Sources

SHELF = "pictures"
_VERSION = 2  # raise it when a picture's thumbnail or features, or the cached file, change
_SIDE = THUMBNAIL // 2  # of the pixels that are features
_PIXELS = note(
    "A picture's features were its red, green and blue values, scaled to {side} by {side} pixels.",
    "pictures", side=_SIDE,
)  # fmt: skip
_OWN = note(
    "A picture's features had been computed beforehand. Whatever made them may have learned from "
    "labels, or from the test pictures.",
    "pictures",
)
_PRETRAINED = (
    "A picture's features came from the vision model {model:q}. It had been trained beforehand on "
    "other pictures, perhaps with their labels, so a learner's sight did not start from nothing."
)


@dataclass(frozen=True, eq=False)
class Album:
    """All the usable pictures, before any split."""

    place: str
    pictures: list[Source]
    features: np.ndarray  # pictures x dimensions
    thumbnails: np.ndarray | None  # pictures x 32 x 32 x RGB, unless some have only an array
    copies: np.ndarray  # a number for each picture, which its copies share
    notes: tuple[Note, ...]

    @cached_property
    def shared_by(self) -> tuple[tuple[int, int], ...]:
        """Pairs of the corpus's rows that come with the same picture, or with copies."""
        groups = zip(self.copies.tolist(), self.pictures, strict=True)
        return tuple(repeats((row, copy) for copy, x in groups for row in x.rows))


def read_album(sources: Sources, options: PictureOptions) -> Album:
    pictures, faults = sources.pictures, dict[int, str]()
    from_arrays = _has_arrays(sources, options)
    model = VisionModel(options.model) if options.model else None
    thumbnails, vectors = {}, {}
    for i, small, vector in _images(pictures, model, faults):
        thumbnails[i], vectors[i] = small, vector
    for i in track(range(len(pictures)), "Reading features") if from_arrays else ():
        try:
            vectors[i] = decoding.features_in(pictures[i].array or Path())
        except Unusable as fault:
            faults[i] = str(fault)
    kept = [i for i in range(len(pictures)) if i not in faults]
    named = [f"{pictures[i].name}: {faults[i]}" for i in sorted(faults)]
    if not (options.skip_unusable and kept):
        advice = " Mend them, or leave them out with --set visual.skip_unusable=true."
        heading = f"{sources.place}: {len(faults):,} of {len(pictures):,} pictures cannot be used."
        refuse(heading + (advice if kept else ""), named)
    usual = Counter(len(vectors[i]) for i in kept).most_common(1)[0][0]
    refuse(
        f"{sources.place}: each .npy file must hold one picture's features. Most have {usual:,}.",
        [f"{pictures[i].name} has {len(vectors[i]):,}" for i in kept if len(vectors[i]) != usual],
    )
    looks = np.array([thumbnails[i] for i in kept]) if thumbnails.keys() >= set(kept) else None
    pixels = None if looks is None else np.array(list(map(_pixels, looks)))
    features = np.array([vectors.pop(i) for i in kept], np.float32)
    if pixels is not None and not (model or from_arrays):
        features = pixels
    pictures = [pictures[i] for i in kept]
    kind = note(_PRETRAINED, "pictures", model=options.model) if model else _PIXELS
    notes = [sources.origin, _OWN if from_arrays else kind, *sources.notes]
    if faults:
        wording = "We left out {count:#picture} that could not be read ({which})."
        notes.append(note(wording, "pictures", count=len(faults), which=listing(named, 5)))
    copies = copies_among(features, pixels, [x.keywords for x in pictures])
    return Album(sources.place, pictures, features, looks, copies, tuple(notes))


def _has_arrays(sources: Sources, options: PictureOptions) -> bool:
    arrays = [x.name for x in sources.pictures if x.array]
    if options.model:
        refuse(
            f"{sources.place}: visual.model needs pictures, and these are features already.",
            [x.name for x in sources.pictures if x.image is None],
            most=5,
        )
    elif arrays and (others := [x.name for x in sources.pictures if not x.array]):
        raise InputError(
            f"{sources.place}: some pictures have .npy features ({listing(arrays, 3)}) and some "
            f"have none ({listing(others, 3)}). The two cannot be compared, so give all or none."
        )
    return bool(arrays) and not options.model


def _pixels(small: np.ndarray) -> np.ndarray:
    blocks = small.reshape(_SIDE, 2, _SIDE, 2, 3).astype(np.float32)
    return (
        blocks[:, 0, :, 0] + blocks[:, 0, :, 1] + blocks[:, 1, :, 0] + blocks[:, 1, :, 1]
    ).ravel() / 4


def _images(
    pictures: list[Source], model: VisionModel | None, faults: dict[int, str]
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """The place, thumbnail and any model's features of each image. The others go to `faults`.

    A keyword has a file of its own in the cache, so that a new picture costs only that keyword's.
    """
    contents = {}
    for i, picture in enumerate(pictures):
        try:
            if picture.image is not None:
                contents[i] = digest(decoding.content_of(picture.image))
        except Unusable as fault:
            faults[i] = str(fault)
    ordered = sorted(contents, key=lambda i: pictures[i].keywords[0])
    batches = [list(x) for _, x in groupby(ordered, lambda i: pictures[i].keywords[0])]
    for batch in track(batches, "Reading pictures"):
        name = digest(_VERSION, model and model.identity, [contents[i] for i in batch])
        write = partial(_write, [pictures[i] for i in batch], model)
        with np.load(cached(SHELF, f"{name}.npz", write)) as stored:
            causes = dict(zip(batch, stored["faults"].tolist(), strict=True))
            faults |= {i: cause for i, cause in causes.items() if cause}
            read = (i for i in batch if not causes[i])
            yield from zip(read, stored["thumbnails"], stored["features"], strict=True)


def _write(pictures: list[Source], model: VisionModel | None, path: Path) -> None:
    thumbnails, features, faults = [], [], []
    for picture in pictures:
        try:
            image = decoding.as_it_looks(decoding.content_of(picture.image or b""))
        except Unusable as fault:
            faults.append(str(fault))
            continue
        thumbnails.append(decoding.thumbnail(image))
        features.append(model.features(image) if model else np.zeros(0, np.float32))
        faults.append("")
    np.savez(path, thumbnails=thumbnails, features=features, faults=faults)
