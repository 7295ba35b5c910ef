"""How a measured number is written, in sentences, tables and figures alike.

A setting is not measured, so `notes.written` gives it in full.
"""

import math

ALPHA = 0.05  # the level of every test
ROUNDING = 1e-5  # of a value: memories sum in float32, in an order that depends on the replicate
_MOST_DECIMALS = 8


def decimals_for(*values: float, of_things: bool = False) -> int:
    """Enough decimals to give the largest of these two or three figures.

    A mean number `of_things` gets fewer, since 4.900 words would be read as thousands.

    >>> decimals_for(4.9), decimals_for(4.9, of_things=True), decimals_for(0.75, of_things=True)
    (3, 1, 2)
    """
    size = max((abs(value) for value in values if math.isfinite(value)), default=0)
    if size >= 100:
        return 0
    if size >= 10 or (of_things and (size >= 1 or size == 0)):
        return 1
    if of_things and size >= 0.1:
        return 2
    if size >= 0.01 or round(size, _MOST_DECIMALS) == 0:
        return 3
    return min(1 - math.floor(math.log10(size)), _MOST_DECIMALS)


def number(value: float, decimals: int | None = None, *, signed: bool = False) -> str:
    """A value that is not zero is never written as zero. One that is missing is left blank.

    >>> number(0.90249), number(1234.5), number(0.0004, decimals=2)
    ('0.902', '1,234', '0.0004')
    """
    if not math.isfinite(value):
        return ""
    if decimals is None:
        decimals = decimals_for(value)
    if round(value, _MOST_DECIMALS) == 0:
        value = 0.0
    elif round(value, decimals) == 0:
        decimals = min(-math.floor(math.log10(abs(value))), _MOST_DECIMALS)
    sign = "+" if signed else ""
    return f"{value:{sign},.{decimals}f}"


def percent(share: float, decimals: int = 1) -> str:
    """It rounds a tie as `number` rounds the share, so that a sentence agrees with its table.

    >>> number(0.4525), percent(0.4525), percent(0.00004)
    ('0.453', '45.3%', '0.004%')
    """
    rounded = round(float(share), decimals + 2)
    return f"{number(100 * (rounded or share), decimals)}%"


def interval(
    value: float, low: float, high: float, decimals: int | None = None, *, signed: bool = False
) -> str:
    """A value with its limits, if it has any.

    >>> interval(0.9, 0.85, 0.95)
    '0.900 [0.850, 0.950]'
    """
    if decimals is None:
        decimals = decimals_for(value or high)
    text = number(value, decimals, signed=signed)
    if not text or not high - low > 2 * ROUNDING * abs(value):
        return text
    lower = number(low, decimals, signed=signed)
    upper = number(high, decimals, signed=signed)
    return f"{text} [{lower}, {upper}]"


def p_value(p: float) -> str:
    """Rounding never carries it to the other side of the level.

    >>> p_value(0.0499), p_value(0.2), p_value(0.00001)
    ('0.0499', '0.200', '< 0.001')
    """
    if math.isnan(p):
        return ""
    if p < 0.001:
        return "< 0.001"
    decimals = 3
    while p < ALPHA <= round(p, decimals):
        decimals += 1
    return f"{p:.{decimals}f}"
