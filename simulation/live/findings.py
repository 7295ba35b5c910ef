"""What one probe has found so far: its section of the report, as at its latest look."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from firstwords.simulation.live import so_far
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.probes.probe import Moment
from firstwords.simulation.report.contents import probe_section
from firstwords.simulation.report.displays import elements_of
from firstwords.simulation.report.drawing import as_png
from firstwords.simulation.report.elements import Element, Grid, Picture, Remark, Section, Slider
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.synthetic import stamp_of
from firstwords.simulation.report.view import View
from firstwords.simulation.results.displays import MeasurePlot
from firstwords.simulation.results.quantity import checkpoint_text
from firstwords.simulation.summaries.headlines import headlines
from firstwords.simulation.workers.tasks import Failure


@dataclass
class Findings:
    """Its pictures have no `png` until they are drawn."""

    looks: int
    look: Moment | None = None  # the latest
    parts: list[Element] = field(default_factory=list)

    def draw(self, names: Collection[str]) -> None:
        """Drawing is slow, so a picture waits until it is wanted, and is drawn once."""
        for place, part in enumerate(self.parts):
            if isinstance(part, Picture) and part.name in names and not part.png:
                try:
                    part.png = as_png(part)
                except Exception as error:
                    self.parts[place] = _failure(f"The figure {part.name}", error)


def findings_of(playback: Playback, name: str) -> Findings:
    watch = playback.watch
    look = so_far.latest_look(watch, name)
    if not look:
        return Findings(looks=0)
    try:
        parts = list(_parts(playback, name, look))
    except Exception as error:  # a figure must never stop the run, or hide another probe's
        parts = [_failure("Its figures", error)]
    if not look.final:
        _mark_as_unfinished(parts, look)
    return Findings(watch.looks[name], look, parts)


def title_of(playback: Playback, name: str) -> str:
    probe = playback.run.point.probes[name]
    title = probe.cls.title or name
    return title if name in (probe.kind, title) else f"{title} ({name})"


def time_of(moment: Moment) -> str:
    unit = moment.unit.removesuffix("s") if moment.checkpoint == 1 else moment.unit
    return f"{checkpoint_text(moment.checkpoint)} {unit}"


def _parts(playback: Playback, name: str, look: Moment) -> Iterator[Element]:
    watch = playback.watch
    declared = playback.run.point.probes[name].measures
    own = so_far.measures_of(watch, name)
    if not look.final:
        if declared and not own:
            yield Remark("It has no measure yet. Some are known only once the run is over.")
            return
        # Such a probe's figures take the final value for a mean over all the looks.
        if summing := [measure for measure, quantity in declared.items() if quantity.sums_up]:
            yield from _plain_curve(playback, name, summing[0], own)
            return

    if own and any(quantity.headline for quantity in declared.values()):
        yield from _headlines(playback, so_far.ending_at(look, own))
    measures = so_far.ending_at(look, so_far.measures_until(watch, look.utterances))
    results = so_far.as_results(playback, measures, so_far.arrays_of(playback, name, look))
    for part in probe_section(View(results), name).parts:
        if not isinstance(part, Slider):  # which moves through time, as the live view itself does
            yield part


def _headlines(playback: Playback, measures: list[tuple]) -> Iterator[Grid]:
    results = so_far.as_results(playback, measures, {})
    for caption, table in headlines(results):
        # The first columns name the run, as the page's heading does.
        yield Grid(caption, table.iloc[:, len(results.factors) :])


def _plain_curve(playback: Playback, name: str, measure: str, own: list[tuple]) -> list[Element]:
    results = so_far.as_results(playback, own, {})
    probe = ProbeView(View(results), name)
    parts = elements_of([MeasurePlot(measure)], probe) if len(probe.rows(measure)) else []
    parts.append(Remark("Its other figures sum up all its looks, and come once the run is over."))
    return list(Section(name, parts, stamp=stamp_of(results.record, [name])).parts)


def _mark_as_unfinished(parts: list[Element], look: Moment) -> None:
    """A figure may be copied from the page, and its axis may say "Final"."""
    for part in parts:
        if isinstance(part, Picture):
            part.note = f"{part.note} An unfinished run, at {time_of(look)}.".strip()


def _failure(what: str, error: Exception) -> Remark:
    return Remark(f"{what} could not be drawn at this look: {Failure.of(error).cause}")
