"""The agent who listens."""

from collections.abc import Callable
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
from firstwords.encoders.utterance import Cues, Passage, Utterance, Visual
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
        self.name = name
        self._memory = memory
        # Whoever watches the learner is asked before its memory is replaced, and may refuse.
        self.on_new_memory: Callable[[Memory], None] | None = None
        self.attention = Attention(attention, rng_for(memory.seed, "attention"))
        self.attended: Keywords = ()
        self.answered: Keywords = ()
        self._referents = referents
        self._see = see
        self._ties = rng_for(memory.seed, "answers")

    @property
    def memory(self) -> Memory:
        return self._memory

    @memory.setter
    def memory(self, memory: Memory) -> None:
        if self.on_new_memory:
            self.on_new_memory(memory)
        self._memory = memory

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
        line = self.caregiver.line
        self.answered = things_named(
            self.memory,
            self.caregiver.utterance,
            len(line.keywords),
            self._referents,
            self._ties,
            line.row,
        )
        self.attention.notice(self.attended, self.answered)

    def learn(self) -> None:
        line = self.caregiver.line
        # A learner that looks at nothing in particular also sees what came into view since.
        things = self.attended if self.attention.options.attention else line.scene
        visual, cues = self._weigh(*self._see(things, line.row))
        self.memory.learn(replace(self.caregiver.utterance, visual=visual, cues=cues))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        save_learner(self.memory, path, overwrite=overwrite)


def things_named(
    memory: Memory,
    utterance: Utterance,
    count: int,
    referents: Referents,
    ties: np.random.Generator,
    row: int = -1,
) -> Keywords:
    """The `count` things that the memory takes the sound to name; none if it has no idea."""
    recognise = getattr(memory, "keyword_scores", None)
    if not (count and recognise):
        return ()
    scores = referents.read(recognise(utterance), row)
    if scores.max() == scores.min():
        return ()
    best = np.lexsort((ties.random(len(scores)), -scores))[:count]
    things = list(referents.vectors)
    return tuple(sorted(things[place] for place in best))
