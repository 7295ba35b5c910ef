"""The agents of one run: a learner, its caregivers, and the partner of a yoked learner."""

import mesa

from firstwords.agents.caregivers.caregiver import ResponsiveCaregiver
from firstwords.agents.learner import Learner
from firstwords.encoders.basics.names import seed_for
from firstwords.encoders.utterance import Passage
from firstwords.simulation.model.run import Run
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.stream import Stream
from firstwords.simulation.schedules.turns import repertoire, whose_turns


def learner_of(model: mesa.Model, run: Run, stream: Stream) -> Learner:
    see = run.code.viewer(stream.corpus, run.visual_noise(), stream.cued)
    attention = run.point.extras[run.learner]
    return Learner(model, run.learner, run.memory(), attention, run.code.referents, see)


class Family:
    """The caregivers react to `addressee`. A yoked learner only overhears what is said to it."""

    def __init__(
        self, learner: Learner, run: Run, dataset: Dataset, stream: Stream, script: Passage
    ) -> None:
        self.learner = self.addressee = learner
        if run.partner:
            run = run.partner
            self.addressee = learner_of(learner.model, run, stream)
        point, seed = run.point, (run.point.spec.seed, run.replicate)
        shared = repertoire(point, dataset, run.schedule, stream, run.replicate)
        roles = point.spec.schedules[run.schedule].roles
        self._whose = whose_turns(point, run.schedule, stream, run.replicate)
        self.caregivers = [
            ResponsiveCaregiver(
                learner.model,
                script,
                name,
                policy.cls(policy.options, seed_for(*seed, "policy", name)),
                roles[name].responsiveness,
                shared,
                self.addressee,
                seed_for(*seed, "responsiveness", name),
            )
            for name, policy in point.policies[run.schedule].items()
        ]

    def face(self, turn: int) -> ResponsiveCaregiver:
        """Turn the learners to the caregiver whose turn this is."""
        caregiver = self.caregivers[self._whose[turn]]
        self.learner.caregiver = self.addressee.caregiver = caregiver
        return caregiver
