import numpy as np
import pytest
from scipy import stats

from firstwords.simulation import InputError, compare

BEST = {"compare": {}, "best": "schedule"}
BASELINE = {"against": {"schedule": "a"}}


def of_many(study, scores, **options):
    made = study()
    for name, own in zip("abcdef", scores, strict=False):
        made.add(own, name, **options)
    return made


def test_the_best_is_chosen_on_the_first_half_and_measured_on_the_rest(study, rng):
    early = np.tile([[0.5], [0.7], [0.6], [0.3]], 4)
    late = np.tile([[0.5], [0.55], [0.55], [0.3]], 5)
    scores = np.hstack([early, late]) + rng.normal(0, 0.01, (4, 9))
    made = of_many(study, scores)
    row = made.row(**BEST, **BASELINE)
    test = stats.ttest_rel(scores[1, 4:], scores[0, 4:])
    assert (row.chosen, row.contrast, row.rivals, row.replicates) == ("b", "b - a", "c", 5)
    assert [row.ci_low, row.ci_high] == pytest.approx(test.confidence_interval())
    assert row.verdict.startswith("The best of the other conditions, b, led a by")
    assert "cannot be told from c." in row.notes
    runner_up = made.row(**BEST)
    assert runner_up.rivals == "c"
    assert "is established for b over the runner-up, c" in runner_up.verdict


def test_a_baseline_that_wins_is_said_to(study):
    wobble = np.tile([0.01, -0.01], 4)
    made = of_many(study, [0.7 + wobble, 0.5 - wobble, 0.4 - wobble])
    assert made.row(**BEST, **BASELINE).verdict.startswith(
        "No condition was found to beat a in accuracy at the end: the best of the others, b, was "
        "20.0 points behind (50.0% for b against 70.0%; "
    )
    lowest = made.row(**BEST, **BASELINE, seek="lowest")
    assert (lowest.chosen, lowest.outcome) == ("c", "higher")
    assert lowest.estimate == pytest.approx(0.3)


def test_items_that_helped_to_choose_pay_for_every_lead_that_could_have_won(study, rng):
    scores = rng.uniform(0.3, 0.6, (4, 8, 1, 20)) + np.array([0, 0.06, 0, 0])[:, None, None, None]
    row = of_many(study, scores).row(**BEST, **BASELINE)
    plain = of_many(study, scores[:, 4:]).row(compare={"schedule": ["b", "a"]})
    assert (row.p, row.item_p) == pytest.approx((plain.p, 3 * plain.item_p))
    assert row.item_ci_low < plain.item_ci_low
    assert "used the same items" in row.notes


def test_the_best_of_two_factors_counts_a_condition_once(study, rng):
    made = study().add(rng.random(4), "a")
    for size in "12":
        made.add(rng.random(4) + 2 * int(size), "b", settings={"size": size})
    row = made.row(compare={}, best=["schedule", "size"], **BASELINE)
    assert row.chosen == "b with size=2"
    assert "Of 3 conditions" in row.notes
    with pytest.raises(InputError, match="could be b with size=1, b with size=2"):
        made.compare(compare={}, best=["schedule", "size"], against={"schedule": "b"})


def test_dev_voices_choose_and_the_test_items_measure(speech, quick_run):
    schedules = {f"n{length}": {"utterances": length, "wrong": 0.3} for length in (4, 8, 30)}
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
    assert "used the same speakers" not in row.notes and "used the same items" not in row.notes
    methods = (results.folder / "methods.md").read_text("utf-8")
    assert "highest mean on the dev items in 3 replicates was chosen, leaving aside n4" in methods
    assert set(compare(results, compare={"schedule": ["n8", "n4"]})["probe"]) == {"accuracy"}
