"""Every bundled scenario runs, and draws its report. Only its size is cut."""

import pytest

from firstwords import scenarios
from firstwords.simulation import load_scenario

TEXT = {"corpus": {"kind": "synthetic-text", "tokens": 6000, "transcripts": 4}}
SMALLER = {
    **dict.fromkeys(["lara", "lara-order", "isa-grid", "words", "word-learners"], TEXT),
    "nmf-vs-isa": {"corpus.tokens": 4000},
    "inside": {"learners.sharp": None, "probes.clusters.every": 20},
}


@pytest.mark.parametrize("name", scenarios.bundled())
def test_it_runs_and_reports(name, quick_run, tmp_path, tone):
    changes, corpus = {"replicates": 1, **SMALLER.get(name, {})}, None
    if name == "digits":
        corpus = tmp_path / "digits"
        corpus.mkdir()
        for i in range(40):
            tone(corpus / f"{i % 2}_s{i % 4 // 2}_{i}.wav", i)
    results = quick_run(load_scenario(name, corpus=corpus, overrides=changes), report=True)
    page = (results.folder / "report.html").read_text("utf-8")
    assert page.count("<img") == len(list(results.folder.glob("figures/*.pdf"))) > 1
    assert ("on synthetic data" in page) == (name != "digits")
    assert "in the paper<" not in page  # none of these is Lara
    assert not any("Not tested" in x for x in results.hypotheses.get("verdict", []))
