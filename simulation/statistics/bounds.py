"""Limits for a difference near the floor or ceiling of its scale, where a t interval is too short.

Near 100%, a difference shows only on the hard items, talkers and runs. A sample that misses them
has both a small difference and a small variance. So each mean gets lopsided limits of its own, and
Newcombe's (1998) method joins them. All numbers here are on a scale from 0 to 1.

The 95% interval has Korn and Graubard's limits. Equivalence has Zou and Donner's, with t in place
of z, for the members' distances from the end. A side with no error at all has binomial limits for
the number of its item scores. These take the place of the t interval's limits wherever they lie
further from zero.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from scipy.special import betaincinv, chdtri, ndtri, stdtrit

from firstwords.simulation.statistics.intervals import half_width


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float
    trials: float  # how many independent scores it rests on; infinite if that is unknown

    @property
    def room(self) -> float:
        """How far it is from the nearer end."""
        return min(self.value, 1 - self.value)


# From a mean, its degrees of freedom and alpha: the lowest and highest that its `room` may be.
Method = Callable[[Mean, float, float], tuple[float, float]]


def is_near_an_end(mean: float) -> bool:
    """Whether it is nearer to an end of the scale than to the middle: past 75%, or below 25%."""
    return min(mean, 1 - mean) < abs(mean - 0.5)


def korn_graubard(mean: Mean, df: float, alpha: float) -> tuple[float, float]:
    """The binomial interval, for as many trials as would give this variance.

    This is Korn and Graubard's (1998), and R's `survey::svyciprop(method = "beta")`.
    """
    room = mean.room
    if room == 0:
        trials = mean.trials
    elif mean.variance > 0:
        trials = room * (1 - room) / mean.variance
    else:
        trials = math.inf
    if math.isinf(trials):
        return room, room
    trials *= (ndtri(1 - alpha / 2) / stdtrit(df, 1 - alpha / 2)) ** 2
    events = trials * room
    low = betaincinv(events, trials - events + 1, alpha / 2) if events else 0
    return low, betaincinv(events + 1, trials - events, 1 - alpha / 2)


def zou_donner(mean: Mean, df: float, alpha: float) -> tuple[float, float]:
    """The interval for the mean of a lognormal distribution with this mean and variance.

    This is Zou and Donner's (2008). It allows for a few members with most of the errors.
    """
    room = mean.room
    if room == 0 or mean.variance == 0:
        return korn_graubard(mean, df, alpha)
    members = df + 1
    log_variance = math.log1p(members * mean.variance / room**2)
    # The log of the mean is the log of the median, plus half of that variance.
    of_median = half_width(math.sqrt(log_variance / members), df, alpha)
    down = math.hypot(of_median, log_variance / 2 * (1 - df / chdtri(df, alpha / 2)))
    up = math.hypot(of_median, log_variance / 2 * (df / chdtri(df, 1 - alpha / 2) - 1))
    return room * math.exp(-down), math.exp(min(math.log(room) + up, 0))


def newcombe(
    means: tuple[Mean, Mean], variance: float, df: float, alpha: float, method: Method
) -> tuple[float, float]:
    """How far the limits of first minus second lie below and above it.

    `variance` is that of the difference. If neither mean is near an end, this is the t interval.
    """
    first, second = means
    first_down, first_up = _reach(first, df, alpha, method)
    second_down, second_up = _reach(second, df, alpha, method)
    correlation = 0.0
    if first.variance and second.variance:
        covariance = (first.variance + second.variance - variance) / 2
        correlation = max(-1, min(covariance / math.sqrt(first.variance * second.variance), 1))

    def joined(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    return joined(first_down, second_up), joined(first_up, second_down)


def _reach(mean: Mean, df: float, alpha: float, method: Method) -> tuple[float, float]:
    """How far a mean's limits lie below and above it."""
    if not is_near_an_end(mean.value):
        reach = half_width(math.sqrt(mean.variance), df, alpha)
        return reach, reach
    least, most = method(mean, df, alpha)
    outwards = mean.room - least
    inwards = most - mean.room
    return (outwards, inwards) if mean.value < 0.5 else (inwards, outwards)
