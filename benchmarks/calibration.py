"""How often each test rejects, and each interval covers, on synthetic results with a known truth.

python benchmarks/calibration.py [--experiments N] [--seed N] [--world NAME]... [--part NAME]...
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from calibration_worlds import (
    CHECKPOINTS,
    FIXED,
    ITEMS,
    SIDES,
    TALKERS,
    WORDS,
    Panel,
    Truth,
    World,
    held_results,
    held_run,
    item_labels,
    luck_of,
)
from scipy.special import ndtr, ndtri

from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.folders.results import Results
from firstwords.simulation.statistics.families import family
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.registry import hypothesis_of

AT = 120
CEILING = World(accuracy=(0.8, 0.999))
AT_CEILING = World(accuracy=(0.99, 0.999), effect=0.05)
VARIED = World(item=0.3, talker=0.2)
WORLDS = {
    "shared": World(),
    "3 replicates": World(replicates=3),
    "items": World(item=0.5),
    "items redrawn": World(item=0.5, redrawn=True),
    "words": World(item=0.3, word=0.25),
    "words and talkers": World(item=0.3, word=0.25, talker=0.15),
    "weak talkers": World(item=0.3, talker=0.05, replicate=0.2),
    "talkers": VARIED,
    "1 talker in turn": replace(VARIED, tested=1),
    "2 talkers in turn": replace(VARIED, tested=2),
    "2 talkers a side": replace(VARIED, tested=2, apart=True, rotated=False),
    "sides in turn": replace(VARIED, tested=2, apart=True),
    "children": replace(VARIED, children=True, replicates=5),
    "near ceiling": CEILING,
    "near ceiling, talkers": replace(VARIED, accuracy=CEILING.accuracy),
    "at ceiling": AT_CEILING,
    "at ceiling, words": replace(AT_CEILING, word=0.4),
    "at ceiling, uneven runs": replace(AT_CEILING, replicate=0.5),
    "near floor": World(accuracy=(0.105, 0.2)),
    "interaction": World(interaction=True),
    "interaction, talkers": replace(VARIED, interaction=True),
    "interaction, ceiling": replace(CEILING, interaction=True),
    "groups": World(groups=True),
    "groups, steady runs": World(groups=True, noise=0.1, replicate=0),
    "groups, ceiling": replace(CEILING, groups=True),
    "even groups, ceiling": replace(CEILING, groups=True, even=True),
    "groups of talkers": replace(VARIED, groups=True, tested=2, apart=True),
}
NULL_TESTS = ["point", "Welch", "area", "time", "curve"]
EFFECT_TESTS = ["point", "area", "time"]


def true_accuracy(world: World, effect: float) -> np.ndarray:
    """Checkpoints x conditions, over all items and talkers. The contrast is `effect` throughout."""
    curve = ndtr(np.linspace(*ndtri(world.accuracy), len(CHECKPOINTS)))
    # In an interaction, the schedules also differ by 0.05 for both learners.
    drops = [0, effect + 0.05, 0, 0.05] if world.interaction else [0, effect]
    return curve[:, None] - np.array(drops)


def tested_items(world: World, rng: np.random.Generator) -> np.ndarray:
    """Conditions x replicates x talkers x items: whether an item is tested."""
    talker, item = np.indices((TALKERS, ITEMS))
    turns = np.arange(world.replicates)[:, None, None] * world.rotated
    tested = (talker - turns) % TALKERS < world.tested
    if world.redrawn:
        tested &= rng.permuted(np.broadcast_to(item, tested.shape), axis=2) < ITEMS // 2
    if world.groups and not world.apart:
        tested &= item < WORDS  # one take of each word, against the other two
    other = ~tested if world.apart or world.groups else tested
    if world.even:
        other = other & (item < 2 * WORDS)
    return np.array([tested, other] * (1 + world.interaction))


def experiment(world: World, effect: float, rng: np.random.Generator) -> tuple[Results, Truth]:
    """Synthetic results with new items, talkers and replicates, and each level's true gaps."""
    tested = tested_items(world, rng)
    accuracy = true_accuracy(world, effect)
    conditions, replicates = tested.shape[:2]
    panel = Panel(world, conditions, rng)
    loading = np.eye(conditions)
    spread = np.full(conditions, world.replicate)

    weights = (tested / tested.sum(axis=(2, 3), keepdims=True)).mean(axis=1)
    signs = np.array([1, -1, -1, 1][:conditions])
    chances = panel.chances(accuracy, loading, spread)
    truth = {
        level: (chance * weights).sum(axis=(2, 3)) @ signs for level, chance in chances.items()
    }

    condition, replicate = np.indices((conditions, replicates)).reshape(2, -1)
    luck = luck_of(replicate, spread[condition], rng)
    correct = panel.answers(accuracy[:, condition], loading[condition], spread[condition], luck)
    correct = correct.reshape(len(CHECKPOINTS), *tested.shape)
    return _results(world, correct, tested), truth


