import numpy as np
import pandas as pd
import pytest

from firstwords.simulation.fitting.misfit import Misfit
from firstwords.simulation.fitting.people import people_of
from firstwords.simulation.fitting.scenario import fit_scenario
from firstwords.simulation.folders.losses import SQUARED_ERROR
from firstwords.simulation.scenario.loading import read_scenario

CHOICE = {"free": {"lapse": [0, 0.8]}}
FREE = {
    "competition": {"free": {"rate": [0.1, 20], "interference": [0, 1]}},
    "kachergis": {"free": {"rate": [0.01, 5], "uncertainty": [0, 5]}},
    "propose-but-verify": {"free": {"recall": [0, 1]}},
}


@pytest.fixture
def generated(quick_fit, experiment):
    def generate(options, **keys):
        rows = quick_fit(experiment, {"maker": options}, seed=9, **keys).predictions
        data = experiment.copy()
        data.loc[data["split"] == "test", "human"] = rows["predicted"].to_numpy()[:24]
        return data

    return generate


def values(fit, learner):
    return fit.parameters.query("learner == @learner").set_index("parameter")


@pytest.mark.parametrize(
    ("kind", "truth", "within"),
    [
        ("competition", {"rate": 4, "interference": 0.6}, 0.02),
        ("kachergis", {"rate": 0.4, "uncertainty": 2}, 0.02),
        ("propose-but-verify", {"recall": 0.4}, 0.25),
    ],
)
def test_the_generating_learner_wins_with_its_own_values(quick_fit, generated, kind, truth, within):
    data = generated({"kind": kind, **truth}, choice={"lapse": 0.2})
    replicates = 100 if kind == "propose-but-verify" else 5
    fit = quick_fit(data, FREE, folds=2, choice={"lapse": 0.2}, replicates=replicates)
    assert fit.ranking["learner"][0] == kind
    assert dict(values(fit, kind)["value"][list(truth)]) == pytest.approx(truth, rel=within)


def test_no_result_of_a_fold_affects_its_own_predictions(quick_fit, experiment):
    changed = experiment.copy()
    changed.loc[changed["condition"].isin(["w", "y"]), "human"] **= 3
    before, after = (
        quick_fit(x, FREE, folds=2, choice=CHOICE, replicates=5).predictions
        for x in (experiment, changed)
    )
    same = before["cv_predicted"] == after["cv_predicted"]
    assert same[before["fold"] == 1].all() and set(before["condition"][before["fold"] == 1]) == {
        "w",
        "y",
    }
    assert not same[before["fold"] == 2].groupby(before["learner"]).all().any()


def test_the_ranking_adds_up_the_predictions_with_an_interval_over_conditions(
    quick_fit, experiment
):
    fit = quick_fit(experiment, {"tally": {}}, folds=4)
    tests = experiment.dropna()
    others = (tests["human"].sum() - tests.groupby("condition")["human"].transform("sum")) / 18
    errors = ((tests["human"] - others) ** 2).groupby(tests["condition"]).sum()
    row = fit.ranking.set_index("learner").loc["mean-only"]
    assert row["sse"] == pytest.approx(tests["human"].var() * 23)
    assert row["cv_high"] == pytest.approx(errors.sum() + 3.1824 * errors.std() * 2, rel=1e-4)
    assert fit.ranking["cv_sse"].is_monotonic_increasing


def test_a_users_whole_option_is_found_and_failures_and_idle_options_are_flagged(
    quick_fit, generated, mine
):
    data = generated({"kind": mine, "span": 3}, choice={"exponent": 2})
    fit = quick_fit(
        data,
        {"mine": {"kind": mine, "free": {"span": [1, 6], "limit": [0, 1]}}},
        choice=CHOICE | {"exponent": 2},
    )
    found, row = values(fit, "mine"), fit.ranking.iloc[0]
    assert found["value"]["span"] == 3 and found["value"]["limit"] <= 0.5
    assert list(found["undetermined"]) == [False, False, True]
    assert found["at_bound"]["choice.lapse"] == "lower" and found["at_bound"]["span"] == ""
    assert 0 < row["failures"] < row["evaluations"]
    assert "OverflowError (my_window.py" in row["first_failure"]


