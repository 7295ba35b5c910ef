"""The conceptual memory W_c, and which column belongs to which keyword (ACORNS, Figure 2)."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import nnls

from firstwords.agents.memory import Columns, Load
from firstwords.encoders.basics.describing import Detail
from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.probes.items import means
from firstwords.simulation.probes.probe import BYTES_A_MEASURE, Measure, Moment, Probe, Situation
from firstwords.simulation.probes.recognition.acquisition import settled_at
from firstwords.simulation.results.displays import Bespoke
from firstwords.simulation.results.quantity import Quantity

KEYWORD_COLUMN = 0.2  # of some keyword's concept mass
DEFINITION = Detail(
    f"A keyword column held at least {KEYWORD_COLUMN:.0%} of some keyword's learned mass."
)
KINDS_OF_COLUMN = {"column_kind": "{}"}
_IN_USE = 0.001  # of all the mass learned


def concept_shares(memory: Columns, situation: Situation, moment: Moment) -> np.ndarray:
    """Keywords x columns: each column's share of a keyword's concept mass; 0 if it is unseen."""
    things, (names, Wc) = situation.referents, memory.concepts()
    learned = dict(zip(names, Wc * memory.column_mass(), strict=True))
    mass = np.array([learned.get(name, np.zeros(Wc.shape[1])) for name in things.features])
    if not things.is_one_hot:
        # A column's features are read as the nearest blend of the keywords shown so far.
        shown = things.table.T * situation.shown_by(moment.utterances)
        mass = np.array([nnls(shown, column)[0] for column in mass.T]).T
    return mass / mass.sum(axis=1, keepdims=True).clip(1e-300)


def keyword_of_columns(shares: np.ndarray) -> np.ndarray:
    """Each keyword column's keyword, and -1 for the other columns."""
    return np.where(shares.max(axis=0) >= KEYWORD_COLUMN, shares.argmax(axis=0), -1)


class ColumnProbe(Probe):
    needs = (Columns,)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self.keywords = situation.corpus.keyword_names
        if not self.keywords:
            raise InputError(f"{situation.corpus.source} has no keywords for columns to belong to.")

    def owners(self, memory: Columns, moment: Moment) -> np.ndarray:
        return keyword_of_columns(concept_shares(memory, self.situation, moment))

    def owners_bytes(self, memory: Columns) -> int:
        return len(self.keywords) * (32 * len(memory.column_mass()) + 200)


