"""Visits to the lab, drawn as infant papers draw them: each infant by condition, and the looks."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import GREY, Curves, evenly, ink, legend, panels
from firstwords.simulation.report.elements import Element, Picture, Section
from firstwords.simulation.report.view import View
from firstwords.simulation.results.quantity import Quantity, checkpoint_text, time_label
from firstwords.simulation.statistics.intervals import summarise

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KINDS = {"head-turn": "listening", "looking": "looking", "switch": "surprise"}
# Paul Tol's high-contrast and muted colours: a test's conditions are not the runs' conditions.
_COLOURS = ("#004488", "#BB5566", "#DDAA33", "#117733", "#AA4499", "#88CCEE", "#661100", "#777777")
_MOST_ROWS, _MOST_VISITS = 6, 4
_NEW = (
    " A new object has no score. It is at chance until the word is heard, and then gains as far as "
    "the learner can tell that the word is not a familiar picture's name."
)


def sections(view: View) -> Iterator[Section]:
    for probe in view.probes(*KINDS):
        name, measure = probe["name"], KINDS[probe["kind"]]
        rows, quantity = view.rows(name, measure), view.quantity(name, measure)
        rows = rows[rows["group_by"] == "condition"]
        colours = dict(zip(rows["group"].unique(), cycle(_COLOURS), strict=False))
        parts: list[Element] = []
        if quantity.timed:
            parts.append(_looks(view, probe, rows, colours))
        parts.append(_infants(view, name, measure, rows, colours))
        if rows["checkpoint"].nunique() > _MOST_VISITS:
            parts.append(_development(view, name, measure, colours))
        yield Section(name if name == probe["kind"] else f"{name} ({probe['kind']})", parts)


def _in_panels(view: View, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of the first conditions, at a few visits from the first to the last."""
    kept = []
    for _, own in view.first(rows.groupby("condition", sort=False), _MOST_ROWS):
        visits = np.unique(own["checkpoint"])
        chosen = visits[evenly(len(visits), _MOST_VISITS)]
        kept.append(own[own["checkpoint"].isin(chosen)])
    return pd.concat(kept)


def _infants(view: View, probe: str, measure: str, rows: pd.DataFrame, colours: dict) -> Picture:
    quantity, rows = view.quantity(probe, measure), _in_panels(view, rows)
    by = ["condition", "unit", "checkpoint", "group"]
    means = summarise(rows, by).rename(columns={"mean": "value"})
    means[["low", "high"]] = means[["low", "high"]].clip(quantity.low, quantity.high)
    means["chance"] = view.chance(probe, measure, means.assign(group_by="condition"))
    each = rows[[*by, "replicate", "value"]]
    scale = " Each panel has its own scale." if quantity.on_own_scale else ""
    return Picture(
        f"{probe}-{measure}",
        f"{quantity.label}, by condition. A grey line is one simulated infant. "
        f"{view.over_replicates}{scale}",
        _Infants(pd.concat([means.drop(columns="n"), each], ignore_index=True), quantity, colours),
    )


def _looks(view: View, probe: dict[str, Any], rows: pd.DataFrame, colours: dict) -> Picture:
    name = probe["name"]
    # A run's last visit is shown with the others' last, wherever it fell.
    ends = rows[rows["final"]].groupby("condition")[["checkpoint"]].first()["checkpoint"]
    runs = view.runs[view.runs["condition"].isin(ends.index)].rename(columns={"condition": "of"})
    courses = view.results.stacked(
        lambda run: view.results.file(run["key"]).time_courses(name, "looking"), runs, ["key", "of"]
    )
    every = pd.concat(courses, ignore_index=True)
    last = every["checkpoint"] == every.groupby("key")["checkpoint"].transform("max")
    visit = every["checkpoint"].mask(last, every["of"].map(ends))
    every = every.assign(group=every["condition"], condition=every["of"], checkpoint=visit)
    every = _in_panels(view, every.assign(unit=rows["unit"].iloc[0]))
    means = summarise(every, ["condition", "unit", "checkpoint", "group", "time"]).drop(columns="n")
    means[["low", "high"]] = means[["low", "high"]].clip(0, 1)
    means["chance"] = view.chance(name, "looking", means.assign(group_by="condition"))
    noted = (x.note for x in view.record.notes if x.note.values.get("probe") == name)
    rule = _NEW if any(x.values.get("new") for x in noted) else ""
    return Picture(
        f"{name}-timecourse",
        f"Looks at the target through a trial. The shaded stretch is the window of the mean. "
        f"{view.over_replicates}{rule}",
        _Looks(means, colours, probe["window"]),
    )


