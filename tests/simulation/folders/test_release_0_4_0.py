"""What release 0.4.0 stored, with the parts of each format that were new in it."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import firstwords as fw
from firstwords.simulation.cli import app

STORED = Path(__file__).parents[2] / "stored"


@pytest.mark.parametrize("table", ["measures", "timecourse", "looks", "turns", "hypotheses"])
def test_a_study_gives_the_tables_that_were_written(table):
    results = fw.load_results(STORED / "results-0.4.0")
    opened = results.turns() if table == "turns" else getattr(results, table)
    written = pd.read_csv(results.folder / f"{table}.csv")
    numbers = written.dropna(axis=1, how="all").select_dtypes("number")
    assert len(written) and list(opened) == list(written)
    pd.testing.assert_frame_equal(opened[list(numbers)].astype(float), numbers.astype(float))


@pytest.mark.parametrize("name", ["fit-0.4.0", "gaze-fit-0.4.0"])
def test_a_fit_gives_the_values_that_were_written(name):
    written = pd.read_csv(STORED / name / "parameters.csv")["value"].tolist()
    assert fw.load_fit(STORED / name).parameters["value"].tolist() == pytest.approx(written)


@pytest.mark.parametrize("name", ["results-0.4.0", "fit-0.4.0", "gaze-fit-0.4.0"])
def test_its_report_can_be_made(name, tmp_path):
    folder = shutil.copytree(STORED / name, tmp_path / "copy")
    assert CliRunner().invoke(app, ["report", str(folder)]).exit_code == 0
    assert "<img" in (folder / "report.html").read_text("utf-8")


def test_a_learner_keeps_the_words_that_its_segmenter_found():
    memory = fw.load_learner(STORED / "learners-0.4.0" / "with-segmenter.npz")
    said = fw.Utterance.from_phonemes("l u k k i t i", vowels="i u")
    assert fw.as_heard(memory, said).words == ("luk", "kiti")
    assert set(memory.keyword_scores(said)) == {"ball", "cat"}


def test_a_learner_keeps_the_codebooks_that_it_grew():
    model = fw.load_scenario(STORED / "results-0.4.0").simulate()
    model.advance()
    situation = model.watches["delta"].probes["vocabulary"].situation
    (question,) = situation.utterances(model.stream.rows[:1])
    stored = fw.load_learner(STORED / "learners-0.4.0" / "with-codebooks.npz")
    expected = model.learners["delta"].memory.keyword_scores(question)
    assert stored.keyword_scores(question) == pytest.approx(expected, abs=0.05)
