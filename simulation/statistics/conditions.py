"""Which runs a hypothesis sets against which."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import listing
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.scenario.hypothesis import Hypothesis, Untestable, match
from firstwords.simulation.statistics.replicates import slope_weights

Labels = Sequence[Mapping[str, str]]  # of each point of a sweep


def deciding(labels: Labels, values: Sequence[object]) -> list[str]:
    """The fewest settings on whose levels these values, one for each point, depend."""
    names = list(dict.fromkeys(name for point in labels for name in point))
    for name in names[::-1]:
        fewer, found = [x for x in names if x != name], dict[tuple, object]()
        cases = (tuple(point.get(x, "") for x in fewer) for point in labels)
        if all(found.setdefault(case, x) == x for case, x in zip(cases, values, strict=True)):
            names = fewer
    return names


@dataclass(frozen=True)
class Condition:
    """One level of a factor, or one combination of the levels of several.

    An estimate is side 0 minus side 1, and each side is a weighted sum of its conditions. In an
    interaction their weights are 1 and -1. In a trend they are those that give a slope.
    """

    label: str
    side: int
    weight: float
    group: str | None
    runs: list[list[RunRow]]  # For each pooled level, its replicates.
    level: float = math.nan  # in a trend

    @property
    def keys(self) -> list[str]:
        return [run["key"] for runs in self.runs for run in runs]


@dataclass(frozen=True)
class Comparison:
    """One row of `hypotheses.csv`, before any number is read."""

    levels: list[list[str]]  # For each compared factor, what to call its two levels.
    given: dict[str, str]
    pooled: dict[str, list[str]]  # For each pooled factor, its value at each pooled level.
    conditions: list[Condition]
    trend: str = ""  # The factor. If it was drawn, there is one condition, whose runs differ in it.
    against: int | None = None  # Of the candidates for the best.

    @property
    def is_drawn(self) -> bool:
        return bool(self.trend) and len(self.conditions) == 1


def comparisons(
    hypothesis: Hypothesis, runs: pd.DataFrame, factors: list[str], varied: Sequence[str] = ()
) -> list[Comparison]:
    """A comparison for each level of the factors that the hypothesis does not name."""
    names = list(runs)
    runs = runs.assign(**{x: runs[x].map(str).replace("nan", "") for x in varied})  # as levels are
    every: list[RunRow] = [
        dict(zip(names, row, strict=True)) for row in runs.to_numpy(object).tolist()
    ]

    def named(factor: str, levels: list[str], *also: str) -> tuple[str, list[str]]:
        factor = match(factor, [*factors, *also, *varied], "factor")
        if factor in varied and factor not in also:
            raise Untestable(f"{factor} is drawn for each replicate, so only 'trend' can name it.")
        if factor == "group":
            return factor, levels
        return factor, [match(level, _levels([every], factor), factor) for level in levels]

    compared = dict(named(*pair, "group") for pair in hypothesis.compare.items())
    for factor, levels in compared.items():
        if levels[0] == levels[1]:
            raise Untestable(f"'{factor}' needs two different levels, and both are '{levels[0]}'.")
    also = varied if hypothesis.trend else ()
    asked = list(compared) or [named(x, [], *also)[0] for x in hypothesis.factors]
    fixed, against = (
        {factor: levels[0] for factor, levels in (named(k, [x]) for k, x in given.items())}
        for given in (hypothesis.where, hypothesis.against)
    )
    pool = [named(factor, [])[0] for factor in hypothesis.pool]
    others = [factor for factor in factors if factor not in asked and factor not in pool]
    varying = [f for f in others if f in fixed or len(_levels([every], f)) > 1]

    # For a trend or the best, this is one cell that has all the levels.
    cells = [dict(zip(compared, cell, strict=True)) for cell in product(*compared.values())]
    found, needs = {}, all if compared else any
    for chosen in _split([_having(every, fixed | cell) for cell in cells], others):
        # A learner that lacks the compared setting would only be set against itself.
        strata = [
            stratum
            for stratum in _split(chosen, pool)
            if needs(factor == "group" or _levels(stratum, factor) for factor in asked)
        ]
        if not strata:
            continue
        used = [cell for stratum in strata for cell in stratum]
        given = {factor: level for factor in varying for level in _levels(used, factor)}
        pooled = {f: ["".join(_levels(stratum, f)) for stratum in strata] for f in pool}
        blank = Comparison([], given, pooled, [])
        if hypothesis.trend:
            made = _trend(blank, asked[0], used, hypothesis.group, asked[0] in varied)
        elif hypothesis.best:
            made = _candidates(blank, asked, used, hypothesis.group, against)
        else:
            made = _contrast(blank, compared, cells, strata, hypothesis.group)
        found[tuple(given.items())] = made
    if not found:
        wanted = [f"{x} {' and '.join(compared.get(x, []))}".strip() for x in asked]
        wanted += [f"{factor} {level}" for factor, level in fixed.items()]
        raise Untestable(
            f"No runs can be compared on {listing(wanted)}: they never occur together."
        )
    taken = [runs for x in found.values() for condition in x.conditions for runs in condition.runs]
    for factor in fixed:
        if not _levels(taken, factor):
            raise Untestable(f"'where' holds {factor}, which does not apply to the compared runs.")
    for factor in pool:
        if len(_levels(taken, factor)) < 2:
            raise Untestable(f"'pool' names {factor}, which does not vary in the compared runs.")
    return list(found.values())


def _contrast(
    blank: Comparison,
    compared: dict[str, list[str]],
    cells: list[dict[str, str]],
    strata: list[list[list[RunRow]]],
    group: str | None,
) -> Comparison:
    conditions = [
        Condition(
            _name(cell), i % 2, -1 if i > 1 else 1, cell.get("group", group), [x[i] for x in strata]
        )
        for i, cell in enumerate(cells)
    ]
    levels = [[_label(factor, x) for x in levels] for factor, levels in compared.items()]
    return replace(blank, levels=levels, conditions=conditions)


def _trend(
    blank: Comparison, factor: str, strata: list[list[RunRow]], group: str | None, drawn: bool
) -> Comparison:
    if drawn:
        return replace(blank, trend=factor, conditions=[Condition(factor, 0, 1, group, strata)])
    numbers = {level: _number(level) for level in _levels(strata, factor)}
    if words := [level for level, x in numbers.items() if not math.isfinite(x)]:
        raise Untestable(
            f"A trend needs numbers, and these levels of {factor} are not: {listing(words)}. "
            "Use 'compare' or 'best', or name the levels by their numbers."
        )
    if len(set(numbers.values())) < 2:
        raise Untestable(
            f"A trend needs two levels or more, and {factor} has only {[*numbers][0]}."
        )
    weights = slope_weights(np.array(list(numbers.values())))
    conditions = [
        Condition(_label(factor, level), int(w < 0), abs(w), group, _at(strata, {factor: level}), x)
        for (level, x), w in zip(numbers.items(), weights.tolist(), strict=True)
    ]
    return replace(blank, trend=factor, conditions=sorted(conditions, key=lambda x: -x.level))


def _number(level: str) -> float:
    try:
        return float(level)
    except ValueError:
        return math.nan


def _candidates(
    blank: Comparison,
    factors: list[str],
    strata: list[list[RunRow]],
    group: str | None,
    against: dict[str, str],
) -> Comparison:
    distinct = dict.fromkeys(tuple(run[x] for x in factors) for runs in strata for run in runs)
    cells = [dict(zip(factors, levels, strict=True)) for levels in distinct]
    if len(cells) < 2:
        raise Untestable(
            f"'best' needs two conditions or more, and there is only {_name(cells[0])}."
        )
    meant = [i for i, x in enumerate(cells) if against and _having([x], against)]
    if against and len(meant) != 1:
        some = f"it could be {listing(_name(cells[i]) for i in meant)}" if meant else "none is so"
        raise Untestable(f"'against' must pick out one condition, but {some}.")
    conditions = [Condition(_name(cell), 0, 1, group, _at(strata, cell)) for cell in cells]
    return replace(blank, conditions=conditions, against=meant[0] if meant else None)


def _at(strata: list[list[RunRow]], cell: dict[str, str]) -> list[list[RunRow]]:
    return [_having(runs, cell) for runs in strata]


def _name(cell: dict[str, str]) -> str:
    return " with ".join(_label(*pair) for pair in cell.items() if pair[1])


def _label(factor: str, level: str) -> str:
    return level if factor in ("learner", "schedule", "group") else f"{factor}={level}"


def _levels(cells: list[list[RunRow]], factor: str) -> list[str]:
    return list(dict.fromkeys(run[factor] for runs in cells for run in runs if run[factor]))


def _having(runs: list[RunRow], levels: dict[str, str]) -> list[RunRow]:
    """The runs at these levels. A run to which a setting does not apply is at all its levels."""
    wanted = [(factor, level) for factor, level in levels.items() if factor != "group"]
    return [run for run in runs if all(run[factor] in (level, "") for factor, level in wanted)]


def _split(cells: list[list[RunRow]], factors: list[str]) -> Iterator[list[list[RunRow]]]:
    """The cells at each combination of levels that leaves none of them empty."""
    if not all(cells):
        return
    if not factors:
        yield cells
        return
    for level in _levels(cells, factors[0]) or [""]:
        yield from _split([_having(runs, {factors[0]: level}) for runs in cells], factors[1:])
