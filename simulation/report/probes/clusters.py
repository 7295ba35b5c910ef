"""Clusters of acoustic columns: the ACORNS paper's Figure 3, and dendrograms."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import ink
from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.elements import Element, Picture
from firstwords.simulation.report.maps import Map, Maps
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.probes.columns import colours_of, onsets_of
from firstwords.simulation.report.view import Arrays
from firstwords.simulation.results.quantity import time_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_DENDROGRAMS = 4


def parts(probe: ProbeView) -> Iterator[Element]:
    pictured = probe.pictured_arrays()
    yield _silhouettes(probe, pictured)
    if not probe.only_at_the_end("silhouette"):
        yield probe.picture_of_means(
            "curves",
            "The silhouette, with one cluster more than there are keywords.",
            probe.curves("silhouette"),
        )
    first = probe.first(pictured, _MOST_DENDROGRAMS)
    yield probe.picture_of_one(
        "dendrograms",
        "The acoustic columns at the end. The dotted line cuts keywords + 1 "
        "clusters. Keyword columns are named. A column that is hardly used is still its random "
        "start, and clusters as noise.",
        _Dendrograms({run["condition"]: arrays for run, arrays in first}),
    )


def _silhouettes(probe: ProbeView, pictured: list[tuple[RunRow, Arrays]]) -> Picture:
    unit = probe.options["unit"]
    maps = []
    for run, arrays in pictured:
        counts = np.arange(1, len(arrays["owners"]) + 1)
        onsets = onsets_of(probe, run) if unit == "utterances" else ()
        silhouettes = arrays["silhouettes"].T
        maps.append(Map(run["condition"], silhouettes, arrays["checkpoints"], counts, onsets))
    lowest = min(shown.values.min() for shown in maps)
    highest = max(shown.values.max() for shown in maps)
    chart = Maps(
        maps,
        labels=(time_label(unit), "Number of clusters", "Silhouette"),
        size=(4.2, 2.8),
        across=2,
        limits=(min(0, lowest), max(0.1, highest)),
    )
    caption = "The ACORNS paper's Figure 3: the mean silhouette over time and number of clusters."
    return probe.picture_of_one("silhouettes", caption, chart)


@dataclass
class _Dendrograms:
    """For each condition, its tree over a bar for the use of each column."""

    conditions: dict[str, Arrays]

    def plotted(self) -> pd.DataFrame:
        """The leaves from left to right, each with the height at which it joins the next."""
        from scipy.cluster.hierarchy import cophenet, leaves_list
        from scipy.spatial.distance import squareform

        frames = []
        for condition, arrays in self.conditions.items():
            leaves = leaves_list(arrays["tree"])
            heights = squareform(cophenet(arrays["tree"]))
            columns = {
                "condition": condition,
                "column": leaves + 1,
                # An owner of -1 picks the empty name.
                "keyword": np.append(arrays["keywords"], "")[arrays["owners"][leaves]],
                "use_percent": 100 * arrays["usage"][leaves],
                "joins_next_at": np.append(heights[leaves[:-1], leaves[1:]], np.nan),
            }
            frames.append(pd.DataFrame(columns))
        return pd.concat(frames)

    def __call__(self, figure: "Figure") -> None:
        memories = list(self.conditions.values())
        widest = max(len(arrays["owners"]) for arrays in memories)
        figure.set_size_inches(min(24, max(9, 1 + 0.11 * widest)), 3 * len(memories))
        grid = figure.subplots(2 * len(memories), height_ratios=[3, 1] * len(memories))
        highest = max(arrays["tree"][-1, 2] for arrays in memories)
        most_use = max(arrays["usage"].max() for arrays in memories)
        pairs = grid.reshape(-1, 2)
        for (top, bottom), (title, arrays) in zip(pairs, self.conditions.items(), strict=True):
            leaves = _draw_tree(top, arrays["tree"], clusters=len(arrays["keywords"]) + 1)
            top.set(title=title, ylabel="Divergence (symmetric KL)", ylim=(0, 1.05 * highest or 1))
            owners = arrays["owners"][leaves]
            places = 5 + 10 * np.arange(len(leaves))  # where scipy puts the leaves
            bottom.bar(places, 100 * arrays["usage"][leaves], 8, color=colours_of(owners))
            owned = owners >= 0
            names = arrays["keywords"][owners[owned]]
            bottom.set_xticks(places[owned], names, rotation=90, fontsize="x-small")
            bottom.set(xlim=top.get_xlim(), ylabel="Use (%)", ylim=(0, 105 * most_use or 1))


def _draw_tree(axes: "Axes", tree: np.ndarray, clusters: int) -> list[int]:
    """With a line that cuts so many clusters. It gives the leaves from left to right."""
    from scipy.cluster.hierarchy import dendrogram

    drawn = dendrogram(tree, ax=axes, no_labels=True, link_color_func=lambda _: ink())
    axes.collections[0].set_linewidth(0.8)
    merges_on_either_side = tree[-clusters : len(tree) - clusters + 2]
    axes.axhline(merges_on_either_side[:, 2].mean(), color=GREY, ls=":")
    return drawn["leaves"]
