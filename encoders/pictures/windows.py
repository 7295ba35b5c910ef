"""Where in one picture the middle of another may lie, however it was cut, turned or mirrored."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy import sparse

from firstwords.encoders.pictures.alignment import SIDE

_COARSE = 16  # pixels along each side of the pictures that are searched
_CELLS = 5  # along each side of a window
_MIDDLE = 0.7  # of a picture's side; it stays within the picture at any angle
_SIZES = _MIDDLE / 1.15 ** np.arange(-1, 6)  # of windows, likewise
_STRIDE = 0.3  # between windows, as a share of half their side
_STRETCH = 1.35  # the most by which a window's sides differ
_ANGLES = (-45, -30, -15, 15, 30)  # degrees; the rest come of quarter turns


@dataclass(frozen=True)
class Windows:
    maps: np.ndarray  # windows x 3 x 3: from a place in each to that in the picture
    averaging: sparse.csr_array  # (windows x cells) x pixels

    @classmethod
    def at(cls, maps: list[np.ndarray]) -> "Windows":
        """Each cell is the mean of 3 x 3 points, which each lie between four pixels."""
        steps = (2 * np.arange(3 * _CELLS) + 1) / (3 * _CELLS) - 1
        down, across = np.indices((len(steps), len(steps))).reshape(2, -1)
        places = np.array(maps)[:, :2] @ [steps[down], steps[across], np.ones(len(down))]
        places = ((places + 1) * _COARSE / 2 - 0.5).clip(0, _COARSE - 1.001)
        cells = _CELLS**2 * np.arange(len(maps))[:, None] + down // 3 * _CELLS + across // 3
        shape = (len(maps) * _CELLS**2, _COARSE**2)
        averaging = sparse.csr_array(shape, dtype=np.float32)
        for corner in product((0, 1), repeat=2):
            pixels = places.astype(int) + np.reshape(corner, (2, 1))
            weights = (1 - np.abs(places - pixels)).prod(axis=1).astype(np.float32) / 9
            columns = pixels[:, 0] * _COARSE + pixels[:, 1]
            averaging += sparse.csr_array(
                (weights.ravel(), (cells.ravel(), columns.ravel())), shape
            )
        return cls(np.array(maps), averaging)

    def patterns(self, pictures: np.ndarray) -> np.ndarray:
        """Pictures x windows x cells. The product of two patterns is their correlation."""
        block = SIDE // _COARSE
        coarse = pictures.reshape(-1, _COARSE, block, _COARSE, block).mean((2, 4), np.float32)
        cells = self.averaging @ coarse.reshape(len(pictures), -1).T
        cells = np.ascontiguousarray(cells.T).reshape(-1, _CELLS**2) @ _without_slopes()
        # The 1 keeps the noise in a blank window from being taken for a pattern.
        cells /= np.sqrt(np.einsum("ij,ij->i", cells, cells) + 1)[:, None]
        return cells.reshape(len(pictures), len(self.maps), -1)


@cache
def _without_slopes() -> np.ndarray:
    """Axes for what is left of a window without its mean and its slope, which too many share."""
    from scipy.linalg import null_space

    down, across = np.indices((_CELLS, _CELLS)).reshape(2, -1)
    return null_space(np.array([down, across, np.ones(_CELLS**2)])).astype(np.float32)


def _turned(degrees: float, size: float) -> np.ndarray:
    cosine = size * np.cos(np.radians(degrees))
    sine = size * np.sin(np.radians(degrees))
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])


@cache
def middles() -> np.ndarray:
    """Maps of a picture's middle at each quarter turn, and the mirror image of each."""
    turns = [_turned(degrees, _MIDDLE) for degrees in (0, 90, 180, 270)]
    return np.array(turns + [turn @ np.diag([1, -1, 1]) for turn in turns])


@cache
def nudged_middles() -> Windows:
    """Each of the `middles` as it is, and then moved or stretched a little along each side."""
    nudges = [np.eye(3) for _ in range(5)]
    for nudge, entry in zip(nudges[1:], [(0, 0), (1, 1), (0, 2), (1, 2)], strict=True):
        nudge[entry] += 0.1
    return Windows.at([middle @ nudge for middle in middles() for nudge in nudges])


@cache
def everywhere() -> Windows:
    """Upright windows all over a picture, and slanted ones at its centre."""
    maps = [_turned(degrees, size) for degrees in _ANGLES for size in _SIZES[:4]]
    for height, width in product(_SIZES, repeat=2):
        if max(height / width, width / height) <= _STRETCH:
            for down, across in product(_centres(height), _centres(width)):
                maps.append(np.array([[height, 0, down], [0, width, across], [0, 0, 1]]))
    return Windows.at(maps)


def _centres(size: float) -> np.ndarray:
    steps = round((1 - size) / (_STRIDE * size))
    return np.arange(-steps, steps + 1) * _STRIDE * size
