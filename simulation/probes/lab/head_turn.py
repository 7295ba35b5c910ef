"""The head-turn preference procedure: how familiar is a sound, with nothing in view?"""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np

from firstwords.agents.memory import Familiarity
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.stimuli.trials import Trial
from firstwords.simulation.probes.lab.visit import IN_CONDITION, INFANTS, Visit
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_SCALE: Any = {"groups": IN_CONDITION, "subjects": INFANTS, "on_own_scale": True}
_AS_GAIN = prose(
    "In {probe:q}, listening was a stimulus's familiarity less what that had been before the "
    "familiarisation."
)
_AS_IT_IS = prose("In {probe:q}, listening was a stimulus's familiarity.")
_FIXED = prose(
    "In {probe:q}, no stimulus was in different conditions for different infants. So a preference "
    "may come from the stimuli themselves, whatever the familiarisation was."
)
_UNEQUAL = prose(
    "In {probe:q}, some tests had no familiarisation before them. Any speech makes other speech "
    "somewhat more familiar, so a fair control would have had an unrelated familiarisation."
)


class HeadTurn(Visit):
    """Listening to each test stimulus: how much more familiar the familiarisation has made it or,
    if the table has none, how familiar it is."""

    about = (
        "It simulated the head-turn preference procedure, by the learner's familiarity with each "
        "test stimulus when nothing was in view."
    )
    tuned = "include taking off the earlier familiarity, which was chosen on spoken digits"
    needs = (Familiarity,)
    measures = {
        "listening": Quantity("Listening", headline="condition", **_SCALE),
        "familiarity": Quantity("Familiarity", **_SCALE),
    }
    title = "Head-turn preference"
    shows = (Bespoke("lab"),)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self.familiarises = len(self.stimuli.familiarisation.sounds) > 0
        self.notes.append(note(_AS_GAIN if self.familiarises else _AS_IT_IS, "test"))
        roles = {(x.sound, x.condition) for x in self.stimuli.tests}
        if self.familiarises and len(roles) == len(dict(roles)):
            self.notes.append(note(_FIXED, "test"))
        if self.familiarises and any(own[0].test for own in self.stimuli.each_list):
            self.notes.append(note(_UNEQUAL, "test"))

    def objection(self, memory: Any) -> str | None:
        if not isinstance(memory, Familiarity):
            return "has no method `familiarity` to say how familiar a sound is"
        return super().objection(memory)

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        # Sounds differ far more in how familiar they are to begin with than a visit can change.
        before = [self._familiarity(memory, x) for x in self.tests] if self.familiarises else 0
        after = [
            self._familiarity(block.memory, test)
            for block in self.visit(memory, moment)
            for test in block.tests
        ]
        scores = {"listening": np.subtract(after, before), "familiarity": np.array(after)}
        yield from self.record(scores)

    def _familiarity(self, memory: Any, test: Trial) -> float:
        value = memory.familiarity(self.sound(test))
        if not (isinstance(value, Real) and math.isfinite(value)):
            method = f"{type(memory).__name__}.familiarity"
            raise InputError(f"{method} must give a finite number, and gave {value!r:.40}.")
        return float(value)
