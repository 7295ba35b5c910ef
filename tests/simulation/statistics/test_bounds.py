import math

import numpy as np
import pytest
from scipy import stats

from firstwords.simulation.statistics.bounds import Mean, korn_graubard, newcombe, zou_donner
from firstwords.simulation.statistics.inference import Estimate
from firstwords.simulation.statistics.variance import Variance

MANY = 1e9  # degrees of freedom


def test_in_the_middle_of_the_scale_the_interval_is_students(study, rng):
    first, second = rng.uniform(0.3, 0.7, (2, 6))
    row = study(first, second).row()
    assert (row.ci_low, row.ci_high) == pytest.approx(
        stats.ttest_rel(first, second).confidence_interval()
    )


@pytest.mark.parametrize("errors", [0, 1, 7])
def test_for_independent_trials_korn_and_graubard_give_the_binomial_interval(errors):
    share = errors / 200
    side = Mean(1 - share, share * (1 - share) / 200, trials=200)
    exact = stats.binomtest(errors, 200).proportion_ci()
    assert korn_graubard(side, MANY, 0.05) == pytest.approx(exact, abs=1e-6)


def test_zou_and_donners_limits_match_values_worked_by_hand():
    # Ten members with a log variance of 1. t is 2.262, and chi-squared runs from 2.700 to 19.023.
    side = Mean(0.01, 0.01**2 * (math.e - 1) / 10, trials=math.inf)
    down = math.hypot(2.262 / 10**0.5, (1 - 9 / 19.023) / 2)
    up = math.hypot(2.262 / 10**0.5, (9 / 2.700 - 1) / 2)
    expected = 0.01 * math.exp(-down), 0.01 * math.exp(up)
    assert zou_donner(side, 9, 0.05) == pytest.approx(expected, rel=1e-3)


def test_beside_a_constant_the_difference_has_the_limits_of_its_one_side():
    side = Mean(0.99, 0.003**2, trials=math.inf)
    least, most = korn_graubard(side, 9, 0.05)
    reach = newcombe((side, Mean(0.5, 0, math.inf)), side.variance, 9, 0.05, korn_graubard)
    assert reach == pytest.approx((most - 0.01, 0.01 - least))


def test_near_ceiling_the_far_limit_widens_and_p_stays_that_of_t(study):
    second = 1 - np.array([0, 0, 1, 1, 1, 2, 2, 3]) / 120
    row = study(np.ones(8), second).row()
    plain = stats.ttest_rel(np.ones(8), second)
    assert (row.p, row.ci_low) == pytest.approx((plain.pvalue, plain.confidence_interval().low))
    assert row.ci_high > 1.05 * plain.confidence_interval().high


def test_the_floor_mirrors_the_ceiling(study, rng):
    first, second = rng.uniform(0.9, 1, (2, 6))
    high = study(first, second).row(margin=0.1)
    low = study(1 - first, 1 - second).row(margin=0.1)
    assert (low.ci_low, low.equivalence_low) == pytest.approx(
        (-high.ci_high, -high.equivalence_high)
    )


def test_an_interval_stays_within_what_the_measure_allows(study):
    row = study([0.9, 0.3], [0.2, 0.6]).row()
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((-1, 1))
    assert "largest estimate" in row.notes and "widened" not in row.notes


def test_a_time_near_its_cap_is_widened_as_a_share_near_ceiling_is(study):
    scores = np.zeros((2, 6, 11))
    scores[0, :2, 9:] = 1  # Two runs take 100 utterances. The rest count as 110.
    timed = study(*scores).row(over="time", criterion=0.5)
    shares = study([0.9, 0.9, 1, 1, 1, 1], [1] * 6).row()
    assert [timed.ci_low, timed.ci_high] == pytest.approx(
        [100 * shares.ci_low, 100 * shares.ci_high]
    )


def test_equivalence_is_shown_just_when_its_interval_is_within_the_margin(rng):
    shown = 0
    for _ in range(300):
        means = 1 - rng.random(2) ** 3 / 2
        variances = (rng.uniform(0.05, 0.5, 2) * (1 - means)) ** 2
        sides = tuple(map(Mean, means, variances, [math.inf] * 2))
        estimate = Estimate(means[0] - means[1], Variance.of(variances.sum(), 5), 6, 1, sides)
        margin = rng.uniform(0.01, 0.5)
        test = estimate.equivalence(margin)
        assert (test.p < 0.05) == (-margin < test.low and test.high < margin)
        shown += test.p < 0.05
    assert 50 < shown < 250


def test_a_larger_group_is_timed_on_as_many_items_as_a_smaller_has(study):
    scores = np.ones((4, 2, 6))
    scores[:, 0, [0, 2, 3]] = 0  # at first, half of each group is wrong
    made = study().add(scores, groups={"condition": [*"aabbbb"]})
    row = made.row(compare={"group": ["a", "b"]}, over="time", criterion=1)
    # One in six of the larger group's pairs is all right at 10 utterances.
    assert row.mean_first == 20
    assert row.mean_second == pytest.approx(20 - 10 / 6, abs=0.6)
    assert "random subsets" in row.notes
