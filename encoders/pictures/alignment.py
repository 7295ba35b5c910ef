"""Whether pictures show the same detail, once one is laid over another.

A map is a 3 x 3 matrix. It takes a place (down, across, 1) in one picture to the same place in
another. Places run from -1 to 1 along each side.
"""

from functools import cache

import numpy as np

SIDE = 64  # pixels along each side of the grey pictures that are compared

_MARGIN = 0.08  # at each edge, into which the ground of a turned picture bleeds
_LEAST_OVERLAP = 0.12  # of a picture
_MOST_STRETCH = 1.8  # along one direction, against another
# Detail is what lies between two blurs, whose widths are in pixels.
_FINE = (0.7, 1.4)
_BROAD = (1.4, 4.0)  # which tells apart pictures that have little fine detail
_NOISE = 1.5  # grey levels of detail, which compression alone can add
_BLOCKS = 8  # along each side
# A mismatch is a squared difference of detail, as a share of all the detail.
_PROMISING = 0.25  # at half size
_SAME_FINE = 0.08
_SAME_BROAD = 0.02
_SAME_BLOCK = 0.7  # so that two things before the same backdrop are told apart
_SAME_TONES = 0.003  # a squared difference of colour, as a share of its variance


def promising(
    picture: np.ndarray, others: np.ndarray, guesses: np.ndarray
) -> list[tuple[int, np.ndarray]]:
    """A quick look at half size: which others may match, the best first, each with a better map."""
    picture = _halved(picture)
    others = _halved(others)
    maps = _aligned(picture, others, guesses, steps=3)
    overall, _ = _mismatch(picture, *_laid_over(others, maps), _FINE)
    return [(i, maps[i]) for i in np.argsort(overall).tolist() if overall[i] < _PROMISING]


def same_detail(picture: np.ndarray, other: np.ndarray, guess: np.ndarray) -> bool:
    """`guess` is a map from `picture` to `other` that is nearly right."""
    if np.linalg.cond(guess[:2, :2]) > _MOST_STRETCH:
        return False
    if abs(np.linalg.det(guess)) < 1:
        # A close-up has finer detail than the wider view, so they are compared in the latter.
        picture, other = other, picture
        guess = np.linalg.inv(guess)
    picture = picture.astype(np.float32)
    others = other[None].astype(np.float32)
    maps = _aligned(_blurred(picture, 1), _blurred(others, 1), guess[None], steps=2)
    [laid], [overlap] = _laid_over(others, maps)
    if overlap.mean() < _LEAST_OVERLAP:
        return False
    picture, laid = _equally_bright(picture, laid.reshape(picture.shape), overlap > 0)
    [fine], [worst_block] = _mismatch(picture, laid, overlap, _FINE)
    if not (fine < _SAME_FINE and worst_block < _SAME_BLOCK):
        return False
    [broad], _ = _mismatch(picture, laid, overlap, _BROAD)
    return bool(broad < _SAME_BROAD)


def same_but_for_tone(thumbnail: np.ndarray, other: np.ndarray) -> bool:
    """Colour by colour, and in place. Brightening bleaches strong colours unevenly, which changes
    the detail of the greys."""
    everywhere = np.ones(thumbnail[..., 0].size, bool)
    colours = [_equally_bright(thumbnail[..., i], other[..., i], everywhere) for i in range(3)]
    mismatch = sum(((brighter - matched) ** 2).mean() for brighter, matched in colours)
    return bool(mismatch < _SAME_TONES * sum(brighter.var() for brighter, _ in colours))


