from itertools import product

import numpy as np
import pytest
from scipy import stats

from firstwords.simulation.statistics.curves import curve_test, spans


def test_p_is_the_share_of_sign_flips_with_as_large_a_t(rng):
    gaps = rng.normal(0.5, 1, (7, 5))
    largest = [
        np.abs(stats.ttest_1samp(np.array(signs)[:, None] * gaps, 0).statistic).max()
        for signs in product([1, -1], repeat=7)
    ]
    found = curve_test(gaps, np.zeros((7, 5)), paired=True, rng=rng)
    assert found.p == np.mean(np.array(largest) >= largest[0] - 1e-9)


@pytest.mark.parametrize("paired", [True, False])
def test_crossing_curves_are_said_to_differ_where_and_how_they_do(study, rng, paired):
    scores = rng.normal(0.5, 0.01, (2, 10, 7))
    scores[0] += [0, 0.2, 0.2, 0, -0.2, -0.2, 0]
    scores[:, :, -1] = 1
    made = study(*scores)
    row = made.row(over="curve", paired=paired)
    assert row.differs_at == "20-30, 50-60"
    assert "mixed was higher at 20-30 and lower at 50-60" in row.verdict
    assert made.row(over="curve", paired=paired).equals(row)


@pytest.mark.parametrize(("paired", "n", "smallest"), [(True, 5, 0.0625), (False, 3, 0.1)])
def test_too_few_replicates_are_said_to_be(study, rng, paired, n, smallest):
    noise = rng.normal(0, 0.01, (2, n, 3))
    row = study(noise[0] + 0.9, noise[1]).row(over="curve", paired=paired)
    assert (row.p, row.differs_at) == (smallest, "")
    assert "too few" in row.verdict and f"smallest possible p is {smallest}" in row.verdict


def test_spans_join_neighbouring_checkpoints():
    assert spans(np.array([5, 10, 20, 40, 80]), np.array([1, 1, 1, 0, 1])) == "5-20, 80"


def test_replicates_that_differ_only_by_float32_rounding_give_no_test():
    rng = np.random.default_rng(0)
    first = 0.7 + rng.normal(0, 3e-7, (10, 5))
    assert curve_test(first, np.full((10, 5), 0.5), paired=True, rng=rng) is None
