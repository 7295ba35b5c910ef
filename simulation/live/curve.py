"""The learning curve so far."""

import io
from base64 import b64encode
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from firstwords.simulation.live.playback import Playback
from firstwords.simulation.report.colours import COLOURS
from firstwords.simulation.report.fonts import give_fonts
from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.summaries.measures import Measures


@dataclass(frozen=True)
class Trace:
    name: str
    quantity: Quantity
    colour: str
    summary: pd.DataFrame  # by utterances heard, with `chance`

    @property
    def has_chance(self) -> bool:
        return bool(self.summary["chance"].notna().any())


def lines_of(measures: Measures) -> list[Trace]:
    """The headline measures, or else the first overall measure that any probe has given."""
    shown = {}  # the grouping of each probe's measure
    for probe, measure in measures.names:
        group_by = measures.quantity(probe, measure).headline
        if group_by and len(measures.summary(probe, measure, group_by)):
            shown[probe, measure] = group_by
    for probe, measure in measures.names:
        if not shown and len(measures.summary(probe, measure)):
            shown[probe, measure] = "all"

    labels = [measures.quantity(probe, measure).label for probe, measure in shown]
    lines: list[Trace] = []
    for (probe, measure), group_by in shown.items():
        quantity = measures.quantity(probe, measure)
        groups = _summary(measures, probe, measure, group_by).groupby("group", sort=False)
        for group, summary in groups:
            details = [probe] if labels.count(quantity.label) > 1 else []
            if group_by != "all":
                details.append(str(group))
            name = f"{quantity.label} ({', '.join(details)})" if details else quantity.label
            colour = COLOURS[len(lines) % len(COLOURS)]
            lines.append(Trace(name, quantity, colour, summary.set_index("checkpoint")))
    return lines


def _summary(measures: Measures, probe: str, measure: str, group_by: str) -> pd.DataFrame:
    quantity = measures.quantity(probe, measure)
    summary = measures.summary(probe, measure, group_by)
    if quantity.sums_up and not summary["final"].all():
        summary = summary[~summary["final"]]  # the last is a mean over the others
    if not isinstance(quantity.chance, str):
        return summary.assign(chance=quantity.chance).astype({"chance": float})
    by = ["group", "checkpoint", "final"]
    chance = measures.summary(probe, quantity.chance, group_by).reindex(columns=[*by, "mean"])
    return summary.join(chance.set_index(by)["mean"].rename("chance"), on=by)


def curve_png(lines: list[Trace], playback: Playback) -> str:
    """In base 64. The page writes the legend, in any script that the browser has."""
    figure = Figure(figsize=(5.6, 3.1))
    axes = figure.add_axes((0.14, 0.16, 0.81, 0.81))
    for line in lines:
        # One run has no band.
        axes.plot(line.summary["mean"], "o-", color=line.colour, markersize=3, clip_on=False)
        axes.plot(line.summary["chance"], ":", color=line.colour)
    for onset in playback.watch.record.onsets:
        axes.axvline(onset, color="0.85", linewidth=0.8, zorder=0)

    (low, high), *other_ranges = {(line.quantity.low, line.quantity.high) for line in lines}
    # A gain could be anything from -1 to 1, but is a few hundredths.
    if low == 0 and not other_ranges:
        axes.set_ylim(low, high)
    label, *other_labels = {line.quantity.label for line in lines}
    axes.set_ylabel("Score" if other_labels else label, parse_math=False)
    axes.set(xlim=(0, playback.total), xlabel="Utterances heard")
    axes.xaxis.set(major_formatter="{x:,.0f}", major_locator=MaxNLocator(6, integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    give_fonts(figure)
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=160)
    return b64encode(content.getvalue()).decode()
