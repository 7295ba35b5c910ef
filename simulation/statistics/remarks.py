"""What a reader must know about a study's input and settings, from its record."""

from collections.abc import Iterator, Mapping, Sequence

from firstwords.encoders.basics.notes import Note, note, series, span
from firstwords.simulation.folders.record import (
    FitRecord,
    Noted,
    Options,
    RunFacts,
    RunRecord,
    noted,
)
from firstwords.simulation.scenario.components import built_in
from firstwords.simulation.statistics.conditions import Labels, deciding
from firstwords.simulation.statistics.inference import growth_of


def at_levels(labels: Labels, points: Sequence[int], most: int | None = None) -> str:
    """`With “rate” at “1” or “2”`: the levels that pick out these points."""
    chosen = set(points)
    names = deciding(labels, [i in chosen for i in range(len(labels))])
    cases = dict.fromkeys(tuple(labels[i].get(x, "") for x in names) for i in points)
    if len(names) == 1:
        return f"With “{names[0]}” at {series([f'“{x}”' for (x,) in cases], 'or', most)}"
    each = [" and ".join(map("“{}” at “{}”".format, names, case)) for case in cases]
    return f"With {series(each, 'or', most)}"


def in_words(notes: Sequence[Noted], labels: Labels) -> list[str]:
    said = (
        f"{at_levels(labels, x.points, 4)}: {x.note}" if x.points else str(x.note) for x in notes
    )
    return list(dict.fromkeys(said))  # two probes may have one note


def remarks(record: RunRecord | FitRecord) -> list[str]:
    if isinstance(record, FitRecord):
        learners = record.scenario.learners
        chosen = [x for name in learners for x in provenance("learners", name, learners)]
        return [*in_words(record.notes, []), *map(str, chosen)]
    by_point = []
    for point, runs in zip(record.points, record.runs_by_point(), strict=True):
        design = point.scenario
        parts = {"learners": design.learners, "probes": {x["name"]: x for x in design.probes}}
        chosen = [
            x for family, own in parts.items() for k in own for x in provenance(family, k, own)
        ]
        by_point.append([*_amounts(record, runs), *chosen])
    notes = in_words([*record.notes, *noted(by_point)], [x.labels for x in record.points])
    grown = [] if record.scenario.hypotheses else growth_of(record)  # or else the verdicts say it
    return [*map(str, [*grown, *variety(record)]), *notes]


def provenance(family: str, name: str, components: Mapping[str, Options]) -> list[Note]:
    """Whatever of a learner or a probe was fitted, or chosen by looking at data."""
    options = components[name]
    kind, said = built_in(family, options["kind"]), []
    if kind and kind.tuned:
        said.append(note(f"The defaults of {{kind}} {kind.tuned}.", kind=options["kind"]))
    if family == "learners" and isinstance(how := options.get("tuned"), str):
        said.append(note("The settings of {name} were chosen {how}.", name=name, how=how))
    if family == "learners" and isinstance(fit := options.get("fitted_to"), dict):
        now = options | {f"choice.{key}": x for key, x in options.get("choice", {}).items()}
        # A value that has been changed since is no longer the fitted one.
        if kept := [key for key, value in fit["values"].items() if now.get(key) == value]:
            wording = "For {name}, the values of {options} were fitted to {data}."
            said.append(note(wording, name=name, options=kept, data=fit["data"]))
        elif not fit["values"]:
            said.append(note("{name} comes from a fit to {data}.", name=name, data=fit["data"]))
    return said


def _amounts(record: RunRecord, runs: Sequence[RunFacts]) -> Iterator[Note]:
    """Of the schedules that do not say the whole training part once."""
    alike: dict[str, tuple[Note, list[str]]] = {}
    counted = [run for run in runs if run.distinct_utterances is not None]
    for schedule in dict.fromkeys(run.schedule for run in counted):
        own = [run for run in counted if run.schedule == schedule]
        said, distinct = [x.utterances for x in own], [x.distinct_utterances for x in own]
        training = [record.corpora[x.corpus].parts["train"] for x in own]
        if said != training or said != distinct:
            wording = "A run of {schedules} says {said} "
            wording += (
                "of the {training} training utterances."
                if said == distinct
                else "utterances, of which {distinct} are distinct."
            )
            values = {"said": span(said), "distinct": span(distinct), "training": span(training)}
            alike.setdefault(repr(values), (note(wording, **values), []))[1].append(schedule)
    for found, schedules in alike.values():
        yield note(found.wording, **found.values, schedules=series(schedules, "or"))


def variety(record: RunRecord) -> list[Note]:
    """A caution, if runs of one length differ in how much of it is repetition."""
    counts: dict[tuple[int, int], dict[str, int]] = {}
    for run in record.runs:
        if run.distinct_utterances is not None:
            condition = repr((run.schedule, run.levels))
            counts.setdefault((run.replicate, run.utterances), {})[condition] = (
                run.distinct_utterances
            )
    wording = (
        "Conditions of one length differ in their number of distinct utterances: one has {least} "
        "where another has {most}. A gap between them may come from that."
    )
    ends = [(min(x.values()), max(x.values())) for x in counts.values()]
    least, most = max(ends, key=lambda x: x[1] / x[0], default=(1, 1))
    return [note(wording, least=least, most=most)] if least < 0.99 * most else []


def corpus_line(record: RunRecord) -> str:
    names = ", ".join(dict.fromkeys(x.name for x in record.corpora.values()))
    real = not all(x.synthetic for x in record.corpora.values())
    return f"{names}, with synthetic stimuli" if real and record.has_synthetic_stimuli else names


def counted(count: int, things: str) -> str:
    """`things` is a phrase in the plural, which cannot follow a 1."""
    return f"{things} (1)" if count == 1 else f"{count:,} {things}"


def left_out(record: RunRecord | FitRecord) -> list[tuple[str, dict[str, int]]]:
    """What all the corpora or children have in common, and then each one's own counts."""
    if isinstance(record, FitRecord):
        return [(record.source, record.left_out)] if record.left_out else []
    alike: dict[str, list[RunFacts]] = {}
    for run in record.runs:
        corpus = record.corpora[run.corpus]
        alike.setdefault(repr((corpus.source, corpus.left_out)), []).append(run)
    every = [record.corpora[runs[0].corpus] for runs in alike.values()]
    common = {
        k: n for k, n in every[0].left_out.items() if all(x.left_out.get(k) == n for x in every)
    }
    named = [("each corpus" if every[1:] else every[0].name, common)]
    for corpus, (first, *others) in zip(every, alike.values(), strict=True):
        levels = first.levels.items() if sum(x.name == corpus.name for x in every) > 1 else ()
        shared = [f"{k} {x}" for k, x in levels if all(y.levels.get(k) == x for y in others)]
        own = {why: n for why, n in corpus.left_out.items() if why not in common}
        named.append((", ".join([corpus.name, *shared]), own))
    return [pair for pair in named if pair[1]]
