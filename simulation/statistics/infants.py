"""What a comparison would come to in very many infants, drawn afresh from a study's learners.

Each run saved its learner's evidence, so no learner is asked again.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from firstwords.agents.infants.experiments import (
    TRAITS,
    Experiment,
    LookingExperiment,
    experiment_of,
)
from firstwords.agents.infants.looks import ratio
from firstwords.encoders.basics.names import rng_for
from firstwords.simulation.statistics.intervals import half_width
from firstwords.simulation.statistics.selection import GUESSING, OVERALL, Group, Selection
from firstwords.simulation.statistics.variance import Variance

_MOST_LEARNERS = 200  # of one condition
Knowledge = Callable[[Experiment, np.ndarray], np.ndarray]  # changes a learner's evidence


class Visit(NamedTuple):
    """One learner's visit, as its run saved it. Arrays have a row for each test."""

    experiment: Experiment
    months: float
    evidence: np.ndarray
    conditions: np.ndarray
    names: np.ndarray
    cells: dict[int, np.ndarray]  # for each of the comparison's cells that it is in, its tests

    def only_compared(self) -> "Visit":
        kept = np.any(list(self.cells.values()), axis=0)
        return self._replace(
            evidence=self.evidence[kept],
            conditions=self.conditions[kept],
            names=self.names[kept],
            cells={cell: tests[kept] for cell, tests in self.cells.items()},
        )


@dataclass
class Arm:
    """The visits of one group of infants. A comparison within infants has just one."""

    visits: list[Visit]
    weights: dict[int, float]  # of each of its cells, in the estimate
    share: float = 1  # of the replicates, if some have other conditions


def is_of_behaviour(selection: Selection) -> bool:
    """Whether it compares the very measure that the infants' experiment gives, at one visit."""
    quantity = selection.quantity
    return bool(quantity.subjects and quantity.headline) and selection.hypothesis.over == "point"


def arms_of(
    selection: Selection, weights: Sequence[float], months: float | None = None
) -> list[Arm]:
    """`weights` has that of each condition in the estimate.

    With `months`, a learner's visit is its last of those nearest to that age, and not the one that
    the hypothesis names.
    """
    places: dict[str, list[tuple[int, int]]] = {}  # each run's cells, with its pooled level
    for cell, condition in enumerate(selection.comparison.conditions):
        for pooled_level, runs in enumerate(condition.runs):
            for run in runs[:_MOST_LEARNERS]:
                places.setdefault(run["key"], []).append((cell, pooled_level))
    pooled_levels = len(selection.comparison.conditions[0].runs)
    arms: dict[tuple, Arm] = {}
    for key, own in places.items():
        visit = _visit(selection, key, [cell for cell, _ in own], months)
        if visit and visit.cells:
            in_estimate = {cell: weights[cell] / pooled_levels for cell in visit.cells}
            arm = arms.setdefault((tuple(own), tuple(visit.cells)), Arm([], in_estimate))
            arm.visits.append(visit)
    alike = Counter(own for own, _ in arms)
    for (own, _), arm in arms.items():
        arm.share = 1 / alike[own]
    return list(arms.values())


def _visit(selection: Selection, key: str, cells: list[int], months: float | None) -> Visit | None:
    items = selection.saved.items(key, selection.probe)
    saved = selection.results.file(key).arrays(f"arrays/{selection.probe}/")
    checkpoints = items["checkpoints"].tolist()
    at = selection.hypothesis.at
    if at != "end" and at not in checkpoints:
        return None
    place = -1 if at == "end" else checkpoints.index(at)
    if months:
        place = -1 - int(np.abs(saved["months"][::-1] - months).argmin())
    tests = {cell: _tests_in(items, selection, selection.groups[cell]) for cell in cells}
    return Visit(
        experiment_of(saved["experiment"].item()),
        float(saved["months"][place]),
        saved["evidence"][place].astype(float),
        items["groups/condition"],
        items["names"],
        {cell: own for cell, own in tests.items() if own.any()},
    )


def _tests_in(items: dict[str, np.ndarray], selection: Selection, group: Group) -> np.ndarray:
    if group == GUESSING:
        group = next(other for other in selection.groups if other != GUESSING)
    if group == OVERALL:
        return np.ones(len(items["names"]), bool)
    return items[f"levels/{group.by}"][items[f"groups/{group.by}"]] == group.name


@dataclass(frozen=True)
class Forecast:
    """Of the estimate, if each infant is given so many `trials`."""

    trials: int
    effect: float
    low: float  # its 95% interval over the learners from which the infants were drawn
    high: float
    variance: float  # of the estimate from one usable replicate
    d: float  # over the deviation of an infant's difference
    deviation: float  # of infants' scores in one condition
    usable: float  # the share of the replicates that give an estimate
    usable_trials: float  # of an infant who does
    over_items: Variance  # what no number of infants would take away

    @property
    def has_a_direction(self) -> bool:
        return self.low > 0 or self.high < 0


