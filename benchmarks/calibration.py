"""How often each test rejects, and each interval covers, on synthetic results with a known truth.

    python benchmarks/calibration.py [--experiments N] [--seed N] [--world NAME]... [--part NAME]...

An item is answered correctly when the learner's skill, plus normal effects of the replicate, the
item and its talker, plus noise, is above zero. So the true accuracy is a normal probability.
Each level is judged against what it speaks for: the replicates against the true gap on these items
and talkers, the items against that on these talkers, and the speakers against that on all talkers.
"""

import argparse
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.folders.record import Design, RunFacts, RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.probes.recognition.accuracy import ACCURACY
from firstwords.simulation.results.runfile import RunFile
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.statistics.contrast import findings
from firstwords.simulation.statistics.table import table

CHECKPOINTS = np.arange(20, 241, 20)
AT = 120
SIDES = ["first", "second"]
TALKERS, ITEMS = 4, 30  # Items for each talker.
LEVELS = {"replicates": "", "items": "item_", "speakers": "speaker_"}


@dataclass(frozen=True)
class World:
    """A design, and the standard deviations of the effects that differ between its conditions.

    In every world, replicates, items and talkers also differ in ways that the conditions share.
    """

    replicate: float = 0.1
    item: float = 0
    talker: float = 0
    replicates: int = 10
    tested: int = TALKERS  # How many talkers a replicate is tested on.
    rotated: bool = True
    apart: bool = False  # The second side is tested on the talkers that the first is not.
    redrawn: bool = False  # Each replicate is tested on a random half of the items.
    children: bool = False  # Each talker is a child with runs of its own, tested on the same words.
    interaction: bool = False  # Two schedules by two learners.
    groups: bool = False  # The sides are two groups of items in the same runs.
    accuracy: tuple[float, float] = (0.35, 0.85)  # At the first and the last checkpoint.
    effect: float = 0.1  # What is planted.

    @property
    def nulls(self) -> list[str]:
        """The levels at which no effect means no gap. The others hold items or talkers fixed."""
        return list(LEVELS)[2 if self.talker else 1 if self.item or self.groups else 0 :]


CEILING = World(accuracy=(0.8, 0.999))
VARIED = World(item=0.3, talker=0.2)
WORLDS = {
    "shared": World(),
    "3 replicates": World(replicates=3),
    "items": World(item=0.5),
    "items redrawn": World(item=0.5, redrawn=True),
    "weak talkers": World(item=0.3, talker=0.05, replicate=0.2),
    "talkers": VARIED,
    "1 talker in turn": replace(VARIED, tested=1),
    "2 talkers in turn": replace(VARIED, tested=2),
    "2 talkers a side": replace(VARIED, tested=2, apart=True, rotated=False),
    "sides in turn": replace(VARIED, tested=2, apart=True),
    "children": replace(VARIED, children=True, replicates=5),
    "near ceiling": CEILING,
    "near ceiling, talkers": replace(VARIED, accuracy=CEILING.accuracy),
    "at ceiling": World(accuracy=(0.99, 0.999), effect=0.05),
    "at ceiling, uneven runs": World(accuracy=(0.99, 0.999), effect=0.05, replicate=0.5),
    "near floor": World(accuracy=(0.105, 0.2)),
    "interaction": World(interaction=True),
    "interaction, talkers": replace(VARIED, interaction=True),
    "interaction, ceiling": replace(CEILING, interaction=True),
    "groups": World(groups=True),
    "groups, ceiling": replace(CEILING, groups=True),
    "groups of talkers": replace(VARIED, groups=True, tested=2, apart=True),
}
NULL_TESTS = ["point", "Welch", "area", "time", "curve"]
EFFECT_TESTS = ["point", "area", "time"]


@dataclass(frozen=True)
class HeldRun(RunFile):
    """A run file that stays in memory, as writing it would take longer than testing it."""

    held: dict[str, np.ndarray]

    def arrays(self, *prefixes: str) -> dict[str, np.ndarray]:
        return {
            name.removeprefix(prefix): array
            for prefix in prefixes
            for name, array in self.held.items()
            if name.startswith(prefix)
        }


@dataclass(frozen=True)
class HeldResults(Results):
    files: dict[str, RunFile] = field(default_factory=dict)

    def file(self, key: str) -> RunFile:
        return self.files[key]


def true_accuracy(world: World, effect: float) -> np.ndarray:
    """Each condition's curve over all items and talkers. The contrast is `effect` throughout."""
    curve = ndtr(np.linspace(*ndtri(world.accuracy), len(CHECKPOINTS)))
    # In an interaction, the schedules also differ by 0.05 for both learners.
    drops = [0, effect + 0.05, 0, 0.05] if world.interaction else [0, effect]
    return curve - np.array(drops)[:, None]


