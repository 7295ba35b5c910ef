"""Where the pictures are: in a folder for each keyword, in a corpus's column, or built in."""

import io
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.paths import has_outer_folders
from firstwords.encoders.basics.tables import is_missing
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.spoken.folders import files_under, locator
from firstwords.encoders.corpus import PICTURE, Corpus
from firstwords.encoders.pictures.options import PictureOptions

ARRAY = ".npy"
IMAGES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".avif", ".gif", ".bmp", ".tif", ".tiff")
# Pillow cannot read these, but a phone's photographs must not be passed over in silence.
UNREAD = (".heic", ".heif")
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@dataclass
class Source:
    """One picture: an image, its features in an array, or both."""

    name: str  # its path as the user gave it, for errors
    keywords: tuple[str, ...]
    image: Path | bytes | None = None
    array: Path | None = None
    rows: list[int] = field(default_factory=list)  # the utterances that come with it

    @property
    def folders(self) -> tuple[str, ...]:
        return PureWindowsPath(self.name).parts[:-1]  # which takes either kind of slash

    @property
    def keyword_depth(self) -> int:
        """How many of its `folders` lead to one that is named as its keyword, or 0 if none is."""
        keywords = set(map(fold, self.keywords))
        depths = (depth for depth, name in enumerate(self.folders, 1) if fold(name) in keywords)
        return max(depths, default=0)

    @property
    def label(self) -> str:
        """Its name for a note, which is saved: without the folders that lead to the study."""
        if not has_outer_folders(self.name):
            return self.name
        first = self.keyword_depth - 1 if self.keyword_depth else len(self.folders)
        return "/".join(PureWindowsPath(self.name).parts[first:])


@dataclass
class Sources:
    place: str  # for messages
    pictures: list[Source]
    origin: Note  # for the Methods
    notes: list[Note] = field(default_factory=list)
    public: bool = False

    def require_each_keyword(self, kept: list[Source]) -> None:
        every = {word for picture in self.pictures for word in picture.keywords}
        shown = {word for picture in kept for word in picture.keywords}
        refuse(
            f"{self.place}: these keywords have only masks, or pictures that cannot be used.",
            sorted(every - shown),
        )


def find_pictures(options: PictureOptions, corpus: Corpus, folder: Path) -> Sources:
    """`folder` is the one that holds the corpus's table."""
    if not corpus.keyword_names:
        raise InputError(f"visual.code is `pictures`, but {corpus.source} has no keywords to show.")
    if PICTURE in corpus.table:
        found = _listed(corpus, [folder, *filter(None, [options.path])])
        if options.path:
            found.notes.append(note("Only the pictures in the corpus's column are used."))
        return found
    if options.path:
        return _sorted_into(options.path, corpus.keyword_names)
    if options.built_in:
        return _handwritten_digits(corpus.keyword_names)
    raise InputError(
        f"visual.code is `pictures`, but {corpus.source} has no `{PICTURE}` column. Add one, or "
        "set visual.path to a folder with a subfolder of pictures for each keyword."
    )


def _source(name: str, keywords: tuple[str, ...], file: Path) -> Source:
    """`a.npy` or `a.png.npy` beside `a.png` has its features."""
    if file.suffix.lower() == ARRAY:
        return Source(name, keywords, array=file)
    beside = (file.with_name(stem + ARRAY) for stem in (file.name, file.stem))
    return Source(name, keywords, file, next(filter(Path.is_file, beside), None))


def _sorted_into(folder: Path, keywords: list[str]) -> Sources:
    if not folder.is_dir():
        raise InputError(f"visual.path: {folder} is not a folder.")
    spelling, found, others = {fold(x): x for x in keywords}, [], Counter[str]()
    for name in files_under(folder):
        top, within, _ = name.partition("/")
        if Path(name).suffix.lower() not in (*IMAGES, *UNREAD, ARRAY):
            others[prose(f"of another kind ({Path(name).suffix.lower() or 'no extension'})")] += 1
        elif within and fold(top) in spelling:
            found.append(_source(name, (spelling[fold(top)],), folder / name))
        else:
            others[
                prose(f"in {top}, which is no keyword") if within else prose("in no subfolder")
            ] += 1
    paired = {x.array for x in found if x.image}
    found = [x for x in found if x.image or x.array not in paired]
    shown, counted = {x.keywords[0] for x in found}, [f"{n:,} {x}" for x, n in others.items()]
    if lacking := [x for x in keywords if x not in shown]:
        rest = prose(f" Its other files are: {listing(counted)}.") if others else ""
        raise InputError(
            f"visual.path: {folder} has no pictures of {listing(lacking)}. Each keyword needs a "
            f"subfolder of its name.{rest}"
        )
    # A note is saved, so it names no file or folder that went unused.
    unused = note(
        "We did not use {count:#file} among the pictures, which were of another kind or in no "
        "keyword's folder.",
        count=others.total(),
    )
    origin = note("The pictures came from a folder for each keyword.", "pictures")
    return Sources(str(folder), found, origin, [unused] if others else [])


def _listed(corpus: Corpus, folders: list[Path]) -> Sources:
    locators, rows = list(map(locator, folders)), defaultdict(list)
    for row, cell in enumerate(corpus.table[PICTURE].tolist()):
        if corpus.keywords[row] and not is_missing(cell):
            rows[cell].append(row)
    found = []
    for cell, own in rows.items():
        files = [locate(cell) for locate in locators]
        keywords = tuple(dict.fromkeys(word for row in own for word in corpus.keywords[row]))
        found.append(_source(cell, keywords, next(filter(Path.is_file, files), files[0])))
        found[-1].rows = own
    shown = {word for x in found for word in x.keywords}
    refuse(
        f"{corpus.source}: in the column '{PICTURE}', no row has a picture of these keywords.",
        [word for word in corpus.keyword_names if word not in shown],
    )
    origin = note("Utterances came with a picture each, which the corpus named.", "pictures")
    return Sources(f"{corpus.source}, column '{PICTURE}'", found, origin)


def _handwritten_digits(keywords: list[str]) -> Sources:
    from PIL import Image
    from sklearn.datasets import load_digits

    values = {name: i for i, word in enumerate(_DIGITS) for name in (word, str(i))}
    if others := [x for x in keywords if fold(x) not in values]:
        raise InputError(
            f"visual.built_in has pictures of digits, and none of {listing(others)}. Set "
            "visual.path to a folder with a subfolder of pictures for each keyword."
        )
    digits, found = load_digits(), []
    for word in keywords:
        for i in np.flatnonzero(digits.target == values[fold(word)]):
            ink, content = digits.images[i] / 16, io.BytesIO()
            Image.fromarray((255 * (1 - ink)).round().astype(np.uint8)).save(content, "PNG")
            found.append(Source(f"{word}/{i}", (word,), content.getvalue()))
    wording = (
        "The pictures were the handwritten digits that come with scikit-learn, which Alpaydin "
        "made for the UCI repository, with 8 by 8 pixels each."
    )
    return Sources("the handwritten digits", found, note(wording, "pictures"), public=True)
