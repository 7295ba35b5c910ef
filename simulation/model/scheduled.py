"""The model of a scenario: its agents, who keep to one schedule in one replicate."""

from collections.abc import Sequence

from firstwords.agents.caregivers.caregiver import (
    Caregiver,
    ResponsiveCaregiver,
    ScriptedCaregiver,
)
from firstwords.agents.learner import Learner
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import seed_for
from firstwords.simulation.model.battery import ScenarioBattery
from firstwords.simulation.model.family import Family
from firstwords.simulation.model.run import Run
from firstwords.simulation.model.simulation import Simulation
from firstwords.simulation.probes.watch import Watch
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.turns import repertoire, whose_turns

_LONGEST_PASSAGE = 20_000  # utterances handed over at once


class ScheduledSimulation(Simulation):
    """One schedule in one replicate, with a Learner for each of the runs.

    If anyone reacts, or `by_turn` asks, each learner has caregivers of its own and a step is a
    turn. Otherwise one caregiver speaks to all, and a step goes on until a probe is due.
    """

    _battery: ScenarioBattery

    def __init__(self, runs: Sequence[Run], dataset: Dataset, by_turn: bool = False) -> None:
        self._first = first = runs[0]
        self.stream = first.stream(dataset)  # as planned
        super().__init__(
            tests=ScenarioBattery(runs, dataset, self.stream), seed=first.replicate_seed
        )
        self.by_turn = by_turn or any(run.by_turn for run in runs)
        self._script = self.stream.script(dataset, first.code, first.visual_noise())
        self._pause = len(self.stream)
        if self.by_turn:
            self._families = [self._family_of(run) for run in runs]
        else:
            super()._add_caregiver(ScriptedCaregiver(self._script), self._families[0])
        for number, run in enumerate(runs):
            learner = learner_of(run)
            if run.point.learners[run.learner].trained:
                self._battery.admit(learner.memory)
            self._add_learner(learner, self._families[number if self.by_turn else 0])

    def step(self) -> None:
        """One turn or, if nobody reacts, all until the next look."""
        if self.by_turn:
            super().step()
        elif self.running:
            passage = self.caregiver.recite(self._until_next_stop())
            self._listeners.do("hear", passage)
            self.heard += len(passage)
            self._let_probes_look()

    def advance(self, utterances: int | None = None) -> None:
        self._pause = len(self.stream) if utterances is None else self.heard + utterances
        super().advance(utterances)
        self._pause = len(self.stream)

    def finish(self) -> None:
        raise InputError("A scenario's model ends with its schedule. Give that fewer utterances.")

    def close(self) -> None:
        super().close()
        del self.stream, self._script, self._first

    def _family_of(self, run: Run) -> Family:
        """A yoked learner only overhears what is said to its partner."""
        speaking = run.partner or run
        point = speaking.point
        schedule = speaking.schedule
        family = Family(whose_turns(point, schedule, self.stream, run.replicate).tolist())
        sayable = repertoire(point, self._battery.dataset, schedule, self.stream, run.replicate)
        roles = point.spec.schedules[schedule].roles
        for name, policy in point.policies[schedule].items():
            caregiver = ResponsiveCaregiver(
                self._script,
                name,
                policy.make(seed_for(point.spec.seed, run.replicate, "policy", name)),
                roles[name].responsiveness,
                sayable,
                seed_for(point.spec.seed, run.replicate, "responsiveness", name),
            )
            super()._add_caregiver(caregiver, family)
        if run.partner:
            partner = learner_of(run.partner)
            self._let_preview(partner.memory)
            self._let_listen(partner, family)
        return family

    def _add_caregiver(self, caregiver: Caregiver, family: Family) -> None:
        raise InputError(
            "The schedule has given out every turn. To let your own caregivers speak to a "
            "scenario's learners, use scenario.simulate(caregivers=[...])."
        )

    def _add_learner(self, learner: Learner, family: Family) -> None:
        if not self.by_turn and (self.heard or learner.attention.options.attention):
            raise InputError(
                f"{learner.name} joins late or has attention, so the model must go by turns. Use "
                "scenario.simulate(by_turn=True)."
            )
        super()._add_learner(learner, family)

    def _let_listen(self, learner: Learner, family: Family) -> None:
        code = self._first.code
        learner.see = code.viewer(self.stream.corpus, self._first.visual_noise(), self.stream.cued)
        learner.referents = code.referents
        super()._let_listen(learner, family)

    def _watch_for(self, learner: Learner) -> Watch:
        if self.heard:  # it has missed the start, so the schedule does not say what it heard
            return super()._watch_for(learner)
        record = self.stream.copy() if self.by_turn else self.stream
        return Watch(learner, record, self._battery.probes_for(learner, record))

    def _let_preview(self, memory: Memory) -> None:
        if not memory.incremental:
            memory.preview(self._script)

    def _follow(self, learner: Learner) -> None:
        super()._follow(learner)
        run = self._battery.runs.get(learner.name)
        if run and run.partner and not self.heard:
            self.families[learner.name].addressee.memory = learner.memory.copy()

    def _has_more_to_say(self) -> bool:
        return self.heard < len(self.stream)

    def _until_next_stop(self) -> int:
        due = min(watch.next_look() for watch in self.watches.values())
        return min(due, self._pause, self.heard + _LONGEST_PASSAGE) - self.heard


def learner_of(run: Run) -> Learner:
    attention, cues = run.point.extras[run.learner].heeding
    return Learner(run.memory(), run.learner, attention=attention, cues=cues, seed=run.seed)


def with_own_caregivers(runs: Sequence[Run], dataset: Dataset, caregivers: Caregiver) -> Simulation:
    """A scenario's learners, probes and test items, with other speakers than its schedule's."""
    tests = ScenarioBattery(runs, dataset, runs[0].stream(dataset))
    learners = [learner_of(run) for run in runs]
    return Simulation(caregivers, learners, tests=tests, seed=runs[0].replicate_seed)
