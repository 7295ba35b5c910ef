"""A tested comparison in one sentence: its direction, its size and how far it generalises."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from firstwords.simulation.statistics.curves import CurveTest, spans
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.spec import ALPHA

Row = dict[str, Any]


@dataclass(frozen=True)
class Finding:
    """What a verdict needs to know besides the numbers in its row."""

    seen: Observations
    curve: CurveTest | None
    obstacle: str  # Why the replicates cannot give a significant result, if they cannot.
    confound: str  # How the input differed, if it did.


def verdict(row: Row, finding: Finding) -> str:
    size = f"difference {_number(row['estimate'])}"
    if row["over"] == "time":
        size += f" {row['unit']}"
    if np.isfinite(row["ci_low"]):
        size += f", 95% CI {_number(row['ci_low'])} to {_number(row['ci_high'])}"
        size += "" if finding.curve else f", {_p(row['p_adjusted'])}"
    clauses = [f"{_direction(row, finding.seen)} ({size})", _difference(row, finding)]
    if finding.seen.hypothesis.margin is not None:
        clauses.append(_equivalence(row))
    if row["never_first"] + row["never_second"] > 0:
        clauses.append(f"{row['never_first'] + row['never_second']} of the runs never reached it")
    if finding.confound:
        clauses.append(f"the conditions {finding.confound}")
    text = "; ".join(clauses)
    return f"Exploratory: {text}." if row["exploratory"] else f"{text[0].upper()}{text[1:]}."


def _direction(row: Row, seen: Observations) -> str:
    hypothesis, points, unit = seen.hypothesis, seen.checkpoints, seen.unit
    *inner, (first, second) = seen.comparison.levels
    what = hypothesis.measure
    if len({cell.group for cell in seen.cells}) == 1 and row["group"] != "all":
        what += f" on {row['group_by']} '{row['group']}'"
    words = ("higher", "lower")
    if hypothesis.over == "point":
        what += f" at {points[0]:,} {unit}" if len(points) else " at the end"
    elif hypothesis.over == "time":
        what = f"time to bring {what} to {hypothesis.criterion:g} (capped at {points[-1]:,} {unit})"
        words = words if inner else ("longer", "shorter")
    else:
        what = f"mean {what} from {points[0]:,} to {points[-1]:,} {unit}"
    what = f"the gap ({' minus '.join(inner[0])}) in {what}" if inner else f"the {what}"
    if row["given"]:
        what = f"with {row['given']}, {what}"
    if row["pooled"]:
        what += f", averaged over {row['pooled']},"
    if row["estimate"] == 0:
        return f"{what} came to {_number(row['mean_first'])} for both {first} and {second}"
    return f"{what} was {words[int(row['estimate'] < 0)]} for {first} than for {second}"


def _difference(row: Row, finding: Finding) -> str:
    if finding.obstacle:
        if np.isfinite(row["p"]) or not (reach := _reach(row, "p", alone=True)):
            return finding.obstacle
        return f"{finding.obstacle}, and the difference {reach}"
    significant = row["p_adjusted"] < ALPHA
    if finding.curve and significant:
        where = [
            f"{word} at {stretch}"
            for word, sign in (("higher", 1), ("lower", -1))
            if (stretch := spans(finding.seen.checkpoints, finding.curve.direction == sign))
        ]
        reach = _reach(row, "p", alone=True)
        return (
            f"over replicates, the curve for {finding.seen.comparison.levels[-1][0]} is "
            f"{' and '.join(where)} ({_p(row['p_adjusted'])})"
            + (f", and the mean difference {reach}" if reach else ", for this test set only")
        )
    if significant:
        return f"this {_reach(row, 'p')}"
    text = "the replicates do not establish a difference"
    if finding.curve:
        text += f" at any one checkpoint ({_p(row['p_adjusted'])})"
    elif row["p"] < ALPHA:
        text += " once the other tests are allowed for"
    untested = finding.seen.hypothesis.margin is None
    return f"{text}, which does not show that the two are alike" if untested else text


def _equivalence(row: Row) -> str:
    claim = f"equivalence{' of the means' * (row['over'] == 'curve')} within ±{row['margin']:g}"
    p = row["equivalence_p_adjusted"]
    if np.isnan(p):
        return f"{claim} {_reach(row, 'equivalence_p', alone=True) or 'cannot be tested'}"
    return f"{claim} ({_p(p)}) {_reach(row, 'equivalence_p') if p < ALPHA else 'is not shown'}"


def _reach(row: Row, test: str, *, alone: bool = False) -> str:
    """The populations over which a result holds. With `alone`, replicates are left unsaid."""
    held = [] if alone else ["replicates"]
    failed: list[str] = []
    for level, population in (("item", "test items"), ("speaker", row["speaker_unit"])):
        p = row[f"{level}_{test}_adjusted"]
        # A lone speaker gives no test, and the result must not be read as general.
        if np.isfinite(p) or (held and row[f"{level}s"] == 1):
            (held if p < ALPHA and not failed else failed).append(f"new {population}")
    unshown = f"is not shown for {' or '.join(failed)}" if failed else ""
    if not held:
        return unshown
    listed = " and ".join(filter(None, [", ".join(held[:-1]), held[-1]]))
    holds = f"holds over {listed}{' only' * (held == ['replicates'])}"
    return f"{holds}, and {unshown}" if failed else holds


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _p(p: float) -> str:
    if p < 0.001:
        return "adjusted p < 0.001"
    # Rounding must not carry a p value across the threshold.
    return f"adjusted p = {p:.{5 if abs(p - ALPHA) < 0.0005 else 3}f}"
