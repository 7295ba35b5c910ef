"""What is kept of each image. They are read one at a time, and what is made of them is cached."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from firstwords.encoders.basics.cache import cache_file, cached
from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.progress import track
from firstwords.encoders.pictures import alignment, decoding
from firstwords.encoders.pictures.decoding import Unusable
from firstwords.encoders.pictures.masks import tones_of
from firstwords.encoders.pictures.pretrained import VisionModel
from firstwords.encoders.pictures.sources import Source, Sources

if TYPE_CHECKING:
    from PIL.Image import Image

SHELF = "pictures"
_VERSION = 4  # raise it when what is made of an image, or the cached file, changes
THUMBNAIL = 32  # pixels along each side
PIXELS = THUMBNAIL // 2  # along each side, where they are the features
# A large picture is decoded at about this size, which is much quicker.
_ENOUGH = 112
_ENOUGH_FOR_A_MODEL = 512


@dataclass(frozen=True, eq=False)
class Images:
    """Each array has a row for each picture."""

    thumbnails: np.ndarray  # 32 x 32 x RGB
    greys: np.ndarray  # 64 x 64, in which altered copies are sought
    tones: np.ndarray  # its `Tones`
    features: list[np.ndarray]  # from a vision model, or else empty

    def take(self, rows: np.ndarray) -> "Images":
        """`rows` are in rising order."""
        if len(rows) == len(self.tones):
            return self
        features = [self.features[row] for row in rows]
        return Images(self.thumbnails[rows], self.greys[rows], self.tones[rows], features)

    @cached_property
    def pixels(self) -> np.ndarray:
        pixels = np.zeros((len(self.tones), PIXELS, PIXELS, 3), np.float32)
        for down, across in np.ndindex(2, 2):
            pixels += self.thumbnails[:, down::2, across::2]
        pixels /= 4
        return pixels.reshape(len(pixels), -1)


def read_images(
    sources: Sources, model: VisionModel | None, skip_unusable: bool
) -> tuple[Images, dict[int, str]]:
    """The images, and why any cannot be used. The row of such a one, or of an array, is blank.

    A keyword has a file of its own in the cache, so that a new picture costs only that keyword's.
    """
    pictures = sources.pictures
    faults = {}
    batches: dict[str, dict[int, str]] = defaultdict(dict)
    for number, picture in enumerate(pictures):
        try:
            if picture.image is not None:
                batches[picture.keywords[0]][number] = decoding.fingerprint(picture.image)
        except Unusable as fault:
            faults[number] = str(fault)
    files = [
        (f"{digest(_VERSION, model and model.identity, list(batch.values()))}.npz", list(batch))
        for batch in batches.values()
    ]
    if not skip_unusable:
        unread = [rows for name, rows in files if not cache_file(SHELF, name).exists()]
        _refuse_too_large(sources.place, [pictures[row] for rows in unread for row in rows])
    images = _blank(len(pictures))
    for name, rows in track(files, "Reading pictures"):
        write = partial(_write, [pictures[row] for row in rows], model)
        with np.load(cached(SHELF, name, write)) as stored:
            causes = dict(zip(rows, stored["faults"].tolist(), strict=True))
            faults |= {row: cause for row, cause in causes.items() if cause}
            images.thumbnails[rows] = stored["thumbnails"]
            images.greys[rows] = stored["greys"]
            images.tones[rows] = stored["tones"]
            read = [row for row in rows if not causes[row]]
            for row, features in zip(read, stored["features"], strict=True):
                images.features[row] = features
    return images, faults


def _refuse_too_large(place: str, pictures: list[Source]) -> None:
    """From their headers, before any is decoded."""
    refuse(
        f"{place}: pictures are too large. Shrink them, or leave them out with "
        "--set visual.skip_unusable=true.",
        [
            f"{picture.name}: {fault}"
            for picture in pictures
            if (fault := decoding.size_fault(picture.image or b""))
        ],
    )


def thumbnail(image: "Image", side: int = THUMBNAIL) -> np.ndarray:
    """The whole picture, stretched to a square."""
    from PIL import Image

    return np.asarray(image.resize((side, side), Image.Resampling.BILINEAR))


def _blank(count: int) -> Images:
    return Images(
        thumbnails=np.zeros((count, THUMBNAIL, THUMBNAIL, 3), np.uint8),
        greys=np.zeros((count, alignment.SIDE, alignment.SIDE), np.uint8),
        tones=np.zeros(count, np.uint8),
        features=[np.zeros(0, np.float32)] * count,
    )


def _write(pictures: list[Source], model: VisionModel | None, path: Path) -> None:
    images = _blank(len(pictures))
    enough = _ENOUGH_FOR_A_MODEL if model else _ENOUGH
    features = []
    faults = [""] * len(pictures)
    for row, picture in enumerate(pictures):
        try:
            image = decoding.as_it_looks(picture.image or b"", enough)
        except Unusable as fault:
            faults[row] = str(fault)
            continue
        images.thumbnails[row] = thumbnail(image)
        images.greys[row] = thumbnail(image.convert("L"), alignment.SIDE)
        images.tones[row] = tones_of(image)
        features.append(model.features(image) if model else np.zeros(0, np.float32))
    np.savez(
        path,
        thumbnails=images.thumbnails,
        greys=images.greys,
        tones=images.tones,
        features=features,
        faults=faults,
    )
