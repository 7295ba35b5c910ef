"""Synthetic play sessions: a parent talks, toys are in view, and few words name them."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.settings import Share
from firstwords.encoders.corpora.reader import CorpusOptions, Reader
from firstwords.encoders.corpus import CUE, Corpus
from firstwords.encoders.symbols import Symbols

# Each toy, with a verb that goes with it and does not name it.
_TOYS = {
    "ball": "roll", "book": "read", "car": "drive", "cup": "drink", "dog": "pat", "doll": "dress",
    "duck": "float", "hat": "wear", "pig": "feed", "spoon": "lick", "bear": "hug", "block": "stack",
    "boat": "float", "cat": "pat", "cow": "feed", "drum": "bang", "horse": "ride", "bell": "shake",
    "shoe": "wear", "truck": "drive", "apple": "bite", "rattle": "shake", "frog": "squeeze",
    "train": "push",
}  # fmt: skip
_NAMING = ("look at the {}", "where is the {}", "that is a {}", "you like the {}", "a {} for you")
_OF_SEVERAL = ("you like {}s", "we have more {}s")
_ABOUT = ("can you {} it", "oh {}", "yes {} like that", "is it time to {}")
_CHATTER = (
    "oh look", "what is that", "there you go", "good girl", "come here", "are you tired", "yes",
    "do you want it", "no not that", "well done", "is that nice", "up we go", "that is funny",
    "let me see", "be careful", "again", "here it comes", "all gone", "thank you", "what a mess",
)  # fmt: skip
_EPISODE = 12  # utterances, on average, for which the same toys stay in view
_STAYING = 0.6  # the chance that the next utterance is about the same toy
_PLURAL, _ABSENT = 0.15, 0.1  # of the naming
_DOING, _FITTING = 0.5, 0.5  # of the other talk; and of that, with the topic's own verb

CueName = Annotated[str, Field(pattern=r"^[a-z]\w*$")]


class SyntheticScenes(Reader):
    """Talk about toys that stay in view for a while, with social cues and a known lexicon.

    A few toys stay in view for about 12 utterances, and one at a time is the topic. Some utterances
    name it, in the singular or plural, and now and then a toy that is absent. Others have a verb
    that often goes with it, or are chatter.
    """

    about = (
        "The corpus was synthetic scenes, with toys of unequal frequency. The same toys stayed in "
        f"view for episodes of about {_EPISODE} utterances, and one at a time was the topic. An "
        "utterance that named a toy, in the singular or plural, named the topic or, in "
        f"{_ABSENT:.0%} of cases, any toy at all. The others were chatter, or had a verb that "
        "often went with the topic."
    )
    details = (
        Detail(
            "Each cue picked out the topic with its own probability, and otherwise any toy in "
            "view.",
            when=lambda study: study.cues,
        ),
    )
    seeded = True

    class Options(CorpusOptions):
        default_encoder: ClassVar[dict[str, Any]] = {"kind": "tokens", "lags": []}

        utterances: Annotated[int, Field(ge=1, le=1_000_000), Label("the number of utterances")] = (
            600
        )
        """How many utterances there are."""
        objects: Annotated[int, Field(ge=2, le=len(_TOYS)), Label("the number of toys")] = 20
        """How many toys there are."""
        in_view: Annotated[int, Field(ge=1), Label("the greatest number of toys in view")] = 4
        """An episode has from 2 to this many toys in view, or just one if this is 1."""
        naming: Annotated[
            Share, Label("the probability that an utterance named a toy", form="%")
        ] = 0.3
        """The share of utterances that name a toy."""
        cues: Annotated[
            dict[CueName, Share], Label("the probability that each cue picked out the topic")
        ] = {"gaze": 0.7, "hands": 0.4, "nearest": 0}
        """Each cue's chance of picking out the topic. Otherwise it picks any toy in view."""

        @model_validator(mode="after")
        def _has_enough_toys(self) -> Self:
            if self.in_view > self.objects:
                raise ValueError("in_view must be at most objects")
            return self

    def read(self) -> Corpus:
        options, rng = self.options, rng_for(self.seed, "scenes")
        toys = list(_TOYS)[: options.objects]
        scenes, topics = zip(*self._play(toys, rng), strict=True)
        said = [self._say(topic, toys, rng).split() for topic in topics]
        table = pd.DataFrame({"id": [f"utterance {i + 1}" for i in range(len(said))]})
        table["speaker"] = "parent"
        for cue, validity in options.cues.items():
            luck = rng_for(self.seed, "cue", cue)
            table[CUE + cue] = [
                topic if luck.random() < validity else scene[luck.integers(len(scene))]
                for scene, topic in zip(scenes, topics, strict=True)
            ]
        together = {
            (word, toy)
            for words, x in zip(said, scenes, strict=True)
            for word in words
            for toy in x
        }
        names = [(word, toy) for toy in toys for word in (toy, f"{toy}s")]
        return Corpus(
            "synthetic scenes",
            "text",
            table,
            list(scenes),
            Symbols.of(said),
            synthetic=True,
            cues=tuple(options.cues),
            lexicon=tuple(pair for pair in names if pair in together),
        )

    def _play(self, toys: list[str], rng: np.random.Generator) -> Iterator[tuple[tuple, str]]:
        """What is in view at each utterance, and its topic."""
        liking = rng.permutation(1 / np.arange(3, len(toys) + 3))
        scene: tuple[str, ...] = ()
        topic, most = "", self.options.in_view
        for _ in range(self.options.utterances):
            if not scene or rng.random() < 1 / _EPISODE:
                size = rng.integers(min(2, most), most + 1)
                scene = tuple(sorted(rng.choice(toys, size, False, liking / liking.sum()).tolist()))
            if topic not in scene or rng.random() > _STAYING:
                topic = scene[rng.integers(len(scene))]
            yield scene, topic

    def _say(self, topic: str, toys: list[str], rng: np.random.Generator) -> str:
        if rng.random() < self.options.naming:
            toy = rng.choice(toys) if rng.random() < _ABSENT else topic
            return rng.choice(_OF_SEVERAL if rng.random() < _PLURAL else _NAMING).format(toy)
        verb = _TOYS[topic if rng.random() < _FITTING else rng.choice(toys)]
        return rng.choice(_ABOUT if rng.random() < _DOING else _CHATTER).format(verb)
