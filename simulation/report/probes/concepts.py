"""Which columns hold each keyword's concept: the ACORNS paper's Figure 2."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.charts import evenly
from firstwords.simulation.report.elements import (
    Element,
    Grid,
    Remark,
    Slider,
)
from firstwords.simulation.report.maps import cell_edges
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.probes.columns import colours_of, final_table, kinds_of
from firstwords.simulation.report.view import Arrays
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.statistics.numbers import percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_SLIDERS = 4
_MOST_FRAMES = 50  # of a slider
_MOST_FEATURES = 60  # its rows


def parts(probe: ProbeView) -> Iterator[Element]:
    yield Remark(
        "This shows how the columns share out what is seen, and not whether any word is "
        "recognised. Each keyword can get a column of its own even if the keywords are shuffled."
    )
    yield final_table(
        probe,
        "A keyword column holds at least 20% of some keyword's concept mass. A keyword is "
        "one-to-one if it has exactly one, which no other keyword shares. A used column holds "
        "at least 0.1% of all mass.",
        {
            "keyword_columns": "keyword columns",
            "used_columns": "used columns",
            "one_to_one": "share of one-to-one keywords",
            "top_share": "share in the top column",
            "emerged_at": f"emerged at ({probe.options['unit']})",
            "presentations_to_emerge": "presentations by then",
        },
    )
    pictured = [(run, arrays) for run, arrays in probe.pictured_arrays() if len(arrays["features"])]
    if not pictured:
        return
    finals = {run["condition"]: arrays | {"Wc": arrays["Wc"][-1]} for run, arrays in pictured}
    yield probe.picture_of_one(
        "final",
        "The ACORNS paper's Figure 2: the conceptual memory Wc at the end, "
        "over each column's share of all that was learned. Keyword columns are dark.",
        _ConceptMatrices(finals),
    )
    yield from _sliders(probe, probe.first(pictured, _MOST_SLIDERS))
    yield _top_columns(probe, pictured)


def _sliders(probe: ProbeView, pictured: list[tuple[RunRow, Arrays]]) -> Iterator[Slider]:
    unit = probe.options["unit"]
    most = max(arrays["Wc"].max() for _, arrays in pictured) or 1
    for run, arrays in pictured:
        frames = evenly(len(arrays["Wc"]), _MOST_FRAMES)
        weights = arrays["Wc"][frames, :_MOST_FEATURES]
        data = {
            "labels": arrays["features"][:_MOST_FEATURES].tolist(),
            "times": [f"{checkpoint_text(time)} {unit}" for time in arrays["checkpoints"][frames]],
            "frames": (99 * weights / most).round().astype(int).tolist(),
        }
        caption = f"Wc over time: {run['condition']}. Darker is more. {probe.one_replicate}"
        yield Slider(caption, data)


def _top_columns(probe: ProbeView, pictured: list[tuple[RunRow, Arrays]]) -> Grid:
    cells: dict[str, dict[str, str]] = {}
    for run, arrays in pictured:
        shares_of = dict(zip(arrays["keywords"].tolist(), arrays["shares"], strict=True))
        emerged = probe.run_measures(run).query("measure == 'emerged_at' and group_by == 'keyword'")
        column = cells.setdefault(run["condition"], {})
        for keyword, time in zip(emerged["group"], emerged["value"], strict=True):
            shares = shares_of[keyword]
            since = f"from {checkpoint_text(time)}" if np.isfinite(time) else "never settled"
            column[keyword] = f"{shares.argmax() + 1} ({percent(shares.max(), 0)}), {since}"
    table = pd.DataFrame(cells).sort_index().fillna("").rename_axis("keyword")
    caption = (
        "Each keyword's top column, its share of the concept, and from how many "
        f"{probe.options['unit']} on it was the keyword's own. {probe.one_replicate}"
    )
    return Grid(caption, table.reset_index(allow_duplicates=True))


@dataclass
class _ConceptMatrices:
    """For each condition, Wc over a bar for the use of each column."""

    conditions: dict[str, Arrays]

    def plotted(self) -> pd.DataFrame:
        frames = []
        for condition, arrays in self.conditions.items():
            for feature, weights in zip(arrays["features"], arrays["Wc"], strict=True):
                columns = {
                    "condition": condition,
                    "column": np.arange(1, len(weights) + 1),
                    "kind": kinds_of(arrays["owners"]),
                    "use_percent": 100 * arrays["usage"][-1],
                    "feature": feature,
                    "weight": weights,
                }
                frames.append(pd.DataFrame(columns))
        return pd.concat(frames)

    def __call__(self, figure: "Figure") -> None:
        memories = list(self.conditions.values())
        across = min(2, len(memories))
        down = math.ceil(len(memories) / across)
        height = min(7, 0.3 + 0.15 * max(len(arrays["features"]) for arrays in memories))
        figure.set_size_inches(max(7, 5.4 * across), down * (height + 1.7) + 0.2)
        grid = figure.subplots(2 * down, across, squeeze=False, height_ratios=[height, 0.6] * down)
        tops = grid[0::2].ravel()
        bottoms = grid[1::2].ravel()
        for spare in (*tops[len(memories) :], *bottoms[len(memories) :]):
            spare.set_axis_off()

        conditions = self.conditions.items()
        most_weight = max(arrays["Wc"].max() for arrays in memories)
        most_use = max(arrays["usage"][-1].max() for arrays in memories)
        for (title, arrays), top, bottom in zip(conditions, tops, bottoms, strict=False):
            columns = np.arange(1, arrays["Wc"].shape[1] + 1)
            column_edges = np.append(0, columns) + 0.5
            row_edges = cell_edges(top.yaxis, arrays["features"], height)
            image = top.pcolorfast(
                column_edges, row_edges, arrays["Wc"], vmin=0, vmax=most_weight or 1
            )
            top.invert_yaxis()
            top.set(title=title, xticks=[])
            bottom.bar(columns, 100 * arrays["usage"][-1], color=colours_of(arrays["owners"]))
            bottom.set(xlabel="Column", ylabel="Use (%)", xlim=top.get_xlim())
            bottom.set_ylim(0, 105 * most_use or 1)
        figure.colorbar(image, ax=grid, label="Weight in Wc", aspect=30, shrink=0.8)
