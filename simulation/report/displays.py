"""From what a probe `shows` to figures and tables. No probe is known here by name."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from firstwords.encoders.basics.names import fold
from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import MOST_PANELS
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark
from firstwords.simulation.report.maps import Map, Maps
from firstwords.simulation.report.probe_view import (
    MOST_PICTURED,
    ProbeView,
    side_by_side,
)
from firstwords.simulation.report.table_charts import MOST_NODES, Lines, Networks, Scatters
from firstwords.simulation.results.displays import (
    Bespoke,
    Display,
    GainQuestion,
    HeatMap,
    LinePlot,
    Listing,
    MeasurePlot,
    MeasureTable,
    NetworkPlot,
    OfTable,
    ScatterPlot,
)
from firstwords.simulation.statistics.intervals import summarise
from firstwords.simulation.statistics.numbers import number

_MOST_NETWORKS = 4
_MOST_GROUPS_OVER_TIME = 4


def elements_of(shows: Sequence[Display], probe: ProbeView) -> list[Element]:
    """A probe that declares nothing has every measure shown."""
    elements: list[Element] = []
    for display in shows or _every_measure(probe):
        elements += _elements(display, probe)
    return elements


def groups_not_shown(probe: ProbeView, shown: list[Element]) -> Iterator[Element]:
    """The headline measures by each column of the probe's `by`, unless it has drawn those."""
    names = [part.name for part in shown if isinstance(part, Picture)]
    asked = probe.options.get("by")
    for column in map(fold, asked if isinstance(asked, list) else []):
        has_dots = any(name.endswith(f"-by-{column}") for name in names)
        for measure, quantity in probe.measures.declared.get(probe.name, {}).items():
            summary = probe.summary(measure, column)
            if not quantity.headline or summary.empty:
                continue
            if summary["group"].nunique() <= _MOST_GROUPS_OVER_TIME and not summary["final"].all():
                yield probe.picture_of_means(
                    f"{measure}-over-time-by-{column}",
                    f"{quantity.label} over time, by {column}.",
                    probe.curves(measure, column),
                )
            if not has_dots and summary["final"].any():
                yield from _elements(MeasurePlot(measure, by=column), probe)


def _every_measure(probe: ProbeView) -> Iterator[Display]:
    overall = []
    for measure in probe.measures.of_probe(probe.name):
        if len(probe.overall(measure)):
            overall.append(measure)
            yield MeasurePlot(measure)
        for group_by in probe.rows(measure).query("final")["group_by"].unique():
            if group_by != "all":
                yield MeasurePlot(measure, by=group_by)
    if overall:
        yield MeasureTable(overall)


@singledispatch
def _elements(display: Any, probe: ProbeView) -> Iterator[Element]:
    """Each kind of display registers a function below."""
    raise TypeError(display)


@_elements.register
def _bespoke(display: Bespoke, probe: ProbeView) -> Iterator[Element]:
    module = import_module(f"firstwords.simulation.report.probes.{display.module}")
    yield from module.parts(probe)


@_elements.register
def _gain(display: GainQuestion, probe: ProbeView) -> Iterator[Element]:
    """Its answer is in the opening."""
    yield from ()


@_elements.register
def _measure_plot(display: MeasurePlot, probe: ProbeView) -> Iterator[Element]:
    measure = display.measure
    label = probe.quantity(measure).label
    if display.by == "all":
        summary = probe.overall(measure)
        name = measure
        caption = f"{label}."
    else:
        summary = probe.summary(measure, display.by, final=True)
        name = f"{measure}-by-{display.by}"
        caption = f"{label} at the end, by {display.by}."
    if summary.empty:
        which = "" if display.by == "all" else f" by {display.by}"
        yield Remark(f"There is no value of the measure “{measure}”{which} to draw.")
        return
    yield probe.picture_of_means(
        display.name or name,
        display.caption or caption,
        probe.course(measure) if display.by == "all" else probe.dots(measure, display.by),
        measure if display.by in ("all", probe.quantity(measure).headline) else "",
    )


@_elements.register
def _measure_table(display: MeasureTable, probe: ProbeView) -> Iterator[Element]:
    headings = display.measures if isinstance(display.measures, dict) else {}
    columns = {}
    for measure in display.measures:
        heading = headings.get(measure) or probe.quantity(measure).label
        if heading in columns:
            heading += f" ({measure})"
        columns[heading] = probe.overall(measure, final=True)
    table = side_by_side(columns)
    if len(table):
        yield Grid(f"{display.caption} {probe.over_replicates}", table)


