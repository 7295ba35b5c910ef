"""Limits for a difference near the floor or ceiling of its scale, where a t interval is too short.

Near 100%, a difference shows only on the hard items, talkers and runs. A sample that misses them
has both a small difference and a small variance. So each side gets lopsided limits of its own, and
Newcombe's (1998) method joins them. All numbers here are on a scale from 0 to 1.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from scipy.special import betaincinv, chdtri, ndtri, stdtrit

from firstwords.simulation.statistics.intervals import half_width


@dataclass(frozen=True)
class Side:
    mean: float
    variance: float
    scores: float  # how many item scores it is the mean of; infinite if that is unknown

    @property
    def room(self) -> float:
        """How far it is from the nearer end."""
        return min(self.mean, 1 - self.mean)


# From a side, its degrees of freedom and alpha: the lowest and highest that its `room` may be.
Method = Callable[[Side, float, float], tuple[float, float]]


def is_near_an_end(mean: float) -> bool:
    """Whether it is nearer to an end of the scale than to the middle."""
    return min(mean, 1 - mean) < abs(mean - 0.5)


def korn_graubard(side: Side, df: float, alpha: float) -> tuple[float, float]:
    """The binomial interval, for as many trials as would give this variance.

    This is Korn and Graubard's (1998), and R's `survey::svyciprop(method = "beta")`.
    """
    room = side.room
    if room == 0:
        trials = side.scores
    elif side.variance > 0:
        trials = room * (1 - room) / side.variance
    else:
        trials = math.inf
    if math.isinf(trials):
        return room, room
    trials *= (ndtri(1 - alpha / 2) / stdtrit(df, 1 - alpha / 2)) ** 2
    events = trials * room
    low = betaincinv(events, trials - events + 1, alpha / 2) if events else 0
    return low, betaincinv(events + 1, trials - events, 1 - alpha / 2)


def zou_donner(side: Side, df: float, alpha: float) -> tuple[float, float]:
    """The interval for the mean of a lognormal distribution with this mean and variance.

    This is Zou and Donner's (2008). It allows for a few members with most of the errors.
    """
    room = side.room
    if room == 0 or side.variance == 0:
        return korn_graubard(side, df, alpha)
    members = df + 1
    log_variance = math.log1p(members * side.variance / room**2)
    # The log of the mean is the log of the median, plus half of that variance.
    of_median = half_width(math.sqrt(log_variance / members), df, alpha)
    down = math.hypot(of_median, log_variance / 2 * (1 - df / chdtri(df, alpha / 2)))
    up = math.hypot(of_median, log_variance / 2 * (df / chdtri(df, 1 - alpha / 2) - 1))
    return room * math.exp(-down), math.exp(min(math.log(room) + up, 0))


def newcombe(
    sides: tuple[Side, Side], variance: float, df: float, alpha: float, method: Method
) -> tuple[float, float]:
    """How far the limits of first minus second lie below and above it.

    `variance` is that of the difference. If neither side is near an end, this is the t interval.
    """
    first, second = sides
    first_down, first_up = _reach(first, df, alpha, method)
    second_down, second_up = _reach(second, df, alpha, method)
    correlation = 0.0
    if first.variance and second.variance:
        covariance = (first.variance + second.variance - variance) / 2
        correlation = max(-1, min(covariance / math.sqrt(first.variance * second.variance), 1))

    def joined(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    return joined(first_down, second_up), joined(first_up, second_down)


def _reach(side: Side, df: float, alpha: float, method: Method) -> tuple[float, float]:
    """How far a side's limits lie below and above its mean."""
    if not is_near_an_end(side.mean):
        reach = half_width(math.sqrt(side.variance), df, alpha)
        return reach, reach
    least, most = method(side, df, alpha)
    outwards = side.room - least
    inwards = most - side.room
    return (outwards, inwards) if side.mean < 0.5 else (inwards, outwards)
