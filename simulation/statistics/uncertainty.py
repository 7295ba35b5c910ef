"""The error of an estimate, and the intervals and tests that follow from it."""

import math
from dataclasses import dataclass

from scipy.optimize import brentq
from scipy.special import stdtr, stdtrit

from firstwords.simulation.scenario.hypothesis import ALPHA

# benchmarks/calibration.py checks these. docs/statistics.md gives the reasoning.
MIDDLE = 0.25  # A share this far from both 0 and 1 varies freely.
POWER = 1.5
MOST = 5.0


@dataclass(frozen=True)
class Error:
    """The variance of an estimate, and the degrees of freedom with which it is known."""

    variance: float
    df: float


@dataclass(frozen=True)
class Estimate:
    """A difference. `shares` place its conditions' means on a bounded scale, `span` long.

    Near a bound, a sample that happens to miss the hard cases shows both a small difference and a
    small error. So, as in a score test, a difference larger than the estimate is judged by the
    error that it would have brought with it.
    """

    value: float
    shares: tuple[float, ...] = ()
    span: float = 1.0

    def growth(self, difference: float) -> float:
        """How many times larger the error would be if this were the true difference."""
        extra = (abs(difference) - abs(self.value)) / self.span
        if extra <= 0 or not self.shares:
            return 1.0
        rooms = [min(share, 1 - share) for share in self.shares]
        gain = max(_spread(room + extra) - _spread(room) for room in rooms)
        return min((1 + gain / max(sum(map(_spread, rooms)), 1e-12)) ** POWER, MOST)

    def interval(self, errors: list[Error], alpha: float = ALPHA) -> tuple[float, float]:
        """The differences that the most cautious of the errors does not reject."""
        half = _half_width(errors, alpha)
        return self._limit(-half), self._limit(half)

    def widens(self, errors: list[Error], alpha: float = ALPHA) -> bool:
        """Whether that interval reaches visibly beyond the plain t interval."""
        farthest = max(abs(end - self.value) for end in self.interval(errors, alpha))
        return farthest > 1.001 * _half_width(errors, alpha)

    @property
    def largest(self) -> float:
        """The largest difference that the scale allows."""
        return self.span * len(self.shares) / 2 if self.shares else math.inf

    def _limit(self, half: float) -> float:
        def excess(times: float) -> float:
            return self.growth(self.value + times * half) - times

        times = 1 if excess(1) == 0 else MOST if excess(MOST) >= 0 else brentq(excess, 1, MOST)
        return max(-self.largest, min(self.value + times * half, self.largest))

    def p(self, errors: list[Error]) -> float:
        return max(2 * _beyond(abs(self.value), error) for error in errors)

    def equivalence_p(self, errors: list[Error], margin: float) -> float:
        """The larger p of two one-sided tests, which is the one against the nearer margin."""
        distance = (margin - abs(self.value)) / self.growth(margin)
        return max(_beyond(distance, error) for error in errors)


def _half_width(errors: list[Error], alpha: float) -> float:
    return max(float(stdtrit(x.df, 1 - alpha / 2)) * x.variance**0.5 for x in errors)


def _spread(room: float) -> float:
    room = min(max(room, 0), MIDDLE)
    return room * (1 - room)


def _beyond(distance: float, error: Error) -> float:
    return float(stdtr(error.df, -distance / error.variance**0.5))
