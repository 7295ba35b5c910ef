"""What head-turn and switch share: an infant's seconds on each trial, and its habituation."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from firstwords.agents.infants.experiments import TimedExperiment, in_turn
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.stimuli.trials import Trial
from firstwords.simulation.probes.items import grouping
from firstwords.simulation.probes.lab.infant import Infant, Outcome
from firstwords.simulation.probes.lab.options import VisitOptions, with_infants
from firstwords.simulation.probes.lab.visit import Visit
from firstwords.simulation.probes.probe import Measure
from firstwords.simulation.results.quantity import Quantity

Criterion = Annotated[float, Field(gt=0, lt=1)] | None
Preference = Literal["familiar", "novel"]
FAMILIARISATION_TRIALS = Quantity(prose("Trials of familiarisation"), 0, has_effect_size=False)


class TimedOptions(VisitOptions):
    of_infants = (*VisitOptions.of_infants, "prefers", "habituation", "seconds")

    prefers: Annotated[Preference, Label("what held attention longer", when=with_infants)]
    """Whether infants attend longer to what is familiar, or to what is novel. Say beforehand."""
    habituation: Annotated[
        Criterion,
        Label(
            "the criterion of habituation",
            {None: "none"},
            unit="share of the first three trials' time",
            form="%",
            when=with_infants,
        ),
    ]
    """A familiarisation ends once three trials have under this share of the first three's time,
    or when its rows run out. With `null`, all its rows are heard."""


class Timed(Visit):
    """A subclass's evidence is higher for the stimuli that it names in `evidence_is`."""

    details: ClassVar[Sequence[Detail]] = (
        Detail(
            "The mean and the spreads of the times, and the effect of evidence, were set from "
            "MetaLab {@bergmann2018} unless the table says otherwise. The direction of preference "
            "was our assumption.",
            when=with_infants,
        ),
        Detail(
            "The trials of habituation came in a random order. Times fell with each, whatever the "
            "learner did, and an infant that never met the criterion was tested all the same.",
            when=lambda study: study.months and study.habituation,
        ),
    )
    evidence_is: ClassVar[Preference]
    largest_evidence: ClassVar[float] = np.finfo(float).max

    def experiment(self, **design: Any) -> TimedExperiment:
        direction = 1 if self.options.prefers == self.evidence_is else -1
        seconds = self.options.seconds.model_dump()
        return TimedExperiment.model_validate(
            design | {"seconds": seconds, "direction": direction, "limit": self.largest_evidence}
        )

    def trials_for(self, infant: Infant) -> list[Trial]:
        if not self.options.habituation:
            return self.trials
        rng = infant.luck("habituation")
        trials = []
        for is_test, own in groupby(self.trials, lambda trial: trial.test):
            block = list(own)
            if not is_test:
                seconds = self.options.seconds
                count = seconds.trials_to_habituate(self.options.habituation, len(block), rng)
                # In the table's order, an early end could leave out one of the objects.
                objects, _ = grouping(["|".join(trial.keywords) for trial in block])
                block = [block[place] for place in in_turn(objects, 1, count, rng)[0]]
            trials += block
        return trials

    def behaviour(self, outcome: Outcome, trials: list[Trial]) -> Iterator[Measure]:
        name = next(iter(self.measures_of_infants))
        seconds = outcome.for_each_test(outcome.scores)
        yield from self.record({name: seconds, "evidence": outcome.evidence})
        if self.options.habituation:
            heard = sum(not trial.test for trial in trials)
            yield Measure("familiarisation_trials", np.nan if outcome.dropped_out else heard)
