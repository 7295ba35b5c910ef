"""k-means that gives the same centres on any number of cores."""

import numpy as np


def centres(points: np.ndarray, count: int, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    # Sums over several threads depend on their number, and float32 is seeded several times slower.
    with threadpool_limits(1):
        means = KMeans(count, n_init=1, max_iter=50, random_state=seed)
        return means.fit(np.asarray(points, float)).cluster_centers_
