import numpy as np
import pytest

from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.statistics.table import COLUMNS, table

OVER = [{}, {"over": "area"}, {"over": "curve"}, {"over": "time", "criterion": 0.5}]


def test_the_hypotheses_of_one_call_are_one_family(study):
    made = study([[0.1, 0.0], [0.2, 0.3], [0.15, -0.2]], np.zeros((3, 2)))
    rows = table(made.answers({"at": 10}, {"at": 20}, {"at": 99}, exploratory=True))
    assert rows.p[0] < 0.05 < rows.p_adjusted[0] == 2 * rows.p[0]
    assert rows.verdict[0].startswith("Exploratory: no difference between mixed and blocked is")
    assert rows.exploratory.all()
    assert list(rows) == list(table([])) == list(COLUMNS)


def test_verdicts_that_rest_on_different_levels_are_still_one_family(study, rng):
    groups = {"list": [*"ab"] * 10}
    scores = rng.normal(0.5, 0.05, (8, 1, 20)) + np.tile([0.05, 0], 10)
    made = study(scores, scores - rng.normal(0.01, 0.01, (8, 1, 1)), groups=groups)
    of_groups = {"compare": {"group": ["a", "b"]}, "where": {"schedule": "mixed"}}
    rows = table(made.answers({}, of_groups))
    assert list(rows.rests_on) == ["replicates", "items"]
    assert rows.p_adjusted.min() == pytest.approx(2 * rows.p.min())
    assert list(rows.p_adjusted) == [rows.replicate_p_adjusted[0], rows.item_p_adjusted[1]]
    assert (rows.replicate_p_adjusted <= rows.item_p_adjusted).all()


@pytest.mark.parametrize("asked", OVER)
def test_swapping_the_levels_mirrors_the_result(study, rng, asked):
    made = study(*rng.random((2, 6, 4, 24)) ** 0.2, speakers=[*"abc"] * 8, words=[*"wxyz"] * 6)
    asked = asked | ({"criterion": 0.85} if "criterion" in asked else {})
    row = made.row(margin=0.1, **asked)
    swapped = made.row(margin=0.1, compare={"schedule": ["blocked", "mixed"]}, **asked)
    assert [-swapped.estimate, -swapped.ci_high] == pytest.approx([row.estimate, row.ci_low])
    tests = ["p", "item_p", "word_p", "speaker_p", "speaker_equivalence_p"]
    assert swapped[tests].tolist() == pytest.approx(row[tests].tolist(), rel=1e-4)


@pytest.mark.parametrize("asked", OVER)
def test_one_random_replicate_gives_an_estimate_and_nothing_more(study, rng, asked):
    row = study(*rng.random((2, 1, 3, 20)) * [[0.5], [1], [1.4]] / 1.2).row(**asked)
    assert np.isfinite(row.estimate)
    assert np.isnan([row.p, row.item_p]).all()
    assert (row.outcome, row["items"]) == ("no test", 20)
    assert "has no test, since there is one replicate" in row.verdict


def test_a_level_that_cannot_be_tested_leaves_the_others(study):
    made = study([[0.5, 0.6], [0.4, 0.8]], np.zeros((2, 2)))
    made.add([0.5, 0.6], learner="svd").add([0.1, 0.3], "blocked", "svd")
    rows = made.rows(at=20)
    assert rows.estimate[0] == pytest.approx(0.7)
    assert rows.verdict[1].startswith("Not tested with the svd learner: ")
    assert rows.given[1] == "learner=svd"


@pytest.mark.parametrize("high", [None, 1])
def test_a_change_of_units_changes_no_test(study, rng, high):
    first, second = rng.uniform(0, 0.22, (2, 5)) ** 2
    rows = []
    for times in (1, 1000):
        made = study(times * first, times * second)
        made.quantity = Quantity("Step", 0, high and times * high)
        rows.append(made.row(margin=0.05 * times))
    ends = ["ci_low", "ci_high", "equivalence_low"]
    tests = ["p", "equivalence_p"]
    assert list(1000 * rows[0][ends]) == pytest.approx(list(rows[1][ends]))
    assert list(rows[0][tests]) == pytest.approx(list(rows[1][tests]), rel=1e-4)
    assert all(("widened" in row["notes"]) == bool(high) for row in rows)
