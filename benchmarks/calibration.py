"""How often each test rejects, and each interval covers, on synthetic results with a known truth.

    python benchmarks/calibration.py [--experiments N] [--seed N] [--world NAME]...

An item is answered correctly when the learner's skill, plus normal effects of the replicate, the
item and its talker, plus noise, is above zero. So the true accuracy is a normal probability.
"""

import argparse
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from firstwords.encoders.names import rng_for
from firstwords.simulation.results import Results
from firstwords.simulation.runfile import MEASURE_COLUMNS, RunFile
from firstwords.simulation.statistics.contrast import evaluate
from firstwords.simulation.statistics.spec import Hypothesis

CHECKPOINTS = np.arange(20, 241, 20)
AT = 120
PLANTED = 0.1
LEVELS = {"replicates": "", "items": "item_", "speakers": "speaker_"}


@dataclass(frozen=True)
class World:
    """A design, and the standard deviations of the effects that differ between its two schedules.

    In every world, replicates, items and talkers also differ in ways that the schedules share.
    """

    replicate: float = 0.1
    item: float = 0
    talker: float = 0
    replicates: int = 10
    talkers: int = 4
    items: int = 30  # For each talker.
    tested: int = 4  # How many talkers a replicate is tested on.
    rotated: bool = True
    apart: bool = False  # The second side is tested on the talkers that the first is not.
    redrawn: bool = False  # Each replicate is tested on a random half of the items.
    children: bool = False  # Each talker is a child with runs of its own, tested on the same words.
    accuracy: tuple[float, float] = (0.35, 0.85)  # At the first and the last checkpoint.

    @property
    def claims(self) -> list[str]:
        """The levels whose null is true. The others hold the items or the talkers fixed."""
        return list(LEVELS)[2 if self.talker else 1 if self.item else 0 :]


WORLDS = {
    "shared": World(),
    "3 replicates": World(replicates=3),
    "near ceiling": World(accuracy=(0.8, 0.999)),
    "items": World(item=0.5),
    "items redrawn": World(item=0.5, redrawn=True),
    "weak talkers": World(item=0.3, talker=0.05, replicate=0.2),
    "talkers": World(item=0.3, talker=0.2),
    "1 talker in turn": World(item=0.3, talker=0.2, tested=1),
    "2 talkers in turn": World(item=0.3, talker=0.2, tested=2),
    "2 talkers a side": World(item=0.3, talker=0.2, tested=2, apart=True, rotated=False),
    "sides in turn": World(item=0.3, talker=0.2, tested=2, apart=True),
    "children": World(item=0.3, talker=0.2, children=True, replicates=5),
}
TESTS = {
    "point": {"at": AT, "margin": PLANTED},
    "Welch": {"at": AT, "paired": False},
    "area": {"over": "area"},
    "time": {"over": "time", "criterion": 0.7},
    "curve": {"over": "curve"},
}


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
    """Each schedule's curve over all items and talkers. The first leads by `effect` throughout."""
    curve = ndtr(np.linspace(*ndtri(world.accuracy), len(CHECKPOINTS)))
    return np.array([curve, curve - effect])


def experiment(world: World, effect: float, rng: np.random.Generator) -> Results:
    """Synthetic results with new items, talkers and replicates."""
    variance = 0.0

    def draw(deviation: float, *shape: int) -> np.ndarray:
        nonlocal variance
        variance += deviation**2
        return rng.normal(0, deviation, shape)

    # The axes are schedule, replicate, checkpoint, talker and item.
    n, points, talkers, items = world.replicates, len(CHECKPOINTS), world.talkers, world.items
    owners = 1 if world.children else talkers
    noise = (
        draw(0.2, n, 1, 1, 1)
        + draw(0.6, owners, items)
        + draw(0.4, talkers, 1)
        + draw(world.replicate, 2, n, 1, 1, 1)
        + draw(world.item, 2, 1, 1, owners, items)
        + draw(world.talker, 2, 1, 1, talkers, 1)
        + draw(0.7, 2, n, 1, talkers, items)
        + draw(0.5, 2, n, points, talkers, items)
    )
    skill = ndtri(true_accuracy(world, effect)) * np.sqrt(variance)
    correct = skill[:, None, :, None, None] + noise > 0
    talker, item = np.indices((talkers, items))
    names = (item if world.children else talker * items + item).astype(str)
    voices = np.full(talker.shape, "") if world.children else talker.astype(str)

    runs, files = [], {}
    for r in range(n):
        tested = (talker - r * world.rotated) % talkers < world.tested
        if world.redrawn:
            tested &= rng.permuted(item, axis=1) < items // 2
        sets = {str(c): talker == c for c in range(talkers)} if world.children else {"": tested}
        for child, chosen in sets.items():
            for s, schedule in enumerate(["first", "second"]):
                key = f"{schedule}-{child}-{r}"
                test = ~chosen if s and world.apart else chosen
                files[key] = _run(correct[s, r][:, test], names[test], voices[test])
                labels = {"key": key, "learner": "synthetic", "schedule": schedule}
                source = {"corpus.child": child, "corpus": child, "stream": f"{child}-{r}"}
                runs.append({**labels, **source, "replicate": r + 1, "deterministic": False})
    record = {"status": "finished", "scenario": {"seed": 1}, "settings": ["corpus.child"]}
    return HeldResults(Path(), {**record, "runs": runs}, files)


