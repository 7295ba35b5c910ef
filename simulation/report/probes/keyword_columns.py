"""Accuracy with the keyword columns alone: the ACORNS paper's Figure 1."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from firstwords.simulation.report.curves import Curves
from firstwords.simulation.report.elements import Element, Grid
from firstwords.simulation.report.probe_view import ProbeView, side_by_side

_MEASURE = "keyword_column_accuracy"


def parts(probe: ProbeView) -> Iterator[Element]:
    alone = probe.overall(_MEASURE)
    lines = _with_all_columns(probe, alone) | {"keyword columns only": alone}
    chart = probe.course(_MEASURE)
    if isinstance(chart, Curves):
        chart = replace(chart, lines=lines, quantity=replace(chart.quantity, label="Accuracy"))
    caption = (
        "The ACORNS paper's Figure 1: accuracy when only keyword columns may reconstruct the sound."
    )
    yield probe.picture_of_means("curves", caption, chart)
    finals = {name: summary[summary["final"]] for name, summary in lines.items()}
    yield Grid(f"Final accuracy. {probe.over_replicates}", side_by_side(finals))


def _with_all_columns(probe: ProbeView, alone: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The usual accuracy, if a probe gives it for the same items and on the same clock."""
    for options in probe.view.record.scenario.probes:
        if options["kind"] == "accuracy" and options["split"] == probe.options["split"]:
            usual = ProbeView(probe.view, options["name"]).overall("accuracy")
            if usual["unit"].iloc[0] == alone["unit"].iloc[0]:
                return {"all columns": usual[usual["condition"].isin(alone["condition"])]}
    return {}
