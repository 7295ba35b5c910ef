import re
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from firstwords.simulation import InputError, fit, load_fit, load_scenario, run
from firstwords.simulation.cli import app

TALLY = {"tally": {"free": {"forgetting": [0, 0.4]}}}


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)))


def test_the_bundled_scenario_fits_reports_and_reports_again(tmp_path):
    smaller = ["folds=0", "replicates=1", "starts=1", "choice.free.exponent=null"]
    smaller += [
        f"learners.{x}=null" for x in ("delta", "pursuit", "fazly", "kachergis", "competition")
    ]
    done = command(
        "fit", "cross-situational", "--out", tmp_path, "--jobs=1", *(f"--set={x}" for x in smaller)
    )
    assert done.exit_code == 0 and "synthetic trials" in done.output
    assert list(load_fit(tmp_path).predictions["human"][:5]) == [0.88, 0.76, 0.528, 0.568, 0.609]
    assert len(load_scenario(tmp_path / "fitted.yaml").points) == 5
    page = (tmp_path / "report.html").read_text("utf-8")
    (tmp_path / "report.html").unlink()
    assert command("report", tmp_path).exit_code == 0
    assert (tmp_path / "report.html").read_text("utf-8") == page and page.count("<img") == 2
    assert "Searches: 42." in command("check", "cross-situational").output
    assert "its command is `firstwords fit`" in command("run", "cross-situational").output


def test_fitted_values_go_into_a_scenario_and_no_run_takes_the_folder(quick_fit, experiment):
    done = quick_fit(experiment, TALLY)
    learners = {"mine": {"kind": "tally", "fitted": done.folder}}
    scenario = load_scenario(
        "yu-smith", overrides={"learners": learners, "replicates": 1, "sweep": None}
    )
    assert scenario.points[0].learners["mine"].options.forgetting == pytest.approx(
        done.parameters["value"][0]
    )
    with pytest.raises(InputError, match="holds the results of `firstwords fit`"):
        run(scenario, done.folder, overwrite=True)
    with pytest.raises(InputError, match="has no learner 'nmf'"):
        load_scenario("yu-smith", overrides={"learners.nmf.fitted": done.folder})


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (
            "{tally: {free: {forgetting: [0.3, 0.1]}}}",
            "line 2: learners.tally.free.forgetting: the lower",
        ),
        ("{tally: {free: {forgetting: [0, 2]}}}", "line 2: .*cannot be 2: it must be less"),
        ("{tally: {free: {forgeting: [0, 0.1]}}}", "line 2: .*Did you mean 'forgetting'"),
        ("{tally: {forgetting: 0, free: {forgetting: [0, 0.1]}}}", "line 2: .*also given a value"),
        ("{tally: }\nchoice: {free: {lapse: [1, 0]}}", "line 3: choice.free.lapse: the lower"),
        (
            "{tally: }\nfolds: 5",
            "line 3: folds is 5, but .*t.csv has results for only 4 conditions",
        ),
        ("{tally: }\nfolds: 2\neach_participant: true", "line 4: each_participant needs"),
    ],
)
def test_a_bad_setting_is_named_by_its_line(tmp_path, experiment, lines, cause):
    experiment.to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "s.yaml").write_text(f"corpus: {{path: t.csv}}\nlearners: {lines}")
    with pytest.raises(InputError, match=f"s.yaml, {cause}"):
        fit(tmp_path / "s.yaml", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_manuals_example_runs_and_jobs_change_nothing(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/people.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.S))
    monkeypatch.chdir(tmp_path)
    Path("trials.csv").write_text(blocks["csv"])
    Path("mine.yaml").write_text(blocks["yaml"] + "starts: 1")
    names = {}
    exec(blocks["python"], names)
    parallel = fit("mine.yaml", "parallel", jobs=2, report=False)
    pd.testing.assert_frame_equal(parallel.predictions, names["predictions"])
    assert len(parallel.predictions) == 9
