"""How far columns serve single speakers."""

from collections.abc import Iterator

from firstwords.simulation.report.elements import Element, Grid
from firstwords.simulation.report.probe_view import ProbeView, side_by_side

_MEASURE = "speaker_specificity"


def parts(probe: ProbeView) -> Iterator[Element]:
    columns = {"all columns": probe.summary(_MEASURE, final=True)}
    by_kind = probe.summary(_MEASURE, "column_kind", final=True)
    if len(by_kind):
        yield probe.picture_of_means(
            "by-kind",
            "Given the keyword, how much a column's activation on held-out speech tells of the "
            "speaker: 0 is as much as with speakers shuffled, 1 is that each column serves one "
            "speaker.",
            probe.dots(_MEASURE, "column_kind"),
        )
        columns |= dict(iter(by_kind.groupby("group")))
    yield Grid(f"Speaker specificity at the end. {probe.over_replicates}", side_by_side(columns))
