"""`best`: one of many conditions is chosen on some data, and its lead is measured on others."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self, TypeVar

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from scipy import special

from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import series, written
from firstwords.encoders.basics.settings import Several
from firstwords.simulation.statistics import numbers, phrases
from firstwords.simulation.statistics.conditions import (
    Comparison,
    Condition,
    FactorNames,
    Runs,
    is_at,
    joined,
    label_of,
)
from firstwords.simulation.statistics.fairness import refuse_unfair_runs
from firstwords.simulation.statistics.finding import Finding, Outcome, Series
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.inference import holm
from firstwords.simulation.statistics.labels import Untestable, dev_twin
from firstwords.simulation.statistics.levels import Tested, tested
from firstwords.simulation.statistics.numbers import ALPHA, ROUNDING
from firstwords.simulation.statistics.observations import Cell, Observations, matched, observe
from firstwords.simulation.statistics.regression import Regression
from firstwords.simulation.statistics.samples import ITEMS, REPLICATES, samples_of
from firstwords.simulation.statistics.selection import (
    DEV_ONLY,
    TEST_ONLY,
    TRAINABLE,
    Selection,
    select,
)

Count = TypeVar("Count", int, np.ndarray)

_AGAINST_A_BASELINE = {
    Outcome.HIGHER: "the best of the other conditions, {chosen}, led {other} by {size} in {what}",
    Outcome.LOWER: (
        "no condition was found to beat {other} in {what}: the best of the others, {chosen}, was "
        "{size} behind"
    ),
    Outcome.SLIGHT: (
        "the best of the other conditions, {chosen}, differed from {other} in {what}, but by less "
        "than {margin}"
    ),
    Outcome.ALIKE: (
        "the best of the other conditions, {chosen}, was within {margin} of {other} in {what}"
    ),
    Outcome.OPEN: (
        "no lead over {other} in {what} is established for the best of the others, {chosen}"
    ),
    Outcome.NO_TEST: (
        "the lead over {other} in {what} has no test for the best of the others, {chosen}"
    ),
}
_AGAINST_THE_RUNNER_UP = {
    Outcome.HIGHER: "the best condition, {chosen}, led the runner-up, {other}, by {size} in {what}",
    Outcome.LOWER: (
        "the chosen condition, {chosen}, was {size} behind the runner-up, {other}, in {what} when "
        "measured again"
    ),
    Outcome.SLIGHT: (
        "the chosen condition, {chosen}, differed from the runner-up, {other}, in {what}, but by "
        "less than {margin}"
    ),
    Outcome.ALIKE: (
        "the chosen condition, {chosen}, was within {margin} of the runner-up, {other}, in {what}"
    ),
    Outcome.OPEN: "no lead in {what} is established for {chosen} over the runner-up, {other}",
    Outcome.NO_TEST: "the lead in {what} has no test for {chosen} over the runner-up, {other}",
}


class Best(Hypothesis):
    """Which of many conditions is the best, and by how much?"""

    best: Annotated[Several[str], Field(min_length=1)]
    """A factor, or several, among whose levels to choose. The estimate is the winner's lead."""
    against: dict[str, str] = {}
    """The condition over which the lead is taken. By default, the runner-up."""
    seek: Literal["highest", "lowest"] | None = None
    """Which is better. By default `lowest` for a time, and otherwise `highest`."""

    asks = ("best",)
    needs_dev_items = True

    @model_validator(mode="after")
    def _baseline_is_a_candidate(self) -> Self:
        for factor in self.against:
            if fold(factor) not in map(fold, self.best):
                raise ValueError(f"'against' names {factor}, which is not in 'best'")
        return self

    @property
    def factors(self) -> list[str]:
        return self.best

    def asking(self, name_of: FactorNames) -> str:
        return f"best {' x '.join(map(name_of, self.best))}"

    def spelt_for(self, runs: Runs) -> Self:
        best = [runs.factor(name) for name in self.best]
        return self.model_copy(update={"best": best, "against": runs.spelt(self.against)})

    def applies_to(self, runs: Runs) -> bool:
        return any(runs.levels(factor) for factor in self.best)

    def conditions(self, pooled: list[Runs]) -> list[Condition]:
        candidates = []
        for run in joined(pooled).rows:
            levels = {factor: run[factor] for factor in self.best}
            if levels not in candidates:
                candidates.append(levels)
        if len(candidates) < 2:
            raise Untestable(
                f"'best' needs two conditions or more, and there is only {label_of(candidates[0])}."
            )
        baselines = [label_of(levels) for levels in candidates if is_at(levels, self.against)]
        if self.against and len(baselines) != 1:
            fault = f"it could be {listing(baselines)}" if baselines else "none is so"
            raise Untestable(f"'against' must pick out one condition, but {fault}.")
        return [Condition.at(levels, pooled, self.group) for levels in candidates]

    def find(self, selection: Selection) -> "Lead":
        replicates = selection.comparison.replicates
        early = replicates[: choosing_replicates(len(replicates))]
        late = replicates[len(early) :]
        choosing = _for_choosing(selection, _within(selection.comparison, early or late))
        measuring = observe(replace(selection, comparison=_within(selection.comparison, late)))
        seek = self.seek or ("lowest" if self.over == "time" else selection.quantity.seek)

        candidates = []
        for place, cell in enumerate(measuring.cells):
            name = phrases.condition(cell.condition.levels, phrases.factor_names(selection))
            candidates.append(Candidate(name, cell, choosing.of(place).mean(), measuring.of(place)))
        sign = 1 if seek == "lowest" else -1
        tie = choosing.rounding(choosing.scores) or 1  # so that a tie goes to the first
        candidates.sort(key=lambda candidate: sign * round(candidate.when_choosing / tie))
        if self.against:
            other = next(each for each in candidates if is_at(each.levels, self.against))
            chosen = next(each for each in candidates if each is not other)
        else:
            chosen, other = candidates[:2]
        reused = _reused_levels(choosing, measuring)

        def lead_over(rival: Candidate, choices: int) -> tuple[Observations, Tested]:
            cells = [rival.cell, chosen.cell] if seek == "lowest" else [chosen.cell, rival.cell]
            pair = _pair(measuring, cells)
            regression = Regression.of_means(pair.cell_of_run, [1, -1])
            result = tested(pair, regression, dict.fromkeys(reused, choices))
            rival.lead = result.estimate
            return pair, result

        count = len(candidates)
        rest = [each for each in candidates if each is not chosen and each is not other]
        _tell_apart(rest, [lead_over(rival, count - 1)[1] for rival in rest])
        possible_leads = count - 1 if self.against else math.comb(count, 2)
        pair, lead = lead_over(other, possible_leads)
        refuse_unfair_runs(pair.selection)
        return Lead(
            pair,
            lead,
            candidates=candidates,
            chosen=chosen,
            other=other,
            has_baseline=bool(self.against),
            seek=seek,
            on_dev=choosing.selection.probe != selection.probe,
            choosers=len(early),
            replicates=len(replicates),
        )


