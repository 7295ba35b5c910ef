"""Synthetic results with a known truth, for calibration.py.

An item is answered correctly when the learner's skill, plus normal effects of the talker, the word,
the item and the replicate, plus noise, is above zero. So a true accuracy is a normal probability.
Each level is judged against what it speaks for: the replicates against the truth for these very
items, and each wider level against that for all items, all words or all talkers too.
"""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.special import ndtr, ndtri

from firstwords.simulation.folders.record import Design, RunFacts, RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.probes.recognition.accuracy import ACCURACY
from firstwords.simulation.results.runfile import RunFile

TALKERS = 4
WORDS = 10
ITEMS = 30  # for each talker, who says each word three times
CHECKPOINTS = np.arange(20, 241, 20)
SIDES = ["first", "second"]
# How many of the talkers', words' and items' effects each level holds fixed.
FIXED = {"replicates": 3, "items": 2, "words": 1, "speakers": 0}

Truth = dict[str, np.ndarray]  # at each level


@dataclass(frozen=True)
class World:
    """A design, and the standard deviations of the effects that differ between its conditions.

    In every world, talkers, words, items and replicates also differ in ways that conditions share.
    """

    replicate: float = 0.1
    item: float = 0
    word: float = 0
    talker: float = 0
    noise: float = 0.86
    replicates: int = 10
    tested: int = TALKERS  # how many talkers a replicate is tested on
    rotated: bool = True
    apart: bool = False  # the second side is tested on the talkers that the first is not
    redrawn: bool = False  # each replicate is tested on a random half of the items
    children: bool = False  # each talker is a child with runs of its own, tested on the same words
    interaction: bool = False  # two schedules by two learners
    groups: bool = False  # the sides are two groups of items in the same runs
    even: bool = False  # the groups are of one size, where otherwise the second is twice the first
    accuracy: tuple[float, float] = (0.35, 0.85)  # at the first and the last checkpoint
    effect: float = 0.1  # what is planted

    @property
    def nulls(self) -> list[str]:
        """The levels at which no effect means no gap. The others hold some effect fixed."""
        levels = list(FIXED)
        if self.talker:
            return levels[3:]
        if self.word:
            return levels[2:]
        return levels[1:] if self.item or self.groups else levels


