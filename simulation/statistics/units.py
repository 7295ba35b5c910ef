"""The units in which a finding's numbers are shown."""

import math
from dataclasses import dataclass, replace

from firstwords.encoders.basics.notes import written
from firstwords.simulation.statistics import numbers
from firstwords.simulation.statistics.observations import Observations


@dataclass(frozen=True)
class Units:
    """An estimate of 0.1 is `10.0 points` of accuracy, and a slope is given for a round step."""

    name: str
    factor: float
    decimals: int
    step: float | None = None  # of the setting, for a slope

    def scaled(self, estimate: float) -> float:
        return estimate * self.factor * (self.step or 1)

    def bare(self, estimate: float) -> str:
        return numbers.number(self.scaled(estimate), self.decimals)

    def amount(self, estimate: float) -> str:
        return f"{self.bare(estimate)} {self.text}".strip()

    def exact(self, estimate: float) -> str:
        """For a number that the user gave, such as a margin."""
        amount = written(self.scaled(estimate))
        text = self.text.replace("points", "point") if amount == "1" else self.text
        return f"{amount} {text}".strip()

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
        return numbers.number(value, None if self.step else self.decimals)

    def for_each(self, step: float, *sizes: float) -> "Units":
        """For a slope. The `sizes` decide its decimals."""
        units = replace(self, step=step)
        if self.name == "points":
            return units
        return replace(units, decimals=numbers.decimals_for(*map(units.scaled, sizes)))


def units_of(observed: Observations, *sizes: float) -> Units:
    """The `sizes` decide the decimals."""
    if observed.hypothesis.over == "time":
        return Units(observed.unit, 1, numbers.decimals_for(*sizes, observed.checkpoints[-1]))
    if observed.selection.quantity.percent:
        return Units("points", 100, 1)
    return Units("", 1, numbers.decimals_for(*sizes))
