"""The agent who speaks."""

import mesa

from firstwords.encoders.utterance import Passage


class Caregiver(mesa.Agent):
    """Says the utterances of a script in order, each with what is in view."""

    def __init__(self, model: mesa.Model, script: Passage) -> None:
        super().__init__(model)
        self.script = script
        self.said = 0

    def speak(self, utterances: int = 1) -> Passage:
        passage = self.script.part(self.said, self.said + utterances)
        self.said += len(passage)
        return passage