def _results(world: World, correct: np.ndarray, tested: np.ndarray) -> Results:
    if world.groups:
        correct = np.where(tested[0], correct[:, 0], correct[:, 1])[:, None]
    labels = item_labels(world.children)
    talker = np.indices((TALKERS, ITEMS))[0]
    runs = []
    files = []
    for condition, replicate in np.ndindex(correct.shape[1:3]):
        tests = {
            "": tested[:, replicate].any(axis=0) if world.groups else tested[condition, replicate]
        }
        if world.children:
            tests = {str(child): talker == child for child in range(TALKERS)}
        for child, test in tests.items():
            sides = tested[1, replicate][test].astype(int) if world.groups else None
            answers = {"test": correct[:, condition, replicate][:, test]}
            own_labels = {"test": {name: each[test] for name, each in labels.items()}}
            files.append(held_run(answers, own_labels, sides))
            levels = {"learner": SIDES[condition // 2], "schedule": SIDES[condition % 2]}
            runs.append({**levels, "corpus.child": child, "replicate": replicate + 1})
    return held_results(runs, files)


def hypothesis(world: World, test: str) -> Hypothesis:
    compare = {"group" if world.groups else "schedule": SIDES}
    if world.interaction:
        compare["learner"] = SIDES
    options = {
        "point": {"at": AT, "margin": world.effect},
        "Welch": {"at": AT, "paired": False},
        "area": {"over": "area", "margin": world.effect},
        "time": {"over": "time", "criterion": true_accuracy(world, 0)[8, 0], "margin": 20},
        "curve": {"over": "curve"},
    }
    pool = ["corpus.child"] if world.children else []
    return hypothesis_of({"name": test, "compare": compare, "pool": pool, **options[test]})


def rows_of(finding: Finding, truth: dict[str, float]) -> list[dict]:
    """One for each level. Children stand where speakers would."""
    return [
        {
            "test": finding.hypothesis.name,
            "level": name,
            "truth": truth[name],
            "estimate": finding.estimate,
            "p": level.difference.p,
            "low": level.difference.low,
            "high": level.difference.high,
            "equivalence_p": level.equivalence.p,
            "equivalence_low": level.equivalence.low,
            "equivalence_high": level.equivalence.high,
        }
        for name, level in zip(FIXED, finding.levels, strict=True)
    ]


def simulate(world: World, effect: float, tests: list[str], count: int, seed: int) -> pd.DataFrame:
    """A row for each of `count` experiments, each test and each level."""
    hypotheses = [hypothesis(world, test) for test in tests]
    rng = rng_for(seed, repr(world), effect)
    rows = []
    for _ in range(count):
        results, gaps = experiment(world, effect, rng)
        for test, (finding,) in zip(tests, family(results, hypotheses), strict=True):
            if not isinstance(finding, Finding):  # as when no run reaches the criterion
                continue
            rows += rows_of(finding, {level: _summary(gap, test) for level, gap in gaps.items()})
    table = pd.DataFrame(rows)
    # A time has no closed form. Its estimate is unbiased, so their mean stands for the truth.
    timed = (table["test"] == "time") & (table["level"] == "speakers")
    table.loc[timed, "truth"] = table.loc[timed, "estimate"].mean()
    return table


def _summary(gap: np.ndarray, test: str) -> float:
    if test == "time":
        return np.nan
    if test in ("area", "curve"):
        return np.trapezoid(gap, CHECKPOINTS) / np.ptp(CHECKPOINTS)
    return gap[CHECKPOINTS == AT].item()


def rates(rows: pd.DataFrame) -> pd.DataFrame:
    """By level and test, the percentages that make each claim. A withheld claim is not made."""
    truth = rows["truth"]
    misses = (rows["low"] > truth) | (truth > rows["high"])
    # The hardest margin to refuse is the true gap itself.
    is_within = (-truth.abs() < rows["equivalence_low"]) & (rows["equivalence_high"] < truth.abs())
    claims = {
        "rejects": rows["p"] < 0.05,
        "equivalent": rows["equivalence_p"] < 0.05,
        "misses": misses.astype(float).where(truth.notna()),
        "falsely equivalent": is_within.astype(float).where(truth.notna()),
    }
    return 100 * pd.DataFrame(claims).groupby([rows["level"], rows["test"]], sort=False).mean()


def calibrate(world: World, count: int, seed: int) -> pd.DataFrame:
    """A row for each level: how often each claim is wrong, and then how often it can be made."""
    null = rates(simulate(world, 0, NULL_TESTS, count, seed)).unstack(sort=False)
    planted = rates(simulate(world, world.effect, EFFECT_TESTS, count, seed)).unstack(sort=False)
    found = {"effect": planted["rejects", "point"], "alike": null["equivalent", "point"]}
    columns = {
        "null rejected": null["rejects"].loc[world.nulls].reindex(list(FIXED)),
        "interval misses": planted["misses"],
        "falsely equivalent": planted["falsely equivalent"],
        "found": pd.DataFrame(found),
    }
    return pd.concat(columns, axis=1)


def show(name: str, table: pd.DataFrame) -> None:
    print(f"\n{name}\n{table.to_string(float_format='{:.1f}'.format, na_rep='-')}", flush=True)


def main() -> None:
    from calibration_planning import PARTS  # it builds on this module

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--experiments", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--world", action="append", choices=list(WORLDS))
    parser.add_argument("--part", action="append", choices=["contrasts", *PARTS])
    options = parser.parse_args()
    count = options.experiments
    parts = options.part or ["contrasts", *(() if options.world else PARTS)]
    error = 100 * np.sqrt(0.05 * 0.95 / count)
    print(f"Percentages of {count} experiments; 5% has a standard error of {error:.1f}.")
    if "contrasts" in parts:
        for name in options.world or WORLDS:
            show(name, calibrate(WORLDS[name], count, options.seed))
    for name in parts:
        if name in PARTS:
            show(name, PARTS[name](count, options.seed))


if __name__ == "__main__":
    main()
