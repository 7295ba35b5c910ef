"""Which pictures are copies, though one may have been resized or saved in another format."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from firstwords.encoders.basics.names import digest
from firstwords.encoders.corpora.copies import linked, repeats

_ALIKE = 4  # of 255 levels, as a root mean square
_APART = 0.25  # of the usual distance between two pictures of one keyword
_SAMPLE = 50  # pictures of a keyword, from which that distance is taken
_SKETCH = 12  # dimensions in which near pictures are sought


def copies_among(
    features: np.ndarray, pixels: np.ndarray | None, keywords: Sequence[tuple[str, ...]]
) -> np.ndarray:
    """A number for each picture, which its copies share. With no `pixels`, only equal ones do."""
    pairs = repeats(enumerate(map(digest, features)))
    if pixels is not None:
        distinct = np.setdiff1d(np.arange(len(features)), [again for _, again in pairs])
        pairs += distinct[_near(pixels[distinct], [keywords[i] for i in distinct])].tolist()
    return linked(len(features), pairs)


def _near(pixels: np.ndarray, keywords: list[tuple[str, ...]]) -> np.ndarray:
    from scipy.spatial import KDTree
    from scipy.spatial.distance import pdist

    members = defaultdict(list)
    for i, own in enumerate(keywords):
        members[own].append(i)
    # Line drawings all look alike when they are small, so a copy must also stand out as one.
    usual = [np.median(pdist(pixels[x[:_SAMPLE]])) for x in members.values() if len(x) > 2]
    reach = min(_ALIKE * np.sqrt(pixels.shape[1]), _APART * np.median(usual) if usual else np.inf)
    # A projection brings no two pictures further apart, and spares comparing all with all.
    sample = pixels[:: -(-len(pixels) // 300)]
    axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2][:_SKETCH]
    pairs = KDTree(pixels @ axes.T).query_pairs(reach, output_type="ndarray")
    pairs = pairs[[np.linalg.norm(pixels[a] - pixels[b]) <= reach for a, b in pairs]].reshape(-1, 2)
    # Pictures that shade into one another, step by step, are a range and no set of copies.
    groups = linked(len(pixels), pairs)
    first = np.unique(groups, return_index=True)[1][groups]
    far = [i for i in np.unique(pairs) if np.linalg.norm(pixels[i] - pixels[first[i]]) > 2 * reach]
    return pairs[~np.isin(groups[pairs[:, 0]], groups[far])]
