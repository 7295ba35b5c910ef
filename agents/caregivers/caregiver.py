"""The agents who speak."""

from typing import TYPE_CHECKING

import mesa
import numpy as np

from firstwords.agents.caregivers.policy import Policy, Turn
from firstwords.agents.caregivers.repertoire import Line, Repertoire
from firstwords.encoders.utterance import Passage, Utterance, encoded

if TYPE_CHECKING:
    from firstwords.agents.learner import Learner


class Caregiver(mesa.Agent):
    """Says the utterances of a script in order, each with what is in view."""

    def __init__(self, model: mesa.Model, script: Passage) -> None:
        super().__init__(model)
        self.script = script
        self._read_out = 0

    def recite(self, utterances: int) -> Passage:
        return self.script.part(self.model.heard, self.model.heard + utterances)

    def speak(self, utterances: int = 1) -> Passage:
        """Read out what comes next, to a memory outside the model. The model stays where it is."""
        start = max(self.model.heard, self._read_out)
        self._read_out = start + utterances
        return self.script.part(start, self._read_out)


class ResponsiveCaregiver(Caregiver):
    """Takes turns with one learner. On a share of them, its policy may leave the script."""

    line: Line  # of the turn under way
    utterance: Utterance

    def __init__(
        self,
        model: mesa.Model,
        script: Passage,
        name: str,
        policy: Policy,
        responsiveness: float,
        repertoire: Repertoire,
        learner: "Learner",
        seed: int,
    ) -> None:
        super().__init__(model, script)
        self.name, self.policy, self.responsiveness = name, policy, responsiveness
        self.repertoire, self.learner = repertoire, learner
        self._luck = np.random.default_rng(seed)
        self._alert = False

    def show(self) -> None:
        """Settle what is in view."""
        turn = self.model.heard
        self.policy.words = tuple(self.repertoire.sayable_at[turn].about)
        self._alert = self._luck.random() < self.responsiveness
        self.line = self.repertoire.scripted(turn)
        if self._alert and (word := self.policy.show(self.line.keywords)) is not None:
            self.line = self.repertoire.showing(word, self.line, turn, self.policy.avoid)

    def say(self) -> None:
        turn, script, attended = self.model.heard, self.script, self.learner.attended
        if self._alert and (word := self.policy.name(self.line.keywords, attended)) is not None:
            self.line = self.repertoire.naming(word, self.line, turn, self.policy.avoid)
        self.repertoire.use(self.line)
        ends = bool(script.ends_transcript[turn] or self.line.row != script.rows[turn])
        self.utterance = encoded(script.encodings[script.noise[turn]], self.line.row, {}, ends)

    def observe(self) -> None:
        self.policy.observe(self.turn_of(self.learner))

    def turn_of(self, learner: "Learner") -> Turn:
        line = self.line
        return Turn(
            self.name, line.keywords, line.scene, learner.attended, learner.answered, line.reacted
        )
