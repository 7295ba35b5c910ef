"""A few near neighbours of each picture, so that all need never be compared with all."""

import numpy as np

_SKETCH = 20  # dimensions in which they are sought
_SAMPLE = 300  # points, from which those dimensions are found
_SLACK = 1  # a neighbour may be twice as far as the true one, which bounds the search


def neighbours(points: np.ndarray, count: int) -> np.ndarray:
    """Pairs of a point and one of the `count` others that are about the nearest to it."""
    from scipy.spatial import KDTree

    if len(points) < 2:
        return np.zeros((0, 2), int)
    sample = points[:: len(points) // _SAMPLE + 1]
    axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2]
    sketches = points @ axes[:_SKETCH].T
    _, nearest = KDTree(sketches).query(sketches, min(count + 1, len(points)), eps=_SLACK)
    own = np.repeat(np.arange(len(points)), nearest.shape[1])
    pairs = np.column_stack([own, nearest.ravel()])
    return pairs[own != nearest.ravel()]
