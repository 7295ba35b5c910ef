from pkgutil import resolve_name

import pytest

from firstwords.agents.memories import KINDS
from firstwords.simulation import InputError, run
from firstwords.simulation.fitting.people import people_of
from firstwords.simulation.fitting.prediction import Predictor
from firstwords.simulation.fitting.scenario import fit_scenario
from firstwords.simulation.methods.remarks import remarks
from firstwords.simulation.scenario.loading import read_scenario

BLOCKS = """split,words,keywords,foils,human,participants
train,a b,A|B
test,a,A,,0.5,11
train,,C
train,a,A|C
test,a,A,,0.5,11
test,a,A,C,0.5,11
test,z,Z,A,0.5,11
test,b,B,,,
"""


def own(fit, learner="tally"):
    return fit.predictions[fit.predictions["learner"] == learner]


def test_tests_between_blocks_foils_silence_and_new_objects_by_hand(quick_fit):
    fit = quick_fit(BLOCKS, {"tally": {}}, choice={"exponent": 2, "lapse": 0.2})
    # The counts of a are 1, 1, 0, 0 for A, B, C, Z at the first test, and 2, 1, 1, 0 at the second.
    right = [0.8 / 2 + 0.2 / 4, 0.8 * 4 / 6 + 0.2 / 4, 0.8 * 4 / 5 + 0.2 / 2, 0.5]
    assert list(own(fit)["predicted"]) == pytest.approx(right)
    assert list(own(fit)["block"]) == [1, 2, 2, 2]
    assert fit.noise_floor == pytest.approx(4 * 0.25 / 10)
    assert "never heard: z." in str(fit.record.notes[0].note)
    assert fit.record.left_out == {"test rows with no result": 1}


@pytest.mark.parametrize("kind", ["kachergis", "propose-but-verify", "pursuit", "competition"])
def test_the_compiled_path_equals_learning_trial_by_trial(tmp_path, kind):
    (tmp_path / "t.csv").write_text(BLOCKS)
    people = people_of(
        fit_scenario(*read_scenario({"learners": {kind: {}}}, tmp_path / "t.csv")[:2])
    )
    ours = resolve_name(KINDS[kind])
    choice = {"exponent": 1.5, "lapse": 0}
    fast, plain = (
        Predictor(x, people.observations, 1, 8)
        for x in (ours, type("X", (ours,), {"__module__": "x"}))
    )
    assert type(fast._players) is not type(plain._players)
    first = fast({}, choice)
    assert first == pytest.approx(plain({}, choice))
    fast({"forgetting": 0.3}, choice)
    assert (fast({}, choice) == first).all()  # the same seeds at every evaluation


def test_a_condition_mean_is_predicted_by_the_mean_of_its_items(quick_fit):
    data = "split,words,keywords,human_mean\ntrain,a b,A|B\ntrain,a,A\ntest,a,A,0.7\ntest,b,B"
    (row,) = own(quick_fit(data, {"tally": {}})).to_dict("records")
    assert (row["human"], row["predicted"]) == (0.7, pytest.approx((2 / 3 + 1 / 2) / 2))


def test_unnamed_foils_are_drawn_evenly(quick_fit):
    data = "split,words,keywords,human\ntrain,a,A|B\ntrain,b,C\ntest,a,A,0.7"
    assert list(own(quick_fit(data, {"tally": {}}, alternatives=2))["predicted"]) == pytest.approx(
        [0.75]
    )


def test_participants_are_pooled_by_item_each_after_their_own_trials(quick_fit):
    data = """participant,split,words,keywords,human
    ,train,a,A|B
    p1,train,a,A
    p1,test,a,A,1
    p2,train,a,B
    p2,test,a,A,0
    p3,test,a,A,1"""
    (row,) = own(quick_fit(data, {"tally": {}})).to_dict("records")
    assert [row[x] for x in ("human", "predicted", "participants")] == pytest.approx(
        [2 / 3, 0.5, 3]
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("x,test,a,A,0.5\nx,train,a,A|B", "condition x: no train row comes before"),
        ("x,train,a,A|B\nx,test,a,A|B,0.5", "condition x: the test of 'a' needs one keyword"),
        ("x.,train,a,A\nx,train,a,A|B\nx,test,a,A,1", "condition x.: it has train rows and no"),
        ("x,train,a,A|B\nx,test,a,A", "no test row has a result"),
    ],
)
def test_a_session_that_cannot_be_predicted_is_named(quick_fit, rows, cause):
    with pytest.raises(InputError, match=cause):
        quick_fit(f"condition,split,words,keywords,human\n{rows}", {"tally": {}})


def test_a_run_of_the_fitted_scenario_gives_the_predictions(quick_fit, experiment, tmp_path):
    data = experiment.query("condition < 'y'").assign(foils="")
    data.loc[[10, 11], "foils"] = ["o3|new", "o2"]
    fit = quick_fit(
        data, {"competition": {"free": {"rate": [0.1, 9]}}}, choice={"exponent": 2, "lapse": 0.1}
    )
    results = run(fit.folder / "fitted.yaml", tmp_path / "run", jobs=1, report=False)
    rows = results.measures.query(
        "replicate == 1 and measure == 'accuracy' and group_by == 'keyword'"
    )
    assert list(rows["corpus.condition"]) == ["w"] * 6 + ["x"] * 6
    assert list(rows["value"]) == pytest.approx(list(own(fit, "competition")["predicted"]))
    assert any("run apart" in x for x in remarks(results.record))