class Panel:
    """The test items, with what makes them easier in general and in each of some `contrasts`.

    A case is one run, or one kind of run. Its `loading` on each contrast says how much it has of
    that contrast's effects. Arrays end in talkers x items.
    """

    def __init__(self, world: World, contrasts: int, rng: np.random.Generator) -> None:
        self.world = world
        self.rng = rng
        # Children are all tested on the same items, each of which is a word.
        owners = 1 if world.children else TALKERS
        of_words = rng.normal(size=(1 + contrasts, 1, WORDS))[..., np.arange(ITEMS) % WORDS]
        self.effects = [
            rng.normal(size=(1 + contrasts, TALKERS, 1)),
            of_words,
            rng.normal(size=(1 + contrasts, owners, ITEMS)),
        ]
        self.in_general = [0.4, 0, 0.6] if world.children else [0.4, 0.3, 0.52]
        self.by_contrast = [world.talker, world.word, world.item]

    def _lasting(self, loading: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """The effects of talkers, words and items in each case, and their variances."""
        size = (loading**2).sum(axis=1)[:, None, None]
        values = []
        variances = []
        for effects, shared, own in zip(
            self.effects, self.in_general, self.by_contrast, strict=True
        ):
            values.append(shared * effects[0] + own * np.tensordot(loading, effects[1:], 1))
            variances.append(shared**2 + own**2 * size)
        return values, variances

    def _passing(self, spread: np.ndarray) -> np.ndarray:
        """The variance of all that is new in each replicate. `spread` is that of a run's luck."""
        return 0.2**2 + spread[:, None, None] ** 2 + self.world.noise**2

    def chances(self, accuracy: np.ndarray, loading: np.ndarray, spread: np.ndarray) -> Truth:
        """Each item's chance in each case. `accuracy` is checkpoints x cases."""
        values, variances = self._lasting(loading)
        passing = self._passing(spread)
        skill = ndtri(accuracy)[..., None, None] * np.sqrt(sum(variances) + passing)
        chances = {}
        for level, fixed in FIXED.items():
            # A child's items are its words.
            fixed = 1 if self.world.children and level == "items" else fixed
            chance = ndtr((skill + sum(values[:fixed])) / np.sqrt(sum(variances[fixed:]) + passing))
            chances[level] = np.broadcast_to(chance, (*accuracy.shape, TALKERS, ITEMS))
        return chances

    def answers(
        self, accuracy: np.ndarray, loading: np.ndarray, spread: np.ndarray, luck: np.ndarray
    ) -> np.ndarray:
        """Checkpoints x runs x talkers x items. Two thirds of the noise lasts through a run."""
        values, variances = self._lasting(loading)
        skill = ndtri(accuracy)[..., None, None] * np.sqrt(sum(variances) + self._passing(spread))
        shape = (*accuracy.shape, TALKERS, ITEMS)
        noise = (2 / 3) ** 0.5 * self.rng.normal(size=shape[1:])
        noise = noise + (1 / 3) ** 0.5 * self.rng.normal(size=shape)
        return skill + sum(values) + luck[:, None, None] + self.world.noise * noise > 0


def luck_of(replicates: np.ndarray, spread: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each run's: its replicate's, and its own."""
    return rng.normal(0, 0.2, replicates.max() + 1)[replicates] + rng.normal(0, spread)


def item_labels(children: bool = False, split: str = "", own_voices: bool = False) -> dict:
    """Talkers x items."""
    talker, item = np.indices((TALKERS, ITEMS))
    if children:
        names = item.astype(str)
        return {"names": names, "words": names, "speakers": np.full(names.shape, "")}
    return {
        "names": np.strings.add(split, (talker * ITEMS + item).astype("U3")),
        "words": (item % WORDS).astype("U1"),
        "speakers": np.strings.add(split if own_voices else "", talker.astype("U1")),
    }


@dataclass(frozen=True)
class HeldRun:
    """A run file that stays in memory, as writing it would take longer than testing it."""

    held: dict[str, np.ndarray]

    def arrays(self, prefix: str) -> dict[str, np.ndarray]:
        named = self.held.items()
        return {name.removeprefix(prefix): each for name, each in named if name.startswith(prefix)}


@dataclass(frozen=True)
class HeldResults(Results):
    files: dict[str, HeldRun] = field(default_factory=dict)

    def file(self, key: str) -> RunFile:
        return self.files[key]  # type: ignore[return-value]


def held_run(
    answers: dict[str, np.ndarray], labels: dict[str, dict], sides: np.ndarray | None = None
) -> HeldRun:
    """From each probe's answers, as checkpoints x items, and its items' labels."""
    held = {}
    rows = []
    for probe, correct in answers.items():
        checkpoints = CHECKPOINTS[-len(correct) :]
        items = {**labels[probe], "checkpoints": checkpoints, "scores/accuracy": correct}
        means = {("all", "all"): correct.mean(axis=1)}
        if sides is not None:
            items |= {"groups/side": sides, "levels/side": np.array(SIDES)}
            for side, name in enumerate(SIDES):
                means["side", name] = correct[:, sides == side].mean(axis=1)
        held |= {f"items/{probe}/{name}": array for name, array in items.items()}
        for group, values in means.items():
            rows += [(probe, *group, *pair) for pair in zip(checkpoints, values, strict=True)]
    probe, group_by, group, checkpoint, value = map(np.array, zip(*rows, strict=True))
    measures = {
        "probe": probe,
        "measure": np.full(len(rows), "accuracy"),
        "group_by": group_by,
        "group": group,
        "unit": np.full(len(rows), "utterances"),
        "final": checkpoint == CHECKPOINTS[-1],
        "value": value,
        **dict.fromkeys(["checkpoint", "utterances", "tokens"], checkpoint),
    }
    return HeldRun(held | {f"measures/{name}": column for name, column in measures.items()})


def held_results(runs: list[dict], files: list[HeldRun], splits: tuple = ("test",)) -> Results:
    """Each run has its `replicate`, and any of `learner`, `schedule`, a setting and its draws."""
    usual = {"learner": "", "schedule": "", "corpus": "", "stream": "", "deterministic": False}
    probes = [{"kind": "accuracy", "name": split, "split": split} for split in splits]
    drawn = dict.fromkeys(runs[0].get("drawn_values", ()), {})
    record = RunRecord.model_construct(
        points=[],
        corpora={},
        status="finished",
        scenario=Design.model_construct(seed=1, replicates=0, probes=probes, vary=drawn),
        settings=[name for name in ("x", "corpus.child") if name in runs[0]],
        samples={"corpus.child": "children"},
        measures={split: {"accuracy": ACCURACY} for split in splits},
        runs=[RunFacts.model_construct(**usual | run, key=str(i)) for i, run in enumerate(runs)],
    )
    return HeldResults(Path(), record, {str(i): file for i, file in enumerate(files)})
