"""`compare`: the difference between two conditions, or between two such differences."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.settings import Several
from firstwords.simulation.results.quantity import time_label
from firstwords.simulation.statistics import phrases
from firstwords.simulation.statistics.conditions import Condition, FactorNames, Runs, label_of
from firstwords.simulation.statistics.finding import Finding, Outcome, Series
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.labels import Untestable
from firstwords.simulation.statistics.levels import tested
from firstwords.simulation.statistics.observations import observe
from firstwords.simulation.statistics.regression import Regression
from firstwords.simulation.statistics.selection import GUESSING, OVERALL, Selection

_CLAUSES = {
    Outcome.HIGHER: "{what} was {size} {higher} for {first} than for {second}",
    Outcome.LOWER: "{what} was {size} {lower} for {first} than for {second}",
    Outcome.SLIGHT: "{what} differed between {first} and {second}, but by less than {margin}",
    Outcome.ALIKE: "{what} was alike for {first} and {second}, to within {margin}",
    Outcome.OPEN: "no difference between {first} and {second} is established in {what}",
    Outcome.NO_TEST: "the difference between {first} and {second} in {what} has no test",
}
_CLAUSES_OF_CURVES = {
    **_CLAUSES,
    Outcome.HIGHER: "{what} was higher for {first} than for {second} at {where_higher}",
    Outcome.LOWER: "{what} was lower for {first} than for {second} at {where_lower}",
    Outcome.CROSSING: (
        "{what} was higher for {first} than for {second} at {where_higher}, "
        "and lower at {where_lower}"
    ),
    Outcome.ALIKE: "{what} was alike on average for {first} and {second}, to within {margin}",
    Outcome.OPEN: (
        "no difference between {first} and {second} is established in {what} at any one point"
    ),
}
_CLAUSES_BESIDE_CHANCE = {
    Outcome.HIGHER: "{what} was {size} above chance{for_first}",
    Outcome.LOWER: "{what} was {size} below chance{for_first}",
    Outcome.SLIGHT: "{what} differed from chance{for_first}, but by less than {margin}",
    Outcome.ALIKE: "{what} was within {margin} of chance{for_first}",
    Outcome.OPEN: "no difference from chance is established in {what}{for_first}",
    Outcome.NO_TEST: "the difference from chance in {what}{for_first} has no test",
}


def _two_levels(levels: list[str]) -> list[str]:
    if len(levels) != 2 or levels[0] == levels[1]:
        raise ValueError(f"needs two different levels, not [{listing(levels)}]")
    return levels


def _at_most_two(compare: dict[str, list[str]]) -> dict[str, list[str]]:
    if not 1 <= len(compare) <= 2:
        raise ValueError(f"name one factor, or two for their interaction, not {len(compare)}")
    return compare


TwoLevels = Annotated[Several[str], AfterValidator(_two_levels)]


def spelt_pairs(compare: Mapping[str, list[str]], runs: Runs) -> dict[str, list[str]]:
    """Each factor with its two levels, as the runs spell them. Groups are matched later."""
    found = {}
    for name, levels in compare.items():
        factor = runs.factor(name, "group")
        if factor != "group":
            levels = [runs.level(factor, level) for level in levels]
        if levels[0] == levels[1]:
            raise Untestable(f"'{factor}' needs two different levels, and both are '{levels[0]}'.")
        found[factor] = levels
    return found


class Contrast(Hypothesis):
    """Do two conditions differ?"""

    compare: Annotated[dict[str, TwoLevels], AfterValidator(_at_most_two)]
    """One factor with two levels, as in `{schedule: [mixed, blocked]}`, or two factors for their
    interaction. A factor is `learner`, `schedule`, a swept setting or `group`. One of two groups
    may be `chance`. The estimate is first minus second."""

    asks = ("compare",)
    is_a_plain_contrast = True

    @property
    def factors(self) -> list[str]:
        return list(self.compare)

    @property
    def groups(self) -> list[str]:
        compared = [levels for name, levels in self.compare.items() if fold(name) == "group"]
        return compared[0] if compared else super().groups

    def asking(self, name_of: FactorNames) -> str:
        pairs = [
            f"{label_of({factor: first}, name_of)} - {label_of({factor: second}, name_of)}"
            for factor, (first, second) in self.compare.items()
        ]
        return pairs[0] if len(pairs) == 1 else f"({pairs[0]}) x ({pairs[1]})"

    def spelt_for(self, runs: Runs) -> Self:
        return self.model_copy(update={"compare": spelt_pairs(self.compare, runs)})

    @property
    def required(self) -> list[dict[str, str]]:
        cells = product(*self.compare.values())
        return [dict(zip(self.compare, levels, strict=True)) for levels in cells]

    def conditions(self, pooled: list[Runs]) -> list[Condition]:
        """The two sides are the levels of the last factor."""
        return [
            Condition.at(levels, pooled, self.group, side=place % 2)
            for place, levels in enumerate(self.required)
        ]

    def find(self, selection: Selection) -> "Difference":
        observed = observe(selection)
        weights = [1.0, -1.0] if len(self.compare) == 1 else [1.0, -1.0, -1.0, 1.0]
        regression = Regression.of_means(observed.cell_of_run, weights)
        return Difference(observed, tested(observed, regression))


class Difference(Finding):
    @property
    def _is_interaction(self) -> bool:
        return len(self.observed.cells) == 4

    @property
    def clauses(self) -> Mapping[Outcome, str]:
        if self.hypothesis.is_of_curves:
            return _CLAUSES_OF_CURVES
        is_a_score = self.hypothesis.over != "time" and not self._is_interaction
        if is_a_score and self.selection.groups[1] == GUESSING:
            return _CLAUSES_BESIDE_CHANCE
        return _CLAUSES

    @property
    def blanks(self) -> dict[str, str]:
        blanks = super().blanks
        first, second = self._names(self.hypothesis.factors[-1])
        is_a_time = self.hypothesis.over == "time" and not self._is_interaction
        if self._is_interaction:
            gap = " minus ".join(self._names(self.hypothesis.factors[0]))
            blanks["what"] = f"the gap ({gap}) in {blanks['what']}"
        return blanks | {
            "first": first,
            "second": second,
            "for_first": "" if self.selection.groups[0] == OVERALL else f" for {first}",
            "higher": "longer" if is_a_time else "higher",
            "lower": "shorter" if is_a_time else "lower",
            "where_higher": self._where(1),
            "where_lower": self._where(-1),
        }

    def _names(self, factor: str) -> list[str]:
        """Of a factor's two levels."""
        names = {}
        for cell in self.observed.cells:
            level = cell.condition.levels[factor]
            is_every_item = factor == "group" and cell.group == OVERALL
            name = phrases.condition({factor: level}, self.name_of)
            names[level] = "the items as a whole" if is_every_item else name
        return list(names.values())

    def _where(self, direction: int) -> str:
        if not self.basis.curve:
            return ""
        points = phrases.stretches(self.observed, self.basis.curve.directions == direction)
        origin = " from the word's start" if self.hypothesis.over == "timecourse" else ""
        return f"{points} {self.observed.unit}{origin}"

    @property
    def estimate_label(self) -> str:
        *inner, outer = (" minus ".join(self._names(name)) for name in self.hypothesis.factors)
        return f"Difference in the gap ({inner[0]}): {outer}" if inner else f"Difference: {outer}"

    @property
    def means(self) -> tuple[float, float]:
        means = [self.observed.of(cell).mean() for cell in range(len(self.observed.cells))]
        if self._is_interaction:
            return means[0] - means[2], means[1] - means[3]
        return means[0], means[1]

    @property
    def means_text(self) -> str:
        written = self.units.amount if self._is_interaction else self.units.score
        first, second = map(written, self.means)
        if self.hypothesis.is_of_curves:
            return f"{first} against {second} on average, {phrases.span(self.observed)}"
        return f"{first} against {second}"

    @property
    def axis(self) -> str:
        return time_label(self.observed.unit) if self.hypothesis.is_of_curves else ""

    def series(self) -> list[Series]:
        observed = self.observed
        found = []
        for place, cell in enumerate(observed.cells):
            name = phrases.cell_name(cell, observed)
            series = Series.of(name, cell, observed.of(place))
            if self.hypothesis.is_of_curves:
                series.values = observed.of(place, observed.values).ravel()
                series.along = np.tile(observed.checkpoints, len(series.replicates))
                series.replicates = np.repeat(series.replicates, len(observed.checkpoints))
            found.append(series)
        return found

    def methods(self) -> Iterator[str]:
        if self._is_interaction:
            yield "An interaction was the difference between two differences."
        if GUESSING in self.selection.groups:
            yield "Chance was what guessing would have scored on the same items."

    def columns(self) -> dict[str, str]:
        if not (self.basis.curve and self.basis.difference.holds):
            return {}
        return {"differs_at": phrases.stretches(self.observed, self.basis.curve.directions != 0)}
