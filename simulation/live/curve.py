"""The learning curve so far."""

import io
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from firstwords.simulation.live.playback import Playback
from firstwords.simulation.report.fonts import give_fonts
from firstwords.simulation.report.view import COLOURS
from firstwords.simulation.results.quantity import Quantity


@dataclass(frozen=True)
class Line:
    name: str
    quantity: Quantity
    colour: str
    values: pd.Series  # by utterances heard
    chance: pd.Series


def lines_of(playback: Playback) -> list[Line]:
    """The headline measures, or else the first overall measure that any probe has given."""
    found, probes = playback.simulation.measures, playback.watch.probes
    series = {
        key: rows.set_index("utterances")["value"]
        for key, rows in found.groupby(["probe", "measure", "group_by", "group"], sort=False)
    }

    def quantity(probe: str, measure: str) -> Quantity:
        known = probes[probe].measures
        return (
            known.get(measure, Quantity(measure))
            if isinstance(known, Mapping)
            else Quantity(measure)
        )

    keys = [x for x in series if quantity(*x[:2]).headline == x[2]]
    lines = []
    for i, key in enumerate(keys or [x for x in series if x[2] == "all"][:1]):
        probe, measure, group_by, group = key
        what, values = quantity(probe, measure), series[key]
        if what.sums_up and not playback.running and len(values) > 1:
            values = values[:-1]  # the last is a mean over the others
        if isinstance(what.chance, str):
            chance = series.get((probe, what.chance, group_by, group), values[:0])
        else:
            chance = pd.Series(what.chance, values.index, float).dropna()
        shared = any(x[0] != probe and quantity(*x[:2]).label == what.label for x in keys)
        details = ([probe] if shared else []) + ([group] if group_by != "all" else [])
        name = what.label + (f" ({', '.join(details)})" if details else "")
        lines.append(Line(name, what, COLOURS[i % len(COLOURS)], values, chance))
    return lines


def picture(lines: list[Line], playback: Playback) -> str:
    """A PNG as a data address. The page writes the legend, in any script that the browser has."""
    figure = Figure(figsize=(5.6, 3.1))
    axes = figure.add_axes((0.14, 0.16, 0.81, 0.81))
    for line in lines:
        axes.plot(line.values, "o-", color=line.colour, markersize=3, clip_on=False)
        axes.plot(line.chance, ":", color=line.colour)
    for onset in playback.watch.record.onsets:
        axes.axvline(onset, color="0.85", linewidth=0.8, zorder=0)
    # A gain could be anything from -1 to 1, but is a few hundredths.
    if len(bounds := {(x.quantity.low, x.quantity.high) for x in lines}) == 1 and (
        lines[0].quantity.low == 0
    ):
        axes.set_ylim(*bounds.pop())
    labels = {x.quantity.label for x in lines}
    axes.set_ylabel(labels.pop() if len(labels) == 1 else "Score", parse_math=False)
    axes.set(xlim=(0, playback.total), xlabel="Utterances heard")
    axes.xaxis.set(major_formatter="{x:,.0f}", major_locator=MaxNLocator(6, integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    give_fonts(figure)
    figure.savefig(file := io.BytesIO(), format="png", dpi=160)
    return "data:image/png;base64," + b64encode(file.getvalue()).decode()
