"""Simulated infants' looks beside real children's: the shifts from the first look."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords import scenarios
from firstwords.agents.infants import looks as coding
from firstwords.simulation.report.charts import Entries, ink, legend, legend_entry
from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.elements import Element, Grid, Picture
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.probes.visits import CSV_NAMES, first_panels, visit_panels
from firstwords.simulation.results.quantity import checkpoint_text, time_label
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.numbers import interval, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REAL = "real children, with known words"
OF_PEEKBANK = (
    "The real children are those of the nearest age in eight studies from Peekbank (Zettersten and "
    "colleagues, and each study's authors), who saw two pictures. The defaults were fitted to them."
)
_STARTS = {"left_distractor": coding.DISTRACTOR, "left_target": coding.TARGET}
_DASHES = {"left_distractor": "-", "left_target": "--"}
_VISIT = ["condition", "unit", "checkpoint", "months"]


@cache
def _peekbank() -> pd.DataFrame:
    return pd.read_csv(scenarios.FOLDER / "published" / "peekbank.csv")


def real_children(months: float) -> pd.DataFrame:
    """The curves of those who are nearest to this age."""
    rows = _peekbank()
    distance = np.abs(np.log(rows["months"] / months))
    return rows[distance == distance.min()]


def parts(probe: ProbeView, rows: pd.DataFrame, colours: dict[str, str]) -> Iterator[Element]:
    """`rows` has the infants' scores, with the `months` of each visit."""
    visits = first_panels(probe, rows)[_VISIT].drop_duplicates()
    curves = pd.DataFrame(_curves(probe, visits))
    if len(curves):
        yield Picture(
            f"{probe.name}-shifts",
            "The share of usable trials on which the infant has left the picture at which it was "
            f"looking when the word began. {OF_PEEKBANK}",
            _Shifts(curves.explode(["time", "share"]).infer_objects(), colours),
            basis=probe.measures.pooled,
        )
    times = probe.rows("reaction_time").query("group_by == 'condition'").merge(visits)
    if len(times):
        low, high = coding.SHIFTS_WITHIN
        yield Grid(
            f"Reaction times in seconds: the first look at the target, from {low} to {high} s "
            "after the word began, on trials that began at a distractor. Each is a mean over the "
            "infants who had such a trial, with its 95% interval.",
            pd.DataFrame(map(_reaction, summarise(times, [*_VISIT, "group"]).to_dict("records"))),
        )


def _reaction(row: dict) -> dict[str, str]:
    real = real_children(row["months"]).iloc[0]
    return {
        "run": row["condition"],
        row["unit"]: checkpoint_text(row["checkpoint"]),
        "age (months)": f"{row['months']:g}",
        "condition": row["group"],
        "simulated infants": f"{row['n']:,}",
        "reaction time (s)": interval(row["mean"], row["low"], row["high"], 2),
        "real children (s)": f"{number(real['reaction_time'], 2)} at {real['months']:.0f} months",
    }


def _curves(probe: ProbeView, visits: pd.DataFrame) -> Iterator[dict]:
    since_onset = slice(coding.ONSET, None)
    for visit in visits.to_dict("records"):
        conditions, looks = _usable_trials(probe, visit)
        real = real_children(visit["months"])
        for name, start in _STARTS.items():
            shares = {
                group: coding.shifted(looks[conditions == group], start)
                for group in dict.fromkeys(conditions)
            }
            for group, share in [*shares.items(), (REAL, real[name].to_numpy())]:
                curve = {"time": coding.TIMES[since_onset], "share": share[since_onset]}
                yield {**visit, "group": group, "shift": name, **curve}


def _usable_trials(probe: ProbeView, visit: dict) -> tuple[np.ndarray, np.ndarray]:
    """Their conditions and their looks, from all the infants of one visit."""
    conditions = []
    looks = []
    runs = probe.view.runs
    for key in runs["key"][runs["condition"] == visit["condition"]]:
        file = probe.view.results.file(key)
        saved = file.arrays(f"arrays/{probe.name}/")
        items = file.arrays(f"items/{probe.name}/")
        checkpoints = items["checkpoints"].tolist()
        # A run's last visit is shown with the others' last, wherever it fell.
        place = checkpoints.index(visit["checkpoint"]) if visit["checkpoint"] in checkpoints else -1
        is_usable = np.isfinite(saved["scores"][place])
        tests = saved["shown"][place][is_usable]
        conditions.append(items["levels/condition"][items["groups/condition"][tests]])
        looks.append(saved["looks"][place][is_usable])
    return np.concatenate(conditions), np.concatenate(looks)


@dataclass
class _Shifts:
    rows: pd.DataFrame
    colours: dict[str, str]

    def plotted(self) -> pd.DataFrame:
        return self.rows.rename(columns=CSV_NAMES)

    def __call__(self, figure: "Figure") -> None:
        groups: Entries = {}
        styles: Entries = {}
        label = "Share that have shifted"
        for axes, rows in visit_panels(figure, self.rows, label, 2.9, sharex=True, sharey=True):
            for (group, shift), line in rows.groupby(["group", "shift"], sort=False):
                colour = self.colours.get(str(group), GREY)
                axes.plot(line["time"], line["share"], _DASHES[str(shift)], color=colour, lw=1.2)
                groups[str(group)] = legend_entry(axes, color=colour)
            styles["from a distractor"] = legend_entry(axes, "-", color=ink(), lw=1)
            styles["from the target"] = legend_entry(axes, "--", color=ink(), lw=1)
            axes.set(xlim=(0, coding.TIMES[-1]), ylim=(0, 1))
            if axes.get_subplotspec().is_last_row():  # type: ignore[union-attr]
                axes.set_xlabel(time_label("seconds"))
        legend(figure, groups, styles)
