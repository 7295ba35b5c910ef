"""A finding in words: one sentence, and a table of what it holds over.

Each kind of finding has one fixed clause for each outcome. Nothing else words an outcome.
"""

import math
from collections.abc import Iterator

import pandas as pd

from firstwords.encoders.basics.notes import series
from firstwords.simulation.statistics import numbers, phrases
from firstwords.simulation.statistics.finding import Finding, Outcome
from firstwords.simulation.statistics.inference import SIGN_TEST, Test
from firstwords.simulation.statistics.levels import Level


def answer(finding: Finding) -> str:
    """The claim alone, as a report opens with it."""
    return _sentence(finding, _claim(finding))


def verdict(finding: Finding) -> str:
    """The claim with its evidence."""
    evidence = "; ".join(_evidence(finding))
    return _sentence(finding, f"{_claim(finding)} ({evidence})")


def holds_over(finding: Finding) -> pd.DataFrame:
    """A row for each level, from the narrowest claim to the widest."""
    return pd.DataFrame([_row(finding, level) for level in finding.levels])


def _sentence(finding: Finding, clause: str) -> str:
    if finding.exploratory:
        return f"Exploratory: {clause}."
    return f"{clause[0].upper()}{clause[1:]}."


def _claim(finding: Finding) -> str:
    claim = finding.clauses[finding.outcome].format_map(finding.blanks)
    if finding.outcome is Outcome.NO_TEST:
        claim += f", since {finding.basis.obstacle}"
    return ", ".join([*phrases.circumstances(finding), claim])


def _evidence(finding: Finding) -> Iterator[str]:
    level = finding.basis
    if finding.means_text:
        yield finding.means_text
    yield _estimate(finding, level.difference)
    if finding.selection.quantity.subjects and finding.tested.effect.exists:
        yield f"d = {numbers.number(finding.tested.effect.d, 2)}"
    if level.difference.method == SIGN_TEST:
        yield f"the same in all {_unanimous(finding)}, {_p(level.difference)} by signs"
    elif level.difference.exists:
        members = phrases.members(level, finding.selection)
        yield f"{_p(level.difference)} over {level.count:,} {members}"
    if level.equivalence.exists:
        yield f"for equivalence within {finding.blanks['margin']}, {_p(level.equivalence)}"
    if finding.outcome is not finding.uncorrected_outcome:
        yield _correction(finding)


def _unanimous(finding: Finding) -> str:
    """The members that all gave one result, as in `10 replicates and 18 items`."""
    levels = finding.levels[: finding.levels.index(finding.basis) + 1]
    return series([f"{level.count:,} {level.name}" for level in levels if level.difference.exists])


def _estimate(finding: Finding, test: Test) -> str:
    units = finding.units
    text = f"{_estimate_name(finding)} {units.amount(finding.estimate)}"
    if math.isnan(test.low):
        return text
    return f"{text}, 95% CI {units.bare(test.low)} to {units.bare(test.high)}"


def _estimate_name(finding: Finding) -> str:
    return "mean difference" if finding.hypothesis.is_of_curves else finding.estimate_name


def _p(test: Test) -> str:
    name = "p" if test.adjusted == test.p else "adjusted p"
    return _p_equals(name, test.adjusted)


def _p_equals(name: str, p: float) -> str:
    text = numbers.p_value(p)
    return f"{name} {text}" if text.startswith("<") else f"{name} = {text}"


def _correction(finding: Finding) -> str:
    level = finding.basis
    changed = level.difference if level.difference.was_lost else level.equivalence
    return (
        f"the correction for {finding.family} tests changed the outcome, "
        f"from {_p_equals('p', changed.p)}"
    )


def _row(finding: Finding, level: Level) -> dict[str, str]:
    units = finding.units
    difference = level.difference
    mark = " (verdict)" if level is finding.basis else ""
    row = {
        "over": phrases.population(level, finding.selection) + mark,
        "number": f"{level.count:,}",
        units.heading(f"{_estimate_name(finding)} [95% CI]"): units.interval(
            finding.estimate, difference.low, difference.high
        ),
        "p": numbers.p_value(difference.p),
    }
    if finding.family > 1:
        row["adjusted p"] = numbers.p_value(difference.adjusted)
    row["differs somewhere" if finding.hypothesis.is_of_curves else "differs from 0"] = _whether(
        difference
    )
    if finding.hypothesis.margin:
        equivalence = level.equivalence
        row["90% CI"] = units.limits(equivalence.low, equivalence.high)
        row["equivalence p"] = numbers.p_value(equivalence.adjusted)
        row["within the margin"] = _whether(equivalence)
    return row


def _whether(test: Test) -> str:
    if not test.exists:
        return "no test"
    return "yes" if test.holds else "not shown"
