import numpy as np
import pytest
from scipy import stats

from firstwords.simulation import InputError, compare

TREND = {"compare": {}, "trend": "x"}


def swept(study, levels, scores, **options):
    made = study()
    for level, own in zip(levels, scores, strict=True):
        made.add(own, settings={"x": str(level)}, **options)
    return made


def drawn(study, scores, **draws):
    made = study(bounded=False).add(scores)
    made.draws = draws
    return made


def test_a_swept_trend_is_a_t_test_of_each_replicates_slope(study, rng):
    levels = [0.4, 0, 0.1]
    scores = rng.uniform(0.4, 0.6, (3, 8))
    row = swept(study, levels, scores).row(**TREND)
    slopes = np.polyfit(levels, scores, 1)[0]
    test = stats.ttest_1samp(slopes, 0)
    assert [row.estimate, row.p] == pytest.approx([slopes.mean(), test.pvalue])
    assert [row.ci_low, row.ci_high] == pytest.approx(test.confidence_interval())
    assert (row.mean_first, row.mean_second) == pytest.approx(scores.mean(axis=1)[:2])


def test_a_trend_over_two_levels_generalises_as_their_contrast_does(study, rng):
    scores = rng.uniform(0.8, 1, (2, 6, 1, 24))
    made = swept(study, [10, 30], scores, speakers=[*"abc"] * 8)
    trend = made.row(**TREND)
    contrast = made.row(compare={"x": [30, 10]})
    ends = [f"{level}ci_{end}" for level in ("", "item_", "speaker_") for end in ("low", "high")]
    assert list(20 * trend[ends]) == pytest.approx(list(contrast[ends]))
    assert trend.speaker_p == pytest.approx(contrast.speaker_p)


def test_a_verdict_gives_the_slope_for_a_round_step_and_says_when_the_line_bends(study, rng):
    noise = rng.normal(0, 0.001, (3, 8))
    noise -= noise.mean(axis=1, keepdims=True)
    straight = swept(study, [0, 0.2, 0.4], noise + [[0.7], [0.5], [0.3]]).row(**TREND)
    bent = swept(study, [0, 0.2, 0.4], noise + [[0.7], [0.69], [0.3]]).row(**TREND)
    assert straight.verdict.startswith(
        "Accuracy at the end fell as x rose, by 10.0 points for each 0.1 more (70.0% at 0 and "
        "30.0% at 0.4; "
    )
    assert "straight" not in straight.notes and "not a straight line" in bent.notes


@pytest.mark.parametrize(("levels", "message"), [([1, "few"], "are not: few"), ([1], "has only 1")])
def test_a_trend_needs_two_numbers(study, levels, message):
    with pytest.raises(InputError, match=message):
        swept(study, levels, np.ones((len(levels), 3))).compare(**TREND)


def test_a_trend_over_draws_is_one_regression_on_all_of_them(study, rng):
    x, y = rng.random((2, 30))
    scores = 0.2 * x + 5 * y + rng.normal(0, 0.05, 30)
    design = np.column_stack([np.ones(30), x, y])

    def slope(rows):
        return np.linalg.lstsq(design[rows], scores[rows])[0][1]

    without_each = np.array([slope(np.arange(30) != left_out) for left_out in range(30)])
    row = drawn(study, scores, x=x, y=y).row(**TREND)
    assert row.estimate == pytest.approx(slope(slice(None)))
    assert row.se == pytest.approx(np.sqrt(29 * without_each.var()))
    assert row.p < 0.001 and stats.linregress(x, scores).pvalue > 0.05


def test_how_hard_an_item_is_does_not_hide_that_slopes_differ_by_item(study, rng):
    x = rng.random(40)
    slopes = rng.normal(0, 1, 30)
    scores = np.outer(x, slopes) + rng.normal(0, 10, 30) + rng.normal(0, 0.3, (40, 1))
    row = drawn(study, scores[:, None], x=x).row(**TREND)
    assert row.item_se == pytest.approx(np.hypot(row.se, stats.sem(slopes)), rel=0.03)


@pytest.mark.parametrize(("count", "reason"), [(3, "too few, or too alike"), (2, "Add replicates")])
def test_too_few_replicates_for_the_draws_give_no_test(study, rng, count, reason):
    x, y, scores = rng.random((3, count))
    row = drawn(study, scores, x=x, y=y).row(**TREND)
    assert row.outcome == "no test" and reason in row.verdict


def test_a_study_with_draws_gets_its_slope_its_methods_and_its_figure(speech, quick_run):
    scenario = speech(replicates=12, learners={"delta": {}}, schedules={"s": {"utterances": 12}})
    scenario["vary"] = {"visual.wrong": {"uniform": [0, 1]}}
    scenario["hypotheses"] = [{"name": "Wrong", "trend": "visual.wrong"}]
    results = quick_run(scenario, report=True)
    ends = results.measures.query("final and measure == 'accuracy' and group == 'all'")
    row = results.hypotheses.iloc[0]
    assert row.estimate == pytest.approx(np.polyfit(ends["visual.wrong"], ends["value"], 1)[0])
    assert row.ci_low < row.ci_high < 0
    assert "visual.wrong" not in row.verdict
    assert "on all the drawn settings" in (results.folder / "methods.md").read_text("utf-8")
    assert "hypothesis-wrong" in results.figures()
    with pytest.raises(InputError, match="only 'trend' can name it"):
        compare(results, best="visual.wrong")
