"""A scorecard's effects as sizes: what simulated infants would show, at the real infants' ages."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from firstwords.simulation.folders.results import Results, RunRow
from firstwords.simulation.scenario.published import Effect, Pooled
from firstwords.simulation.statistics.families import unadjusted
from firstwords.simulation.statistics.finding import Untested
from firstwords.simulation.statistics.infants import Arm, Crowd, arms_of, is_of_behaviour
from firstwords.simulation.statistics.saved import Saved
from firstwords.simulation.statistics.selection import Selection

INSIDE = "inside"
ABOVE = "above"
BELOW = "below"


class Size(NamedTuple):
    """The mean difference over the deviation of infants' scores in a condition, as in MetaLab."""

    effect: Effect
    run: RunRow  # one of the condition's
    pooled: Pooled | None  # the real infants' figure, if there is one
    months: float
    trials: int
    g: float
    low: float  # its 95% interval over the study's learners
    high: float

    @property
    def is_overall(self) -> bool:
        return self.pooled is self.effect.overall

    @property
    def outcome(self) -> str:
        """Where it lies beside the real infants' interval, as both are written."""
        if self.pooled is None:
            return ""
        g = round(self.g, 2)
        return BELOW if g < self.pooled.low else ABOVE if g > self.pooled.high else INSIDE


def has_sizes(results: Results, effect: Effect) -> bool:
    quantity = results.record.quantity(effect.probe, effect.measure)
    return bool(quantity.subjects and quantity.headline)


def sizes(
    results: Results, effects: list[Effect], suits: Callable[[Effect, RunRow], bool]
) -> tuple[list[Size], dict[str, str]]:
    """For the runs that each effect `suits`. Then why any effect has none."""
    saved = Saved(results)
    found: list[Size] = []
    reasons = {}
    for effect in effects:
        for answer in unadjusted(saved, effect.hypothesis()):
            selection = answer.selection
            if selection and is_of_behaviour(selection):
                run = selection.comparison.every_run[0]
                found += _sizes(effect, run, selection) if suits(effect, run) else ()
            elif isinstance(answer, Untested):
                reasons[effect.effect] = answer.reason
    for size in found:
        reasons.pop(size.effect.effect, None)
    return found, reasons


def _sizes(effect: Effect, run: RunRow, selection: Selection) -> Iterator[Size]:
    for pooled in [effect.overall, *effect.by_age]:
        arms = arms_of(selection, [1, -1], pooled.months if pooled else None)
        if not arms:
            continue
        arms = [_as_in_the_studies(arm, pooled) for arm in arms]
        visit = arms[0].visits[0]
        experiment = visit.experiment
        trials = effect.trials or experiment.trials
        forecast = Crowd(selection, arms, trials).forecast(trials)
        # `compare` names what the learner must find, whichever way the infants' preference runs.
        gaps = experiment.direction * np.array([forecast.effect, forecast.low, forecast.high])
        g, *limits = (gaps / forecast.deviation).tolist()
        yield Size(effect, run, pooled, visit.months, trials, g, *sorted(limits))


def _as_in_the_studies(arm: Arm, pooled: Pooled | None) -> Arm:
    """With only the two conditions, and at the real infants' age, or as near as is calibrated."""
    visits = [visit.only_compared() for visit in arm.visits]
    if pooled:
        months = float(np.clip(pooled.months, *visits[0].experiment.ages))
        visits = [visit._replace(months=months) for visit in visits]
    return Arm(visits, arm.weights, arm.share)
