"""The one or two short sentences that answer a study's question."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.results import Results
from firstwords.simulation.report import gains, scorecard
from firstwords.simulation.report.probe_view import SAME_CHANCE, SavedProbe
from firstwords.simulation.report.published import studies
from firstwords.simulation.report.synthetic import on_synthetic_data, with_its_data
from firstwords.simulation.report.view import View
from firstwords.simulation.results.displays import GainQuestion
from firstwords.simulation.results.quantity import uncapitalised
from firstwords.simulation.statistics import answers
from firstwords.simulation.statistics.families import declared_answers, flattened
from firstwords.simulation.statistics.numbers import number
from firstwords.simulation.summaries import gaze_fit, ranking

_MOST_NAMED = 3  # conditions in one sentence


def opening(stored: Results | Fit) -> str:
    if isinstance(stored, Fit):
        conclusion = (gaze_fit if stored.record.is_of_looks else ranking).conclusion(stored)
        return on_synthetic_data(conclusion) if stored.record.synthetic else conclusion
    view = View.of(stored)
    of_kinds = [
        _as_one(scorecard.openings(view)),
        _as_one(studies.openings(view)),
        answers.opening(flattened(declared_answers(stored))),
        _as_one(_of_probes(view)),
    ]
    return " ".join(_as_one(of_kinds) or _final_figures(view))


def _as_one(of_kinds: Iterable[list[str]]) -> list[str]:
    """At most two sentences. The first sentence of any answer can stand alone."""
    given = [answer for answer in of_kinds if answer]
    if len(given) == 1:
        return given[0][:2]
    return [answer[0] for answer in given[:2]]


def _of_probes(view: View) -> Iterator[list[str]]:
    for options in view.record.scenario.probes:
        _, shows = view.record.section(options["name"])
        for display in shows:
            if isinstance(display, GainQuestion):
                yield gains.opening(display, SavedProbe(view, options["name"]))


def _final_figures(view: View) -> list[str]:
    """With nothing to test, those of the first headline measure, or else of the first measure."""
    measured = []
    for options in view.record.scenario.probes:
        probe = SavedProbe(view, options["name"])
        measured += [(probe, measure) for measure in view.measures.of_probe(probe.name)]
    with_headline = [(probe, name) for probe, name in measured if probe.quantity(name).headline]
    for probe, measure in [*with_headline, *measured]:
        if sentences := _of_measure(probe, measure):
            return with_its_data(sentences, view.record, [probe.name])
    return ["The probes gave no overall figure, so this study has no short answer."]


def _of_measure(probe: SavedProbe, measure: str) -> list[str]:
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
        figures = f"was {series(_each_figure(summary, group_by))}"
    else:
        lowest = number(summary["mean"].min())
        highest = number(summary["mean"].max())
        cases = f"{len(summary)} cases" if complete else f"the {len(summary)} cases that have one"
        figures = f"ranged from {lowest} to {highest} over {cases}"
    chance = probe.chance(measure, summary, group_by)
    if np.ptp(chance) < SAME_CHANCE:
        figures += f", where chance is {number(chance.mean())}"
    sentences = [f"{when}, {label} {figures}."]
    if len(summary) > 1:
        sentences.append("The scenario has no hypothesis, so no difference is tested.")
    return sentences


def _each_figure(summary: pd.DataFrame, group_by: str) -> list[str]:
    """As in `0.900 for mixed on nouns`."""
    figures = []
    for row in summary.to_dict("records"):
        part = row.get("part") if group_by == "all" else row["group"]
        figure = f"{number(row['mean'])} for {row['condition']}"
        figures.append(f"{figure} on {part}" if part else figure)
    return figures
