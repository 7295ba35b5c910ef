"""What a Methods section says of the tests: a table of the hypotheses, and the methods used."""

from collections.abc import Iterator, Sequence

import pandas as pd

from firstwords.encoders.basics.describing import Sentences
from firstwords.encoders.basics.notes import Note, note, series, span, written
from firstwords.simulation.methods.paper import Table
from firstwords.simulation.statistics import phrases
from firstwords.simulation.statistics.answers import given
from firstwords.simulation.statistics.families import Answer, findings_among, flattened
from firstwords.simulation.statistics.finding import Finding, Outcome
from firstwords.simulation.statistics.inference import SIGN_TEST
from firstwords.simulation.statistics.samples import REPLICATES

_OVER = {
    "point": "the value {when}",
    "area": "the mean height of the learning curve, up to {end}",
    "time": "the input needed to reach {criterion}, or {end} if it was not reached by then",
    "curve": "every checkpoint up to {end}",
    "timecourse": "every moment of the trial, {when}",
}

_PAIRED = note("Over replicates, estimates had two-sided paired t tests.")
_WELCH = note("Unpaired differences had Welch's two-sided t test {@welch1947}.")
_BETWEEN = note(
    "A slope over draws had a two-sided t test with a jackknife variance, and with degrees of "
    "freedom from the effective number of replicates {@carter2017}."
)
_SIGNS = note("An estimate that was the same in every replicate had a sign test.")
_SIGNS_BEYOND = note("Where all of a level's members gave the same estimate, it had a sign test.")
_CURVES = note(
    "Curves were compared by a permutation test on the largest t over their points "
    "{@nichols2002}. Whole curves were permuted in every possible way, or in 9,999 random ways if "
    "there were more."
)
_CURVES_BEYOND = note(
    "Beyond replicates, a point also had to pass that level's t test, with Bonferroni's correction "
    "for the number of points."
)
_EFFECT_SIZES = note(
    "Effect sizes were Cohen's d over replicates, which for paired conditions divided by the "
    "standard deviation of the differences."
)
_CROSSED = (
    "We treated {levels} as samples, crossed with the replicates and added one at a time. "
    "The variance was the error term of the quasi-F ratio {@clark1973}, with each mean square from "
    "a jackknife over its members {@cameron2011}. A negative component was taken as zero. The "
    "degrees of freedom were those of {@satterthwaite1946:t}, from the effective number of members "
    "{@carter2017}. A result held at a level only if it held at those before."
)
_EQUIVALENCE = note("Equivalence was tested with two one-sided tests {@schuirmann1987}.")
_WIDENED = note(
    "Where a mean was nearer to an end of its scale than to the middle, it had the limits of "
    "{@korn1998:t}. The two sides' limits were joined by the method of {@newcombe1998:t}, and took "
    "the place of the t interval's wherever they lay further from zero."
)
_WIDENED_EQUIVALENCE = note(
    "For equivalence, such a mean's distance from that end had the limits of {@zou2008:t} for a "
    "lognormal mean with the same variance, with t in place of z."
)
_CUT = note("Intervals were cut at the largest estimate that the measure allowed.")
_HOLM = (
    "The p values of the {size} {which}comparisons were adjusted as one family by the method of "
    "{@holm1979:t}, separately for difference and equivalence and for each further level. "
    "Intervals were not adjusted."
)


def analysis(by_hypothesis: Sequence[Sequence[Answer]]) -> Iterator[Sentences | Table]:
    if not by_hypothesis:
        return
    rows = pd.DataFrame([_row(answers) for answers in by_hypothesis])
    yield Table("The hypotheses.", rows.loc[:, (rows != "").any()])
    findings = findings_among(flattened(by_hypothesis))
    yield list(dict.fromkeys(text for finding in findings for text in _of_the_estimate(finding)))
    yield list(tests(findings))
    yield list(_intervals(findings))
    yield list(_families(findings))


