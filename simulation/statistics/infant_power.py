"""How many infants a real study needs, with how many trials each, by the model of behaviour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import special

from firstwords.agents.infants.experiments import LookingExperiment
from firstwords.agents.infants.gaze import WORD_SECONDS, certain
from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.infants import Arm, Crowd, Forecast, Knowledge, arms_of
from firstwords.simulation.statistics.numbers import ALPHA
from firstwords.simulation.statistics.power import QUANTILES, Counts, fewest, t_power

AS_IT_IS = "as it is"
_FEWER_AND_MORE = (0.5, 1, 1.5, 2)  # times the pilot's trials
_KNOWLEDGE: dict[str, Knowledge] = {
    "half as strong": lambda experiment, evidence: experiment.scaled(evidence, 0.5),
    "twice as strong": lambda experiment, evidence: experiment.scaled(evidence, 2),
}
_OF_LOOKS: dict[str, Knowledge] = {
    f"sure of every word by {WORD_SECONDS} s": lambda _, evidence: certain(evidence),
}


@dataclass(frozen=True)
class InfantPower:
    """Of one comparison. A count is of the replicates that are tested, dropouts included."""

    finding: Finding
    given_effect: float | None  # in place of the model's own
    family: int
    asked_trials: Sequence[int] = ()

    @cached_property
    def arms(self) -> list[Arm]:
        observed = self.finding.observed
        weights = np.bincount(observed.cell_of_run, self.finding.tested.regression.weights)
        return arms_of(self.finding.selection, weights.tolist())

    @property
    def infants_in_a_replicate(self) -> int:
        return round(sum(arm.share for arm in self.arms))

    @property
    def trials(self) -> int:
        """For which the plan is given."""
        return next(iter(self.asked_trials), self.arms[0].visits[0].experiment.trials)

    @cached_property
    def by_trials(self) -> dict[int, Forecast]:
        conditions = len(np.unique(self.arms[0].visits[0].conditions))
        counts = set(self.asked_trials)
        if min(counts, default=conditions) < conditions:
            raise InputError(
                f"--trials {min(counts)}: no infant would survive, since each needs a trial in "
                f"each of its {conditions} conditions."
            )
        if len(counts) < 2:
            counts |= {max(round(times * self.trials), conditions) for times in _FEWER_AND_MORE}
        crowd = Crowd(self.finding.selection, self.arms, max(counts))
        found = {count: self._for_given_effect(crowd.forecast(count)) for count in sorted(counts)}
        if not found[self.trials].usable:
            raise InputError(
                f"--trials {self.trials}: no infant would survive, since none would have the "
                "usable trials that it needs in each condition. Give more."
            )
        return {count: forecast for count, forecast in found.items() if forecast.usable}

    @property
    def forecast(self) -> Forecast:
        return self.by_trials[self.trials]

    @cached_property
    def by_knowledge(self) -> dict[str, Forecast]:
        """If the learner's evidence were other than it is. A given effect does not rest on it."""
        found = {AS_IT_IS: self.forecast}
        if self.given_effect:
            return found
        is_of_looks = isinstance(self.arms[0].visits[0].experiment, LookingExperiment)
        for name, knowledge in (_KNOWLEDGE | _OF_LOOKS if is_of_looks else _KNOWLEDGE).items():
            crowd = Crowd(self.finding.selection, self.arms, self.trials, knowledge)
            found[name] = crowd.forecast(self.trials)
        return found

    def _for_given_effect(self, forecast: Forecast) -> Forecast:
        effect = self.given_effect
        if not effect:
            return forecast
        d = forecast.d * effect / forecast.effect
        return replace(forecast, effect=effect, low=effect, high=effect, d=d)

    def power(self, forecast: Forecast, tested: Counts, over_items: bool = False) -> np.ndarray:
        return power_with(forecast, tested, ALPHA / self.family, over_items)

    def plan(self, forecast: Forecast, over_items: bool = False) -> int | None:
        if not forecast.has_a_direction:
            return None
        return fewest(partial(self.power, forecast, over_items=over_items))


def power_with(
    forecast: Forecast, tested: Counts, alpha: float, over_items: bool = False
) -> np.ndarray:
    """Of the t test over infants, averaged over how many of those tested turn out usable."""
    share = forecast.usable
    luck = special.ndtri(QUANTILES)[:, None] * np.sqrt(tested * share * (1 - share))
    usable = (tested * share + luck).round().clip(0, tested)
    df = np.maximum(usable - 1, 1)
    variance = forecast.variance / np.maximum(usable, 1)
    effect = abs(forecast.effect)
    power = t_power(effect, variance, df, alpha)
    if over_items and (items := forecast.over_items).value:
        total = variance + items.value
        df = total**2 / (variance**2 / df + items.value**2 / items.df)  # Satterthwaite's
        power = np.minimum(power, t_power(effect, total, df, alpha))
    return np.where(usable > 1, power, 0).mean(axis=0)
