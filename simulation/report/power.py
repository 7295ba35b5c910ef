"""What `firstwords power` writes: its table, and the curves."""

import textwrap
from collections.abc import Sequence
from functools import partial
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
from firstwords.simulation.report.colours import COLOURS
from firstwords.simulation.report.drawing import draw_all
from firstwords.simulation.report.elements import Drawn, Picture
from firstwords.simulation.report.synthetic import stamp_of
from firstwords.simulation.statistics import answers
from firstwords.simulation.statistics.finding import Untested
from firstwords.simulation.statistics.power import ENOUGH, Power
from firstwords.simulation.statistics.power_advice import power_table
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


def write_power(results: Results, planned: Sequence[Power | Untested]) -> list[str]:
    """Gives the names of the files."""
    ledger = Ledger(results.folder)
    rows = power_table(planned)
    if rows.empty:
        ledger.write_table("power.csv", [rows])
        ledger.remove(["power.png", "power.pdf"])
        return ["power.csv"]
    probes = [power.finding.selection.probe for power in planned if isinstance(power, Power)]
    titles = [
        _title(power)
        for power in planned
        if isinstance(power, Power) and power.depends_on_replicates
    ]
    picture = Picture("power", "", Drawn(partial(_draw, titles[:MOST_PANELS]), rows))
    return sorted(draw_all([picture], ledger, stamp_of(results.record, probes), Here(), folder=""))


def _draw(titles: list[str], rows: pd.DataFrame, figure: "Figure") -> None:
    # Two hypotheses may have one name, so a comparison is told by its first row.
    starts = (rows["replicates"] == 2).cumsum()
    comparisons = [own for _, own in rows.groupby(starts)][:MOST_PANELS]
    size = (5.6, 3.2) if len(comparisons) == 1 else (3.6, 3)
    keys: Entries = {}
    for axes, own in zip(panels(figure, titles, size, sharey=True), comparisons, strict=True):
        keys |= _draw_one(axes, own)
    legend(figure, keys)


def _title(power: Power) -> str:
    finding = power.finding
    given = f", with {answers.given(finding)}" if answers.given(finding) else ""
    title = f"{finding.hypothesis.title}{given}: {finding.units.exact(power.effect)}"
    margin = power.for_equivalence().effect
    return title if margin == power.effect else f"{title}, margin {finding.units.exact(margin)}"


def _draw_one(axes: "Axes", rows: pd.DataFrame) -> Entries:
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
    keys[f"{ENOUGH:.0%}"] = axes.axhline(ENOUGH, **DOTTED)
    _mark_the_plan(axes, rows)
    axes.set(xlabel="Replicates", ylim=(0, 1.02), xlim=(0, replicates.max() + 1))
    axes.locator_params("x", integer=True, nbins=6)
    count_axis(axes.xaxis)
    label_left_edge(axes, "Power")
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