def tested_items(world: World, rng: np.random.Generator) -> np.ndarray:
    """Conditions x replicates x talkers x items: whether an item is tested."""
    talker, item = np.indices((TALKERS, ITEMS))
    turns = np.arange(world.replicates)[:, None, None] * world.rotated
    tested = (talker - turns) % TALKERS < world.tested
    if world.redrawn:
        tested &= rng.permuted(np.broadcast_to(item, tested.shape), axis=2) < ITEMS // 2
    if world.groups and not world.apart:
        tested &= item < ITEMS // 2
    other = ~tested if world.apart or world.groups else tested
    return np.array([tested, other] * (1 + world.interaction))


def experiment(
    world: World, effect: float, rng: np.random.Generator
) -> tuple[Results, dict[str, np.ndarray]]:
    """Synthetic results with new items, talkers and replicates, and each level's true gaps."""

    def draw(deviation: float, *shape: int) -> tuple[np.ndarray, float]:
        return rng.normal(0, deviation, shape), deviation**2

    # The axes are condition, replicate, checkpoint, talker and item.
    tested, accuracy = tested_items(world, rng), true_accuracy(world, effect)
    c, n, owners = len(tested), world.replicates, 1 if world.children else TALKERS
    effects = [
        draw(0.4, TALKERS, 1),
        draw(world.talker, c, 1, 1, TALKERS, 1),
        draw(0.6, owners, ITEMS),
        draw(world.item, c, 1, 1, owners, ITEMS),
        draw(0.2, n, 1, 1, 1),
        draw(world.replicate, c, n, 1, 1, 1),
        draw(0.7, c, n, 1, TALKERS, ITEMS),
        draw(0.5, c, n, len(CHECKPOINTS), TALKERS, ITEMS),
    ]
    values, variances = zip(*effects, strict=True)
    skill = (ndtri(accuracy) * np.sqrt(sum(variances)))[:, None, :, None, None]
    weights = (tested / tested.sum(axis=(2, 3), keepdims=True)).mean(axis=1)[:, None]
    signs = np.array([1, -1, -1, 1][:c])
    truth = {"speakers": signs @ accuracy}
    for level, fixed in (("items", 2), ("replicates", 4)):
        chance = ndtr((skill + sum(values[:fixed])) / np.sqrt(sum(variances[fixed:])))[:, 0]
        truth[level] = signs @ (chance * weights).sum(axis=(2, 3))
    return _results(world, skill + sum(values) > 0, tested), truth


