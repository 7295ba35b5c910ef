"""What `firstwords power` writes: its table, and the curves."""

import textwrap
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from firstwords.simulation.folders.ledger import Ledger
from firstwords.simulation.folders.results import Results
from firstwords.simulation.report.charts import GREY, MOST_PANELS, count_axis, legend, panels
from firstwords.simulation.report.drawing import draw_all
from firstwords.simulation.report.elements import Drawn, Picture
from firstwords.simulation.report.opening import stamp_of
from firstwords.simulation.report.view import COLOURS
from firstwords.simulation.statistics.power import ENOUGH, Outlook, power_table
from firstwords.simulation.workers.pools import Here

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def write_power(results: Results, planned: list[Outlook]) -> list[str]:
    """Gives the names of the files."""
    ledger, rows = Ledger(results.folder), power_table(planned)
    if rows.empty:
        ledger.write_table("power.csv", [rows])
        ledger.remove(["power.png", "power.pdf"])
        return ["power.csv"]
    picture = Picture(
        "power", "", Drawn(partial(_curves, power_table(planned, to_plan=True)), rows)
    )
    return sorted(draw_all([picture], ledger, stamp_of(results.record), Here(), folder=""))


def _curves(rows: pd.DataFrame, _: pd.DataFrame, figure: "Figure") -> None:
    # Two hypotheses may have one name, so a curve is told by its first row.
    each = [x for _, x in rows.groupby((rows["replicates"] == 2).cumsum())][:MOST_PANELS]
    titles = [
        "{name}{0}: effect {effect:g}, margin {margin:g}".format(
            f", with {x['given']}" if x["given"] else "", **x
        )
        for x in (own.iloc[0] for own in each)
    ]
    keys: dict[str, Any] = {}
    size = (5.2, 3.2) if len(each) == 1 else (3.4, 3)
    for axes, own in zip(panels(figure, titles, size, sharey=True), each, strict=True):
        x = own["replicates"]
        style: dict[str, Any] = {"marker": "o" if len(own) < 13 else "", "ms": 3}
        keys["if the pilot's spread is exact"] = axes.plot(
            x, own["power"], color=COLOURS[0], **style
        )[0]
        keys["its 95% range"] = axes.fill_between(
            x, own["power_low"], own["power_high"], color=COLOURS[0], alpha=0.18, lw=0
        )
        keys["expected, given that doubt"] = axes.plot(
            x, own["expected"], "--", color=COLOURS[0], **style
        )[0]
        keys["expected, to show equivalence"] = axes.plot(
            x, own["equivalence"], "-.", color=COLOURS[1], **style
        )[0]
        keys[f"{ENOUGH:.0%}"] = axes.axhline(ENOUGH, color=GREY, lw=0.9, dashes=(1, 2))
        axes.set(xlabel="Replicates", ylim=(0, 1.02), xlim=(0, x.max() + 1))
        axes.locator_params("x", integer=True, nbins=6)
        count_axis(axes.xaxis)
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel(textwrap.fill("Power of the test over replicates", 36))
    legend(figure, keys)