@_elements.register
def _line_plot(display: LinePlot, probe: ProbeView) -> Iterator[Element]:
    frames = []
    for run, table in probe.tables(display.table, every_replicate=True):
        points = _points(table, display)
        # Replicates are the sample, so a run counts once at each point.
        means = points.groupby("x", as_index=False)["y"].mean().rename(columns={"y": "value"})
        frames.append(
            means.assign(condition=run["condition"], colour=run["colour"], panel=run["panel"])
        )
    if not any(map(len, frames)):
        yield _nothing_in(display)
        return
    summary = summarise(pd.concat(frames), ["panel", "condition", "colour", "x"])
    chart = Lines(summary, display.x, display.y, probe.colours)
    yield probe.picture_of_means(_name(display), display.caption, chart)


@_elements.register
def _scatter_plot(display: ScatterPlot, probe: ProbeView) -> Iterator[Element]:
    frames = []
    for run, table in _pictured(display, probe, MOST_PANELS):
        points = _points(table, display)
        frames.append(points.assign(condition=run["condition"], colour=run["colour"]))
    if not any(map(len, frames)):
        yield _nothing_in(display)
        return
    chart = Scatters(pd.concat(frames), display.x, display.y, probe.colours)
    yield probe.picture_of_one(_name(display), display.caption, chart)


@_elements.register
def _heat_map(display: HeatMap, probe: ProbeView) -> Iterator[Element]:
    maps = []
    for run, table in _pictured(display, probe, MOST_PANELS):
        values = table[display.value].astype(float).replace([-np.inf, np.inf], np.nan)
        cells = values.groupby([table[display.y].rename("y"), table[display.x].rename("x")])
        matrix = cells.mean().unstack()
        if matrix.notna().any(axis=None):
            maps.append(Map(run["condition"], matrix.to_numpy(), *_sides(matrix)))
    if not maps:
        yield _nothing_in(display)
        return
    lowest = min(0, *(np.nanmin(shown.values) for shown in maps))
    highest = max(np.nanmax(shown.values) for shown in maps)
    limits = (lowest, highest if highest > lowest else lowest + 1)
    chart = Maps(maps, (display.x, display.y, display.value), limits=limits)
    yield probe.picture_of_one(_name(display), display.caption, chart)


def _sides(matrix: pd.DataFrame) -> tuple[list, list]:
    """The names or positions of its columns, and those of its rows."""
    return matrix.columns.tolist(), matrix.index.tolist()


@_elements.register
def _network_plot(display: NetworkPlot, probe: ProbeView) -> Iterator[Element]:
    frames = []
    for run, table in _pictured(display, probe, _MOST_NETWORKS):
        links = pd.DataFrame({"source": table[display.source], "target": table[display.target]})
        frames.append(links.astype(str).assign(condition=run["condition"], colour=run["colour"]))
    if not frames:
        yield _nothing_in(display)
        return
    chart = Networks(pd.concat(frames), probe.colours)
    caption = f"{display.caption} A node with no room for its name is named in the CSV."
    if chart.thinned:
        caption += f" Only the {MOST_NODES} nodes with the most links are drawn."
    yield probe.picture_of_one(_name(display), caption.strip(), chart)


@_elements.register
def _listing(display: Listing, probe: ProbeView) -> Iterator[Element]:
    tables = _pictured(display, probe, MOST_PICTURED)
    if not tables:
        yield _nothing_in(display)
    for run, table in tables:
        for column in table.select_dtypes(float):
            table[column] = table[column].map(_cell)
        caption = f"{display.caption} For {run['condition']}. {probe.one_replicate}"
        yield Grid(caption.strip(), table)


def _cell(value: float) -> str:
    return str(value) if np.isinf(value) else number(value)


def _pictured(display: OfTable, probe: ProbeView, most: int) -> list[tuple[RunRow, pd.DataFrame]]:
    return probe.first(probe.tables(display.table, every_replicate=False), most)


def _points(table: pd.DataFrame, display: LinePlot | ScatterPlot) -> pd.DataFrame:
    """Under our own names, since a user's column may be called `condition`."""
    points = pd.DataFrame({"x": table[display.x], "y": table[display.y]})
    return points[np.isfinite(points.astype(float)).all(axis=1)]


def _name(display: OfTable) -> str:
    return display.name or display.table


def _nothing_in(display: OfTable) -> Remark:
    return Remark(f"The table “{display.table}” has nothing to show.")
