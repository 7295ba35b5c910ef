"""A procedure as a lab runs it: which trials each infant gets, its scores, and who is kept.

A run saves its experiment and its learner's evidence. So any number of further infants can be
drawn from that learner, without asking it again.
"""

from typing import Annotated, ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter

from firstwords.agents.infants.gaze import AGES, Gaze, pictures_in
from firstwords.agents.infants.looks import LEAST_LOOKING, WINDOW, ratio, trial_scores
from firstwords.agents.infants.seconds import Seconds

TRAITS = 2  # of each infant, which it keeps from one visit and procedure to the next
USUAL_LEAST_TRIALS = 2
MOST_TRIALS = 500


class Sessions(NamedTuple):
    """Arrays are infants x trials, in the order of presentation."""

    shown: np.ndarray  # which test
    scores: np.ndarray  # NaN if the trial was lost
    looks: np.ndarray | None = None  # x moments


class _Experiment(BaseModel):
    trials: int
    least_trials: int | None = None
    dropout: float = 0
    ages: tuple[float, float] = AGES  # for which its behaviour is calibrated

    def sessions(
        self,
        evidence: np.ndarray,
        conditions: np.ndarray,
        months: float,
        traits: np.ndarray,
        rng: np.random.Generator,
    ) -> Sessions:
        """One for each row of `traits`. `evidence` and `conditions` have a row for each test."""
        raise NotImplementedError

    def are_kept(self, conditions: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Whether each infant has enough usable trials in every condition that it was given.

        Both arrays are infants x trials.
        """
        kept = np.ones(len(scores), bool)
        for condition in np.unique(conditions):
            is_given = conditions == condition
            given = is_given.sum(axis=1)
            usable = (is_given & ~np.isnan(scores)).sum(axis=1)
            needed = self.least_trials or np.minimum(USUAL_LEAST_TRIALS, given)
            kept &= (usable >= needed) | (given == 0)
        return kept


class LookingExperiment(_Experiment):
    kind: Literal["looking"] = "looking"
    gaze: Gaze = Gaze()
    window: tuple[float, float] = WINDOW
    least_looking: float = LEAST_LOOKING

    direction: ClassVar[int] = 1
    sample: ClassVar[int] = 6000  # infants, enough to know their mean to a hundredth of its spread

    def sessions(
        self,
        evidence: np.ndarray,
        conditions: np.ndarray,
        months: float,
        traits: np.ndarray,
        rng: np.random.Generator,
    ) -> Sessions:
        shown = in_turn(conditions, len(traits), self.trials, rng)
        looks = self.gaze.looks(evidence, shown, months, traits, rng)
        return Sessions(shown, trial_scores(looks, self.window, self.least_looking), looks)

    @staticmethod
    def chance(evidence: np.ndarray) -> np.ndarray:
        """Of each test."""
        return 1 / pictures_in(evidence)

    def scaled(self, evidence: np.ndarray, times: float) -> np.ndarray:
        """So many times as far from chance, but never past certainty."""
        chance = self.chance(evidence)[:, None, None]
        stretched = (chance + times * (evidence - chance)).clip(0)
        return stretched / np.nansum(stretched, axis=2, keepdims=True)


class TimedExperiment(_Experiment):
    kind: Literal["timed"] = "timed"
    seconds: Seconds
    direction: Literal[1, -1] = 1  # whether evidence makes a trial longer or shorter
    limit: float = np.finfo(float).max  # of the evidence, on either side of 0

    sample: ClassVar[int] = 40_000

    def sessions(
        self,
        evidence: np.ndarray,
        conditions: np.ndarray,
        months: float,
        traits: np.ndarray,
        rng: np.random.Generator,
    ) -> Sessions:
        shown = in_turn(conditions, len(traits), self.trials, rng)
        times = self.seconds.times(self.direction * evidence[shown], traits[:, 0], rng)
        return Sessions(shown, times)

    def scaled(self, evidence: np.ndarray, times: float) -> np.ndarray:
        return (times * evidence).clip(-self.limit, self.limit)


Experiment = LookingExperiment | TimedExperiment
_EITHER: TypeAdapter[Experiment] = TypeAdapter(Annotated[Experiment, Field(discriminator="kind")])


def experiment_of(saved: bytes) -> Experiment:
    return _EITHER.validate_json(saved)


def in_turn(kinds: np.ndarray, infants: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """For each infant, the places of `count` things in a random order.

    Any start of it has the kinds as nearly as can be in their proportions, and none comes again
    until all have come.
    """
    rounds = -(-count // len(kinds))
    due = np.empty((infants, rounds, len(kinds)))
    for kind in np.unique(kinds):
        own = np.flatnonzero(kinds == kind)
        shape = infants, rounds, len(own)
        ranks = rng.permuted(np.broadcast_to(np.arange(len(own)), shape), axis=2)
        due[..., own] = (ranks + rng.random(shape)) / len(own)
    return due.argsort(axis=2).reshape(infants, -1)[:, :count]


def by_test(shown: np.ndarray, scores: np.ndarray, tests: int) -> np.ndarray:
    """One infant's mean for each test, from a row for each trial. NaN if it has no score there."""
    is_scored = ~np.isnan(scores)
    is_of_test = (np.arange(tests)[:, None] == shown).astype(float)
    return ratio(is_of_test @ np.where(is_scored, scores, 0), is_of_test @ is_scored)
