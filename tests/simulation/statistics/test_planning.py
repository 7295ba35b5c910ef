"""Trends, the best of many, and power."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from firstwords.simulation import InputError, compare, power
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.statistics.contrast import findings
from firstwords.simulation.statistics.power import outlooks
from firstwords.simulation.statistics.power_advice import advice
from firstwords.simulation.statistics.replicates import slope_test
from firstwords.simulation.summaries.spread import explained

TREND, BEST = {"compare": {}, "trend": "x"}, {"compare": {}, "best": "schedule"}
TWO = {"compare": {"schedule": ["mixed", "blocked"]}}


def swept(study, levels, scores, **options):
    made = study()
    for level, own in zip(levels, scores, strict=True):
        made.add(own, settings={"x": str(level)}, **options)
    return made


def of_many(study, scores, **options):
    made = study()
    for name, own in zip("abcdef", scores, strict=False):
        made.add(own, name, **options)
    return made


def piloted(made, effect, *asked):
    results = made.results
    results.memo["findings"] = findings(results, [Hypothesis(**x) for x in asked])
    return results, outlooks(results, effect)[0]


def test_a_swept_trend_is_a_t_test_of_each_replicates_slope(study, rng):
    levels, scores = [0.4, 0, 0.1], rng.uniform(0.4, 0.6, (3, 8))
    row = swept(study, levels, scores).row(**TREND)
    test = stats.ttest_1samp(slopes := np.polyfit(levels, scores, 1)[0], 0)
    assert [row.estimate, row.p] == pytest.approx([slopes.mean(), test.pvalue])
    assert [row.ci_low, row.ci_high] == pytest.approx(test.confidence_interval())
    assert (row.mean_first, row.mean_second) == pytest.approx(scores.mean(axis=1)[:2])


def test_a_trend_over_two_levels_generalises_as_their_contrast_does(study, rng):
    scores = rng.uniform(0.8, 1, (2, 6, 1, 24))
    made = swept(study, [10, 30], scores, speakers=[*"abc"] * 8)
    trend, contrast = made.row(**TREND), made.row(compare={"x": [30, 10]})
    ends = [f"{x}ci_{end}" for x in ("", "item_", "speaker_") for end in ("low", "high")]
    assert list(20 * trend[ends]) == pytest.approx(list(contrast[ends]))
    assert trend.speaker_p == pytest.approx(contrast.speaker_p)


def test_a_verdict_gives_the_direction_and_says_when_the_line_bends(study, rng):
    noise = rng.normal(0, 0.001, (3, 8))
    noise -= noise.mean(axis=1, keepdims=True)
    straight, bent = (swept(study, [0, 0.2, 0.4], noise + [[0.7], [x], [0.3]]) for x in (0.5, 0.69))
    said = straight.row(**TREND).verdict
    assert said.startswith(
        "Accuracy at the end fell as x rose. It was 70.0% at 0, and 30.0% at 0.4."
    )
    assert "The slope is -10.0 points for each rise of 0.1" in said and "straight" not in said
    assert "not a straight line" in bent.row(**TREND).verdict


@pytest.mark.parametrize(("levels", "message"), [([1, "few"], "are not: few"), ([1], "has only 1")])
def test_a_trend_needs_two_numbers(study, levels, message):
    with pytest.raises(InputError, match=message):
        swept(study, levels, np.ones((len(levels), 3))).row(**TREND)


def test_the_robust_slope_of_two_groups_has_welchs_error(rng):
    x, low = np.repeat([0.0, 1.0], 6), rng.normal(size=6)
    y = np.r_[low, 2 * low + 1]
    test = slope_test(x, y)
    assert test.t == pytest.approx(stats.ttest_ind(y[6:], y[:6], equal_var=False).statistic)
    assert test.error.df == pytest.approx(5 * (1 + 4) ** 2 / (1 + 16))  # Welch's too
    assert slope_test(x, np.r_[low, low + 1]).error.df == pytest.approx(10)
    assert slope_test(x, 3 * x) is None and slope_test(x[5:], y[5:]) is None


def test_the_best_is_chosen_on_the_first_half_and_measured_on_the_rest(study, rng):
    early, late = [[0.5], [0.7], [0.6], [0.3]], [[0.5], [0.55], [0.55], [0.3]]
    scores = np.hstack([np.tile(early, 4), np.tile(late, 5)]) + rng.normal(0, 0.01, (4, 9))
    made = of_many(study, scores)
    row, test = (
        made.row(**BEST, against={"schedule": "a"}),
        stats.ttest_rel(scores[1, 4:], scores[0, 4:]),
    )
    assert (row.chosen, row.contrast, row.rivals, row.replicates) == ("b", "b - a", "c", 5)
    assert [row.ci_low, row.ci_high] == pytest.approx(test.confidence_interval())
    assert "b cannot be told from c; it did better than d." in row.verdict
    runner_up = made.row(**BEST)
    assert (
        runner_up.rivals == "c"
        and "no lead is established for b over the runner-up, c" in runner_up.verdict
    )


def test_a_baseline_that_wins_is_said_to(study, rng):
    made = of_many(study, rng.normal([[0.7], [0.5], [0.4]], 0.01, (3, 8)))
    row = made.row(**BEST, against={"schedule": "a"})
    assert (
        row.estimate < 0
        and "a came first of 3" in row.verdict
        and "lower for b than for a" in row.verdict
    )
    lowest = made.row(**BEST, seek="lowest", against={"schedule": "a"})
    assert lowest.chosen == "c" and lowest.estimate == pytest.approx(0.3, abs=0.02)


def test_items_that_helped_to_choose_pay_for_every_lead_that_could_have_won(study, rng):
    scores = rng.uniform(0.3, 0.6, (4, 8, 1, 20)) + np.array([0, 0.06, 0, 0])[:, None, None, None]
    row = of_many(study, scores).row(**BEST, against={"schedule": "a"})
    plain = of_many(study, scores[:, 4:]).row(compare={"schedule": ["b", "a"]})
    assert (row.p, row.item_p) == pytest.approx((plain.p, 3 * plain.item_p))
    assert row.item_ci_low < plain.item_ci_low and "used the same test items" in row.verdict


def test_the_best_of_two_factors_counts_a_condition_once(study, rng):
    made = study().add(rng.random(4), "a")
    for size in "12":
        made.add(rng.random(4) + 2 * int(size), "b", settings={"size": size})
    row = made.row(compare={}, best=["schedule", "size"], against={"schedule": "a"})
    assert row.chosen == "b with size=2" and "of 3 conditions" in row.verdict
    with pytest.raises(InputError, match="could be b with size=1, b with size=2"):
        made.row(compare={}, best=["schedule", "size"], against={"schedule": "b"})


def test_pooled_over_children_the_verdict_gives_their_interval_first(study, rng):
    made = study()
    for child, gap in zip("xyz", (0.0, 0.05, 0.2), strict=True):
        for name, mean in (("mixed", 0.4 + gap), ("blocked", 0.4)):
            made.add(rng.normal(mean, 0.005, 6), name, settings={"corpus.child": child})
    row = made.row(pool="corpus.child")
    limits = f"{100 * row.speaker_ci_low:.1f} to {100 * row.speaker_ci_high:.1f}"
    assert row.verdict.startswith("Averaged over 3 children, for these alone, accuracy")
    assert (
        f"(95% CI over children {limits}, p = {row.speaker_p:.3f}; over replicates" in row.verdict
    )


def test_power_is_that_of_the_noncentral_t_at_the_level_of_the_family(study, rng):
    first, second = rng.normal(0.5, 0.04, (2, 10))
    for family in (1, 2):
        results, outlook = piloted(
            study(first, second), 0.03, *[TWO | {"name": x} for x in "ab"[:family]]
        )
        rows = power(results, 0.03).query("name == 'a'")
        n, shift = rows["replicates"], 0.03 / np.std(first - second, ddof=1)
        exact = stats.nct.sf(stats.t.isf(0.025 / family, n - 1), n - 1, shift * n**0.5)
        assert list(rows["power"]) == pytest.approx(exact, abs=1e-6)
        assert (
            list(n) == list(range(2, len(n) + 2))
            and list(rows["power"] >= 0.95).index(True) == len(n) - 1
        )
        assert (rows["power_low"] < rows["power"]).all() and (
            rows["power"] < rows["power_high"]
        ).all()
        assert f"plan {n[rows['expected'] >= 0.8].min()} replicates" in advice(outlook)
        assert f"{n[rows['power'] >= 0.8].min()} would do" in advice(outlook)


def test_power_says_when_the_items_or_the_speakers_are_the_limit(study, rng):
    def said(gaps):
        first, second = rng.normal(0.5, 0.01, (2, 8, 1, 40))
        return advice(piloted(study(first + gaps, second, speakers=[*"abcd"] * 10), 0.02, TWO)[1])

    assert "the limit is" not in said(0)
    assert "the limit is the test items: with these 40" in said(rng.normal(0, 0.1, 40))
    voices = said(np.tile([-0.03, -0.01, 0.01, 0.03], 10))
    assert "limit is the speakers: with these 4" in voices and "is the test items" not in voices


def test_power_gives_no_number_where_a_pilot_cannot(study):
    results, outlook = piloted(study(np.ones(5), np.ones(5)), 0.03, TWO)
    assert "nothing is known of their spread" in advice(outlook) and power(results, 0.03).empty
    assert "no room for a difference of 300 points" in advice(outlooks(results, 3)[0])
    for effect, message in (
        (None, "Give --effect"),
        (0, "cannot be 0"),
        ({"x": 1}, "no hypothesis 'x'"),
    ):
        with pytest.raises(InputError, match=message):
            power(results, effect)


def test_shares_of_the_spread_are_those_planted(rng):
    drawn = pd.DataFrame(rng.uniform(-1, 1, (2000, 3)), columns=[*"abc"])
    parts = [drawn["a"] * 0.5, drawn["b"] ** 2, 0 * drawn["c"], rng.normal(0, 0.3, 2000)]
    true = np.array([0.25 / 3, 4 / 45, 0, 0.09])
    found = explained(drawn, sum(parts).to_numpy(), rng)
    assert list(found["share"]) == pytest.approx(true / true.sum(), abs=0.03)
    assert explained(drawn[:29], drawn["a"].to_numpy()[:29], rng).empty


def test_a_trend_over_draws_is_the_regression_in_the_table(speech, quick_run):
    scenario = speech(replicates=12, learners={"delta": {}}, schedules={"s": {"utterances": 12}})
    scenario |= {
        "vary": {"visual.wrong": {"uniform": [0, 1]}},
        "hypotheses": [{"trend": "visual.wrong"}],
    }
    results = quick_run(scenario, report=True)
    ends = results.measures.query("final and measure == 'accuracy' and group == 'all'")
    row = results.hypotheses.iloc[0]
    assert row.estimate == pytest.approx(np.polyfit(ends["visual.wrong"], ends["value"], 1)[0])
    assert row.speaker_ci_low <= row.item_ci_low <= row.ci_low < row.ci_high < 0
    assert "linear trend over “visual.wrong”" in (results.folder / "methods.md").read_text("utf-8")
    assert "spread-accuracy-accuracy" in results.figures()
    with pytest.raises(InputError, match="only 'trend' can name it"):
        compare(results, best="visual.wrong")


def test_dev_voices_choose_and_the_test_items_measure(speech, quick_run):
    schedules = {f"n{x}": {"utterances": x, "wrong": 0.3} for x in (4, 8, 30)}
    asked = [{"best": "schedule", "against": {"schedule": "n4"}, "group": "test-only"}]
    scenario = speech(replicates=6, learners={"delta": {}}, schedules=schedules, hypotheses=asked)
    scenario["corpus"]["split"] = {"dev_speakers": "ann", "test_speakers": ["bob", "cat"]}
    results = quick_run(scenario)
    ends = results.measures.query("final and measure == 'accuracy'").set_index("schedule")
    dev = ends.query("probe == 'accuracy-dev' and group == 'ann' and replicate <= 3")["value"]
    test = ends.query("probe == 'accuracy' and group == 'test-only' and replicate > 3")["value"]
    assert "test-only" not in set(ends.query("probe == 'accuracy-dev'")["group"])
    row = results.hypotheses.iloc[0]
    assert row.chosen == dev.drop("n4").groupby("schedule").mean().idxmax()
    assert row.estimate == pytest.approx(test[row.chosen].mean() - test["n4"].mean())
    assert "on the dev items in 3 replicates" in row.verdict and "used the same" not in row.verdict
    said = (results.folder / "methods.md").read_text("utf-8")
    assert (
        "highest mean on the development items in the first 3 replicates, leaving aside “n4”"
        in said
    )
    assert set(compare(results, compare={"schedule": ["n8", "n4"]})["probe"]) == {"accuracy"}
