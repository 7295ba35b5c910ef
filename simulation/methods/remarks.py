"""What a reader must know about a study's input and settings, for the terminal and the report."""

from collections.abc import Iterator, Sequence

from firstwords.encoders.basics.notes import Note, note, series, span, written
from firstwords.simulation.folders.labels import factor_name
from firstwords.simulation.folders.record import (
    Design,
    FitRecord,
    Noted,
    RunFacts,
    RunRecord,
    noted,
)
from firstwords.simulation.methods.sweeps import at_levels
from firstwords.simulation.statistics.cautions import growth
from firstwords.simulation.statistics.conditions import Labels
from firstwords.simulation.summaries.provenance import provenance

_MOST_LEVELS = 4  # to name before a remark
_ALIKE = 0.99  # counts of distinct utterances that are this close need no caution


def remarks(record: RunRecord | FitRecord) -> list[str]:
    if isinstance(record, FitRecord):
        said = in_words(record.notes, [])
        for name, options in record.scenario.learners.items():
            said += map(str, provenance("learners", name, options))
        return said

    of_study = variety(record)
    if not record.scenario.hypotheses:  # or else the verdicts say it
        of_study = [*growth(record), *of_study]
    by_point = [
        [*_amounts(record, runs), *_provenances(point.scenario)]
        for point, runs in zip(record.points, record.runs_by_point(), strict=True)
    ]
    labels = [
        {factor_name(record, setting): level for setting, level in point.labels.items()}
        for point in record.points
    ]
    return [*map(str, of_study), *in_words([*record.notes, *noted(by_point)], labels)]


def in_words(notes: Sequence[Noted], labels: Labels) -> list[str]:
    """A note on some points of a sweep starts with their levels."""
    said = []
    for each in notes:
        levels = f"{at_levels(labels, each.points, _MOST_LEVELS)}: " if each.points else ""
        said.append(f"{levels}{each.note}")
    return list(dict.fromkeys(said))  # two probes may have one note


def _provenances(design: Design) -> Iterator[Note]:
    for name, options in design.learners.items():
        yield from provenance("learners", name, options)
    for options in design.probes:
        yield from provenance("probes", options["name"], options)


def _amounts(record: RunRecord, runs: Sequence[RunFacts]) -> Iterator[Note]:
    """Of the schedules that do not say the whole training part once."""
    by_schedule: dict[str, list[RunFacts]] = {}
    for run in runs:
        if run.distinct_utterances is not None:  # an old record lacks it
            by_schedule.setdefault(run.schedule, []).append(run)

    alike: dict[tuple, list[str]] = {}
    for schedule, own in by_schedule.items():
        said = [run.utterances for run in own]
        distinct = [run.distinct_utterances for run in own]
        training = [record.corpora[run.corpus].parts["train"] for run in own]
        if said != distinct:
            wording = (
                "A run of {schedules} says {said} utterances, of which {distinct} are distinct."
            )
        elif said != training:
            wording = "A run of {schedules} says {said} of the {training} training utterances."
        else:
            continue
        alike.setdefault((wording, span(said), span(distinct), span(training)), []).append(schedule)

    for (wording, *counts), schedules in alike.items():
        values = dict(zip(("said", "distinct", "training"), counts, strict=True))
        yield note(wording, **values, schedules=series(schedules, "or"))


def variety(record: RunRecord) -> list[Note]:
    """A caution, if runs of one length differ in how much of it is repetition."""
    # For each replicate and length, the count of each condition.
    counts: dict[tuple[int, int], dict[str, int]] = {}
    for run in record.runs:
        if run.distinct_utterances is not None:
            conditions = counts.setdefault((run.replicate, run.utterances), {})
            conditions[repr((run.schedule, run.levels))] = run.distinct_utterances
    ends = [(min(each.values()), max(each.values())) for each in counts.values()]
    least, most = min(ends, key=lambda pair: pair[0] / pair[1], default=(1, 1))
    if least >= _ALIKE * most:
        return []
    wording = (
        "Conditions of one length differ in their number of distinct utterances: one has {least} "
        "where another has {most}. A gap between them may come from that."
    )
    return [note(wording, least=least, most=most)]


def corpus_line(record: RunRecord) -> str:
    corpora = record.corpora.values()
    names = ", ".join(dict.fromkeys(census.name for census in corpora))
    if record.has_synthetic_stimuli and not all(census.synthetic for census in corpora):
        return f"{names}, with synthetic stimuli"
    return names


def counted(count: int, things: str) -> str:
    """`things` is a phrase in the plural, which cannot follow a 1."""
    return f"{things} (1)" if count == 1 else f"{written(count)} {things}"


def left_out(record: RunRecord | FitRecord) -> list[tuple[str, dict[str, int]]]:
    """The counts that all the corpora or children have in common, and then each one's own."""
    if isinstance(record, FitRecord):
        return [(record.source, record.left_out)] if record.left_out else []
    alike: dict[str, list[RunFacts]] = {}
    for run in record.runs:
        census = record.corpora[run.corpus]
        alike.setdefault(repr((census.source, census.left_out)), []).append(run)
    corpora = [record.corpora[runs[0].corpus] for runs in alike.values()]
    names = [census.name for census in corpora]

    common = {
        why: count
        for why, count in corpora[0].left_out.items()
        if all(census.left_out.get(why) == count for census in corpora)
    }
    found = [("each corpus" if len(corpora) > 1 else names[0], common)]
    for census, runs in zip(corpora, alike.values(), strict=True):
        name = census.name
        if names.count(name) > 1:
            name = ", ".join([name, *_shared_levels(record, runs)])
        own = {why: count for why, count in census.left_out.items() if why not in common}
        found.append((name, own))
    return [(name, counts) for name, counts in found if counts]


def _shared_levels(record: RunRecord, runs: Sequence[RunFacts]) -> Iterator[str]:
    for setting, level in runs[0].levels.items():
        if all(run.levels.get(setting) == level for run in runs):
            yield f"{factor_name(record, setting)} {level}"
