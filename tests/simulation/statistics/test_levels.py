"""On which level a verdict rests, and what a result that does not vary shows."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

OVER = [{}, {"over": "area"}, {"over": "curve"}, {"over": "time", "criterion": 0.5}]
GROUPS = {"compare": {"group": ["a", "b"]}}


def test_a_result_that_every_replicate_gives_is_tested_by_signs(study):
    made = study().add(np.ones((10, 1, 18)))
    made.quantity = replace(made.quantity, chance=0.25)
    row = made.row(compare={"group": ["all", "chance"]})
    assert (row.outcome, row.test, row.p) == ("higher", "sign", 2 / 2**10)
    assert row.verdict == (
        "Accuracy at the end was 75.0 points above chance (100.0% against 25.0%; difference 75.0 "
        "points; the same in all 10 replicates and 18 items, p = 0.002 by signs)."
    )


def test_five_replicates_are_too_few_for_signs_and_are_said_to_be(study):
    row = study(np.ones((5, 1, 18)), np.zeros((5, 1, 18))).row()
    assert (row.outcome, row.p, row.item_p) == ("open", 1 / 16, 1 / 16)
    assert "5 replicates are too few" in row.notes


def test_rounding_error_is_not_variance(study):
    base = np.linspace(0.1, 0.7, 8)
    row = study(base + 0.1, base).row()
    assert (row.estimate, row.test, row.p) == (pytest.approx(0.1), "sign", 2 / 2**8)


@pytest.mark.parametrize("asked", OVER[:3])
@pytest.mark.parametrize("paired", [True, False])
def test_two_conditions_at_ceiling_are_alike_as_far_as_their_scores_can_show(study, asked, paired):
    made = study(*np.ones((2, 6, 3, 20)), speakers=[*"ab"] * 10)
    row = made.row(margin=0.1, paired=paired, **asked)
    assert (row.estimate, row.p, row.outcome) == (0, 1, "alike")
    assert row.speaker_equivalence_p >= 0.25  # by signs, over two speakers
    # 120 right answers cannot rule out one error in a hundred.
    assert made.row(margin=0.01, paired=paired, **asked).outcome == "open"


def test_at_ceiling_more_replicates_do_not_stand_in_for_items(study):
    few, many = (study(*np.ones((2, count, 1, 8))).row(margin=0.05) for count in (10, 50))
    assert many.outcome == "alike"
    assert many.item_equivalence_p == pytest.approx(few.item_equivalence_p)
    assert many.item_equivalence_p > 0.05


def test_a_small_difference_in_large_counts_is_no_rounding_error(study):
    gaps = np.array([4, 5, 3, 6, 4, 5])
    row = study(1e6 + gaps, np.full(6, 1e6), bounded=False).row(margin=1)
    assert (row.outcome, row.estimate) == ("higher", pytest.approx(4.5))
    assert row.p == pytest.approx(stats.ttest_1samp(gaps, 0).pvalue)


def test_tiny_scores_are_written_with_a_power_of_ten(study):
    made = study(1e-10 * np.array([4, 5, 6]), 1e-10 * np.array([1, 1, 1]), bounded=False)
    assert "was 4.000 × 1e-10 higher" in made.row().verdict


def test_scores_beyond_their_declared_bounds_get_a_plain_interval(study):
    gaps = np.array([1.3, 1.4, 1.5, 1.45])
    row = study(0.1 + gaps, np.full(4, 0.1)).row()
    expected = stats.ttest_1samp(gaps, 0).confidence_interval()
    assert [row.ci_low, row.ci_high] == pytest.approx(expected)


@pytest.mark.parametrize(("criterion", "reason"), [(0.9, "No run reached"), (0.1, "Every run had")])
def test_times_that_all_stand_at_one_end_are_not_called_alike(study, rng, criterion, reason):
    made = study(*rng.normal(0.5, 0.02, (2, 8, 4)))
    row = made.row(over="time", criterion=criterion, margin=5)
    assert row.outcome == "no test"
    assert reason in row.verdict


def test_unpaired_sides_count_what_each_lacks(study, rng):
    first, second = rng.random((2, 6))
    first[0] = second[1] = second[2] = np.nan
    notes = study(first, second).row(paired=False).notes
    assert "leaves out 3 replicates" in notes
    assert "One side has 4 replicates, and the other has 5" in notes


def test_two_groups_of_items_must_differ_over_items(study, rng):
    """Each item has its own score in every replicate, whatever its group."""
    items = rng.normal(0.5, 0.1, 16)
    scores = items + rng.normal(0, 0.001, (12, 1, 16))
    row = study().add(scores, groups={"condition": [*"ab"] * 8}).row(**GROUPS)
    by_items = stats.ttest_ind(items[::2], items[1::2], equal_var=False)
    assert row.replicate_p < 0.001
    assert (row.rests_on, row.outcome) == ("items", "open")
    assert row.p == row.item_p == pytest.approx(by_items.pvalue, rel=0.02)
    assert "over 16 items" in row.verdict


def test_one_item_cannot_speak_for_its_group_unless_it_is_the_keyword_asked_about(study, rng):
    scores = rng.normal([0.7, 0.4], 0.01, (8, 1, 2))
    row = study().add(scores, groups={"condition": [*"ab"]}).row(**GROUPS)
    assert row.outcome == "no test" and np.isnan(row.p) and row.replicate_p < 0.001
    assert "since a condition has fewer than two items" in row.verdict
    row = study().add(scores, groups={"keyword": [*"ab"]}).row(**GROUPS)
    assert (row.outcome, row.rests_on) == ("higher", "replicates")


def test_a_result_that_is_not_shown_over_lists_is_said_of_these_lists(study, rng):
    made = study()
    for first, name, gap in ((1, "A", 0.3), (7, "B", 0.2)):
        scores = rng.normal(0.4, 0.01, (6, 1, 12)) + np.tile([gap, 0], 6)
        names = [f"{name}{item}" for item in range(12)]
        made.add(scores, first=first, names=names, groups={"condition": [*"ab"] * 6}, in_list=name)
    row = made.row(**GROUPS)
    assert (row.speaker_unit, row.speakers, row.outcome) == ("lists", 2, "higher")
    assert row.speaker_p > 0.05
    assert row.verdict.startswith("For these 2 lists, accuracy")


def test_learners_that_chance_cannot_move_are_tested_over_items(study, rng):
    lead = rng.normal(0.2, 0.1, 30)
    scores = np.tile(lead + 0.3, (3, 1, 1)), np.full((3, 1, 30), 0.3)
    row = study(*scores, deterministic=True, stream=str).row()
    assert row.rests_on == "items"
    assert row.p == pytest.approx(stats.ttest_1samp(lead, 0).pvalue, rel=1e-3)
