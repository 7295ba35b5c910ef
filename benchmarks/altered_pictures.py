"""How many altered copies are found among real pictures, and how many other pictures are joined.

python benchmarks/altered_pictures.py FOLDER      # with a subfolder for each keyword
"""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
from PIL import Image, ImageEnhance, ImageOps

from firstwords.encoders.pictures.features import Album, read_album
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.sources import find_pictures

EACH = 40  # copies with each alteration
RNG = np.random.default_rng(0)


def cropped(image: Image.Image, share: float) -> Image.Image:
    width = round(share * image.width)
    height = round(share * image.height)
    left = int(RNG.integers(image.width - width + 1))
    top = int(RNG.integers(image.height - height + 1))
    return image.crop((left, top, left + width, top + height))


def brighter(image: Image.Image) -> Image.Image:
    return ImageEnhance.Brightness(image).enhance(1.3)


ALTERATIONS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "A third of the size": lambda image: image.reduce(3),
    "Mirrored": ImageOps.mirror,
    "Turned by any angle": lambda image: image.rotate(RNG.uniform(0, 360), Image.BILINEAR),
    "30% brighter": brighter,
    "In grey": lambda image: image.convert("L"),
    "Cropped to 90% of each side": lambda image: cropped(image, 0.9),
    "Cropped to 70%": lambda image: cropped(image, 0.7),
    "Cropped to 50%": lambda image: cropped(image, 0.5),
    "Cropped to 80% and mirrored": lambda image: ImageOps.mirror(cropped(image, 0.8)),
    "That, and 30% brighter": lambda image: brighter(ImageOps.mirror(cropped(image, 0.8))),
}


def read(folder: Path) -> Album:
    options = PictureOptions(path=folder, subfolders="ignored")
    keywords = sorted(own.name for own in folder.iterdir() if own.is_dir())
    corpus = SimpleNamespace(keyword_names=keywords, table=())
    return read_album(find_pictures(options, corpus, folder), options)


def found(originals: Album, folder: Path, named_alike: bool) -> list[int]:
    """For each alteration, how many of its copies go with their originals."""
    chosen = RNG.choice(len(originals.pictures), (len(ALTERATIONS), EACH), replace=False)
    copy_of = {}
    for alter, numbers in zip(ALTERATIONS.values(), chosen, strict=True):
        for number in numbers:
            picture = originals.pictures[number]
            unrelated = f"{picture.keywords[0]}/zz{RNG.integers(10**9)}.jpg"
            copy_of[number] = f"{picture.name}.jpg" if named_alike else unrelated
            with Image.open(picture.image) as image:
                alter(image.convert("RGB")).save(folder / copy_of[number])
    album = read(folder)
    thing = dict(zip((picture.name for picture in album.pictures), album.things, strict=True))
    for name in copy_of.values():
        (folder / name).unlink()
    return [
        sum(thing[originals.pictures[number].name] == thing[copy_of[number]] for number in numbers)
        for numbers in chosen
    ]


def main() -> None:
    with TemporaryDirectory() as temporary:
        os.environ["FIRSTWORDS_CACHE"] = str(Path(temporary, "cache"))
        folder = shutil.copytree(sys.argv[1], Path(temporary, "pictures"))
        originals = read(folder)
        sizes = np.bincount(originals.things)
        print(f"{sizes.sum():,} pictures are {len(sizes):,} things. The largest has {sizes.max()}.")
        print(f"| Of {EACH} copies, saved as JPEG | Named after the original | Named otherwise |")
        counts = [found(originals, folder, named_alike) for named_alike in (True, False)]
        for name, alike, otherwise in zip(ALTERATIONS, *counts, strict=True):
            print(f"| {name} | {alike} | {otherwise} |")


if __name__ == "__main__":
    main()
