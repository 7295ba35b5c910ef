"""Caregivers who take turns, and the learners who hear them."""

from collections.abc import Sequence
from contextlib import suppress

from firstwords.agents.caregivers.caregiver import Caregiver
from firstwords.agents.learner import Learner


class Family:
    """The caregivers react to the first learner, and the others overhear.

    `whose` has the number of each turn's caregiver. Without it they go round, for as long as they
    have something to say.
    """

    def __init__(self, whose: Sequence[int] | None = None) -> None:
        self.caregivers: list[Caregiver] = []
        self.learners: list[Learner] = []
        self._whose = whose
        self._next = 0

    @property
    def addressee(self) -> Learner:
        return self.learners[0]

    @property
    def finished(self) -> bool:
        return all(caregiver.finished for caregiver in self.caregivers)

    def face(self, turn: int) -> Caregiver | None:
        """Turn the learners to the caregiver whose turn this is, if any has more to say."""
        for caregiver in self.caregivers:
            caregiver.learner = self.addressee
        speaker = self._in_turn() if self._whose is None else self.caregivers[self._whose[turn]]
        if speaker:
            for learner in self.learners:
                learner.caregiver = speaker
        return speaker

    def part(self) -> None:
        """While they refer to each other, a memory lasts until Python next looks for garbage."""
        for caregiver in self.caregivers:
            with suppress(AttributeError):  # it has none until its first turn
                del caregiver.learner

    def _in_turn(self) -> Caregiver | None:
        while not self.finished:
            caregiver = self.caregivers[self._next % len(self.caregivers)]
            self._next += 1
            if not caregiver.finished and caregiver.take_turn():
                return caregiver
        return None
