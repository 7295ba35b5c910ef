"""What a gaze predicts for the summaries of real sessions, if every word is known.

With two pictures, the looks are a chain with two states. So the summaries can be worked out
exactly, and the search has no noise.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firstwords.agents.infants.gaze import Gaze, knowing
from firstwords.agents.infants.looks import ONSET, STEP, TIMES, WINDOW, within
from firstwords.simulation.fitting.scenario import Parameter
from firstwords.simulation.fitting.sessions import AS_AT_ONSET, AT_TARGET, WEIGHTS

_TRAITS, _CHANCES = np.polynomial.hermite_e.hermegauss(9)  # stand for all infants
_CHANCES = _CHANCES / _CHANCES.sum()
_AGES = 9  # at which the summaries are worked out, and between which they are interpolated
_KNOWING = knowing()[None]


@dataclass(frozen=True, eq=False)
class GazeCandidate:
    name: str
    fixed: dict[str, float]
    parameters: tuple[Parameter, ...]

    is_stochastic = False

    def at(self, places: Iterable[float]) -> tuple[dict[str, Any], dict[str, float]]:
        """The gaze's options at a point of the search. It has no choice rule."""
        free = zip(self.parameters, places, strict=True)
        return self.fixed | {parameter.name: parameter.at(place) for parameter, place in free}, {}


@dataclass(frozen=True, eq=False)
class Cohort:
    """Some sessions of one study, at about one age."""

    condition: str  # what a fold holds out whole
    ages: np.ndarray
    trials: np.ndarray  # how many each was given


@dataclass(frozen=True)
class Summary:
    cohort: Cohort
    name: str
    value: float

    @property
    def human(self) -> float:
        """As the search sees it."""
        return WEIGHTS[self.name] * self.value


class Expected:
    """Called as a `Predictor` is."""

    def __init__(self, summaries: Sequence[Summary]) -> None:
        cohorts = list(dict.fromkeys(summary.cohort for summary in summaries))
        ages = np.concatenate([cohort.ages for cohort in cohorts])
        self._ages = np.unique(np.geomspace(ages.min(), ages.max(), _AGES))
        self._trials = np.unique(np.concatenate([cohort.trials for cohort in cohorts]))
        # How much each of those ages, and each number of trials, counts in each cohort.
        self._of_ages = np.array([_shares(cohort.ages, self._ages) for cohort in cohorts])
        self._of_trials = np.array([_shares(cohort.trials, self._trials) for cohort in cohorts])
        self._cohort = [cohorts.index(summary.cohort) for summary in summaries]
        self._name = [list(WEIGHTS).index(summary.name) for summary in summaries]

    def __call__(self, options: dict[str, Any], _choice: object, _draw: int = 0) -> np.ndarray:
        gaze = Gaze.model_validate(options)
        found = {name: self._of_ages @ own for name, own in by_age(gaze, self._ages).items()}
        found |= {name: self._of_trials @ own for name, own in losses(gaze, self._trials).items()}
        table = np.column_stack([weight * found[name] for name, weight in WEIGHTS.items()])
        return table[self._cohort, self._name]


def _shares(values: np.ndarray, grid: np.ndarray) -> list[float]:
    return [np.interp(values, grid, one).mean() for one in np.eye(len(grid))]


def by_age(gaze: Gaze, ages: np.ndarray) -> dict[str, np.ndarray]:
    """Arrays on the way are ages x infants x moments."""
    drives = np.array([gaze.drive(_KNOWING, age)[0] for age in ages])[:, None]
    rates = np.array([gaze.rate_at(age) for age in ages])[:, None, None]
    keenness = gaze.keenness(_TRAITS)[:, None]
    with np.errstate(over="ignore"):
        leaving = 1 - np.exp(-STEP * rates * np.exp(keenness * drives[..., 0, 1]))
        arriving = 1 - np.exp(-STEP * rates * np.exp(keenness * drives[..., 1, 0]))
    memory = 1 - leaving - arriving  # how far a look foretells the next

    at_target = np.empty_like(memory)
    chance = np.full(memory.shape[:2], 0.5)
    variance = np.zeros_like(chance)  # of the sum of the looks in the window
    covariance = np.zeros_like(chance)  # of that sum so far with the present look
    in_window = within(WINDOW)
    for moment in range(len(TIMES)):
        chance = chance * memory[..., moment] + arriving[..., moment]
        at_target[..., moment] = chance
        if in_window[moment]:
            covariance = covariance * memory[..., moment]
            variance = variance + chance * (1 - chance) + 2 * covariance
            covariance = covariance + chance * (1 - chance)

    as_at_onset = np.ones_like(memory)
    as_at_onset[..., ONSET + 1 :] = (1 + memory[..., ONSET + 1 :].cumprod(axis=-1)) / 2
    means = at_target[..., in_window].mean(axis=-1)
    found = {name: at_target[..., moments].mean(axis=-1) for name, moments in AT_TARGET.items()}
    found |= {name: as_at_onset[..., own].mean(axis=-1) for name, own in AS_AT_ONSET.items()}
    found["variance of trials"] = variance / in_window.sum() ** 2
    found["variance of children"] = (means - (means @ _CHANCES)[:, None]) ** 2
    found["time away"] = np.full_like(means, gaze.away)
    found["gaps that end"] = np.full_like(means, STEP / gaze.away_seconds)
    return {name: of_infants @ _CHANCES for name, of_infants in found.items()}


def losses(gaze: Gaze, trials: np.ndarray) -> dict[str, np.ndarray]:
    """For sessions of each of these lengths. Arrays on the way are infants x lengths."""
    so_far = gaze.chance_of_loss(_TRAITS, np.arange(trials.max()) + 1).cumsum(axis=1)
    half = np.maximum(trials // 2, 1)
    in_all = so_far[:, trials - 1]
    early = so_far[:, half - 1]
    lost = in_all / trials
    found = {
        "trials lost": lost,
        "rise in trials lost": (in_all - early) / np.maximum(trials - half, 1) - early / half,
        "variance of trials lost": (lost - _CHANCES @ lost) ** 2,
    }
    return {name: _CHANCES @ of_infants for name, of_infants in found.items()}
