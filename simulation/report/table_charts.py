"""Charts of a probe's own tables: lines, scatters and networks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import (
    AMONG_PANELS,
    ONE_PANEL,
    Entries,
    InPanels,
    count_axis,
    in_panels,
    ink,
    label_left_edge,
    legend,
    line_with_band,
    panel_titles,
    panels,
)
from firstwords.simulation.report.colours import GREY, LIGHT_GREY, is_control

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_NODES = 150


@dataclass
class Lines(InPanels):
    """`summary` has a mean with its interval for each condition and `x`."""

    summary: pd.DataFrame
    x_label: str
    y_label: str
    colours: Mapping[str, str]

    def every_title(self) -> list[str]:
        return panel_titles(self.summary)

    def plotted(self) -> pd.DataFrame:
        return in_panels(self.summary, *self.titles).drop(columns="colour")

    def __call__(self, figure: "Figure") -> None:
        titles = self.titles
        grid = panels(figure, titles, ONE_PANEL if len(titles) == 1 else AMONG_PANELS, sharey=True)
        conditions: Entries = {}
        for axes, title in zip(grid, titles, strict=True):
            for _, line in in_panels(self.summary, title).groupby("condition", sort=False):
                line = line.sort_values("x")
                name = line["colour"].iloc[0]
                conditions[name] = line_with_band(
                    axes,
                    line["x"],
                    line["mean"],
                    line["low"],
                    line["high"],
                    color=self.colours[name],
                    ls="--" if is_control(self.colours, name) else "-",
                    marker="o" if len(line) <= 12 else "",
                    ms=3,
                )
            axes.set_xlabel(self.x_label)
            count_axis(axes.xaxis)
            label_left_edge(axes, self.y_label)
        legend(figure, conditions)


@dataclass
class Scatters:
    """`points` have an `x` and a `y`. Each condition has a panel."""

    points: pd.DataFrame
    x_label: str
    y_label: str
    colours: Mapping[str, str]

    def plotted(self) -> pd.DataFrame:
        return self.points[["condition", "x", "y"]]

    def __call__(self, figure: "Figure") -> None:
        conditions = dict(iter(self.points.groupby("condition", sort=False)))
        size = ONE_PANEL if len(conditions) == 1 else AMONG_PANELS
        grid = panels(figure, list(conditions), size, sharex=True, sharey=True)
        for axes, points in zip(grid, conditions.values(), strict=True):
            colour = self.colours[points["colour"].iloc[0]]
            axes.scatter(points["x"], points["y"], s=14, color=colour, alpha=0.6, lw=0)
            axes.set_xlabel(self.x_label)
            count_axis(axes.xaxis)
            label_left_edge(axes, self.y_label)


@dataclass
class Networks:
    """`links` have a `source` and a `target`. Each condition has a panel."""

    links: pd.DataFrame
    colours: Mapping[str, str]

    @property
    def _by_condition(self) -> dict[str, pd.DataFrame]:
        return dict(iter(self.links.groupby("condition", sort=False)))

    @property
    def thinned(self) -> bool:
        return any(len(_degrees(links)) > MOST_NODES for links in self._by_condition.values())

    @cached_property
    def _laid_out(self) -> dict[str, tuple[Any, dict[str, np.ndarray]]]:
        """Each condition's graph, and where its nodes are."""
        import networkx

        found = {}
        for condition, links in self._by_condition.items():
            kept = _degrees(links).index[:MOST_NODES]
            graph = networkx.Graph()
            graph.add_nodes_from(kept)
            graph.add_edges_from(links[_among(links, kept)][["source", "target"]].to_numpy())
            found[condition] = graph, _places(graph)
        return found

    def plotted(self) -> pd.DataFrame:
        """A row for each link, with where its two ends are."""
        rows = []
        for condition, (graph, places) in self._laid_out.items():
            for source, target in graph.edges:
                rows.append((condition, source, target, *places[source], *places[target]))
        columns = ["condition", "source", "target", "source_x", "source_y", "target_x", "target_y"]
        return pd.DataFrame(rows, columns=columns)

    def __call__(self, figure: "Figure") -> None:
        from matplotlib.collections import LineCollection

        conditions = self._by_condition
        size = (7, 5.5) if len(conditions) == 1 else (5, 4.5)
        grid = panels(figure, list(conditions), size, across=2)
        for axes, (condition, links) in zip(grid, conditions.items(), strict=True):
            graph, places = self._laid_out[condition]
            segments = [(places[source], places[target]) for source, target in graph.edges]
            axes.add_collection(LineCollection(segments, color=LIGHT_GREY, lw=0.7, zorder=1))
            across, up = np.array(list(places.values())).T
            axes.scatter(across, up, s=22, color=self.colours[links["colour"].iloc[0]], zorder=2)
            axes.margins(0.1)
            axes.set_axis_off()

    def annotate(self, figure: "Figure") -> None:
        for axes, (_, places) in zip(figure.axes, self._laid_out.values(), strict=True):
            name_points(axes, np.array(list(places.values())), list(places))


def _places(graph: Any) -> dict[str, np.ndarray]:
    """Kamada and Kawai's layout.

    Nodes that no path joins are kept fairly near, or the parts of a network would shrink to dots.
    """
    import networkx

    steps = dict(networkx.shortest_path_length(graph))
    beyond = 1 + max(max(lengths.values()) for lengths in steps.values())
    distances = {node: dict.fromkeys(graph, max(beyond, 3)) | steps[node] for node in graph}
    return networkx.kamada_kawai_layout(graph, dist=distances)


def _degrees(links: pd.DataFrame) -> pd.Series:
    """The node with the most links first."""
    ends = pd.concat([links["source"], links["target"]])
    return ends.value_counts(sort=False).sort_values(ascending=False, kind="stable")


def _among(links: pd.DataFrame, nodes: pd.Index) -> pd.Series:
    return links["source"].isin(nodes) & links["target"].isin(nodes)


def name_points(axes: "Axes", places: np.ndarray, names: Sequence[str]) -> None:
    """Put each name near its point, where there is room. The figure must have its final size."""
    import textalloc

    across, up = places.T.astype(float)
    textalloc.allocate(
        axes,
        across,
        up,
        list(names),
        x_scatter=across,
        y_scatter=up,
        textsize=0.75 * float(axes.xaxis.label.get_fontsize()),
        textcolor=ink(),
        linecolor=GREY,
        linewidth=0.3,
        margin=0.004,
        min_distance=0.006,
        max_distance=0.12,
        draw_all=False,
    )
    for label in axes.texts:
        label.set_in_layout(False)
