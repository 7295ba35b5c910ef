"""The variance of an estimate, as a sum and difference of mean squares."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from firstwords.simulation.statistics.intervals import half_width
from firstwords.simulation.statistics.numbers import ALPHA


@dataclass(frozen=True, eq=False)
class MeanSquare:
    """On the scale of the estimate's variance, so that its root is a standard error.

    It equals only itself, since two that happen to have one value must not cancel.
    """

    value: float
    df: float


@dataclass(frozen=True)
class Variance:
    """A mean square that is both added and subtracted cancels, and costs no degrees of freedom."""

    terms: Mapping[MeanSquare, int] = field(default_factory=dict)  # how often each is added

    @classmethod
    def of(cls, value: float, df: float) -> "Variance":
        return cls({MeanSquare(value, df): 1})

    def __add__(self, other: "Variance") -> "Variance":
        terms = Counter(self.terms)
        terms.update(other.terms)
        return Variance(terms)

    def __sub__(self, other: "Variance") -> "Variance":
        terms = Counter(self.terms)
        terms.subtract(other.terms)
        return Variance(terms)

    @property
    def value(self) -> float:
        return sum(times * term.value for term, times in self.terms.items())

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.value)

    @property
    def df(self) -> float:
        """Satterthwaite's (1946), and at least 1."""
        doubt = sum((times * term.value) ** 2 / term.df for term, times in self.terms.items())
        return max(self.value**2 / doubt, 1) if doubt else math.inf

    def half_width(self, alpha: float = ALPHA) -> float:
        """Of the t interval."""
        return float(half_width(self.standard_error, self.df, alpha))
