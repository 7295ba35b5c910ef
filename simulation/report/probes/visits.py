"""How the figures of the lab are laid out: a row for each condition, and a panel for each visit."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from firstwords.simulation.report.charts import evenly, label_left_edge, panels
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.results.quantity import checkpoint_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_VISITS = 4
# In the rows `condition` is that of the run, and `group` that of the test. The CSV says so.
CSV_NAMES = {"condition": "run", "group": "condition"}
_MOST_ROWS = 6


def first_panels(probe: ProbeView, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of the first conditions, at a few visits from the first to the last."""
    kept = []
    for _, of_condition in probe.first(rows.groupby("condition", sort=False), _MOST_ROWS):
        visits = np.unique(of_condition["checkpoint"])
        chosen = visits[evenly(len(visits), MOST_VISITS)]
        kept.append(of_condition[of_condition["checkpoint"].isin(chosen)])
    return pd.concat(kept)


def visit_panels(
    figure: "Figure", rows: pd.DataFrame, label: str, width: float, **sharing: Any
) -> Iterator[tuple["Axes", pd.DataFrame]]:
    across = rows.groupby("condition")["checkpoint"].nunique().max()
    titles = []
    contents = []
    for _, of_condition in rows.groupby("condition", sort=False):
        visits = [visit for _, visit in of_condition.groupby("checkpoint")]
        spare = across - len(visits)
        titles += [_title(visit.iloc[0]) for visit in visits] + [""] * spare
        contents += visits + [rows[:0]] * spare
    grid = panels(figure, titles, (width, 2.5), across if across > 1 else 3, **sharing)
    for axes, content in zip(grid, contents, strict=True):
        if content.empty:
            axes.set_visible(False)
        else:
            label_left_edge(axes, label, width=26)
            yield axes, content


def _title(row: pd.Series) -> str:
    title = f"{row['condition']}, {checkpoint_text(row['checkpoint'])} {row['unit']}"
    return f"{title}, aged {row['months']:g} months" if "months" in row else title
