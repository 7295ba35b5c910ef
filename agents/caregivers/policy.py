"""How a caregiver reacts. A policy knows only what a person in the room could."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from firstwords.encoders.basics.configurable import Configurable
from firstwords.encoders.basics.describing import Described
from firstwords.encoders.basics.settings import Settings

Keywords = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Turn:
    """One exchange between a caregiver and a learner.

    Parameters
    ----------
    caregiver
        Its name.
    said, in_view
        The keywords that the utterance was about, and those that were in view.
    attended, answered
        Those that the learner looked at, and those that it took the utterance to name.
    reacted
        Whether the caregiver left its script.
    """

    caregiver: str
    said: Keywords
    in_view: Keywords
    attended: Keywords
    answered: Keywords
    reacted: bool = False

    @property
    def missed(self) -> Keywords:
        return tuple(word for word in self.said if word not in self.answered)


class Policy(Configurable, Described):
    """`show` and `name` return a keyword to talk about, or None to keep to the script.

    `words` are the keywords that it may choose just now, in the order that the script brings them
    in. All its randomness must come from `rng`.
    """

    Options: ClassVar[type[Settings]] = Settings
    # Whether it is of any use with a learner that cannot name keywords.
    needs_answers: ClassVar[bool] = True
    # Whether it can react only where the learner picks one of several things to look at.
    needs_gaze: ClassVar[bool] = False
    reacts: ClassVar[bool] = True

    def _set_up(self, seed: int) -> None:
        self.seed = seed
        self.rng = np.random.default_rng(seed)
        self.words: Sequence[str] = ()
        self.avoid: set[str] = set()  # keywords to keep out of its reactions, as far as can be

    def show(self, planned: Keywords) -> str | None:
        """What to bring into view and talk about, before the learner looks."""
        return None

    def name(self, planned: Keywords, attended: Keywords) -> str | None:
        """What to talk about, now that the learner looks at something."""
        return None

    def observe(self, turn: Turn) -> None:
        """See how the learner took what this caregiver said."""
        return


class Scripted(Policy):
    """Says what the schedule planned, whatever the learner does."""

    about = "It kept to the script, whatever the learner did."
    needs_answers = reacts = False
