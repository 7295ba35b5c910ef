"""When is each word learned?"""

from collections.abc import Iterator, Mapping
from itertools import compress
from typing import Any

import numpy as np

from firstwords.encoders.basics.describing import Detail
from firstwords.simulation.probes.probe import (
    Measure,
    Moment,
    Situation,
)
from firstwords.simulation.probes.recognition.word_tests import CriterionProbe
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity


def settled_at(holds: np.ndarray, checkpoints: np.ndarray) -> np.ndarray:
    """For each column, the first checkpoint from which it holds to the end; infinity for never."""
    since = np.logical_and.accumulate(holds[::-1]).sum(axis=0)
    return np.append(checkpoints, np.inf)[len(checkpoints) - since]


class Acquisition(CriterionProbe):
    """The first checkpoint from which a word's score stays at the criterion; `inf` for never.

    It must stay there, since an early learner that answers `ball` to everything scores 1 on it.
    """

    about = (
        "It counted a word as acquired at the first checkpoint from which its score stayed at or "
        "above the criterion."
    )
    details = (
        Detail(
            "A word's frequency was how often it was heard in the run.",
            when=lambda study: study.of in ("words", "meanings"),
        ),
    )

    measures = {
        "acquired": Quantity("Share of words acquired", 0, 1),
        "acquired_at": Quantity("Time to acquisition", 0, seek="lowest"),
        "restricted_time": Quantity(
            "Restricted mean time to acquisition", 0, capped=True, seek="lowest"
        ),
    }
    title = "Time to acquisition"
    shows = (Bespoke("acquisition"),)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._course: list[np.ndarray] = []

    def arrays(self) -> Mapping[str, Any]:
        kept: dict[str, Any] = {"of": self._of, "criterion": self.criterion}
        if self._of == "words" and self.situation.pictured:
            kept["checkpoints"] = [x.checkpoint for x in self.moments]
            kept |= {"words": self._words, "knowledge": np.array(self._course, np.float32)[:, 0]}
        return kept

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        self._course.append(self._scores(memory, moment))
        if not moment.final:
            return
        checkpoints = np.array([x.checkpoint for x in self.moments])
        groups = [("all", "all"), *(("speaker_part", part) for part in self._parts)]
        for group, course in zip(groups, np.swapaxes(self._course, 0, 1), strict=True):
            tested = ~np.isnan(course[-1])
            times = settled_at(course >= self.criterion - 1e-9, checkpoints)[tested]
            found = {
                "acquired": np.isfinite(times).astype(float),
                "acquired_at": times,
                "restricted_time": times.clip(max=moment.checkpoint),
            }
            for name, values in found.items():
                yield Measure(name, values.mean(), *group)
                if group == groups[0]:
                    words = zip(compress(self._words, tested), values, strict=True)
                    yield from (Measure(name, x, self._group_by, word) for word, x in words)
