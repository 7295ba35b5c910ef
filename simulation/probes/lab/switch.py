"""The switch task: how surprising is this sound with this object?"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from firstwords.agents.memory import KeywordScores
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.stimuli.trials import Stimuli, Trial
from firstwords.simulation.probes.lab.support import shares, support_of
from firstwords.simulation.probes.lab.visit import IN_CONDITION, INFANTS, Visit
from firstwords.simulation.probes.probe import Measure, Moment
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

    @classmethod
    def stimuli_for(cls, options: Any, corpus: Corpus, pace: float | None = None) -> Stimuli:
        stimuli = super().stimuli_for(options, corpus)
        lacking = [x for x in stimuli.tests if not x.keywords]
        cls.require(stimuli, "the object that is shown, in `keywords`", lacking)
        return stimuli

    def shown(self, test: Trial) -> tuple[str, ...]:
        return test.keywords

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        visit = self.visit(memory)
        surprise = [self._surprise(x, test) for tests, x in visit for test in tests]
        yield from self.record({"surprise": np.array(surprise)})

    def _surprise(self, memory: Any, test: Trial) -> float:
        referents = self.code.referents
        support = support_of(memory, referents, self.sound(test))
        if not np.nansum(support):  # it has no idea
            support = np.ones(len(support))
        return shares(support)[[x not in self.shown(test) for x in referents.vectors]].sum()
