"""`trend`: the slope of a measure over a number that was swept, or drawn for each replicate."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Self

import numpy as np

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.notes import written
from firstwords.simulation.statistics.conditions import Condition, FactorNames, Runs, joined
from firstwords.simulation.statistics.finding import Finding, Outcome, Series
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.labels import Untestable
from firstwords.simulation.statistics.levels import p_over_replicates, tested
from firstwords.simulation.statistics.observations import Observations, observe
from firstwords.simulation.statistics.regression import Regression
from firstwords.simulation.statistics.selection import Selection
from firstwords.simulation.statistics.units import Units

CURVED_BELOW = 0.01  # stricter than a test that was asked for, since every trend gets this one

_CLAUSES = {
    Outcome.HIGHER: "{what} rose with {setting}, by {size}",
    Outcome.LOWER: "{what} fell as {setting} rose, by {size}",
    Outcome.SLIGHT: "{what} changed with {setting}, but by less than {margin}",
    Outcome.ALIKE: "{what} changed with {setting} by less than {margin}, if at all",
    Outcome.OPEN: "no trend over {setting} is established in {what}",
    Outcome.NO_TEST: "the trend over {setting} in {what} has no test",
}


class Trend(Hypothesis):
    """Does the measure rise or fall with a number?"""

    trend: str
    """A swept or varied number. The estimate is the slope of the measure for each unit of it."""

    asks = ("trend",)
    is_in_measures_units = False

    @property
    def factors(self) -> list[str]:
        return [self.trend]

    def asking(self, name_of: FactorNames) -> str:
        return f"trend over {name_of(self.trend)}"

    def spelt_for(self, runs: Runs) -> Self:
        return self.model_copy(update={"trend": runs.factor(self.trend, *runs.drawn)})

    def conditions(self, pooled: list[Runs]) -> list[Condition]:
        """One for each level, from the highest; or for a draw, one whose runs differ in it."""
        if self.trend in pooled[0].drawn:
            return [Condition.at({}, pooled, self.group)]
        levels = joined(pooled).levels(self.trend)
        if words := [level for level in levels if not _is_a_number(level)]:
            raise Untestable(
                f"A trend needs numbers, and these levels of {self.trend} are not: "
                f"{listing(words)}. Use 'compare' or 'best', or name the levels by their numbers."
            )
        if len(set(map(float, levels))) < 2:
            raise Untestable(
                f"A trend needs two levels or more, and {self.trend} has only {levels[0]}."
            )
        levels.sort(key=float, reverse=True)
        return [Condition.at({self.trend: level}, pooled, self.group) for level in levels]

    def find(self, selection: Selection) -> "Slope":
        observed = observe(selection)
        return Slope(observed, tested(observed, slope_of(observed, self.trend)))


def _is_a_number(level: str) -> bool:
    try:
        return math.isfinite(float(level))
    except ValueError:
        return False


def values_of(observed: Observations, setting: str) -> np.ndarray:
    """A setting's value in each run. NaN where it does not apply."""
    values = []
    for cell in observed.cells:
        for curve in cell.curves:
            level = cell.condition.levels.get(setting, curve.run[setting])
            values.append(float(level or "nan"))
    return np.array(values)


def slope_of(observed: Observations, setting: str, side: int = 0) -> Regression:
    """The regression on a setting, among the runs of one side. The other runs have no part in it.

    For a draw, the other draws are predictors too, so that their effects are not taken for noise.
    """
    is_ours = observed.side_of_run == side
    drawn = observed.selection.results.varied
    values = values_of(observed, setting)
    if np.isnan(values[is_ours]).any():
        raise Untestable(f"{setting} applies to only some of the runs that are averaged.")
    if not np.ptp(values[is_ours]) > 0:
        raise Untestable(f"Only one value of {setting} was drawn. Add replicates.")
    columns = [values]
    if setting in drawn:
        others = [values_of(observed, name) for name in drawn if name != setting]
        columns += [other for other in others if _varies(other[is_ours])]
    standard = [_standard_scores(column, is_ours) for column in columns]
    predictors = np.column_stack([np.ones(len(values)), *standard])
    predictors[~is_ours] = 0
    contrast = np.zeros(predictors.shape[1])
    contrast[1] = 1 / values[is_ours].std()
    regression = Regression(predictors, contrast, len(contrast) if setting in drawn else 1)
    if not regression.is_determined:
        raise Untestable(
            f"These replicates do not tell {setting} from the other draws. Add replicates."
        )
    return regression


