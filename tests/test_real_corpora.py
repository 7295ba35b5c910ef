"""Floors on real speech, well under the figures in docs/findings/acorns.md."""

import runpy
from pathlib import Path

import pytest
import yaml

from firstwords.simulation import load_scenario


@pytest.mark.parametrize(
    ("scenario", "corpus", "floor"),
    [("acorns", "caregiver/ten-nouns.csv", 0.6), ("digits", "digits", 0.85)],
)
def test_nmf_learns_real_speech(real_data, quick_run, scenario, corpus, floor):
    changes = {"replicates": 2, "schedules.blocked": None, "probes.0.every": None, "hypotheses": []}
    results = quick_run(load_scenario(scenario, corpus=real_data(corpus), overrides=changes))
    assert (
        results.measures.query("measure == 'accuracy' and group == 'all'")["value"].mean() > floor
    )


def test_the_scorecards_figures_are_those_that_the_script_pools(real_data):
    script = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/metalab.py"))
    effects = yaml.safe_load(script["STUDY"].read_text("utf-8"))["effects"]
    pooled = script["effects"](real_data("infant-studies/metalab.csv"))
    assert [(x["overall"], x["by_age"]) for x in effects] == pooled
