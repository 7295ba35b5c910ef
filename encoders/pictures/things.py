"""Which pictures show one thing, and so must stay on one side of a split.

Copies are pictures whose 16 x 16 pixels differ by under 4 of 255 levels (root mean square), and by
under a quarter of the usual difference within a keyword. Arrays without pictures must be equal. A
frame of a video is an altered copy of another, or follows another and differs from it by under a
quarter of the usual difference. That last rule serves for arrays too.

To find altered copies, a picture is compared with some twenty others: those next to it by name or
row, and those most like it in colour and layout. Their middles are sought in 1,800 windows of it.
The best four are aligned by the method of Lucas and Kanade, at 64 x 64 pixels in grey. Their detail
must then agree overall and in every part, so that two toys before one backdrop stay two things.
"""

from collections import defaultdict
from os.path import commonprefix
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.cache import cached
from firstwords.encoders.basics.names import digest, fold
from firstwords.encoders.corpora.copies import linked, repeats
from firstwords.encoders.pictures import copies
from firstwords.encoders.pictures.altered import altered_copies
from firstwords.encoders.pictures.images import SHELF, Images
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.sources import Source

_VERSION = 1  # raise it when other pairs would be found to be altered copies


def copies_and_things(
    pictures: list[Source], features: np.ndarray, images: Images | None, options: PictureOptions
) -> tuple[np.ndarray, np.ndarray]:
    """Two numbers for each picture. Those that look the same share the first, and all the views of
    one thing share the second."""
    count = len(pictures)
    keywords = np.array([picture.keywords[0] for picture in pictures])
    same = repeats(enumerate(map(digest, features)))
    distinct = np.setdiff1d(np.arange(count), [again for _, again in same])
    points = (images.pixels if images else features)[distinct]
    views = distinct[copies.small_steps(points, keywords[distinct].tolist())].tolist()
    if images:
        alike = copies.alike(points, keywords[distinct].tolist())
        original = distinct[copies.originals(len(distinct), alike)]
        same += list(zip(original.tolist(), distinct.tolist(), strict=True))
        views += distinct[alike].tolist()
        if options.find_altered:
            searched = np.unique(original)
            views += searched[_altered(images.take(searched), keywords[searched].tolist())].tolist()
    together = same + views if options.find_altered else list(same)
    if options.subfolders == "things":
        together += repeats(subfolders(pictures).items())
    return linked(count, same), linked(count, together)


def _altered(images: Images, keywords: list[str]) -> np.ndarray:
    def write(path: Path) -> None:
        np.save(path, altered_copies(images.thumbnails, images.greys, keywords))

    name = digest(_VERSION, images.thumbnails, images.greys, keywords)
    return np.load(cached(SHELF, f"{name}.npy", write))


def subfolders(pictures: list[Source]) -> dict[int, tuple[str, ...]]:
    """For each picture in a folder below its keyword's: the keyword, and the path to that folder.

    Where no folder has the keyword's name, the deepest that holds all its pictures stands in.
    """
    unnamed = defaultdict(list)
    for picture in pictures:
        if not picture.keyword_depth:
            unnamed[picture.keywords[0]].append(picture.folders)
    shared = {keyword: len(commonprefix(paths)) for keyword, paths in unnamed.items()}
    found = {}
    for number, picture in enumerate(pictures):
        keyword = picture.keywords[0]
        depth = picture.keyword_depth or shared[keyword]
        if len(picture.folders) > depth:
            found[number] = (keyword, *map(fold, picture.folders[: depth + 1]))
    return found
