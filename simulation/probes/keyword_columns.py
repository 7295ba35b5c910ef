"""Recognition with the keyword columns alone (ACORNS, Figure 1)."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from firstwords.agents.memory import Columns
from firstwords.simulation.probes.accuracy import Accuracy
from firstwords.simulation.probes.concepts import concept_shares, keyword_of_columns
from firstwords.simulation.probes.probe import Moment


class KeywordColumns(Accuracy):
    """Accuracy when only the keyword columns may reconstruct the sound."""

    needs = (Columns,)
    measures = ("keyword_column_accuracy", *Accuracy.measures[1:])

    def ask(self, memory: Any, moment: Moment) -> np.ndarray:
        code = self.situation.code
        only = np.flatnonzero(
            keyword_of_columns(concept_shares(memory, self.situation, moment)) >= 0
        )
        names, Wc = memory.concepts()
        scores = (Wc @ memory.activations(question, only) for question in self.questions)
        return code.read([dict(zip(names, x.tolist(), strict=True)) for x in scores])

    def arrays(self) -> Mapping[str, Any]:
        return {}