def _run(correct: np.ndarray, names: np.ndarray, voices: np.ndarray) -> RunFile:
    labels = ("accuracy", "accuracy", "all", "all")
    rows = [
        (point, "utterances", point == CHECKPOINTS[-1], point, point, *labels, value)
        for point, value in zip(CHECKPOINTS, correct.mean(axis=1), strict=True)
    ]
    columns = zip(MEASURE_COLUMNS, zip(*rows, strict=True), strict=True)
    items = {"checkpoints": CHECKPOINTS, "names": names, "speakers": voices}
    held = {f"measures/{name}": np.array(column) for name, column in columns}
    held |= {f"items/accuracy/{name}": array for name, array in items.items()}
    return HeldRun(Path(), {**held, "items/accuracy/scores/accuracy": correct})


def simulate(world: World, effect: float, tests: list[str], count: int, seed: int) -> pd.DataFrame:
    """The rows that `evaluate` gives in each of `count` experiments."""
    shared = {"compare": {"schedule": ["first", "second"]}}
    pool = ["corpus.child"] if world.children else []
    hypotheses = [Hypothesis(name=name, pool=pool, **shared, **TESTS[name]) for name in tests]
    rng = rng_for(seed, repr(world), effect)
    return pd.concat(evaluate(experiment(world, effect, rng), hypotheses) for _ in range(count))


def rates(rows: pd.DataFrame, effect: float) -> pd.DataFrame:
    """By level and test, the percentages that reject, cover `effect` and claim equivalence."""
    tables = {
        level: pd.DataFrame(
            {
                "test": rows["name"],
                "rejects": rows[f"{prefix}p"] < 0.05,
                # An interval that is withheld counts as a miss.
                "covers": (rows[f"{prefix}ci_low"] <= effect)
                & (effect <= rows[f"{prefix}ci_high"]),
                "equivalent": rows[f"{prefix}equivalence_p"] < 0.05,
            }
        )
        .groupby("test", sort=False)
        .mean()
        for level, prefix in LEVELS.items()
    }
    return 100 * pd.concat(tables, names=["level"])


def calibrate(world: World, count: int, seed: int) -> pd.DataFrame:
    """A row for each level: rejections under the null, then coverage and power for an effect."""
    null = rates(simulate(world, 0, list(TESTS), count, seed), 0)
    planted = rates(simulate(world, PLANTED, list(TESTS), count, seed), PLANTED)
    table = pd.concat(
        {
            "null rejected": null["rejects"].unstack(sort=False),
            "effect covered": planted["covers"].unstack(sort=False)[["point", "Welch", "area"]],
            "equivalent": pd.DataFrame(
                {
                    "at margin": planted["equivalent"].xs("point", level="test"),
                    "at 0": null["equivalent"].xs("point", level="test"),
                }
            ),
            "effect found": planted["rejects"].unstack(sort=False),
        },
        axis=1,
    )
    # The permutation test is over replicates only. The wider levels of a curve are its area's.
    table.loc[["items", "speakers"], (slice(None), "curve")] = np.nan
    return table.rename(index=lambda level: level if level in world.claims else f"({level})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--experiments", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--world", action="append", choices=list(WORLDS))
    options = parser.parse_args()
    error = 100 * np.sqrt(0.05 * 0.95 / options.experiments)
    print(
        f"Percentages of {options.experiments} experiments; 5% has a standard error of {error:.1f}."
    )
    print(f"The planted effect and the margin are {PLANTED}. A level in brackets ignores a source")
    print("of variance that its world has, and is shown to say what that costs.")
    for name in options.world or WORLDS:
        table = calibrate(WORLDS[name], options.experiments, options.seed)
        print(f"\n{name}\n{table.to_string(float_format='%.1f', na_rep='')}", flush=True)


if __name__ == "__main__":
    main()
