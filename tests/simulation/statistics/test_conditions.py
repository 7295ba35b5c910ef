import numpy as np
import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.statistics.conditions import Runs, comparisons
from firstwords.simulation.statistics.registry import hypothesis_of

KM = "learners.isa.km"
SCHEDULES = {"schedule": ["mixed", "blocked"]}


@pytest.fixture
def swept(study):
    """Mixed leads by 0.1 for isa at km=20, by 0.3 at km=100 and by 0.5 for ri, which has no km."""
    made = study()
    for learner, km, lead in [("isa", "20", 0.1), ("isa", "100", 0.3), ("ri", "", 0.5)]:
        made.add(0.2 + lead * np.array([0.9, 1, 1.1]), "mixed", learner, {KM: km})
        made.add([0.2, 0.2, 0.2], "blocked", learner, {KM: km})
    return made


def estimates(rows):
    return dict(zip(rows["given"], rows["estimate"].round(9), strict=True))


def test_each_level_of_an_unnamed_factor_has_its_own_row(swept):
    expected = {f"learner=isa, {KM}=20": 0.1, f"learner=isa, {KM}=100": 0.3, "learner=ri": 0.5}
    assert estimates(swept.rows()) == expected


def test_a_learner_without_a_setting_pairs_with_each_of_its_levels(swept):
    rows = swept.rows(compare={"learner": ["isa", "ri"]}, where={"schedule": "mixed"})
    assert estimates(rows) == {f"schedule=mixed, {KM}=20": -0.4, f"schedule=mixed, {KM}=100": -0.2}


def test_levels_match_by_value_and_a_learner_is_never_set_against_itself(swept):
    rows = swept.rows(compare={KM: ["1e2", 20.0]}, where={"Schedule": "MIXED"})
    assert estimates(rows) == {"learner=isa, schedule=mixed": 0.2}


def test_pooling_averages_within_replicates(swept):
    row = swept.row(pool=KM, where={"learner": "isa"})
    assert (row.estimate, row.replicates) == (pytest.approx(0.2), 3)
    assert "averaged over km (isa)" in row.verdict
    assert np.isnan(row.speakers)


def test_an_interaction_is_a_difference_of_differences(swept):
    compare = {"schedule": ["mixed", "blocked"], "learner": ["isa", "ri"]}
    row = swept.row(compare=compare, where={KM: 20})
    assert [row.mean_first, row.mean_second, row.estimate] == pytest.approx([0.1, 0.5, -0.4])
    assert "(mixed minus blocked)" in row.verdict
    assert "40.0 points lower for isa than for ri (10.0 points against 50.0 points; " in row.verdict


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"compare": {"shedule": ["mixed", "blocked"]}}, "Did you mean 'schedule'"),
        ({"compare": {"schedule": ["mixed", "bloked"]}}, "Did you mean 'blocked'"),
        ({"compare": {"km": [20, 100]}}, f"Did you mean '{KM}'"),
        ({"compare": {KM: [20, 55]}}, "choices are: 20, 100"),
        ({"compare": {KM: [20, 100]}, "pool": "lerner"}, "Did you mean 'learner'"),
        ({"compare": {KM: [20, 100]}, "where": {"learner": "ri"}}, "never occur together"),
        ({"compare": {KM: ["20", "20.0"]}}, "two different levels"),
        ({"compare": SCHEDULES, "where": {"learner": "ri", KM: 20}}, "does not apply"),
        ({"compare": SCHEDULES, "where": {"learner": "ri"}, "pool": KM}, "does not vary"),
    ],
)
def test_unknown_factors_and_levels_are_refused_from_the_plan(swept, asked, message):
    results = swept.results
    with pytest.raises(InputError, match=message):
        comparisons(hypothesis_of(asked), Runs.of(results.runs, results.factors))
