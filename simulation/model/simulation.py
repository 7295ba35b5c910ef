"""The mesa model: caregivers speak, learners look, answer and learn, and probes look on."""

import math
from collections.abc import Iterable
from typing import Any

import mesa
import pandas as pd
from mesa.agent import AgentSet

from firstwords.agents.caregivers.caregiver import Caregiver
from firstwords.agents.learner import Learner
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.display import card_html, table_html
from firstwords.encoders.basics.errors import InputError, listing, suggest
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.model.battery import Battery, OwnBattery
from firstwords.simulation.model.family import Family
from firstwords.simulation.probes.probe import Moment, Probe
from firstwords.simulation.probes.watch import OpenWatch, Watch
from firstwords.simulation.results.runfile import MEASURE_COLUMNS


class Simulation(mesa.Model):
    """A mesa model of whatever caregivers and learners it is given. A step is one turn.

    The caregivers speak in turn until none has more to say. They address the first learner, and
    any others overhear. `scenario.simulate()` gives the same model, filled from a scenario.

    To change a memory in the middle of a run, assign it: `learner.memory = memory`. The probes look
    at the new one from then on. `drift` and `clusters` follow one memory from its start, so they
    refuse that.

    Parameters
    ----------
    caregivers
        A `Caregiver`, or several.
    learners
        A `Learner`, or several.
    probes
        What looks at each learner, such as `[fw.Accuracy(every=10)]`.
    tests
        The utterances that probes ask about. Each has the right answer as what is in view, which
        the learner is not shown.
    seed
        For the probes, and for the `random` and `rng` of every agent.

    Examples
    --------
    >>> said = [fw.Utterance.from_words(f"a {thing}", [thing]) for thing in ("ball", "dog")]
    >>> child = fw.Learner(fw.Tally(), "child")
    >>> model = fw.Simulation(fw.Caregiver(said), child, [fw.Accuracy(at=0)], tests=said)
    >>> model.advance()
    >>> model.measures.query("measure == 'accuracy' and group == 'all'")["value"].tolist()
    [0.5, 1.0]
    """

    def __init__(
        self,
        caregivers: Caregiver | Iterable[Caregiver] = (),
        learners: Learner | Iterable[Learner] = (),
        probes: Probe | Iterable[Probe] = (),
        *,
        tests: Iterable[Utterance] | Battery = (),
        seed: int = 1,
    ) -> None:
        super().__init__(rng=seed)
        self.running: bool = True
        self.heard = 0
        self.by_turn = True
        self.learners: dict[str, Learner] = {}
        self.families: dict[str, Family] = {}  # of each learner
        self.watches: dict[str, Watch] = {}  # of each learner
        self._battery = (
            tests if isinstance(tests, Battery) else OwnBattery(_listed(probes), tests, seed)
        )
        self._families = [Family()]
        self._listeners = AgentSet([], self.random)
        for agent in [*_listed(caregivers), *_listed(learners)]:
            self.add(agent)

    def step(self) -> None:
        """One turn."""
        if not self.running:
            return
        speakers = self._whose_turn()
        learners = self._listeners
        if speakers:
            speakers.do("show")
            learners.do("attend")
            speakers.do("say")
            learners.do("respond")
            learners.do("learn")
            speakers.do("observe")
            self._record_turn()
        self._let_probes_look()

    def advance(self, utterances: int | None = None) -> None:
        """Go on, with the probes looking as usual.

        Parameters
        ----------
        utterances
            How many more are said. By default, all the rest.
        """
        pause = math.inf if utterances is None else self.heard + utterances
        while self.running and self.heard < pause:
            self.step()

    def finish(self) -> None:
        """End here, although there is more to say. The probes take their final look."""
        for family in self._families:
            for caregiver in family.caregivers:
                caregiver.finished = True
        self._let_probes_look()

    def add(self, agent: Caregiver | Learner, beside: str | None = None) -> None:
        """Let a caregiver take turns with the others, or a learner listen and be probed.

        Parameters
        ----------
        agent
            One that is in no model yet. A learner's checkpoints count what it has itself heard.
        beside
            The learner whose caregivers it hears, if each has its own. By default, the first.
        """
        if not isinstance(agent, Caregiver | Learner):
            raise InputError(
                f"A model holds Caregivers and Learners, and was given a {type(agent).__name__}. "
                "Make one with Caregiver(utterances) or Learner(memory)."
            )
        if hasattr(agent, "model"):
            raise InputError(f"{agent.name} is in a model already. Make a new agent for this one.")
        if not self.running:
            raise InputError(f"The model has ended, so {agent.name} cannot join it.")
        family = self.families[self._named(beside).name] if beside else self._families[0]
        if isinstance(agent, Caregiver):
            self._add_caregiver(agent, family)
        else:
            self._battery.admit(agent.memory)
            self._add_learner(agent, family)

    def _add_caregiver(self, caregiver: Caregiver, family: Family) -> None:
        caregiver.join(self)
        family.caregivers.append(caregiver)

    def _add_learner(self, learner: Learner, family: Family) -> None:
        if learner.name in self.learners:
            raise InputError(f"Two learners are called '{learner.name}'. Give one another name.")
        for other in self._listeners:
            if other.memory is learner.memory:
                raise InputError(
                    f"{learner.name} and {other.name} hold the same memory, which would hear "
                    "everything twice. Give one of them memory.copy()."
                )
        self._start_watching(learner)
        self._let_listen(learner, family)
        self.learners[learner.name] = learner
        self.families[learner.name] = family
        learner.on_new_memory = self._follow

    def _let_listen(self, learner: Learner, family: Family) -> None:
        learner.join(self)
        family.learners.append(learner)
        self._listeners.add(learner)

    def _start_watching(self, learner: Learner) -> None:
        self._let_preview(learner.memory)
        watch = self._watch_for(learner)
        watch.look(self.heard)
        self.watches[learner.name] = watch

    def _watch_for(self, learner: Learner) -> Watch:
        return OpenWatch(learner, self._battery.probes_for(learner))

    def _let_preview(self, memory: Memory) -> None:
        if memory.reads_ahead:
            raise InputError(
                f"{memory!r} needs its whole input beforehand, and only a schedule can tell that."
            )

    def give(self, learner: str, memory: Memory) -> None:
        """Let a learner start from a memory. The partner of a yoked one starts from a copy.

        Parameters
        ----------
        learner
            Its name.
        memory
            The very memory that then learns on.
        """
        if self.heard:
            raise InputError("A learner can be given a memory only before the first step.")
        self._named(learner).memory = memory

    def _follow(self, learner: Learner) -> None:
        """A learner has been given another memory."""
        self._battery.admit(learner.memory)
        if self.heard:
            self.watches[learner.name].follow()
            self._let_preview(learner.memory)
        else:
            self._start_watching(learner)

    def probe(self, memory: Memory, learner: str | None = None) -> pd.DataFrame:
        """What the probes find in a memory as it is. Nothing is taught, and no clock moves.

        Parameters
        ----------
        memory
            Any memory. Probes that must watch it learn are left out.
        learner
            Take only the probes of the learner with this name.
        """
        visitor = Learner(memory)
        self._battery.admit(memory)
        probes = self._battery.probes_for_one_look(visitor, learner and self._named(learner).name)
        rows = []
        for name, probe in probes.items():
            probe.start(memory)
            for found in probe.look(memory, Moment(0, probe.options.unit, True, 0, 0)):
                rows.append((name, found.name, found.group_by, found.group, found.value))
        return pd.DataFrame(rows, columns=["probe", "measure", "group_by", "group", "value"])

    @property
    def caregiver(self) -> Any:
        """The first learner's first caregiver."""
        return self._families[0].caregivers[0]

    @property
    def measures(self) -> pd.DataFrame:
        """What the probes have found so far."""
        rows = [(name, *row) for name, watch in self.watches.items() for row in watch.measures]
        return pd.DataFrame(rows, columns=["learner", *MEASURE_COLUMNS])

    @property
    def turns(self) -> pd.DataFrame:
        """Each learner's turns so far. There are none unless the model goes by turns."""
        frames = []
        for name, watch in self.watches.items():
            numbers = range(self.heard - len(watch.turns) + 1, self.heard + 1)
            frames.append(pd.DataFrame({"learner": name, "turn": numbers, **watch.turn_columns()}))
        return pd.concat(frames, ignore_index=True)

    def close(self) -> None:
        """Release the memories and the input: mesa 3.3 keeps every model alive."""
        self.remove_all_agents()
        for family in self._families:
            family.part()
        del self.learners, self.families, self.watches, self._families, self._battery

    def _whose_turn(self) -> AgentSet:
        if not (self.learners and self._families[0].caregivers):
            raise InputError("A step takes a caregiver and a learner. Give them to `add`.")
        speakers = [family.face(self.heard) for family in self._families]
        return AgentSet(filter(None, speakers), self.random)

    def _record_turn(self) -> None:
        for watch in self.watches.values():
            watch.note_turn()
        self.heard += 1

    def _let_probes_look(self) -> None:
        self.running = self._has_more_to_say()
        for watch in self.watches.values():
            watch.look(self.heard, final=not self.running)

    def _has_more_to_say(self) -> bool:
        return not all(family.finished for family in self._families)

    def _named(self, learner: str) -> Learner:
        if learner not in self.learners:
            raise InputError(f"There is no learner '{learner}'. {suggest(learner, self.learners)}")
        return self.learners[learner]

    def _progress(self) -> str:
        return prose(f"{self.heard:,} utterances said") + ("" if self.running else ", ended")

    def __repr__(self) -> str:
        return f"<Simulation of {listing(getattr(self, 'learners', ()))}: {self._progress()}>"

    def _repr_html_(self) -> str:
        rows = []
        for name, learner in self.learners.items():
            caregivers = [caregiver.name for caregiver in self.families[name].caregivers]
            rows.append(
                [name, learner.memory, listing(caregivers), listing(self.watches[name].probes)]
            )
        overall = self.measures.query("group_by == 'all'")
        latest = overall.groupby(["learner", "probe", "measure"], sort=False).last().reset_index()
        latest = latest[["learner", "probe", "measure", "utterances", "value"]].round(3)
        return card_html(
            "Simulation",
            self._progress(),
            table_html(["Learner", "Memory", "Hears", "Probes"], rows),
            table_html(
                ["Learner", "Probe", "Measure", "At", prose("Latest value")], latest.to_numpy()
            ),
        )


def _listed(given: Any) -> list:
    """One may be given without brackets."""
    if isinstance(given, dict):
        raise InputError(
            "Give a model its agents and probes in lists. Each has a `name` of its own."
        )
    return list(given) if isinstance(given, Iterable) else [given]
