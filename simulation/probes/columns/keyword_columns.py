"""Recognition with the keyword columns alone (ACORNS, Figure 1)."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from firstwords.agents.memory import Columns
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.utterance import Utterance
from firstwords.simulation.probes.columns.concepts import (
    DEFINITION,
    concept_shares,
    keyword_of_columns,
)
from firstwords.simulation.probes.probe import Moment
from firstwords.simulation.probes.recognition.accuracy import ACCURACY, BASELINES, Accuracy
from firstwords.simulation.results.displays import Bespoke


class KeywordColumns(Accuracy):
    """Accuracy when only the keyword columns may reconstruct the sound."""

    about = (
        "It followed {@gubian2010:t}, and scored accuracy on held-out utterances when only the "
        "keyword columns could reconstruct them."
    )
    details = (DEFINITION,)
    needs = (Columns,)
    measures = {
        "keyword_column_accuracy": replace(
            ACCURACY,
            label=prose("Accuracy with keyword columns alone"),
            baselines=(),
            headline=None,
        ),
        **BASELINES,
    }
    title = "Keyword columns alone"
    shows = (Bespoke("keyword_columns"),)
    keeps_confusions = False

    def asker(self, memory: Any, moment: Moment) -> Callable[[Utterance, int], np.ndarray]:
        only = np.flatnonzero(
            keyword_of_columns(concept_shares(memory, self.situation, moment)) >= 0
        )
        names, Wc = memory.concepts()
        read = self.situation.referents.read
        return lambda x, row: read(
            dict(zip(names, Wc @ memory.activations(x, only), strict=True)), row
        )
