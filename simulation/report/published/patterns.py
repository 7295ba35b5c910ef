"""Our means beside published ones on another scale. The `rows` are those of `matched`."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import series
from firstwords.simulation.report.charts import MARKERS, Entries, chance_lines, ink, legend, panels
from firstwords.simulation.report.elements import (
    Grid,
    Picture,
)
from firstwords.simulation.report.probe_view import ProbeView, side_by_side
from firstwords.simulation.scenario.published import Study
from firstwords.simulation.statistics.numbers import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def opening(study: Study, rows: pd.DataFrame) -> list[str]:
    return next(_orders(study, rows), [])


def conclusions(study: Study, rows: pd.DataFrame) -> list[str]:
    """Paragraphs."""
    caution = (
        "Our order is that of the means, and is not tested. The scales differ, so no learner can "
        "be called nearer than that."
    )
    return [" ".join([*sentences, caution]) for sentences in _orders(study, rows)]


def _orders(study: Study, rows: pd.DataFrame) -> Iterator[list[str]]:
    """For each published group, the learners that put the cases in its order, and that order."""
    for who, of_group in rows.groupby("who", sort=False):
        theirs = of_group.groupby("case")["theirs"].mean().sort_values(ascending=False)
        if theirs.nunique() < 2:
            continue
        ours = of_group.pivot_table("mean", "model", "case", sort=False)[theirs.index]
        same_steps = np.sign(np.diff(ours)) == np.sign(np.diff(theirs))
        agreeing = list(ours.index[same_steps.all(axis=1)])
        whose = study.who if who == study.who else f"{study.who} ({who})"
        if agreeing:
            answer = f"The means of {series(agreeing)} have the same order as those of {whose}."
        else:
            answer = f"No learner's means have the same order as those of {whose}."
        order = ", then ".join(f"'{case}' ({number(value, 2)})" for case, value in theirs.items())
        yield [answer, f"That order is {order}."]


def _ours(study: Study, probe: ProbeView, rows: pd.DataFrame) -> pd.DataFrame:
    """All our groups of the same kind as the published ones."""
    summaries = []
    for group_by in rows["group_by"].unique():
        summary = probe.summary(study.measure, group_by, final=True)
        summaries.append(summary.assign(chance=probe.chance(study.measure, summary, group_by)))
    ours = pd.concat(summaries)
    ours = ours[ours["condition"].isin(rows["condition"])].reset_index(drop=True)
    cases = dict(zip(rows["group"], rows["case"], strict=True))
    ours["case"] = [cases.get(group, group) for group in ours["group"]]
    return ours


def _theirs(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop_duplicates(["case", "who", "theirs"])


def picture(study: Study, probe: ProbeView, rows: pd.DataFrame) -> Picture:
    label = probe.quantity(study.measure).label
    return probe.picture_of_means(
        study.who,
        f"Learners (probe {probe.name}) beside {study.who}. The scales differ, so compare the "
        "patterns.",
        _Patterns(study, label, _ours(study, probe, rows), _theirs(rows), probe.colours),
    )


def tables(study: Study, probe: ProbeView, rows: pd.DataFrame) -> Iterator[Grid]:
    by_case = dict(iter(_ours(study, probe, rows).groupby("case", sort=False)))
    caption = f"{probe.quantity(study.measure).label} at the end. {probe.over_replicates}"
    yield Grid(caption, side_by_side(by_case))
    theirs = _theirs(rows)
    table = theirs[["who", "case"]].assign(value=[number(value, 2) for value in theirs["theirs"]])
    yield Grid(f"{study.scale}, of {study.who}.", table)


@dataclass
class _Patterns:
    study: Study
    label: str
    ours: pd.DataFrame
    theirs: pd.DataFrame
    colours: Mapping[str, str]

    def plotted(self) -> pd.DataFrame:
        ours = self.ours.rename(columns={"condition": "who", "mean": "value"})
        theirs = self.theirs[["who", "case"]].assign(value=self.theirs["theirs"])
        rows = pd.concat([ours.assign(scale=self.label), theirs.assign(scale=self.study.scale)])
        return rows[["scale", "who", "case", "value", "low", "high", "chance"]]

    def __call__(self, figure: "Figure") -> None:
        places = {case: place for place, case in enumerate(self.ours["case"].unique())}
        titles = ["Learners", f"Published: {self.study.who}"]
        left, right = panels(figure, titles, (max(4.2, len(places)), 3), sharex=True)

        conditions: Entries = {}
        for index, (condition, line) in enumerate(self.ours.groupby("condition", sort=False)):
            across = line["case"].map(places) + 0.05 * index - 0.05
            colour = self.colours[line["colour"].iloc[0]]
            left.vlines(across, line["low"], line["high"], color=colour)
            (conditions[str(condition)],) = left.plot(
                across, line["mean"], "o-", color=colour, ms=4
            )
        styles = chance_lines(left, self.ours["chance"])
        left.set_ylabel(self.label)

        for index, (who, points) in enumerate(self.theirs.groupby("who", sort=False)):
            marker = MARKERS[index % len(MARKERS)]
            face = "none" if index % 2 else None
            across = points["case"].map(places)
            (styles[str(who)],) = right.plot(
                across, points["theirs"], marker, color=ink(), mfc=face
            )
        right.set(ylabel=self.study.scale, xlim=(-0.4, len(places) - 0.6))
        right.set_xticks(range(len(places)), [textwrap.fill(case, 12) for case in places])
        legend(figure, conditions, styles)
