"""When a run asks the tests of a trials file: where their rows stand, as a fit does."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from firstwords.encoders.corpus import Corpus


class Tests(NamedTuple):
    """Each test's row of the corpus, and how many training trials stand before it."""

    rows: np.ndarray
    after: np.ndarray


def tests_of(corpus: Corpus, training: np.ndarray, rows: np.ndarray) -> Tests:
    """A question comes once for each block that has it, or more if it was put to more people."""
    trials = np.array([corpus.places[row][0] for row in training], int)
    asked = Counter(
        (row, after)
        for row in rows.tolist()
        for after in trials.searchsorted(corpus.places[row]).tolist()
    )
    unit = math.gcd(*asked.values())
    tests = [test for test, count in asked.items() for _ in range(count // unit)]
    return Tests(*np.array(tests, int).reshape(-1, 2).T)
