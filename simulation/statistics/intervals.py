"""The t interval, and means with it."""

from typing import Any

import pandas as pd
from scipy.special import stdtrit

from firstwords.simulation.statistics.numbers import ALPHA


def half_width(standard_error: Any, df: Any, alpha: float = ALPHA) -> Any:
    """Of a t interval. It is NaN with no degrees of freedom."""
    return standard_error * stdtrit(df, 1 - alpha / 2)


def summarise(frame: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """The `mean` of `value`, its 95% t interval (`low`, `high`) and `n`, for each level of `by`.

    Levels keep their order of first appearance. A single value has no interval.
    """
    groups = frame.groupby(by or (lambda _: 0), sort=False, dropna=False, observed=True)
    table = groups["value"].agg(mean="mean", n="count").reset_index()
    half = half_width(groups["value"].sem().to_numpy(), df=table["n"] - 1)
    table = table.assign(low=table["mean"] - half, high=table["mean"] + half)
    return table[[*by, "mean", "low", "high", "n"]]
