"""Which pictures look the same, though one may have been resized or saved in another format."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from firstwords.encoders.pictures.neighbours import neighbours

_ALIKE = 4  # of 255 levels, as a root mean square
_APART = 0.25  # of the usual distance between two pictures of one keyword
_SAMPLE = 50  # pictures of a keyword, from which that distance is taken
_NEIGHBOURS = 4  # with which a picture is compared
_AT_ONCE = 4096  # pairs


def alike(pixels: np.ndarray, keywords: Sequence[str]) -> np.ndarray:
    """Pairs of pictures whose pixels hardly differ, the earlier one first."""
    # Line drawings all look alike when they are small, so a copy must also stand out as one.
    standing_out = _APART * _usual_distance(pixels, keywords)
    reach = min(_ALIKE * np.sqrt(pixels.shape[1]), standing_out or np.inf)
    pairs = np.unique(np.sort(neighbours(pixels, _NEIGHBOURS), axis=1), axis=0)
    return pairs[_distances(pixels, pairs) <= reach]


def originals(count: int, pairs: np.ndarray) -> np.ndarray:
    """For each picture, itself or an earlier one that it is `alike`.

    A copy is the original of no other, since pictures that shade into one another, step by step,
    end up looking different.
    """
    original = np.arange(count)
    for earlier, later in pairs.tolist():
        if original[earlier] == earlier and original[later] == later:
            original[later] = earlier
    return original


def small_steps(points: np.ndarray, keywords: Sequence[str]) -> np.ndarray:
    """Pairs of pictures that follow one another and differ little, as the frames of a video do."""
    order = np.arange(len(points))
    pairs = np.column_stack([order[:-1], order[1:]])
    return pairs[_distances(points, pairs) < _APART * _usual_distance(points, keywords)]


def _usual_distance(points: np.ndarray, keywords: Sequence[str]) -> float:
    """Between two pictures of one keyword. It is 0 if they are too few to tell."""
    from scipy.spatial.distance import pdist

    members = defaultdict(list)
    for picture, keyword in enumerate(keywords):
        members[keyword].append(picture)
    medians = []
    for own in members.values():
        if len(own) > 2:
            sample = own[:: len(own) // _SAMPLE + 1]
            medians.append(np.median(pdist(points[sample])))
    return float(np.median(medians)) if medians else 0.0


def _distances(points: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    distances = np.zeros(len(pairs))
    for start in range(0, len(pairs), _AT_ONCE):
        first, second = pairs[start : start + _AT_ONCE].T
        distances[start : start + _AT_ONCE] = np.linalg.norm(points[first] - points[second], axis=1)
    return distances
