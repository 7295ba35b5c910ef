"""The units in which a finding's numbers are shown."""

import math
from dataclasses import dataclass, replace

from firstwords.encoders.basics.notes import written
from firstwords.simulation.statistics import numbers
from firstwords.simulation.statistics.observations import Observations

_TINY = 1e-5  # scores below this are given with a power of ten


@dataclass(frozen=True)
class Units:
    """An estimate of 0.1 is `10.0 points` of accuracy, and a slope is given for a round step."""

    name: str
    factor: float
    decimals: int
    step: float | None = None  # of the setting, for a slope
    of_things: bool = False

    def scaled(self, estimate: float) -> float:
        return estimate * self.factor * (self.step or 1)

    def bare(self, estimate: float) -> str:
        return numbers.number(self.scaled(estimate), self.decimals)

    def amount(self, estimate: float) -> str:
        return self._with_name(self.bare(estimate))

    def exact(self, estimate: float) -> str:
        """For a number that the user gave, such as a margin."""
        return self._with_name(written(self.scaled(estimate)))

    def _with_name(self, amount: str) -> str:
        units = replace(self, name=self.name.removesuffix("s")) if amount == "1" else self
        return f"{amount} {units.text}".strip()

    def interval(self, estimate: float, low: float, high: float) -> str:
        estimate, low, high = map(self.scaled, (estimate, low, high))
        return numbers.interval(estimate, low, high, self.decimals)

    def limits(self, low: float, high: float) -> str:
        return "" if math.isnan(low) else f"[{self.bare(low)}, {self.bare(high)}]"

    def heading(self, label: str) -> str:
        if self.name:
            return f"{label}, in {self.text}"
        return f"{label}, {self.text}" if self.text else label

    @property
    def text(self) -> str:
        for_each = f"for each {written(self.step)} more" if self.step else ""
        return f"{self.name} {for_each}".strip()

    def score(self, value: float) -> str:
        """A value of the measure itself, and not a difference."""
        if self.name == "points":
            return numbers.percent(value)
        if self.factor != 1:
            return f"{numbers.number(value * self.factor)} {self.name}"
        if self.step:  # its own decimals are those of a slope
            return numbers.number(value, numbers.decimals_for(value, of_things=self.of_things))
        return numbers.number(value, self.decimals)

    def for_each(self, step: float, *sizes: float) -> "Units":
        """For a slope. The `sizes` decide its decimals."""
        units = replace(self, step=step)
        if self.name == "points":
            return units
        decimals = numbers.decimals_for(*map(units.scaled, sizes), of_things=self.of_things)
        return replace(units, decimals=decimals)


def units_of(observed: Observations, *sizes: float) -> Units:
    """The `sizes` decide the decimals."""
    if observed.hypothesis.over == "time":
        return Units(observed.unit, 1, numbers.decimals_for(*sizes, observed.checkpoints[-1]))
    quantity = observed.selection.quantity
    if quantity.percent:
        return Units("points", 100, 1)
    if quantity.is_number_of_things or quantity.capped:
        name = observed.selection.unit if quantity.capped else quantity.unit
        return Units(name, 1, numbers.decimals_for(*sizes, of_things=True), of_things=True)
    largest = float(abs(observed.scores).max())
    if 0 < largest < _TINY:
        exponent = math.floor(math.log10(largest))
        factor = 10.0**-exponent
        decimals = numbers.decimals_for(*(size * factor for size in sizes))
        return Units(f"× 1e{exponent}", factor, decimals)
    return Units("", 1, numbers.decimals_for(*sizes))
