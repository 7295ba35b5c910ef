import math

import pytest

from firstwords.simulation.statistics.numbers import interval, number, p_value, percent


@pytest.mark.parametrize(
    ("p", "text"),
    [(0.0499, "0.0499"), (0.049996, "0.049996"), (0.05, "0.050"), (0.0009, "< 0.001")],
)
def test_a_p_value_stays_on_its_side_of_the_level(p, text):
    assert p_value(p) == text


def test_a_limit_that_is_not_zero_is_not_written_as_zero():
    assert interval(0.25, 0.0002, 0.5) == "0.250 [0.0002, 0.500]"
    assert number(-1e-17) == "0.000"


def test_decimals_follow_the_size():
    assert [number(x) for x in (1234.4, 12.34, 1.2344, 0.0012)] == [
        "1,234",
        "12.3",
        "1.234",
        "0.0012",
    ]
    assert percent(0.9984) == "99.8%"


def test_what_is_missing_is_left_out():
    assert interval(0.5, math.nan, math.nan) == "0.500"
    assert interval(math.nan, 0, 1) == ""
