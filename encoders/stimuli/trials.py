"""The trials of one experiment, and their sounds."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import Note
from firstwords.encoders.corpus import Corpus


class Trial(NamedTuple):
    line: int
    test: bool
    condition: str
    lists: tuple[str, ...]  # none, if it is in all
    keywords: tuple[str, ...]
    foils: tuple[str, ...]
    speaker: str = ""
    word_start: float = 0  # seconds into its sound
    sound: int = 0  # a row of its phase's sounds
    # The rows that hold its sound up to each of some moments; -1 where that is nothing yet.
    openings: tuple[int, ...] = ()
    word: str = ""  # that it tests, if the table tells
    labels: tuple[str, ...] = ()  # its value in each column by which tests are grouped
    language: str = ""  # as the corpus calls it, if the table tells

    @property
    def in_view(self) -> tuple[str, ...]:
        return *self.keywords, *self.foils


@dataclass(frozen=True, eq=False)
class Phase:
    """Each distinct sound once, so that it is one item in whichever lists and conditions it is."""

    sounds: Corpus
    snr: float | None = None


@dataclass(frozen=True, eq=False)
class Stimuli:
    path: Path
    trials: list[Trial]
    lists: list[str]
    familiarisation: Phase
    test: Phase
    synthetic: int = 0  # how many of the trials are
    notes: tuple[Note, ...] = ()

    @property
    def tests(self) -> list[Trial]:
        return [x for x in self.trials if x.test]

    @property
    def phases(self) -> list[Phase]:
        return [x for x in (self.familiarisation, self.test) if len(x.sounds)]

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(x.condition for x in self.tests))

    @property
    def groups(self) -> list[str]:
        """The conditions, and the labels by which tests are also grouped."""
        labels = [label for test in self.tests for label in test.labels]
        return list(dict.fromkeys([*self.conditions, *labels]))

    @property
    def objects(self) -> list[str]:
        return list(dict.fromkeys(name for x in self.trials for name in x.in_view))

    def list_of(self, infant: int) -> str:
        """Infants are counted from 1, and take the lists in turn."""
        return self.lists[(infant - 1) % len(self.lists)] if self.lists else ""

    def heard_by(self, infant: int) -> list[Trial]:
        own = self.list_of(infant)
        return [x for x in self.trials if not x.lists or own in x.lists]

    @property
    def each_list(self) -> list[list[Trial]]:
        return [self.heard_by(i + 1) for i in range(max(len(self.lists), 1))]

    @cached_property
    def digest(self) -> str:
        noise = self.test.sounds.noise
        sounds = [x.sounds.digest for x in self.phases]
        return digest(self.trials, self.lists, sounds, self.test.snr, noise and noise.content)
