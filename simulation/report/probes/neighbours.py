"""The nearest neighbours of the words that a probe follows."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from firstwords.encoders.basics.notes import written
from firstwords.simulation.report.charts import MOST_PANELS, evenly, panels
from firstwords.simulation.report.elements import Drawn, Element, Grid
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.view import Arrays
from firstwords.simulation.results.quantity import checkpoint_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BARS = 10
_MOST_CHECKPOINTS = 5  # columns of a table


def parts(probe: ProbeView) -> Iterator[Element]:
    pictured = probe.pictured_arrays()
    rows = []
    for run, arrays in pictured:
        for index, word in enumerate(arrays["words"][: MOST_PANELS // len(pictured)]):
            neighbours = arrays["neighbours"][-1, index, :_MOST_BARS]
            for neighbour, cosine in zip(neighbours, arrays["cosines"][-1, index], strict=False):
                if neighbour:
                    rows.append((run["condition"], word, neighbour, cosine))
    if rows:
        nearest = pd.DataFrame(rows, columns=["condition", "word", "neighbour", "cosine"])
        colours = {run["condition"]: probe.colours[run["colour"]] for run, _ in pictured}
        yield probe.picture_of_one(
            "final",
            "The nearest neighbours of the first words followed, at the end.",
            Drawn(partial(_draw_bars, colours), nearest),
        )
    for run, arrays in pictured:
        yield _over_time(probe, run["condition"], arrays)


def _over_time(probe: ProbeView, condition: str, arrays: Arrays) -> Grid:
    table = pd.DataFrame({"word": arrays["words"]})
    for look in evenly(len(arrays["checkpoints"]), _MOST_CHECKPOINTS).tolist():
        heading = f"{checkpoint_text(arrays['checkpoints'][look])} {probe.options['unit']}"
        lists = [", ".join(filter(None, neighbours)) for neighbours in arrays["neighbours"][look]]
        table[heading] = [words or "(not yet heard)" for words in lists]
    caption = (
        f"{condition}: the nearest of the {written(probe.options['among'])} "
        f"commonest words so far. {probe.one_replicate}"
    )
    return Grid(caption, table)


def _draw_bars(colours: dict[str, str], nearest: pd.DataFrame, figure: "Figure") -> None:
    lists = dict(iter(nearest.groupby(["condition", "word"], sort=False)))
    titles = [f"{word}: {condition}" for condition, word in lists]
    size = (2.7, 0.8 + 0.17 * max(map(len, lists.values())))
    across = max(2, min(4, nearest["word"].nunique()))
    grid = panels(figure, titles, size, across, sharex=True)
    for axes, ((condition, _), rows) in zip(grid, lists.items(), strict=True):
        places = range(len(rows))
        axes.barh(places, rows["cosine"], color=colours[condition])
        axes.set_yticks(places, rows["neighbour"])
        axes.invert_yaxis()
        axes.tick_params(labelbottom=True)
        axes.locator_params("x", nbins=4)
        axes.set_xlabel("Cosine")
