"""Several findings set out together, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Sequence

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.statistics import phrases, verdict
from firstwords.simulation.statistics.cautions import cautions
from firstwords.simulation.statistics.families import Answer, findings_among
from firstwords.simulation.statistics.finding import Finding, Outcome

_TALLIES = {
    Outcome.HIGHER: "found an effect",
    Outcome.LOWER: "found an effect",
    Outcome.CROSSING: "found an effect",
    Outcome.SLIGHT: "found an effect within the margin",
    Outcome.ALIKE: "showed equivalence",
    Outcome.OPEN: "left the question open",
    Outcome.NO_TEST: "could not be tested",
}
_OVER = {"point": "", "timecourse": ", time course"}


def quoted(answers: Sequence[Answer]) -> list[Finding]:
    """Those that have a sentence in the opening: both of two findings, or else the first."""
    answers = _for_the_opening(answers)
    findings = findings_among(answers)
    return findings if len(answers) == 2 else findings[:1]


def _for_the_opening(answers: Sequence[Answer]) -> Sequence[Answer]:
    """Tests that were added afterwards count only if there are no others."""
    return [answer for answer in answers if not answer.exploratory] or answers


def opening(answers: Sequence[Answer]) -> list[str]:
    """At most two sentences: those of the `quoted` findings, and then a count of any others."""
    findings = quoted(answers)
    if not findings:
        return ["The hypotheses could not be tested."] if answers else []
    sentences = [verdict.answer(finding) for finding in findings]
    said = set(map(id, findings))
    others = [answer for answer in _for_the_opening(answers) if id(answer) not in said]
    return [*sentences, _counted(others)] if others else sentences


def _counted(others: Sequence[Answer]) -> str:
    tally = Counter(_TALLIES[outcome_of(answer)] for answer in others)
    if len(others) == 1:
        return "The other comparison could not be tested."
    if len(tally) == 1:
        every = "Both" if len(others) == 2 else f"All {len(others):,}"
        return f"{every} other comparisons {next(iter(tally))}."
    counts = series([f"{count:,} {what}" for what, count in tally.most_common()])
    return f"Of {written(len(others), '#other comparison')}, {counts}."


def outcome_of(answer: Answer) -> Outcome:
    return answer.outcome if isinstance(answer, Finding) else Outcome.NO_TEST


def sentence(answer: Answer) -> str:
    if isinstance(answer, Finding):
        return verdict.verdict(answer)
    where = f" with {given(answer)}" if given(answer) else ""
    return f"Not tested{where}: {answer.reason}"


def heading(answer: Answer) -> str:
    """Its name or, if it has none, what it asks, and when."""
    hypothesis = answer.hypothesis
    if hypothesis.name or not answer.selection:
        return hypothesis.title
    when = _OVER.get(hypothesis.over, f", {hypothesis.over}")
    if hypothesis.at != "end":
        relation = "at" if hypothesis.at_one_checkpoint else "up to"
        when += f" {relation} {checkpoint_text(hypothesis.at)} {answer.selection.unit}"
    question = hypothesis.asking(phrases.factor_names(answer.selection))
    return f"{phrases.measure(answer.selection)}{when}: {question}"


def given(answer: Answer) -> str:
    """Which of its hypothesis's comparisons it is."""
    parts = []
    if answer.comparison and answer.comparison.given:
        parts.append(phrases.given(answer.comparison.given, phrases.factor_names(answer.selection)))
    if answer.selection and answer.selection.apart:
        parts.append(f"{answer.selection.parts[0]} speakers")
    return ", ".join(parts)


def shared_cautions(answers: Sequence[Answer]) -> tuple[list[list[str]], list[str]]:
    """Each answer's own cautions, and then those that hold for every one of several findings."""
    each = [cautions(answer) if isinstance(answer, Finding) else [] for answer in answers]
    of_findings = [
        own for own, answer in zip(each, answers, strict=True) if isinstance(answer, Finding)
    ]
    shared = []
    if len(of_findings) > 1:
        shared = [text for text in of_findings[0] if all(text in own for own in of_findings)]
    return [[text for text in own if text not in shared] for own in each], shared
