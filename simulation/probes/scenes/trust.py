"""Which social cues has a learner come to trust?"""

from collections.abc import Iterator
from typing import Any

from firstwords.agents.memory import CueTrust
from firstwords.simulation.probes.probe import Measure, Moment, Probe, Situation
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity


class Trust(Probe):
    """A learner's trust in each social cue, from 0 to 1."""

    about = (
        "It read off how far a learner trusted each social cue, once it had been able to judge "
        "it. A cue with a fixed weight was never judged."
    )
    needs = (CueTrust,)
    usual_looks = "at up to about 20 evenly spaced checkpoints"
    measures = {"trust": Quantity("Trust", 0, 1, headline="cue", groups={"cue": "the cue '{}'"})}
    title = "Trust in social cues"
    shows = (Bespoke("trust"),)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        if not situation.corpus.cues:
            self.notes.append("The corpus has no `cue_NAME` columns, so no trust is measured.")

    def usual_interval(self, total: int) -> int:
        return -(-total // 20)

    def look(self, memory: CueTrust, moment: Moment) -> Iterator[Measure]:
        for cue, trust in memory.cue_trust().items():
            yield Measure("trust", trust, "cue", cue)
