"""The learner's word vectors, kept for export."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import numpy as np

from firstwords.agents.memory import Load, Memory, WordVectors
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.settings import Count
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.probes.meanings.categories import require_text
from firstwords.simulation.probes.meanings.usage import frequent_words
from firstwords.simulation.probes.probe import Measure, Moment, Probe, ProbeOptions, Situation
from firstwords.simulation.results.displays import MeasureTable
from firstwords.simulation.results.quantity import Quantity

_AT_ONCE = 250


class Vectors(Probe):
    """Keeps the word vectors at the end of the pictured replicate, for `firstwords vectors`."""

    about = (
        "It kept the vectors of the words that were heard often enough, in the pictured replicate."
    )
    needs = (WordVectors,)
    needs_history = True
    measures = {"vectors": Quantity("Words with a vector to export", 0)}
    title = "Word vectors"
    shows = (
        MeasureTable(
            {"vectors": "words"},
            caption="The words whose vectors were kept. `firstwords vectors` exports them.",
        ),
    )

    class Options(ProbeOptions):
        min_count: Annotated[Count, Label("the least number of times that a word was heard")] = 5
        """Keep the words that are heard at least this often."""

    @classmethod
    def prepare(cls, options: Any, corpus: Corpus) -> None:
        require_text(corpus)
        for key in ("every", "at", "unit", "stages"):
            options.refuse(key, "it keeps the vectors at the end")

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        frequent_words(situation.stream, options.min_count)  # refuses if there are none
        self._kept: dict[str, Any] = {}

    def look(self, memory: Any, moment: Moment) -> Iterator[Measure]:
        words = frequent_words(self.situation.stream, self.options.min_count)
        if self.situation.pictured:
            batches = (words[i : i + _AT_ONCE] for i in range(0, len(words), _AT_ONCE))
            vectors = np.concatenate([np.float32(memory.word_vectors(x)) for x in batches])
            if not np.isfinite(vectors).all():
                raise InputError("The learner gave word vectors that are NaN or infinite.")
            self._kept = {"words": words, "vectors": vectors}
        yield Measure("vectors", len(words))

    def arrays(self) -> Mapping[str, Any]:
        return self._kept

    def bytes_needed(self, memory: Memory, load: Load) -> int:
        # At most: a vector may be twice as long as the vocabulary.
        kept = frequent_words(self.situation.stream, self.options.min_count)
        return 16 * len(kept) * load.words * self.situation.pictured
