"""What stands between the caregiver and a memory, and belongs to that memory."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from firstwords.encoders.encoder import Encoding
from firstwords.encoders.utterance import Passage, Utterance


class Ear(ABC):
    """Turns what is said into symbols. What already has its symbols passes through."""

    heard = 0  # utterances that it has learned from

    @abstractmethod
    def hear(self, utterance: Utterance) -> Utterance:
        """As it sounds now. Nothing is learned."""

    @abstractmethod
    def learn(self, utterance: Utterance) -> Utterance:
        """Learn from it, and give it as the memory is to hear it."""

    @abstractmethod
    def learn_passage(self, passage: Passage) -> Passage:
        """The same for many in a row."""


def recoded(passage: Passage, encoding: Encoding) -> Passage:
    """The passage, if this encoding has a row for each of its utterances."""
    rows = np.arange(len(passage))
    return replace(passage, encodings=[encoding], rows=rows, noise=np.zeros_like(rows))
