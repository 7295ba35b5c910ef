"""The parts of calibration.py that check `power`, `trend`, `best` and `vary`.

Items are answered as they are there. In a trend, an item's or a talker's own effect grows with the
factor. Among many schedules, each has effects of its own.
"""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from calibration import ITEMS, LEVELS, TALKERS, VARIED, HeldResults, HeldRun, World
from scipy.special import ndtr, ndtri
from timing import command

from firstwords.encoders.basics.names import rng_for
from firstwords.simulation import InputError, load_results, load_scenario, run
from firstwords.simulation.folders.record import Design, RunFacts, RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.probes.recognition.accuracy import ACCURACY
from firstwords.simulation.running.plan import make_plan
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.statistics.contrast import findings
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.power import outlooks
from firstwords.simulation.statistics.replicates import slope_weights

WORLDS = {"shared": World(), "items": World(item=0.5), "talkers": VARIED}
SWEEP = np.array([0, 0.1, 0.3, 1])
DRAWS = {"uniform": lambda q: q, "skewed": lambda q: (100**q - 1) / 99}
FIXED = {"speakers": 0, "items": 2, "replicates": 4}  # how many of the effects each level holds
Truth = dict[str, np.ndarray]


class Panel:
    """Test items, with what makes them easier in one condition or at one end of a factor."""

    def __init__(self, world: World, effects: int, rng: np.random.Generator) -> None:
        self.world, self.rng = world, rng
        self.talkers, self.items = (
            self._draw(effects, TALKERS, 1),
            self._draw(effects, TALKERS, ITEMS),
        )

    def _draw(self, effects: int, *shape: int) -> np.ndarray:
        return self.rng.normal(size=(1 + effects, *shape))

    def _parts(self, loading: np.ndarray, spread: np.ndarray) -> tuple[list, list]:
        """The lasting effects, and every variance. `loading` is cases x effects."""
        size, world = (loading**2).sum(axis=1)[:, None, None], self.world
        values = [0.4 * self.talkers[0], world.talker * np.tensordot(loading, self.talkers[1:], 1)]
        values += [0.6 * self.items[0], world.item * np.tensordot(loading, self.items[1:], 1)]
        variances = [0.16, world.talker**2 * size, 0.36, world.item**2 * size]
        return values, [*variances, 0.04 + 0.74 + spread[:, None, None] ** 2]

    def truth(self, accuracy: np.ndarray, loading: np.ndarray, spread: np.ndarray) -> Truth:
        values, variances = self._parts(loading, spread)
        skill = ndtri(accuracy)[:, None, None] * np.sqrt(sum(variances))
        return {
            level: ndtr((skill + sum(values[:n])) / np.sqrt(sum(variances[n:]))).mean(axis=(1, 2))
            for level, n in FIXED.items()
        }

    def answers(
        self, accuracy: np.ndarray, loading: np.ndarray, spread: np.ndarray, luck: np.ndarray
    ) -> np.ndarray:
        """Cases x items. `luck` is each run's own."""
        values, variances = self._parts(loading, spread)
        skill = ndtri(accuracy)[:, None, None] * np.sqrt(sum(variances)) + luck[:, None, None]
        noise = self.rng.normal(0, 0.74**0.5, (len(accuracy), TALKERS, ITEMS))
        return (skill + sum(values) + noise > 0).reshape(len(accuracy), -1)


def held(runs: list[dict], answers: dict[str, np.ndarray], dev_voices: bool = False) -> Results:
    """`answers` has runs x items for each split."""
    probes = [{"kind": "accuracy", "name": x, "split": x} for x in answers]
    voices = np.repeat(np.arange(TALKERS), ITEMS).astype("U1")
    fixed = {"checkpoint": 200, "utterances": 200, "tokens": 200, "unit": "utterances"}
    fixed |= {"final": True, "measure": "accuracy", "group_by": "all", "group": "all"}
    shared = {f"measures/{k}": np.full(len(probes), x) for k, x in fixed.items()}
    shared["measures/probe"] = np.array(list(answers))
    for split in answers:
        shared[f"items/{split}/checkpoints"] = np.array([200])
        shared[f"items/{split}/names"] = np.strings.add(split, np.arange(len(voices)).astype("U3"))
        shared[f"items/{split}/speakers"] = np.strings.add(split if dev_voices else "", voices)
    files = {}
    for i in range(len(runs)):
        own = {f"items/{split}/scores/accuracy": x[i : i + 1] for split, x in answers.items()}
        own["measures/value"] = np.array([x[i].mean() for x in answers.values()])
        files[str(i)] = HeldRun(shared | own)
    usual = {"learner": "", "schedule": "", "corpus": "", "stream": "", "deterministic": False}
    varied = dict.fromkeys(runs[0].get("drawn_values", ()), {})
    record = RunRecord.model_construct(
        points=[],
        status="finished",
        scenario=Design.model_construct(seed=1, replicates=0, probes=probes, vary=varied),
        settings=["x"] if "x" in runs[0] else [],
        measures={split: {"accuracy": ACCURACY} for split in answers},
        runs=[RunFacts.model_construct(**usual | x, key=str(i)) for i, x in enumerate(runs)],
    )
    return HeldResults(Path(), record, files)


