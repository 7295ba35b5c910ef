"""The switch task: how surprising is this sound with this object?"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from firstwords.agents.memory import KeywordScores
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.stimuli.trials import Stimuli, Trial
from firstwords.simulation.probes.lab.support import likest, support_of
from firstwords.simulation.probes.lab.visit import IN_CONDITION, INFANTS, Visit
from firstwords.simulation.probes.probe import Measure, Moment
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity


class Switch(Visit):
    """Surprise at a pairing: the share of the learner's support that the sound gives to things
    other than those in view."""

    about = (
        "It simulated the switch task. Surprise at a pairing was the share of the learner's "
        "positive scores for the sound that went to objects other than the one shown, of all that "
        "it had seen. With no positive score, all the study's objects had equal shares."
    )
    needs = (KeywordScores,)
    measures = {
        "surprise": Quantity(
            "Surprise", 0, 1, headline="condition", groups=IN_CONDITION, subjects=INFANTS
        )
    }
    title = "The switch task"
    shows = (Bespoke("lab"),)

    @classmethod
    def stimuli_for(cls, options: Any, corpus: Corpus, pace: float | None = None) -> Stimuli:
        stimuli = super().stimuli_for(options, corpus)
        lacking = [x for x in stimuli.tests if not x.keywords]
        cls.require(stimuli, prose("the object that is shown, in `keywords`"), lacking)
        return stimuli

    def shown(self, test: Trial) -> tuple[str, ...]:
        return test.keywords

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        surprise = [
            self._surprise(block.memory, test)
            for block in self.visit(memory, moment)
            for test in block.tests
        ]
        yield from self.record({"surprise": np.array(surprise)})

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
