"""Several findings set out together, for the terminal and the report alike."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import written
from firstwords.simulation.results.quantity import checkpoint_text, uncapitalised
from firstwords.simulation.statistics import verdict
from firstwords.simulation.statistics.best_verdict import BestVerdict
from firstwords.simulation.statistics.finding import Finding
from firstwords.simulation.statistics.gist import clauses, given_words
from firstwords.simulation.statistics.numbers import interval
from firstwords.simulation.statistics.observations import Observations
from firstwords.simulation.statistics.trend_verdict import TrendVerdict

_IN_GENERAL = {
    verdict.NOT_ALIKE: "Where no difference is established, that does not show that the two are "
    "alike. To test that, give the hypothesis a margin.",
    verdict.NOT_FLAT: "Where no trend is established, that does not show that there is none. To "
    "test that, give the hypothesis a margin.",
    verdict.ONE_REPLICATE: verdict.ONE_REPLICATE,
}


def _verdict(finding: Finding, observed: Observations) -> verdict.Verdict:
    if finding.choice:
        return BestVerdict(finding, observed, finding.choice)
    return (TrendVerdict if finding.hypothesis.trend else verdict.Verdict)(finding, observed)


def gist(findings: Sequence[Finding]) -> list[str]:
    """At most two clauses. Tests added afterwards count only if there are no others."""
    findings = [x for x in findings if not x.exploratory] or findings
    tested = [_verdict(x, x.observed).gist() for x in findings if x.observed]
    if not tested:
        return ["the hypotheses could not be tested"] if findings else []
    said = clauses(tested)
    if untested := len(findings) - len(tested):
        said[-1] += f"; {written(untested, '#comparison')} could not be tested"
    if all(x.obstacle == "one replicate" for x in findings):
        said[0] = f"with one replicate, {said[0]}"
    if findings[0].exploratory:
        said[0] = f"in exploratory tests, {said[0]}"
    return said


def verdict_of(finding: Finding, without: Collection[str] = ()) -> str:
    """`without` are caveats that are given elsewhere."""
    if not finding.observed:
        return f"Not tested: {finding.untested}"
    sentences = _verdict(finding, finding.observed).sentences()
    text = " ".join(x[0].upper() + x[1:] for x in sentences if x and x not in without)
    return f"Exploratory. {text}" if finding.exploratory else text


def heading(finding: Finding) -> str:
    """Its name or, if it has none, what it compares, and when."""
    asked, selection = finding.hypothesis, finding.selection
    if asked.name or not selection:
        return finding.name
    when = {"point": "", "timecourse": ", time course"}.get(asked.over, f", {asked.over}")
    if asked.at != "end":
        when += f" {'at' if asked.at_one_checkpoint else 'up to'} {checkpoint_text(asked.at)}"
        when += f" {selection.unit}"
    if not asked.compare:
        return f"{verdict.measure_words(selection)}{when}: {finding.question}"
    pairs = [" against ".join(pair) for pair in finding.sides]
    contrast = pairs[0] if len(pairs) == 1 else " x ".join(f"({pair})" for pair in pairs)
    return f"{verdict.measure_words(selection)}{when}: {contrast}"


def given(finding: Finding) -> str:
    """Which of its hypothesis's comparisons it is."""
    selection = finding.selection
    part = f"{selection.parts[0]} speakers" if selection and selection.apart else ""
    return ", ".join(filter(None, [given_words(finding.given), part]))


def verdicts(findings: Sequence[Finding]) -> tuple[list[str], list[str]]:
    """Each verdict without the caveats that several have, and then those caveats, once."""
    each, once = [verdict.caveats(x) for x in findings], {}
    for caveat in dict.fromkeys(x for own in each for x in own):
        count = sum(caveat in own for own in each)
        if count > 1 and caveat in _IN_GENERAL:
            once[caveat] = _IN_GENERAL[caveat]
        elif count == len(findings) > 1:
            once[caveat] = f"In every comparison, {uncapitalised(caveat)}"
    # Only a tested verdict says for itself which runs it is about.
    starts = (f"With {given(x)}: " if x.untested and given(x) else "" for x in findings)
    texts = [start + verdict_of(x, once) for start, x in zip(starts, findings, strict=True)]
    return texts, list(once.values())


def notes(findings: Sequence[Finding]) -> list[str]:
    """Each note once, with the tests that it is about unless it is about all."""
    said = []
    for note in dict.fromkeys(note for x in findings for note in x.notes):
        others = [x.hypothesis for x in findings if note not in x.notes]
        names = [
            f"{heading(x)} ({given(x)})" if x.hypothesis in others else heading(x)
            for x in findings
            if note in x.notes
        ]
        which = f" This applies to: {'; '.join(dict.fromkeys(names))}." if others else ""
        said.append(note + which)
    return said


def levels(finding: Finding) -> pd.DataFrame:
    """A line for each thing that it could generalise over."""
    lines = []
    for level in filter(lambda x: x.population, finding.levels):
        test, first = level.difference, level is finding.levels[0]
        line = {
            "over": f"{level.population}: {level.count:.0f}",
            "estimate [95% interval]": interval(finding.estimate, test.low, test.high),
            "p": p_text(test.p),
            "p (Holm)": p_text(test.adjusted),
        }
        if finding.hypothesis.margin:
            line["equivalence p (Holm)"] = p_text(level.equivalence.adjusted)
        effect = interval(*finding.t_test.effect) if first and finding.t_test else ""
        lines.append(line | {"effect size": effect})
    return pd.DataFrame(lines)


def p_text(p: float) -> str:
    return "" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}"
