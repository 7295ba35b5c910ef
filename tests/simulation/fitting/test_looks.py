"""Fitting the gaze to a lab's pilot."""

import numpy as np
import pandas as pd
import pytest

import firstwords as fw
from firstwords.agents.infants.experiments import LookingExperiment
from firstwords.agents.infants.gaze import knowing
from firstwords.agents.infants.looks import AOI, TIMES

TRUE = {"rate": 1.0, "pull": 1.4, "delay": 0.3}
FREE = {
    "folds": 2,
    "starts": 1,
    "gaze": {"free": {name: [0.1, 2.5 - (name == "delay") * 1.5] for name in TRUE}},
}


def pilot(infants, trials=16):
    rng = np.random.default_rng(0)
    experiment = LookingExperiment(gaze=fw.Gaze(**TRUE), trials=trials)
    traits = rng.normal(size=(infants, 2))
    looks = experiment.sessions(knowing()[None], np.zeros(1), 18, traits, rng).looks
    infant, trial, moment = np.indices(looks.shape).reshape(3, -1)
    columns = {
        "administration_id": infant + 1,
        "trial_id": trial + 1,
        "age": 18.0,
        "t_norm": (1000 * TIMES[moment]).round(),
        "aoi": np.array(AOI)[looks.ravel()],
    }
    return pd.DataFrame(columns)


def fit(table, folder, **options):
    table.to_csv(folder / "looks.csv", index=False)
    options = {"jobs": 1, "report": False, "progress": False} | options
    return fw.fit(FREE, folder / "fit", corpus=folder / "looks.csv", **options)


def test_a_fit_recovers_the_gaze_and_a_probe_takes_it(tmp_path, quick_run, page_faults):
    fitted = fit(pilot(120), tmp_path, report=True)
    assert not page_faults(fitted)
    values = fitted.parameters.set_index("parameter")["value"]
    assert values.to_dict() == pytest.approx(TRUE, rel=0.2)
    assert fw.load_fit(fitted.folder).ranking["learner"].tolist() == ["gaze", "defaults"]

    (tmp_path / "home.csv").write_text("words,keywords,split\nball,ball,train\ncup,cup,train")
    (tmp_path / "lab.csv").write_text("phase,condition,words,keywords,foils\ntest,a,ball,ball,cup")
    probe = {"kind": "looking", "stimuli": str(tmp_path / "lab.csv"), "months": 18}
    scenario = {
        "replicates": 2,
        "corpus": {"path": str(tmp_path / "home.csv")},
        "learners": {"tally": {}},
        "schedules": {"home": {}},
        "probes": [probe | {"fitted": str(fitted.folder), "gaze": {"delay": 0.9}}],
    }
    results = quick_run(scenario)
    gaze = results.record.scenario.probes[0]["gaze"]
    assert (gaze["pull"], gaze["delay"]) == (pytest.approx(values["pull"], rel=1e-3), 0.9)
    assert "Peekbank" not in (results.folder / "methods.md").read_text()


def test_the_order_of_rows_and_a_finer_grid_change_nothing(tmp_path):
    table = pilot(10, 4)
    between = table.assign(t_norm=table["t_norm"] + 20, aoi="other")
    finer = pd.concat([table, between]).sample(frac=1, random_state=0)
    first = fit(table, tmp_path).parameters
    pd.testing.assert_frame_equal(fit(finer, tmp_path, overwrite=True).parameters, first)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (
            lambda rows: rows.replace({"aoi": {"distractor": "left"}}),
            r"'aoi' must hold(.|\n)*'left'",
        ),
        (lambda rows: rows.assign(t_norm=rows["t_norm"] / 1000), "seems to be in seconds"),
        (lambda rows: rows.assign(age=540), "outside the calibrated range"),
        (lambda rows: rows.assign(aoi="missing"), "no trial survives"),
        (lambda rows: rows.assign(trial_id=1), "a moment of a trial comes twice"),
        (lambda rows: rows[rows["t_norm"] % 100 == 0], "more than 50 ms apart"),
        (lambda rows: rows[rows["t_norm"] < 1000], "It must run at least"),
        (lambda rows: rows[rows["administration_id"] < 3], "a fit needs 5"),
    ],
)
def test_a_pilot_that_cannot_be_fitted_is_refused(tmp_path, spoil, cause):
    with pytest.raises(fw.InputError, match=cause):
        fit(spoil(pilot(6, 4)), tmp_path)
