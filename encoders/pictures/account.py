"""The notes on how pictures were split, shown and coded."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.split import DEV, TEST, TRAIN
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.pictures.features import Album
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.prototypes import Prototypes
from firstwords.encoders.pictures.split import follows_utterances
from firstwords.encoders.pictures.things import subfolders

_UNEVEN = 5  # times as many pictures of one keyword as of another


def split_notes(
    album: Album, parts: np.ndarray, side: np.ndarray, options: PictureOptions
) -> Iterator[Note]:
    """`parts` are those of the utterances, and `side` has those of the pictures."""
    train, dev, test = np.bincount(side, minlength=3)[[TRAIN, DEV, TEST]].tolist()
    wording = "There were {train} training" + (", {dev} development" if dev else "")
    wording += " and {test} test pictures."
    if copies := len(side) - len(np.unique(album.copies)):
        wording += " That counts {copies:#copy/copies}, each on the same side as its original."
    yield note(wording, "pictures", train=train, dev=dev, test=test, copies=copies)
    yield from _things(album, side, options)
    if follows_utterances(album, parts):
        if "held_out" in options.model_fields_set:
            yield note("The pictures follow the split of their utterances, and not `held_out`.")
    elif any(picture.rows for picture in album.pictures):
        yield note("No utterance was held out, so pictures were split on their own.", "own split")


def _things(album: Album, side: np.ndarray, options: PictureOptions) -> Iterator[Note]:
    folders = len(set(subfolders(album.pictures).values()))
    if folders and options.subfolders == "ignored":
        wording = "The pictures of one subfolder could fall on both sides of the split."
        yield note(wording, "pictures")
    if not options.find_altered:
        wording = "Crops, mirror images and the frames of a video were not looked for."
        yield note(wording, "pictures")
    things = len(np.unique(album.things))
    if things == len(np.unique(album.copies)):
        return
    wording = "They counted as {things:#thing}, of which {held} had no training picture."
    if folders and options.subfolders == "things":
        wording += " We took each of {folders:#subfolder} for views of one thing."
    if options.find_altered:
        wording += (
            " Pictures that we found to be crops, turned, mirrored or brightened copies, or "
            "successive frames counted as one thing."
        )
    wording += " All the pictures of a thing were on one side of the split."
    held = len(np.unique(album.things[side != TRAIN]))
    yield note(wording, "things", things=things, held=held, folders=folders)


def showing_notes(
    album: Album, corpus: Corpus, side: np.ndarray, own: np.ndarray
) -> Iterator[Note]:
    """`own` has the picture that each row keeps, or -1."""
    filed: dict[int, dict[tuple, str]] = defaultdict(dict)
    for copy, picture in zip(album.copies.tolist(), album.pictures, strict=True):
        filed[copy].setdefault(picture.keywords, picture.label)
    if twice := [" = ".join(names.values()) for names in filed.values() if len(names) > 1]:
        wording = "The same picture stands for different keywords. Check that it should: {which}."
        yield note(wording, which=listing(twice, 5))
    sizes = Counter(
        word for i in np.flatnonzero(side == TRAIN) for word in album.pictures[i].keywords
    )
    (most, many), (least, few) = sizes.most_common()[0], sizes.most_common()[-1]
    if many > _UNEVEN * few:
        wording = (
            "There were {many} training pictures of {most:q} and only {few} of {least:q}. A "
            "keyword with few pictures gets few prototypes, and is harder to tell from the others."
        )
        yield note(wording, "pictures", most=most, many=many, least=least, few=few)
    lacking = sum(
        bool(words) and i < 0 for words, i in zip(corpus.keywords, own.tolist(), strict=True)
    )
    if lacking and any(x.rows for x in album.pictures):
        wording = (
            "For {count:#utterance}, the picture was missing or was also on the other side of the "
            "split. Another picture of the keyword took its place."
        )
        yield note(wording, "pictures", count=lacking)


def code_note(typical: Prototypes) -> Note:
    each = prose("which were training pictures themselves")
    found = prose(
        "found beforehand by k-means in the training pictures alone, without their labels"
    )
    wording = (
        f"Pictures were coded by {{count}} prototypes, {found if typical.clustered else each}. A "
        "picture had weights on its {nearest} nearest, which fell exponentially with squared "
        "distance. These spread in {steps:#step} between prototypes that shared training pictures, "
        "and the {kept} strongest were kept."
    )
    reach = {name: getattr(typical, name) for name in ("nearest", "steps", "kept")}
    return note(wording, "picture code", count=len(typical.points), **reach)
