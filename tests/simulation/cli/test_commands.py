import json
import subprocess
import sys

import pytest
import yaml
from filelock import FileLock
from typer.testing import CliRunner

from firstwords import scenarios
from firstwords.simulation import load_scenario
from firstwords.simulation.cli import app


@pytest.fixture
def firstwords(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


def test_list_loads_no_heavy_library():
    code = (
        "import sys; from firstwords.simulation.cli import app; app(['list'], "
        "standalone_mode=False)"
    )
    code += "; assert not {'numpy', 'pandas', 'numba'} & set(sys.modules)"
    listed = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert [line.split()[0] for line in listed.stdout.splitlines()] == list(scenarios.bundled())


def test_new_writes_a_scenario_that_works_where_it_is_and_overwrites_nothing(firstwords):
    firstwords("new", "mine", "--from", "visual-codes")
    assert load_scenario("mine.yaml").points[2].spec.visual.table.exists()
    assert "exists" in firstwords("new", "mine", status=2)


def test_check_shows_the_plan_and_writes_nothing(firstwords, units_file, tmp_path):
    shown = firstwords("check", "acorns", "--corpus", units_file)
    assert all(x in shown for x in ("128 train", "20 runs", "Memory: about", "Disk: about", "ann"))
    assert not list(tmp_path.iterdir())


def test_corpus_gives_counts(firstwords, units_file, tmp_path):
    found = json.loads(firstwords("corpus", units_file, "--json"))
    assert (found["utterances"], len(found["speakers"]), found["keywords"]["dog"]) == (160, 4, 40)
    (tmp_path / "t.txt").write_text("look a zebra\na zebra\n")
    assert json.loads(firstwords("corpus", "t.txt", "--json"))["tokens"] == 5
    shown = firstwords("corpus", "t.txt")
    assert "zebra" not in shown and "1 transcript, 5 tokens" in shown


def test_run_compare_and_report(firstwords, speech, tmp_path):
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(speech()))
    assert "Final accuracy" in firstwords("run", "study.yaml", "--jobs", 1, "--no-report")
    asked = ("compare", "results/study", "--compare", "schedule=mixed,blocked")
    assert "replicates (verdict)" in firstwords(*asked, "--at", 32, "--save", "later.csv")
    assert "exploratory" in (tmp_path / "later.csv").read_text()
    assert "nearest" in firstwords(*asked, "--at", 33, status=2)
    assert "report.html" in firstwords("report", "results/study")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run acorn", "Did you mean 'acorns'"),
        ("run lara", "--corpus"),
        ("run acorns --corpus nowhere", "nowhere: there is no such file"),
        ("run acorns --set replicates", "KEY=VALUE"),
        ("run acorns --set replicate=3", "Did you mean 'replicates'"),
        ("run acorns --set learners.nmf.kind=no.such:Class", "No module named 'no'"),
        ("corpus .", "holds no"),
        ("report .", "not a results folder"),
    ],
)
def test_bad_input_exits_2_with_one_message(firstwords, arguments, message):
    shown = firstwords(*arguments.split(), status=2)
    assert message in shown and shown.count("\n") == 1


def test_report_waits_for_no_lock_and_compare_names_a_damaged_run(firstwords, speech, quick_run):
    folder = quick_run(speech()).folder
    with FileLock(folder / ".lock"):
        assert "another run" in firstwords("report", folder, status=2)
    run = next(folder.glob("runs/*"))
    run.write_bytes(run.read_bytes()[:-100])
    assert run.name in firstwords(
        "compare", folder, "--compare", "schedule=mixed,blocked", status=2
    )


def test_run_says_what_was_left_out_in_any_encoding(speech, units_file, tmp_path):
    scenario = speech(schedules={"łąka": {"utterances": 20}}, learners={"delta": {}})
    scenario["corpus"]["where"] = {"speaker": ["ann", "bob"]}
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(scenario))
    runner = CliRunner(charset="cp1252")
    options = ["--out", str(tmp_path / "out"), "--jobs", "1", "--no-report"]
    shown = runner.invoke(app, ["run", str(tmp_path / "s.yaml"), *options], catch_exceptions=False)
    assert "Left out: 80 " in shown.output
    assert r"\u0142\u0105ka says 20 of the 64 training" in shown.output


def test_power_writes_its_table_and_curve_and_they_go_with_the_pilot(firstwords, speech, tmp_path):
    schedules = {"a": {"utterances": 6}, "b": {"utterances": 9}}
    asked = [{"name": "More", "compare": {"schedule": ["b", "a"]}}]
    scenario = speech(replicates=5, learners={"delta": {}}, schedules=schedules, hypotheses=asked)
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(scenario | {"visual": {"wrong": 0.3}}))
    run = "run", "s.yaml", "--out", "pilot", "--jobs", 1, "--no-report"
    firstwords(*run)
    assert "give a number" in firstwords("power", "pilot", "--effect", "3%", status=2)
    assert "To find a difference of 10 points" in firstwords(
        "power", "pilot", "--effect", "more=0.1"
    )
    assert (tmp_path / "pilot/power.csv").read_text().startswith("name,replicates,power,")
    assert "Of 2 conditions" in firstwords("compare", "pilot", "--best", "schedule")
    assert len(list(tmp_path.glob("pilot/power.*"))) == 3
    firstwords(*run, "--set", "replicates=6")
    assert not list(tmp_path.glob("pilot/power.*"))
