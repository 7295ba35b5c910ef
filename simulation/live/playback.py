"""One run of a plan, in steps of a size to watch."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.model.run import Run
from firstwords.simulation.model.scheduled import ScheduledSimulation
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.results.displays import savable
from firstwords.simulation.running.plan import Plan, Planned
from firstwords.simulation.scenario.plugins import running_users_code

T = TypeVar("T")
_LOOKS = 20  # if no probe has times of its own
# A longer schedule takes several utterances a step.
_STEPS_WITH_SCENES = 500
_STEPS_WITHOUT = 100


def choices(plan: Plan) -> dict[str, list[str]]:
    """The levels of all that tells one run from another."""
    menus = {}
    for name in [*plan.factors, "replicate"]:
        levels = [str(planned.facts[name]) for planned in plan.runs if planned.facts[name]]
        if levels:
            menus[name] = list(dict.fromkeys(levels))
    return menus


def find(plan: Plan, chosen: Mapping[str, str]) -> Planned:
    """The run that fits most choices. A setting of another learner or schedule is left blank."""

    def fits(planned: Planned) -> list[bool]:
        return [str(planned.facts.get(name)) in (level, "") for name, level in chosen.items()]

    return max(plan.runs, key=fits)


class Playback:
    """Bad input stops it and stays in `error`, so that the page can go on to another run."""

    simulation: ScheduledSimulation

    def __init__(self, planned: Planned) -> None:
        self.planned = planned
        self.steps = 0
        self.error = ""
        self._kept: dict[Callable, tuple[int, Any]] = {}
        self.run = _with_curves(self.planned)
        self.corpus = self.planned.dataset.corpus
        has_scenes = bool(self.corpus.keyword_names)
        self.total: int = self.planned.facts["utterances"]
        self.stride = max(1, self.total // (_STEPS_WITH_SCENES if has_scenes else _STEPS_WITHOUT))
        try:
            with running_users_code():
                self.planned.dataset.encode(self.planned.noise)
                self.simulation = ScheduledSimulation([self.run], self.planned.dataset, has_scenes)
            for probe in self.watch.probes.values():
                probe.shown_live = True
        except InputError as error:
            self.error = str(error)

    @property
    def running(self) -> bool:
        return not self.error and self.simulation.running

    @property
    def watch(self) -> Watch:
        return self.simulation.watches[self.run.learner]

    def step(self) -> None:
        try:
            if self.running:
                with running_users_code():
                    self.simulation.advance(self.stride)
                self.steps += 1
        except InputError as error:
            self.error = str(error)

    def since_last_look(self, work: Callable[["Playback"], T]) -> T:
        """What is slow to work out waits until a probe has looked again."""
        looks = sum(self.watch.looks.values())
        if work not in self._kept or self._kept[work][0] != looks:
            self._kept[work] = looks, work(self)
        return self._kept[work][1]

    def close(self) -> None:
        if hasattr(self, "simulation"):
            self.simulation.close()


def _with_curves(planned: Planned) -> Run:
    """Keep the probes that have something to show, if any has, and see that they look often."""
    run = planned.run
    every = {name: run.point.probes[name] for name in planned.probes}
    kept = {}
    for name, probe in every.items():
        has_headline = any(quantity.headline for quantity in probe.measures.values())
        if has_headline or savable(probe.cls.shows):
            kept[name] = probe
    timed = any(
        probe.options.every or probe.options.at or probe.cls.usual_looks for probe in kept.values()
    )
    if not timed:
        for name, probe in kept.items():
            kept[name] = probe.changing(every=_interval(planned, probe.options.unit))
    return replace(run, point=replace(run.point, probes=kept or every))


def _interval(planned: Planned, unit: str) -> int:
    return 1 if unit == "months" else max(1, planned.facts[unit] // _LOOKS)
