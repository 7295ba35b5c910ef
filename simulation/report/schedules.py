"""What each schedule presented, over time."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.notes import written
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import count_axis, ink
from firstwords.simulation.report.colours import GREY, in_turn
from firstwords.simulation.report.elements import Picture, Section
from firstwords.simulation.report.synthetic import stamp_of
from firstwords.simulation.report.view import MOST_ONSETS, View
from firstwords.simulation.schedules.timeline import (
    EXACT,
    NOISE,
    TARGETS,
    VOCABULARY,
    Timeline,
    bands_by,
    timeline,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Paul Tol's light colours: speakers are not conditions, and must not look like them.
_BANDS = (
    "#77AADD",
    "#EE8866",
    "#EEDD88",
    "#FFAABB",
    "#99DDFF",
    "#44BB99",
    "#BBCC33",
    "#AAAA00",
    "#DDDDDD",
    "#888888",
)
_MOST_TIMELINES = 12
_MOST_BINS = 48
_SIDEWAYS: dict[str, Any] = {"rotation": 0, "ha": "right", "va": "center"}  # a label of a y axis


def section(view: View) -> Section:
    distinct: dict[tuple[str, str, str], RunRow] = {}
    for run in view.pictured:
        distinct.setdefault((run["schedule"], run["corpus"], run["stream"]), run)
    runs = list(distinct.values())
    shown = runs[:_MOST_TIMELINES]
    charts = _charts(view, shown)

    # An even mix is worth a picture only beside a schedule that differs from it.
    mixes = {tuple(chart.timeline.shares) for chart in charts}
    contrast = len(mixes) > 1 or any(chart.changes for chart in charts)
    streams = Counter(run["schedule"] for run in runs)
    pictures = []
    for run, chart in zip(shown, charts, strict=True):
        if chart.changes or (contrast and len(chart.timeline.shares) > 1):
            pictures.append(_picture(view, run, chart, has_variants=streams[run["schedule"]] > 1))
    stamp = stamp_of(view.record, probes=[])
    return Section("Schedules", pictures, truncated=len(runs) > len(shown), stamp=stamp)


def _picture(view: View, run: RunRow, chart: "_TimelineChart", *, has_variants: bool) -> Picture:
    name = run["schedule"]
    schedule = f"The schedule {name}"
    if has_variants:
        name += f" {view.file_label(run)}"
        schedule += f", with {view.label(run, view.results.settings) or run['learner']}"
    caption = f"{schedule}: {written(chart.timeline.edges[-1], '#utterance')}."
    caption = " ".join([caption, *_keys(chart.timeline)])
    basis = view.measures.of_one_replicate(run["replicate"])
    return Picture(f"schedule-{name}", caption, chart, note=f"{schedule}.", basis=basis)


def _keys(shown: Timeline) -> Iterator[str]:
    """What the tracks' short names mean."""
    if any(name.endswith(NOISE) for name in shown.tracks):
        yield "An SNR's track is the share of utterances that were heard with that much noise."
    if EXACT in shown.tracks:
        yield "In an exact scene, just the things that are named are in view."


