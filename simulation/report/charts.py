"""The kinds of chart that the report draws. Each takes a figure and plain data."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.results.quantity import Quantity, time_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

GREY = "#666666"
MOST_PANELS = 12
MOST_NAMED = 60  # rows of a chart
_MOST_CELLS = 121  # along a side of a map over time


_MOST_PLAIN = 4  # curves in a panel, beyond which colour alone does not tell them apart
_MARKERS = "os^DvP*X<>"


class Colours(dict[str, str]):
    """Each condition's colour. The `controls` are drawn dashed, or as hollow squares."""

    def __init__(self, colours: Any = (), controls: Collection[str] = ()) -> None:
        super().__init__(colours)
        self.controls = controls


def is_control(colours: Mapping[str, str], name: str) -> bool:
    return name in getattr(colours, "controls", ())


def paler(colour: str) -> str:
    return "#" + "".join(f"{(3 * x + 2 * 255) // 5:02x}" for x in bytes.fromhex(colour[1:7]))


def ink() -> str:
    """The colour of text in the current style, which may have a dark ground."""
    from matplotlib import rcParams

    return rcParams["text.color"]


def panels(
    figure: "Figure",
    titles: Sequence[str],
    size: tuple[float, float] = (3.4, 2.9),
    across: int = 3,
    **sharing: Any,
) -> list["Axes"]:
    """A grid with one titled panel of this size for each title."""
    across = 2 if len(titles) == 4 and across == 3 else min(across, len(titles))
    down = -(-len(titles) // across)
    figure.set_size_inches(max(size[0] * across + 0.6, 5.6), size[1] * down + 0.7)
    grid = list(figure.subplots(down, across, squeeze=False, **sharing).ravel())
    for place in range(len(titles), len(grid)):
        grid[place].remove()
        grid[place - across].tick_params(labelbottom=True)
    for axes, title in zip(grid, titles, strict=False):
        axes.set_title(textwrap.fill(title, int(size[0] * 10.5)))
    return grid[: len(titles)]


def panel_titles(rows: pd.DataFrame, most: int | None = MOST_PANELS) -> list[str]:
    """A condition to which the swept settings do not apply has none, and belongs in every panel."""
    return ([title for title in rows["panel"].unique() if title] or [""])[:most]


def legend(figure: "Figure", *entries: Mapping[str, Any]) -> None:
    """The users' names and ours come apart, since they may be the same."""
    entries = tuple(x for x in entries if len(x) <= MOST_NAMED)  # the figure's CSV names those
    names = [name for each in entries for name in each]
    handles = [handle for each in entries for handle in each.values()]
    if handles:
        names = [textwrap.fill(name, 60) for name in names]
        widest = min(60, max(map(len, names))) * 0.075 + 0.65
        across = max(1, min(len(handles), int(figure.get_figwidth() / widest)))
        figure.set_figheight(figure.get_figheight() + 0.2 * (-(-len(handles) // across)))
        # A label that starts with an underscore would be dropped.
        figure.legend(handles, [f" {x}" for x in names], loc="outside upper center", ncols=across)


def evenly(count: int, most: int) -> np.ndarray:
    """The places of at most so many of `count` things, from the first to the last."""
    return np.unique(np.linspace(0, count - 1, most).round().astype(int))


def count_axis(axis: Any) -> None:
    axis.set_major_formatter(lambda x, _: f"{x / 1000:g}K" if abs(x) >= 10_000 else f"{x:g}")


def _on_curves(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the ends of runs that differ in length, unless that leaves nothing."""
    return rows[~rows["ragged"]] if "ragged" in rows and not rows["ragged"].all() else rows


@dataclass
class Curves:
    """Summaries over checkpoints. `lines` and `baselines` map a legend entry to a summary."""

    lines: dict[str, pd.DataFrame]
    quantity: Quantity
    colours: Mapping[str, str]
    baselines: dict[str, pd.DataFrame] = field(default_factory=dict)
    onsets: Mapping[str, tuple[str, np.ndarray]] = field(default_factory=dict)

    def _titles(self) -> list[str]:
        return panel_titles(pd.concat(self.lines.values()))

    @property
    def cut(self) -> bool:
        return len(panel_titles(pd.concat(self.lines.values()), None)) > MOST_PANELS

    def plotted(self) -> pd.DataFrame:
        frames = [x.assign(line=name or self.quantity.label) for name, x in self.lines.items()]
        frames += [
            x.assign(line=name, low=np.nan, high=np.nan) for name, x in self.baselines.items()
        ]
        rows = pd.concat(map(_on_curves, frames), ignore_index=True)
        rows = rows[rows["panel"].isin([*self._titles(), ""])]
        marks = [
            {"panel": panel, "condition": name, "line": f"new {what}", "checkpoint": onset}
            for panel, name in rows[["panel", "condition"]].drop_duplicates().to_numpy()
            for what, onsets in [self.onsets.get(name, ("", ()))]
            for onset in onsets
        ]
        unit, columns = rows["unit"].iloc[0], ["panel", "condition", "line", "checkpoint"]
        rows = pd.concat([rows[[*columns, "mean", "low", "high"]], pd.DataFrame(marks)])
        return rows.rename(columns={"checkpoint": unit})

    def __call__(self, figure: "Figure") -> None:
        everything, titles = pd.concat(self.lines.values()), self._titles()
        size = (5.6, 3.3) if len(titles) == 1 else (3.4, 2.9)
        crowded = everything["colour"].nunique() > _MOST_PLAIN
        size = (1.25 * size[0], 1.25 * size[1]) if crowded and len(titles) < 3 else size
        handles: dict[str, Any] = {}
        keys: dict[str, Any] = {}
        for axes, title in zip(panels(figure, titles, size, sharey=True), titles, strict=True):
            self._panel(axes, title, crowded, handles, keys)
            axes.set_xlabel(time_label(unit := everything["unit"].iloc[0]))
            axes.set_xlim(left=None if unit == "months" else 0)
            axes.locator_params("x", integer=True)
            count_axis(axes.xaxis)
            if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
                axes.set_ylabel(textwrap.fill(self.quantity.label, 36))
        low, high = self.quantity.low, self.quantity.high
        if low == 0:
            near_top = high is not None and everything["mean"].max() > 0.7 * high
            axes.set_ylim(0, 1.02 * high if high and near_top else None)
        legend(figure, handles, keys)

    def _form(self, name: str, points: int, crowded: bool) -> dict[str, Any]:
        control, place = is_control(self.colours, name), list(self.colours).index(name)
        form: dict[str, Any] = {
            "color": self.colours[name],
            "ls": "--" if control else "-",
            "ms": 3,
        }
        if crowded or control:
            marker = _MARKERS[place % len(_MARKERS)] if crowded else "s"
            form |= {"marker": marker, "ms": 5 if crowded else 3.5, "markevery": -(-points // 12)}
            return form | ({"mfc": "white"} if control else {})
        return form | {"marker": "o" if points < 13 else ""}

    def _panel(self, axes: "Axes", title: str, crowded: bool, handles: dict, keys: dict) -> None:
        marks = {}
        for (name, rows), dashes in zip(self.lines.items(), ("-", "--", "-."), strict=False):
            rows = _on_curves(rows)
            for condition, line in rows[rows["panel"].isin([title, ""])].groupby(
                "condition", sort=False
            ):
                line = line.sort_values("checkpoint")
                of, x = line["colour"].iloc[0], line["checkpoint"]
                form = self._form(of, len(x), crowded)
                form["ls"] = "-" if name else form["ls"]  # dashes then tell the `lines` apart
                handles[of] = axes.plot([], [], **form)[0]
                form["ls"] = dashes if name else form["ls"]
                axes.plot(x, line["mean"], **form)
                band = {"color": form["color"], "alpha": 0.1 if crowded else 0.18}
                axes.fill_between(x, line["low"], line["high"], lw=0, **band)
                what, onsets = self.onsets.get(str(condition), ("", ()))
                for onset in onsets:
                    marks[f"new {what}"] = axes.axvline(onset, color="#bbbbbb", lw=0.8, zorder=0)
            if name:
                keys[name] = axes.plot([], [], dashes, color=ink())[0]
        keys |= marks
        for (name, rows), pattern in zip(
            self.baselines.items(), ((1, 2), (5, 2, 1, 2), (8, 4)), strict=False
        ):
            rows = _on_curves(rows)
            for _, line in rows[rows["panel"].isin([title, ""])].groupby("condition"):
                line = line.sort_values("checkpoint")
                keys[name] = axes.plot(
                    line["checkpoint"], line["mean"], color=GREY, lw=0.9, dashes=pattern
                )[0]


@dataclass
class Dots:
    """Means with intervals, a row for each `group`. `marks` are other figures for the same rows.

    `partial` says what it means that a row is `partial`, and so is drawn hollow.
    """

    rows: pd.DataFrame
    label: str
    colours: Mapping[str, str]
    marks: dict[str, pd.DataFrame] = field(default_factory=dict)
    chance: float | None = None
    partial: str = ""
    chance_name: str = "chance"

    def _titles(self) -> list[str]:
        return list(self.rows["panel"].unique())[:MOST_PANELS]

    @property
    def cut(self) -> bool:
        return self.rows["panel"].nunique() > MOST_PANELS

    def plotted(self) -> pd.DataFrame:
        columns = ["panel", "series", "group", "mean", "low", "high"]
        frames = [self.rows.assign(series=self.rows["colour"])]
        frames += [
            x.assign(series=name, low=np.nan, high=np.nan)[columns].drop_duplicates()
            for name, x in self.marks.items()
        ]
        if self.chance is not None:
            line = {"panel": "", "series": self.chance_name, "group": "", "mean": self.chance}
            frames.append(pd.DataFrame([line]))
        rows = pd.concat(frames, ignore_index=True)
        return rows[rows["panel"].isin([*self._titles(), ""])][
            columns + (["partial"] if self.partial else []) + (["over"] if "over" in rows else [])
        ]

    def __call__(self, figure: "Figure") -> None:
        means = self.rows.groupby("group", sort=False)["mean"].mean()
        named, titles = len(means) <= MOST_NAMED, self._titles()
        order = (means if named else means.sort_values(ascending=False)).index
        groups = {name: i + 1 for i, name in enumerate(order)}
        names = [textwrap.fill(x, 44) for x in groups]
        series = self.rows.groupby(["panel", "group"]).size().max()
        cloud = series > MOST_NAMED  # too many to tell apart, so a row shows only their spread
        row = max(
            0.4 if cloud else 0.14 + 0.05 * series, 0.17 * max(x.count("\n") + 1 for x in names)
        )
        size = (5.4 if len(titles) == 1 else 3.3, 0.8 + row * len(groups) if named else 4)
        handles: dict[str, Any] = {}
        keys: dict[str, Any] = {}
        for axes, title in zip(
            panels(figure, titles, size, sharex=True, sharey=True), titles, strict=True
        ):
            own = self.rows[self.rows["panel"] == title]
            for i, (name, dots) in enumerate(own.groupby("colour", sort=False)):
                shift = 0.7 * (i - (own["colour"].nunique() - 1) / 2) / series if series > 1 else 0
                y, colour = dots["group"].map(groups).astype(float) + shift, self.colours[str(name)]
                bold = named and not cloud
                axes.hlines(y, dots["low"], dots["high"], color=colour, lw=1.2 if bold else 0.2)
                form: Any = {"marker": "o", "ms": 4 if bold else 2}
                if is_control(self.colours, str(name)):
                    form |= {"marker": "s", "mfc": "white"}
                (dot,) = axes.plot(dots["mean"], y, ls="", color=colour, **form)
                if not (named and (dots["group"] == name).all()):
                    handles[str(name)] = dot
                if self.partial and (some := dots["partial"]).any():
                    axes.plot(dots["mean"][some], y[some], "o", color=colour, mfc="white", ms=5)
                    keys[self.partial] = axes.plot([], [], "o", color=GREY, mfc="white", ms=5)[0]
            for (name, rows), marker in zip(self.marks.items(), "|D", strict=False):
                if (rows := rows[rows["panel"].isin([title, ""])]).empty:
                    continue
                keys[name] = axes.plot(
                    rows["mean"],
                    rows["group"].map(groups),
                    marker,
                    color=ink(),
                    mfc="none",
                    ms=9 if marker == "|" else 6,
                )[0]
            if self.chance is not None:
                keys[self.chance_name] = axes.axvline(
                    self.chance, color=GREY, lw=0.9, dashes=(1, 2)
                )
            if named:
                axes.set_yticks(list(groups.values()), names)
            else:
                axes.set_ylabel("Rank")
            axes.set_ylim(len(groups) + 0.5, 0.5)
            axes.set_xlabel(textwrap.fill(self.label, int(size[0] * 11)))
            axes.grid(axis="x", color=GREY, alpha=0.12)
            axes.locator_params("x", nbins=6)
            count_axis(axes.xaxis)
        figure.set_figwidth(figure.get_figwidth() + 0.06 * named * min(44, max(map(len, groups))))
        axes.set_xlim(left=min(0, axes.get_xlim()[0]))
        legend(figure, handles, keys)


@dataclass
class Map:
    """A matrix as an image. `x` and `y` are the names or positions of its columns and rows."""

    title: str
    values: np.ndarray
    x: Any
    y: Any
    onsets: Any = ()

    def __post_init__(self) -> None:
        # Finer cells cannot be seen, and would make a CSV of a hundred megabytes.
        if not isinstance(self.x[0], str):
            columns, rows = (evenly(len(x), _MOST_CELLS) for x in (self.x, self.y))
            self.x, self.y = np.asarray(self.x)[columns], np.asarray(self.y)[rows]
            self.values = self.values[np.ix_(rows, columns)]


@dataclass
class Maps:
    maps: list[Map]
    labels: tuple[str, str, str]  # of x, y and the colour
    size: tuple[float, float] = (3.5, 3.2)
    across: int = 3
    limits: tuple[float, float] | None = None  # of the one colour scale; by default, 0 to the most
    power: float = 1  # below 1, the colour scale shows small values better

    def plotted(self) -> pd.DataFrame:
        return pd.concat(
            pd.DataFrame(
                {
                    "panel": shown.title,
                    "x": np.tile(shown.x, len(shown.y)),
                    "y": np.repeat(shown.y, len(shown.x)),
                    "value": shown.values.ravel(),
                }
            )
            for shown in self.maps
        )

    def __call__(self, figure: "Figure") -> None:
        from matplotlib.colors import PowerNorm
        from matplotlib.ticker import StrMethodFormatter

        grid = panels(figure, [x.title for x in self.maps], self.size, self.across)
        most = max(np.nanmax(x.values, initial=0) for x in self.maps)
        norm = PowerNorm(self.power, *(self.limits or (0, most or 1)))
        for axes, shown in zip(grid, self.maps, strict=True):
            x = positions(axes.xaxis, shown.x, self.size[0] - 1.2)
            y = positions(axes.yaxis, shown.y, self.size[1] - 1.2)
            image = axes.pcolorfast(x, y, shown.values, norm=norm)
            if isinstance(shown.y[0], str):
                axes.invert_yaxis()
            for onset in shown.onsets:
                axes.axvline(onset, color="white", lw=0.7, ls="--")
                if np.array_equal(shown.x, shown.y):
                    axes.axhline(onset, color="white", lw=0.7, ls="--")
            axes.set(xlabel=self.labels[0], ylabel=self.labels[1])
        shrink = min(1, 3.5 / figure.get_figheight())
        bar = figure.colorbar(image, ax=grid, label=self.labels[2], aspect=30, shrink=shrink)
        if self.power != 1:  # even steps would crowd at the top
            bar.set_ticks([float(f"{x:.1g}") for x in norm.inverse(np.linspace(0, 0.85, 5))])
            bar.formatter = StrMethodFormatter("{x:g}")


def positions(axis: Any, places: Any, inches: float) -> np.ndarray:
    """The edges of the cells. If they are names, as many get ticks as fit on an axis so long."""
    if isinstance(places[0], str):
        step = int(np.ceil(len(places) * 0.105 / inches))
        axis.set_ticks(
            range(0, len(places), step),
            [x if len(x) <= 20 else f"{x[:19]}…" for x in places[::step]],
            rotation=90 if axis.axis_name == "x" else 0,
            fontsize="small" if len(places) * 0.14 < inches else "x-small",
        )
        return np.arange(len(places) + 1) - 0.5
    count_axis(axis)
    centres = np.asarray(places, float)
    gaps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    return np.concatenate(
        [[centres[0] - gaps[0] / 2], centres + np.append(gaps, gaps[-1])[: len(centres)] / 2]
    )
