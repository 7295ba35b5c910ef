"""A paper's claim: a figure of our runs, with bounds within which its interval must lie."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.scenario.published import Claim, Reading
from firstwords.simulation.statistics.conditions import Comparison, Condition
from firstwords.simulation.statistics.inference import estimated
from firstwords.simulation.statistics.numbers import interval
from firstwords.simulation.statistics.observations import Cell, Curve, matched
from firstwords.simulation.statistics.selection import OVERALL, Saved, Selection
from firstwords.simulation.summaries.measures import with_intervals

HOLDS, FAILS, OPEN, ABSENT = "Holds", "Does not hold", "Undecided", "Not measured"


class Judged(NamedTuple):
    verdict: str
    figure: str = ""
    widened: bool = False


def judged(saved: Saved, claims: list[Claim], runs: list[RunRow]) -> list[Judged]:
    """In these runs, which are one learner's at one point."""
    for run in runs:  # run by run, so that each file is opened once
        for reading in (x for claim in claims for x in claim.readings):
            if reading.schedule == run["schedule"]:
                saved.measures(run["key"], reading.measure, True)
    return [_judged(saved, claim, runs) for claim in claims]


def _judged(saved: Saved, claim: Claim, runs: list[RunRow]) -> Judged:
    """A difference is a paired hypothesis."""
    read = [_read(saved, x, runs, side) for side, x in enumerate(claim.readings)]
    cells, quantities = [cell for cell, _ in read], [quantity for _, quantity in read]
    values = pd.DataFrame([{r: x[0].values[0] for r, x in y.curves.items()} for y in cells]).T
    if (values := values.dropna()).empty:
        return Judged(ABSENT)
    alike = len({(x.low, x.high) for x in quantities}) == 1
    if claim.minus and not claim.divided_by and np.isfinite(values.to_numpy()).all():
        asked, nothing = Hypothesis.model_construct(compare={}), Comparison([], {}, {}, [])
        scale = quantities[0] if alike else Quantity("")
        selection = Selection(saved, asked, nothing, "", scale, "", {}, [])
        estimate, test = estimated(matched(selection, np.zeros(0), cells, []))
        errors = [test.error] if test else []
        figures = estimate.value, *(estimate.interval(errors) if test else (np.nan, np.nan))
        widened = bool(test) and estimate.widens(errors)
        return Judged(verdict(claim, *figures), interval(*figures), widened)
    figure = values[0] - (values[1] if claim.minus else 0)
    figure /= values[len(cells) - 1].replace(0, np.nan) if claim.divided_by else 1
    rows = figure.dropna().rename("value").rename_axis("replicate").reset_index().assign(claim="")
    if rows.empty:
        return Judged(ABSENT)
    mean = with_intervals(rows, ["claim"], Quantity("") if cells[1:] else quantities[0]).iloc[0]
    return Judged(verdict(claim, mean["mean"], mean["low"], mean["high"]), mean["text"])


def verdict(claim: Claim, mean: float, low: float, high: float) -> str:
    """By the whole interval or, where there is none, by the mean."""
    if np.isnan(mean):  # a time that some replicates never reached
        return OPEN
    low, high = (mean, mean) if np.isnan(low) else (low, high)
    above = -np.inf if claim.above is None else claim.above
    below = np.inf if claim.below is None else claim.below
    if above < low and high < below:
        return HOLDS
    return FAILS if high <= above or low >= below else OPEN


def _read(saved: Saved, reading: Reading, runs: list[RunRow], side: int) -> tuple[Cell, Quantity]:
    record, curves = saved.results.record, {}
    probe = next((x["name"] for x in record.scenario.probes if x["kind"] == reading.probe), "")
    runs = [run for run in runs if run["schedule"] == reading.schedule]
    for run in runs:
        rows = saved.measures(run["key"], reading.measure, True)
        kept = (rows["probe"] == probe) & (rows["measure"] == reading.measure)
        if reading.through == 1:
            kept &= rows["final"]
        elif kept.any():
            off = np.abs(rows["checkpoint"] / rows["checkpoint"][kept].max() - reading.through)
            # A run that has no look near that point has no such figure.
            kept &= (off == off[kept].min()) & (off <= 0.1)
        kept &= (rows["group_by"] == reading.group_by) & np.isin(rows["group"], reading.group)
        if (kept := kept & ~np.isnan(rows["value"])).any():
            columns = ("checkpoint", "value", "utterances", "tokens")
            means = (rows[x][kept].mean(keepdims=True) for x in columns)
            curves[run["replicate"]] = [Curve(run, *means)]
    cell = Cell(Condition(reading.schedule, side, 1, None, [runs]), OVERALL, curves)
    return cell, record.quantity(probe, reading.measure)
