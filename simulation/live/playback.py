"""One run of a plan, in steps of a size to watch."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.model.run import Run
from firstwords.simulation.model.simulation import Simulation
from firstwords.simulation.probes.recognition.accuracy import Accuracy
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.running.plan import Plan, Planned
from firstwords.simulation.scenario.plugins import running_users_code

T = TypeVar("T")
_LOOKS = 20  # if no probe has times of its own
_STEPS_WITH_SCENES, _STEPS_WITHOUT = 500, 100  # a longer schedule takes several utterances a step


def choices(plan: Plan) -> dict[str, list[str]]:
    """The levels of all that tells one run from another."""
    return {
        name: list(dict.fromkeys(str(x.facts[name]) for x in plan.runs if x.facts[name]))
        for name in [*plan.factors, "replicate"]
        if any(x.facts[name] for x in plan.runs)
    }


def find(plan: Plan, chosen: Mapping[str, str]) -> Planned:
    """The run that fits most choices. A setting of another learner or schedule is left blank."""
    return max(plan.runs, key=lambda x: [str(x.facts.get(k)) in (v, "") for k, v in chosen.items()])


class Playback:
    """Bad input stops it and stays in `error`, so that the page can go on to another run."""

    simulation: Simulation

    def __init__(self, planned: Planned) -> None:
        self.steps, self.error, self.planned = 0, "", planned
        self._kept: dict[Callable, tuple[int, Any]] = {}
        self.run = _with_curves(self.planned)
        self.corpus = self.planned.dataset.corpus
        has_scenes = bool(self.corpus.keyword_names)
        self.total: int = self.planned.facts["utterances"]
        self.stride = max(1, self.total // (_STEPS_WITH_SCENES if has_scenes else _STEPS_WITHOUT))
        try:
            with running_users_code():
                self.planned.dataset.encode(self.planned.noise)
                self.simulation = Simulation([self.run], self.planned.dataset, has_scenes)
            for probe in self.watch.probes.values():
                if isinstance(probe, Accuracy):
                    probe.confuses_always = True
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
        looks = len(self.watch.measures)
        if work not in self._kept or self._kept[work][0] != looks:
            self._kept[work] = looks, work(self)
        return self._kept[work][1]

    def close(self) -> None:
        if hasattr(self, "simulation"):
            self.simulation.close()


def _with_curves(planned: Planned) -> Run:
    """Keep the probes with a headline measure, if there are any, and see that there is a curve."""
    run, every = planned.run, {name: planned.run.point.probes[name] for name in planned.probes}
    probes = {k: x for k, x in every.items() if any(y.headline for y in x.cls.declared().values())}
    timed = (x.options.every or x.options.at or x.cls.usual_looks for x in probes.values())
    if not any(timed):
        probes = {
            k: x.changing(every=_interval(planned, x.options.unit)) for k, x in probes.items()
        }
    return replace(run, point=replace(run.point, probes=probes or every))


def _interval(planned: Planned, unit: str) -> int:
    return 1 if unit == "months" else max(1, planned.facts[unit] // _LOOKS)
