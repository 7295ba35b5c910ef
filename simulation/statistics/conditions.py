"""Which runs a hypothesis sets against which."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import pandas as pd

from firstwords.encoders.basics.errors import listing
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.scenario.hypothesis import Hypothesis, Untestable, match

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
    """One level of the compared factor, or one of the four cells of an interaction.

    `side` is 0 for the first and 1 for the second. In an interaction each side is itself a
    difference, of the cell whose `sign` is 1 and the cell whose `sign` is -1.
    """

    label: str
    side: int
    sign: int
    group: str | None
    runs: list[list[RunRow]]  # For each pooled level, its replicates.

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


def comparisons(hypothesis: Hypothesis, runs: pd.DataFrame, factors: list[str]) -> list[Comparison]:
    """A comparison for each level of the factors that the hypothesis does not name."""
    names = list(runs)
    every: list[RunRow] = [
        dict(zip(names, row, strict=True)) for row in runs.to_numpy(object).tolist()
    ]

    def named(factor: str, levels: list[str]) -> tuple[str, list[str]]:
        factor = match(factor, [*factors, "group"], "factor")
        if factor == "group":
            return factor, levels
        return factor, [match(level, _levels([every], factor), factor) for level in levels]

    compared = dict(named(*pair) for pair in hypothesis.compare.items())
    for factor, levels in compared.items():
        if levels[0] == levels[1]:
            raise Untestable(f"'{factor}' needs two different levels, and both are '{levels[0]}'.")
    fixed = dict(named(factor, [level]) for factor, level in hypothesis.where.items())
    pool = [match(factor, factors, "factor") for factor in hypothesis.pool]
    others = [factor for factor in factors if factor not in compared and factor not in pool]
    varying = [f for f in others if f in fixed or len(_levels([every], f)) > 1]

    cells = [dict(zip(compared, cell, strict=True)) for cell in product(*compared.values())]
    held = {factor: levels[0] for factor, levels in fixed.items()}
    candidates = [_having(every, {**held, **cell}) for cell in cells]

    found = {}
    for chosen in _split(candidates, others):
        # A learner that lacks the compared setting would only be set against itself.
        strata = [
            stratum
            for stratum in _split(chosen, pool)
            if all(factor == "group" or _levels(stratum, factor) for factor in compared)
        ]
        if not strata:
            continue
        used = [cell for stratum in strata for cell in stratum]
        given = {factor: level for factor in varying for level in _levels(used, factor)}
        conditions = [
            Condition(
                label=" with ".join(_label(*pair) for pair in cell.items()),
                side=i % 2,
                sign=-1 if i > 1 else 1,
                group=cell.get("group", hypothesis.group),
                runs=[stratum[i] for stratum in strata],
            )
            for i, cell in enumerate(cells)
        ]
        found[tuple(given.items())] = Comparison(
            levels=[[_label(factor, x) for x in levels] for factor, levels in compared.items()],
            given=given,
            pooled={f: ["".join(_levels(stratum, f)) for stratum in strata] for f in pool},
            conditions=conditions,
        )
    if not found:
        asked = [f"{factor} {' and '.join(x)}" for factor, x in {**compared, **fixed}.items()]
        raise Untestable(f"No runs can be compared on {listing(asked)}: they never occur together.")
    taken = [runs for x in found.values() for condition in x.conditions for runs in condition.runs]
    for factor in fixed:
        if not _levels(taken, factor):
            raise Untestable(f"'where' holds {factor}, which does not apply to the compared runs.")
    for factor in pool:
        if len(_levels(taken, factor)) < 2:
            raise Untestable(f"'pool' names {factor}, which does not vary in the compared runs.")
    return list(found.values())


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
