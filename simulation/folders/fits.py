"""A folder that `fit` wrote, read back."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from firstwords.simulation.folders.record import Effort, FitRecord
from firstwords.simulation.folders.stored import Stored, finished_record

BASELINE = "mean-only"
WORST = 1.0  # the error of a prediction that could not be made
MORE_REPLICATES = 10  # times as many, for the predictions of a stochastic learner once it is fitted


def squared_errors(predicted: Any, human: Any) -> np.ndarray:
    return np.nan_to_num(np.square(np.array(predicted, float) - np.asarray(human)), nan=WORST)


class Fit(Stored[FitRecord]):
    """`ranking` has the rows of fit.csv, and the other tables have their files' names."""

    @property
    def noise_floor(self) -> float | None:
        return self.record.noise_floor

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return self._table("predictions")

    @cached_property
    def parameters(self) -> pd.DataFrame:
        return self._table("parameters")

    @cached_property
    def participants(self) -> pd.DataFrame:
        """Empty unless each participant was fitted."""
        fitted = self.record.scenario.each_participant
        return self._table("participants") if fitted else pd.DataFrame()

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Intervals treat the conditions as a sample. `behind` pairs them with the best's."""
        design, given = self.record.scenario, self.predictions
        errors = given.assign(
            sse=squared_errors(given["predicted"], given["human"]),
            cv_sse=squared_errors(given["cv_predicted"], given["human"]),
        )
        sums = errors.groupby(["learner", "condition"])[["sse", "cv_sse"]].sum()
        ranked = sums["cv_sse" if design.folds else "sse"]
        order = sorted([*design.learners, BASELINE], key=lambda name: ranked[name].sum())
        rows = []
        for name in order:
            own = sums["cv_sse"][name] * (1 if design.folds else np.nan)
            total, low, high = _total(own.to_numpy())
            behind = _total((own - sums["cv_sse"][order[0]]).to_numpy())
            rows.append(
                {
                    "learner": name,
                    "parameters": 1 if name == BASELINE else len(design.free[name]),
                    "sse": sums["sse"][name].sum(),
                    "cv_sse": total,
                    "cv_low": np.maximum(low, 0),
                    "cv_high": high,
                    **dict(zip(("behind", "behind_low", "behind_high"), behind, strict=True)),
                    **dict(self.record.effort.get(name, Effort())),
                }
            )
        return pd.DataFrame(rows)


def _total(terms: np.ndarray) -> tuple[float, float, float]:
    """A sum over conditions, with its 95% t interval."""
    n, total = len(terms), terms.sum()
    reach = stdtrit(n - 1, 0.975) * terms.std(ddof=1) * np.sqrt(n) if n > 1 else np.nan
    return total, total - reach, total + reach


def load_fit(folder: str | Path) -> Fit:
    """Open the results of a finished fit."""
    return Fit(Path(folder), finished_record(folder, FitRecord))
