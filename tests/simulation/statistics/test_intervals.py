import numpy as np
import pandas as pd
import pytest

from firstwords.simulation.statistics.intervals import summarise


def test_intervals_are_t_intervals_and_a_single_value_has_none():
    frame = pd.DataFrame({"learner": [*"bbbacc"], "value": [1, 2, 3, 7, 4, 4]})
    table = summarise(frame, ["learner"])
    assert table["learner"].tolist() == ["b", "a", "c"]
    half = 4.302653 / np.sqrt(3)
    expected = [[2, 2 - half, 2 + half, 3], [7, np.nan, np.nan, 1], [4, 4, 4, 2]]
    np.testing.assert_allclose(table[["mean", "low", "high", "n"]], expected, atol=1e-5)


def test_missing_values_are_not_counted():
    table = summarise(pd.DataFrame({"value": [1, np.nan, 3]}), [])
    assert table.iloc[0].tolist() == pytest.approx([2, 2 - 12.7062, 2 + 12.7062, 2], abs=1e-4)
