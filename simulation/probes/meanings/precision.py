"""Average Precision of a ranking by cosine (Baroni, Lenci and Onnis, section 3.3)."""

import numpy as np

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.kernels import jit


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Each row at unit length; a row of zeros stays so."""
    vectors = np.asarray(vectors, float)
    if not np.isfinite(vectors).all():
        raise InputError("The learner gave word vectors that are NaN or infinite.")
    # Forgetting can leave values whose squares underflow.
    vectors = vectors / np.abs(vectors).max(axis=1, keepdims=True, initial=1e-300)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-300)


def cosines(vectors: np.ndarray) -> np.ndarray:
    """Rounded, so that a tie is not broken by the order of a sum."""
    units = unit_rows(vectors)
    return np.round(units @ units.T, 10)


def precision_sums(similarity: np.ndarray, category: np.ndarray) -> np.ndarray:
    """For each word, the sum over its classmates of the precision at their ranks.

    Tied words take every order with equal chance, so a word with no vector scores chance.
    """
    return _walk_rankings(similarity, np.argsort(-similarity, axis=1), category.astype(np.int64))


@jit()
def _walk_rankings(similarity: np.ndarray, order: np.ndarray, category: np.ndarray) -> np.ndarray:
    n = len(category)
    sums = np.zeros(n)
    for word in range(n):
        ranked = found = tied = classmates = 0  # before this run of ties, and within it
        for k in range(n):
            other = order[word, k]
            if other != word:
                tied += 1
                classmates += category[other] == category[word]
            if k + 1 < n and similarity[word, order[word, k + 1]] == similarity[word, other]:
                continue
            for i in range(tied if classmates else 0):
                found_by_then = found + 1 + i * (classmates - 1) / max(tied - 1, 1)
                sums[word] += classmates / tied * found_by_then / (ranked + i + 1)
            ranked, found, tied, classmates = ranked + tied, found + classmates, 0, 0
    return sums


def average_precision(similarity: np.ndarray, category: np.ndarray) -> dict[str, np.ndarray]:
    """`ap` divides by the classmates, so that 1 is reachable; `ap_published` by the whole class.

    Both are NaN for a word that is alone in its class.
    """
    size = np.bincount(category)[category].astype(float)
    size[size == 1] = np.nan
    sums = precision_sums(similarity, category)
    return {"ap": sums / (size - 1), "ap_published": sums / size}
