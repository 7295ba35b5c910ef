"""One run of a plan, in steps of a size to watch."""

import traceback
from dataclasses import replace
from functools import cached_property

from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.folders.record import RunRecord
from firstwords.simulation.live.pictures import ShownPictures
from firstwords.simulation.model.scheduled import ScheduledSimulation
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.running.plan import Plan, Planned
from firstwords.simulation.running.record import record_of
from firstwords.simulation.scenario.components import Component, built_in
from firstwords.simulation.scenario.plugins import explain, running_users_code
from firstwords.simulation.scenario.portable import Portable

_LOOKS = 20  # if no probe has times of its own
# A longer schedule takes several utterances a step.
_STEPS_WITH_SCENES = 500
_STEPS_WITHOUT = 100


class Playback:
    """A failure stops it and stays in `error`, so that the page can go on to another run."""

    simulation: ScheduledSimulation
    pictures: ShownPictures

    def __init__(self, plan: Plan, planned: Planned) -> None:
        self.plan = plan
        self.planned = planned
        self.steps = 0
        self.error = ""
        self.started = False
        self.with_extra_looks = _with_extra_looks(planned)
        point = planned.run.point
        point = replace(point, probes=point.probes | self.with_extra_looks)
        self.run = replace(planned.run, point=point, shown_live=True)
        self.corpus = planned.dataset.corpus
        has_scenes = bool(self.corpus.keyword_names)
        self.total: int = planned.facts["utterances"]
        self.stride = max(1, self.total // (_STEPS_WITH_SCENES if has_scenes else _STEPS_WITHOUT))
        try:
            with running_users_code():
                planned.dataset.encode(planned.noise)
                self.simulation = ScheduledSimulation([self.run], planned.dataset, has_scenes)
        except Exception as error:
            self._stop_for(error)
        else:
            self.pictures = ShownPictures(self.run, self.watch.learner)
            self.started = True

    @property
    def running(self) -> bool:
        return not self.error and self.simulation.running

    @property
    def watch(self) -> Watch:
        return self.simulation.watches[self.run.learner]

    @cached_property
    def record(self) -> RunRecord:
        """That of a study in which this is the only run."""
        plan = self.plan
        point = self.planned.point
        alone = replace(plan, runs=[self.planned], notes={point: dict(plan.notes[point])})
        study = Portable(plan.scenario.name, plan.scenario.document, plan.tables, saved=False)
        record = record_of(alone.encode(), study)
        record.status = "finished"
        record.scenario.replicates = 1
        record.scenario.pictured = self.run.replicate
        return record

    def is_built_in(self, probe: str) -> bool:
        return bool(built_in("probes", self.run.point.probes[probe].kind))

    def step(self) -> None:
        try:
            if self.running:
                with running_users_code():
                    self.simulation.advance(self.stride)
                self.steps += 1
        except Exception as error:
            self._stop_for(error)

    def close(self) -> None:
        if self.started:
            self.simulation.close()

    def _stop_for(self, error: Exception) -> None:
        self.error = explain(error)
        if not isinstance(error, InputError):
            traceback.print_exception(error)  # the fault is ours, and a bug report needs this


def _with_extra_looks(planned: Planned) -> dict[str, Component]:
    """If all the probes look only at the end, those that can give a curve look more often."""
    probes = planned.run.point.probes_of(planned.run.learner)
    if planned.facts["in_place"] or any(map(_has_times, probes.values())):
        return {}
    changed = {}
    for name, probe in probes.items():
        if _can_give_a_curve(probe):
            unit = probe.options.unit
            every = 1 if unit == "months" else max(1, planned.facts[unit] // _LOOKS)
            changed[name] = planned.run.point.probes[name].changing(every=every)
    return changed


def _has_times(probe: Component) -> bool:
    options = probe.options
    return bool(options.every or options.at or options.stages or probe.cls.usual_looks)


def _can_give_a_curve(probe: Component) -> bool:
    """Only if more looks leave the last one as it is. Of a user's probe, that is not known."""
    if not built_in("probes", probe.kind):
        return False
    quantities = probe.measures.values()
    # Each visit draws an infant's luck, so more visits would change what the last one finds.
    if any(quantity.subjects for quantity in quantities):
        return False
    return any(quantity.headline for quantity in quantities)
