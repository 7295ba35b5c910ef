"""What a reader must know before comparing conditions, as notes."""

import itertools

import numpy as np

from firstwords.agents.memory import CueTrust, Memory
from firstwords.encoders.basics.errors import listing
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import Note, note, series
from firstwords.encoders.corpora.split import only_dev, only_tested, rotation_cycle
from firstwords.simulation.model.run import Run
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.scenario.scenario import Scenario
from firstwords.simulation.schedules.stream import Stream


def of_streams(point: Point, streams: dict[str, Stream]) -> list[Note | str]:
    notes = [x for stream in streams.values() for x in stream.notes]
    alike: dict[bytes, list[str]] = {}
    for name in (x for x in streams if streams[x].scripted):
        alike.setdefault(np.sort(streams[name].rows).tobytes(), []).append(name)
    if len(groups := list(alike.values())) > 1:
        sharing = [series(names) for names in groups if names[1:]]
        but = f", except that these do: {'; '.join(sharing)}" if sharing else ""
        names = series([name for names in groups for name in names])
        notes.append(f"The schedules {names} do not present the same utterances{but}.")
    if next(iter(streams.values())).cued and (blind := _blind_to_cues(point)):
        wording = "The social cues are not heeded by {learners}. Give a learner `cues` for that."
        notes.append(note(wording, learners=blind))
    for name, stream in streams.items():
        notes += _rotations(point, name, stream)
        schedule, corpus = point.spec.schedules[name], stream.corpus
        if (
            schedule.order == "mixed"
            and corpus.medium != "text"
            and not stream.spaced
            and _uneven(stream)
        ):
            several = len(corpus.factor("speaker")[1]) > 1
            what = "pairs of speaker and keyword" if several else "keywords"
            notes.append(
                f"In {name}, the {what} are not all equally frequent. Each is spread evenly from "
                "start to end."
            )
        if stream.blocked_by and schedule.blocks == "counterbalanced":
            blocks = len(np.unique(corpus.factor(stream.blocked_by)[0][stream.rows]))
            blocks = len(stream.cast) if stream.blocked_by == "speaker" and stream.cast else blocks
            cycle = blocks * (1 + blocks % 2) * rotation_cycle(corpus, point.corpus.options.split)
            if point.spec.replicates % cycle:
                wording = (
                    "In {schedule}, the order of the blocks is fully counterbalanced only over a "
                    "multiple of {cycle} replicates."
                )
                notes.append(note(wording, "counterbalancing", schedule=name, cycle=cycle))
    return notes


def of_learner(run: Run, memory: Memory, stream: Stream, gazes: bool) -> list[str]:
    """`gazes` is whether the learner ever picks one of several things to look at."""
    notes, point, corpus = [], run.point, stream.corpus
    if memory.hears_across_utterances and corpus.has_transcripts:
        transcripts = len(np.unique(corpus.factor("transcript")[0][stream.rows]))
        repeats = len(stream) / len(np.unique(stream.rows))
        if stream.ends_transcript.sum() > np.ceil(repeats) * (transcripts + len(stream.stages)):
            notes.append(
                f"The schedule {run.schedule} breaks transcripts up, which changes the contexts of "
                f"{run.learner} as well as their order. Use `within: utterance` in every arm to "
                "compare order alone."
            )
    if not gazes and any(x.cls.needs_gaze for x in point.policies[run.schedule].values()):
        notes.append(
            f"In {run.schedule}, {run.learner} has no gaze for the caregiver to follow. That takes "
            "several things in view (`distractors`), and `attention: random` or `least-known`."
        )
    if run.partner and memory.deterministic and not gazes:
        notes.append(
            f"In {run.schedule}, {run.learner} is a copy of its partner, so their contrast is "
            "empty: it uses no seed, and looks at the same things."
        )
    return notes


def _blind_to_cues(point: Point) -> list[str]:
    """A user's own memory may read them without saying so."""
    return [
        name
        for name, x in point.learners.items()
        if point.extras[name].cues is None and not (x.source or issubclass(x.cls, CueTrust))
    ]


def _rotations(point: Point, name: str, stream: Stream) -> list[str]:
    """Rotations of speakers that the replicates do not take the whole way round."""
    split, replicates = point.corpus.options.split, point.spec.replicates
    cycle = rotation_cycle(stream.corpus, split)
    cycles = {"test-only speakers": cycle}
    speakers = stream.corpus.factor("speaker")[1]
    silent = {*only_tested(stream.corpus, split, 1), *only_dev(stream.corpus, split)}
    cast = len(stream.cast) or len(speakers) - len(silent)
    # If all who may speak do, in equal shares, there are no roles to rotate.
    if any(x.talkers not in (None, cast) for x in point.spec.schedules[name].inputs) and cast > 1:
        cycles[f"talkers in {name}"] = cycle * cast
    return [
        f"The rotation of {who} is incomplete: it takes a multiple of {length} replicates, not "
        f"{replicates}. Some speakers count for more than others."
        for who, length in cycles.items()
        if replicates % length
    ]


def _uneven(stream: Stream) -> bool:
    sizes = np.unique(stream.corpus.cells[stream.rows], return_counts=True)[1]
    return not stream.stage_ends and bool(np.ptp(sizes) > 1)


def _tuned_settings(scenario: Scenario) -> list[str]:
    """The swept settings of learners or encoders that only test items could choose between.

    A setting whose levels a hypothesis compares is the study's question, and is not being chosen.
    """
    splits = {getattr(x.options, "split", None) for x in scenario.points[0].probes.values()}
    if "dev" in splits or splits <= {None}:
        return []
    compared = {fold(name) for each in scenario.spec.hypotheses for name in each.factors}
    return [
        name
        for name, keys in scenario.swept.items()
        if name in scenario.spec.sweep
        and fold(name) not in compared
        and any(x.startswith(("learners", "encoder")) for x in keys)
    ]


def of_sweep(scenario: Scenario) -> list[str]:
    if not (tuned := _tuned_settings(scenario)):
        return []
    return [
        f"The levels of {listing(tuned)} are scored on test items. The best of them is a setting "
        "chosen on test items, and its score leans high. To choose, give the probe `split: dev`."
    ]


def of_idle_settings(runs: list[dict], settings: list[str]) -> list[str]:
    """Levels whose runs have the same keys: something overrides or ignores the setting."""
    notes = []
    for name in settings:
        keys: dict[str, set[str]] = {}
        for run in runs:
            keys.setdefault(run[name], set()).add(run["key"])
        notes += [
            f"The levels {a} and {b} of {name} give the very same runs: it has no effect here."
            for a, b in itertools.pairwise(filter(None, keys))
            if keys[a] == keys[b]
        ]
    return notes
