"""What came of one comparison. Its sentence, its tables and its figure are made from this."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from firstwords.simulation.statistics import phrases
from firstwords.simulation.statistics.conditions import Comparison, FactorNames
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.inference import SIGN_TEST, T_TEST
from firstwords.simulation.statistics.levels import Level, Tested
from firstwords.simulation.statistics.numbers import ALPHA
from firstwords.simulation.statistics.observations import Cell, Observations
from firstwords.simulation.statistics.selection import Selection
from firstwords.simulation.statistics.units import Units, units_of


class Outcome(StrEnum):
    HIGHER = "higher"  # the estimate is above 0
    LOWER = "lower"
    CROSSING = "crossing"  # a curve is higher at some points, and lower at others
    SLIGHT = "slight"  # it differs from 0, and is within the margin
    ALIKE = "alike"
    OPEN = "open"
    NO_TEST = "no test"


@dataclass
class Series:
    """One set of dots, or one line, of a finding's figure."""

    name: str
    runs: list[str]  # their keys, which give it its colour
    replicates: np.ndarray
    values: np.ndarray
    along: np.ndarray | None = None  # each value's checkpoint or setting, if the figure has an axis
    slope: float | None = None  # of a straight line through it
    when_choosing: float | None = None  # its mean on other data

    @classmethod
    def of(cls, name: str, cell: Cell, values: np.ndarray) -> "Series":
        """With a value for each of the cell's replicates."""
        runs = [curve.run["key"] for curve in cell.curves]
        return cls(name, runs, np.array(list(cell.by_replicate)), values)


@dataclass
class Finding:
    """Each kind of hypothesis has a subclass, with its own words and figure."""

    observed: Observations
    tested: Tested
    exploratory: bool = field(default=False, kw_only=True)
    family: int = field(default=1, kw_only=True)  # how many tests were corrected together

    estimate_name: ClassVar[str] = "difference"

    @property
    def clauses(self) -> Mapping[Outcome, str]:
        """What to say for each outcome. Each starts with a word of ours, or with {what}."""
        raise NotImplementedError

    @property
    def blanks(self) -> dict[str, str]:
        """What fills the clauses."""
        return {
            "what": phrases.what(self.observed),
            "size": self.units.amount(abs(self.estimate)),
            "margin": self.units.exact(self.hypothesis.margin or 0),
        }

    @property
    def contrast(self) -> str:
        """What was subtracted from what, for hypotheses.csv."""
        return self.selection.hypothesis.question

    @property
    def estimate_label(self) -> str:
        """For the figure's axis."""
        return self.estimate_name.capitalize()

    @property
    def means(self) -> tuple[float, float]:
        """The two numbers of which the estimate is the difference, if it is one."""
        return math.nan, math.nan

    @property
    def means_text(self) -> str:
        """They, as the verdict gives them."""
        return ""

    @property
    def axis(self) -> str:
        """What its series lie along, if anything."""
        return ""

    def series(self) -> list[Series]:
        """The data behind it, for its figure."""
        raise NotImplementedError

    def methods(self) -> Iterator[str]:
        """Sentences for the Methods, on how the estimate was found."""
        raise NotImplementedError

    def cautions(self) -> Iterator[str]:
        """What a reader must know, besides what cautions.py says of every kind."""
        yield from ()

    def details(self) -> tuple[str, pd.DataFrame] | None:
        """A further table, with its caption."""
        return None

    def columns(self) -> dict[str, Any]:
        """Its own columns of hypotheses.csv."""
        return {}

    def measuring(self, replicates: np.ndarray) -> np.ndarray:
        """For power: how many of a study's replicates go into the estimate."""
        return replicates

    def chance_of_asking(
        self, effect: float, variance: np.ndarray, replicates: np.ndarray
    ) -> np.ndarray | float:
        """For power: the chance that a study tests the conditions that have the effect."""
        return 1

    @cached_property
    def units(self) -> Units:
        return units_of(self.observed, self.estimate, self.basis.difference.high)

    @property
    def selection(self) -> Selection:
        return self.observed.selection

    @property
    def name_of(self) -> FactorNames:
        return phrases.factor_names(self.selection)

    @property
    def hypothesis(self) -> Hypothesis:
        return self.selection.hypothesis

    @property
    def comparison(self) -> Comparison:
        return self.selection.comparison

    @property
    def estimate(self) -> float:
        return self.tested.estimate

    @property
    def levels(self) -> list[Level]:
        return self.tested.levels

    @property
    def basis(self) -> Level:
        """The level on which the verdict rests."""
        return self.tested.basis

    @property
    def test_name(self) -> str:
        """Of the test on which the verdict rests."""
        method = self.basis.difference.method
        if not method or method == SIGN_TEST:
            return method
        if self.basis is not self.tested.replicates:
            return f"crossed {method}"
        if self.tested.regression.is_between_replicates:
            return "jackknife t"
        if method == T_TEST:
            return "paired t" if self.observed.paired else "Welch t"
        return "sign-flip max t" if self.observed.paired else "permutation max t"

    def level(self, name: str) -> Level | None:
        return next((level for level in self.levels if level.name == name), None)

    def holds_over(self, name: str) -> bool:
        level = self.level(name)
        return level is not None and level.difference.holds

    @property
    def outcome(self) -> Outcome:
        return self._outcome(self.basis.difference.adjusted, self.basis.equivalence.adjusted)

    @property
    def uncorrected_outcome(self) -> Outcome:
        """What it would have been as the only test."""
        return self._outcome(self.basis.difference.p, self.basis.equivalence.p)

    def _outcome(self, difference_p: float, equivalence_p: float) -> Outcome:
        if math.isnan(difference_p):
            return Outcome.NO_TEST
        differs = difference_p < ALPHA
        alike = equivalence_p < ALPHA
        if differs and self.basis.curve:
            return _of_directions(self.basis.curve.directions)
        if differs and alike:
            return Outcome.SLIGHT
        if differs:
            return Outcome.HIGHER if self.estimate > 0 else Outcome.LOWER
        return Outcome.ALIKE if alike else Outcome.OPEN


def _of_directions(directions: np.ndarray) -> Outcome:
    if 1 in directions and -1 in directions:
        return Outcome.CROSSING
    return Outcome.HIGHER if 1 in directions else Outcome.LOWER


@dataclass
class Untested:
    """A comparison for which the results lack the numbers."""

    hypothesis: Hypothesis
    reason: str
    comparison: Comparison | None = None
    selection: Selection | None = None
    exploratory: bool = False
