"""Folders that the released commit of 0.3.0 wrote, with copies of a workbook and a table."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from firstwords.simulation import fit, load_fit, load_results, load_scenario
from firstwords.simulation.cli import app

STORED = Path(__file__).parents[2] / "stored"


@pytest.mark.parametrize("table", ["measures", "timecourse"])
def test_a_visit_to_the_lab_gives_the_tables_that_were_written(table):
    results = load_results(STORED / "results-0.3.0")
    written = pd.read_csv(results.folder / f"{table}.csv")
    assert getattr(results, table)["value"].tolist() == pytest.approx(written["value"].tolist())
    assert results.hypotheses["mean_first"].tolist() == [1]


def test_the_study_runs_again_from_the_inputs_that_it_kept(quick_run):
    folder = STORED / "results-0.3.0"
    again = quick_run(load_scenario(folder, corpus=STORED / "synthetic-home.csv"))
    assert again.hypotheses["estimate"].item() > 0.5


def test_its_report_can_be_made(tmp_path):
    folder = shutil.copytree(STORED / "results-0.3.0", tmp_path / "copy")
    assert CliRunner().invoke(app, ["report", str(folder)]).exit_code == 0
    assert "Looks at the target through a trial" in (folder / "report.html").read_text("utf-8")


def test_a_fit_opens_and_is_found_again(tmp_path):
    stored = load_fit(STORED / "fit-0.3.0")
    written = pd.read_csv(stored.folder / "parameters.csv")["value"].tolist()
    assert stored.parameters["value"].tolist() == pytest.approx(written)
    corpus = STORED / "synthetic-trials.csv"
    again = fit(stored.folder, tmp_path / "again", corpus=corpus, jobs=1, report=False)
    assert again.parameters["value"].tolist() == pytest.approx(written, abs=1e-4)
