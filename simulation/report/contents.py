"""The sections of a report, in order."""

from collections.abc import Sequence

from firstwords.simulation.folders.fits import Fit
from firstwords.simulation.folders.results import Results
from firstwords.simulation.report import (
    fit,
    gains,
    gaze_fit,
    hypotheses,
    schedules,
    scorecard,
    spread,
    turns,
)
from firstwords.simulation.report.colours import COLOURS
from firstwords.simulation.report.displays import elements_of, groups_not_shown
from firstwords.simulation.report.elements import Grid, Picture, Remark, Section
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.published import studies
from firstwords.simulation.report.synthetic import stamp_of
from firstwords.simulation.report.view import View
from firstwords.simulation.results.displays import GainQuestion
from firstwords.simulation.summaries.headlines import headlines


def sections_of(stored: Results | Fit, palette: Sequence[str] = COLOURS) -> list[Section]:
    if isinstance(stored, Fit) and stored.record.is_of_looks:
        return list(gaze_fit.sections(stored))
    if isinstance(stored, Fit):
        return list(fit.sections(stored, palette))
    view = View.of(stored) if palette == COLOURS else View(stored, palette)
    sections = [
        Section("Final results", [Grid(*headline) for headline in headlines(stored)]),
        turns.caregivers(view),
        *scorecard.sections(view),
        *hypotheses.sections(view),
        *studies.sections(view),
        *[probe_section(view, options["name"]) for options in stored.record.scenario.probes],
        spread.section(view),
        turns.section(view),
        schedules.section(view),
    ]
    return [section for section in sections if section.parts or section.answers]


def probe_section(view: View, name: str) -> Section:
    record = view.record
    title, shows = record.section(name)
    probe = ProbeView(view, name)
    parts = elements_of(shows, probe)
    parts += groups_not_shown(probe, parts)
    if parts and name in record.probes_with_synthetic_stimuli:
        parts.insert(0, Remark("These measures rest on synthetic stimuli."))

    # Hypotheses and tables go by the name, and a scenario may have several probes of one kind.
    if title and name != probe.options["kind"]:
        title += f" ({name})"
    stamp = stamp_of(record, [name])
    section = Section(title or name, parts, truncated=probe.truncated, stamp=stamp)
    for question in shows:
        if isinstance(question, GainQuestion):
            _note_the_answer(question, probe, section.pictures)
    if _has_a_twin(probe):
        for picture in section.pictures:
            picture.note = f"{section.title}. {picture.note}".strip()
    return section


def _note_the_answer(question: GainQuestion, probe: ProbeView, pictures: list[Picture]) -> None:
    for picture in pictures:
        if probe.topic(question.measure) in picture.topics:
            picture.note = " ".join(gains.opening(question, probe))


def _has_a_twin(probe: ProbeView) -> bool:
    """Two probes of one kind draw figures that look alike."""
    kinds = [options["kind"] for options in probe.view.record.scenario.probes]
    return kinds.count(probe.options["kind"]) > 1
