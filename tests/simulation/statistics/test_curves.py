from itertools import product

import numpy as np
import pytest
from scipy import stats

from firstwords.simulation.statistics.curves import permutation_p


def test_p_is_the_share_of_sign_flips_with_as_large_a_t(rng):
    gaps = rng.normal(0.5, 1, (7, 5))
    largest = [
        np.abs(stats.ttest_1samp(np.array(signs)[:, None] * gaps, 0).statistic).max()
        for signs in product([1, -1], repeat=7)
    ]
    p = permutation_p(gaps, np.zeros((7, 5)), paired=True, rng=rng)
    assert p.min() == np.mean(np.array(largest) >= largest[0] - 1e-9)


@pytest.mark.parametrize("paired", [True, False])
def test_crossing_curves_are_said_to_differ_where_and_how_they_do(study, rng, paired):
    scores = rng.normal(0.5, 0.01, (2, 10, 7))
    scores[0] += [0, 0.2, 0.2, 0, -0.2, -0.2, 0]
    scores[:, :, -1] = 1
    made = study(*scores)
    row = made.row(over="curve", paired=paired)
    assert row.differs_at == "20-30, 50-60"
    assert (
        "higher for mixed than for blocked at 20-30 utterances, and lower at 50-60" in row.verdict
    )
    assert made.row(over="curve", paired=paired).equals(row)


@pytest.mark.parametrize(("paired", "n", "smallest"), [(True, 5, 0.0625), (False, 3, 0.1)])
def test_too_few_replicates_are_said_to_be(study, rng, paired, n, smallest):
    noise = rng.normal(0, 0.01, (2, n, 3))
    row = study(noise[0] + 0.9, noise[1]).row(over="curve", paired=paired)
    assert (row.p, row.differs_at) == (smallest, "")
    assert "too few" in row.notes and f"smallest possible p is {smallest:.3f}" in row.notes


def test_curves_that_every_replicate_gives_differ_as_surely_as_signs_can_show(study, rng):
    first = 0.7 + rng.normal(0, 3e-7, (10, 5))
    row = study(first, np.full((10, 5), 0.5)).row(over="curve")
    assert (row.p, row.differs_at) == (2 / 2**10, "10-50")


def test_where_the_sides_are_different_items_a_checkpoint_must_differ_over_items(study, rng):
    items = rng.normal(0.5, 0.05, (6, 16))
    items[4] += np.tile([0.3, 0], 8)
    made = study().add(items + rng.normal(0, 0.001, (10, 6, 16)), groups={"list": [*"ab"] * 8})
    finding = made.finding(compare={"group": ["a", "b"]}, over="curve")
    by_items = stats.ttest_ind(items[:, ::2], items[:, 1::2], axis=1, equal_var=False)
    assert np.count_nonzero(finding.levels[0].curve.directions) > 3
    assert list(finding.basis.curve.directions) == [0, 0, 0, 0, 1, 0]
    assert np.delete(finding.basis.curve.p, 4) == pytest.approx(
        np.delete(6 * by_items.pvalue, 4).clip(0, 1), rel=0.1
    )
