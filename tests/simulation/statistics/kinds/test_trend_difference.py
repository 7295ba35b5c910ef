import numpy as np
import pytest
from scipy import stats

from firstwords.simulation.statistics.power import Power
from firstwords.simulation.statistics.registry import hypothesis_of

# Replicates at doses 0 and 2. The slopes are 0.1, 0.15 and 0.2, and then 0.05 in all three.
MIXED = {0: [0.3, 0.3, 0.3], 2: [0.5, 0.6, 0.7]}
BLOCKED = {0: [0.4, 0.5, 0.3], 2: [0.5, 0.6, 0.4]}


def swept(made, mixed=MIXED, blocked=BLOCKED, **settings):
    for schedule, by_dose in {"mixed": mixed, "blocked": blocked}.items():
        for dose, scores in by_dose.items():
            made.add(scores, schedule, settings={"dose": str(dose), **settings})
    return made


def test_over_a_sweep_it_is_a_t_test_of_each_replicates_difference_in_slope(study):
    row = swept(study()).row(trend="dose")
    # The differences are 0.05, 0.1 and 0.15, whose standard deviation is 0.05.
    assert [row.mean_first, row.mean_second, row.estimate] == pytest.approx([0.15, 0.05, 0.1])
    assert [row.se, row.df, row.effect_size] == pytest.approx([0.05 / 3**0.5, 2, 2])
    assert row.p == pytest.approx(1 - (12 / 14) ** 0.5)  # t squared is 12
    assert "(15.0 against 5.0 points for each 1 more; difference in slope 10.0 " in row.verdict


@pytest.mark.parametrize(
    ("order", "way"), [(["mixed", "blocked"], "higher"), (["blocked", "mixed"], "lower")]
)
def test_the_verdict_follows_the_order_of_the_levels(study, order, way):
    made = swept(study(), MIXED | {2: [0.59, 0.6, 0.61]})
    row = made.row(trend="dose", compare={"schedule": order})
    assert f"over dose was {way} for {order[0]} than for {order[1]} (" in row.verdict


def test_a_margin_is_in_the_units_of_the_slope(study):
    row = swept(study()).row(trend="dose", margin=0.2)
    assert row.equivalence_p == pytest.approx((1 - (12 / 14) ** 0.5) / 2)
    assert "alike for mixed and blocked, to within 20 points for each 1 more" in row.verdict


def test_pooled_levels_are_averaged(study):
    made = swept(study(), room="quiet")
    swept(made, BLOCKED, BLOCKED, room="loud")
    row = made.row(trend="dose", pool="room")
    assert [row.mean_first, row.mean_second, row.se] == pytest.approx([0.1, 0.05, 0.025 / 3**0.5])


def test_areas_and_times_have_slopes_too(study):
    late = [[0.2, 0.2, 0.8]] * 3  # its mean height is 0.35, and it reaches 0.7 at 30
    early = [[0.2, 0.8, 0.8]] * 3  # 0.65, and at 20
    made = swept(study(), {0: late, 2: early}, {0: late, 2: late})
    assert made.row(trend="dose", over="area").estimate == pytest.approx(0.15)
    assert made.row(trend="dose", over="time", criterion=0.7).estimate == pytest.approx(-5)


def test_over_draws_the_pairs_stay_together(study):
    shared = np.array([5, -5, -5, 5])  # has no slope, and cancels within each replicate
    made = study(shared + [0, 1, 2, 6], shared + [3, 2, 1, 0], bounded=False)
    made.draws = {"dose": [0.0, 1.0, 2.0, 3.0]}
    row = made.row(trend="dose")
    assert [row.mean_first, row.mean_second, row.estimate] == pytest.approx([1.9, -1, 2.9])
    without_each = [7 / 2, 40 / 14, 43 / 14, 2]  # the slopes of -3, -1, 1 and 6
    assert row.se == pytest.approx(np.sqrt(3 * np.var(without_each)))


def test_a_condition_that_lacks_the_setting_has_no_slope(study):
    row = swept(study(), blocked={"": [0.4, 0.5, 0.3]}).row(trend="dose")
    assert row.outcome == "no test"
    assert "dose does not apply to blocked" in row.verdict


def test_a_condition_that_lacks_the_draw_has_no_slope(study):
    made = study(MIXED[2], BLOCKED[2])
    made.draws = {"dose": [0.0, 1.0, 2.0]}
    results = made.results
    results.runs.loc[results.runs["schedule"] == "blocked", "dose"] = np.nan
    with pytest.raises(ValueError, match="dose does not apply to blocked"):
        results.compare(trend="dose", schedule=["mixed", "blocked"])


def test_opposite_bends_are_both_noted(study, rng):
    noise = rng.normal(0, 0.001, (2, 3, 8))
    arch = dict(enumerate(noise[0] + [[0.4], [0.6], [0.4]]))
    bowl = dict(enumerate(noise[1] + [[0.6], [0.4], [0.6]]))
    notes = swept(study(), arch, bowl).row(trend="dose").notes
    assert "For mixed, the relation is not" in notes
    assert "For blocked, the relation is not" in notes


def test_its_power_is_that_of_a_paired_t_test(study):
    finding = swept(study()).finding(trend="dose")
    power = Power(finding, finding.basis, effect=0.05, family=1)
    expected = stats.nct.sf(stats.t.ppf(0.975, 8), 8, 3)  # d is 1, with 9 replicates
    assert power.if_exact(np.array([9])) == pytest.approx([expected])


def test_it_takes_one_factor():
    compare = {"schedule": ["mixed", "blocked"], "learner": ["nmf", "delta"]}
    with pytest.raises(ValueError, match="name one factor, not 2"):
        hypothesis_of({"trend": "dose", "compare": compare})


def test_a_study_gets_its_methods_and_its_figure(speech, quick_run):
    schedules = {"short": {"utterances": 8}, "long": {"utterances": 16}}
    scenario = speech(replicates=6, learners={"delta": {}}, schedules=schedules)
    scenario["vary"] = {"visual.wrong": {"uniform": [0, 1]}}
    asked = {"trend": "visual.wrong", "compare": {"schedule": ["short", "long"]}}
    scenario["hypotheses"] = [{"name": "Slopes", **asked}]
    results = quick_run(scenario, report=True)
    alone = results.compare(trend="visual.wrong")["estimate"]
    row = results.hypotheses.iloc[0]
    assert [row.mean_first, row.mean_second] == pytest.approx(list(alone))
    assert "Two trends were compared" in (results.folder / "methods.md").read_text("utf-8")
    assert "hypothesis-slopes" in results.figures()


def test_two_drawn_trends_have_the_degrees_of_freedom_of_their_differences(study, rng):
    first, second = rng.random((2, 8))
    draws = {name: (np.arange(8) >> bit) % 2 * 1.0 for bit, name in enumerate("xyz")}
    both = study(first, second, bounded=False)
    gaps = study(bounded=False).add(first - second)
    both.draws = gaps.draws = draws
    two = both.row(trend="x")
    one = gaps.row(trend="x", compare=None)
    assert two.df == 4
    assert [two.estimate, two.se, two.p] == pytest.approx([one.estimate, one.se, one.p])
