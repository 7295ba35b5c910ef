"""The agent who listens."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import mesa
import numpy as np

from firstwords.agents.attention import Attention, AttentionOptions
from firstwords.agents.caregivers.policy import Keywords
from firstwords.agents.ears.hearing import ear_of, give_ear
from firstwords.agents.ears.word_finder import WordFinder, segmenter_of
from firstwords.agents.memory import KeywordScores, Memory
from firstwords.agents.saving import save_learner
from firstwords.encoders.basics.display import call_text, options_html
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.referents import Referents
from firstwords.encoders.utterance import Cues, Passage, Utterance, Visual
from firstwords.encoders.visual import Viewer

if TYPE_CHECKING:
    from firstwords.agents.caregivers.caregiver import Caregiver


class Learner(mesa.Agent):
    """The agent who looks, listens, answers and learns.

    Give it to a `Simulation`, or to `model.add`. It then learns in the very memory that it holds.

    Parameters
    ----------
    memory
        What it learns with, such as `fw.NMF()`.
    name
        What the measures call it. By default, its memory's class in lower case.
    attention
        `follow`, `random` or `least-known`. By default it takes in everything in view.
    cues
        The social cues that it heeds, or a weight for each.
    words_from
        A segmenter, such as `fw.Segmenter()`. The memory gets a copy of its own, and hears the
        words that this finds in phonemes.
    seed
        For its gaze and its tied answers. By default, its memory's.

    Examples
    --------
    >>> parent = fw.Learner(fw.Tally(), "parent")
    >>> parent.memory.learn(fw.Utterance.from_words("bik", ["ball"]))
    >>> parent.memory.learn(fw.Utterance.from_words("dax", ["dog"]))
    >>> parent.speak(["dog"], words=["bik", "dax"]).words
    ('dax',)
    """

    caregiver: "Caregiver"  # whose turn it is

    def __init__(
        self,
        memory: Memory,
        name: str | None = None,
        *,
        attention: str | None = None,
        cues: Sequence[str] | Mapping[str, float] | None = None,
        words_from: Memory | None = None,
        seed: int | None = None,
    ) -> None:
        _require_memory(memory)
        if words_from is not None:
            _require_memory(words_from)
            # A copy, since one that two learners shared would hear everything twice.
            give_ear(memory, WordFinder(words_from.copy()))
        self._memory = memory
        self.name = name or type(memory).__name__.lower()
        seed = memory.seed if seed is None else seed
        options = AttentionOptions.checked({"attention": attention, "cues": cues}, "Learner")
        self.attention = Attention(options, rng_for(seed, "attention"))
        self._ties = rng_for(seed, "answers")
        self.attended: Keywords = ()
        self.answered: Keywords = ()
        # A scenario says how things look with each row of its corpus, and how answers are scored.
        self.see: Viewer | None = None
        self.referents: Referents | None = None
        # Whoever watches the learner hears of a new memory, and may refuse it.
        self.on_new_memory: Callable[[Learner], None] | None = None

    def join(self, model: mesa.Model) -> None:
        """Become an agent of this model. `Simulation.add` calls this."""
        super().__init__(model)

    @property
    def memory(self) -> Memory:
        """What it learns with. If another is assigned, the probes look at that from then on."""
        return self._memory

    @memory.setter
    def memory(self, memory: Memory) -> None:
        _require_memory(memory)
        former = self._memory
        ear = ear_of(former)
        if isinstance(ear, WordFinder) and not segmenter_of(memory):
            give_ear(memory, deepcopy(ear))  # the learner goes on finding words
        self._memory = memory
        try:
            if self.on_new_memory:
                self.on_new_memory(self)
        except InputError:
            self._memory = former
            raise

    def hear(self, passage: Passage) -> None:
        """Take in many utterances at once, with everything in view."""
        if passage.cues and self.attention.options.cues is not None:
            visuals, cues = zip(*map(self._weigh, passage.visuals, passage.cues), strict=True)
            passage = replace(passage, visuals=visuals, cues=cues)
        self.memory.learn_passage(passage)

    def attend(self) -> None:
        """Look at some of the things in view."""
        line = self.caregiver.line
        self.attended = self.attention.pick(line.scene, line.keywords)

    def respond(self) -> None:
        """Say what the utterance names, from its sound alone."""
        line = self.caregiver.line
        sound = self.caregiver.utterance
        if sound.visual:
            sound = replace(sound, visual={}, cues={})
        count = len(line.keywords)
        self.answered = things_named(
            self.memory, sound, count, self.referents, self._ties, line.row
        )
        self.attention.notice(self.attended, self.answered)

    def learn(self) -> None:
        """Learn from the utterance, with the things that it looked at."""
        line = self.caregiver.line
        utterance = self.caregiver.utterance
        # A learner that looks at nothing in particular also sees what came into view since.
        things = self.attended if self.attention.options.attention else line.scene
        seen = self.see(things, line.row) if self.see else _only(things, utterance)
        visual, cues = self._weigh(*seen)
        self.memory.learn(replace(utterance, visual=visual, cues=cues))

    def speak(self, things: Sequence[str], words: Sequence[str]) -> Utterance:
        """Name each thing with the word that calls it up most strongly. Ties fall at random.

        Parameters
        ----------
        things
            What it talks about. They are in view with the utterance.
        words
            The words to choose among.
        """
        if not isinstance(self.memory, KeywordScores):
            raise InputError(f"{self.name} cannot speak, since its memory has no keyword_scores.")
        if isinstance(things, str) or isinstance(words, str) or not len(words):
            raise InputError("Give `speak` a list of things and a list of words.")
        meanings = [self.memory.keyword_scores(Utterance.from_words([word])) for word in words]
        said = []
        for thing in things:
            scores = np.array([meaning.get(thing, -np.inf) for meaning in meanings])
            said.append(words[self._ties.choice(np.flatnonzero(scores == scores.max()))])
        return Utterance.from_words(said, things)

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Save its memory, as `save_learner` does.

        Parameters
        ----------
        path
            The `.npz` file to write.
        overwrite
            Whether to replace a file that is there.
        """
        save_learner(self.memory, path, overwrite=overwrite)

    def scenario_keys(self) -> dict[str, Any]:
        """How it stands among a scenario's `learners`."""
        if type(self) is not Learner:
            raise InputError(
                f"A scenario makes its own agents, so it would lose what {type(self).__name__} "
                "does. Give it to the `add` of scenario.simulate()."
            )
        return {"kind": self.memory, **self.attention.options.model_dump(exclude_none=True)}

    def heeds(self, cue: str) -> bool:
        """Whether a social cue has any say in what it learns.

        Parameters
        ----------
        cue
            Its name, such as `gaze`.
        """
        return self.attention.heeds(cue, hasattr(self.memory, "cue_trust"))

    def _weigh(self, visual: Visual, cues: Cues) -> tuple[Visual, Cues]:
        return self.attention.weigh(visual, cues, hasattr(self.memory, "cue_trust"))

    def __repr__(self) -> str:
        attention = self.attention.options.model_dump(exclude_none=True)
        return call_text(
            type(self).__name__, {"memory": self.memory, "name": self.name} | attention
        )

    def _repr_html_(self) -> str:
        return options_html(repr(self), type(self.memory), self.memory.options)


