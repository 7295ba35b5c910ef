"""One learner under its probes: the record of what it heard, and what they have found."""

import numpy as np

from firstwords.agents.caregivers.policy import Turn
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.errors import blaming
from firstwords.simulation.probes.probe import Probe
from firstwords.simulation.results.displays import as_arrays, checked_tables
from firstwords.simulation.schedules.stream import Stream

_LISTS = ("said", "in_view", "attended", "answered")


class Watch:
    """`record` holds what was really said and seen so far, and the plan for the rest."""

    def __init__(self, memory: Memory, record: Stream, probes: dict[str, Probe]) -> None:
        self.memory, self.record, self.probes = memory, record, probes
        self.turns: list[Turn] = []
        self.measures: list[tuple] = []
        self.looks = dict.fromkeys(probes, 0)  # how many each has taken
        for probe in probes.values():
            probe.start(memory)

    def note(self, row: int, turn: Turn) -> None:
        if self.record.revise(len(self.turns), row, turn.in_view):
            for probe in self.probes.values():
                probe.retime()
        self.turns.append(turn)

    def next_look(self) -> int:
        """After how many utterances a probe is next due."""
        coming = ((probe.moments, self.looks[name]) for name, probe in self.probes.items())
        return min((x[i].utterances for x, i in coming if i < len(x)), default=len(self.record))

    def look(self, heard: int) -> None:
        for name, probe in self.probes.items():
            moments = probe.moments
            while (i := self.looks[name]) < len(moments) and moments[i].utterances <= heard:
                moment = moments[i] = moments[i]._replace(tokens=int(self.record.tokens[heard]))
                self.looks[name] += 1
                for measure, value, group_by, group in probe.look(self.memory, moment):
                    self.measures.append((*moment, name, measure, group_by, group, value))

    def arrays(self) -> dict[str, np.ndarray]:
        """All that a run's file holds besides its measures."""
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
        if self.turns:
            turns = self.turn_columns(record.corpus.has_meanings)
            arrays |= {f"turns/{name}": x for name, x in turns.items()}
        for name, probe in self.probes.items():
            arrays |= {f"arrays/{name}/{key}": np.asarray(x) for key, x in probe.arrays().items()}
            arrays |= {f"items/{name}/{key}": x for key, x in probe.item_arrays().items()}
            with blaming(f"probes.{name}"):
                tables = checked_tables(probe.tables(), probe.shows)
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


def _numbered(lists: list[list[str]]) -> list[list[str]]:
    numbers: dict[str, int] = {}
    return [[f"#{numbers.setdefault(x, len(numbers) + 1)}" for x in names] for names in lists]
