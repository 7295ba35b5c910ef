"""The studies in docs/examples.md run, and show what the page says that they do."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from firstwords.simulation.running import runner

PAGE = (Path(__file__).parents[1] / "docs/examples.md").read_text("utf-8")


@pytest.fixture
def study(tmp_path, monkeypatch, capsys):
    """Run the program under a heading, hold it to any output that is shown, and give its names."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "cores", lambda: 1)
    monkeypatch.setattr(runner, "write_report", lambda *_: None)
    plt.switch_backend("agg")

    def run(heading):
        section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
        blocks = dict(re.findall(r"```(\w+)\n(.*?)```", section, re.S))
        assert "firstwords." not in blocks["python"] and blocks["python"].count("\n") < 65
        names = {"__name__": "__main__"}
        exec(blocks["python"], names)
        if "text" in blocks:
            assert capsys.readouterr().out.split() == blocks["text"].split()
        return names

    yield run
    plt.close("all")


def test_a_chain_keeps_its_common_words_and_loses_rare_ones(study):
    last = study("A chain of generations")["summary"].iloc[-1]
    assert last["commonest"] > 0.85 and 0.4 < last["rarest"] < 0.6


def test_a_sibling_learns_as_well_as_the_child_only_if_it_shares_attention(study):
    curves = study("A sibling who overhears")["curves"]
    assert curves["watching sibling"].equals(curves["child"])
    assert 1 / 12 < curves["busy sibling"].iloc[-1] < 0.5


def test_the_pytorch_learner_learns_and_loads_whole(study):
    pytest.importorskip("torch", reason="needs torch")
    names = study("A PyTorch learner")
    final = names["accuracy"].query("final").groupby("learner")["value"].mean()
    assert final.min() > 0.8 and names["compared"]["ci_low"].iloc[0] > 0
    model = names["model"]
    assert names["tested_again"].equals(model.probe(model.learners["contrastive"].memory))


@pytest.mark.full_size
def test_the_frame_study_goes_from_a_pilot_to_a_figure(study):
    names = study("From a data frame to a figure")
    assert names["results"].runs["replicate"].max() == names["needed"]
    assert names["means"].to_dict() == pytest.approx({"alone": 0.99, "sentences": 0.9}, abs=0.025)
    assert Path("isolation.pdf").read_bytes().startswith(b"%PDF")
