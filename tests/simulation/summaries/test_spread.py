import numpy as np
import pandas as pd
import pytest

from firstwords.simulation.summaries.spread import explained


def test_shares_of_the_spread_are_those_planted():
    rng = np.random.default_rng(0)
    drawn = pd.DataFrame(rng.uniform(-1, 1, (2000, 3)), columns=[*"abc"])
    parts = [drawn["a"] * 0.5, drawn["b"] ** 2, 0 * drawn["c"], rng.normal(0, 0.3, 2000)]
    true = np.array([0.25 / 3, 4 / 45, 0, 0.09])
    found = explained(drawn, sum(parts).to_numpy(), rng)
    assert list(found["share"]) == pytest.approx(true / true.sum(), abs=0.03)
    assert explained(drawn[:29], drawn["a"].to_numpy()[:29], rng).empty