def _equally_bright(
    first: np.ndarray, second: np.ndarray, overlap: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The brighter, and the darker with its histogram. What was bleached out cannot be restored."""
    darker, brighter = sorted((first, second), key=lambda picture: picture.ravel()[overlap].sum())
    levels = np.sort(darker.ravel()[overlap])
    wanted = np.sort(brighter.ravel()[overlap])
    return brighter, np.interp(darker, levels, wanted).astype(np.float32)


def _aligned(picture: np.ndarray, others: np.ndarray, maps: np.ndarray, steps: int) -> np.ndarray:
    """Better maps, by the method of Lucas and Kanade, with brightness and contrast left free."""
    places = _places(len(picture))
    down, across = np.gradient(picture, 2 / len(picture))
    greys = picture.ravel() - picture.mean()
    # What a change does to each pixel: in each of a map's six numbers, in contrast, in brightness.
    effects = np.vstack([down.ravel() * places, across.ravel() * places, greys, places[2]])
    maps = maps.copy()
    for _ in range(steps):
        laid, overlap = _laid_over(others, maps)
        inside = effects * overlap[:, None]
        normal = (inside @ effects.T).astype(float) + np.eye(len(effects))
        changes = np.linalg.solve(normal, inside @ laid[:, :, None])
        contrast = changes[:, 6:7].clip(min=0.1)
        maps[:, :2] -= maps[:, :2, :2] @ (changes[:, :6].reshape(-1, 2, 3) / contrast)
    return maps


def _mismatch(
    picture: np.ndarray, laid: np.ndarray, overlap: np.ndarray, blurs: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """For each that is laid over it: over all of the overlap, and in its worst block."""
    side = len(picture)
    laid = laid.reshape(-1, side, side)
    overlap = overlap.reshape(laid.shape)
    area = overlap.sum(axis=(1, 2)).clip(min=1)
    own, theirs = _detail(np.array([np.broadcast_to(picture, laid.shape), laid]), overlap, blurs)
    own_energy = (own**2).sum(axis=(1, 2)) / area
    their_energy = (theirs**2).sum(axis=(1, 2)) / area
    contrast = np.sqrt(own_energy / (their_energy + 1e-6))
    errors = (own - contrast[:, None, None] * theirs) ** 2
    errors /= (own_energy + _NOISE**2)[:, None, None]
    blocks = errors.reshape(-1, _BLOCKS, side // _BLOCKS, _BLOCKS, side // _BLOCKS)
    # Where there is next to nothing to compare, a match shows nothing.
    telling = (area > _LEAST_OVERLAP * side**2) & (own_energy > (_NOISE / 2) ** 2)
    overall = np.where(telling, errors.sum(axis=(1, 2)) / area, np.inf)
    return overall, blocks.mean(axis=(2, 4)).max(axis=(1, 2))


def _laid_over(others: np.ndarray, maps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Others x pixels: the grey that each has for a pixel, and 1 if it reaches that pixel."""
    count, side, _ = others.shape
    own_places = _places(side)
    places = maps[:, :2].astype(np.float32) @ own_places
    furthest = np.maximum(np.abs(places).max(axis=1), np.abs(own_places[:2]).max(axis=0))
    overlap = (furthest < 1 - _MARGIN).astype(np.float32)
    # Bilinear interpolation. scipy's takes one picture at a time, and several times as long.
    pixels = ((places + 1) * (side / 2) - 0.5).clip(0, side - 1.001)
    whole = np.floor(pixels)
    down, across = (pixels - whole).swapaxes(0, 1)
    corner = (whole[:, 0] * side + whole[:, 1]).astype(int) + side**2 * np.arange(count)[:, None]
    upper = others.take(corner) * (1 - across) + others.take(corner + 1) * across
    lower = others.take(corner + side) * (1 - across) + others.take(corner + side + 1) * across
    return upper * (1 - down) + lower * down, overlap


def _detail(pictures: np.ndarray, overlap: np.ndarray, blurs: tuple[float, float]) -> np.ndarray:
    """A difference of Gaussians, to which nothing outside the overlap contributes."""
    inside = pictures * overlap
    sharper, softer = (
        _blurred(inside, width) / (_blurred(overlap, width) + 1e-6) for width in blurs
    )
    return (sharper - softer) * overlap


def _halved(pictures: np.ndarray) -> np.ndarray:
    blur = _blur(SIDE, 1.5)
    halving = (blur[::2] + blur[1::2]) / 2
    return halving @ pictures.astype(np.float32) @ halving.T


def _blurred(pictures: np.ndarray, width: float) -> np.ndarray:
    blur = _blur(pictures.shape[-1], width)
    return blur @ pictures @ blur.T


@cache
def _blur(side: int, width: float) -> np.ndarray:
    from scipy.ndimage import gaussian_filter1d

    return gaussian_filter1d(np.eye(side, dtype=np.float32), width, axis=0)


@cache
def _places(side: int) -> np.ndarray:
    """Of the centres of the pixels: 3 x pixels."""
    down, across = (2 * np.indices((side, side)).reshape(2, -1) + 1) / side - 1
    return np.array([down, across, np.ones(side**2)], np.float32)
