"""Caregivers and learners who take turns: how often one reacted, and where the other looked."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.methods.caregivers import what_caregivers_did
from firstwords.simulation.report.charts import evenly
from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.elements import Picture, Remark, Section
from firstwords.simulation.report.synthetic import stamp_of
from firstwords.simulation.report.view import CONDITION, Arrays, View
from firstwords.simulation.results.quantity import Quantity

_STRETCHES = 8  # of a run, for each of which a share is given


def caregivers(view: View) -> Section:
    """The verdicts name schedules, and mean little without this."""
    title = "What the caregivers did"
    said = " ".join(map(str, what_caregivers_did(view.record)))
    if not said:
        return Section(title)
    remark = Remark(said, heading=title)
    first, *others = [point.scenario.schedules for point in view.record.points]
    if any(schedules != first for schedules in others):
        remark.small_print = "This is at the first point of the sweep."
    return Section(title, answers=[remark])


def section(view: View) -> Section:
    title = "Caregiver and learner"
    labels = [*CONDITION, "replicate"]
    frames = list(view.results.stacked(partial(_shares, view), view.runs, labels))
    if not frames:
        return Section(title)
    shares = pd.concat(frames, ignore_index=True)
    pictures: list[Picture] = []
    # A caregiver who never reacts, or a learner who always attends, would be a flat line.
    reacting = shares[shares.groupby("condition")["reactions"].transform("any")]
    pictures += _picture(
        view,
        reacting,
        "reactions",
        label="Share of turns off the script",
        caption="How often the caregiver left the script",
    )
    if (shares["attention"] < 1).any():
        pictures += _picture(
            view,
            shares,
            "attention",
            label="Share of turns with joint attention",
            caption="How often the learner attended to a thing that the caregiver named",
        )
    return Section(title, pictures, stamp=stamp_of(view.record, probes=[]))


def _shares(view: View, run: RunRow) -> Iterator[Arrays]:
    """Of the turns in each stretch of a run, if it took turns."""
    turns = view.arrays(run, "turns/")
    if not turns:
        return
    joint = []
    for said, attended in zip(turns["said"].tolist(), turns["attended"].tolist(), strict=True):
        in_common = set(said.split("|")) & set(attended.split("|"))
        joint.append(bool(in_common - {""}))
    # A yoked learner overhears its partner's caregiver, whose line it would only hide.
    overhears = (view.runs["schedule"] == run["yoked_to"]).any() if run["yoked_to"] else False
    reacted = turns["reacted"] & (not overhears)
    edges = evenly(len(joint) + 1, _STRETCHES + 1)
    counts = np.add.reduceat(np.array([reacted, joint], int), edges[:-1], axis=1)
    reactions, attention = counts / np.diff(edges)
    yield {"reactions": reactions, "attention": attention, "checkpoint": edges[1:]}


def _picture(
    view: View, shares: pd.DataFrame, column: str, *, label: str, caption: str
) -> Iterator[Picture]:
    quantity = Quantity(label, 0, 1)
    rows = shares.assign(value=shares[column], group="all", unit="utterances", final=False)
    summary = view.measures.summarised(rows, quantity)
    if len(summary):
        yield Picture(
            f"turns-{column}",
            f"{caption}, in the turns since the point before.",
            Curves({"": summary}, quantity, view.colours),
            basis=view.measures.over_replicates,
        )