def choosing_replicates(replicates: Count) -> Count:
    """The first so many choose. They are consecutive, so that a rotation is in both halves."""
    return replicates // 2


@dataclass(eq=False)
class Candidate:
    name: str
    cell: Cell
    when_choosing: float  # its mean
    measured: np.ndarray  # its score in each of the other replicates
    lead: float = math.nan  # of the chosen one over it
    p: float = math.nan  # of that lead, adjusted over the rivals

    @property
    def levels(self) -> dict[str, str]:
        return self.cell.condition.levels


def _within(comparison: Comparison, replicates: list[int]) -> Comparison:
    conditions = [condition.within(set(replicates)) for condition in comparison.conditions]
    return replace(comparison, conditions=conditions)


def _for_choosing(measuring: Selection, comparison: Comparison) -> Observations:
    """On the `dev` items that are most like the test items, if a probe scored any."""
    twin = dev_twin(measuring.results.record.scenario.probes, measuring.probe)
    if not twin:
        return observe(replace(measuring, comparison=comparison))
    # With voices of its own, `dev` has two parts, as the test items may.
    likest = DEV_ONLY if TEST_ONLY in measuring.parts else TRAINABLE

    def on_dev(conditions: list[Condition], **changes: None) -> Observations:
        hypothesis = comparison.hypothesis.model_copy(update={"probe": twin, **changes})
        asked = replace(comparison, hypothesis=hypothesis, conditions=conditions)
        selections = select(measuring.saved, asked)
        return observe(max(selections, key=lambda selection: likest in selection.parts))

    with suppress(Untestable):  # `dev` may lack the group, as it lacks a test-only speaker
        return on_dev(comparison.conditions)
    ungrouped = [replace(condition, group=None) for condition in comparison.conditions]
    return on_dev(ungrouped, group=None, group_by=None)


