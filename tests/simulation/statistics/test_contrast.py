import numpy as np
import pytest

from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.statistics.contrast import findings
from firstwords.simulation.statistics.table import COLUMNS, table

COMPARE = {"schedule": ["mixed", "blocked"]}
OVER = [{}, {"over": "area"}, {"over": "curve"}, {"over": "time", "criterion": 0.5}]


def test_the_hypotheses_of_one_call_are_one_family(study):
    made = study([[0.1, 0.0], [0.2, 0.3], [0.15, -0.2]], np.zeros((3, 2)))
    family = [Hypothesis(compare=COMPARE, at=at) for at in (10, 20, 99)]
    rows = table(findings(made.results, family, exploratory=True, lenient=True))
    assert rows.p[0] < 0.05 < rows.p_adjusted[0] == 2 * rows.p[0]
    assert (
        rows.verdict[0].startswith("Exploratory. No difference is established")
        and rows.exploratory.all()
    )
    assert "not significant once the other tests" in rows.verdict[0]
    assert list(rows) == list(table([])) == list(COLUMNS)


@pytest.mark.parametrize("asked", OVER)
def test_swapping_the_levels_mirrors_the_result(study, rng, asked):
    made = study(*rng.random((2, 6, 4, 24)), speakers=[*"abc"] * 8)
    row = made.row(margin=0.1, **asked)
    swapped = made.row(margin=0.1, compare={"schedule": ["blocked", "mixed"]}, **asked)
    assert [-swapped.estimate, -swapped.ci_high] == pytest.approx([row.estimate, row.ci_low])
    tests = ["p", "item_p", "speaker_p", "speaker_equivalence_p"]
    assert swapped[tests].tolist() == pytest.approx(row[tests].tolist())


@pytest.mark.parametrize("asked", OVER)
@pytest.mark.parametrize("paired", [True, False])
def test_two_conditions_at_ceiling_give_no_test(study, asked, paired):
    made = study(*np.ones((2, 6, 3, 6)), speakers=[*"ab"] * 3)
    row = made.row(margin=0.1, paired=paired, **asked)
    assert row.estimate == 0
    assert row[["p", "ci_low", "effect_size", "item_p", "speaker_p", "equivalence_p"]].isna().all()
    assert "no difference" in row.verdict.lower() and "cannot be tested" in row.verdict


def test_rounding_error_is_not_variance(study):
    base = np.linspace(0.1, 0.7, 8)
    row = study(base + 0.1, base).row()
    assert row.estimate == pytest.approx(0.1) and np.isnan(row.p)


@pytest.mark.parametrize("asked", OVER)
def test_one_random_replicate_gives_an_estimate_and_nothing_more(study, rng, asked):
    row = study(*rng.random((2, 1, 3, 20))).row(**asked)
    assert np.isfinite(row.estimate) and np.isnan([row.p, row.item_p]).all()
    assert "One replicate is too few" in row.verdict


def test_only_an_equivalence_test_calls_two_conditions_alike(study, rng):
    made = study(*rng.normal(0.5, 0.05, (2, 10, 1, 24)), speakers=[*"abcd"] * 6)
    assert "does not show that the two are alike" in made.row().verdict
    assert "is not shown" in made.row(margin=0.001).verdict
    row = made.row(margin=0.1)
    assert row.verdict.startswith("Accuracy at the end was alike for mixed and blocked: ")
    assert row.verdict.endswith(
        f"within the margin of 10 points (90% CI {100 * row.speaker_equivalence_low:.1f} to "
        f"{100 * row.speaker_equivalence_high:.1f} over other speakers of the same kind). "
        "That holds over replicates, new test items and other speakers of the same kind."
    )


def test_a_level_that_cannot_be_tested_leaves_the_others(study):
    made = study([[0.5, 0.6], [0.4, 0.8]], np.zeros((2, 2)))
    made.add([0.5, 0.6], learner="svd").add([0.1, 0.3], "blocked", "svd")
    rows = made.rows(at=20)
    assert rows.estimate[0] == pytest.approx(0.7)
    assert rows.verdict[1].startswith("Not tested") and rows.given[1] == "learner=svd"


@pytest.mark.parametrize("high", [None, 1])
def test_a_change_of_units_changes_no_test(study, rng, high):
    first, second = rng.uniform(0.001, 0.05, (2, 5))
    rows = []
    for times in (1, 1000):
        made = study(times * first, times * second)
        made.quantity = Quantity("Step", 0, high and times * high)
        rows.append(made.row(margin=0.05 * times))
    ends, tests = ["ci_low", "ci_high", "equivalence_low"], ["p", "equivalence_p"]
    assert list(1000 * rows[0][ends]) == pytest.approx(list(rows[1][ends]))
    assert list(rows[0][tests]) == pytest.approx(list(rows[1][tests]))
    assert all(("widened" in row["verdict"]) == bool(high) for row in rows)


def test_an_interval_stays_within_what_the_measure_allows(study):
    row = study([0.9, 0.3], [0.2, 0.6]).row()
    assert (row["ci_low"], row["ci_high"]) == (-1, 1) and "largest difference" in row["verdict"]
    assert "widened" not in row["verdict"]
