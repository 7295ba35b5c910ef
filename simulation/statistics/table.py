"""Findings as the rows of hypotheses.csv. docs/statistics.md describes the columns."""

from collections.abc import Iterable
from math import nan
from typing import Any

import pandas as pd

from firstwords.simulation.scenario.hypothesis import ALPHA
from firstwords.simulation.statistics.answers import verdict_of
from firstwords.simulation.statistics.curves import spans
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.selection import PART

COLUMNS = """name measure probe group_by group contrast given pooled over at unit test replicates
    mean_first mean_second estimate ci_low ci_high t df p p_adjusted effect_size effect_low
    effect_high items item_ci_low item_ci_high item_p item_p_adjusted speaker_unit speakers
    speaker_ci_low speaker_ci_high speaker_p speaker_p_adjusted margin equivalence_low
    equivalence_high equivalence_p equivalence_p_adjusted item_equivalence_p
    item_equivalence_p_adjusted speaker_equivalence_p speaker_equivalence_p_adjusted differs_at
    criterion never_first never_second exploratory verdict notes speaker_part item_equivalence_low
    item_equivalence_high speaker_equivalence_low speaker_equivalence_high chosen rivals""".split()  # noqa: SIM905


def table(findings: Iterable[Finding]) -> pd.DataFrame:
    return pd.DataFrame(map(_row, findings), columns=COLUMNS)


def _row(x: Finding) -> dict[str, Any]:
    asked, chosen, observed = x.hypothesis, x.selection, x.observed
    row = asked.model_dump(include={"measure", "probe", "group_by", "group", "over"})
    row = {key: value or "" for key, value in row.items()} | {
        "name": x.name,
        "contrast": x.contrast,
        "pooled": ", ".join(asked.pool),
        "at": str(asked.at),
        "test": x.method,
        "estimate": x.estimate,
        "margin": asked.margin or nan,
        "criterion": nan if asked.criterion is None else asked.criterion,
        "speaker_unit": x.levels[2].population,
        "exploratory": x.exploratory,
        "verdict": verdict_of(x),
        "notes": " ".join(x.notes),
        **dict.fromkeys(["unit", PART, "differs_at", "chosen", "rivals"], ""),
        **dict(zip(["mean_first", "mean_second"], x.means, strict=True)),
        **dict(zip(["never_first", "never_second"], x.never, strict=True)),
    }
    if x.choice:
        ahead = x.levels[0].difference.adjusted < ALPHA
        rivals = x.choice.rivals + ([] if ahead else [x.choice.reference])
        row |= {"chosen": x.choice.chosen.label, "rivals": "|".join(y.label for y in rivals)}
    given = dict(x.given)
    if chosen:
        by, groups = (", ".join(dict.fromkeys(y)) for y in zip(*chosen.groups, strict=True))
        row |= {"measure": chosen.hypothesis.measure, "probe": chosen.probe, "unit": chosen.unit}
        row |= {"group_by": by, "group": groups, PART: ", ".join(chosen.parts)}
        given |= {PART: row[PART]} if chosen.apart else {}
    row["given"] = ", ".join(f"{factor}={level}" for factor, level in given.items())
    if observed and len(observed.checkpoints) and asked.over != "timecourse":
        row["at"] = str(observed.checkpoints[-1]).removesuffix(".0")
    if x.t_test:
        row |= zip(["effect_size", "effect_low", "effect_high"], x.t_test.effect, strict=True)
        row |= {} if x.curve else {"t": x.t_test.t, "df": x.t_test.error.df}
    if observed and x.curve and x.levels[0].difference.adjusted < ALPHA:
        row["differs_at"] = spans(observed.checkpoints, x.curve.direction, observed.unit)
    for prefix, level in zip(("", "item_", "speaker_"), x.levels, strict=True):
        row[f"{prefix[:-1] or 'replicate'}s"] = level.count
        tests = ("ci_", "", level.difference), ("equivalence_", "equivalence_", level.equivalence)
        for interval, name, test in tests:
            row |= {f"{prefix}{interval}low": test.low, f"{prefix}{interval}high": test.high}
            row |= {f"{prefix}{name}p": test.p, f"{prefix}{name}p_adjusted": test.adjusted}
    return row
