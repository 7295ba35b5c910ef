"""The compiled loops of the probes that follow columns."""

import numpy as np

from firstwords.encoders.basics.kernels import jit

Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]  # a CSR matrix: data, indices and indptr


@jit(error_model="numpy")
def cuts(distances: np.ndarray, tree: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For K = 1, 2... clusters: the mean silhouette, and each column's cluster.

    As Rousseeuw defines it, a column alone in its cluster has a silhouette of 0.
    """
    r = len(distances)
    silhouettes = np.zeros(r)
    clusters = np.zeros((r, r), np.int64)
    cluster = np.arange(r)  # a cluster is named after one of its columns
    name_of_node = np.arange(2 * r)
    sizes = np.ones(r)
    sums = distances.copy()  # clusters x columns: of the distances between them
    means = distances.copy()  # the same, but infinite for a column's own cluster
    between = np.empty(r)
    for column in range(r):
        clusters[r - 1, column] = column
        means[column, column] = np.inf

    for merge in range(r - 2):
        kept = name_of_node[int(tree[merge, 0])]
        gone = name_of_node[int(tree[merge, 1])]
        name_of_node[r + merge] = kept
        sizes[kept] += sizes[gone]
        sizes[gone] = 0
        for column in range(r):
            if cluster[column] == gone:
                cluster[column] = kept
            sums[kept, column] += sums[gone, column]
            is_own = cluster[column] == kept
            means[kept, column] = np.inf if is_own else sums[kept, column] / sizes[kept]
            between[column] = np.inf
        for other in range(r):
            if sizes[other]:
                for column in range(r):
                    between[column] = min(between[column], means[other, column])

        cut = r - 2 - merge
        for column in range(r):
            own = clusters[cut, column] = cluster[column]
            if sizes[own] > 1:
                within = sums[own, column] / (sizes[own] - 1)
                larger = max(between[column], within, 1e-300)
                silhouettes[cut] += (between[column] - within) / larger
        silhouettes[cut] /= r
    return silhouettes, clusters


@jit()
def dense_product(left: Sparse, right: Sparse, width: int) -> np.ndarray:
    """`(left @ right).toarray()`, which scipy would first build as a sparse matrix."""
    left_values, left_columns, left_starts = left
    right_values, right_columns, right_starts = right
    product = np.zeros((len(left_starts) - 1, width))
    for row in range(len(product)):
        sums = product[row]
        for i in range(left_starts[row], left_starts[row + 1]):
            inner = left_columns[i]
            factor = left_values[i]
            # Unsigned, so that numba need not look out for negative indices.
            for k in range(np.uint64(right_starts[inner]), np.uint64(right_starts[inner + 1])):
                sums[np.uint64(right_columns[k])] += factor * right_values[k]
    return product
