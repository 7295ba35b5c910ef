import numpy as np
import pytest
from scipy import stats

from firstwords.simulation import InputError
from firstwords.simulation.statistics import planning
from firstwords.simulation.statistics.power_advice import advice, by_level


def power_table(planned):
    return planning.power_table(list(map(planning.rows_of, planning.with_curves(planned))))


def piloted(made, effect, *hypotheses):
    results = made.results
    results.memo["answers"] = [made.answers(*hypotheses or [{}])]
    return planning.powers(results, effect)


@pytest.mark.parametrize("family", [1, 2])
def test_power_is_that_of_the_noncentral_t_at_the_level_of_the_family(study, rng, family):
    first, second = rng.normal(0.5, 0.04, (2, 10))
    planned = piloted(study(first, second), 0.03, *[{"name": name} for name in "ab"[:family]])
    rows = power_table(planned).query("name == 'a'")
    count = rows["replicates"]
    shift = 0.03 / np.std(first - second, ddof=1) * count**0.5
    exact = stats.nct.sf(stats.t.isf(0.025 / family, count - 1), count - 1, shift)
    assert list(rows["power"]) == pytest.approx(exact, abs=1e-6)
    assert list(count) == list(range(2, len(count) + 2))
    assert rows["power"].iloc[-1] >= 0.95
    assert ((rows["power_low"] < rows["power"]) & (rows["power"] < rows["power_high"])).all()
    plan = count[rows["expected"] >= 0.8].min()
    assert list(count[rows["plan"]]) == [plan]
    assert f"plan {plan} replicates" in advice(planned[0])
    assert f"{count[rows['power'] >= 0.8].min()} would do" in advice(planned[0])


@pytest.mark.parametrize(("family", "fewest"), [(1, 6), (2, 7)])
def test_a_curve_is_planned_no_smaller_than_its_test_can_be_significant(study, rng, family, fewest):
    made = study(*rng.normal(0.5, 0.001, (2, 8, 4)))
    assert piloted(made, 0.1, *[{"over": "curve"}] * family)[0].plan == fewest


def test_each_level_says_whether_its_members_are_the_limit(study, rng):
    def plans(gaps):
        first, second = rng.normal(0.5, 0.01, (2, 8, 1, 40))
        (power,) = piloted(study(first + gaps, second, speakers=[*"abcd"] * 10), 0.02)
        assert "plan" in advice(power)  # the verdict rests on the replicates
        return list(by_level(power)["replicates to plan"] == "none will do")

    assert plans(0) == [False, False, False]
    assert plans(rng.normal(0, 0.1, 40)) == [False, True, True]
    assert plans(np.tile([-0.03, -0.01, 0.01, 0.03], 10)) == [False, False, True]


def test_a_verdict_that_rests_on_too_few_items_has_no_plan(study, rng):
    scores = rng.normal(0.5, 0.1, 16) + rng.normal(0, 0.05, (12, 1, 16))
    made = study().add(scores, groups={"condition": [*"ab"] * 8})
    (power,) = piloted(made, 0.05, {"compare": {"group": ["a", "b"]}})
    rows = power_table([power])
    assert advice(power).startswith("No number of replicates will find a difference of 5 points")
    assert not rows["plan"].any()
    assert rows["expected"].max() < power.most < 0.5 < rows["replicate_expected"].max()
    assert piloted(made, 0.3, {"compare": {"group": ["a", "b"]}})[0].plan


def test_power_gives_no_number_where_a_pilot_cannot(study):
    made = study(np.ones(5), np.ones(5))
    assert "nothing is known of their spread" in advice(piloted(made, 0.03)[0])
    assert power_table(piloted(made, 0.03)).empty
    assert "no room for a difference of 300 points" in advice(piloted(made, 3)[0])


@pytest.mark.parametrize(
    ("effect", "message"),
    [(None, "Give --effect"), (0, "cannot be 0"), ({"x": 1}, "no hypothesis 'x'")],
)
def test_an_effect_that_cannot_be_planned_for_is_refused(study, effect, message):
    with pytest.raises(InputError, match=message):
        piloted(study([0.5, 0.6], [0.4, 0.4]), effect)
