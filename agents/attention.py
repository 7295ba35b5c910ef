"""What a learner looks at, among the things in view."""

from collections import Counter
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from firstwords.agents.caregivers.policy import Keywords
from firstwords.encoders.basics.describing import Label, with_keywords
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.corpus import CUE
from firstwords.encoders.utterance import Cues, Visual, weighed


class AttentionOptions(Settings):
    attention: Annotated[
        Literal["follow", "random", "least-known"] | None,
        Label(
            "what was taken in",
            {
                "follow": "only what the caregiver showed",
                "random": "one thing, at random",
                "least-known": "the thing least often named rightly",
            },
            unit="of the things in view",
            when=with_keywords,
        ),
    ] = None
    """Take in only what the caregiver shows, one thing at random, or the thing that it has least
    often named rightly. Without this, it takes in everything in view."""
    cues: Annotated[
        list[str] | dict[str, Annotated[float, Field(ge=0, le=1000)]] | None,
        Label("the social cues heeded"),
    ] = None
    """The social cues that it heeds, as in `[gaze, hands]` or `[]`; or a fixed weight for each, as
    in `{gaze: 2}`. By default, a memory that learns which to trust gets all, and others none."""

    @field_validator("cues", mode="before")
    @classmethod
    def _as_the_corpus_calls_them(cls, cues: Any) -> Any:
        if isinstance(cues, dict):
            return {fold(str(name)).removeprefix(CUE): x for name, x in cues.items()}
        names = [cues] if isinstance(cues, str) else cues
        return [fold(str(x)).removeprefix(CUE) for x in names] if isinstance(names, list) else names

    def cue_weights(self, trusts: bool) -> dict[str, float] | None:
        """The fixed weights, unless the cues go to a memory that `trusts` them as it sees fit."""
        if isinstance(self.cues, list):
            return None if trusts else dict.fromkeys(self.cues, 1.0)
        return self.cues

    @property
    def heeding(self) -> tuple:
        """All that decides what reaches the memory."""
        return self.attention, self.cues

    @property
    def chooses(self) -> bool:
        """Whether the learner's gaze is its own."""
        return self.attention in ("random", "least-known")

    @property
    def needs_answers(self) -> bool:
        """Whether its gaze depends on what the learner has named rightly."""
        return self.attention == "least-known"


class Attention:
    def __init__(self, options: AttentionOptions, rng: np.random.Generator) -> None:
        self.options, self._rng = options, rng
        self._recognised: Counter[str] = Counter()

    def copy(self, rng: np.random.Generator) -> "Attention":
        """One that knows what this one does, and leaves it as it is."""
        twin = Attention(self.options, rng)
        twin._recognised = self._recognised.copy()
        return twin

    def pick(self, scene: Keywords, shown: Keywords) -> Keywords:
        if self.options.attention is None or len(scene) < 2:
            return scene
        if self.options.attention == "follow":
            return tuple(thing for thing in scene if thing in shown) or scene
        if self.options.attention == "least-known":
            least = min(self._recognised[thing] for thing in scene)
            scene = tuple(thing for thing in scene if self._recognised[thing] == least)
        return (scene[self._rng.integers(len(scene))],)

    def weigh(self, visual: Visual, cues: Cues, trusts: bool) -> tuple[Visual, Cues]:
        """What reaches the memory. A cue with a fixed weight makes its objects stand out."""
        if (heeded := self.options.cues) is None:
            return visual, cues
        if (weights := self.options.cue_weights(trusts)) is None:
            return visual, {name: x for name, x in cues.items() if name in heeded}
        return weighed(visual, cues, weights), {}

    def heeds(self, cue: str, trusts: bool) -> bool:
        """Whether `weigh` lets this cue count, for a memory that `trusts` cues or does not."""
        heeded = self.options.cues
        if heeded is None:
            return trusts
        return bool(heeded.get(cue)) if isinstance(heeded, dict) else cue in heeded

    def notice(self, attended: Keywords, answered: Keywords) -> None:
        """The learner is told nothing, but knows when it named the thing that it looked at."""
        for thing in attended:
            self._recognised[thing] += thing in answered
