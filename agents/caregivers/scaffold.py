"""A caregiver who starts small."""

from collections import Counter
from typing import Annotated

from firstwords.agents.caregivers.policy import Keywords, Policy, Turn
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.settings import Count, Settings


class Scaffold(Policy):
    """Keeps to a few keywords, and adds one each time that the learner masters one."""

    about = "It kept to a few keywords, and added one whenever the learner had mastered one."

    class Options(Settings):
        start: Annotated[Count, Label("the number of keywords at the start")] = 2
        """How many keywords it starts with."""
        mastery: Annotated[
            Count, Label("the number of right answers in a row that showed mastery")
        ] = 3
        """How many right answers in a row make a keyword mastered."""

    options: Options

    def __init__(self, options: object = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.said: Counter[str] = Counter()
        self.streak: Counter[str] = Counter()
        self.mastered: set[str] = set()

    def show(self, planned: Keywords) -> str | None:
        known = [word for word in self.words if word in self.mastered]
        new = [word for word in self.words if word not in self.mastered][: self.options.start]
        self.avoid = set(self.words) - {*known, *new}
        if self.avoid.isdisjoint(planned):
            return None
        return min([*new, *known], key=self.said.__getitem__, default=None)

    def observe(self, turn: Turn) -> None:
        for word in turn.said:
            self.said[word] += 1
            self.streak[word] = 0 if word in turn.missed else self.streak[word] + 1
            if self.streak[word] >= self.options.mastery:
                self.mastered.add(word)
