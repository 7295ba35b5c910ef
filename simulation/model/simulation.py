"""The mesa model: caregivers speak, learners look, answer and learn, and probes look on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import mesa
import pandas as pd
from mesa.agent import AgentSet

from firstwords.agents.caregivers.caregiver import Caregiver, ResponsiveCaregiver
from firstwords.agents.learner import Learner
from firstwords.agents.memory import KeywordScores, Memory
from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.names import seed_for
from firstwords.simulation.model.family import Family, learner_of
from firstwords.simulation.model.run import Run
from firstwords.simulation.probes.probe import Moment, Probe
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.results.runfile import MEASURE_COLUMNS
from firstwords.simulation.schedules.dataset import Dataset

_LONGEST_PASSAGE = 20_000  # utterances handed over at once


class Simulation(mesa.Model):
    """One schedule in one replicate, with a Learner for each of the runs.

    If anyone reacts, or `by_turn` asks, each learner has caregivers of its own and a step is a
    turn. Otherwise one caregiver speaks to all, and a step goes on until a probe is due.
    """

    def __init__(self, runs: Sequence[Run], dataset: Dataset, by_turn: bool = False) -> None:
        first = runs[0]
        super().__init__(rng=seed_for(first.point.spec.seed, first.replicate))
        self.running: bool = True
        self.heard = 0
        self.by_turn = by_turn or any(run.by_turn for run in runs)
        self.stream = first.stream(dataset)  # as planned
        self._runs, self._dataset = {run.learner: run for run in runs}, dataset
        self._pause = len(self.stream)

        script = self.stream.script(dataset, first.code, first.visual_noise())
        self.learners = {run.learner: learner_of(self, run, self.stream) for run in runs}
        self.families = {
            run.learner: Family(self.learners[run.learner], run, dataset, self.stream, script)
            for run in (runs if self.by_turn else ())
        }
        self.caregiver: Caregiver = (
            self.families[first.learner].caregivers[0] if self.by_turn else Caregiver(self, script)
        )
        self.watches: dict[str, Watch] = {}
        for name, learner in self.learners.items():
            self._start(name, learner.memory)
            learner.on_new_memory = partial(self._follow, name)

    def step(self) -> None:
        if not self.running:
            return
        learners = self.agents_by_type[Learner]
        if self.by_turn:
            speakers = self._whose_turn()
            speakers.do("show")
            learners.do("attend")
            speakers.do("say")
            learners.do("respond")
            learners.do("learn")
            speakers.do("observe")
            self._record_turn()
        else:
            passage = self.caregiver.recite(self._until_next_stop())
            learners.do("hear", passage)
            self.heard += len(passage)
        for watch in self.watches.values():
            watch.look(self.heard)
        self.running = self.heard < len(self.stream)

    def advance(self, utterances: int | None = None) -> None:
        """Say this many more utterances, or all the rest, with the probes looking as usual."""
        self._pause = len(self.stream) if utterances is None else self.heard + utterances
        while self.running and self.heard < self._pause:
            self.step()
        self._pause = len(self.stream)

    def give(self, learner: str, memory: Memory) -> None:
        """Let a learner start from this memory. The partner of a yoked one starts from a copy."""
        if self.heard:
            raise InputError("A learner can be given a memory only before the first step.")
        self._run_of(learner)
        self.learners[learner].memory = memory

    def _follow(self, learner: str, memory: Memory) -> None:
        """Turn a learner's probes to the memory that it is about to have."""
        watch = self.watches[learner]
        if memory is watch.memory and self.heard:
            return
        self._admit(memory)
        for name, probe in watch.probes.items():
            objection = probe.objection(memory)
            if objection:
                raise InputError(
                    f"A {type(memory).__name__} memory {objection}, so the probe '{name}' cannot "
                    "look at it."
                )
            if self.heard and probe.keeps_to_one_memory:
                raise InputError(
                    f"The probe '{name}' follows one memory from the start, so {learner} can be "
                    "given another only before the first step."
                )
        if self.heard:
            self._let_preview(memory)
            watch.memory = memory
            return
        if self._runs[learner].partner:
            self.families[learner].addressee.memory = memory.copy()
        self._start(learner, memory)

    def _admit(self, memory: Memory) -> None:
        if not isinstance(memory, Memory):
            raise InputError(f"A learner needs a Memory, and was given a {type(memory).__name__}.")
        self._dataset.check_audible(memory)
        if isinstance(memory, KeywordScores) and not memory.reads_ahead:
            questions = (replace(x, visual={}, cues={}) for x in self.caregiver.script.part(0, 20))
            answered = next(filter(None, map(memory.keyword_scores, questions)), ())
            next(iter(self._runs.values())).code.check_familiar(answered)

    def _start(self, learner: str, memory: Memory) -> None:
        run = self._runs[learner]
        self._let_preview(memory)
        if run.partner:
            self._let_preview(self.families[learner].addressee.memory)
        record = self.stream.copy() if self.by_turn else self.stream
        probes = run.probes(self._dataset, record, attention=self.learners[learner].attention)
        self.watches[learner] = Watch(memory, record, probes)
        self.watches[learner].look(0)

    def _let_preview(self, memory: Memory) -> None:
        if not memory.incremental:
            memory.preview(self.caregiver.script)

    def probe(self, memory: Memory, learner: str | None = None) -> pd.DataFrame:
        """What the probes find in this memory as it is. Nothing is taught, and no clock moves.

        It gets the probes of the named learner, or else of any, but none that must watch it learn.
        """
        self._admit(memory)
        probes: dict[str, Probe] = {}
        for run in [self._run_of(learner)] if learner else self._runs.values():
            probes |= run.probes(self._dataset, self.stream, watched=False)
        able = {name: x for name, x in probes.items() if not x.objection(memory)}
        if not able:
            kind = type(memory).__name__
            raise InputError(f"No probe of this scenario can look once at a {kind}.")
        rows = []
        for name, probe in able.items():
            probe.start(memory)
            rows += [
                (name, x.name, x.group_by, x.group, x.value)
                for x in probe.look(memory, Moment(0, probe.options.unit, True, 0, 0))
            ]
        return pd.DataFrame(rows, columns=["probe", "measure", "group_by", "group", "value"])

    @property
    def measures(self) -> pd.DataFrame:
        """What the probes have found so far."""
        rows = [(name, *row) for name, watch in self.watches.items() for row in watch.measures]
        return pd.DataFrame(rows, columns=["learner", *MEASURE_COLUMNS])

    @property
    def turns(self) -> pd.DataFrame:
        """Each learner's turns so far. There are none unless the model goes by turns."""
        frames = [
            pd.DataFrame({"learner": name, "turn": range(1, len(x.turns) + 1), **x.turn_columns()})
            for name, x in self.watches.items()
        ]
        return pd.concat(frames, ignore_index=True)

    def close(self) -> None:
        """Release the memories and the input: mesa 3.3 keeps every model alive."""
        self.remove_all_agents()
        del self.learners, self.families, self.watches, self.caregiver, self.stream
        del self._runs, self._dataset

    def _whose_turn(self) -> AgentSet:
        speakers: list[ResponsiveCaregiver] = [x.face(self.heard) for x in self.families.values()]
        return AgentSet(speakers, self.random)

    def _record_turn(self) -> None:
        for name, learner in self.learners.items():
            self.watches[name].note(learner.caregiver.line.row, learner.caregiver.turn_of(learner))
        self.heard += 1

    def _until_next_stop(self) -> int:
        due = min(watch.next_look() for watch in self.watches.values())
        return min(due, self._pause, self.heard + _LONGEST_PASSAGE) - self.heard

    def _run_of(self, learner: str) -> Run:
        if learner not in self._runs:
            raise InputError(f"There is no learner '{learner}'. {suggest(learner, self._runs)}")
        return self._runs[learner]
