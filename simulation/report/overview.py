"""The final figures, and what each schedule presented."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import GREY, count_axis, ink
from firstwords.simulation.report.elements import Grid, Picture, Section
from firstwords.simulation.report.view import View
from firstwords.simulation.schedules.timeline import TARGETS, VOCABULARY, Timeline, timeline
from firstwords.simulation.summaries.headlines import headlines

if TYPE_CHECKING:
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


def final_results(view: View) -> Section:
    return Section("Final results", [Grid(*headline) for headline in headlines(view.results)])


def sections(view: View) -> Iterator[Section]:
    yield Section("Schedules", list(_timelines(view)))


def _timelines(view: View) -> Iterator[Picture]:
    utterances = cache(view.results.utterances)
    shown: dict[tuple[str, str, str], RunRow] = {}
    for run in view.pictured:
        shown.setdefault((run["schedule"], run["corpus"], run["stream"]), run)
    runs, charts = view.first(shown.values(), _MOST_TIMELINES), []
    colours: dict[str, str] = {}
    for run in runs:
        order = view.order(run)
        heard = utterances(run["corpus"]).iloc[order["rows"]]
        drawn = timeline(
            heard,
            order.get("in_view"),
            order.get("snr"),
            str(order["blocked_by"]),
            order["onsets"],
            max(2, min(48, len(heard) // 4)),
            order.get("targets", ()),
        )
        charts.append(_Schedule(drawn, order["onsets"], order["stages"].tolist(), colours))
    # A speaker keeps one colour from schedule to schedule, while the colours last.
    levels = dict.fromkeys(level for x in charts for level in x.timeline.shares)
    colours |= zip(levels, cycle(_BANDS), strict=False)
    # An even mix is worth a picture only beside a schedule that differs from it.
    contrast = len({tuple(x.timeline.shares) for x in charts}) > 1 or any(x.changes for x in charts)
    names = [name for name, _, _ in shown]
    for run, chart in zip(runs, charts, strict=True):
        if chart.changes or (contrast and len(chart.timeline.shares) > 1):
            where = f" ({run['condition']})" if names.count(run["schedule"]) > 1 else ""
            yield Picture(
                f"schedule-{run['schedule']}{where}",
                f"The schedule {run['schedule']}{where} in {view.replicate}: "
                f"{chart.timeline.edges[-1]:,} utterances.",
                chart,
            )


@dataclass
class _Schedule:
    timeline: Timeline
    onsets: np.ndarray
    stages: list[str]
    colours: dict[str, str]

    @property
    def changes(self) -> bool:
        """Whether it has blocks or stages, or its speakers, noise or age change on the way."""
        drawn = self.timeline

        def moves(values: np.ndarray) -> float:
            """Between quarters of the run, since a short bin varies by chance."""
            quarters = 4 * np.arange(len(values)) // len(values)
            means = pd.Series(values).groupby(quarters).mean()
            return means.max() - means.min()

        return (
            len(self.onsets) > 0
            or TARGETS in drawn.tracks
            or any(moves(x) > 0.3 for x in drawn.shares.values())
            or any(
                moves(x) > 20 * name.endswith("(%)")
                for name, x in drawn.tracks.items()
                if name != VOCABULARY
            )
        )

    @property
    def _shares(self) -> dict[str, np.ndarray]:
        alone = len(self.timeline.shares) == 1 and self.timeline.tracks
        return {} if alone else self.timeline.shares

    def plotted(self) -> pd.DataFrame:
        drawn = self.timeline
        series = {f"share of {drawn.column} {name}": x for name, x in self._shares.items()}
        return pd.concat(
            pd.DataFrame(
                {"series": name, "from": drawn.edges[:-1], "to": drawn.edges[1:], "value": x}
            )
            for name, x in (series | drawn.tracks).items()
        )

    def __call__(self, figure: "Figure") -> None:
        drawn, shares = self.timeline, self._shares
        heights = ([2] if shares else []) + [1] * len(drawn.tracks)
        figure.set_size_inches(7.5, max(0.9 + 0.62 * sum(heights), 0.7 + 0.17 * len(shares)))
        grid = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[
            :, 0
        ]
        if shares:
            colours = [self.colours[level] for level in shares]
            bands = grid[0].stackplot(
                drawn.edges,
                [np.append(x, x[-1]) for x in shares.values()],
                step="post",
                colors=colours if len(set(colours)) == len(colours) else _BANDS,
                lw=0,
            )
            grid[0].set(ylim=(0, 1), yticks=[0, 0.5, 1])
            grid[0].set_ylabel("Share of\nutterances", rotation=0, ha="right", va="center")
            figure.legend(
                bands,
                [f" {x}" for x in shares],
                title=drawn.column,
                loc="outside right upper",
                fontsize="small",
                labelspacing=0.2,
            )
        for axes, (name, values) in zip(grid[bool(shares) :], drawn.tracks.items(), strict=True):
            axes.stairs(values, drawn.edges, color=ink(), baseline=None)
            label = textwrap.fill(name[0].upper() + name[1:], 14)
            axes.set_ylabel(label, rotation=0, ha="right", va="center")
            top = 100 if name.endswith("(%)") else np.nanmax(values) or 1
            if not name.startswith("age"):
                axes.set_ylim(-0.08 * top, 1.15 * top)
        for axes in grid:
            for onset in self.onsets if len(self.onsets) <= 20 else ():
                axes.axvline(onset, color=GREY, lw=0.7, ls="--")
        end = drawn.edges[-1]
        spans = list(zip(self.stages, [0, *self.onsets], [*self.onsets, end], strict=False))
        if spans:
            above = grid[0].secondary_xaxis("top")
            middles = [(a + b) / 2 for _, a, b in spans]
            above.set_xticks(middles, self.stages, fontsize="small")
            widths = np.array([len(name) + 1 for name in self.stages]) * end / 70
            crowded = bool((np.diff(middles) < (widths[1:] + widths[:-1]) / 2).any())
            above.tick_params(length=0, labelrotation=90 * crowded)
            figure.set_figheight(
                figure.get_figheight() + crowded * 0.07 * max(map(len, self.stages))
            )
        grid[-1].set(xlabel="Utterances heard", xlim=(0, end))
        count_axis(grid[-1].xaxis)
