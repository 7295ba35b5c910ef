"""The one method that a memory must have, and the questions that it may answer."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, ClassVar, Protocol, Self, runtime_checkable

import numpy as np
from pydantic import Field

from firstwords.agents.ears.ear import Ear
from firstwords.agents.ears.hearing import route_through_the_ear
from firstwords.agents.state import attribute_names, watch_shared_state
from firstwords.encoders.basics.configurable import Configurable
from firstwords.encoders.basics.describing import Described, Label
from firstwords.encoders.basics.fingerprints import digest_of_state
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.utterance import Passage, Utterance

_GENERATORS = np.random.Generator, np.random.RandomState, Random


class Forgetful(Settings):
    forgetting: Annotated[
        float,
        Field(ge=0, le=0.5),
        Label("the forgetting rate", unit="share of memory lost with each utterance"),
    ] = 0
    """The share of everything learned that is lost with each utterance: 1 - gamma."""


@dataclass(frozen=True)
class Load:
    """Roughly what a memory will hear, for its defaults and for estimates of its size."""

    utterances: int
    entries: int  # non-zero counts in all the utterances together
    features: int
    words: int
    keywords: int
    tagged: bool = False  # whether words have parts of speech


class Memory(Configurable, Described):
    """Learns from one utterance at a time. All its randomness must come from `self.seed`.

    A subclass has `learn`, and a method by which probes can ask it, such as `keyword_scores`. Its
    options are the parameters of its `__init__`, or the fields of its class `Options`. Its
    attributes are what is saved, except those that it names as `caches`.

    Numbers, names and short lists of numbers among its options are saved with the results, and can
    be swept. Of any other argument, such as a table or a function, a folder keeps only a digest. A
    subclass of one of ours hands on what it does not know: `def __init__(self, mine=1, **options)`
    starts with `super().__init__(**options)`.

    It may also have:

    - A classmethod `defaults_for(load)`, which sizes options from the corpus. `load` counts the
      training utterances, features, words and keywords.
    - `hears_frames = True`. `utterance.speech.frames` is then an array of frames x dimensions,
      `utterance.speech.step` seconds apart. With `keyword_activations`, it can tell `locate` where
      it matches.
    - `copy`, if `copy.deepcopy` would not do; and `visitor`, for the copy that goes to the lab.
    - For a fit to each answer, `selection(utterance)`: scores for its answer on the trial that it
      has just learned, if that is not by `keyword_scores`.
    - For such a fit too, `fork(seed)`, if it draws from anything but `self.seed` and the numpy or
      `random` generators that it holds.

    Examples
    --------
    >>> class Latest(fw.Memory):
    ...     def __init__(self, strength=1.0):
    ...         self.strength = strength
    ...         self.named = {}
    ...
    ...     def learn(self, utterance):
    ...         self.named |= dict.fromkeys(utterance.visual, utterance.words)
    ...
    ...     def keyword_scores(self, utterance):
    ...         heard = set(utterance.words)
    ...         return {
    ...             thing: self.strength * len(heard.intersection(words))
    ...             for thing, words in self.named.items()
    ...         }
    >>> memory = Latest(strength=0.5)
    >>> memory.learn(fw.Utterance.from_words("a ball", ["ball"]))
    >>> memory, memory.keyword_scores(fw.Utterance.from_words("ball"))
    (Latest(strength=0.5), {'ball': 0.5})
    """

    Options: ClassVar[type[Settings]] = Settings
    options: Settings  # a subclass narrows this to its own Options
    # Attributes or properties that a saved file must hold, besides any that `__init__` sets.
    saved_state: ClassVar[tuple[str, ...]] = ()
    # Attributes that are not saved, since the memory makes them again from the others.
    caches: ClassVar[tuple[str, ...]] = ()
    # Whether every seed gives the same memory.
    deterministic: ClassVar[bool] = False
    # Whether it hears `utterance.speech` in place of symbols, and so needs no codebook.
    hears_frames: ClassVar[bool] = False
    # Whether it hears `utterance.phonemes`, and nothing else.
    hears_phonemes: ClassVar[bool] = False
    # Whether the dimensions of its word vectors mean something else each time it is read.
    refits_axes: ClassVar[bool] = False
    # Whether it uses the counts of lagged pairs: True, False, or only for what is "in view".
    counts_pairs: ClassVar[bool | str] = True
    # Whether its score for one word is already the probability of a meaning, given that word.
    scores_are_probabilities: ClassVar[bool] = False

    _ear: Ear | None = None  # its own codebooks or segmenter: see `ears/hearing.py`

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        route_through_the_ear(cls, Memory)

    def _set_up(self, seed: int) -> None:
        self.seed = seed
        watch_shared_state(type(self))

    def state_digest(self) -> str:
        state = {name: getattr(self, name, None) for name in attribute_names(self)}
        if self._ear and self._ear.heard:
            state["_ear"] = self._ear
        return digest_of_state(state, self)

    def is_as_made(self) -> bool:
        """Whether it has yet to learn anything."""
        untrained = vars(self).get("_state_at_first")
        return self.state_digest() == (
            untrained or self.from_options(self.options, self.seed).state_digest()
        )

    @classmethod
    def defaults_for(cls, load: Load) -> dict[str, Any]:
        """Options that suit the training part of a corpus. A scenario's own take their place."""
        return {}

    @abstractmethod
    def learn(self, utterance: Utterance) -> None: ...

    def learn_passage(self, passage: Passage) -> None:
        """Override this only for speed: it must equal learning one by one."""
        for utterance in passage:
            self.learn(utterance)

    def copy(self) -> Self:
        """A memory that learns on as this one would, and leaves it as it is."""
        return deepcopy(self)

    def visitor(self) -> Self:
        """The copy that goes to the lab. Override this to keep what it hears there apart."""
        return self.copy()

    def fork(self, seed: int) -> Self:
        """A copy whose further random draws come from `seed`: it has that as its own, and each
        generator that it holds starts afresh. Override this if it draws from anything else."""
        copied: dict[int, Any] = {}
        own_way = type(self).copy is not Memory.copy
        twin = self.copy() if own_way else deepcopy(self, copied)
        twin.seed = seed
        held = (vars(twin) if own_way else copied).values()
        for i, value in enumerate(x for x in held if isinstance(x, _GENERATORS)):
            if isinstance(value, np.random.Generator):
                bits = value.bit_generator
                bits.state = type(bits)([seed, i]).state
            else:
                value.seed((seed + i * 2**24) % 2**32)
        return twin

    @property
    def incremental(self) -> bool:
        """False if it refits from scratch or needs a `preview`. The report says so."""
        return True

    @property
    def reads_ahead(self) -> bool:
        """Whether it uses its `preview`, so that later input shapes what it knows earlier."""
        return not self.incremental and type(self).preview is not Memory.preview

    def preview(self, everything: Passage) -> None:
        """A memory that is not incremental sees its whole input first."""
        return

    @property
    def needs_tags(self) -> bool:
        """Whether it needs parts of speech."""
        return False

    @property
    def hears_across_utterances(self) -> bool:
        """Whether what it learns from an utterance depends on its neighbours in a transcript."""
        return False

    def bytes_needed(self, load: Load) -> int:
        return 0


