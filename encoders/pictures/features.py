"""The usable pictures as numbers, with which of them show one thing."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from firstwords.encoders.basics import hub
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.progress import track
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.copies import repeats
from firstwords.encoders.pictures import decoding, masks
from firstwords.encoders.pictures.decoding import Unusable
from firstwords.encoders.pictures.images import PIXELS, read_images
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.pretrained import VisionModel
from firstwords.encoders.pictures.sources import Source, Sources
from firstwords.encoders.pictures.things import copies_and_things

_PIXELS = note(
    "A picture's features were its red, green and blue values, scaled to {side} by {side} pixels.",
    "pictures", side=PIXELS,
)  # fmt: skip
_OWN = note(
    "A picture's features had been computed beforehand. Whatever made them may have learned from "
    "labels, or from the test pictures.",
    "pictures",
)
_PRETRAINED = prose(
    "A picture's features came from the vision model {model:q}, which saw all of it, stretched to "
    "the model's size. It had been trained beforehand on other pictures, perhaps with their "
    "labels, so a learner's sight did not start from nothing."
)


@dataclass(frozen=True, eq=False)
class Album:
    """All the usable pictures, before any split."""

    place: str
    pictures: list[Source]
    features: np.ndarray  # pictures x dimensions
    thumbnails: np.ndarray | None  # pictures x 32 x 32 x RGB, unless some have only an array
    copies: np.ndarray  # a number for each picture, which those that look the same share
    things: np.ndarray  # another, which all the views of one thing share, copies included
    public: bool  # whether anyone may see them, unasked
    notes: tuple[Note, ...]

    @cached_property
    def shared_by(self) -> tuple[tuple[int, int], ...]:
        """Pairs of the corpus's rows that come with pictures of one thing."""
        groups = zip(self.things.tolist(), self.pictures, strict=True)
        return tuple(repeats((row, thing) for thing, picture in groups for row in picture.rows))


def read_album(sources: Sources, options: PictureOptions) -> Album:
    pictures = sources.pictures
    model = _model_for(sources, options)
    images, faults = read_images(sources, model, options.skip_unusable)
    notes = list(sources.notes)
    usable = [row for row in range(len(pictures)) if row not in faults]
    if usable and options.masks != "keep":
        found = masks.find_masks(
            [pictures[row] for row in usable],
            images.tones[usable].tolist(),
            sources.place,
            ask=options.masks == "ask",
        )
        if found:
            notes.append(masks.note_of([pictures[usable[place]] for place in sorted(found)]))
        usable = [row for place, row in enumerate(usable) if place not in found]
    arrays = {}
    if not model and _has_arrays(sources.place, [pictures[row] for row in usable]):
        for row in track(usable, "Reading features"):
            try:
                arrays[row] = decoding.features_in(pictures[row].array or Path())
            except Unusable as fault:
                faults[row] = str(fault)
        usable = list(arrays)
    notes += _left_out(sources, faults, skip=options.skip_unusable, others=bool(usable))
    kept = [pictures[row] for row in usable]
    sources.require_each_keyword(kept)
    images = images.take(np.array(usable))
    if arrays:
        features = _stacked(sources, arrays)
        kind = _OWN
    elif model:
        features = np.array(images.features, np.float32)
        kind = note(_PRETRAINED, "pictures", model=hub.name_of(model.model))
    else:
        features = images.pixels
        kind = _PIXELS
    seen = images if all(picture.image is not None for picture in kept) else None
    copies, things = copies_and_things(kept, features, seen, options)
    return Album(
        place=sources.place,
        pictures=kept,
        features=features,
        thumbnails=seen.thumbnails if seen else None,
        copies=copies,
        things=things,
        public=sources.public,
        notes=(sources.origin, kind, *notes),
    )


def _model_for(sources: Sources, options: PictureOptions) -> VisionModel | None:
    if not options.model:
        return None
    refuse(
        f"{sources.place}: visual.model needs pictures, and these are features already.",
        [picture.name for picture in sources.pictures if picture.image is None],
        most=5,
    )
    return VisionModel(options.model)


def _has_arrays(place: str, pictures: list[Source]) -> bool:
    arrays = [picture.name for picture in pictures if picture.array]
    others = [picture.name for picture in pictures if not picture.array]
    if arrays and others:
        raise InputError(
            f"{place}: some pictures have .npy features ({listing(arrays, 3)}) and some "
            f"have none ({listing(others, 3)}). The two cannot be compared, so give all or none."
        )
    return bool(arrays)


def _left_out(sources: Sources, faults: dict[int, str], skip: bool, others: bool) -> list[Note]:
    """A note of the pictures that cannot be used, or an error. `others` is whether any can."""
    if not faults:
        return []
    unusable = {row: sources.pictures[row] for row in sorted(faults)}
    if not (skip and others):
        total = len(sources.pictures)
        advice = prose(" Mend them, or leave them out with --set visual.skip_unusable=true.")
        refuse(
            f"{sources.place}: {len(faults):,} of {total:,} pictures cannot be used."
            + (advice if others else ""),
            [f"{picture.name}: {faults[row]}" for row, picture in unusable.items()],
        )
    # A note is saved, and a decoder's account of a fault may quote the file or its path.
    wording = "We left out {count:#picture} that could not be read ({which})."
    which = listing((picture.label for picture in unusable.values()), 5)
    return [note(wording, "pictures", count=len(faults), which=which)]


def _stacked(sources: Sources, arrays: dict[int, np.ndarray]) -> np.ndarray:
    [(usual, _)] = Counter(map(len, arrays.values())).most_common(1)
    refuse(
        f"{sources.place}: each .npy file must hold one picture's features. Most have {usual:,}.",
        [
            f"{sources.pictures[row].name} has {len(array):,}"
            for row, array in arrays.items()
            if len(array) != usual
        ],
    )
    return np.array(list(arrays.values()), np.float32)
