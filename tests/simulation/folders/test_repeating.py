"""A results folder is enough to run its study again, given the same corpus."""

import shutil
import sys

import pytest
import yaml
from typer.testing import CliRunner

from firstwords.simulation import load_results, load_scenario
from firstwords.simulation.cli import app

PLUGIN = """
from pathlib import Path
from firstwords.agents.memories.delta import Delta
import shared_helper

Path("imported").touch()

class Mine(Delta):
    pass
"""


@pytest.fixture
def firstwords(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def invoke(command, status=0):
        arguments = [*command.split(), "--jobs", "1", "--no-report"]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


def test_a_study_runs_again_elsewhere_and_its_code_only_if_trusted(
    firstwords, speech, units_file, tmp_path
):
    lab = tmp_path / "lab"
    lab.mkdir()
    shutil.copy(units_file, lab / "u.csv")
    (lab / "shared_model.py").write_text(PLUGIN)
    (lab / "shared_helper.py").touch()
    (lab / "f.csv").write_text("keyword,a,b,c\nball,1,0,0\ncup,0,1,0\ndog,0,0,1\nshoe,1,1,0")
    scenario = speech(
        corpus={"path": str(lab / "u.csv")},
        learners={"no": {"kind": "shared_model:Mine"}},
        probes=[{"kind": "accuracy", "at": [3]}],
        sweep={"code": {"plain": {}, "t": {"visual.code": "table", "visual.table": "f.csv"}}},
    )
    (lab / "study.yaml").write_text(yaml.safe_dump(scenario))
    firstwords("run lab/study.yaml --out first --set seed=5")
    late = "hypotheses=[{compare: {schedule: [mixed, blocked]}}]"
    arguments = ["run", "lab/study.yaml", "--out", "first", "--set", "seed=5", "--set", late]
    assert not CliRunner().invoke(app, [*arguments, "--jobs", "1", "--no-report"]).exit_code
    assert str(tmp_path) not in (tmp_path / "first/scenario.yaml").read_text()
    assert not list(tmp_path.glob("first/**/u.csv"))

    shutil.rmtree(lab)
    (tmp_path / "imported").unlink()
    del sys.modules["shared_model"], sys.modules["shared_helper"]
    assert "Say where it is with --corpus" in firstwords("run first --out again", 2)
    again = f"run first --out again --corpus {units_file}"
    assert "--trust-plugins" in firstwords(again, 2) and not (tmp_path / "imported").exists()
    assert "Every figure is the same" in firstwords(f"{again} --trust-plugins")
    results = load_results("again")
    assert results.record.name == "study" and results.hypotheses["exploratory"].all()

    (tmp_path / "other.csv").write_text(units_file.read_text() + " 5")
    shown = firstwords("run first --out other --corpus other.csv --trust-plugins", 2)
    assert "content differs" in shown and not (tmp_path / "other").exists()


def test_the_saved_scenario_of_a_trials_file_loads_and_a_change_is_measured(firstwords, tmp_path):
    rows = ["words,keywords,split", *["a b,A|B,train", "a c,A|C,train", "b c,B|C,train"] * 2]
    (tmp_path / "t.csv").write_text("\n".join([*rows, "a,A,test", "b,B,test"]))
    scenario = "replicates: 1\ncorpus: {kind: trials}\nlearners: {ri: }\nschedules: {m: }\n"
    probes = "probes: [{kind: forced-choice, alternatives: 2, rule: proportional}]"
    (tmp_path / "s.yaml").write_text(scenario + probes)
    firstwords("run s.yaml --corpus t.csv --out first")
    assert load_scenario("first/scenario.yaml", corpus="t.csv").points[0].corpus.kind == "trials"
    assert "Every figure is the same" in firstwords("run first --out again")
    assert "rows differ" in firstwords("run first --out lossy --set learners.ri.forgetting=0.5")
    assert "another folder" in firstwords("run first", 2)


def test_a_fit_runs_again(firstwords, tmp_path):
    rows = ["condition,words,keywords,split,human"]
    for name, human in (("x", 0.6), ("y", 0.8)):
        rows += [f"{name},a b,A|B,train,", f"{name},a c,A|C,train,", f"{name},a,A,test,{human}"]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    learners = "learners: {delta: {free: {rate: [0.1, 1]}}}"
    (tmp_path / "f.yaml").write_text(f"corpus: {{path: t.csv}}\nfolds: 2\nstarts: 1\n{learners}")
    firstwords("fit f.yaml --out first")
    assert "Every figure is the same" in firstwords("run first --out again")
