"""One learner under its probes: the record of what it heard, and what they have found."""

from typing import TYPE_CHECKING

import numpy as np

from firstwords.agents.caregivers.policy import Turn
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.errors import InputError, blaming
from firstwords.simulation.probes.asked import one_state
from firstwords.simulation.probes.probe import Moment, Probe, ProbeOptions
from firstwords.simulation.results.displays import as_arrays, checked_tables
from firstwords.simulation.schedules.stream import Stream

if TYPE_CHECKING:
    from firstwords.agents.learner import Learner

_LISTS = ("said", "in_view", "attended", "answered")


class Watch:
    """`record` holds what was really said and seen so far, and the plan for the rest."""

    def __init__(self, learner: "Learner", record: Stream, probes: dict[str, Probe]) -> None:
        self.learner = learner
        self.record = record
        self.probes = probes
        self.turns: list[Turn] = []
        self.measures: list[tuple] = []
        self.looks = dict.fromkeys(probes, 0)  # how many each has taken
        self._refuse_objections()
        self._followed = learner.memory
        with one_state():
            for probe in probes.values():
                probe.start(learner.memory)

    @property
    def memory(self) -> Memory:
        return self.learner.memory

    def follow(self) -> None:
        """Go on with another memory, which the learner was given after the start."""
        if self.memory is self._followed:
            return
        self._refuse_objections()
        for name, probe in self.probes.items():
            if probe.keeps_to_one_memory:
                raise InputError(
                    f"The probe '{name}' follows one memory from the start, so {self.learner.name} "
                    "can be given another only before the first step."
                )
        self._followed = self.memory

    def _refuse_objections(self) -> None:
        for name, probe in self.probes.items():
            if objection := probe.objection(self.memory):
                raise InputError(
                    f"A {type(self.memory).__name__} memory {objection}, so the probe '{name}' "
                    "cannot look at it."
                )

    def note_turn(self) -> None:
        caregiver = self.learner.caregiver
        turn = caregiver.turn_of(self.learner)
        if self.record.revise(len(self.turns), caregiver.line.row, turn.in_view):
            for probe in self.probes.values():
                probe.retime()
        self.turns.append(turn)

    def next_look(self) -> int:
        """After how many utterances a probe is next due."""
        due = [len(self.record)]
        for name, probe in self.probes.items():
            taken = self.looks[name]
            due += [moment.utterances for moment in probe.moments[taken : taken + 1]]
        return min(due)

    def look(self, heard: int, final: bool = False) -> None:
        with one_state():
            self._take_looks(heard, final)

    def _take_looks(self, heard: int, final: bool) -> None:
        """Each that is due. A schedule's probes know by themselves which is the last."""
        for name, probe in self.probes.items():
            moments = probe.moments
            while (i := self.looks[name]) < len(moments) and moments[i].utterances <= heard:
                moments[i] = moments[i]._replace(tokens=int(self.record.tokens[heard]))
                self.looks[name] += 1
                self._take_look(name, moments[i])

    def _take_look(self, name: str, moment: Moment) -> None:
        for measure, value, group_by, group in self.probes[name].look(self.memory, moment):
            self.measures.append((*moment, name, measure, group_by, group, value))

    def arrays(self) -> dict[str, np.ndarray]:
        """All that a run's file holds besides its measures."""
        arrays = self.order_arrays()
        if self.turns:
            turns = self.turn_columns(self.record.corpus.has_meanings)
            arrays |= {f"turns/{name}": x for name, x in turns.items()}
        for name in self.probes:
            arrays |= self.probe_arrays(name)
            arrays |= self.table_arrays(name)
        return arrays

    def order_arrays(self) -> dict[str, np.ndarray]:
        record = self.record
        arrays = {
            "order/rows": record.rows.astype(np.int32),
            "order/onsets": record.onsets,
            "order/stages": np.array(record.stages, str),
            "order/blocked_by": np.array(record.blocked_by),
        }
        if record.targets:
            arrays["order/targets"] = np.array(record.targets)
        if record.noise_levels:
            arrays["order/snr"] = record.snr
        if (in_view := record.in_view) is not None:
            arrays["order/in_view"] = in_view
        return arrays

    def probe_arrays(self, name: str) -> dict[str, np.ndarray]:
        probe = self.probes[name]
        arrays = {f"arrays/{name}/{key}": np.asarray(x) for key, x in probe.arrays().items()}
        return arrays | {f"items/{name}/{key}": x for key, x in probe.item_arrays().items()}

    def table_arrays(self, name: str) -> dict[str, np.ndarray]:
        probe = self.probes[name]
        with blaming(f"probes.{name}"):
            tables = checked_tables(probe.tables(), probe.shows)
        arrays = {}
        for title, table in tables.items():
            for column, values in as_arrays(table).items():
                arrays[f"tables/{name}/{title}/{column}"] = values
        return arrays

    def turn_columns(self, numbered: bool = False) -> dict[str, np.ndarray]:
        """If keywords would give an utterance away, they are `numbered` afresh in each turn."""
        listed = [[getattr(turn, name) for name in _LISTS] for turn in self.turns]
        listed = list(map(_numbered, listed)) if numbered else listed
        joined = {
            name: np.array(["|".join(turn[i]) for turn in listed], str)
            for i, name in enumerate(_LISTS)
        }
        return {
            "caregiver": np.array([turn.caregiver for turn in self.turns], str),
            **joined,
            "reacted": np.array([turn.reacted for turn in self.turns], bool),
        }