@runtime_checkable
class KeywordScores(Protocol):
    """A memory that can say what an utterance names.

    An object that it has never seen scores 0, unless that would put it first, or would set it apart
    when all the other objects tie. A method `novel_score(utterance)` gives the memory's own score
    for one. If its score for one word is the probability of a meaning, set
    `scores_are_probabilities = True`, and `acquisition` takes it as it is.
    """

    def keyword_scores(self, utterance: Utterance) -> Mapping[str, float]:
        """How strongly the utterance calls up each visual feature seen so far."""


@runtime_checkable
class Selection(Protocol):
    def selection(self, utterance: Utterance) -> Mapping[str, float]:
        """Scores for its answer on the trial that it has just learned, if not `keyword_scores`."""


@runtime_checkable
class Familiarity(Protocol):
    """A memory that can say how familiar an utterance sounds."""

    def familiarity(self, utterance: Utterance) -> float:
        """How like its past the utterance is, with nothing in view. Higher is more familiar."""


@runtime_checkable
class WordBoundaries(Protocol):
    """A memory that can find the words in unbroken phonemes."""

    def word_boundaries(self, utterance: Utterance) -> Sequence[int]:
        """The places in `utterance.phonemes` at which a word starts, besides the first."""


@runtime_checkable
class CueTrust(Protocol):
    """A memory that weighs `utterance.cues` itself."""

    def cue_trust(self) -> Mapping[str, float]:
        """How far it trusts each social cue that it could judge, from 0 to 1."""


@runtime_checkable
class KeywordActivations(Protocol):
    """A memory that can say where in an utterance a keyword is."""

    def keyword_activations(self, utterance: Utterance) -> Mapping[str, np.ndarray]:
        """How strongly each of the utterance's frames calls up each visual feature."""


@runtime_checkable
class SoundVectors(Protocol):
    """A memory that has a representation of its own for sounds."""

    def sound_vectors(self, utterance: Utterance) -> np.ndarray:
        """One vector for the sound, or a row for each of its steps."""


@runtime_checkable
class WordVectors(Protocol):
    """A memory that has a vector for each word."""

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """A row for each word, all zeros for a word not yet heard."""


@runtime_checkable
class Columns(Protocol):
    """A memory made of columns, each with an acoustic and a conceptual part."""

    @property
    def acoustic_size(self) -> int:
        """How many features a column spans before it has heard any."""

    def acoustic_rows(self, features: np.ndarray) -> np.ndarray:
        """Features x columns, positive, in units such that a row changes only when it is heard."""

    def concepts(self) -> tuple[list[str], np.ndarray]:
        """The visual features seen so far, and W_c: those features x columns."""

    def column_mass(self) -> np.ndarray:
        """How much of what was learned each column holds."""

    def activations(self, utterance: Utterance, only: np.ndarray | None = None) -> np.ndarray:
        """How much of each column the sound needs, optionally using `only` some columns."""
