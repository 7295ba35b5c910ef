"""What a learner looks at, among the things in view."""

from collections import Counter
from typing import Literal

import numpy as np

from firstwords.agents.caregivers.policy import Keywords
from firstwords.encoders.basics.settings import Settings


class AttentionOptions(Settings):
    attention: Literal["follow", "random", "least-known"] | None = None
    """Take in only what the caregiver shows, one thing at random, or the thing that it has least
    often named rightly. Without this, it takes in everything in view."""

    @property
    def chooses(self) -> bool:
        """Whether the learner's gaze is its own."""
        return self.attention in ("random", "least-known")


class Attention:
    def __init__(self, options: AttentionOptions, rng: np.random.Generator) -> None:
        self.options, self._rng = options, rng
        self._recognised: Counter[str] = Counter()

    def pick(self, scene: Keywords, shown: Keywords) -> Keywords:
        if self.options.attention is None or len(scene) < 2:
            return scene
        if self.options.attention == "follow":
            return tuple(thing for thing in scene if thing in shown) or scene
        if self.options.attention == "least-known":
            least = min(self._recognised[thing] for thing in scene)
            scene = tuple(thing for thing in scene if self._recognised[thing] == least)
        return (scene[self._rng.integers(len(scene))],)

    def notice(self, attended: Keywords, answered: Keywords) -> None:
        """The learner is told nothing, but knows when it named the thing that it looked at."""
        for thing in attended:
            self._recognised[thing] += thing in answered