class OpenWatch(Watch):
    """For a learner whose input no schedule foretells. It counts what the learner has heard."""

    def __init__(self, learner: "Learner", probes: dict[str, Probe]) -> None:
        for name, probe in probes.items():
            if probe.options.unit == "months" or probe.options.stages:
                raise InputError(
                    f"The probe '{name}' looks at ages or stages, which only a schedule has. Let "
                    "it count utterances or tokens."
                )
        super().__init__(learner, None, probes)  # type: ignore[arg-type]
        self._tokens = 0
        self._reached = dict.fromkeys(probes, -1)  # by each probe's clock, when it was last asked
        self._ended = False

    def note_turn(self) -> None:
        caregiver = self.learner.caregiver
        self.turns.append(caregiver.turn_of(self.learner))
        self._tokens += caregiver.utterance.length

    def _take_looks(self, heard: int, final: bool) -> None:
        if self._ended:
            return
        self._ended = final
        heard = len(self.turns)
        for name, probe in self.probes.items():
            unit = probe.options.unit
            now = heard if unit == "utterances" else self._tokens
            checkpoints = _passed(probe.options, self._reached[name], now)
            self._reached[name] = now
            if final:
                checkpoints = sorted({*checkpoints, now})
                self._forget_look(name, now)
            for checkpoint in checkpoints:
                is_last = final and checkpoint == now
                self._take_look(name, Moment(checkpoint, unit, is_last, heard, self._tokens))

    def _forget_look(self, name: str, checkpoint: int) -> None:
        """A generator's end shows only after the look at its last utterance, which is retaken."""
        probe = len(Moment._fields)  # its place in a row
        self.measures = [row for row in self.measures if (row[0], row[probe]) != (checkpoint, name)]


def _passed(options: ProbeOptions, before: int, now: int) -> list[float]:
    """The checkpoints after `before`, up to and including `now`."""
    passed = {point for point in options.at if before < point <= now}
    if every := int(options.every or 0):
        passed.update(range((max(before, 0) // every + 1) * every, now + 1, every))
    return sorted(passed)


def _numbered(lists: list[list[str]]) -> list[list[str]]:
    numbers: dict[str, int] = {}
    return [[f"#{numbers.setdefault(x, len(numbers) + 1)}" for x in names] for names in lists]
