"""Which runs a hypothesis sets against which. No score is read here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from firstwords.encoders.basics.errors import listing
from firstwords.simulation.statistics.hypothesis import Hypothesis
from firstwords.simulation.statistics.labels import Untestable, match

RunRow = dict[str, Any]  # a row of `Results.runs`
Labels = Sequence[Mapping[str, str]]  # of each point of a sweep
FactorNames = Callable[[str], str]  # from a factor's key to what a reader sees


@dataclass(frozen=True)
class Runs:
    """Some of a study's runs. A level is text, and is "" where a setting does not apply."""

    rows: list[RunRow]
    factors: Sequence[str]  # learner, schedule and the swept settings
    drawn: Sequence[str]  # the settings that each replicate drew

    @classmethod
    def of(cls, table: pd.DataFrame, factors: Sequence[str], drawn: Sequence[str] = ()) -> "Runs":
        as_levels = {name: table[name].map(str).replace("nan", "") for name in drawn}
        columns = list(table)
        values = table.assign(**as_levels).to_numpy(object).tolist()
        return cls([dict(zip(columns, row, strict=True)) for row in values], factors, drawn)

    def factor(self, name: str, *also: str) -> str:
        """The factor that a user's name stands for. It may `also` be one of these."""
        factor = match(name, [*self.factors, *also, *self.drawn], "factor")
        if factor in self.drawn and factor not in also:
            raise Untestable(f"{factor} is drawn for each replicate, so only 'trend' can name it.")
        return factor

    def level(self, factor: str, name: str) -> str:
        return match(name, self.levels(factor), factor)

    def spelt(self, levels: Mapping[str, str]) -> dict[str, str]:
        """A user's factors, with one level each, as the runs spell them."""
        factors = {self.factor(name): level for name, level in levels.items()}
        return {factor: self.level(factor, level) for factor, level in factors.items()}

    def levels(self, factor: str) -> list[str]:
        return list(dict.fromkeys(run[factor] for run in self.rows if run[factor]))

    def having(self, *choices: Mapping[str, str]) -> "Runs":
        """Those that are at any of these combinations of levels."""
        rows = [run for run in self.rows if any(is_at(run, levels) for levels in choices)]
        return replace(self, rows=rows)


def is_at(run: RunRow, levels: Mapping[str, str]) -> bool:
    """A run to which a setting does not apply is at all its levels. Every run has every group."""
    return all(factor == "group" or run[factor] in (level, "") for factor, level in levels.items())


def joined(parts: Sequence[Runs]) -> Runs:
    return replace(parts[0], rows=[run for part in parts for run in part.rows])


@dataclass(frozen=True)
class Condition:
    """One level of a factor, or one combination of the levels of several."""

    levels: dict[str, str]
    runs: list[list[RunRow]]  # for each pooled level, its replicates
    group: str | None  # of test items
    side: int = 0  # 0 or 1, where two sides are compared

    @classmethod
    def at(
        cls, levels: dict[str, str], pooled: Sequence[Runs], group: str | None, side: int = 0
    ) -> "Condition":
        runs = [part.having(levels).rows for part in pooled]
        return cls(levels, runs, levels.get("group", group), side)

    @property
    def label(self) -> str:
        return label_of(self.levels)

    @property
    def every_run(self) -> list[RunRow]:
        return [run for runs in self.runs for run in runs]

    def within(self, replicates: set[int]) -> "Condition":
        runs = [[run for run in runs if run["replicate"] in replicates] for runs in self.runs]
        return replace(self, runs=runs)


def label_of(levels: Mapping[str, str], name_of: FactorNames = str) -> str:
    """A condition's name in hypotheses.csv, where a factor goes by its key."""
    return " with ".join(
        level if factor in ("learner", "schedule", "group") else f"{name_of(factor)}={level}"
        for factor, level in levels.items()
        if level
    )


@dataclass(frozen=True)
class Comparison:
    """One row of `hypotheses.csv`, before any score is read."""

    hypothesis: Hypothesis  # with its factors and levels as the runs spell them
    conditions: list[Condition]
    given: dict[str, str]  # the levels of the other factors
    pooled: dict[str, list[str]]  # for each pooled factor, its value at each pooled level

    @property
    def every_run(self) -> list[RunRow]:
        return [run for condition in self.conditions for run in condition.every_run]

    @property
    def replicates(self) -> list[int]:
        return sorted({run["replicate"] for run in self.every_run})


def comparisons(hypothesis: Hypothesis, runs: Runs) -> list[Comparison]:
    """A comparison for each level of the factors that the hypothesis does not name."""
    hypothesis = hypothesis.spelt_for(runs)
    where = runs.spelt(hypothesis.where)
    pool = [runs.factor(name) for name in hypothesis.pool]
    others = [factor for factor in runs.factors if factor not in [*hypothesis.factors, *pool]]
    varying = [factor for factor in others if factor in where or len(runs.levels(factor)) > 1]
    required = hypothesis.required

    found = {}
    for chosen in _divided(runs.having(where).having(*required), others, required):
        pooled = [part for part in _divided(chosen, pool, required) if hypothesis.applies_to(part)]
        if not pooled:
            continue
        given = {factor: level for factor in varying for level in joined(pooled).levels(factor)}
        levels = {factor: ["".join(part.levels(factor)) for part in pooled] for factor in pool}
        conditions = hypothesis.conditions(pooled)
        found[tuple(given.items())] = Comparison(hypothesis, conditions, given, levels)
    if not found:
        held = [f"{factor} {level}" for factor, level in where.items()]
        raise Untestable(
            f"No runs can be compared on {listing([hypothesis.question, *held])}: they never "
            "occur together."
        )

    used = replace(runs, rows=[run for each in found.values() for run in each.every_run])
    for factor in where:
        if not used.levels(factor):
            raise Untestable(f"'where' holds {factor}, which does not apply to the compared runs.")
    for factor in pool:
        if len(used.levels(factor)) < 2:
            raise Untestable(f"'pool' names {factor}, which does not vary in the compared runs.")
    return list(found.values())


def _divided(runs: Runs, factors: list[str], required: list[dict[str, str]]) -> Iterator[Runs]:
    """The runs at each combination of the factors' levels that has all the required runs."""
    if not all(any(is_at(run, levels) for run in runs.rows) for levels in required):
        return
    if not factors:
        yield runs
        return
    factor, *rest = factors
    for level in runs.levels(factor) or [""]:
        yield from _divided(runs.having({factor: level}), rest, required)


def deciding(labels: Labels, values: Sequence[object]) -> list[str]:
    """The fewest settings on whose levels these values, one for each point, depend."""
    names = list(dict.fromkeys(name for point in labels for name in point))
    for name in reversed(names):
        fewer = [other for other in names if other != name]
        if _decide(fewer, labels, values):
            names = fewer
    return names


def _decide(names: list[str], labels: Labels, values: Sequence[object]) -> bool:
    seen: dict[tuple[str, ...], object] = {}
    for point, value in zip(labels, values, strict=True):
        levels = tuple(point.get(name, "") for name in names)
        if seen.setdefault(levels, value) != value:
            return False
    return True
