"""A results folder's numbers, read once for a whole family of hypotheses."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from firstwords.simulation.folders.results import Results

Rows = dict[str, np.ndarray]  # some rows of measures.csv, by column

PART = "speaker_part"  # the grouping that tells test-only speakers from the others
_RUNS_KEPT = 100  # whose item scores stay in memory, for the next hypothesis


def take(rows: Rows, keep: np.ndarray | slice) -> Rows:
    return {name: column[keep] for name, column in rows.items()}


def where(rows: Rows, **labels: str) -> Rows:
    keep = np.logical_and.reduce([rows[name] == label for name, label in labels.items()])
    return rows if keep.all() else take(rows, keep)


class Saved:
    """Runs are named by their keys."""

    def __init__(self, results: "Results") -> None:
        self.results = results
        self.measures = cache(self._measures)
        self.items = lru_cache(_RUNS_KEPT)(self._items)
        self._latest = lru_cache(1)(self._every_measure)

    def _items(self, key: str, probe: str) -> dict[str, np.ndarray]:
        return self.results.file(key).arrays(f"items/{probe}/")

    def _measures(self, key: str, measure: str, grouped: bool) -> Rows:
        """The measure's rows, and one of every other kind, from which to suggest a near match.

        Unless they are to be `grouped`, the rows of groups of items are left out.
        """
        rows, firsts = self._latest(key)
        spellings = [name for name in rows["measure"][firsts] if name.lower() == measure.lower()]
        keep = np.isin(rows["measure"], spellings)
        if not grouped:
            keep &= (rows["group_by"] == "all") | (rows["group_by"] == PART)
        keep[firsts] = True
        return take(rows, keep)

    def _every_measure(self, key: str) -> tuple[Rows, np.ndarray]:
        """A run's rows, and the first row of each probe's measure."""
        rows = self.results.file(key).arrays("measures/")
        probe = rows["probe"]
        measure = rows["measure"]
        is_new = np.ones(len(probe), bool)
        is_new[1:] = (probe[1:] != probe[:-1]) | (measure[1:] != measure[:-1])
        firsts: dict[tuple[str, str], int] = {}
        for row in np.flatnonzero(is_new).tolist():
            firsts.setdefault((probe[row], measure[row]), row)
        return rows, np.array(list(firsts.values()), int)
