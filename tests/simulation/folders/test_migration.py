"""What earlier releases stored opens whole."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from firstwords.simulation import InputError, compare, fit, load_fit, load_results, load_scenario
from firstwords.simulation.cli import app
from firstwords.simulation.folders.record import FitRecord, RunRecord
from firstwords.simulation.results.runfile import pack
from firstwords.simulation.scenario.published import Study

STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture
def copy(tmp_path):
    return lambda name, *lost: shutil.copytree(
        STORED / name, tmp_path / name, ignore=shutil.ignore_patterns(*lost)
    )


def assert_as_stored(table, file):
    text = list(table.select_dtypes(exclude=["number", bool]))
    stored = pd.read_csv(file, dtype=dict.fromkeys(text, str)).fillna(dict.fromkeys(text, ""))
    later = list({"ci_low", "ci_high", "best"} & set(table) - set(stored))
    assert table[later].isna().all(axis=None)
    table = table.drop(columns=later)
    pd.testing.assert_frame_equal(table, stored, check_dtype=False)


@pytest.mark.parametrize("name", ["results-format-1", "results-format-2", "results-format-3"])
def test_stored_runs_give_the_tables_that_were_written(name):
    results = load_results(STORED / name)
    assert_as_stored(results.hypotheses, STORED / name / "hypotheses.csv")
    assert_as_stored(results.measures, STORED / name / "measures.csv")
    assert results.record.quantity("accuracy", "accuracy").percent
    assert len(results.order()) == results.runs["utterances"].sum() > 0
    assert len(results.responses()) == 2 * len(pd.read_csv(STORED / name / "responses.csv"))
    asked = compare(results, **results.record.scenario.hypotheses[0])
    assert asked["estimate"][0] == pytest.approx(results.hypotheses["estimate"][0])


def test_the_formats_that_we_write_have_stored_samples():
    assert load_results(STORED / f"results-format-{RunRecord.FORMAT}").record.runs
    assert load_fit(STORED / f"fit-format-{FitRecord.FORMAT}").record.searches


def test_stored_runs_keep_their_draws_and_lexicons():
    results = load_results(STORED / "results-format-3-drawn")
    for table in ("measures", "hypotheses", "lexicon"):
        assert_as_stored(getattr(results, table), results.folder / f"{table}.csv")


@pytest.mark.parametrize("name", ["results-format-2", "results-format-3"])
def test_stored_runs_keep_their_turns_and_run_again(name, quick_run):
    assert len(load_results(STORED / name).turns()) == 4 * 12
    assert_as_stored(quick_run(STORED / name).measures, STORED / name / "measures.csv")


@pytest.mark.parametrize("name", ["fit-format-1", "fit-format-2", "fit-format-3"])
def test_a_stored_fit_gives_the_tables_that_were_written(name):
    opened = load_fit(STORED / name)
    assert_as_stored(opened.ranking, STORED / name / "fit.csv")
    for table in ("predictions", "parameters", "participants"):
        assert_as_stored(getattr(opened, table), STORED / name / f"{table}.csv")
    learners = {"guesser": {"fitted": STORED / name}}
    point = load_scenario("yu-smith", overrides={"learners": learners}).points[0]
    assert point.extras["guesser"].choice.lapse == opened.parameters["value"].iloc[-1]
    assert "choice.lapse" in point.extras["guesser"].fitted_to.values


def test_an_old_fit_names_its_winner_whatever_was_done_to_its_ranking(copy):
    folder = copy("fit-format-1")
    (folder / "fit.csv").write_text("sorted, and then ruined")
    assert list(load_fit(folder).ranking["learner"]) == ["tally", "mean-only", "guesser"]
    (folder / "parameters.csv").write_text("learner")
    with pytest.raises(InputError, match="parameters.csv is missing or damaged"):
        load_fit(folder).parameters  # noqa: B018


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("results-format-1", ["firstwords 0.1.0", "32 training", "columns | 12", "only partly"]),
        ("results-format-2", ["firstwords 0.2.0", "yoked control", "one thing, at random"]),
        ("fit-format-1", ["| synthetic-trials.csv |", "| 1 | fitted, between 0 and 0.8 |"]),
    ],
)
def test_an_old_folder_gets_todays_report_and_methods(copy, name, facts):
    folder = copy(name)
    tables = {x: x.read_bytes() for x in [*folder.glob("*.csv"), *folder.glob("*.json")]}
    assert CliRunner().invoke(app, ["report", str(folder)]).exit_code == 0
    said, page = ((folder / x).read_text("utf-8") for x in ("methods.md", "report.html"))
    assert all(fact in said for fact in facts) and "/data/" not in said + page
    assert all(x.read_bytes() == content for x, content in tables.items())


@pytest.mark.parametrize("lost", ["nothing", ".*"])
@pytest.mark.parametrize("name", ["results-format-1", "results-format-2"])
def test_replacing_old_runs_keeps_an_edit_and_leaves_nothing_stale(
    copy, speech, quick_run, name, lost
):
    folder = copy(name, lost)
    old = list(folder.glob("runs/*"))
    (folder / "hypotheses.csv").write_text("my notes")
    with pytest.raises(InputError, match="--overwrite"):
        quick_run(speech(), folder)
    quick_run(speech(learners={"delta": {}}), folder, overwrite=True)
    assert (folder / "kept-1-hypotheses.csv").read_text() == "my notes"
    stale = [
        *old,
        *(folder / x for x in ("hypotheses.csv", "turns.csv", ".places.json", ".written")),
    ]
    assert not any(x.exists() for x in stale)


@pytest.mark.parametrize("lost", ["nothing", ".*"])
def test_an_old_fit_can_be_repeated_and_replaced(copy, tmp_path, lost):
    folder, how = copy("fit-format-1", lost), {"jobs": 1, "report": False}
    how["corpus"] = STORED / "synthetic-trials.csv"
    again = fit(folder, tmp_path / "again", **how)
    # The stochastic learner is simulated as it is today.
    now, then = (
        x.ranking.query("learner != 'guesser'").iloc[:, :6] for x in (again, load_fit(folder))
    )
    pd.testing.assert_frame_equal(now, then, check_exact=False, atol=1e-4)
    (folder / "fit.csv").write_text("my notes")
    assert fit(folder / "scenario.yaml", folder, overwrite=True, **how).record.format == 3
    assert (folder / "kept-1-fit.csv").read_text() == "my notes"


def test_an_old_fits_learners_are_called_fitted_when_they_are_run(copy, quick_run):
    changes = {"corpus.path": STORED / "synthetic-trials.csv", "replicates": 1}
    ran = quick_run(load_scenario(copy("fit-format-1") / "fitted.yaml", overrides=changes))
    said = (ran.folder / "methods.md").read_text("utf-8")
    assert "the values of forgetting and choice.lapse were fitted to synthetic-trials.csv" in said
    assert "/data/study" not in (ran.folder / "run.json").read_text("utf-8")


def test_learners_of_an_old_fit_keep_the_model_that_was_fitted(copy):
    folder = copy("fit-format-2")
    for file in (folder / "fitted.yaml", folder / "fit.json"):
        file.write_text(
            file.read_text("utf-8")
            .replace("kind: tally", "kind: fazly")
            .replace('"kind": "tally"', '"kind": "fazly"'),
            "utf-8",
        )
    learners = {name: {"fitted": folder} for name in ("tally", "guesser")}
    point = load_scenario("yu-smith", overrides={"learners": learners}).points[0]
    assert not point.learners["tally"].options.dummy_word
    assert load_fit(folder).record.scenario.learners["tally"]["alignment_smoothing"] == 0
    assert point.extras["guesser"].fitted_to.data.endswith("an earlier version of the model")


@pytest.mark.parametrize(
    ("corpus", "group", "titles"),
    [
        ("synthetic-speech", "all", []),
        ("synthetic-speech", "new, same sex", ["Houston and Jusczyk's infants (2000)"]),
        ("trials", "all", ["Yu and Smith's adults (2007)"]),
    ],
)
def test_the_first_format_is_set_beside_the_studies_that_fit_it(copy, corpus, group, titles):
    folder = copy("results-format-1")
    record = json.loads((folder / "run.json").read_bytes())
    record["scenario"]["corpus"]["kind"] = corpus
    (folder / "run.json").write_text(json.dumps(record))
    measure = (32, "utterances", True, 32, 99, "accuracy", "accuracy", "talker", group, 0.5)
    for file in folder.glob("runs/*.npz"):
        file.write_bytes(pack([measure], {}))
    published = load_results(folder).record.scenario.published
    assert [study["title"] for study in published] == titles


def test_the_published_studies_of_release_0_3_0_are_still_studies(copy):
    folder = copy("results-0.3.0")
    record = json.loads((folder / "run.json").read_bytes())
    study = {"title": "Mine", "if_matched": False, "figures": [{"label": "all", "value": 0.5}]}
    record["scenario"]["published"] = [study]
    (folder / "run.json").write_text(json.dumps(record))
    (opened,) = load_results(folder).record.scenario.published
    assert Study.model_validate(opened).title == "Mine"
