"""A small run of benchmarks/calibration.py. The bounds allow for its few experiments."""

import importlib
from pathlib import Path

import numpy as np
import pytest

EXPERIMENTS = 60


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "benchmarks")
    return importlib.import_module


@pytest.fixture
def rates(benchmark):
    script = benchmark("calibration")

    def measure(world, effect, tests):
        return script.rates(script.simulate(script.WORLDS[world], effect, tests, EXPERIMENTS, 1))

    return measure


def test_no_test_finds_much_in_a_true_null(rates):
    assert rates("shared", 0, ["area", "time"])["rejects"].max() <= 12


@pytest.mark.parametrize(("world", "level"), [("words", "words"), ("talkers", "speakers")])
def test_an_effect_that_varies_misleads_the_replicates_but_not_its_own_level(rates, world, level):
    rejects = rates(world, 0, ["point"])["rejects"]
    assert rejects["replicates", "point"] > 20
    assert rejects[level, "point"] <= 12


def test_a_planted_effect_is_found_covered_and_not_called_equivalent(rates):
    found = rates("shared", 0.1, ["point"])
    assert found["rejects"].min() >= 75
    assert found["misses"].max() <= 12
    assert found["equivalent"].max() <= 12


def test_at_ceiling_a_gap_is_seldom_called_smaller_than_it_is(rates):
    found = rates("at ceiling, uneven runs", 0.05, ["point"])
    assert found["falsely equivalent"].max() <= 12


def test_slopes_that_vary_by_item_mislead_the_replicates_but_not_the_items(benchmark):
    planning = benchmark("calibration_planning")
    world = planning.World(item=1.5, replicates=100, replicate=0, accuracy=(0.6, 0.6))
    rng = np.random.default_rng(0)
    studies = [planning.of_trend(world, "uniform", [0], rng)[0] for _ in range(20)]
    findings = [planning.found(study, trend="x") for study in studies]
    assert sum(finding.holds_over("replicates") for finding in findings) >= 7
    assert sum(finding.holds_over("items") for finding in findings) <= 3
