import numpy as np
import pytest
from scipy import stats

from firstwords.simulation.statistics.inference import holm

# Student's sleep data: hours gained by ten patients under each of two drugs.
SECOND = np.array([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0])
FIRST = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])


@pytest.mark.parametrize(
    ("paired", "expected"),
    [
        (True, [1.58, 4.0621, 9, 0.002833, 0.70011, 2.45989, 1.2846]),
        (False, [1.58, 1.8608, 17.776, 0.07939, -0.20548, 3.36548, 0.8322]),
    ],
)
def test_t_tests_give_the_textbook_values(study, paired, expected):
    row = study(FIRST, SECOND, bounded=False).row(paired=paired)
    columns = ["estimate", "t", "df", "p", "ci_low", "ci_high", "effect_size"]
    assert row[columns].tolist() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("shift", [0, -3, 400])
def test_the_effect_sizes_bounds_leave_the_observed_t_in_each_tail(study, shift):
    row = study(FIRST + shift, SECOND, bounded=False).row()
    bounds = np.array([row.effect_low, row.effect_high]) * np.sqrt(10)
    assert stats.nct.cdf(row.t, 9, bounds) == pytest.approx([0.975, 0.025], abs=1e-4)


@pytest.mark.parametrize("margin", [0.1, 0.3])
def test_equivalence_is_two_one_sided_tests(study, margin):
    row = study(FIRST / 10, SECOND / 10, bounded=False).row(margin=margin)
    above = stats.ttest_1samp((FIRST - SECOND) / 10, -margin, alternative="greater")
    below = stats.ttest_1samp((FIRST - SECOND) / 10, margin, alternative="less")
    assert row.equivalence_p == pytest.approx(max(above.pvalue, below.pvalue))
    assert row.equivalence_high == pytest.approx(below.confidence_interval().high)


def test_welch_allows_one_side_at_ceiling(study):
    row = study(np.ones(3), [0.7, 0.8, 0.9]).row(paired=False)
    assert (row.t, row.df) == pytest.approx((2 * 3**0.5, 2))


def test_holm_steps_down_and_skips_what_was_not_tested():
    adjusted = holm([0.04, np.nan, 0.01, 0.03, 0.6])
    np.testing.assert_allclose(adjusted, [0.09, np.nan, 0.04, 0.09, 0.6])
