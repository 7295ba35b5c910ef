"""The parts of calibration.py that check `trend`, `best` and `power`.

In a trend, an item's, a word's or a talker's own effect grows with the factor. Among many
schedules, each has effects of its own.
"""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from calibration import VARIED, experiment
from calibration_worlds import (
    FIXED,
    HeldResults,
    HeldRun,
    Panel,
    Truth,
    World,
    held_results,
    held_run,
    item_labels,
    luck_of,
)

from firstwords import run
from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.folders.results import Results
from firstwords.simulation.statistics.families import family
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.power import Power
from firstwords.simulation.statistics.registry import hypothesis_of

WORLDS = {
    "shared": World(),
    "items": World(item=0.5),
    "words": World(word=0.3),
    "talkers": VARIED,
}
SWEEP = np.array([0, 0.1, 0.3, 1])
DRAWS = {"uniform": lambda share: share, "skewed": lambda share: (100**share - 1) / 99}
Study = Callable[[int], Results]  # from a number of replicates


def held(runs: list[dict], answers: dict[str, np.ndarray], dev_voices: bool = False) -> Results:
    """`answers` has 1 x runs x talkers x items for each split."""
    labels = {
        split: {name: each.ravel() for name, each in item_labels(False, split, dev_voices).items()}
        for split in answers
    }
    files = [
        held_run({split: own[:, i].reshape(1, -1) for split, own in answers.items()}, labels)
        for i in range(len(runs))
    ]
    return held_results(runs, files, tuple(answers))


