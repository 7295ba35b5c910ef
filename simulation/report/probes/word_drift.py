"""How the vectors of the words that a probe follows move over time."""

from collections.abc import Iterator

from firstwords.simulation.report.charts import MOST_PANELS
from firstwords.simulation.report.elements import Element
from firstwords.simulation.report.maps import Map, Maps
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.results.quantity import time_label

_MOST_WORDS = 3


def parts(probe: ProbeView) -> Iterator[Element]:
    maps = []
    for run, arrays in probe.pictured_arrays():
        times = arrays["checkpoints"]
        for word, distances in zip(arrays["words"][:_MOST_WORDS], arrays["maps"], strict=False):
            maps.append(Map(f"{word}: {run['condition']}", distances, times, times))
    if maps:
        clock = time_label(probe.options["unit"])
        chart = Maps(
            probe.first(maps, MOST_PANELS),
            labels=(clock, clock, "Distance (1 − cosine)"),
            size=(3.8, 3),
            across=max(2, min(_MOST_WORDS, len(probe.options["words"]))),
            power=0.4,
        )
        caption = "How far a word's vector at one time is from itself at another."
        yield probe.picture_of_one("maps", caption, chart)
    if len(probe.summary("word_step")):
        caption = "How far the words move from one checkpoint to the next."
        yield probe.picture_of_means("steps", caption, probe.curves("word_step"))
