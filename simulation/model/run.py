"""One run: a learner, a schedule and a replicate, with all that a worker needs to do it."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from firstwords.agents.attention import Attention
from firstwords.agents.ears.hearing import give_ear
from firstwords.agents.ears.word_finder import WordFinder
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.errors import blaming
from firstwords.encoders.basics.names import rng_for, seed_for
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.probes.grouped import make_probe
from firstwords.simulation.probes.probe import Probe, Situation
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.stream import Stream, build_stream

if TYPE_CHECKING:
    from firstwords.agents.learner import Learner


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
    shown_live: bool = False  # whether its figures are drawn after each look

    def __str__(self) -> str:
        swept = "".join(f", {name} {level}" for name, level in self.settings.items() if level)
        return prose(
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

    @property
    def replicate_seed(self) -> int:
        return seed_for(self.point.spec.seed, self.replicate)

    @property
    def seed(self) -> int:
        """The learner's. It is the same under every swept setting and every schedule but a yoked
        one, where the same start would make it a copy of its partner."""
        yoked = ["yoked"] if self.partner else []
        return seed_for(self.point.spec.seed, self.replicate, self.learner, *yoked)

    def memory(self) -> Memory:
        """A new one, as the run starts with it."""
        memory = self.point.learners[self.learner].make(self.seed)
        if segmenter := self.point.segmenters.get(self.learner):
            lags = getattr(self.point.encoder.options, "lags", ())
            give_ear(memory, WordFinder(segmenter.make(seed_for(self.seed, "segmenter")), lags))
        return memory

    def visual_noise(self) -> np.random.Generator:
        return rng_for(self.replicate_seed, "visual noise")

    def stream(self, dataset: Dataset, schedule: str | None = None) -> Stream:
        return build_stream(self.point, dataset, schedule or self.schedule, self.replicate)

    def probes(
        self,
        dataset: Dataset,
        stream: Stream,
        watched: bool = True,
        agent: "Learner | None" = None,
    ) -> dict[str, Probe]:
        """Those of its learner, or of the `agent`, who gets them all if it is not of the scenario.

        Without an agent, they get an attention that has noticed nothing yet.
        """
        point = self.point
        spec = point.spec
        if agent:
            attention = agent.attention
            hears_frames = agent.memory.hears_frames
        else:
            attention = Attention(point.extras[self.learner], rng_for(spec.seed))
            hears_frames = point.learners[self.learner].cls.hears_frames
        is_newcomer = agent and agent.name != self.learner
        probes = {}
        for name, probe in (point.probes if is_newcomer else point.probes_of(self.learner)).items():
            if probe.cls.needs_history and not watched:
                continue
            situation = Situation(
                dataset,
                stream,
                self.code.referents,
                self.materials[name],
                seed_for(spec.seed, self.replicate, "probe", name),
                self.replicate == spec.pictured or self.shown_live,
                {schedule: partial(self.stream, dataset, schedule) for schedule in spec.schedules},
                watched,
                hears_codes=not hears_frames,
                replicate=self.replicate,
                replicates=spec.replicates,
                subject_seed=self._subject_seed(agent.name if agent else self.learner),
                code=self.code,
                stimuli=dataset.stimuli_of(point.probes[name]),
                attention=attention,
                shown_live=self.shown_live,
            )
            with blaming(f"probes.{name}"):
                probes[name] = make_probe(probe.cls, probe.options, situation)
        return probes

    def _subject_seed(self, learner: str) -> int:
        """A lab's conditions have other infants, so these share no luck."""
        levels = sorted((name, level) for name, level in self.settings.items() if level)
        return seed_for(self.replicate_seed, "subject", learner, self.schedule, repr(levels))
