"""What a Methods section says of the tests: each hypothesis once, and then the methods used."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from firstwords.encoders.basics.describing import Sentences
from firstwords.encoders.basics.notes import note, series, span, written
from firstwords.simulation.results.quantity import uncapitalised
from firstwords.simulation.statistics.finding import Choice, Finding
from firstwords.simulation.statistics.generalisation import FEWEST_ITEMS, LISTS
from firstwords.simulation.statistics.inference import BENT, BENT_BELOW
from firstwords.simulation.statistics.selection import GUESSING
from firstwords.simulation.statistics.verdict import measure_words

_OVER = {
    "point": " at {at}",
    "area": ", as the mean height of the learning curve up to {at}",
    "time": ", as the amount of input needed to reach {criterion}, where a run that had not "
    "reached it by {at} counted as taking that long",
    "curve": " over the whole learning curve up to {at}",
    "timecourse": " at {at}, over each moment of the trial",
}
_CURVES = (
    " by a permutation test on the largest t over their points {{@nichols2002}}, in which {} in "
    "every possible way, or in 9,999 random ways if there were more."
)
_METHODS = {
    "paired t": "Paired differences were tested over replicates with two-sided paired t tests.",
    "t of slopes": "For a trend over a sweep, each replicate gave a least-squares slope, and these "
    "were tested with a two-sided one-sample t test.",
    "robust t of a slope": "For a trend over a drawn setting, the scores were regressed "
    "on that setting alone. The slope was tested with a two-sided t test, with a "
    "heteroscedasticity-consistent (HC2) variance. Its degrees of freedom were the lower of Bell "
    "and McCaffrey's and Satterthwaite's for a spread that changes linearly with the setting.",
    "Welch t": "Unpaired differences were tested with Welch's two-sided t test {@welch1947}.",
    "sign-flip max t": "Paired curves were compared"
    + _CURVES.format("the signs of the difference curves were flipped"),
    "permutation max t": "Unpaired curves were compared" + _CURVES.format("they were reassigned"),
}


def analysis(findings: Sequence[Finding]) -> Iterator[Sentences]:
    for number, (_, own) in enumerate(groupby(findings, lambda x: id(x.hypothesis)), 1):
        yield _hypothesis(number, list(own))
    yield _methods([x for x in findings if x.observed])


def _hypothesis(number: int, findings: list[Finding]) -> Sentences:
    first, asked = findings[0], findings[0].hypothesis
    chosen = next((x.selection for x in findings if x.selection), None)
    values = dict(asked) | {"number": number, "contrast": first.question, "at": "the end"}
    values["measure"] = uncapitalised(measure_words(chosen)) if chosen else asked.measure
    if asked.at != "end":
        values["at"] = f"{written(asked.at)} {chosen.unit if chosen else ''}".strip()
    if cut := [x.observed for x in findings if x.observed and x.observed.is_cut_short]:
        ends = written(span(x.checkpoints[-1].item() for x in cut))
        values["at"] = f"the last checkpoint that all the runs had ({ends} {cut[0].unit})"
    values["apart"] = [x for x in first.given if len({y.given.get(x) for y in findings}) > 1]
    clauses = {
        "group": ", for the group {group:q}",
        "group_by": ", with the items grouped by {group_by:q}",
        "where": ", with these levels held: {where}",
        "pool": ", averaged over {pool:q}",
        "apart": ", separately for each level of {apart:q}",
        "margin": ", with an equivalence margin of ±{margin}",
    }
    wording = "Hypothesis {number}" + (", {name:q}," if asked.name else "")
    wording += " was exploratory, and" if first.exploratory else ""
    wording += {
        "compare": f" concerned the {'' if asked.paired else 'unpaired '}contrast {{contrast:q}}",
        "trend": " concerned the linear trend over {trend:q}",
        "best": " concerned the best level of {best:q}",
    }[asked.kind]
    wording += f" in {{measure}}{_OVER[asked.over]}"
    yield note(wording + "".join(x for key, x in clauses.items() if values[key]) + ".", **values)
    yield from dict.fromkeys(text for x in findings if x.choice for text in _choosing(x, x.choice))
    if lacking := [x.observed.lacking for x in findings if x.observed and x.observed.lacking]:
        yield note("We left out {count:#replicate} that had no value there.", count=span(lacking))
    if chosen and GUESSING in chosen.groups:
        yield "Chance was what guessing would have scored on the same items."
    if any(x.selection and x.selection.apart for x in findings):
        yield "Test-only and trainable speakers were taken apart."
    if untested := sum(not x.observed for x in findings):
        share = "It" if untested == len(findings) else f"Of its comparisons, {untested}"
        yield f"{share} could not be tested."


def _choosing(finding: Finding, choice: Choice) -> Iterator[str]:
    """Users' labels may hold braces, so these are text and no wordings."""
    early, late = (written(x, "#replicate").removeprefix("1 ") for x in choice.replicates)
    items = "development" if choice.on_dev else "test"
    first, other = (
        (f" in the first {early}", f" in the other {late}") if choice.replicates[1] else ("", "")
    )
    but = f", leaving aside “{choice.reference.label}”" if finding.hypothesis.against else ""
    yield (
        f"Of {len(choice.candidates)} conditions, we chose the one with the {choice.seek} mean on "
        f"the {items} items{first}{but}."
    )
    whom = f"“{choice.reference.label}”" if finding.hypothesis.against else "the runner-up"
    yield f"Its lead over {whom} was measured on the test items{other}."
    if choice.told_over:
        yield (
            f"It was also tested there against each further condition, over "
            f"{series(choice.told_over)}, with Holm's correction among those tests."
        )
    if reused := [x for x in finding.levels if x.choices > 1 and np.isfinite(x.difference.p)]:
        yield (
            f"The same {series([x.population for x in reused])} had served in the choice, so tests "
            f"and intervals over them had Bonferroni's correction for the {reused[0].choices} "
            "leads that it could have picked."
        )


