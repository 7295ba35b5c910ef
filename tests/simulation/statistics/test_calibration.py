"""A small run of benchmarks/calibration.py. The bounds allow for its few experiments."""

import importlib
import runpy
from pathlib import Path

import numpy as np
import pytest

EXPERIMENTS = 60


@pytest.fixture(scope="module")
def rates():
    script = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "calibration.py"))

    def measure(world, effect, tests):
        rows = script["simulate"](script["WORLDS"][world], effect, tests, EXPERIMENTS, 1)
        return script["rates"](rows)

    return measure


def test_no_test_finds_much_in_a_true_null(rates):
    assert rates("shared", 0, ["area", "time", "curve"])["rejects"].max() <= 12


def test_talker_variance_misleads_the_replicates_but_not_the_speakers(rates):
    rejects = rates("talkers", 0, ["point"])["rejects"]
    assert rejects["replicates", "point"] > 25
    assert rejects["speakers", "point"] <= 12


def test_a_planted_effect_is_found_covered_and_not_called_equivalent(rates):
    found = rates("shared", 0.1, ["point"])
    assert found["rejects"].min() >= 75
    assert found["misses"].max() <= 12
    assert found["equivalent"].max() <= 12


def test_at_ceiling_a_gap_is_seldom_called_smaller_than_it_is(rates):
    found = rates("at ceiling, uneven runs", 0.05, ["point"])
    assert found["falsely equivalent"].max() <= 7


@pytest.fixture
def planning(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    return importlib.import_module("calibration_planning")


def test_slopes_that_vary_by_item_mislead_the_replicates_but_not_the_items(planning):
    world = planning.World(item=1.5, replicates=100, replicate=0, accuracy=(0.6, 0.6))
    rng = np.random.default_rng(0)
    drawn = (planning.of_trend(world, "uniform", 0, rng)[0] for _ in range(30))
    p = [[x.difference.p for x in planning.found(y, trend="x").levels] for y in drawn]
    replicates, items, _ = (np.array(p) < 0.05).sum(axis=0)
    assert replicates >= 10 and items <= 4
