"""One run: a learner, a schedule and a replicate, with all that a worker needs to do it."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from firstwords.agents.attention import Attention
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.errors import blaming
from firstwords.encoders.basics.names import rng_for, seed_for
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.probes.grouped import make_probe
from firstwords.simulation.probes.probe import Probe, Situation
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.stream import Stream, build_stream


@dataclass(frozen=True, eq=False)
class Run:
    """`materials` has what each probe read from disk, since a worker may have no access to it."""

    point: Point
    learner: str
    schedule: str
    replicate: int
    settings: dict[str, str]
    code: VisualCode
    materials: dict[str, Any]
    drawn: dict[str, float] = field(default_factory=dict)  # those of its point's that apply to it

    def __str__(self) -> str:
        swept = "".join(f", {name} {level}" for name, level in self.settings.items() if level)
        return (
            f"learner {self.learner}, schedule {self.schedule}{swept}, replicate {self.replicate}"
        )

    @property
    def partner(self) -> "Run | None":
        """The run that this one is yoked to."""
        other = self.point.spec.schedules[self.schedule].yoked_to
        return replace(self, schedule=other) if other else None

    @property
    def by_turn(self) -> bool:
        """Whether caregiver and learner take turns, which are then saved."""
        named = self.point.spec.schedules[self.schedule].names_caregivers
        return bool(named or self.partner or self.point.extras[self.learner].attention)

    def memory(self) -> Memory:
        """The untrained memory. It is the same under every swept setting and every schedule but a
        yoked one, where the same start would make it a copy of its partner."""
        learner = self.point.learners[self.learner]
        names = (
            self.point.spec.seed,
            self.replicate,
            self.learner,
            *(["yoked"] if self.partner else []),
        )
        return learner.cls(learner.options, seed_for(*names))

    def visual_noise(self) -> np.random.Generator:
        return rng_for(seed_for(self.point.spec.seed, self.replicate), "visual noise")

    def stream(self, dataset: Dataset, schedule: str | None = None) -> Stream:
        return build_stream(self.point, dataset, schedule or self.schedule, self.replicate)

    def probes(
        self,
        dataset: Dataset,
        stream: Stream,
        watched: bool = True,
        attention: Attention | None = None,
    ) -> dict[str, Probe]:
        """Without the learner's own `attention`, they get one that has noticed nothing yet."""
        spec = self.point.spec
        attention = attention or Attention(self.point.extras[self.learner], rng_for(spec.seed))
        probes = {}
        for name, probe in self.point.probes_of(self.learner).items():
            if watched or not probe.cls.needs_history:
                situation = Situation(
                    dataset,
                    stream,
                    self.code.referents,
                    self.materials[name],
                    seed_for(spec.seed, self.replicate, "probe", name),
                    self.replicate == spec.pictured,
                    {x: partial(self.stream, dataset, x) for x in spec.schedules},
                    watched,
                    hears_codes=not self.point.learners[self.learner].cls.hears_frames,
                    replicate=self.replicate,
                    replicates=spec.replicates,
                    code=self.code,
                    stimuli=dataset.stimuli_of(self.point.probes[name]),
                    attention=attention,
                )
                with blaming(f"probes.{name}"):
                    probes[name] = make_probe(probe.cls, probe.options, situation)
        return probes
