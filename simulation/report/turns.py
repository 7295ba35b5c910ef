"""Caregivers and learners who take turns: how often one reacted, and where the other looked."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.methods.schedules import what_caregivers_did
from firstwords.simulation.report.charts import Curves
from firstwords.simulation.report.elements import Element, Picture, Remark, Section
from firstwords.simulation.report.view import LABELS, View
from firstwords.simulation.results.quantity import Quantity

_STRETCHES = 8
_SHOWN = {
    "reactions": ("Share of turns off the script", "How often the caregiver left the script"),
    "attention": (
        "Share of turns with joint attention",
        "How often the learner attended to a thing that the caregiver named",
    ),
}


def sections(view: View) -> Iterator[Section]:
    schedules = set(view.runs["schedule"])

    def shares(run: RunRow) -> Iterator[dict[str, np.ndarray]]:
        if turns := view.results.file(run["key"]).arrays("turns/"):
            pairs = zip(turns["said"].tolist(), turns["attended"].tolist(), strict=True)
            joint = [bool({*said.split("|")} & {*gaze.split("|")} - {""}) for said, gaze in pairs]
            edges = np.unique(np.linspace(0, len(joint), _STRETCHES + 1).round().astype(int))
            # A yoked learner overhears its partner's caregiver, whose line it would only hide.
            reacted = turns["reacted"] & (run["yoked_to"] not in schedules)
            counts = np.add.reduceat(np.array([reacted, joint], int), edges[:-1], axis=1)
            yield dict(zip(_SHOWN, counts / np.diff(edges), strict=True)) | {
                "checkpoint": edges[1:]
            }

    frames = list(view.results.stacked(shares, view.runs, LABELS))
    parts: list[Element] = []
    for name, (label, caption) in _SHOWN.items() if frames else ():
        rows = pd.concat(frames, ignore_index=True).rename(columns={name: "value"})
        rows = rows.assign(group="all", unit="utterances", final=False)
        # A caregiver who never reacts, or a learner who always attends, would be a flat line.
        if name == "reactions":
            rows = rows[rows.groupby("condition")["value"].transform("any")]
        quantity = Quantity(label, 0, 1)
        if (name == "reactions" or rows["value"].lt(1).any()) and len(
            means := view.summarised(rows, quantity)
        ):
            parts.append(
                Picture(
                    f"turns-{name}",
                    f"{caption}, in the turns since the point before. {view.over_replicates}",
                    Curves({"": means}, quantity, view.colours),
                )
            )
    yield Section("Caregiver and learner", parts)


def caregivers(view: View) -> Iterator[Section]:
    """The verdicts name schedules, and mean little without this."""
    said = [str(x) for x in what_caregivers_did(view.record)]
    if said:
        swept = len({repr(x.scenario.schedules) for x in view.record.points}) > 1
        first = "This is at the first point of the sweep." if swept else ""
        title = "What the caregivers did"
        yield Section(title, answers=[Remark(" ".join(said), title, first)])
