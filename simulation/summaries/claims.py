"""A paper's claim: a figure of our runs, with bounds within which its interval must lie."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.results.runfile import scores_of
from firstwords.simulation.scenario.published import Claim, Readout
from firstwords.simulation.statistics.inference import paired_test
from firstwords.simulation.statistics.numbers import interval
from firstwords.simulation.statistics.saved import Rows, Saved, take, where
from firstwords.simulation.summaries.measures import with_intervals

HOLDS = "Holds"
FAILS = "Does not hold"
OPEN = "Undecided"
ABSENT = "Not measured"
_NEAR = 0.1  # of a run's length: a look further than this from the point read does not count


class Judged(NamedTuple):
    verdict: str
    figure: str = ""
    widened: bool = False


def judged(saved: Saved, claims: list[Claim], runs: list[RunRow]) -> list[Judged]:
    """In these runs, which are one learner's at one point."""
    readings = [reading for claim in claims for reading in claim.readings]
    for run in runs:  # run by run, so that each file is opened once
        for reading in readings:
            if reading.schedule == run["schedule"]:
                saved.measures(run["key"], reading.measure, True)
    return [_judged(saved, claim, runs) for claim in claims]


def _judged(saved: Saved, claim: Claim, runs: list[RunRow]) -> Judged:
    record = saved.results.record
    columns = []
    quantities = []
    scores = []
    for reading in claim.readings:
        of_its_kind = [each for each in record.scenario.probes if each["kind"] == reading.probe]
        probe = of_its_kind[0]["name"] if of_its_kind else ""
        columns.append(_values(saved, reading, probe, runs))
        scores.append(_item_scores(saved, reading, probe, runs))
        quantities.append(record.quantity(probe, reading.measure))
    values = pd.DataFrame(columns).T.dropna()  # replicates x readings
    if values.empty:
        return Judged(ABSENT)
    if claim.minus and not claim.divided_by and np.isfinite(values.to_numpy()).all():
        return _of_a_difference(claim, values, quantities, float(np.mean(scores)))

    figure = values[0]
    if claim.minus:
        figure = figure - values[1]
    if claim.divided_by:
        figure = figure / values.iloc[:, -1].replace(0, np.nan)
    rows = figure.dropna().rename("value").rename_axis("replicate").reset_index().assign(claim="")
    if rows.empty:
        return Judged(ABSENT)
    quantity = quantities[0] if len(quantities) == 1 else Quantity("")
    mean = with_intervals(rows, ["claim"], quantity).iloc[0]
    return Judged(verdict(claim, mean["mean"], mean["low"], mean["high"]), mean["text"])


def _of_a_difference(
    claim: Claim, values: pd.DataFrame, quantities: list[Quantity], scores: float
) -> Judged:
    """It has the interval that a paired hypothesis would have over replicates."""
    first, second = quantities
    bounds = first.bounds if first.bounds == second.bounds else None
    test = paired_test(values[0].to_numpy(), values[1].to_numpy(), bounds, scores)
    figures = (values[0] - values[1]).mean(), test.low, test.high
    return Judged(verdict(claim, *figures), interval(*figures), test.is_widened)


def verdict(claim: Claim, mean: float, low: float, high: float) -> str:
    """By the whole interval or, where there is none, by the mean."""
    if math.isnan(mean):  # a time that some replicates never reached
        return OPEN
    if math.isnan(low):
        low = high = mean
    above = -math.inf if claim.above is None else claim.above
    below = math.inf if claim.below is None else claim.below
    if above < low and high < below:
        return HOLDS
    return FAILS if high <= above or low >= below else OPEN


def _values(saved: Saved, reading: Readout, probe: str, runs: list[RunRow]) -> dict[int, float]:
    """For each replicate that has one, the mean over the reading's groups."""
    values = {}
    for run in runs:
        if run["schedule"] != reading.schedule:
            continue
        rows = saved.measures(run["key"], reading.measure, True)
        rows = _at_its_point(where(rows, probe=probe, measure=reading.measure), reading)
        is_read = (rows["group_by"] == reading.group_by) & np.isin(rows["group"], reading.group)
        read = rows["value"][is_read & ~np.isnan(rows["value"])]
        if len(read):
            values[run["replicate"]] = read.mean()
    return values


def _item_scores(saved: Saved, reading: Readout, probe: str, runs: list[RunRow]) -> float:
    """How many a reading is the mean of, over all replicates. Infinite, if that is unknown."""
    own = [run for run in runs if run["schedule"] == reading.schedule]
    stored = saved.items(own[0]["key"], probe) if own else {}
    count = 0
    for group in np.atleast_1d(reading.group):
        if scores := scores_of(stored, reading.measure, reading.group_by, group):
            count += np.isfinite(scores.values[-1]).sum()
    return count * len(own) or math.inf


def _at_its_point(rows: Rows, reading: Readout) -> Rows:
    if reading.through == 1 or not len(rows["checkpoint"]):
        return take(rows, rows["final"])
    distance = np.abs(rows["checkpoint"] / rows["checkpoint"].max() - reading.through)
    return take(rows, (distance == distance.min()) & (distance <= _NEAR))