def _varies(values: np.ndarray) -> bool:
    return len(np.unique(values[~np.isnan(values)])) > 1


def _standard_scores(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """They keep the sums accurate, whatever a setting's size. Where it does not apply, it is 0."""
    return np.nan_to_num((values - np.nanmean(values[among])) / np.nanstd(values[among]))


class Slope(Finding):
    estimate_name = "slope"

    @property
    def setting(self) -> str:
        return self.hypothesis.factors[0]

    @cached_property
    def along(self) -> np.ndarray:
        return values_of(self.observed, self.setting)

    @property
    def is_drawn(self) -> bool:
        return self.tested.regression.is_between_replicates

    @property
    def clauses(self) -> Mapping[Outcome, str]:
        return _CLAUSES

    @property
    def blanks(self) -> dict[str, str]:
        label = self.selection.results.label_of(self.setting)
        has_label = label != self.setting
        return super().blanks | {"setting": label if has_label else self.name_of(self.setting)}

    @cached_property
    def units(self) -> Units:
        """A slope is easier to read for a round step than for one unit."""
        step = 10.0 ** math.floor(math.log10(np.ptp(self.along)) + 1e-9)
        return super().units.for_each(step, self.estimate, self.basis.difference.high)

    @property
    def means(self) -> tuple[float, float]:
        """At a sweep's highest level, and at its lowest."""
        if self.is_drawn:
            return super().means
        return self.observed.of(0).mean(), self.observed.of(len(self.observed.cells) - 1).mean()

    @property
    def means_text(self) -> str:
        lowest = self.along.min()
        highest = self.along.max()
        if self.is_drawn:
            return f"the draws ran from {_rounded(lowest)} to {_rounded(highest)}"
        last, first = map(self.units.score, self.means)
        return f"{first} at {written(lowest)} and {last} at {written(highest)}"

    @property
    def estimate_label(self) -> str:
        return f"Slope over {self.axis}"

    @property
    def axis(self) -> str:
        return self.name_of(self.setting)

    def series(self) -> list[Series]:
        return [self.series_of(0, "", self.estimate)]

    def series_of(self, side: int, name: str, slope: float) -> Series:
        observed = self.observed
        cells = [place for place, own in enumerate(observed.cells) if own.condition.side == side]
        each = [Series.of(name, observed.cells[cell], observed.of(cell)) for cell in cells]
        return Series(
            name,
            runs=[key for series in each for key in series.runs],
            replicates=np.concatenate([series.replicates for series in each]),
            values=np.concatenate([series.values for series in each]),
            along=np.concatenate([observed.of(cell, self.along) for cell in cells]),
            slope=slope,
        )

    def methods(self) -> Iterator[str]:
        if self.is_drawn:
            yield (
                "A trend over a drawn setting was its coefficient in one least-squares regression "
                "on all the drawn settings."
            )
        else:
            yield "A trend over a sweep was the mean of the replicates' least-squares slopes."
        if self.is_curved:
            yield (
                f"A trend was called curved if a quadratic term had p < {CURVED_BELOW} over "
                "replicates."
            )

    def cautions(self) -> Iterator[str]:
        if self.is_curved:
            yield "The relation is not a straight line, so the slope is only its average."

    @cached_property
    def is_curved(self) -> bool:
        return any(map(self.bends, set(self.observed.side_of_run.tolist())))

    def bends(self, side: int) -> bool:
        """Whether the square of the setting has a slope of its own, among one side's runs."""
        straight = slope_of(self.observed, self.setting, side)
        square = straight.predictors[:, 1] ** 2
        predictors = np.column_stack([straight.predictors, square])
        contrast = np.eye(predictors.shape[1])[-1]
        curved = Regression(predictors, contrast, len(contrast) if self.is_drawn else 1)
        return curved.is_determined and p_over_replicates(self.observed, curved) < CURVED_BELOW


def _rounded(value: float) -> str:
    return written(float(f"{value:.3g}") if value % 1 else value)
