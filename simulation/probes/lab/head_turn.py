"""The head-turn preference procedure: how familiar is a sound, with nothing in view?"""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Annotated, Any

import numpy as np

from firstwords.agents.infants.seconds import ListeningSeconds
from firstwords.agents.memory import Familiarity
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import rng_for
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.stimuli.trials import Trial
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.lab.options import with_infants
from firstwords.simulation.probes.lab.timed import (
    FAMILIARISATION_TRIALS,
    Criterion,
    Preference,
    Timed,
    TimedOptions,
)
from firstwords.simulation.probes.lab.visit import OF_INFANTS, OF_LEARNERS
from firstwords.simulation.probes.probe import Measure, Moment, Situation
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

_YARDSTICK = 20  # utterances from home, which show how far familiarity varies anyway
_AS_GAIN = prose(
    "In {probe:q}, a stimulus counted by its familiarity, less what that had been before the "
    "familiarisation."
)
_AS_IT_IS = prose("In {probe:q}, a stimulus counted by its familiarity.")
_FIXED = prose(
    "In {probe:q}, no stimulus was in different conditions for different lists. So a preference "
    "may come from the stimuli themselves, whatever the familiarisation was."
)
_UNEQUAL = prose(
    "In {probe:q}, some tests had no familiarisation before them. Any speech makes other speech "
    "somewhat more familiar, so a fair control would have had an unrelated familiarisation."
)


class HeadTurn(Timed):
    """Listening to each test stimulus: how much more familiar the familiarisation has made it or,
    if the table has none, how familiar it is. With `months`, it is an infant's seconds.

    An infant's evidence is `listening` as a standard score among the tests. The variance of 20
    utterances from home is added, so that a slight difference does not count in full.
    """

    about = (
        "It simulated the head-turn preference procedure, by the learner's familiarity with each "
        "test stimulus when nothing was in view."
    )
    details = (
        Detail(
            "The evidence was that as a standard score among the infant's tests, with the variance "
            f"of {_YARDSTICK} utterances from home added to theirs.",
            when=with_infants,
        ),
    )
    tuned = "include taking off the earlier familiarity, which was chosen on spoken digits"
    needs = (Familiarity,)
    measures = {
        "listening": Quantity("Listening", headline="condition", on_own_scale=True, **OF_LEARNERS),
        "familiarity": Quantity("Familiarity", on_own_scale=True, **OF_LEARNERS),
    }
    measures_of_infants = {
        "listening": Quantity("Listening time (s)", 0, headline="condition", **OF_INFANTS),
        "evidence": Quantity("The learner's familiarity (standard score)", **OF_LEARNERS),
        "familiarisation_trials": FAMILIARISATION_TRIALS,
    }
    evidence_is = "familiar"
    title = "Head-turn preference"
    shows = (Bespoke("lab"),)

    class Options(TimedOptions):
        calibrated = (4.5, 25)

        prefers: Preference = "familiar"
        """Whether infants listen longer to what is familiar, or to what is novel."""
        habituation: Criterion = None
        """A familiarisation ends once three trials have under this share of the first three's
        time. By default, all its rows are heard."""
        seconds: Annotated[ListeningSeconds, Label("the times", when=with_infants)] = (
            ListeningSeconds()
        )
        """How long infants listen."""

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

    def preferences(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        after, _ = self._after_the_visit(memory, moment, self.trials)
        before = self._before(memory, [self.sound(test) for test in self.tests])
        yield from self.record({"listening": after - before, "familiarity": after})

    def evidence(self, memory: Any, moment: Moment, trials: list[Trial]) -> np.ndarray:
        """Each kind of learner has its own scale, so this is a standard score.

        The tests' variance alone would make the slightest difference between two of them count in
        full. So that of some talk from home is added.
        """
        after, visitor = self._after_the_visit(memory, moment, trials)
        listening = after - self._before(memory, [self.sound(test) for test in self.tests])
        rows = rng_for(0, "yardstick").permutation(self.situation.dataset.rows("train"))
        talk = self.situation.utterances(rows[:_YARDSTICK])
        of_talk = self._familiarities(visitor, talk) - self._before(memory, talk)
        deviation = math.sqrt(listening.var() + of_talk.var())
        is_rounding = deviation <= 1e-6 * np.abs(after).max()
        return np.zeros(len(after)) if is_rounding else (listening - listening.mean()) / deviation

    def _after_the_visit(
        self, memory: Any, moment: Moment, trials: list[Trial]
    ) -> tuple[np.ndarray, Any]:
        """Each test's familiarity, and the learner as it is at the last."""
        found = []
        for block in self.visit(memory, moment, trials):
            found.append(self._familiarities(block.memory, list(map(self.sound, block.tests))))
        return np.concatenate(found), block.memory

    def _before(self, memory: Any, sounds: list[Utterance]) -> np.ndarray:
        """Sounds differ far more in how familiar they are to begin with than a visit can change."""
        return self._familiarities(memory, sounds) if self.familiarises else np.zeros(len(sounds))

    def _familiarities(self, memory: Any, sounds: list[Utterance]) -> np.ndarray:
        return np.array([self._familiarity(memory, sound) for sound in sounds])

    def _familiarity(self, memory: Any, sound: Utterance) -> float:
        value = memory.familiarity(sound)
        if not (isinstance(value, Real) and math.isfinite(value)):
            method = f"{type(memory).__name__}.familiarity"
            raise InputError(f"{method} must give a finite number, and gave {value!r:.40}.")
        return float(value)
