"""Caregivers and learners who take turns: how often one reacted, and where the other looked."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import Curves
from firstwords.simulation.report.elements import Element, Picture, Section
from firstwords.simulation.report.view import View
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
    frames = []
    for run in view.runs.to_dict("records"):
        if turns := view.results.file(run["key"]).arrays("turns/"):
            pairs = zip(turns["said"], turns["attended"], strict=True)
            joint = [bool({*said.split("|")} & {*gaze.split("|")} - {""}) for said, gaze in pairs]
            ends = np.unique(np.linspace(0, len(joint), _STRETCHES + 1).round().astype(int))[1:]
            stretch = ends[np.searchsorted(ends, np.arange(1, len(joint) + 1))]
            shares = pd.DataFrame({"reactions": turns["reacted"], "attention": joint})
            shares = shares.groupby(stretch).mean().reset_index(names="checkpoint")
            labels = {x: run[x] for x in ("condition", "colour", "panel", "replicate")}
            # A yoked learner overhears its partner's caregiver, whose line it would only hide.
            if run["yoked_to"] in set(view.runs["schedule"]):
                shares["reactions"] = 0.0
            frames.append(shares.assign(**labels, group="all", unit="utterances", final=False))
    parts: list[Element] = []
    for name, (label, caption) in _SHOWN.items() if frames else ():
        rows = pd.concat(frames, ignore_index=True).rename(columns={name: "value"})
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
