"""The one or two short sentences that answer a study's question."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.results import Results
from firstwords.simulation.report import fit, gains, hypotheses, scorecard
from firstwords.simulation.report.elements import Remark, about
from firstwords.simulation.report.probe_view import SAME_CHANCE, ProbeView
from firstwords.simulation.report.published import studies
from firstwords.simulation.report.synthetic import with_its_data
from firstwords.simulation.report.view import View
from firstwords.simulation.results.displays import GainQuestion
from firstwords.simulation.results.quantity import Quantity, uncapitalised
from firstwords.simulation.statistics.numbers import number
from firstwords.simulation.summaries.measures import mean_text

_MOST_NAMED = 3  # conditions in one sentence


def opening(stored: Results | Fit) -> str:
    return " ".join(sentence.text for sentence in opening_sentences(stored))


def opening_sentences(stored: Results | Fit) -> list[Remark]:
    """Each has the topic of the figure that shows it."""
    if isinstance(stored, Fit):
        return [Remark(fit.answer(stored), topic=fit.RANKING)]
    view = View.of(stored)
    of_kinds = [
        _as_one(scorecard.openings(view)),
        _as_one(studies.openings(view)),
        hypotheses.opening(view),
        _as_one(_of_probes(view)),
    ]
    return _as_one(of_kinds) or _final_figures(view)


def _as_one(of_kinds: Iterable[list[Remark]]) -> list[Remark]:
    """At most two sentences. The first sentence of any answer can stand alone."""
    given = [answer for answer in of_kinds if answer]
    if len(given) == 1:
        return given[0][:2]
    return [answer[0] for answer in given[:2]]


def _of_probes(view: View) -> Iterator[list[Remark]]:
    for options in view.record.scenario.probes:
        _, shows = view.record.section(options["name"])
        for display in shows:
            if isinstance(display, GainQuestion):
                probe = ProbeView(view, options["name"])
                yield about(probe.topic(display.measure), gains.opening(display, probe))


def _final_figures(view: View) -> list[Remark]:
    """With nothing to test, those of the first headline measure, or else of the first measure."""
    measured = []
    for options in view.record.scenario.probes:
        probe = ProbeView(view, options["name"])
        measured += [(probe, measure) for measure in view.measures.of_probe(probe.name)]
    with_headline = [(probe, name) for probe, name in measured if probe.quantity(name).headline]
    for probe, measure in [*with_headline, *measured]:
        if sentences := _of_measure(probe, measure):
            first, *others = with_its_data(sentences, view.record, [probe.name])
            return [Remark(first, topic=probe.topic(measure)), *map(Remark, others)]
    return [Remark("The probes gave no overall figure, so this study has no short answer.")]


def _of_measure(probe: ProbeView, measure: str) -> list[str]:
    quantity = probe.quantity(measure)
    group_by = quantity.headline or "all"
    if group_by == "all":
        summary = probe.overall(measure, final=True)
    else:
        summary = probe.summary(measure, group_by, final=True)
    if summary.empty or summary["mean"].isna().all():
        return []
    complete = summary["mean"].notna().all()
    summary = summary.dropna(subset="mean")

    when = "Over all ages" if quantity.sums_up else "At the end"
    label = uncapitalised(quantity.label)
    if len(summary) <= _MOST_NAMED:
        figures = f"was {series(_each_figure(summary, group_by, quantity))}"
    else:
        lowest = mean_text(summary["mean"].min(), quantity)
        highest = mean_text(summary["mean"].max(), quantity)
        cases = f"{len(summary)} cases" if complete else f"the {len(summary)} cases that have one"
        figures = f"ranged from {lowest} to {highest} over {cases}"
    chance = probe.chance(measure, summary, group_by)
    if np.ptp(chance) < SAME_CHANCE:
        figures += f", where chance is {number(chance.mean())}"
    sentences = [f"{when}, {label} {figures}."]
    if len(summary) > 1:
        sentences.append("The scenario has no hypothesis, so no difference is tested.")
    return sentences


def _each_figure(summary: pd.DataFrame, group_by: str, quantity: Quantity) -> list[str]:
    """As in `0.900 for mixed on nouns`."""
    figures = []
    for row in summary.to_dict("records"):
        part = row.get("part") if group_by == "all" else row["group"]
        figure = f"{mean_text(row['mean'], quantity)} for {row['condition']}"
        figures.append(f"{figure} on {part}" if part else figure)
    return figures
