"""The switch task: how surprising is this sound with this object?"""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from firstwords.agents.infants.seconds import SwitchSeconds
from firstwords.agents.memory import KeywordScores
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.stimuli.trials import Stimuli, Trial
from firstwords.simulation.probes.lab.options import with_infants
from firstwords.simulation.probes.lab.support import likest, support_of
from firstwords.simulation.probes.lab.timed import (
    FAMILIARISATION_TRIALS,
    Criterion,
    Preference,
    Timed,
    TimedOptions,
)
from firstwords.simulation.probes.lab.visit import OF_INFANTS, OF_LEARNERS
from firstwords.simulation.probes.probe import Measure, Moment
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity


class Switch(Timed):
    """Surprise at a pairing: the share of the learner's support that the sound gives to things
    other than those in view. With `months`, it is an infant's seconds of looking.

    Support is a score above 0, among all the objects of the corpus and the familiarisation. With no
    score above 0, all have equal shares. If the object shown is new, the one that it looks most
    like counts as another by 1 - their squared cosine.
    """

    about = (
        "It simulated the switch task. Surprise at a pairing was the share of the learner's "
        "positive scores for the sound that went to objects other than the one shown, of all that "
        "it had seen. With no positive score, all the study's objects had equal shares."
    )
    needs = (KeywordScores,)
    measures = {"surprise": Quantity("Surprise", 0, 1, headline="condition", **OF_LEARNERS)}
    measures_of_infants = {
        "surprise": Quantity("Looking time (s)", 0, headline="condition", **OF_INFANTS),
        "evidence": Quantity("The learner's surprise, less one half", -0.5, 0.5, **OF_LEARNERS),
        "familiarisation_trials": FAMILIARISATION_TRIALS,
    }
    evidence_is = "novel"
    largest_evidence = 0.5
    title = "The switch task"
    shows = (Bespoke("lab"),)

    class Options(TimedOptions):
        calibrated = (12, 25)

        prefers: Preference = "novel"
        """Whether infants look longer at a pairing that is novel, or at one that is familiar."""
        habituation: Criterion = 0.65
        """A familiarisation ends once three trials have under this share of the first three's
        time, or when its rows run out. With `null`, all its rows are heard."""
        seconds: Annotated[SwitchSeconds, Label("the times", when=with_infants)] = SwitchSeconds()
        """How long infants look."""

    @classmethod
    def stimuli_for(cls, options: Any, corpus: Corpus, pace: float | None = None) -> Stimuli:
        stimuli = super().stimuli_for(options, corpus)
        lacking = [x for x in stimuli.tests if not x.keywords]
        cls.require(stimuli, prose("the object that is shown, in `keywords`"), lacking)
        return stimuli

    def shown(self, test: Trial) -> tuple[str, ...]:
        return test.keywords

    def preferences(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        yield from self.record({"surprise": self._surprises(memory, moment, self.trials)})

    def evidence(self, memory: Any, moment: Moment, trials: list[Trial]) -> np.ndarray:
        return self._surprises(memory, moment, trials) - 0.5

    def _surprises(self, memory: Any, moment: Moment, trials: list[Trial]) -> np.ndarray:
        surprises = []
        for block in self.visit(memory, moment, trials):
            surprises += [self._surprise(block.memory, test) for test in block.tests]
        return np.array(surprises)

    def _surprise(self, memory: Any, test: Trial) -> float:
        referents = self.code.referents
        support = support_of(memory.keyword_scores(self.sound(test)), referents)
        is_shown = np.array([thing in test.keywords for thing in referents.vectors])
        rivalry = self._rivalry(test)
        elsewhere = support @ [rivalry.get(thing, 0.0) for thing in referents.vectors]
        total = elsewhere + support[is_shown].sum()
        if not total:  # it has no idea
            return 1 - is_shown.mean()
        return elsewhere / total

    def _rivalry(self, test: Trial) -> dict[str, float]:
        """How far each thing that has been met is another than those shown. A new object is taken
        for the one that it looks most like, as far as it does."""
        in_the_lab = [thing for trial in self.familiarised(test) for thing in trial.in_view]
        met = dict.fromkeys([*self.situation.corpus.keyword_names, *in_the_lab], 1.0)
        rivalry = {thing: 1.0 for thing in met if thing not in test.keywords}
        for thing in test.keywords:
            if thing not in met:
                other, cosine = likest(thing, met, self.code.referents)
                if other in rivalry:
                    rivalry[other] = 1 - cosine**2
        return rivalry