def _development(view: View, probe: str, measure: str, colours: dict) -> Picture:
    quantity, rows = view.quantity(probe, measure), view.summary(probe, measure, "condition")
    chance = view.chance(probe, measure, rows.assign(group_by="condition"))
    rows = rows.assign(panel=rows["condition"], colour=rows["group"], condition=rows["group"])
    baselines = {"chance": rows.assign(mean=chance)} if np.isfinite(chance).all() else {}
    return Picture(
        f"{probe}-development",
        f"{quantity.label} at each visit. {view.over_replicates}",
        Curves({"": rows}, quantity, colours, baselines),
    )


def _grid(
    figure: "Figure", rows: pd.DataFrame, label: str, width: float, **sharing: Any
) -> Iterator[tuple["Axes", pd.DataFrame]]:
    """A row of panels for each condition of the runs, and a panel for each visit."""
    visits = {k: np.unique(x["checkpoint"]) for k, x in rows.groupby("condition", sort=False)}
    across, unit = max(map(len, visits.values())), rows["unit"].iloc[0]
    cells = [
        (k, x[i] if i < len(x) else None) for (k, x), i in product(visits.items(), range(across))
    ]
    titles = [f"{k}, {checkpoint_text(x or 0)} {unit}" for k, x in cells]
    grid = panels(figure, titles, (width, 2.5), across if across > 1 else 3, **sharing)
    for axes, (condition, visit) in zip(grid, cells, strict=True):
        if visit is None:
            axes.set_visible(False)
            continue
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel(textwrap.fill(label, 26))
        own = rows[(rows["condition"] == condition) & (rows["checkpoint"] == visit)]
        yield axes, own


def _chance_line(axes: "Axes", rows: pd.DataFrame) -> dict[str, Any]:
    levels = rows["chance"].dropna().round(3).unique()
    lines = [axes.axhline(x, color=GREY, lw=0.9, dashes=(1, 2)) for x in levels]
    return {"chance": lines[0]} if lines else {}


@dataclass
class _Infants:
    rows: pd.DataFrame  # the means have no `replicate`
    quantity: Quantity
    colours: dict[str, str]

    def plotted(self) -> pd.DataFrame:
        rows = self.rows.dropna(axis=1, how="all").astype({"replicate": "Int64"})
        return rows.rename(columns={"condition": "run", "group": "condition"})

    def __call__(self, figure: "Figure") -> None:
        places = {name: i for i, name in enumerate(self.colours)}
        width, keys = max(2.4, 0.45 * len(places) + 0.8), dict[str, Any]()
        shared = not self.quantity.on_own_scale
        for axes, rows in _grid(
            figure, self.rows, self.quantity.label, width, sharex=True, sharey=shared
        ):
            each = rows.pivot_table("value", "group", "replicate").reindex(list(places))
            axes.plot(range(len(places)), each, ".-", color=GREY, alpha=0.3, lw=0.6, ms=3)
            for mean in rows[rows["replicate"].isna()].to_dict("records"):
                x, colour = places[mean["group"]], self.colours[mean["group"]]
                axes.vlines(x, mean["low"], mean["high"], color=colour, lw=2, zorder=3)
                axes.plot(x, mean["value"], "o", color=colour, ms=6, zorder=3)
            keys |= _chance_line(axes, rows)
            crowded = sum(map(len, places)) > 9 * width
            turned: Any = (
                {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
            )
            axes.set_xticks(range(len(places)), [textwrap.fill(x, 24) for x in places], **turned)
            axes.set_xlim(-0.5, len(places) - 0.5)
            if self.quantity.high is not None:
                axes.set_ylim(-0.03, 1.03 * self.quantity.high)
        legend(figure, keys)


@dataclass
class _Looks:
    rows: pd.DataFrame
    colours: dict[str, str]
    window: list[float]

    def plotted(self) -> pd.DataFrame:
        return self.rows.rename(columns={"condition": "run", "group": "condition"})

    def __call__(self, figure: "Figure") -> None:
        handles, keys = {}, {}
        label = "Looks at the target"
        for axes, rows in _grid(figure, self.rows, label, 2.9, sharex=True, sharey=True):
            for name, line in rows.groupby("group", sort=False):
                colour, time = self.colours[str(name)], line["time"]
                handles[str(name)] = axes.plot(time, line["mean"], color=colour)[0]
                axes.fill_between(time, line["low"], line["high"], color=colour, alpha=0.18, lw=0)
            keys = _chance_line(axes, rows) | {
                "the word starts": axes.axvline(0, color=ink(), lw=0.8)
            }
            axes.axvspan(*self.window, color=GREY, alpha=0.08, lw=0)
            axes.set(xlim=(time.min(), time.max()), ylim=(0, 1))
            if axes.get_subplotspec().is_last_row():  # type: ignore[union-attr]
                axes.set_xlabel(time_label("seconds"))
        legend(figure, handles, keys)
