"""Which of the tables that planning reads may leave an excerpt in the folder."""

from firstwords.encoders.basics.excerpts import collecting
from firstwords.encoders.corpus import Corpus
from firstwords.simulation.scenario.components import Component
from firstwords.simulation.schedules.dataset import Datasets


class SharingDatasets(Datasets):
    def read(self, source: Component, seed: int) -> Corpus:
        """Nothing of a corpus is kept, though it may share a file with a gold lexicon."""
        with collecting(None):
            return super().read(source, seed)