def test_a_learner_that_always_fails_comes_last_with_no_values(quick_fit, experiment, mine):
    broken = {"kind": mine, "limit": 1, "free": {"span": [1, 2]}}
    fit = quick_fit(experiment, {"mine": broken, "tally": {}}, folds=2, how={"report": True})
    assert list(fit.ranking.iloc[-1][["learner", "cv_sse"]]) == ["mine", 24]
    assert fit.parameters.empty and "mine failed at" in (fit.folder / "report.html").read_text(
        "utf-8"
    )


def test_each_participant_gets_values_of_their_own(quick_fit):
    rows = [("", "train", "a", "A", np.nan), ("", "train", "b", "B", np.nan)]
    rows += [
        (who, "test", "a", "A", int(i < n)) for who, n in (("007", 9), ("NB", 6)) for i in range(10)
    ]
    data = pd.DataFrame(rows, columns=["participant", "split", "words", "keywords", "human"])
    choice = {"free": {"lapse": [0, 1]}}
    fit = quick_fit(data, {"tally": {}}, choice=choice, each_participant=True, how={"report": True})
    found = fit.participants.set_index("participant")["value"]
    assert dict(found) == pytest.approx({"007": 0.2, "NB": 0.8}, abs=0.01)
    assert fit.parameters["value"][0] == pytest.approx(0.5, abs=0.01)


def own_orders(people=40):
    """Everyone has a word and an object of their own, and guesses as `recall: 1` does."""
    rng, rows = np.random.default_rng(0), ["participant,split,words,keywords,foils,human"]
    for who in range(people):
        rows += [f"p{who},train,w{who}_{i},o{i}|x,," for i in range(8)]
        rows += [f"p{who},test,w{who}_{i},o{i},x,{rng.integers(2)}" for i in range(8)]
    return "\n".join(rows)


def test_a_stochastic_learner_is_not_charged_for_the_noise_of_its_simulations(quick_fit):
    # Its true prediction is 1/2 for each of the 320 answers.
    fit = quick_fit(own_orders(), {"propose-but-verify": {"recall": 1}})
    error = fit.ranking.set_index("learner")["sse"]["propose-but-verify"]
    assert error == pytest.approx(320 / 4, rel=0.01)
    assert abs(error - 80) < fit.record.simulations["propose-but-verify"].noise < 0.8


def test_the_search_is_not_drawn_to_settings_with_less_noise(tmp_path):
    (tmp_path / "t.csv").write_text(own_orders(300))
    learners = {"propose-but-verify": {"free": {"recall": [0, 1]}}}
    scenario = fit_scenario(*read_scenario({"learners": learners}, tmp_path / "t.csv")[:2])
    misfit = Misfit(scenario.candidates[0], people_of(scenario).observations, SQUARED_ERROR, 1, 60)
    calm, noisy = np.zeros(1), np.ones(1)
    assert misfit.total(calm) == 600 and misfit.total(noisy) == pytest.approx(600, rel=0.04)
    assert np.square(misfit.residuals(noisy)).sum() > 650


def test_no_participant_goes_to_a_learner_that_their_shares_cannot_tell(quick_fit):
    rows = ["participant,split,words,keywords,human", *(f",train,w{i},o{i}," for i in range(12))]
    for who, right in (("sure", 12), ("unclear", 7)):
        rows += [f"{who},test,w{i},o{i},{int(i < right)}" for i in range(12)]
    learners = {"tally": {}, "fazly": {"smoothing": 1000}}
    fit = quick_fit("\n".join(rows), learners, each_participant=True, alternatives=2)
    named = fit.participants[fit.participants["best"]]
    assert named[["participant", "learner"]].to_numpy().tolist() == [["sure", "tally"]]
