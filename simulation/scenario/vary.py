"""Settings that each replicate draws for itself."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.special import ndtr, ndtri

from firstwords.encoders.basics.settings import Settings, Several

Pair = Annotated[list[float], Field(min_length=2, max_length=2)]
DISTRIBUTIONS = ("uniform", "log_uniform", "normal", "one_of")


class Draw(Settings):
    """One of four distributions. A setting that counts something gets whole numbers."""

    uniform: Pair | None = None
    """Any value from the first to the second is as likely."""
    log_uniform: Pair | None = None
    """The same on a log scale: 1 to 10 is as likely as 10 to 100."""
    normal: Pair | None = None
    """A mean and a standard deviation. It needs `within`."""
    within: Pair | None = None
    """With `normal`: the lowest and the highest value that may be drawn."""
    one_of: list[float] | None = None
    """Each of these numbers is as likely."""
    sets: Several[str] = []
    """Dotted keys that all get the one number. Then the entry's own name is yours to choose."""

    @model_validator(mode="after")
    def _has_a_range(self) -> Self:
        if sum(getattr(self, name) is not None for name in DISTRIBUTIONS) != 1:
            raise ValueError("give one of uniform, log_uniform, normal and one_of")
        if bool(self.normal) != bool(self.within):
            raise ValueError(
                "normal and within go together, as in {normal: [5, 2], within: [0, 9]}"
            )
        if self.one_of is not None and len(set(self.one_of)) < 2:
            raise ValueError("one_of needs two different numbers or more")
        low, high = self.ends
        if low >= high:
            raise ValueError(f"the lower end comes first, but {low:g} is not below {high:g}")
        if self.log_uniform and low <= 0:
            raise ValueError("log_uniform needs ends above 0")
        if self.normal and not (self.normal[1] > 0 and low <= self.normal[0] <= high):
            raise ValueError("normal needs a mean that is `within`, and a deviation above 0")
        return self

    @property
    def ends(self) -> tuple[float, float]:
        if self.one_of:
            return min(self.one_of), max(self.one_of)
        low, high = self.uniform or self.log_uniform or self.within or (0, 0)
        return low, high

    def at(self, quantile: float, whole: bool) -> float:
        if self.one_of:
            return plain(self.one_of[int(quantile * len(self.one_of))])
        # So that the two ends are as likely as any other whole number.
        low, high = np.add(self.ends, [-0.5, 0.5] if whole else 0)
        if self.normal:
            mean, deviation = self.normal
            below, above = ndtr((np.array([low, high]) - mean) / deviation)
            value = mean + deviation * ndtri(below + quantile * (above - below))
        elif self.log_uniform:
            value = low * (high / low) ** quantile
        else:
            value = low + quantile * (high - low)
        # Few enough figures that a table holds the very number that was used.
        figures = 5 - math.floor(math.log10(low if self.log_uniform else high - low))
        return plain(np.clip(round(value, 0 if whole else figures), *self.ends))


def plain(number: float) -> float:
    return int(number) if number % 1 == 0 else float(number)
