"""Which words sound related: `pig` is heard in `piggy` and in `pigs`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import sparse

from firstwords.encoders.corpora.tags import lemma

_SHORTEST, _LONGEST = 3, 20  # letters of a stem. Shorter words turn up in others by chance.


def stems_of(words: Sequence[str]) -> sparse.csr_array:
    """Words x stems: whether a word holds the stem, which is any of these words, or itself.

    A word with a digit, such as `word12`, is a label and has no sound to go by.
    """
    forms = ["" if any(map(str.isdigit, x)) else lemma(x) for x in words]
    stems = {form: i for i, form in enumerate(forms)}
    held = [sorted(map(stems.__getitem__, stems.keys() & _parts(form))) for form in forms]
    columns, starts = (
        np.array([x for own in held for x in own], int),
        np.cumsum([0, *map(len, held)]),
    )
    return sparse.csr_array((np.ones(len(columns), bool), columns, starts), (len(words),) * 2)


@lru_cache(2**16)
def _parts(form: str) -> list[str]:
    sizes = range(_SHORTEST, min(len(form), _LONGEST) + 1)
    return [form[start : start + size] for size in sizes for start in range(len(form) - size + 1)]


def best_of_kin(
    stems: sparse.csr_array, words: np.ndarray, objects: np.ndarray, scores: np.ndarray
) -> np.ndarray:
    """For each pair, the best score that its object has with a word that shares a stem."""
    pairs, stem = stems[words].nonzero()
    families = np.unique(stem.astype(np.int64) << 32 | objects[pairs], return_inverse=True)[1]
    found = np.zeros(len(scores))
    np.maximum.at(found, pairs, best_among(scores[pairs], families))
    return found


def best_among(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each score, the best of its group."""
    best = np.zeros(groups.max(initial=0) + 1)
    np.maximum.at(best, groups, scores)
    return best[groups]