def _reused_levels(choosing: Observations, measuring: Observations) -> list[str]:
    """The first level whose members both choose and measure, and all the wider ones."""
    choosers = {sample.name: set(sample.members) for sample in samples_of(choosing)}
    reused: list[str] = []
    for sample in samples_of(measuring):
        if reused or not choosers.get(sample.name, set()).isdisjoint(sample.members):
            reused.append(sample.name)
    return reused


def _pair(observed: Observations, cells: list[Cell]) -> Observations:
    """Two of the cells, as the two sides of a contrast."""
    kept = set(cells[0].by_replicate)
    conditions = [
        replace(cell.condition.within(kept), side=side) for side, cell in enumerate(cells)
    ]
    cells = [replace(cell, condition=own) for cell, own in zip(cells, conditions, strict=True)]
    comparison = replace(observed.comparison, conditions=conditions)
    groups = [cell.group for cell in cells]
    selection = replace(observed.selection, comparison=comparison, groups=groups)
    pair = matched(selection, observed.checkpoints, cells, observed.unshared_checkpoints)
    return replace(pair, lacking=observed.lacking, copies=max(pair.copies, observed.copies))


def _tell_apart(rivals: list[Candidate], leads: list[Tested]) -> None:
    """A rival is told from the chosen one only if that holds over both replicates and items."""
    largest = []
    for lead in leads:
        tests = [level.difference for level in lead.levels if level.name in (REPLICATES, ITEMS)]
        largest.append(max((test.p for test in tests if test.exists), default=math.nan))
    for rival, p in zip(rivals, holm(largest), strict=True):
        rival.p = p


