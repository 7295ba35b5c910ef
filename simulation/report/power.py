"""What `firstwords power` writes: its table, and the curves."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

import pandas as pd

from firstwords.simulation.folders.ledger import Ledger
from firstwords.simulation.folders.results import Results
from firstwords.simulation.report.charts import (
    DOTTED,
    MOST_PANELS,
    Entries,
    count_axis,
    ink,
    label_left_edge,
    legend,
    line_with_band,
    panels,
)
from firstwords.simulation.report.colours import COLOURS, GREY
from firstwords.simulation.report.drawing import draw_all
from firstwords.simulation.report.elements import Picture
from firstwords.simulation.report.synthetic import stamp_of
from firstwords.simulation.statistics import answers
from firstwords.simulation.statistics.infant_power import InfantPower
from firstwords.simulation.statistics.planning import Planned, power_table, rows_of, with_curves
from firstwords.simulation.statistics.power import ENOUGH, Power
from firstwords.simulation.statistics.power_advice import COLUMNS
from firstwords.simulation.workers.tasks import Here

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The column of each level, what the legend calls it, its colour and its dashes. Two may coincide.
_LEVELS = {
    "replicate_expected": ("over replicates alone", COLOURS[5], "-"),
    "item_expected": ("over other items too", COLOURS[2], "-"),
    "word_expected": ("over other words too", COLOURS[3], "--"),
    "speaker_expected": ("over the widest level too", COLOURS[4], ":"),
}


def write_power(results: Results, planned: Sequence[Planned]) -> list[str]:
    """Gives the names of the files."""
    ledger = Ledger(results.folder)
    powers = with_curves(planned)
    frames = [rows_of(power) for power in powers]
    if not powers:
        ledger.write_table("power.csv", [power_table([])])
        ledger.remove(["power.png", "power.pdf"])
        return ["power.csv"]
    chart = _Curves(frames, [_title(power) for power in powers])
    stamp = stamp_of(results.record, [power.finding.selection.probe for power in powers])
    return sorted(draw_all([Picture("power", "", chart)], ledger, stamp, Here(), folder=""))


@dataclass
class _Curves:
    frames: list[pd.DataFrame]  # the rows of each comparison
    titles: list[str]

    def plotted(self) -> pd.DataFrame:
        return power_table(self.frames)

    def __call__(self, figure: "Figure") -> None:
        size = (5.6, 3.2) if len(self.frames) == 1 else (3.6, 3)
        grid = panels(figure, self.titles[:MOST_PANELS], size, sharey=True)
        keys: Entries = {}
        for axes, rows in zip(grid, self.frames, strict=False):
            if "trials" in rows:
                keys |= _draw_infants(axes, rows)
            else:
                keys |= _draw_replicates(axes, rows.reindex(columns=COLUMNS))
            keys[f"{ENOUGH:.0%}"] = axes.axhline(ENOUGH, **DOTTED)
            axes.locator_params("x", integer=True, nbins=6)
            count_axis(axes.xaxis)
            label_left_edge(axes, "Power")
        legend(figure, keys)


def _draw_infants(axes: "Axes", rows: pd.DataFrame) -> Entries:
    """A line for each number of trials. Only the plan's has a band."""
    keys: Entries = {}
    for (trials, own), colour in zip(rows.groupby("trials"), cycle(COLOURS), strict=False):
        band = own["power_low"], own["power_high"]
        line_with_band(axes, own["infants"], own["power"], *band, color=colour, label=f"{trials}")
        plan = own[own["plan"]]
        axes.plot(plan["infants"], plan["power"], "o", color=colour, ms=4, zorder=4)
        if band[0].notna().all():
            if (band[0] < band[1]).any():
                keys["with other evidence"] = axes.fill_between([], [], color=GREY, alpha=0.3, lw=0)
            axes.vlines(plan["infants"], 0, plan["power"], color=ink(), lw=1)
            text = f"Test {plan['infants'].item():,}" if len(plan) else "No number will do"
            axes.set_title(f"{axes.get_title()}\n{text}, with {trials} trials")
    axes.legend(title="Trials", loc="lower right", fontsize="small", title_fontsize="small")
    axes.set(xlabel="Simulated infants tested", ylim=(0, 1.02), xlim=(0, rows["infants"].max()))
    return keys


def _title(power: Power | InfantPower) -> str:
    finding = power.finding
    given = f", with {answers.given(finding)}" if answers.given(finding) else ""
    if isinstance(power, InfantPower):
        return f"{finding.hypothesis.title}{given}: {finding.units.amount(power.forecast.effect)}"
    title = f"{finding.hypothesis.title}{given}: {finding.units.exact(power.effect)}"
    margin = power.for_equivalence().effect
    return title if margin == power.effect else f"{title}, margin {finding.units.exact(margin)}"


def _draw_replicates(axes: "Axes", rows: pd.DataFrame) -> Entries:
    replicates = rows["replicates"]
    keys: Entries = {}
    keys["the verdict, with the range that the pilot allows"] = line_with_band(
        axes,
        replicates,
        rows["expected"],
        rows["power_low"],
        rows["power_high"],
        color=COLOURS[0],
        lw=2,
        zorder=3,
    )
    for column, (name, colour, dashes) in _LEVELS.items():
        if rows[column].notna().all():
            name = name.replace("the widest level", f"other {rows['speaker_unit'].iloc[0]}")
            is_verdict = rows[column].equals(rows["expected"])
            if not is_verdict:
                (keys[name],) = axes.plot(replicates, rows[column], dashes, color=colour, lw=1.2)
    (keys["the verdict of equivalence, if there is no effect"],) = axes.plot(
        replicates, rows["equivalence"], "-.", color=COLOURS[1], lw=1
    )
    _mark_the_plan(axes, rows)
    axes.set(xlabel="Replicates", ylim=(0, 1.02), xlim=(0, replicates.max() + 1))
    return keys


def _mark_the_plan(axes: "Axes", rows: pd.DataFrame) -> None:
    plan = rows[rows["plan"]]
    text = f"No number of replicates will do, over these {rows['rests_on'].iloc[0]}"
    if len(plan):
        count = plan["replicates"].item()
        axes.vlines(count, 0, plan["expected"], color=ink(), lw=1)
        axes.plot(count, plan["expected"], "o", color=ink(), ms=5, zorder=4)
        text = f"Plan {count:,}"
    axes.set_title(f"{axes.get_title()}\n{textwrap.fill(text, 36)}")
