"""The verdict on a trend."""

import math
from collections.abc import Iterable

import numpy as np

from firstwords.encoders.basics.notes import written
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.gist import Gist
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.verdict import Verdict


def step_of(levels: np.ndarray) -> float:
    """A round stretch of a factor, for which a slope is easier to read than for one unit."""
    return 10.0 ** math.floor(math.log10(np.ptp(levels)) + 1e-9)


class TrendVerdict(Verdict):
    subject = "the slope"

    def __init__(self, finding: Finding, observed: Observations) -> None:
        super().__init__(finding, observed)
        self.x = observed.points()[0]
        self.step, self.factor = step_of(self.x), observed.comparison.trend
        self.unit += f" for each rise of {written(self.step)}"

    def _claim(self, differs: bool, alike: bool) -> str:
        what, drawn = self._what(), self.observed.comparison.is_drawn
        decimals = 2 - round(math.log10(self.step)) if drawn else 12
        low, high = (
            written(round(x, decimals) if x % 1 else x) for x in (self.x.min(), self.x.max())
        )
        if differs:
            claim = (
                f"{what} {'rose' if self.finding.estimate > 0 else 'fell'} as {self.factor} rose"
            )
        elif alike:
            claim = f"{what} hardly changed with {self.factor}"
        else:
            claim = f"no trend over {self.factor} is established in {what}"
        if drawn:
            return f"{claim}. The {len(self.x):,} replicates drew values from {low} to {high}"
        last, first = map(self._value, self.finding.means)
        return f"{claim}. It was {first}{self.time_unit} at {low}, and {last} at {high}"

    def _gist(self, differs: bool, alike: bool) -> Gist:
        what, factor = self._what(), self.factor
        if differs:
            way = "rose" if self.finding.estimate > 0 else "fell"
            return Gist(what, f"{way} as {{first}} rose", factor)
        if alike:
            return Gist(what, "hardly changed with {first}", factor)
        return Gist(what, "over {first}", factor, lacking="trend")

    def _sizes(self) -> Iterable[float]:
        test = self.finding.levels[0].difference
        return np.nan_to_num([self.finding.estimate, test.low, test.high]) * self.step
