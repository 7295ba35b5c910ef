"""A folder that `fit` wrote, read back."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.display import frame_html
from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.folders.losses import LOSSES, SQUARED_ERROR, Loss
from firstwords.simulation.folders.record import Effort, FitRecord
from firstwords.simulation.folders.stored import Stored, finished_record
from firstwords.simulation.statistics.intervals import half_width

# The likelihood ratio at which one learner is told from another. In a large sample a wrong one
# reaches it with a chance of at most Phi(-sqrt(2 ln 8)), which is 2%.
STRONG_EVIDENCE = 8


class Fit(Stored[FitRecord]):
    """Learners that were fitted to people. `fit` and `load_fit` make one.

    `ranking` has the rows of fit.csv, and the other tables have their files' names.
    """

    def _overview(self) -> str:
        return prose(f"{listing(self.record.scenario.learners)} fitted to {self.record.source}")

    def _is_synthetic(self) -> bool:
        return self.record.synthetic

    def _tables_html(self) -> list[str]:
        ranking = self.ranking.drop(columns=list(Effort.model_fields)).dropna(axis=1, how="all")
        return [frame_html(ranking), frame_html(self.parameters)]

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

    @property
    def loss(self) -> Loss:
        return LOSSES[self.record.loss]

    @property
    def baseline(self) -> str:
        """What the fitted models are set against."""
        return "defaults" if self.record.is_of_looks else self.loss.baseline

    @cached_property
    def observed(self) -> pd.DataFrame:
        """A row for each share or answer."""
        return self.predictions[self.predictions["learner"] == self.baseline]

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Intervals treat the record's units as a sample. `behind` pairs them with the best's."""
        design, given, loss = self.record.scenario, self.predictions, self.loss
        weights: Any = given.get("weight", 1)
        losses = given.assign(
            fitted=weights * loss.of(given["predicted"], given.get("human", 1)),
            held_out=weights * loss.of(given["cv_predicted"], given.get("human", 1)),
        )
        sums = losses.groupby(["learner", self.record.unit])[["fitted", "held_out"]].sum()
        ranked = sums["held_out" if design.folds else "fitted"]
        order = sorted([*design.learners, self.baseline], key=lambda name: ranked[name].sum())
        rows = []
        for name in order:
            own = sums["held_out"][name] * (1 if design.folds else np.nan)
            total, low, high = total_with_interval(own.to_numpy())
            behind = total_with_interval((own - sums["held_out"][order[0]]).to_numpy())
            fitted_mean = int(self.baseline == SQUARED_ERROR.baseline)
            rows.append(
                {
                    "learner": name,
                    "parameters": len(design.free[name]) if name in design.free else fitted_mean,
                    loss.column: sums["fitted"][name].sum(),
                    f"cv_{loss.column}": total,
                    "cv_low": np.maximum(low, 0),
                    "cv_high": high,
                    **dict(zip(("behind", "behind_low", "behind_high"), behind, strict=True)),
                    **dict(self.record.effort.get(name, Effort())),
                }
            )
        return pd.DataFrame(rows)


def total_with_interval(terms: np.ndarray) -> tuple[float, float, float]:
    """A sum over a sample, with its 95% t interval."""
    count = len(terms)
    total = terms.sum()
    reach = half_width(terms.std(ddof=1), df=count - 1) * np.sqrt(count) if count > 1 else np.nan
    return total, total - reach, total + reach


def load_fit(folder: str | Path) -> Fit:
    """Open the results of a finished fit.

    Parameters
    ----------
    folder
        One that `firstwords fit` or `fit` wrote.
    """
    return Fit(Path(folder), finished_record(folder, FitRecord))
