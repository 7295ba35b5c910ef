"""Which pictures are learned from, and which are held out.

A `split` column, or test-only speakers, may put one thing on both sides. It then counts as a
training thing, and the held-out utterance gets another picture of its keyword. If no utterance is
held out, a share of each keyword's things is, and an utterance whose picture is held out is shown
with another of its keyword. A keyword that would be left with nothing to learn from, or nothing to
test, is refused.
"""

from collections import defaultdict

import numpy as np

from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.split import DEV, PARTS, TEST, TRAIN
from firstwords.encoders.pictures.features import Album
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.things import subfolders

Pools = dict[int, list[np.ndarray]]  # in each part, the pictures of each keyword
_UNDECIDED = -1


def follows_utterances(album: Album, parts: np.ndarray) -> bool:
    """Whether the pictures come with utterances, of which some are held out."""
    return any(picture.rows for picture in album.pictures) and bool((parts != TRAIN).any())


def divide_pictures(
    album: Album, keywords: list[str], parts: np.ndarray, options: PictureOptions, seed: int
) -> tuple[np.ndarray, Pools]:
    """The part of each picture, given the `parts` of the utterances. Views of a thing share one."""
    showing: dict[str, list[int]] = defaultdict(list)
    for number, picture in enumerate(album.pictures):
        for word in picture.keywords:
            showing[word].append(number)
    members = {word: np.array(showing[word], int) for word in keywords}
    following = follows_utterances(album, parts)
    if following:  # a thing that any training utterance has can never be new
        needed = np.unique(parts).tolist()
        sides = np.full(album.things.max() + 1, TEST)
        earliest = [parts[picture.rows].min() for picture in album.pictures]
        np.minimum.at(sides, album.things, earliest)
    else:
        needed = [TRAIN, TEST, *([DEV] if (parts == DEV).any() else [])]
        sides = _drawn(album.things, members, needed[1:], options.held_out, seed)
    side = sides[album.things]
    pools = {part: [own[side[own] == part] for own in members.values()] for part in needed}
    faults = []
    for place, (word, own) in enumerate(members.items()):
        if empty := [PARTS[part] for part in needed if not len(pools[part][place])]:
            count = len(np.unique(album.things[own]))
            faults.append(
                f"'{word}' has {count:,} in {len(own):,} pictures, "
                f"and none for {' or '.join(empty)}"
            )
    if faults:
        refuse(_too_few(album, options, following), faults)
    return side, pools


def _too_few(album: Album, options: PictureOptions, following: bool) -> str:
    said = [
        prose(
            f"{album.place}: keywords have too few distinct things to hold any out and still learn "
            "from others. Copies count as one."
        )
    ]
    if following:
        said.append(
            prose("Give held-out utterances pictures of their own, or change corpus.split.")
        )
    else:
        said.append(prose("Add pictures of other things."))
    if options.subfolders == "things" and subfolders(album.pictures):
        said.append(
            prose(
                "A subfolder counts as views of one thing. If yours hold different things, use "
                "--set visual.subfolders=ignored."
            )
        )
    elif options.find_altered and album.things.max() < album.copies.max():
        said.append(
            prose(
                "So do crops, mirror images and the frames of one video. If yours are meant as "
                "different things, use --set visual.find_altered=false."
            )
        )
    return " ".join(said)


def _drawn(
    things: np.ndarray, members: dict[str, np.ndarray], held: list[int], share: float, seed: int
) -> np.ndarray:
    """The part of each thing. One that two keywords have stays where the first put it."""
    sides = np.full(things.max() + 1, _UNDECIDED)
    for word, own in members.items():
        distinct = np.array(list(dict.fromkeys(things[own].tolist())), int)
        left = rng_for(seed, "pictures", fold(word)).permutation(distinct)
        for done, part in enumerate(held):
            due = min(max(1, round(share * len(left))), len(left) - len(held) + done)
            lacking = max(due - np.count_nonzero(sides[left] == part), 0)
            sides[left[sides[left] == _UNDECIDED][:lacking]] = part
            left = left[sides[left] != part]
        # One is enough for now. A later keyword that shares the others may need to hold them out.
        if not (sides[left] == TRAIN).any():
            sides[left[sides[left] == _UNDECIDED][-1:]] = TRAIN
    return np.where(sides == _UNDECIDED, TRAIN, sides)
