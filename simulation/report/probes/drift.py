"""How a column's sound changes over time: the ACORNS paper's Figure 4."""

from collections.abc import Iterator

from firstwords.simulation.report.elements import Element
from firstwords.simulation.report.maps import Map, Maps
from firstwords.simulation.report.probe_view import MOST_PICTURED, ProbeView
from firstwords.simulation.report.probes.columns import final_table, onsets_of


def parts(probe: ProbeView) -> Iterator[Element]:
    onsets = "the schedule's own onsets"
    if schedule := probe.options["onsets_of"]:
        onsets = f"the onsets of {schedule}, in every schedule"
    yield final_table(
        probe,
        "A step is the divergence (symmetric KL) between a keyword column before and after one "
        "utterance. Steps shrink with time, so compare them only at equal positions: here, the "
        f"{probe.options['after_onset']} utterances after {onsets}.",
        {
            "own_step": "step on its own keyword",
            "other_step": "step on others",
            "onset_step": "own step after an onset",
            "moving_away": "share of steps that lead away from earlier states",
        },
    )
    maps = probe.first(_maps(probe), MOST_PICTURED)
    if maps:
        labels = ("Utterances heard", "Utterances heard", "Divergence (symmetric KL)")
        yield probe.picture_of_one(
            "maps",
            "The ACORNS paper's Figure 4: a column's acoustic part against itself at another "
            "time. A keyword column is shown, and the most used other "
            "column. Dashed lines are onsets.",
            Maps(maps, labels, size=(4.2, 3.2), across=2, power=0.4),
        )


def _maps(probe: ProbeView) -> Iterator[Map]:
    for run, arrays in probe.pictured_arrays():
        times = arrays["times"]
        followed = zip(arrays["columns"], arrays["column_keywords"], arrays["maps"], strict=True)
        for column, keyword, distances in followed:
            title = f"{run['condition']}: column {column + 1}, {keyword or 'no keyword'}"
            yield Map(title, distances, times, times, onsets_of(probe, run))
