"""The agents who speak."""

from collections.abc import Iterable, Iterator, Sized
from typing import TYPE_CHECKING

import mesa
import numpy as np

from firstwords.agents.caregivers.policy import Policy, Turn
from firstwords.agents.caregivers.repertoire import Line, Repertoire
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.utterance import Passage, Utterance, encoded

if TYPE_CHECKING:
    from firstwords.agents.learner import Learner


class Caregiver(mesa.Agent):
    """The agent who speaks: on each of its turns, it hands over one `Utterance`.

    A subclass can override `next_utterance` to choose what is said, `say` to put another
    `self.utterance` in its place once `self.learner.attended` is known, and `observe` to see
    `self.learner.answered`.

    Parameters
    ----------
    utterances
        What it says, in order: a list, or a generator, which is asked once a turn.
    name
        What `model.turns` calls it.

    Examples
    --------
    >>> class Namer(fw.Caregiver):
    ...     def next_utterance(self):
    ...         thing = self.random.choice(["ball", "dog"])
    ...         return fw.Utterance.from_words(f"a {thing}", [thing])
    >>> model = fw.Simulation(Namer(), fw.Learner(fw.Tally()))
    >>> model.advance(10)
    >>> len(model.turns)
    10
    """

    learner: "Learner"  # whom it addresses
    utterance: Utterance  # of the turn under way
    name = "caregiver"
    finished = False  # whether it is known to have no more to say

    _to_say: Iterator[Utterance] = iter(())
    _left: int | None = None  # if their number is known

    def __init__(self, utterances: Iterable[Utterance] = (), name: str = "caregiver") -> None:
        if not isinstance(utterances, Iterable):
            raise InputError(
                "A caregiver needs a list or a generator of utterances, and was given a "
                f"{type(utterances).__name__}."
            )
        self.name = name
        self._to_say = iter(utterances)
        self._left = len(utterances) if isinstance(utterances, Sized) else None

    def join(self, model: mesa.Model) -> None:
        """Become an agent of this model. `Simulation.add` calls this."""
        super().__init__(model)

    def next_utterance(self) -> Utterance | None:
        """What it says on this turn, with what is in view. None if it has no more to say."""
        if self._left:
            self._left -= 1
            self.finished = not self._left
        return next(self._to_say, None)

    def take_turn(self) -> bool:
        """Whether it has something to say."""
        utterance = self.next_utterance()
        if utterance is None:
            self.finished = True
            return False
        if not isinstance(utterance, Utterance):
            raise InputError(
                f"{self.name} must hand over an Utterance, and gave a {type(utterance).__name__}. "
                'Make one with Utterance.from_words("a ball", ["ball"]).'
            )
        self.utterance = utterance
        return True

    def show(self) -> None:
        """Settle what is in view, before the learners look."""

    def say(self) -> None:
        """Settle what is said, now that the learners look at something."""

    def observe(self) -> None:
        """See how the learner took it."""

    @property
    def line(self) -> Line:
        """What the turn is about. An utterance does not tell, so that is all that is in view."""
        scene = tuple(sorted(self.utterance.visual))
        return Line(-1, scene, scene)

    def turn_of(self, learner: "Learner") -> Turn:
        """The turn under way, as it went for one learner.

        Parameters
        ----------
        learner
            Its addressee, or one who overhears.
        """
        line = self.line
        return Turn(
            self.name, line.keywords, line.scene, learner.attended, learner.answered, line.reacted
        )

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


class ScriptedCaregiver(Caregiver):
    """Says a scenario's script in order, each utterance with what is in view."""

    def __init__(self, script: Passage, name: str = "caregiver") -> None:
        super().__init__(name=name)
        self.script = script
        self._read_out = 0

    def recite(self, utterances: int) -> Passage:
        return self.script.part(self.model.heard, self.model.heard + utterances)

    def speak(self, utterances: int = 1) -> Passage:
        """Read out what comes next, to a memory outside the model. The model stays where it is."""
        start = max(self.model.heard, self._read_out)
        self._read_out = start + utterances
        return self.script.part(start, self._read_out)


class ResponsiveCaregiver(ScriptedCaregiver):
    """Takes turns with one learner. On a share of them, its policy may leave the script."""

    def __init__(
        self,
        script: Passage,
        name: str,
        policy: Policy,
        responsiveness: float,
        repertoire: Repertoire,
        seed: int,
    ) -> None:
        super().__init__(script, name)
        self.policy = policy
        self.responsiveness = responsiveness
        self.repertoire = repertoire
        self._luck = np.random.default_rng(seed)
        self._alert = False

    @property
    def line(self) -> Line:
        return self._line

    def show(self) -> None:
        turn = self.model.heard
        self.policy.words = tuple(self.repertoire.sayable_at[turn].about)
        self._alert = self._luck.random() < self.responsiveness
        self._line = self.repertoire.scripted(turn)
        word = self.policy.show(self._line.keywords) if self._alert else None
        if word is not None:
            self._line = self.repertoire.showing(word, self._line, turn, self.policy.avoid)

    def say(self) -> None:
        turn = self.model.heard
        word = self.policy.name(self._line.keywords, self.learner.attended) if self._alert else None
        if word is not None:
            self._line = self.repertoire.naming(word, self._line, turn, self.policy.avoid)
        self.repertoire.use(self._line)
        script = self.script
        row = self._line.row
        ends = bool(script.ends_transcript[turn] or row != script.rows[turn])
        self.utterance = encoded(script.encodings[script.noise[turn]], row, {}, ends)

    def observe(self) -> None:
        self.policy.observe(self.turn_of(self.learner))
