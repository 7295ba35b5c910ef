"""One run of a plan, in steps of a size to watch."""

from dataclasses import replace
from threading import Lock
from typing import Any

from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.model.run import Run
from firstwords.simulation.model.simulation import Simulation
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.running.plan import Plan, Planned
from firstwords.simulation.scenario.plugins import running_users_code

_LOOKS = 40  # of a probe that has no interval of its own
_STEPS_WITH_SCENES, _STEPS_WITHOUT = 500, 100  # a longer schedule takes several utterances a step


def choices(plan: Plan) -> dict[str, list[str]]:
    """The levels of all that tells one run from another."""
    return {
        name: list(dict.fromkeys(str(x.facts[name]) for x in plan.runs if x.facts[name]))
        for name in [*plan.factors, "replicate"]
        if any(x.facts[name] for x in plan.runs)
    }


class Playback:
    """What mesa's controls drive. Reset makes a new one, with `chosen` from the page's menus.

    Bad input stops it and stays in `error`, so that the page can go on to another run.
    """

    simulation: Simulation

    def __init__(self, plan: Plan, /, **chosen: Any) -> None:
        self.steps, self.error = 0, ""
        self.lock = Lock()  # play has a thread of its own, and a click redraws in another
        self.planned = _find(plan, chosen)
        self.run = _with_curves(self.planned)
        self.corpus = self.planned.dataset.corpus
        has_scenes = bool(self.corpus.keyword_names)
        self.total: int = self.planned.facts["utterances"]
        self.stride = max(1, self.total // (_STEPS_WITH_SCENES if has_scenes else _STEPS_WITHOUT))
        try:
            with running_users_code():
                self.planned.dataset.encode(self.planned.noise)
                self.simulation = Simulation([self.run], self.planned.dataset, has_scenes)
        except InputError as error:
            self.error = str(error)

    @property
    def running(self) -> bool:
        return not self.error and self.simulation.running

    @property
    def watch(self) -> Watch:
        return self.simulation.watches[self.run.learner]

    def step(self) -> None:
        with self.lock:
            if not self.running:
                return
            try:
                with running_users_code():
                    self.simulation.advance(self.stride)
                self.steps += 1
            except InputError as error:
                self.error = str(error)


def _find(plan: Plan, chosen: dict[str, Any]) -> Planned:
    """The run that fits most choices. A setting of another learner or schedule is left blank."""
    return max(plan.runs, key=lambda x: [str(x.facts[k]) in (v, "") for k, v in chosen.items()])


def _with_curves(planned: Planned) -> Run:
    """Keep the probes with a headline measure, if there are any, and have them look often."""
    run, probes = planned.run, {}
    for name in planned.probes:
        probe = run.point.probes[name]
        if any(quantity.headline for quantity in probe.cls.declared().values()):
            every = probe.options.every or max(1, planned.facts[probe.options.unit] // _LOOKS)
            probes[name] = probe.changing(every=every)
    return replace(run, point=replace(run.point, probes=probes or run.point.probes))