def _row(answers: Sequence[Answer]) -> dict[str, str]:
    first = answers[0]
    hypothesis = first.hypothesis
    findings = findings_among(answers)
    selection = next((answer.selection for answer in answers if answer.selection), None)
    when = "at the end"
    end = "the end"
    if hypothesis.at != "end":
        end = f"{written(hypothesis.at)} {selection.unit if selection else ''}".strip()
        when = f"at {end}"
    elif selection:
        when = phrases.when(selection)
    if cut := [finding.observed for finding in findings if finding.observed.is_cut_short]:
        last = written(span(observed.checkpoints[-1].item() for observed in cut))
        end = f"the last checkpoint that all the runs had ({last} {cut[0].unit})"
    compared = _OVER[hypothesis.over].format(when=when, end=end, criterion=hypothesis.criterion)
    group = hypothesis.group or ""
    if hypothesis.group_by:
        group = f"{group} (by {hypothesis.group_by})".strip()
    tested = [finding for finding in findings if finding.outcome is not Outcome.NO_TEST]
    untested = len(answers) - len(tested)
    paired = selection.paired if selection else hypothesis.paired
    return {
        "Name": hypothesis.name or "",
        "Question": hypothesis.question + ("" if paired else ", unpaired"),
        "Measure": phrases.measure(selection) if selection else hypothesis.measure,
        "Compared": compared,
        "Items": group,
        "Held at": phrases.given(hypothesis.where, phrases.factor_names(selection)),
        "Averaged over": series(hypothesis.pool) if hypothesis.pool else "",
        "Separately for each": _apart(answers),
        "Margin": f"±{written(hypothesis.margin)}" if hypothesis.margin else "",
        "Verdict over": ", ".join(dict.fromkeys(finding.basis.name for finding in tested)),
        "With no test": f"{untested} of {len(answers)}" if untested else "",
        "Exploratory": "yes" if first.exploratory else "",
    }


def _apart(answers: Sequence[Answer]) -> str:
    """The factors by which a hypothesis has several comparisons."""
    givens = [answer.comparison.given for answer in answers if answer.comparison]
    factors = dict.fromkeys(factor for given in givens for factor in given)
    apart = [factor for factor in factors if len({given.get(factor) for given in givens}) > 1]
    if any(answer.selection and answer.selection.apart for answer in answers):
        apart.append("kind of speaker (test-only or trainable)")
    return ", ".join(apart)


def _of_the_estimate(finding: Finding) -> Iterator[str]:
    yield from finding.methods()
    if lacking := finding.observed.lacking:
        which = f" with {own}" if (own := given(finding)) else ""
        yield (
            f"For “{finding.hypothesis.title}”{which}, we left out "
            f"{written(lacking, '#replicate')} that had no value there."
        )
    if finding.observed.rarefied:
        yield (
            "Where test sets differed in size, the time of a larger one was its mean over random "
            "subsets of the smaller one's size."
        )
    if finding.observed.copies:
        yield "Replicates in which a deterministic learner heard the same input counted once."


def tests(findings: Sequence[Finding]) -> Iterator[Note]:
    """The tests that these findings had."""
    used = {note.wording: note for finding in findings for note in _over_replicates(finding)}
    yield from used.values()
    wider = [
        level.name
        for finding in findings
        for level in finding.levels
        if level.name != REPLICATES and level.difference.exists
    ]
    if wider:
        yield note(_CROSSED, levels=list(dict.fromkeys(wider)))
    beyond = [level for finding in findings for level in finding.levels[1:]]
    if any(level.difference.method == SIGN_TEST for level in beyond):
        yield _SIGNS_BEYOND
    if any(level.curve for level in beyond):
        yield _CURVES_BEYOND


def _over_replicates(finding: Finding) -> Iterator[Note]:
    level = finding.tested.replicates
    if not level.difference.exists:
        return
    if level.curve:
        yield _CURVES
    elif level.difference.method == SIGN_TEST:
        yield _SIGNS
    elif finding.tested.regression.is_between_replicates:
        yield _BETWEEN
    else:
        yield _PAIRED if finding.observed.paired else _WELCH
    if finding.tested.effect.exists:
        yield _EFFECT_SIZES


def _intervals(findings: Sequence[Finding]) -> Iterator[Note]:
    differences = [level.difference for finding in findings for level in finding.levels]
    equivalences = [level.equivalence for finding in findings for level in finding.levels]
    if any(test.exists for test in equivalences):
        yield _EQUIVALENCE
    if any(test.is_widened for test in [*differences, *equivalences]):
        yield _WIDENED
    if any(test.is_widened for test in equivalences):
        yield _WIDENED_EQUIVALENCE
    if any(test.is_cut for test in differences):
        yield _CUT


def _families(findings: Sequence[Finding]) -> Iterator[Note]:
    sizes = {finding.exploratory: finding.family for finding in findings}
    for is_exploratory, size in sizes.items():
        if size > 1:
            yield note(_HOLM, size=size, which="exploratory " if is_exploratory else "planned ")
    if any(sizes.values()):
        yield note("The significance level was 5%.")
