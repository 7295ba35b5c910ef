"""`trend` with `compare`: the slope in one condition, minus the slope in another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator

from firstwords.simulation.statistics import phrases
from firstwords.simulation.statistics.conditions import Condition, FactorNames, Runs, label_of
from firstwords.simulation.statistics.finding import Outcome, Series
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.kinds.contrast import TwoLevels, spelt_pairs
from firstwords.simulation.statistics.kinds.trend import Slope, Trend, slope_of
from firstwords.simulation.statistics.labels import Untestable
from firstwords.simulation.statistics.levels import tested
from firstwords.simulation.statistics.observations import observe
from firstwords.simulation.statistics.regression import Regression
from firstwords.simulation.statistics.selection import Selection

# "Higher" and not "steeper", since of two falling slopes the higher is the flatter.
_CLAUSES = {
    Outcome.HIGHER: "the slope of {what} over {setting} was higher for {first} than for {second}",
    Outcome.LOWER: "the slope of {what} over {setting} was lower for {first} than for {second}",
    Outcome.SLIGHT: (
        "the slope of {what} over {setting} differed between {first} and {second}, but by less "
        "than {margin}"
    ),
    Outcome.ALIKE: (
        "the slope of {what} over {setting} was alike for {first} and {second}, to within {margin}"
    ),
    Outcome.OPEN: (
        "no difference between {first} and {second} is established in the slope of {what} over "
        "{setting}"
    ),
    Outcome.NO_TEST: (
        "the difference between {first} and {second} in the slope of {what} over {setting} has no "
        "test"
    ),
}


def _one_factor(compare: dict[str, list[str]]) -> dict[str, list[str]]:
    if len(compare) != 1:
        raise ValueError(f"with 'trend', name one factor, not {len(compare)}")
    return compare


class TrendDifference(Hypothesis):
    """Does the measure's slope over a number differ between two conditions?"""

    trend: str
    """A swept or varied number, which must apply to both conditions."""
    compare: Annotated[dict[str, TwoLevels], AfterValidator(_one_factor)]
    """One factor with two levels, as in `{schedule: [mixed, blocked]}`. The estimate is the first's
    slope minus the second's, for each unit of the number."""

    asks = ("trend", "compare")
    is_in_measures_units = False

    @property
    def factors(self) -> list[str]:
        return [self.trend, *self.compare]

    def asking(self, name_of: FactorNames) -> str:
        first, second = (label_of(levels, name_of) for levels in self.required)
        return f"trend over {name_of(self.trend)}: {first} - {second}"

    def spelt_for(self, runs: Runs) -> Self:
        trend = runs.factor(self.trend, *runs.drawn)
        compare = spelt_pairs(self.compare, runs)
        return self.model_copy(update={"trend": trend, "compare": compare})

    @property
    def required(self) -> list[dict[str, str]]:
        ((factor, levels),) = self.compare.items()
        return [{factor: level} for level in levels]

    def conditions(self, pooled: list[Runs]) -> list[Condition]:
        """Those of a trend, once for each side."""
        of_a_trend = Trend(trend=self.trend, group=self.group).conditions(pooled)
        return [
            Condition.at(compared | condition.levels, pooled, self.group, side)
            for side, compared in enumerate(self.required)
            for condition in of_a_trend
        ]

    def find(self, selection: Selection) -> "SlopeDifference":
        self._refuse_a_side_without_the_setting(selection)
        observed = observe(selection)
        first = slope_of(observed, self.trend, side=0)
        second = slope_of(observed, self.trend, side=1)
        # Each side keeps its own terms, so its slope is the one that `trend` alone would give.
        regression = Regression(
            np.hstack([first.predictors, second.predictors]),
            np.concatenate([first.contrast, -second.contrast]),
            max(first.terms_across, second.terms_across),
        )
        slopes = (first.estimate(observed.scores), second.estimate(observed.scores))
        return SlopeDifference(observed, tested(observed, regression), slopes=slopes)

    def _refuse_a_side_without_the_setting(self, selection: Selection) -> None:
        """One run would stand at every level, and give a slope of 0 that was never measured."""
        for condition in selection.comparison.conditions:
            if not all(run[self.trend] for run in condition.every_run):
                label = label_of(self.required[condition.side])
                raise Untestable(
                    f"{self.trend} does not apply to {label}, so that has no slope to compare. "
                    "Use 'trend' without 'compare'."
                )


@dataclass(kw_only=True)
class SlopeDifference(Slope):
    slopes: tuple[float, float]

    estimate_name = "difference in slope"

    @property
    def names(self) -> list[str]:
        """Of the two sides."""
        return [phrases.condition(levels, self.name_of) for levels in self.hypothesis.required]

    @property
    def clauses(self) -> Mapping[Outcome, str]:
        return _CLAUSES

    @property
    def blanks(self) -> dict[str, str]:
        first, second = self.names
        return super().blanks | {"first": first, "second": second}

    @property
    def estimate_label(self) -> str:
        first, second = self.names
        return f"Difference in slope over {self.axis}: {first} minus {second}"

    @property
    def means(self) -> tuple[float, float]:
        return self.slopes

    @property
    def means_text(self) -> str:
        first, second = self.slopes
        return f"{self.units.bare(first)} against {self.units.amount(second)}"

    def series(self) -> list[Series]:
        return [
            self.series_of(side, name, self.slopes[side]) for side, name in enumerate(self.names)
        ]

    def methods(self) -> Iterator[str]:
        yield from super().methods()
        yield (
            "Two trends were compared by fitting each condition's slope separately, on the same "
            "replicates, and taking the second from the first."
        )

    def cautions(self) -> Iterator[str]:
        for side, name in enumerate(self.names):
            if self.bends(side):
                yield f"For {name}, the relation is not a straight line, so this is its mean slope."
