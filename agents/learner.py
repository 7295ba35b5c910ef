"""The agent who listens."""

from pathlib import Path

import mesa

from firstwords.agents.memory import Memory
from firstwords.agents.saving import save_learner
from firstwords.encoders.utterance import Passage


class Learner(mesa.Agent):
    """Hears what the Caregiver says, and keeps it in a memory."""

    def __init__(self, model: mesa.Model, name: str, memory: Memory) -> None:
        super().__init__(model)
        self.name = name
        self.memory = memory

    def hear(self, passage: Passage) -> None:
        self.memory.learn_passage(passage)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        save_learner(self.memory, path, overwrite=overwrite)