def _require_memory(memory: object) -> None:
    if not isinstance(memory, Memory):
        raise InputError(f"A learner needs a Memory, and was given a {type(memory).__name__}.")


def _only(things: Keywords, utterance: Utterance) -> tuple[Visual, Cues]:
    """These things' part of what an utterance has in view, and of what each cue picks out."""

    def part_of(visual: Visual) -> Visual:
        return {name: strength for name, strength in visual.items() if name in things}

    cues = {cue: part_of(picked) for cue, picked in utterance.cues.items()}
    return part_of(utterance.visual), cues


def things_named(
    memory: Memory,
    utterance: Utterance,
    count: int,
    referents: Referents | None,
    ties: np.random.Generator,
    row: int = -1,
) -> Keywords:
    """The `count` things that the memory takes the sound to name; none if it has no idea.

    Without `referents`, it chooses among the things that it has seen.
    """
    recognise = getattr(memory, "keyword_scores", None)
    if not (count and recognise):
        return ()
    answer = recognise(utterance)
    things = list(referents.vectors if referents else answer)
    scores = referents.read(answer, row) if referents else np.array(list(answer.values()))
    if not things or scores.max() == scores.min():
        return ()
    best = np.lexsort((ties.random(len(scores)), -scores))[:count]
    return tuple(sorted(things[place] for place in best))
