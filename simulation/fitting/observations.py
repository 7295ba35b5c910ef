"""What people did: each figure to be predicted, with the training and the questions behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import Note
from firstwords.simulation.folders.losses import SQUARED_ERROR, Loss

Names = tuple[str, ...]
Cued = tuple[tuple[str, Names], ...]  # each social cue, with the objects that it picks out


@dataclass(frozen=True, eq=False)
class Training:
    """One order of trials, each with its words and objects."""

    condition: str
    trials: tuple[tuple[Names, Names], ...]
    key: str  # from which its simulated participants get their seeds
    cued: tuple[Cued, ...] = ()  # of each trial, if there are cues


class Question(NamedTuple):
    training: Training
    after: int  # trials
    words: Names
    alternatives: Names  # first the right one, or else the one that was chosen
    offered: int = 0  # how many of them, if the foils were drawn from these
    on_trial: bool = False  # whether it was answered on the last of those trials


@dataclass(frozen=True)
class Observation:
    """A share correct, whose prediction is the weighted mean over its `questions`.

    Or else one answer: its `object` was chosen, and its `block` is the number of trials so far.
    """

    condition: str
    block: int
    word: str  # "" for the mean of a block, as is `object`
    object: str
    human: float
    participants: float  # NaN if unknown
    answers: float  # how many single choices it is the mean of
    questions: dict[Question, float]
    participant: str = ""

    @property
    def unit(self) -> str:
        """What a fold holds out whole."""
        return self.participant or self.condition


@dataclass
class People:
    source: str
    observations: list[Observation]
    each: dict[str, list[Observation]] = field(default_factory=dict)  # by participant
    notes: list[Note | str] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
    synthetic: bool = False  # whether the trials were drawn by us
    loss: Loss = SQUARED_ERROR

    @property
    def unit(self) -> str:
        return "participant" if any(x.participant for x in self.observations) else "condition"


def fingerprint(observations: Sequence[Observation]) -> str:
    return digest(
        [
            (
                (x.condition, x.participant) if x.participant else x.condition,
                x.human,
                x.answers,
                [
                    (q.training.key, *q[1 : 6 if q.on_trial else 5 if q.offered else 4], w)
                    for q, w in x.questions.items()
                ],
            )
            for x in observations
        ]
    )
