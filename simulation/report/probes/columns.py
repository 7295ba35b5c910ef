"""What the sections on a memory's columns share."""

from collections.abc import Mapping

import numpy as np

from firstwords.simulation.folders.results import RunRow
from firstwords.simulation.report.elements import Grid
from firstwords.simulation.report.probe_view import ProbeView, side_by_side
from firstwords.simulation.report.view import MOST_ONSETS

KEYWORD_COLOUR = "#5544AA"
OTHER_COLOUR = "#BBBBBB"


def kinds_of(owners: np.ndarray) -> np.ndarray:
    """`owners` has each column's keyword, or -1."""
    return np.where(owners >= 0, "keyword", "other")


def colours_of(owners: np.ndarray) -> np.ndarray:
    return np.where(owners >= 0, KEYWORD_COLOUR, OTHER_COLOUR)


def final_table(probe: ProbeView, caption: str, headings: Mapping[str, str]) -> Grid:
    """`headings` has one for each measure."""
    columns = {heading: probe.summary(name, final=True) for name, heading in headings.items()}
    return Grid(f"{caption} {probe.over_replicates}", side_by_side(columns))


def onsets_of(probe: ProbeView, run: RunRow) -> np.ndarray:
    return probe.view.arrays(run, "order/")["onsets"][:MOST_ONSETS]