class Crowd:
    """The sessions of many infants. A forecast for fewer trials takes the first of each."""

    def __init__(
        self,
        selection: Selection,
        arms: list[Arm],
        trials: int,
        knowledge: Knowledge | None = None,
    ) -> None:
        self._paired = selection.paired
        guessing = {cell for cell, group in enumerate(selection.groups) if group == GUESSING}
        rng = rng_for(selection.results.record.scenario.seed, selection.probe, "crowd")
        self._arms = [_Sessions(arm, guessing, trials, knowledge, rng) for arm in arms]

    def forecast(self, trials: int) -> Forecast:
        found = [arm.outcome(trials) for arm in self._arms]
        effect = sum(each.estimates.mean() for each in found)
        variances = np.array([each.estimates.var() for each in found])
        shares = np.array([arm.share for arm in self._arms])
        by_learner = [each.estimates.groupby(each.learners).mean() for each in found]
        error = math.sqrt(sum(means.var() / len(means) for means in by_learner))
        reach = half_width(error, df=min(map(len, by_learner)) - 1)
        usable = np.array([each.usable for each in found])
        return Forecast(
            trials,
            effect,
            effect - reach,
            effect + reach,
            variance=(variances / shares).sum(),
            d=effect / math.sqrt(variances.mean()),
            deviation=math.sqrt(np.mean([value for each in found for value in each.variances])),
            usable=usable.prod() if self._paired else usable.min(),
            usable_trials=float(np.mean([each.usable_trials for each in found])),
            over_items=self._over_items(),
        )

    def _over_items(self) -> Variance:
        """As if the items were a sample, from how far each moves the estimate."""
        parts = [moves for arm in self._arms for moves in arm.moves_of_items()]
        moves = pd.concat(parts).groupby(level=0).sum()
        count = len(moves)
        if count < 2:
            return Variance()
        return Variance.of((moves**2).sum() * count / (count - 1), count - 1)


class _Outcome(NamedTuple):
    estimates: pd.Series  # each kept infant's part of the estimate
    learners: np.ndarray  # from which each was drawn
    variances: list[float]  # of their scores, in each cell but chance
    usable: float
    usable_trials: float


class _Sessions:
    """Of one arm. Arrays are infants x trials."""

    def __init__(
        self,
        arm: Arm,
        guessing: set[int],
        trials: int,
        knowledge: Knowledge | None,
        rng: np.random.Generator,
    ) -> None:
        self.share = arm.share
        self._weights = arm.weights
        self._guessing = guessing
        # A lone learner stands for several, so that the luck of the draw still gets an interval.
        visits = arm.visits * (10 if len(arm.visits) == 1 else 1)
        self._experiment = visits[0].experiment
        infants = math.ceil(self._experiment.sample / len(visits))
        self._names = np.unique(np.concatenate([visit.names for visit in visits]))
        drawn = [self._draw(visit, infants, trials, knowledge, rng) for visit in visits]
        self._of = {name: np.concatenate([own[name] for own in drawn]) for name in drawn[0]}
        self._learners = np.repeat(np.arange(len(visits)), infants)

    def _draw(
        self,
        visit: Visit,
        infants: int,
        trials: int,
        knowledge: Knowledge | None,
        rng: np.random.Generator,
    ) -> dict[str | int, np.ndarray]:
        experiment = visit.experiment.model_copy(update={"trials": trials})
        evidence = knowledge(experiment, visit.evidence) if knowledge else visit.evidence
        traits = rng.normal(size=(infants, TRAITS))
        sessions = experiment.sessions(evidence, visit.conditions, visit.months, traits, rng)
        of_tests: dict[str | int, np.ndarray] = {
            "condition": visit.conditions,
            "item": np.searchsorted(self._names, visit.names),
        }
        of_tests.update(visit.cells.items())
        if isinstance(experiment, LookingExperiment):
            of_tests["chance"] = experiment.chance(evidence)
        of_trials = {name: values[sessions.shown] for name, values in of_tests.items()}
        return of_trials | {"score": sessions.scores}

    def _scores_in(self, cell: int) -> np.ndarray:
        """NaN on the trials of other cells."""
        scores = self._of["score"]
        values = self._of["chance"] if cell in self._guessing else scores
        return np.where(self._of[cell] & ~np.isnan(scores), values, np.nan)

    def outcome(self, trials: int) -> _Outcome:
        scores = self._of["score"][:, :trials]
        means = {}
        for cell in self._weights:
            own = self._scores_in(cell)[:, :trials]
            means[cell] = ratio(np.nansum(own, axis=1), np.isfinite(own).sum(axis=1))
        estimates = sum(self._weights[cell] * own for cell, own in means.items())
        kept = self._experiment.are_kept(self._of["condition"][:, :trials], scores)
        kept &= np.isfinite(estimates)
        real = [own[kept] for cell, own in means.items() if cell not in self._guessing]
        return _Outcome(
            pd.Series(np.asarray(estimates)[kept]),
            self._learners[kept],
            [pd.Series(own).var() for own in real],
            kept.mean() * (1 - self._experiment.dropout),
            pd.Series(np.isfinite(scores[kept]).sum(axis=1)).mean(),
        )

    def moves_of_items(self) -> Iterator[pd.Series]:
        """For each cell, each item's weighted share of the scores' deviations."""
        for cell, weight in self._weights.items():
            scores = self._scores_in(cell)
            is_scored = np.isfinite(scores)
            deviations = scores[is_scored] - scores[is_scored].mean()
            items = self._of["item"][is_scored]
            present = np.unique(items)
            moves = weight * np.bincount(items, deviations)[present] / len(deviations)
            yield pd.Series(moves, self._names[present])