@dataclass(kw_only=True)
class Lead(Finding):
    candidates: list[Candidate]  # the best first, as they stood when the choice was made
    chosen: Candidate
    other: Candidate  # over which the lead is taken
    has_baseline: bool
    seek: str
    on_dev: bool
    choosers: int  # how many replicates chose; with just one in all, none is set aside
    replicates: int

    estimate_name = "lead"

    @property
    def rest(self) -> list[Candidate]:
        return [each for each in self.candidates if each not in (self.chosen, self.other)]

    @property
    def rivals(self) -> list[Candidate]:
        """Those of the rest that the chosen one cannot be told from."""
        return [each for each in self.rest if not each.p < ALPHA]

    @property
    def clauses(self) -> Mapping[Outcome, str]:
        return _AGAINST_A_BASELINE if self.has_baseline else _AGAINST_THE_RUNNER_UP

    @property
    def blanks(self) -> dict[str, str]:
        return super().blanks | {"chosen": self.chosen.name, "other": self.other.name}

    @property
    def contrast(self) -> str:
        return " - ".join(cell.condition.label for cell in self.observed.cells)

    @property
    def estimate_label(self) -> str:
        other = self.other.name if self.has_baseline else "the runner-up"
        return f"Lead of the chosen one over {other}"

    @property
    def means(self) -> tuple[float, float]:
        return self.observed.of(0).mean(), self.observed.of(1).mean()

    @property
    def means_text(self) -> str:
        chosen = self.units.score(self.chosen.measured.mean())
        other = self.units.score(self.other.measured.mean())
        return f"{chosen} for {self.chosen.name} against {other}"

    def series(self) -> list[Series]:
        return [
            replace(
                Series.of(each.name, each.cell, each.measured), when_choosing=each.when_choosing
            )
            for each in self.candidates
        ]

    def _how_it_was_chosen(self) -> str:
        items = "dev" if self.on_dev else "test"
        aside = f", leaving aside {self.other.name}" if self.has_baseline else ""
        choice = f"Of {len(self.candidates)} conditions, the one with the {self.seek} mean"
        if not self.choosers:
            return f"{choice} on the {items} items was chosen{aside}."
        return (
            f"{choice} on the {items} items in {written(self.choosers, '#replicate')} was "
            f"chosen{aside}. Its lead was measured on the test items in "
            f"{written(self.replicates - self.choosers, '#other replicate')}."
        )

    def methods(self) -> Iterator[str]:
        yield self._how_it_was_chosen()
        if any(not math.isnan(each.p) for each in self.rest):
            yield (
                "The chosen condition was also tested against each further one, over replicates "
                "and any items, with Holm's correction among those tests."
            )
        reused = [level for level in self.levels if level.choices > 1 and level.difference.exists]
        if reused:
            yield (
                f"The same {reused[0].name} had served in the choice. So from that level on, tests "
                f"and intervals had Bonferroni's correction for the {reused[0].choices} leads that "
                "could have been picked."
            )

    def cautions(self) -> Iterator[str]:
        yield self._how_it_was_chosen()
        first, second = self.candidates[:2]
        if math.isclose(first.when_choosing, second.when_choosing, rel_tol=ROUNDING):
            yield f"When the choice was made, {first.name} and {second.name} were level."
        if self.rivals:
            rivals = series([each.name for each in self.rivals], "or", most=8)
            yield f"The chosen condition cannot be told from {rivals}."
        if ahead := [each.name for each in self.rest if each.p < ALPHA and each.lead < 0]:
            yield f"When measured again, the chosen condition did worse than {series(ahead)}."
        if reused := [level.name for level in self.levels if level.choices > 1]:
            yield (
                f"The choice used the same {reused[0]}, so for others the lead may be smaller. The "
                "tests over them allow for that."
            )

    def details(self) -> tuple[str, pd.DataFrame]:
        roles = {self.chosen: "chosen", self.other: "tested above"}
        rows = [
            {
                "condition": each.name,
                "when choosing": self.units.score(each.when_choosing),
                "when measuring": self.units.score(each.measured.mean()),
                self.units.heading("lead of the chosen one"): self.units.bare(each.lead),
                "adjusted p": roles.get(each) or numbers.p_value(each.p),
            }
            for each in self.candidates
        ]
        caption = "Every condition's mean. Each p is over replicates and any items."
        return caption, pd.DataFrame(rows)

    def columns(self) -> dict[str, str]:
        rivals = self.rivals if self.basis.difference.holds else [*self.rivals, self.other]
        return {
            "chosen": self.chosen.cell.condition.label,
            "rivals": "|".join(each.cell.condition.label for each in rivals),
        }

    def measuring(self, replicates: np.ndarray) -> np.ndarray:
        return replicates - choosing_replicates(replicates)

    def chance_of_asking(
        self, effect: float, variance: np.ndarray, replicates: np.ndarray
    ) -> np.ndarray:
        """The winner must first be picked, which is hardest if all others lie one effect behind."""
        rivals = len(self.candidates) - 1 - self.has_baseline
        when_choosing = variance * self.measuring(replicates) / choosing_replicates(replicates)
        lead = effect / np.sqrt(when_choosing / 2)  # in standard errors of one condition's mean
        luck, weights = special.roots_hermitenorm(40)
        return special.ndtr(lead[..., None] + luck) ** rivals @ weights / weights.sum()
