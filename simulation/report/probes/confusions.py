"""Which keywords were taken for which."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from firstwords.simulation.report.elements import Element, Picture, Remark
from firstwords.simulation.report.maps import Map, Maps
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.view import Arrays


def parts(probe: ProbeView) -> Iterator[Element]:
    runs = probe.view.runs
    maps = []
    for pictured, _ in probe.pictured_arrays():
        condition = pictured["condition"]
        replicates = runs[runs["condition"] == condition].to_dict("records")
        stored = [probe.arrays(run) for run in replicates]
        if all(stored):
            maps.append(_over_replicates(condition, stored))
    if not maps:
        return
    if len(maps) == runs["condition"].nunique() and not any(map(_has_mistakes, maps)):
        yield Remark("At the end, no keyword was taken for another.")
        return
    side = min(8, 2.4 + 0.09 * len(maps[-1].rows))
    chart = Maps(
        maps,
        labels=("Guessed", "Said", "Share of the row"),
        size=(side, side),
        across=3 if side < 4 else 2,
        limits=(0, 1),
    )
    caption = (
        "Confusions at the end, over all speakers. With several keywords in an "
        "utterance, each miss is shared among its wrong guesses."
    )
    yield Picture(f"{probe.name}-confusions", caption, chart, basis=probe.measures.pooled)


def _over_replicates(condition: str, replicates: list[Arrays]) -> Map:
    # Redrawn corpora need not all have every keyword.
    keywords = list(dict.fromkeys(word for arrays in replicates for word in arrays["keywords"]))
    tables = []
    for arrays in replicates:
        table = pd.DataFrame(arrays["confusion"], arrays["keywords"], arrays["keywords"])
        tables.append(table.reindex(index=keywords, columns=keywords, fill_value=0))
    counts = np.sum(tables, axis=0)
    said = counts.sum(axis=1, keepdims=True)
    return Map(condition, counts / np.where(said, said, np.nan), keywords, keywords)


def _has_mistakes(confusions: Map) -> bool:
    off_diagonal = ~np.eye(len(confusions.values), dtype=bool)
    return bool(np.nansum(confusions.values[off_diagonal]))