def _results(world: World, correct: np.ndarray, tested: np.ndarray) -> Results:
    talker, item = np.indices((TALKERS, ITEMS))
    names = (item if world.children else talker * ITEMS + item).astype("U3")
    voices = np.full(talker.shape, "") if world.children else talker.astype("U1")
    if world.groups:
        correct = np.where(tested[0, :, None], correct[0], correct[1])[None]
    runs, files = [], {}
    for c, r in np.ndindex(correct.shape[:2]):
        chosen = tested[:, r].any(axis=0) if world.groups else tested[c, r]
        sets = {str(x): talker == x for x in range(TALKERS)} if world.children else {"": chosen}
        for child, test in sets.items():
            key = f"{c}-{child}-{r}"
            sides = tested[1, r][test].astype(int) if world.groups else None
            files[key] = _run(correct[c, r][:, test], names[test], voices[test], sides)
            labels = {"key": key, "learner": SIDES[c // 2], "schedule": SIDES[c % 2]}
            source = {"corpus.child": child, "corpus": child, "stream": f"{child}-{r}"}
            runs.append({**labels, **source, "replicate": r + 1, "deterministic": False})
    record = RunRecord.model_construct(
        points=[],
        status="finished",
        scenario=Design.model_construct(seed=1, replicates=world.replicates, probes=[]),
        settings=["corpus.child"],
        samples={"corpus.child": "children"},
        measures={"accuracy": {"accuracy": ACCURACY}},
        runs=[RunFacts.model_construct(**run) for run in runs],
    )
    return HeldResults(Path(), record, files)


def _run(
    correct: np.ndarray, names: np.ndarray, voices: np.ndarray, sides: np.ndarray | None
) -> RunFile:
    items = {"checkpoints": CHECKPOINTS, "names": names, "speakers": voices}
    means = {("all", "all"): correct.mean(axis=1)}
    if sides is not None:
        items |= {"groups/side": sides, "levels/side": np.array(SIDES)}
        means |= {("side", x): correct[:, sides == i].mean(axis=1) for i, x in enumerate(SIDES)}
    points = np.tile(CHECKPOINTS, len(means))
    group_by, group = np.repeat(list(means), len(CHECKPOINTS), axis=0).T
    measures = {
        **dict.fromkeys(["checkpoint", "utterances", "tokens"], points),
        **dict.fromkeys(["probe", "measure"], np.full(len(points), "accuracy")),
        "unit": np.full(len(points), "utterances"),
        "final": points == CHECKPOINTS[-1],
        "group_by": group_by,
        "group": group,
        "value": np.concatenate(list(means.values())),
    }
    held = {f"measures/{name}": column for name, column in measures.items()}
    held |= {f"items/accuracy/{name}": array for name, array in items.items()}
    return HeldRun({**held, "items/accuracy/scores/accuracy": correct})


def hypothesis(world: World, test: str) -> Hypothesis:
    compare = {"group" if world.groups else "schedule": SIDES}
    if world.interaction:
        compare["learner"] = SIDES
    options = {
        "point": {"at": AT, "margin": world.effect},
        "Welch": {"at": AT, "paired": False},
        "area": {"over": "area", "margin": world.effect},
        "time": {"over": "time", "criterion": true_accuracy(world, 0)[0, 8], "margin": 20},
        "curve": {"over": "curve"},
    }
    pool = ["corpus.child"] if world.children else []
    return Hypothesis(name=test, compare=compare, pool=pool, **options[test])


def simulate(world: World, effect: float, tests: list[str], count: int, seed: int) -> pd.DataFrame:
    """The rows of hypotheses.csv in `count` experiments, with the truth at each level."""
    hypotheses = [hypothesis(world, test) for test in tests]
    rng = rng_for(seed, repr(world), effect)
    frames, truths = [], []
    for _ in range(count):
        results, gaps = experiment(world, effect, rng)
        frames.append(table(findings(results, hypotheses)))
        truths += [{f"true_{x}": _summary(gap, test) for x, gap in gaps.items()} for test in tests]
    rows = pd.concat(frames, ignore_index=True).join(pd.DataFrame(truths))
    # A time has no closed form. Its estimate is unbiased, so their mean stands for the truth.
    timed = rows["name"] == "time"
    rows.loc[timed, "true_speakers"] = rows.loc[timed, "estimate"].mean()
    return rows


def _summary(gap: np.ndarray, test: str) -> float:
    if test == "time":
        return np.nan
    if test in ("area", "curve"):
        return np.trapezoid(gap, CHECKPOINTS) / np.ptp(CHECKPOINTS)
    return gap[CHECKPOINTS == AT].item()


def rates(rows: pd.DataFrame) -> pd.DataFrame:
    """By level and test, the percentages that make each claim. A withheld claim is not made."""
    tables = {}
    for level, prefix in LEVELS.items():
        truth = rows[f"true_{level}"]
        low, high = rows[f"{prefix}equivalence_low"], rows[f"{prefix}equivalence_high"]
        wrong = {
            "misses": (rows[f"{prefix}ci_low"] > truth) | (truth > rows[f"{prefix}ci_high"]),
            # The hardest margin to refuse is the true gap itself.
            "falsely equivalent": (-truth.abs() < low) & (high < truth.abs()),
        }
        claims = {
            "rejects": rows[f"{prefix}p"] < 0.05,
            "equivalent": rows[f"{prefix}equivalence_p"] < 0.05,
            **{name: x.astype(float).where(truth.notna()) for name, x in wrong.items()},
        }
        tables[level] = pd.DataFrame(claims).groupby(rows["name"], sort=False).mean()
    return 100 * pd.concat(tables, names=["level", "test"])


def calibrate(world: World, count: int, seed: int) -> pd.DataFrame:
    """A row for each level: how often each claim is wrong, and then how often it can be made."""
    null = rates(simulate(world, 0, NULL_TESTS, count, seed)).unstack(sort=False)
    planted = rates(simulate(world, world.effect, EFFECT_TESTS, count, seed)).unstack(sort=False)
    rejected = null["rejects"].loc[world.nulls].reindex(list(LEVELS))
    # The permutation test is over replicates only. The wider levels of a curve are its area's.
    rejected.loc[["items", "speakers"], "curve"] = np.nan
    columns = {
        "null rejected": rejected,
        "interval misses": planted["misses"],
        "falsely equivalent": planted["falsely equivalent"],
        "found": pd.DataFrame(
            {"effect": planted["rejects", "point"], "alike": null["equivalent", "point"]}
        ),
    }
    return pd.concat(columns, axis=1)


def main() -> None:
    from calibration_planning import PARTS  # it builds on this module

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--experiments", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--world", action="append", choices=list(WORLDS))
    parser.add_argument("--part", action="append", choices=["contrasts", *PARTS])
    options = parser.parse_args()
    parts = options.part or ["contrasts", *(() if options.world else PARTS)]
    error = 100 * np.sqrt(0.05 * 0.95 / options.experiments)
    print(
        f"Percentages of {options.experiments} experiments; 5% has a standard error of {error:.1f}."
    )
    for name in (options.world or WORLDS) if "contrasts" in parts else ():
        found = calibrate(WORLDS[name], options.experiments, options.seed)
        print(f"\n{name}\n{found.to_string(float_format='{:.1f}'.format, na_rep='-')}", flush=True)
    for name in (x for x in parts if x in PARTS):
        found = PARTS[name](options.experiments, options.seed)
        print(f"\n{name}\n{found.to_string(float_format='{:.1f}'.format, na_rep='-')}", flush=True)


if __name__ == "__main__":
    main()