def of_trend(
    world: World, design: str, slopes: list[float], rng: np.random.Generator, fans: bool = False
) -> tuple[Results, Truth]:
    """There is a schedule for each slope, and the truth is the first less any second.

    If it `fans`, replicates differ more where the factor is high. A second draw has no effect.
    """
    count = world.replicates
    if design == "sweep":
        grid = SWEEP
        values = np.repeat(SWEEP, count)
        replicates = np.tile(np.arange(count), len(SWEEP))
        settings = [{"x": f"{value:g}"} for value in values]
    else:
        grid = DRAWS[design]((np.arange(50) + 0.5) / 50)
        values = DRAWS[design](rng.random(count))
        replicates = np.arange(count)
        settings = [{"drawn_values": {"x": value, "y": rng.random()}} for value in values.tolist()]
    panel = Panel(world, len(slopes), rng)

    def cases(values: np.ndarray, schedule: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        accuracy = world.accuracy[0] + slopes[schedule] * values[None]
        loading = np.outer(2 * values - 1, np.eye(len(slopes))[schedule])
        return accuracy, loading, world.replicate + 0.6 * values * fans

    spread = np.tile(cases(values, 0)[2], len(slopes))
    luck = luck_of(np.tile(replicates, len(slopes)), spread, rng).reshape(len(slopes), -1)
    runs = []
    answers = []
    truth = dict.fromkeys(FIXED, 0)
    for schedule, sign in zip(range(len(slopes)), [1, -1], strict=False):
        for own, replicate in zip(settings, replicates.tolist(), strict=True):
            runs.append({**own, "schedule": str(schedule), "replicate": replicate + 1})
        answers.append(panel.answers(*cases(values, schedule), luck[schedule]))
        for level, chance in panel.chances(*cases(grid, schedule)).items():
            truth[level] += sign * np.polyfit(grid, chance[0].mean(axis=(1, 2)), 1)[0]
    return held(runs, {"test": np.concatenate(answers, axis=1)}), truth


def of_schedules(
    world: World, gains: np.ndarray, rng: np.random.Generator, dev: str = ""
) -> tuple[Results, Truth]:
    """The schedules are called by their numbers. `dev` has new `items`, or new `voices` too."""
    size = len(gains)
    panels = {"test": Panel(world, size, rng)}
    if dev:
        panels["dev"] = Panel(world, size, rng)
        panels["dev"].effects[1] = panels["test"].effects[1]
    if dev == "items":
        panels["dev"].effects[0] = panels["test"].effects[0]
    accuracy = world.accuracy[0] + gains[None]
    loading = np.eye(size)
    spread = np.full(size, world.replicate)
    schedule, replicate = np.indices((size, world.replicates)).reshape(2, -1)
    luck = luck_of(replicate, spread[schedule], rng)
    runs = [
        {"schedule": str(own), "replicate": number + 1}
        for own, number in zip(schedule.tolist(), replicate.tolist(), strict=True)
    ]
    answers = {
        split: panel.answers(accuracy[:, schedule], loading[schedule], spread[schedule], luck)
        for split, panel in panels.items()
    }
    chances = panels["test"].chances(accuracy, loading, spread)
    truth = {level: chance[0].mean(axis=(1, 2)) for level, chance in chances.items()}
    return held(runs, answers, dev == "voices"), truth


def found(results: Results, **asked: object) -> Finding:
    return family(results, [hypothesis_of(asked)])[0][0]


def judged(finding: Finding, truth: Truth) -> dict[tuple[str, str], bool]:
    marks = {}
    for name, level in zip(FIXED, finding.levels, strict=True):
        test = level.difference
        marks["significant", name] = test.holds
        marks["lead", name] = test.holds and finding.estimate > 0
        marks["misses", name] = test.low > truth[name] or truth[name] > test.high
    return marks


def percentages(experiment: Callable[[], dict], count: int) -> pd.Series:
    return 100 * pd.concat([pd.Series(experiment()) for _ in range(count)], axis=1).mean(axis=1)


def trend_rates(world: World, design: str, fans: bool, differ: bool, count: int, seed: int) -> dict:
    """Of one trend or, if they are to `differ`, of the difference between two."""
    rng = rng_for(seed, repr(world), design, fans, differ)
    asked = {"trend": "x", "compare": {"schedule": ["0", "1"]} if differ else {}}

    def rates(slope: float) -> pd.Series:
        def once() -> dict:
            slopes = [slope - 0.1, -0.1] if differ else [slope]
            results, truth = of_trend(world, design, slopes, rng, fans)
            return judged(found(results, **asked), truth)

        return percentages(once, count)

    null = rates(0)
    planted = rates(-0.2)
    return {
        **{f"null rejected: {level}": null["significant", level] for level in world.nulls},
        **{f"misses: {level}": planted["misses", level] for level in FIXED},
        "finds it": planted["significant", "replicates"],
    }


def _trends(designs: list[tuple[str, int]], differ: bool, count: int, seed: int) -> pd.DataFrame:
    worlds = {name: replace(world, accuracy=(0.7, 0.7)) for name, world in WORLDS.items()}
    worlds |= {"ceiling": World(accuracy=(0.98, 0.98)), "fans out": worlds["shared"]}
    rows = {}
    for design, replicates in designs:
        for name, world in worlds.items():
            world = replace(world, replicates=replicates)
            fans = name == "fans out"
            rows[design, replicates, name] = trend_rates(world, design, fans, differ, count, seed)
    return pd.DataFrame(rows).T


def trend(count: int, seed: int) -> pd.DataFrame:
    designs = [("sweep", 10), ("uniform", 12), ("uniform", 60), ("skewed", 60)]
    return _trends(designs, False, count, seed)


def two_trends(count: int, seed: int) -> pd.DataFrame:
    return _trends([("sweep", 10), ("uniform", 30)], True, count, seed)


def best_rates(world: World, dev: str, against: bool, count: int, seed: int) -> dict:
    rng = rng_for(seed, repr(world), dev, against)
    baseline = {"schedule": "0"} if against else {}

    def rates(gain: float) -> pd.Series:
        def once() -> dict:
            results, truth = of_schedules(world, gain * (np.arange(12) == 7), rng, dev)
            finding = found(results, best="schedule", against=baseline)
            chosen = int(finding.chosen.name)
            other = int(finding.other.name)
            leads = {level: means[chosen] - means[other] for level, means in truth.items()}
            is_told = len(finding.rest) > len(finding.rivals)
            return judged(finding, leads) | {("picked", ""): chosen == 7, ("told", ""): is_told}

        return percentages(once, count)

    null = rates(0)
    planted = rates(0.05)
    return {
        **{f"lead claimed: {level}": null["lead", level] for level in world.nulls},
        **({} if world.talker else {"a rival told apart": null["told", ""]}),
        **{f"misses: {level}": planted["misses", level] for level in FIXED},
        "picks the winner": planted["picked", ""],
    }


def best(count: int, seed: int) -> pd.DataFrame:
    cases = [
        ("shared", "", True),
        ("shared", "", False),
        ("shared", "items", True),
        ("items", "", True),
        ("items", "items", True),
        ("talkers", "items", True),
        ("talkers", "voices", True),
    ]
    rows = {}
    for name, dev, against in cases:
        world = replace(WORLDS[name], accuracy=(0.7, 0.7))
        label = name, f"dev: {dev or 'none'}", "baseline" if against else "runner-up"
        rows[label] = best_rates(world, dev, against, count, seed)
    return pd.DataFrame(rows).T


def power_rates(
    study: Study, asked: dict, effect: float, level: str, pilot: int, count: int
) -> dict:
    """Each experiment has a pilot and, if that gives a plan, a new study of the planned size."""
    sizes = []
    successes = []
    for _ in range(count):
        finding = found(study(pilot), **asked)
        power = Power(finding, finding.level(level), effect, family=1)
        plan = (power.for_equivalence() if "margin" in asked else power).plan
        if plan is None or plan > 500:
            continue
        finding = found(study(plan), **asked)
        tests = finding.level(level)
        is_found = tests.difference.holds and finding.estimate > 0
        successes.append(tests.equivalence.holds if "margin" in asked else is_found)
        sizes.append(plan)
    return {
        "gives a plan": 100 * len(sizes) / count,
        "median plan": np.median(sizes),
        "finds it": 100 * np.mean(successes),
    }


def power(count: int, seed: int) -> pd.DataFrame:
    rng = rng_for(seed, "power")

    def gains(*gains: float, accuracy: float = 0.6, item: float = 0) -> Study:
        world = World(accuracy=(accuracy, accuracy), item=item)
        return lambda size: of_schedules(replace(world, replicates=size), np.array(gains), rng)[0]

    def slope(design: str, slope: float) -> Study:
        world = World(accuracy=(0.6, 0.6))
        return lambda size: of_trend(replace(world, replicates=size), design, [slope], rng)[0]

    def curves(effect: float, groups: bool = False) -> Study:
        return lambda size: experiment(World(replicates=size, groups=groups), effect, rng)[0]

    two = {"compare": {"schedule": ["1", "0"]}}
    whole = {"compare": {"schedule": ["first", "second"]}, "over": "curve"}
    groups = {"compare": {"group": ["first", "second"]}, "at": 120}
    leading = {"best": "schedule", "against": {"schedule": "0"}}
    simulated, gap = _simulated(rng, seed)
    cases = {
        ("contrast", "replicates", 5): (gains(0, 0.04), two, 0.04),
        ("contrast", "replicates", 10): (gains(0, 0.04), two, 0.04),
        ("contrast", "replicates", 30): (gains(0, 0.04), two, 0.04),
        ("contrast", "items", 10): (gains(0, 0.06, item=0.25), two, 0.06),
        ("contrast", "words", 10): (gains(0, 0.06, item=0.25), two, 0.06),
        ("contrast", "speakers", 10): (gains(0, 0.06, item=0.25), two, 0.06),
        ("groups", "items", 10): (curves(0.13, groups=True), groups, 0.13),
        ("curve", "replicates", 10): (curves(0.05), whole, 0.05),
        ("curve, large gap", "replicates", 10): (curves(0.25), whole, 0.25),
        ("near ceiling", "replicates", 10): (gains(0, 0.02, accuracy=0.96), two, 0.02),
        ("equivalence", "replicates", 10): (gains(0, 0), two | {"margin": 0.05}, 0.05),
        ("equivalence near ceiling", "replicates", 10): (
            gains(0, 0, accuracy=0.97),
            two | {"margin": 0.02},
            0.02,
        ),
        ("trend, swept", "replicates", 10): (slope("sweep", 0.04), {"trend": "x"}, 0.04),
        ("trend, drawn", "replicates", 20): (slope("uniform", 0.12), {"trend": "x"}, 0.12),
        ("best of six", "replicates", 10): (gains(0, 0, 0.06, 0, 0, 0), leading, 0.06),
        ("simulated learners", "replicates", 10): (simulated, two, gap),
    }
    rows = {key: power_rates(*case, *key[1:], count) for key, case in cases.items()}
    return pd.DataFrame(rows).T


def _simulated(rng: np.random.Generator, seed: int) -> tuple[Study, float]:
    """Studies resampled from 500 replicates of `pursuit`, and the difference over all those."""
    scenario = {
        "seed": seed,
        "replicates": 500,
        "corpus": {"kind": "trials", "words": 30, "per_trial": 3, "repetitions": 10},
        "learners": {"pursuit": {}},
        "schedules": {"0": {"utterances": 50}, "1": {"utterances": 60}},
        "probes": [{"kind": "accuracy"}],
    }
    with tempfile.TemporaryDirectory() as out:
        results = run(scenario, out, report=False, progress=False)
        files = {key: HeldRun(results.file(key).arrays("")) for key in results.runs["key"]}
    means = pd.Series([file.held["measures/value"][0] for file in files.values()])
    gap = means.groupby(results.runs["schedule"]).mean().diff().iloc[1]

    def study(size: int) -> Results:
        runs = [
            facts.model_copy(update={"replicate": new})
            for new, old in enumerate(rng.integers(500, size=size).tolist(), 1)
            for facts in results.record.runs[2 * old : 2 * old + 2]
        ]
        return HeldResults(Path(), results.record.model_copy(update={"runs": runs}), files)

    return study, gap


PARTS = {"trend": trend, "two-trends": two_trends, "best": best, "power": power}
