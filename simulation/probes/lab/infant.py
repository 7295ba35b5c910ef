"""One simulated infant's visits: from a learner's evidence to what a lab would record."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from firstwords.agents.infants.experiments import TRAITS, Experiment, Sessions, by_test
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.stimuli.trials import Stimuli

_TRIED = 500  # infants, of whom a design must keep some


class Outcome(NamedTuple):
    """Of one visit. Arrays have a row for each trial."""

    months: float
    evidence: np.ndarray  # for each test
    shown: np.ndarray
    scores: np.ndarray  # all NaN if the infant is left out
    looks: np.ndarray | None
    usable: int
    dropped_out: bool

    def for_each_test(self, values: np.ndarray) -> np.ndarray:
        """The mean of these over each test's trials that count."""
        lost = np.isnan(self.scores).reshape(-1, *[1] * (values.ndim - 1))
        return by_test(self.shown, np.where(lost, np.nan, values), len(self.evidence))


class Infant:
    """`seed` is the infant's, and `conditions` has that of each of its tests."""

    def __init__(
        self, experiment: Experiment, conditions: np.ndarray, seed: int, probe_seed: int
    ) -> None:
        self.experiment = experiment
        self.outcomes: list[Outcome] = []
        self._conditions = conditions
        self._seeds = seed, probe_seed

    def luck(self, purpose: str) -> np.random.Generator:
        """At the coming visit."""
        return rng_for(*self._seeds, len(self.outcomes), purpose)

    def take_test(self, evidence: np.ndarray, months: float) -> Outcome:
        traits = rng_for(self._seeds[0], "traits").normal(size=(1, TRAITS))
        rng = self.luck("test")
        dropped_out = rng.random() < self.experiment.dropout
        sessions = self.experiment.sessions(evidence, self._conditions, months, traits, rng)
        (is_kept,) = self.experiment.are_kept(self._conditions[sessions.shown], sessions.scores)
        scores = sessions.scores[0]
        outcome = Outcome(
            months,
            evidence,
            sessions.shown[0],
            scores if is_kept and not dropped_out else np.full_like(scores, np.nan),
            None if sessions.looks is None else sessions.looks[0],
            usable=0 if dropped_out else int(np.isfinite(scores).sum()),
            dropped_out=dropped_out,
        )
        self.outcomes.append(outcome)
        return outcome

    def arrays(self) -> dict[str, np.ndarray]:
        """Each has a row for each visit, but for the experiment."""
        arrays = {
            "experiment": np.array(self.experiment.model_dump_json().encode()),
            "months": np.array([outcome.months for outcome in self.outcomes], float),
            "evidence": np.array([outcome.evidence for outcome in self.outcomes], np.float32),
            "shown": np.array([outcome.shown for outcome in self.outcomes], np.int16),
            "scores": np.array([outcome.scores for outcome in self.outcomes], np.float32),
            "dropped_out": np.array([outcome.dropped_out for outcome in self.outcomes]),
        }
        looks = [outcome.looks for outcome in self.outcomes if outcome.looks is not None]
        return arrays | ({"looks": np.array(looks)} if looks else {})


def refuse_too_few_trials(stimuli: Stimuli, trials: int | None, least_trials: int | None) -> None:
    for own in stimuli.each_list:
        tests = Counter(trial.condition for trial in own if trial.test)
        count = trials or tests.total()
        condition, rarest = tests.most_common()[-1]
        given = count * rarest // tests.total()
        if not given:
            raise InputError(
                f"trials is {count}, which leaves some infants no trial of '{condition}'. Give at "
                f"least {-(-tests.total() // rarest)}, or keep fewer conditions with `where`."
            )
        if given < (least_trials or 0):
            raise InputError(
                f"no trial would survive: least_trials is {least_trials}, and an infant is given "
                f"{given} of '{condition}'. Lower that, or raise trials."
            )


def refuse_if_none_survives(experiment: Experiment, evidence: np.ndarray, months: float) -> None:
    """Tried on infants who all have one test, with this evidence."""
    if experiment.dropout == 1:
        raise InputError("no trial would survive, since with a dropout of 1 no infant takes any.")
    rng = np.random.default_rng(0)
    traits = rng.normal(size=(_TRIED, TRAITS))
    sessions: Sessions = experiment.sessions(evidence[None], np.zeros(1), months, traits, rng)
    usable = np.isfinite(sessions.scores).mean()
    if experiment.are_kept(sessions.shown, sessions.scores).mean() < 0.01:
        raise InputError(
            f"next to no trial would survive: {usable:.1%} are usable, and under 1% of infants "
            "have enough. Lower least_looking or least_trials, or gaze.lost or gaze.away."
        )