def _methods(made: Sequence[Finding]) -> Sentences:
    methods = {x.method for x in made}
    yield from (note(text) for method, text in _METHODS.items() if method in methods)
    if any(x.curve and x.hypothesis.over == "timecourse" for x in made):
        yield (
            f"Where each side had at least {FEWEST_ITEMS} test items, a moment of a time course "
            "counted only if it also differed by a t test over them."
        )
    if any(BENT in x.cautions for x in made):
        yield f"A trend was called curved if a quadratic term had p < {BENT_BELOW} over replicates."
    if untested := sum(not x.method for x in made):
        yield (
            f"There was no test over replicates for {untested} of "
            f"{written(len(made), '#comparison')}, since there was only one replicate or the "
            "replicates did not vary."
        )
    if any(x.t_test and np.isfinite(x.t_test.effect[0]) for x in made):
        yield (
            "Effect sizes were Cohen's d over replicates, which for paired conditions divided by "
            "the standard deviation of the differences."
        )
    wider = [y.population for x in made for y in x.levels[1:] if np.isfinite(y.difference.p)]
    if wider:
        yield (
            f"To generalise further, we also treated {series([*dict.fromkeys(wider)])} as samples. "
            "Each such 95% interval was the widest of three: that of the level below, a t interval "
            "from a cluster-robust variance, and one from summed variance components with "
            "Satterthwaite's degrees of freedom. Its p value was the largest of the three."
        )
    if LISTS in wider:
        yield (
            "Where lists differed in their familiarisation, a difference was claimed only if it "
            "also held over test items."
        )
    levels = [level for x in made for level in x.levels]
    if any(np.isfinite(x.equivalence.p) for x in levels):
        yield note("Equivalence was tested with two one-sided tests {@schuirmann1987}.")
    if any(x.difference.widened or x.equivalence.widened for x in levels):
        yield (
            "Where a mean was near the end of its scale, intervals were widened on the side away "
            "from zero, as in a score test."
        )
    if any(x.difference.cut for x in levels):
        yield "Intervals were cut at the largest difference that the measure allowed."
    for late, family in groupby(made, lambda x: x.exploratory):
        tested = np.isfinite([[level.difference.p for level in x.levels] for x in family])
        if (size := tested.sum(axis=0).max()) > 1:
            yield note(
                f"The p values of the {size} {'exploratory ' if late else ''}comparisons were "
                "adjusted as one family by the method of {@holm1979:t}, separately for each kind "
                "of test; intervals were not adjusted."
            )
    if methods - {""} or wider:
        yield "The significance level was 5%."
