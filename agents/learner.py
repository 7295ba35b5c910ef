"""The agent who listens."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import mesa
import numpy as np

from firstwords.agents.attention import Attention, AttentionOptions
from firstwords.agents.caregivers.policy import Keywords
from firstwords.agents.memory import Memory
from firstwords.agents.saving import save_learner
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.referents import Referents
from firstwords.encoders.utterance import Cues, Passage, Visual
from firstwords.encoders.visual import Viewer

if TYPE_CHECKING:
    from firstwords.agents.caregivers.caregiver import ResponsiveCaregiver


class Learner(mesa.Agent):
    """Looks, listens, answers and learns. `see` gives how things look with a row, and its cues."""

    caregiver: "ResponsiveCaregiver"  # whose turn it is

    def __init__(
        self,
        model: mesa.Model,
        name: str,
        memory: Memory,
        attention: AttentionOptions,
        referents: Referents,
        see: Viewer,
    ) -> None:
        super().__init__(model)
        self.name, self.memory = name, memory
        self.attention = Attention(attention, rng_for(memory.seed, "attention"))
        self.attended: Keywords = ()
        self.answered: Keywords = ()
        self._referents, self._see, self._words = referents, see, list(referents.vectors)
        self._ties = rng_for(memory.seed, "answers")

    def hear(self, passage: Passage) -> None:
        """Take in many utterances at once, with everything in view."""
        if passage.cues and self.attention.options.cues is not None:
            visuals, cues = zip(*map(self._weigh, passage.visuals, passage.cues), strict=True)
            passage = replace(passage, visuals=visuals, cues=cues)
        self.memory.learn_passage(passage)

    def _weigh(self, visual: Visual, cues: Cues) -> tuple[Visual, Cues]:
        return self.attention.weigh(visual, cues, hasattr(self.memory, "cue_trust"))

    def attend(self) -> None:
        self.attended = self.attention.pick(self.caregiver.line.scene, self.caregiver.line.keywords)

    def respond(self) -> None:
        """Name as many things as were asked about, from the sound alone; none if it has no idea."""
        asked, self.answered = len(self.caregiver.line.keywords), ()
        if asked and (recognise := getattr(self.memory, "keyword_scores", None)):
            answer = recognise(self.caregiver.utterance)
            scores = self._referents.read(answer, self.caregiver.line.row)
            if scores.max() > scores.min():
                best = np.lexsort((self._ties.random(len(scores)), -scores))[:asked]
                self.answered = tuple(sorted(self._words[i] for i in best))
        self.attention.notice(self.attended, self.answered)

    def learn(self) -> None:
        line = self.caregiver.line
        # A learner that looks at nothing in particular also sees what came into view since.
        things = self.attended if self.attention.options.attention else line.scene
        visual, cues = self._weigh(*self._see(things, line.row))
        self.memory.learn(replace(self.caregiver.utterance, visual=visual, cues=cues))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        save_learner(self.memory, path, overwrite=overwrite)
