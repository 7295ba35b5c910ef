"""Which pictures are learned from, and which are held out."""

from collections import defaultdict

import numpy as np

from firstwords.encoders.basics.errors import refuse
from firstwords.encoders.basics.names import fold, rng_for
from firstwords.encoders.corpora.split import DEV, PARTS, TEST, TRAIN
from firstwords.encoders.pictures.features import Album

Pools = dict[int, list[np.ndarray]]  # in each part, the pictures of each keyword


def divide_pictures(
    album: Album, keywords: list[str], parts: np.ndarray, share: float, seed: int
) -> tuple[np.ndarray, Pools]:
    """The part of each picture, given the `parts` of the utterances. Copies share one."""
    members: dict[str, list[int]] = defaultdict(list)
    for i, picture in enumerate(album.pictures):
        for word in picture.keywords:
            members[word].append(i)
    listed = any(x.rows for x in album.pictures)
    if listed:  # a picture that any training utterance has can never be new
        needed = np.unique(parts).tolist()
        sides = np.full(album.copies.max() + 1, TEST)
        np.minimum.at(sides, album.copies, [parts[x.rows].min() for x in album.pictures])
    else:
        needed = [TRAIN, TEST, *([DEV] if (parts == DEV).any() else [])]
        sides = _drawn(album.copies, {x: members[x] for x in keywords}, needed[1:], share, seed)
    side, pools = sides[album.copies], dict[int, list[np.ndarray]]()
    for part in needed:
        pools[part] = [np.array([i for i in members[x] if side[i] == part], int) for x in keywords]
    faults = []
    for k, word in enumerate(keywords):
        if empty := [PARTS[part] for part in needed if not len(pools[part][k])]:
            count = len(set(album.copies[members[word]].tolist()))
            faults.append(f"'{word}' has {count} distinct, and none for {' or '.join(empty)}")
    how = "Add pictures"
    if listed:
        how = "Give held-out utterances pictures of their own, or change corpus.split"
    refuse(
        f"{album.place}: keywords have too few pictures to hold any out and still learn from "
        f"others. Copies count as one. {how}.",
        faults,
    )
    return side, pools


def _drawn(
    copies: np.ndarray, members: dict[str, list[int]], held: list[int], share: float, seed: int
) -> np.ndarray:
    """The part of each set of copies. One that two keywords have stays where the first put it."""
    sides = np.full(copies.max() + 1, -1)
    for word, own in members.items():
        distinct = np.array(list(dict.fromkeys(copies[own].tolist())), int)
        left = rng_for(seed, "pictures", fold(word)).permutation(distinct)
        for i, part in enumerate(held):
            due = min(max(1, round(share * len(left))), len(left) - len(held) + i)
            lacking = max(due - np.count_nonzero(sides[left] == part), 0)
            sides[left[sides[left] < 0][:lacking]] = part
            left = left[sides[left] != part]
        sides[left[sides[left] < 0]] = TRAIN
    return sides
