"""Which of the tables that planning reads may leave an excerpt in the folder."""

from firstwords.encoders.basics.excerpts import collecting
from firstwords.encoders.basics.tables import read_table
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.visual import VisualCode
from firstwords.simulation.scenario.components import Component
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.schedules.dataset import Dataset, Datasets


class SharingDatasets(Datasets):
    def read(self, source: Component, seed: int) -> Corpus:
        """Nothing of a corpus is kept, though it may share a file with a gold lexicon."""
        with collecting(None):
            return super().read(source, seed)

    def visual_code(self, point: Point, dataset: Dataset) -> VisualCode:
        """A table of features is refused unless every column is one, so all of it was used."""
        code = super().visual_code(point, dataset)
        if path := point.spec.visual.table:
            features = read_table(path, ["keyword"])
            features.hand_over(features.columns)
        return code
