"""The figures and tables that the run's probes declare, as they stand so far."""

from firstwords.simulation.live.playback import Playback
from firstwords.simulation.live.probe_view import LiveProbe
from firstwords.simulation.report.displays import elements_of
from firstwords.simulation.report.drawing import as_png
from firstwords.simulation.report.elements import Section
from firstwords.simulation.results.displays import savable
from firstwords.simulation.summaries.measures import Measures


def own_sections(playback: Playback, measures: Measures) -> list[Section]:
    """Of each probe that has looked. A bespoke figure needs a finished run, and is not shown."""
    sections = []
    for name, looks in playback.watch.looks.items():
        probe = playback.run.point.probes[name].cls
        shows = savable(probe.shows)
        if shows and looks:
            parts = elements_of(shows, LiveProbe(playback, name, measures))
            section = Section(probe.title or name, parts)
            for picture in section.pictures:
                picture.png = as_png(picture)
            sections.append(section)
    return sections
