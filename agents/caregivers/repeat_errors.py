"""A caregiver who corrects."""

from typing import Annotated

from firstwords.agents.caregivers.policy import Keywords, Policy, Turn
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.settings import Count, Settings


class RepeatErrors(Policy):
    """Returns to the latest keyword that the learner got wrong."""

    about = "It returned to the latest keyword that the learner had got wrong."

    class Options(Settings):
        tries: Annotated[Count, Label("the greatest number of returns to one keyword")] = 2
        """How often it returns to a keyword before it moves on."""

    options: Options

    def __init__(self, options: object = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.errors: dict[str, int] = {}  # how often each has been returned to; the latest last

    def show(self, planned: Keywords) -> str | None:
        for word in reversed(self.errors):
            if word in self.words:
                self.errors[word] += 1
                return word
        return None

    def observe(self, turn: Turn) -> None:
        for word in turn.said:
            tries = self.errors.pop(word, 0)
            if word in turn.missed and tries < self.options.tries:
                self.errors[word] = tries