def _charts(view: View, runs: list[RunRow]) -> list["_TimelineChart"]:
    utterances = cache(view.results.utterances)
    charts = []
    for run in runs:
        order = view.arrays(run, "order/")
        heard = utterances(run["corpus"]).iloc[order["rows"]]
        binned = timeline(
            heard,
            order.get("in_view"),
            order.get("snr"),
            bands_by(utterances(run["corpus"]), str(order["blocked_by"])),
            order["onsets"],
            max(2, min(_MOST_BINS, len(heard) // 4)),
            order.get("targets", ()),
        )
        charts.append(_TimelineChart(binned, order["onsets"], order["stages"].tolist(), {}))
    # A speaker keeps one colour from schedule to schedule, while the colours last.
    levels = dict.fromkeys(level for chart in charts for level in chart.timeline.shares)
    for chart in charts:
        chart.colours = in_turn(levels, _BANDS)
    return charts


def _swing(values: np.ndarray) -> float:
    """Between quarters of the run, since a short bin varies by chance."""
    quarters = 4 * np.arange(len(values)) // len(values)
    means = pd.Series(values).groupby(quarters).mean()
    return means.max() - means.min()


def _is_percentage(track: str) -> bool:
    return track.endswith("(%)")


@dataclass
class _TimelineChart:
    """The share of each speaker or other level, over a track for each thing that has a value."""

    timeline: Timeline
    onsets: np.ndarray
    stages: list[str]
    colours: dict[str, str]

    @property
    def changes(self) -> bool:
        """Whether it has blocks or stages, or its speakers, noise or age change on the way."""
        if len(self.onsets) or TARGETS in self.timeline.tracks:
            return True
        if any(_swing(shares) > 0.3 for shares in self.timeline.shares.values()):
            return True
        for name, values in self.timeline.tracks.items():
            by_chance = 20 if _is_percentage(name) else 0
            if name != VOCABULARY and _swing(values) > by_chance:
                return True
        return False

    @property
    def _shares(self) -> dict[str, np.ndarray]:
        """One level alone is drawn only if there is nothing else to draw."""
        if len(self.timeline.shares) == 1 and self.timeline.tracks:
            return {}
        return self.timeline.shares

    def plotted(self) -> pd.DataFrame:
        column = self.timeline.column
        shares = {f"share of {column} {level}": values for level, values in self._shares.items()}
        bins = {"from": self.timeline.edges[:-1], "to": self.timeline.edges[1:]}
        frames = []
        for name, values in (shares | self.timeline.tracks).items():
            frames.append(pd.DataFrame({"series": name, **bins, "value": values}))
        return pd.concat(frames)

    def __call__(self, figure: "Figure") -> None:
        tracks = self.timeline.tracks
        heights = ([2] if self._shares else []) + [1] * len(tracks)
        figure.set_size_inches(7.5, max(0.9 + 0.62 * sum(heights), 0.7 + 0.17 * len(self._shares)))
        column = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)
        grid = column.ravel()
        if self._shares:
            self._draw_shares(figure, grid[0])
        for axes, name in zip(grid[len(grid) - len(tracks) :], tracks, strict=True):
            self._draw_track(axes, name)
        if len(self.onsets) <= MOST_ONSETS:
            for axes in grid:
                for onset in self.onsets:
                    axes.axvline(onset, color=GREY, lw=0.7, ls="--")
        if self.stages:
            self._name_stages(figure, grid[0])
        grid[-1].set(xlabel="Utterances heard", xlim=(0, self.timeline.edges[-1]))
        count_axis(grid[-1].xaxis)

    def _draw_shares(self, figure: "Figure", axes: "Axes") -> None:
        colours = [self.colours[level] for level in self._shares]
        distinct = len(set(colours)) == len(colours)
        # A step needs a value at its far edge too.
        steps = [np.append(shares, shares[-1]) for shares in self._shares.values()]
        bands = axes.stackplot(
            self.timeline.edges, steps, step="post", colors=colours if distinct else _BANDS, lw=0
        )
        axes.set(ylim=(0, 1), yticks=[0, 0.5, 1])
        axes.set_ylabel("Share of\nutterances", **_SIDEWAYS)
        figure.legend(
            bands,
            [f" {level}" for level in self._shares],
            title=self.timeline.column,
            loc="outside right upper",
            fontsize="small",
            labelspacing=0.2,
        )

    def _draw_track(self, axes: "Axes", name: str) -> None:
        values = self.timeline.tracks[name]
        axes.stairs(values, self.timeline.edges, color=ink(), baseline=None)
        axes.set_ylabel(textwrap.fill(name[0].upper() + name[1:], 14), **_SIDEWAYS)
        if not name.startswith("age"):
            top = 100 if _is_percentage(name) else np.nanmax(values) or 1
            axes.set_ylim(-0.08 * top, 1.15 * top)

    def _name_stages(self, figure: "Figure", axes: "Axes") -> None:
        end = self.timeline.edges[-1]
        edges = np.array([0, *self.onsets, end])
        middles = ((edges[:-1] + edges[1:]) / 2)[: len(self.stages)]
        above = axes.secondary_xaxis("top")
        above.set_xticks(middles, self.stages, fontsize="small")
        # Some 70 letters fit along the axis.
        widths = np.array([len(name) + 1 for name in self.stages]) * end / 70
        crowded = (np.diff(middles) < (widths[1:] + widths[:-1]) / 2).any()
        above.tick_params(length=0, labelrotation=90 if crowded else 0)
        if crowded:
            figure.set_figheight(figure.get_figheight() + 0.07 * max(map(len, self.stages)))
