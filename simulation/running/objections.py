"""What cannot work, found before any learning."""

import pandas as pd

from firstwords.agents.memory import KeywordScores, Memory
from firstwords.encoders.basics.errors import InputError, blaming, listing, suggest
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpus import CUE, Corpus
from firstwords.simulation.model.run import Run
from firstwords.simulation.probes.probe import Probe, refuse_too_many_checkpoints
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.statistics.conditions import Runs, comparisons
from firstwords.simulation.statistics.labels import CHANCE, match
from firstwords.simulation.workers.machine import memory_limit

# The checkpoints at which each measure is taken; under "", those of undeclared measures.
Looks = dict[str, set[float]]


def check_learner(run: Run, memory: Memory, probes: dict[str, Probe], corpus: Corpus) -> None:
    kind = run.point.learners[run.learner].kind
    if not probes:
        raise InputError("no probe looks at this learner. Add it to a probe's `learners`.")
    for name, probe in probes.items():
        if objection := probe.objection(memory):
            raise InputError(
                f"its memory, {kind}, {objection}, so the probe '{name}' cannot look at it. Give "
                "that probe `learners: [...]` without it."
            )
    if memory.hears_frames and not corpus.clips:
        raise InputError(
            f"its memory, {kind}, hears recordings, and {corpus.source} is {corpus.medium}. Remove "
            f"it with --set learners.{run.learner}=null."
        )
    if (memory.hears_phonemes or run.learner in run.point.segmenters) and not corpus.phonemes:
        raise InputError(
            f"it finds words in phonemes, and {corpus.source} is {corpus.medium}. Give a corpus of "
            "phonemes or, for transcripts, their language: --set corpus.phonemise=en-gb."
        )
    if memory.hears_phonemes and run.learner in run.point.segmenters:
        raise InputError(f"its memory, {kind}, finds its own words. Remove words_from.")
    if memory.needs_tags and not corpus.tagged:
        raise InputError(
            f"`stop: function` needs parts of speech, and {corpus.source} has only surface "
            f"words. Use --set learners.{run.learner}.stop=top, or `none` with `stop_words`."
        )
    for cue in run.point.extras[run.learner].cues or ():
        if cue not in corpus.cues:
            hint = suggest(cue, corpus.cues)
            raise InputError(
                f"cues: {corpus.source} has no cue '{cue}' (a column {CUE}{cue}). {hint}"
            )
    _check_interaction(run, memory, corpus)


def check_codebooks(run: Run, dataset: Dataset) -> None:
    """Those of a memory that has learned must suit the encoder."""
    if trained := run.point.learners[run.learner].trained:
        with blaming(f"learners.{run.learner}"):
            dataset.check_audible(trained.content)


def _check_interaction(run: Run, memory: Memory, corpus: Corpus) -> None:
    point, schedule = run.point, (run.partner or run).schedule
    attention, reacts = point.extras[run.learner].attention, point.reacts(schedule)
    if (attention or reacts) and not corpus.keyword_names:
        raise InputError(
            f"{corpus.source} has no keywords, so there is nothing to look at or to react to."
        )
    if reacts and not memory.incremental:
        raise InputError(
            f"it needs its whole input beforehand, but in {schedule} that depends on the learner."
        )
    asking = [x.kind for x in point.policies[schedule].values() if reacts and x.cls.needs_answers]
    asking += ["attention: least-known"] if point.extras[run.learner].needs_answers else []
    if asking and not isinstance(memory, KeywordScores):
        kind = point.learners[run.learner].kind
        raise InputError(f"its memory, {kind}, cannot name keywords, which {asking[0]} needs.")


def check_checkpoints(point: Point) -> None:
    """Where the scenario itself says how many there are, before a long schedule is drawn."""
    lengths = [
        sum(part.utterances or 0 for part in schedule.inputs)
        for schedule in point.spec.schedules.values()
        if not schedule.shorten
    ]
    for name, probe in point.probes.items():
        if not (probe.options.every and probe.options.unit == "utterances"):
            continue
        with blaming(f"probes.{name}"):
            refuse_too_many_checkpoints(int(max(lengths, default=0) // probe.options.every))


def check_size(run: Run, memory_bytes: int) -> None:
    if memory_bytes > memory_limit():
        raise InputError(
            f"One run ({run}) needs about {memory_bytes / 2**30:,.1f} GB, and this "
            f"machine or job has {memory_limit() / 2**30:.1f} GB. Use fewer columns, dimensions, "
            "codes, lags or checkpoints, or a shorter schedule."
        )


def check_hypotheses(
    point: Point,
    runs: pd.DataFrame,
    factors: list[str],
    looks: Looks,
    dataset: Dataset,
    file: Document,
) -> None:
    shortened = any(x.shorten for x in point.spec.schedules.values())
    needs = {k: x for probe in point.probes.values() for k, x in probe.cls.group_columns.items()}
    asked = {
        f"{file.place(('hypotheses', i))}: hypotheses.{i}": hypothesis
        for i, hypothesis in enumerate(point.spec.hypotheses)
    } | {
        prose(f"{file.place(('published',))}: published, the effect '{x.effect}'"): x.hypothesis()
        for study in point.spec.published
        for x in study.effects
        if x.probe in point.probes
    }
    for i, (place, hypothesis) in enumerate(asked.items()):
        with blaming(place):
            try:
                comparisons(hypothesis, Runs.of(runs, factors, list(point.spec.vary)))
            except InputError as error:
                raise InputError(f"{error} To test none, use --set hypotheses=null.") from None
            for group in hypothesis.groups:
                if group in needs and needs[group] not in dataset.corpus.table:
                    raise InputError(f"'{group}' needs a `{needs[group]}` column in the corpus.")
            measure = fold(hypothesis.measure)
            if (points := looks.get(measure, looks.get(""))) is None:
                hint = suggest(hypothesis.measure, looks)
                raise InputError(f"no probe gives the measure '{hypothesis.measure}'. {hint}")
            giving = [
                probe
                for name, probe in point.probes.items()
                if fold(hypothesis.probe or name) == fold(name) and measure in probe.measures
            ]
            for probe in giving:
                hypothesis.check_against(probe.measures[measure])
            if giving and all(played := list(map(dataset.stimuli_of, giving))):
                conditions = [name for x in played if x for name in x.groups]
                for group in hypothesis.groups:
                    match(group, dict.fromkeys([*conditions, "all", CHANCE]), "condition")
            at = hypothesis.at
            if at != "end" and at not in points and not (shortened and at > max(points)):
                nearest = sorted(sorted(points, key=lambda x: abs(x - float(at)))[:4])
                raise InputError(
                    f"no probe looks at {at}. Add it to the probe's `at`, or change "
                    f"hypotheses.{i}.at to one of: {listing([*nearest, 'end'])}."
                )
