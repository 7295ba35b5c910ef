"""Floors on real speech, well under the figures in docs/findings/acorns.md."""

import runpy
from pathlib import Path

import pandas as pd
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


def test_each_of_metalabs_rows_gets_the_sign_of_its_own_means():
    signed = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/metalab.py"))["signed"]
    rows = [
        ("switch", "group_means_two", 6, 8, -0.5, 0.5),  # longer looks at the switch
        ("switch", "d_two", None, None, 0.5, 0.5),
        ("switch", "group_means_two", 8, 6, 0.5, -0.5),
        ("mispronunciation", "group_means_two", 0.5, 0.7, -1, 1),  # before naming, and after
        ("mispronunciation", "group_means_one", 0.7, 0.5, 1, 1),  # after naming, and chance
        ("statistical", "t_two", None, None, -0.2, 0.2),
        ("segmentation", "t_two", 7, 8, 0.3, -0.3),
    ]
    table = pd.DataFrame(rows, columns=["dataset", "es_method", "x_1", "x_2", "g", "right"])
    assert signed(table)["g"].tolist() == table["right"].tolist()
