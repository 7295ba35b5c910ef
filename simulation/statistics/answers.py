"""Several findings set out together, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Sequence

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.statistics import phrases, verdict
from firstwords.simulation.statistics.cautions import cautions
from firstwords.simulation.statistics.families import Answer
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


def opening(answers: Sequence[Answer]) -> list[str]:
    """At most two sentences. Tests that were added afterwards count only if there are no others.

    With more than two comparisons, the first has its sentence, and the others are counted.
    """
    answers = [answer for answer in answers if not answer.exploratory] or answers
    first = next((answer for answer in answers if isinstance(answer, Finding)), None)
    if first is None:
        return ["The hypotheses could not be tested."] if answers else []
    others = [answer for answer in answers if answer is not first]
    if not others:
        return [verdict.answer(first)]
    if len(others) == 1 and isinstance(others[0], Finding):
        return [verdict.answer(first), verdict.answer(others[0])]
    tally = Counter(_TALLIES[outcome_of(answer)] for answer in others)
    if len(others) == 1:
        return [verdict.answer(first), "The other comparison could not be tested."]
    if len(tally) == 1:
        every = "Both" if len(others) == 2 else f"All {len(others):,}"
        return [verdict.answer(first), f"{every} other comparisons {next(iter(tally))}."]
    counts = series([f"{count:,} {what}" for what, count in tally.most_common()])
    return [verdict.answer(first), f"Of {written(len(others), '#other comparison')}, {counts}."]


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
