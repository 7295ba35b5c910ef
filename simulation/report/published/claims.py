"""Which of a paper's claims hold in our runs."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from firstwords.encoders.basics.notes import series, written
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.elements import Element, Grid, Remark, Topic
from firstwords.simulation.report.published.likeness import conditions_with
from firstwords.simulation.report.synthetic import with_its_data
from firstwords.simulation.report.view import View
from firstwords.simulation.scenario.published import Claim, Study
from firstwords.simulation.statistics.saved import Saved
from firstwords.simulation.summaries.claims import ABSENT, FAILS, HOLDS, OPEN, Judged, judged

Judgements = dict[str, list[Judged]]  # of each claim, for each learner and level of the sweep


def judgements_of(view: View, study: Study) -> Judgements:
    """For those of our runs that repeat the study, and in which any claim was measured."""
    if not study.claims:
        return {}
    conditions = conditions_with(view, study.when, view.record.scenario.probes[0]["name"])
    runs: dict[str, list[RunRow]] = {}
    for run in view.runs[view.runs["condition"].isin(conditions)].to_dict("records"):
        model = view.label(run, ["learner", *view.results.settings])
        runs.setdefault(model, []).append(run)
    saved = Saved(view.results)
    found = {model: judged(saved, study.claims, of_model) for model, of_model in runs.items()}
    return {model: verdicts for model, verdicts in found.items() if _count_measured(verdicts)}


def _count(verdicts: Sequence[Judged], verdict: str) -> int:
    return sum(each.verdict == verdict for each in verdicts)


def _count_measured(verdicts: Sequence[Judged]) -> int:
    return len(verdicts) - _count(verdicts, ABSENT)


def _measured(study: Study, judgements: Judgements) -> list[Claim]:
    """The claims that were, for any learner."""
    by_claim = zip(study.claims, *judgements.values(), strict=True)
    return [claim for claim, *verdicts in by_claim if _count_measured(verdicts)]


def _schedules(claim: Claim) -> list[str]:
    return list(dict.fromkeys(reading.schedule for reading in claim.readings))


def _on_one_schedule(study: Study, judgements: Judgements) -> str:
    """A clause, if most claims say nothing of the other schedules."""
    measured = _measured(study, judgements)
    alone = Counter(claim.of.schedule for claim in measured if len(_schedules(claim)) == 1)
    for schedule, count in alone.most_common(1):
        if 2 * count > len(measured):
            verb = "was" if count == 1 else "were"
            return f"{count} {verb} judged on the {schedule} schedule alone"
    return ""


def topic(study: Study) -> Topic:
    return "claims", study.title


def opening(view: View, study: Study, judgements: Judgements) -> list[str]:
    tallies = []
    for model, verdicts in judgements.items():
        tallies.append(f"{_count(verdicts, HOLDS)} of {_count_measured(verdicts)} held for {model}")
    answer = f"Of the measured claims of {study.who}, {series(tallies, most=3)}"
    if len(judgements) == 1:
        (verdicts,) = judgements.values()
        answer += f" and {_count(verdicts, FAILS)} failed"
    if alone := _on_one_schedule(study, judgements):
        answer += f" ({alone})"

    # A claim names a kind of probe, and is read from the first probe of that kind.
    first_of_kind: dict[str, str] = {}
    for options in view.record.scenario.probes:
        first_of_kind.setdefault(options["kind"], options["name"])
    claims = _measured(study, judgements)
    probes = [first_of_kind[reading.probe] for claim in claims for reading in claim.readings]
    return with_its_data([f"{answer}."], view.record, probes)


def conclusions(study: Study, judgements: Judgements) -> Iterator[str]:
    for model, verdicts in judgements.items():
        yield (
            f"For {model}, of the {written(_count_measured(verdicts), '#claim')} measured, "
            f"{_count(verdicts, HOLDS)} held, {_count(verdicts, FAILS)} did not, and "
            f"{_count(verdicts, OPEN)} stayed undecided."
        )
    if alone := _on_one_schedule(study, judgements):
        yield f"Of the claims, {alone}, and may not hold under another."


def parts(view: View, study: Study, judgements: Judgements) -> Iterator[Element]:
    if view.record.scenario.replicates == 1:
        yield Remark("With one replicate, each verdict rests on one figure, and may not repeat.")
    else:
        yield Remark(
            "A claim holds if the whole 95% interval over replicates meets its rule, and does not "
            "if none of it does. A difference has the interval that a hypothesis would give it, "
            "which is widened where a mean is near the end of its scale."
        )
    rows = []
    for claim, *verdicts in zip(study.claims, *judgements.values(), strict=True):
        about = [claim.claim, claim.figure, series(_schedules(claim)), _rule(claim)]
        rows.append([*about, *map(_cell, verdicts)])
    columns = ["claim", "our figure", "judged on", "holds if", *judgements]
    caption = f"The claims of {study.who}. {view.measures.over_replicates}"
    yield Grid(caption, pd.DataFrame(rows, columns=columns), topics=[topic(study)])


def _rule(claim: Claim) -> str:
    bounds = {"above": claim.above, "below": claim.below}
    given = [f"{side} {written(bound)}" for side, bound in bounds.items() if bound is not None]
    return " and ".join(given)


def _cell(judgement: Judged) -> str:
    if not judgement.figure:
        return judgement.verdict
    figure = judgement.figure.replace(" ", "\N{NO-BREAK SPACE}")
    if judgement.widened:
        figure += ", widened"
    return f"{judgement.verdict}: {figure}"