def _luck(rng: np.random.Generator, replicates: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return rng.normal(0, 0.2, replicates.max() + 1)[replicates] + rng.normal(0, spread)


def of_trend(
    world: World, design: str, slope: float, rng: np.random.Generator, fans: bool = False
) -> tuple[Results, Truth]:
    """If it `fans`, replicates differ more where the factor is high."""
    panel, n = Panel(world, 1, rng), world.replicates

    def at(x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return world.accuracy[0] + slope * x, (2 * x - 1)[:, None], world.replicate + 0.6 * x * fans

    if design == "sweep":
        grid, x, replicates = SWEEP, np.repeat(SWEEP, n), np.tile(np.arange(n), len(SWEEP))
        runs = [
            {"x": f"{a:g}", "replicate": r + 1} for a, r in zip(x, replicates.tolist(), strict=True)
        ]
    else:
        grid, x = DRAWS[design]((np.arange(50) + 0.5) / 50), DRAWS[design](rng.random(n))
        replicates = np.arange(n)
        runs = [{"drawn_values": {"x": a}, "replicate": r + 1} for r, a in enumerate(x.tolist())]
    answers = panel.answers(*at(x), _luck(rng, replicates, at(x)[2]))
    truth = {k: slope_weights(grid) @ y for k, y in panel.truth(*at(grid)).items()}
    return held(runs, {"test": answers}), truth


def of_schedules(
    world: World, gains: np.ndarray, rng: np.random.Generator, dev: str = ""
) -> tuple[Results, Truth]:
    """The schedules are called by their numbers. `dev` has new `items`, or new `voices` too."""
    size, n = len(gains), world.replicates
    panels = {"test": Panel(world, size, rng)} | ({"dev": Panel(world, size, rng)} if dev else {})
    if dev == "items":
        panels["dev"].talkers = panels["test"].talkers
    cases = world.accuracy[0] + gains, np.eye(size), np.full(size, world.replicate)
    each, replicates = [np.repeat(x, n, axis=0) for x in cases], np.tile(np.arange(n), size)
    luck = _luck(rng, replicates, each[2])
    runs = [{"schedule": str(i // n), "replicate": i % n + 1} for i in range(size * n)]
    answers = {split: x.answers(*each, luck) for split, x in panels.items()}
    return held(runs, answers, dev == "voices"), panels["test"].truth(*cases)


def found(results: Results, **asked: object) -> Finding:
    results.memo["findings"] = findings(results, [Hypothesis.model_validate(asked)])
    return results.memo["findings"][0]


def judged(finding: Finding, truth: Truth) -> dict[tuple[str, str], bool]:
    marks = {}
    for name, level in zip(LEVELS, finding.levels, strict=True):
        test = level.difference
        marks["significant", name] = test.p < 0.05
        marks["lead", name] = test.p < 0.05 and finding.estimate > 0
        marks["misses", name] = test.low > truth[name] or truth[name] > test.high
    return marks


def percentages(experiment: Callable[[], dict], count: int) -> pd.Series:
    return 100 * pd.concat([pd.Series(experiment()) for _ in range(count)], axis=1).mean(axis=1)


def trend_rates(world: World, design: str, count: int, seed: int, fans: bool = False) -> dict:
    rng = rng_for(seed, repr(world), design, fans)

    def rates(slope: float) -> pd.Series:
        def experiment() -> dict:
            results, truth = of_trend(world, design, slope, rng, fans)
            return judged(found(results, trend="x"), truth)

        return percentages(experiment, count)

    null, planted = rates(0), rates(-0.2)
    return {
        **{f"null rejected: {x}": null["significant", x] for x in world.nulls},
        **{f"misses: {x}": planted["misses", x] for x in LEVELS},
        "finds it": planted["significant", "replicates"],
    }


def trend(count: int, seed: int) -> pd.DataFrame:
    rows = {}
    for design, replicates in (("sweep", 10), ("uniform", 12), ("uniform", 60), ("skewed", 60)):
        worlds = {k: replace(x, accuracy=(0.7, 0.7)) for k, x in WORLDS.items()}
        worlds |= {"ceiling": World(accuracy=(0.98, 0.98)), "fans out": worlds["shared"]}
        for name, world in worlds.items():
            world = replace(world, replicates=replicates)
            rows[design, replicates, name] = trend_rates(
                world, design, count, seed, name == "fans out"
            )
    return pd.DataFrame(rows).T


def best_rates(world: World, dev: str, against: bool, count: int, seed: int) -> dict:
    rng, asked = rng_for(seed, repr(world), dev, against), {"schedule": "0"} if against else {}

    def rates(gain: float) -> pd.Series:
        def experiment() -> dict:
            results, truth = of_schedules(world, gain * (np.arange(12) == 7), rng, dev)
            finding = found(results, best="schedule", against=asked)
            a, b = int(finding.choice.chosen.label), int(finding.choice.reference.label)
            told = len(finding.choice.others) > len(finding.choice.rivals)
            leads = {level: x[a] - x[b] for level, x in truth.items()}
            return judged(finding, leads) | {("picked", ""): a == 7, ("told", ""): told}

        return percentages(experiment, count)

    null, planted = rates(0), rates(0.05)
    return {
        **{f"lead claimed: {x}": null["lead", x] for x in world.nulls},
        **({} if world.talker else {"a rival told apart": null["told", ""]}),
        **{f"misses: {x}": planted["misses", x] for x in LEVELS},
        "picks the winner": planted["picked", ""],
    }


def best(count: int, seed: int) -> pd.DataFrame:
    cases = [("shared", "", True), ("shared", "", False), ("shared", "items", True)]
    cases += [("items", "", True), ("items", "items", True)]
    cases += [("talkers", "items", True), ("talkers", "voices", True)]
    rows = {}
    for name, dev, against in cases:
        world = replace(WORLDS[name], accuracy=(0.7, 0.7))
        label = name, f"dev: {dev or 'none'}", "baseline" if against else "runner-up"
        rows[label] = best_rates(world, dev, against, count, seed)
    return pd.DataFrame(rows).T


def power_rates(
    study: Callable[[int], Results], asked: dict, effect: float, pilot: int, count: int
) -> dict:
    """Each experiment has a pilot, and then a study at each of the two sizes that it gives."""
    rows = []
    for _ in range(count):
        found(results := study(pilot), **asked)
        outlook = outlooks(results, effect)[0]
        outlook = outlook.as_equivalence() if "margin" in asked else outlook
        sizes = {"planned": outlook.expected, "if exact": outlook.power}
        row = {}
        for name, size in ((name, outlook.needed(x)) for name, x in sizes.items()):
            finding = found(study(size), **asked)
            level = finding.levels[0]
            shown = level.difference.adjusted < 0.05 and finding.estimate > 0
            shown = level.equivalence.adjusted < 0.05 if "margin" in asked else shown
            row |= {f"{name}: replicates": size, f"{name}: finds it": 100 * shown}
        rows.append(row)
    return pd.DataFrame(rows).mean().to_dict()


def power(count: int, seed: int) -> pd.DataFrame:
    rng, two = rng_for(seed, "power"), {"compare": {"schedule": ["1", "0"]}}

    def world(replicates: int, accuracy: float = 0.6) -> World:
        return World(replicates=replicates, accuracy=(accuracy, accuracy))

    def gains(*gains: float, accuracy: float = 0.6) -> Callable[[int], Results]:
        return lambda n: of_schedules(world(n, accuracy), np.array(gains), rng)[0]

    def slope(design: str, size: float) -> Callable[[int], Results]:
        return lambda n: of_trend(world(n), design, size, rng)[0]

    leading = {"best": "schedule", "against": {"schedule": "0"}}
    simulated, gap = _simulated(rng, seed)
    cases = {
        ("contrast", 5): (gains(0, 0.04), two, 0.04),
        ("contrast", 10): (gains(0, 0.04), two, 0.04),
        ("contrast", 30): (gains(0, 0.04), two, 0.04),
        ("near ceiling", 10): (gains(0, 0.02, accuracy=0.96), two, 0.02),
        ("equivalence", 10): (gains(0, 0), two | {"margin": 0.05}, 0.05),
        ("trend, swept", 10): (slope("sweep", 0.04), {"trend": "x"}, 0.04),
        ("trend, drawn", 20): (slope("uniform", 0.12), {"trend": "x"}, 0.12),
        ("best of six", 10): (gains(0, 0, 0.06, 0, 0, 0), leading, 0.06),
        ("simulated learners", 10): (simulated, two, gap),
    }
    return pd.DataFrame({k: power_rates(*x, k[1], count) for k, x in cases.items()}).T


def _simulated(rng: np.random.Generator, seed: int) -> tuple[Callable[[int], Results], float]:
    """Studies resampled from 500 replicates of `pursuit`, and the difference over all those."""
    scenario = {"seed": seed, "replicates": 500, "learners": {"pursuit": {}}}
    scenario["corpus"] = {"kind": "trials", "words": 30, "per_trial": 3, "repetitions": 10}
    scenario["schedules"] = {"0": {"utterances": 50}, "1": {"utterances": 60}}
    with tempfile.TemporaryDirectory() as out:
        results = run(scenario | {"probes": [{"kind": "accuracy"}]}, out, report=False)
        files = {x: HeldRun(results.file(x).arrays("")) for x in results.runs["key"]}
    means = pd.Series([files[x].held["measures/value"][0] for x in results.runs["key"]])
    gap = means.groupby(results.runs["schedule"]).mean().diff().iloc[1]

    def study(size: int) -> Results:
        runs = [
            x.model_copy(update={"replicate": new})
            for new, old in enumerate(rng.integers(500, size=size).tolist(), 1)
            for x in results.record.runs[2 * old : 2 * old + 2]
        ]
        return HeldResults(Path(), results.record.model_copy(update={"runs": runs}), files)

    return study, gap


CHILDREN = {
    "corpus": {"kind": "trials", "words": 100, "per_trial": 2, "repetitions": 10},
    "learners": {"child": {"kind": "fazly"}},
    "schedules": {"home": {"utterances": 500}},
    "vary": {
        "visual.wrong": {"uniform": [0, 0.5]},
        "learners.child.forgetting": {"uniform": [0, 0.01]},
    },
    "probes": [{"kind": "vocabulary", "every": 50}],
    "hypotheses": [{"measure": "words_known", "trend": "visual.wrong"}],
}


def _command(folder: Path, name: str, *options: str) -> dict:
    """Whole, with its report. The memory is that of its largest process."""
    took = command("run", folder / "children.yaml", "--out", folder / name, *options)
    return dict(zip(("seconds", "MB"), took, strict=True))


def children(count: int, seed: int) -> pd.DataFrame:
    from distributed import LocalCluster

    with tempfile.TemporaryDirectory() as name:
        folder, rows = Path(name), {}
        (folder / "children.yaml").write_text(yaml.safe_dump(CHILDREN | {"seed": seed}))
        few = "--set", "replicates=100"
        rows["100, one job"] = _command(folder, "100, one job", *few, "--jobs", "1")
        with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
            rows["100, Dask"] = _command(
                folder, "100, Dask", *few, "--scheduler", cluster.scheduler_address
            )
        for label, size, more in (
            ("100", 100, ()),
            ("1000", 1000, ()),
            ("100, redrawn", 100, ("--set", "redraw=true")),
            ("1000, redrawn", 1000, ("--set", "redraw=true")),
        ):
            rows[label] = _command(
                folder, label, "--set", f"replicates={size}", "--jobs", "2", *more
            )
        for label, row in rows.items():
            like = "100, redrawn" if "redrawn" in label else "100, one job"
            ours, theirs = (load_results(folder / x).measures for x in (label, like))
            row["first 100 the same"] = (
                ours.query("replicate <= 100").equals(theirs) if label != like else "-"
            )
    return pd.DataFrame(rows).T


def errors(count: int, seed: int) -> pd.DataFrame:
    start = (
        "corpus: {kind: synthetic-text, tokens: 500, keywords: [dog, ball]%s}\nlearners: {ri: }\n"
    )
    start += "probes: [{kind: categories}]\nschedules:\n  a: {%s}\n"
    asked = "hypotheses: [{measure: ap, trend: schedules.a.%s}]\nsweep: {schedules.a.%s: %s}"
    faults = {
        "a trend over words": start % ("", "") + asked % ("order", "order", "[mixed, corpus]"),
        "a trend over one level": start % ("", "") + asked % ("tokens", "tokens", "[100]"),
        "a range": start % ("", "") + "vary: {visual.wrong: {uniform: [0, 2]}}",
        "spacing": start % ("", "utterances: 30, spacing: {targets: dog, gap: 20}"),
        "annotations": start % (", annotations: coded.csv", ""),
    }
    said = {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "coded.csv").write_text("id,activity\nnowhere.cha:3,bath\n")
        for name, text in faults.items():
            Path(folder, "study.yaml").write_text(text)
            try:
                make_plan(load_scenario(Path(folder, "study.yaml")))
                said[name] = "NO ERROR"
            except InputError as error:
                said[name] = " ".join(str(error).replace(f"{folder}/", "").split())
    return pd.Series(said).to_frame("error")


PARTS = {"power": power, "trend": trend, "best": best, "children": children, "errors": errors}
