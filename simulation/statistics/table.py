"""Findings as the rows of hypotheses.csv. docs/statistics.md describes the columns."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from firstwords.simulation.statistics import answers
from firstwords.simulation.statistics.cautions import cautions, never_reached
from firstwords.simulation.statistics.families import Answer
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.inference import T_TEST
from firstwords.simulation.statistics.levels import Level
from firstwords.simulation.statistics.samples import ITEMS, REPLICATES, WORDS
from firstwords.simulation.statistics.saved import PART

# The widest level's columns are called the speakers', whatever its members are.
_PREFIXES = {REPLICATES: "replicate", ITEMS: "item", WORDS: "word"}
WIDEST = "speaker"
PREFIXES = [*_PREFIXES.values(), WIDEST]

_OF_A_LEVEL = [
    *["ci_low", "ci_high", "se", "df", "p", "p_adjusted"],
    *["equivalence_low", "equivalence_high", "equivalence_p", "equivalence_p_adjusted"],
]
_TEXTS = [
    *["name", "measure", "probe", "group_by", "group", "contrast", "given", "pooled", "over"],
    *["at", "unit", PART, "outcome", "rests_on", "test"],
]
_LAST_TEXTS = ["speaker_unit", "differs_at", "chosen", "rivals", "verdict", "notes"]
COLUMNS = [
    *_TEXTS,
    *["mean_first", "mean_second", "estimate", "t", *_OF_A_LEVEL],
    *["effect_size", "effect_low", "effect_high", "margin", "criterion"],
    *["never_first", "never_second", "exploratory"],
    *(f"{prefix}s" for prefix in PREFIXES),
    *(f"{prefix}_{column}" for prefix in PREFIXES for column in _OF_A_LEVEL),
    *_LAST_TEXTS,
]


def table(found: Iterable[Answer]) -> pd.DataFrame:
    """A kind of hypothesis may add columns of its own, after the others."""
    rows = [_row(answer) for answer in found]
    columns = dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)])
    return pd.DataFrame(rows, columns=list(columns))


def prefix_of(level: Level) -> str:
    return _PREFIXES.get(level.name, WIDEST)


def _row(answer: Answer) -> dict[str, Any]:
    row: dict[str, Any] = dict.fromkeys([*_TEXTS, *_LAST_TEXTS], "")
    row |= _of_the_question(answer)
    row["outcome"] = str(answers.outcome_of(answer))
    row["verdict"] = answers.sentence(answer)
    if isinstance(answer, Finding):
        row |= _of_the_finding(answer)
    return row


def _of_the_question(answer: Answer) -> dict[str, Any]:
    hypothesis = answer.hypothesis
    row = {
        "name": hypothesis.title,
        "measure": hypothesis.measure,
        "probe": hypothesis.probe or "",
        "group_by": hypothesis.group_by or "",
        "group": hypothesis.group or "",
        "contrast": hypothesis.question,
        "pooled": ", ".join(hypothesis.pool),
        "over": hypothesis.over,
        "at": str(hypothesis.at),
        "margin": hypothesis.margin or math.nan,
        "criterion": math.nan if hypothesis.criterion is None else hypothesis.criterion,
        "exploratory": answer.exploratory,
    }
    given = dict(answer.comparison.given if answer.comparison else hypothesis.where)
    if selection := answer.selection:
        row["probe"] = selection.probe
        row["unit"] = selection.unit
        row["group_by"] = ", ".join(dict.fromkeys(group.by for group in selection.groups))
        row["group"] = ", ".join(dict.fromkeys(group.name for group in selection.groups))
        row[PART] = ", ".join(selection.parts)
        if selection.apart:
            given[PART] = selection.parts[0]
    row["given"] = ", ".join(f"{factor}={level}" for factor, level in given.items())
    return row


def _of_the_finding(finding: Finding) -> dict[str, Any]:
    observed = finding.observed
    basis = finding.basis
    effect = finding.tested.effect
    row: dict[str, Any] = {
        "contrast": finding.contrast,
        "rests_on": basis.name if basis.difference.exists else "",
        "test": finding.test_name,
        "mean_first": finding.means[0],
        "mean_second": finding.means[1],
        "estimate": finding.estimate,
        "effect_size": effect.d,
        "effect_low": effect.low,
        "effect_high": effect.high,
        "notes": " ".join(cautions(finding)),
        **_of_a_level(basis),
    }
    if basis.difference.method == T_TEST:
        row["t"] = finding.estimate / basis.variance.standard_error
    if len(observed.checkpoints) and finding.hypothesis.over != "timecourse":
        row["at"] = str(observed.checkpoints[-1]).removesuffix(".0")
    if finding.hypothesis.over == "time":
        row |= zip(["never_first", "never_second"], never_reached(observed), strict=False)
    for level in finding.levels:
        prefix = prefix_of(level)
        row[f"{prefix}s"] = level.count
        row |= {f"{prefix}_{column}": value for column, value in _of_a_level(level).items()}
        if prefix == WIDEST:
            row["speaker_unit"] = level.name
    return row | finding.columns()


def _of_a_level(level: Level) -> dict[str, float]:
    has_variance = level.variance.value > 0
    return {
        "ci_low": level.difference.low,
        "ci_high": level.difference.high,
        "se": level.variance.standard_error if has_variance else math.nan,
        "df": level.variance.df if has_variance else math.nan,
        "p": level.difference.p,
        "p_adjusted": level.difference.adjusted,
        "equivalence_low": level.equivalence.low,
        "equivalence_high": level.equivalence.high,
        "equivalence_p": level.equivalence.p,
        "equivalence_p_adjusted": level.equivalence.adjusted,
    }
