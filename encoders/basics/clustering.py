"""k-means that gives the same centres on any number of cores."""

from importlib import import_module

import numpy as np

from firstwords.encoders.basics.processes import side_by_side
from firstwords.encoders.basics.progress import track

Problem = tuple[np.ndarray, int, int]  # the arguments of `centres`
_SPEED = 1e7  # points x centres that one core fits in a second, roughly


def centres(points: np.ndarray, count: int, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    # Sums over several threads depend on their number, and float32 is seeded several times slower.
    with threadpool_limits(1):
        means = KMeans(count, n_init=1, max_iter=50, random_state=seed)
        return means.fit(np.asarray(points, float)).cluster_centers_


def centres_of_each(problems: list[Problem], doing: str) -> list[np.ndarray]:
    import_module("sklearn.cluster")  # once, since copies of this process inherit it
    seconds = sum(len(points) * count for points, count, _ in problems) / _SPEED
    fitted = side_by_side(lambda problem: centres(*problem), problems, seconds)
    return list(track(fitted, doing, len(problems)))
