"""The one or two sentences that answer a scenario's question."""

import numpy as np

from firstwords.encoders.basics.notes import series
from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.record import FitRecord, RunRecord
from firstwords.simulation.folders.results import Results
from firstwords.simulation.report import child, published, scorecard
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import sentence, uncapitalised
from firstwords.simulation.statistics import answers
from firstwords.simulation.statistics.contrast import declared_findings
from firstwords.simulation.statistics.numbers import interval
from firstwords.simulation.statistics.remarks import corpus_line
from firstwords.simulation.summaries import ranking

_MOST_NAMED = 4


def stamp_of(record: RunRecord | FitRecord) -> str:
    """The name of the data, if they are synthetic."""
    if isinstance(record, FitRecord):
        return record.source if record.synthetic else ""
    synthetic = record.has_synthetic_stimuli or any(x.synthetic for x in record.corpora.values())
    return corpus_line(record) if synthetic else ""


def opening(stored: Results | Fit) -> str:
    first, *rest = (
        [uncapitalised(ranking.conclusion(stored))[:-1]]
        if isinstance(stored, Fit)
        else _clauses(stored)
    )
    # It is what gets quoted, so it must say this itself.
    start = "on synthetic data, " if stamp_of(stored.record) else ""
    return " ".join(map(sentence, [start + first, *rest]))


def _clauses(results: Results) -> list[str]:
    """A study asks how it stands beside published ones, what its hypotheses ask, or what its probes
    do. If it asks in two of these ways, each has a sentence."""
    view = View.of(results)
    asked = (
        scorecard.gist(view),
        published.gist(view),
        answers.gist(declared_findings(results)),
        child.gist(view),
    )
    first, *others = [x for x in asked if x] or [_at_the_end(view)]
    return ["; ".join(first), "; ".join(others[0])] if others else first[:2]


def _at_the_end(view: View) -> list[str]:
    """With nothing to test, the final figures of the first measure."""
    measured = [
        (x["name"], y) for x in view.record.scenario.probes for y in view.measures_of(x["name"])
    ]
    for probe, measure in sorted(measured, key=lambda x: not view.quantity(*x).headline):
        quantity = view.quantity(probe, measure)
        group_by = quantity.headline or "all"
        rows = (
            view.overall(probe, measure)
            if group_by == "all"
            else view.summary(probe, measure, group_by)
        )
        if rows.empty or (rows := rows[rows["final"]].dropna(subset="mean")).empty:
            continue
        if group_by != "all":
            rows = rows.assign(part=rows["group"])
        names = rows["condition"] + (" on " + rows["part"] if "part" in rows else "")
        named = [
            f"{interval(x, x, x)} for {name}" for x, name in zip(rows["mean"], names, strict=True)
        ]
        said = f"was {series(named)}"
        if len(rows) > _MOST_NAMED:
            order = np.argsort(rows["mean"].to_numpy(), kind="stable")
            low, high = (interval(*[rows["mean"].iloc[i]] * 3) for i in order[[0, -1]])
            said = f"ranged from {low} to {high} over {len(rows)} cases"
        chance = view.chance(probe, measure, rows.assign(group_by=group_by))
        said += f", where chance is {chance.mean():.3f}" if np.ptp(chance) < 0.005 else ""
        untested = (
            ["the scenario has no hypothesis, so no difference is tested"] if named[1:] else []
        )
        when = "over all ages" if quantity.sums_up else "at the end"
        return [f"{uncapitalised(quantity.label)} {when} {said}", *untested]
    return ["the probes gave no overall figure, so this study has no short answer"]
