"""Masks, which often come with photographs. They show where a thing is, not how it looks.

A picture seems to be one if it is black with white or a few flat colours while its keyword also has
photographs, or if its folder has a name such as `masks`, `maps`, `labels` or `depth`. So does any
picture with such a word added to another's name, as in `7_mask.png`.
"""

import re
from collections import Counter
from collections.abc import Collection
from enum import IntEnum
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

import numpy as np

from firstwords.encoders.basics.errors import listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.pictures.sources import Source

if TYPE_CHECKING:
    from PIL.Image import Image

_WORDS = (
    "alpha|annotation|contour|depth|groundtruth|gt|label|map|mask|matte|seg|segmentation"
    "|silhouette|trimap"
)
_MASK_WORD = re.compile(rf"(?<![^\W\d_])(?:{_WORDS})s?(?![^\W\d_])")
_SEPARATORS = "-_. "
_DARK = 32  # of 255 levels
_BRIGHT = 224
_FEW = 8  # colours


class Tones(IntEnum):
    OTHER = 0  # such as a drawing
    MASK = 1  # black, with white or with a few flat colours
    PHOTOGRAPH = 2


def tones_of(image: "Image") -> Tones:
    from PIL import Image

    sample = np.asarray(image.resize((32, 32), Image.Resampling.NEAREST)).reshape(-1, 3)
    red, green, blue = sample.T.astype(int)
    dark = (red < _DARK) & (green < _DARK) & (blue < _DARK)
    bright = (red > _BRIGHT) & (green > _BRIGHT) & (blue > _BRIGHT)
    between = np.count_nonzero(~dark & ~bright)
    if dark.mean() > 0.1:
        # The edges of a mask are blurred if it was resized, or saved as JPEG.
        two_toned = between < 0.4 * min(bright.sum(), dark.sum())
        colours = red << 16 | green << 8 | blue
        counts = np.sort(np.unique(colours[colours > 0], return_counts=True)[1])
        flat = (colours == 0).mean() > 0.1 and counts[-_FEW:].sum() >= 0.9 * counts.sum()
        if two_toned or flat:
            return Tones.MASK
    # Handwriting has greys too, and its boldest strokes must not pass for masks of the rest.
    coloured = np.ptp(sample, axis=1) > _DARK // 2
    return Tones.PHOTOGRAPH if coloured.mean() > 0.1 or between > 0.6 * len(sample) else Tones.OTHER


def find_masks(pictures: list[Source], tones: list[Tones], place: str, ask: bool) -> set[int]:
    """A mask seems to be one, by its tones or its name, and is named after another picture.

    Those that only seem to be are asked about, or else count as masks too.
    """
    # A folder that holds every picture says nothing of any one.
    common = set.intersection(*(set(picture.folders) for picture in pictures))
    photographed = {
        picture.keywords
        for picture, own in zip(pictures, tones, strict=True)
        if own == Tones.PHOTOGRAPH
    }
    seeming = set()
    for number, picture in enumerate(pictures):
        folders = set(picture.folders) - common
        by_folder = any(_says_mask(folder, picture) for folder in folders)
        by_tones = tones[number] == Tones.MASK and picture.keywords in photographed
        if by_folder or by_tones:
            seeming.add(number)
    others = {
        (picture.keywords, _stem(picture))
        for number, picture in enumerate(pictures)
        if number not in seeming
    }
    masks = set()
    for number, picture in enumerate(pictures):
        stem = _stem(picture)
        namesakes = _shortenings(stem) if number in seeming else set()
        if _says_mask(stem, picture):
            namesakes.add(_MASK_WORD.sub("", stem).strip(_SEPARATORS))
        if any((picture.keywords, name) in others for name in namesakes):
            masks.add(number)
    if ask:
        refuse(
            f"{place}: are these masks? They seem so by their tones or their folder, but are not "
            "named after a photograph. Answer with --set visual.masks=leave-out, or with "
            "--set visual.masks=keep.",
            [pictures[number].name for number in sorted(seeming - masks)],
            most=8,
        )
    return masks | seeming


def _stem(picture: Source) -> str:
    return fold(PureWindowsPath(picture.name).stem)


def _says_mask(name: str, picture: Source) -> bool:
    """A map or a mask may also be what is to be learned."""
    keywords = fold(" ".join(picture.keywords))
    return any(word.removesuffix("s") not in keywords for word in _MASK_WORD.findall(fold(name)))


def _shortenings(stem: str) -> set[str]:
    """A name whole, and what is left of it on either side of each separator."""
    cuts = [place for place, character in enumerate(stem) if character in _SEPARATORS]
    return {stem, *(stem[:cut] for cut in cuts), *(stem[cut + 1 :] for cut in cuts)}


def note_of(masks: Collection[Source]) -> Note:
    folders = Counter(
        PureWindowsPath(mask.label).parent.name or prose("no subfolder") for mask in masks
    )
    return note(
        "We left out {count:#mask} ({where}).",
        "pictures",
        count=len(masks),
        where=listing((f"{count:,} in {folder}" for folder, count in folders.items()), 5),
    )
