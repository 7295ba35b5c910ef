"""What differed between the points of a sweep, and the levels with which it did."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.methods.paper import Table
from firstwords.simulation.statistics.conditions import Labels, deciding
from firstwords.simulation.statistics.labels import level_key

_MOST_ROWS = 40


def at_levels(labels: Labels, points: Sequence[int], most: int | None = None) -> str:
    """`With “rate” at “1” or “2”`: the levels that pick out these points."""
    chosen = set(points)
    settings = deciding(labels, [point in chosen for point in range(len(labels))])
    cases = dict.fromkeys(_levels(labels[point], settings) for point in points)
    if len(settings) == 1:
        levels = [f"“{level}”" for (level,) in cases]
        return f"With “{settings[0]}” at {series(levels, 'or', most)}"
    phrases = []
    for case in cases:
        pairs = zip(settings, case, strict=True)
        phrases.append(" and ".join(f"“{setting}” at “{level}”" for setting, level in pairs))
    return f"With {series(phrases, 'or', most)}"


def _levels(point: Mapping[str, str], settings: Sequence[str]) -> tuple[str, ...]:
    return tuple(point.get(setting, "") for setting in settings)


class Variation:
    """Gathers values that differed between points, into a table for each set of swept settings."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        # By the settings: for each column's heading, its cell at each of their levels.
        self._columns: dict[tuple[str, ...], dict[str, dict[tuple[str, ...], str]]] = {}

    def add(self, heading: str, cells: Mapping[int, str]) -> str:
        """Take a value's text at each point. Gives a phrase for what it varied with, or ""."""
        if len(set(cells.values())) == 1:
            return ""
        labels = [self._labels[point] for point in cells]
        settings = tuple(deciding(labels, list(cells.values())))
        by_level = {_levels(self._labels[point], settings): cell for point, cell in cells.items()}
        phrase = f"varied with {written(settings, 'q')}"
        if all(_is_its_level(cell, levels) for levels, cell in by_level.items()):
            return phrase
        if len(by_level) > _MOST_ROWS:
            return f"{phrase}; the study's run.json has each value"
        self._columns.setdefault(settings, {})[heading] = by_level
        return phrase

    def tables(self, noun: str) -> Iterator[Table]:
        for settings, columns in self._columns.items():
            cases = dict.fromkeys(levels for column in columns.values() for levels in column)
            rows = [
                [*levels, *(column.get(levels, "") for column in columns.values())]
                for levels in cases
            ]
            frame = pd.DataFrame(rows, columns=[*settings, *columns])
            yield Table(f"How the {noun} differed with {written(settings, 'q')}.", frame)


def _is_its_level(cell: str, levels: Sequence[str]) -> bool:
    """Then the Design section has already listed it."""
    return len(levels) == 1 and level_key(cell.replace(",", "")) == level_key(levels[0])