class Concepts(ColumnProbe):
    """Which columns hold each keyword's concept, since when, and how much each column is used.

    With a table of visual features, a column is first read as the nearest non-negative blend of the
    keywords shown so far. With pictures, each keyword stands there for the mean code of its
    training pictures.
    """

    about = (
        "It followed {@gubian2010:t}, and tracked which columns held each keyword. A keyword "
        "emerged at the checkpoint from which its final column held the most of it and was no "
        "other keyword's."
    )
    details = (DEFINITION,)
    needs_history = True
    usual_looks = "at up to about 50 evenly spaced checkpoints"
    measures = {
        "keyword_columns": Quantity("Keyword columns", 0, unit="columns"),
        "used_columns": Quantity("Used columns", 0, unit="columns"),
        "columns_per_keyword": Quantity("Columns per keyword", 0, unit="columns"),
        "top_share": Quantity("Share in the top column", 0, 1),
        "one_to_one": Quantity("Share of one-to-one keywords", 0, 1),
        "emerged_at": Quantity("Time of emergence", 0),
        "presentations_to_emerge": Quantity(
            "Presentations until emergence", 0, unit="presentations"
        ),
    }
    title = "The conceptual memory"
    shows = (Bespoke("concepts"),)

    def __init__(self, options: Any, situation: Situation) -> None:
        super().__init__(options, situation)
        self._shares = np.zeros((0, 0))
        self._homes: list[np.ndarray] = []  # each keyword's top column if it is its alone, or -1
        self._pictures: list[dict[str, np.ndarray]] = []
        self._usage: list[np.ndarray] = []

    @cached_property
    def _labels(self) -> dict[str, str]:
        """The row of the picture that each feature goes to, in their order. Hundreds of prototypes
        would show nothing, so each is added to the keyword that it most often stands for."""
        things = self.situation.referents
        if not things.line_up:
            return {name: name for name in things.features}
        owners = things.table.argmax(axis=0)
        order = np.argsort(owners, kind="stable")
        return {things.features[i]: f"looks of {self.keywords[owners[i]]}" for i in order}

    def usual_interval(self, total: int) -> int:
        return max(1, total // 48)

    def look(self, memory: Columns, moment: Moment) -> Iterator[Measure]:
        shares, mass = concept_shares(memory, self.situation, moment), memory.column_mass()
        self._shares = shares
        self._usage.append(mass / (mass.sum() or 1))
        if self.situation.pictured:
            names, Wc = memory.concepts()
            rows: dict[str, np.ndarray] = {}
            for name, row in zip(names, Wc.astype(np.float32), strict=True):
                label = self._labels.get(name, name)
                rows[label] = rows.get(label, 0) + row
            self._pictures.append(rows)
        holds, top = shares >= KEYWORD_COLUMN, shares.argmax(axis=1)
        alone = holds[np.arange(len(top)), top] & (holds.sum(axis=0)[top] == 1)
        self._homes.append(np.where(alone, top, -1))
        yield Measure("keyword_columns", int(holds.any(axis=0).sum()))
        yield Measure("used_columns", int((self._usage[-1] >= _IN_USE).sum()))
        if not shares.any():
            return
        found = {
            "columns_per_keyword": holds.sum(axis=1),
            "top_share": shares.max(axis=1),
            "one_to_one": (holds.sum(axis=1) == 1) & (holds @ holds.sum(axis=0) == 1),
        }
        if moment.final:
            found |= self._emergence()
        by_keyword = {"keyword": (np.arange(len(shares)), self.keywords)}
        for name, values in found.items():
            yield from means(name, np.where(shares.any(axis=1), values, np.nan), by_keyword)

    def _emergence(self) -> dict[str, np.ndarray]:
        """From when a keyword's final column has held the most of it, and no other keyword."""
        settled = np.array(self._homes) == self._shares.argmax(axis=1)
        heard = settled_at(settled, np.array([x.utterances for x in self.moments]))
        settles = dict(zip(self.keywords, heard.tolist(), strict=True))
        scenes = enumerate(self.situation.stream.scenes)
        counts = Counter(word for i, scene in scenes for word in scene if i < settles[word])
        shown = [counts[word] if time < np.inf else np.inf for word, time in settles.items()]
        checkpoints = np.array([x.checkpoint for x in self.moments])
        return {
            "emerged_at": settled_at(settled, checkpoints),
            "presentations_to_emerge": np.array(shown),
        }

    def arrays(self) -> Mapping[str, Any]:
        arrays = {
            "keywords": self.keywords,
            "owners": keyword_of_columns(self._shares),
            "shares": self._shares,
            "checkpoints": [moment.checkpoint for moment in self.moments],
            "usage": np.array(self._usage, np.float32),
        }
        if self._pictures:
            last, unseen = self._pictures[-1], np.zeros(len(self._usage[0]))
            features = [name for name in dict.fromkeys(self._labels.values()) if name in last]
            features += sorted(last.keys() - set(features))
            course = [
                [picture.get(name, unseen) for name in features] for picture in self._pictures
            ]
            arrays |= {"features": features, "Wc": np.array(course, np.float32)}
        return arrays

    def bytes_needed(self, memory: Any, load: Load) -> int:
        each = 8 * len(memory.column_mass()) + 200 if self.situation.pictured else 0
        kept = len(self.moments) * len(self.keywords) * (each + 3 * BYTES_A_MEASURE)
        return self.owners_bytes(memory) + kept
