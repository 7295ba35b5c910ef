import numpy as np
import pytest

from firstwords.encoders.basics.errors import InputError

RISING = [[0.0, 0.4, 1.0], [0.2, 0.6, 0.8]]
FLAT = [[0.1, 0.1, 0.1]] * 2


@pytest.mark.parametrize(
    ("asked", "mean"),
    [
        ({}, 0.9),
        ({"at": 20}, 0.5),
        ({"over": "area"}, (10 * 0.3 + 30 * 0.7) / 40),
        ({"over": "area", "at": 20}, 0.3),
        ({"over": "time", "criterion": 0.6}, 35),
        ({"over": "time", "criterion": 0.6, "at": 20}, 20),
    ],
)
def test_summaries_match_values_worked_by_hand(study, asked, mean):
    assert study(RISING, FLAT, points=[10, 20, 50]).row(**asked).mean_first == pytest.approx(mean)


def test_runs_that_never_reach_the_criterion_count_as_the_horizon(study):
    row = study(RISING, FLAT).row(over="time", criterion=0.6)
    assert (row.mean_first, row.mean_second, row.never_first, row.never_second) == (25, 30, 0, 2)
    assert "in the time to bring accuracy to 60% (25.0 against 30.0; " in row.verdict
    assert "In 2 of the 2 runs of blocked, the criterion was not reached by 30" in row.notes


def test_curves_of_unequal_length_are_compared_where_both_exist(study):
    row = study(RISING, [[0.1, 0.1], [0.1, 0.1]]).row(over="area")
    assert (row["at"], row.mean_first) == ("20", pytest.approx(0.3))
    assert "from 10 to 20" in row.notes


def test_a_group_is_followed_as_its_members_change(study, rng):
    scores = rng.random((2, 4, 3, 4))
    heard = [["heard", "unheard", "unheard", "unheard"], ["heard"] * 2 + ["unheard"] * 2]
    made = study(*scores, groups={"familiarity": [*heard, ["heard"] * 4]})
    row = made.row(group="Unheard", over="area")
    gaps = scores[0] - scores[1]
    assert row.estimate == pytest.approx((gaps[:, 0, 1:].mean() + gaps[:, 1, 2:].mean()) / 2)
    assert (row.group_by, row["at"], row["items"]) == ("familiarity", "20", 3)
    with pytest.raises(InputError, match="no accuracy for group 'unheard' at the end"):
        made.compare(group="unheard")


def test_only_replicates_that_both_sides_have_are_paired(study):
    made = study().add([0.9, 0.5, 0.7]).add([0.4, 0.4], "blocked", first=2)
    row = made.row()
    assert (row.replicates, row.estimate) == (2, pytest.approx(0.2))
    assert "leaves out 1 replicate with no value" in row.notes
    assert made.row(paired=False).estimate == pytest.approx(0.3)


def test_copies_give_no_test_over_replicates_but_one_over_items(study, rng):
    lead = rng.normal(0.2, 0.1, 30)
    row = study(np.tile(lead + 0.3, (8, 1, 1)), np.full((8, 1, 30), 0.3), deterministic=True).row()
    assert np.isnan([row.replicate_p, row.replicate_ci_low]).all()
    assert (row.rests_on, row.p) == ("items", row.item_p)
    assert row.item_ci_high - row.estimate == pytest.approx(2.04523 * lead.std(ddof=1) / 30**0.5)
    assert "are copies" in row.notes and "over 30 items" in row.verdict


def test_repeated_orders_count_once_for_a_deterministic_learner(study):
    options = {"stream": lambda replicate: str(replicate % 2)}
    scores = [0.6, 0.7] * 5, [0.5] * 10
    row = study(*scores, deterministic=True, **options).row()
    assert (row.replicates, row.df) == (2, 1)
    assert "leaves out 8 replicates in which a deterministic learner" in row.notes
    assert study(*scores, **options).row().replicates == 10


@pytest.mark.parametrize("paired", [True, False])
def test_a_side_of_copies_is_a_constant_to_test_against(study, paired):
    made = study().add([0.6, 0.7, 0.8]).add([0.5] * 3, "blocked", deterministic=True)
    row = made.row(paired=paired)
    assert (row.t, row.df) == pytest.approx((2 * 3**0.5, 2))
    assert "blocked are copies" in row.notes


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"probe": None}, "Several probes give 'accuracy': easy, hard"),
        ({"probe": "esy"}, "Did you mean 'easy'"),
        ({"measure": "acuracy"}, "Did you mean 'accuracy'"),
        ({"group": "ana"}, "Did you mean 'anna'"),
        ({"group": "anna"}, "group by keyword, speaker"),
        ({"group": "anna", "group_by": "speker"}, "Did you mean 'speaker'"),
        ({"at": 15}, "nearest choices are: 10, 20, end"),
        ({"at": 10, "over": "curve"}, "two or more checkpoints"),
        ({"compare": {"learner": ["nmf", "isa"]}}, "no learner 'isa'"),
    ],
)
def test_what_cannot_be_tested_is_an_error_or_in_a_scenario_a_row(study, rng, asked, message):
    groups = {"speaker": ["anna", "bob"], "keyword": ["anna", "ball"]}
    made = study(*rng.random((2, 2, 2, 2)), groups=groups, probes=["easy", "hard"])
    asked = {"probe": "easy", **asked}
    with pytest.raises(InputError, match=message):
        made.compare(**asked)
    row = made.row(**asked)
    assert row.verdict.startswith("Not tested: ") and message in row.verdict
    assert np.isnan([row.estimate, row.p_adjusted]).all()
