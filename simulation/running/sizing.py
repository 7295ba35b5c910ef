"""What depends on how much there is to hear: learners' defaults, and a run's need of memory."""

from dataclasses import replace

from firstwords.agents.ears.word_finder import segmenter_of
from firstwords.agents.memory import Load, Memory
from firstwords.encoders.basics.describing import Label, label_of
from firstwords.encoders.basics.notes import Note, note, series, written
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.model.run import Run
from firstwords.simulation.probes.probe import Probe
from firstwords.simulation.scenario.point import Point
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.stream import Stream

_LIBRARIES = 300 * 2**20  # what a worker holds before it learns anything


def suited(point: Point, dataset: Dataset, notes: list[Note | str]) -> Point:
    """The point with each learner's unwritten options sized from the training part."""
    load = Load(*dataset.training_size, dataset.corpus.tagged)
    learners = {}
    for name, learner in point.learners.items():
        defaults = {} if learner.trained else learner.cls.defaults_for(load)
        sized = {
            key: value
            for key, value in defaults.items()
            if key not in learner.values and value != getattr(learner.options, key)
        }
        learners[name] = learner.changing(**sized) if sized else learner
        if sized:
            values = series([_in_words(learner.cls, key, value) for key, value in sized.items()])
            wording = (
                "To suit the corpus, {learner} has {sized:|options that differ between replicates}."
            )
            notes.append(note(wording, "sized", learner=name, sized=values))
    return replace(point, learners=learners)


def _in_words(kind: type[Memory], option: str, value: object) -> str:
    label = label_of(kind.Options, option) or Label(option)
    return prose(f"{label.text} set to {written(value)}")


def memory_bytes(
    run: Run, dataset: Dataset, stream: Stream, memory: Memory, probes: dict[str, Probe]
) -> int:
    corpus, (per_token, features) = dataset.corpus, dataset.size
    entries = per_token * int(stream.tokens[-1])
    words = len(corpus.symbols.vocabulary) if corpus.medium == "text" else 0
    load = Load(
        len(stream), entries, min(features, entries), words, len(run.code.referents.features)
    )
    heard = (1 + len(stream.noise_levels)) * int(corpus.tokens.sum()) * (12 * per_token + 40)
    turns = (900 if run.by_turn else 300) * len(stream)
    parts = {id(part): part for part in (memory, segmenter_of(memory) or memory)}
    learning = (2 if run.partner else 1) * sum(part.bytes_needed(load) for part in parts.values())
    looking = sum(probe.bytes_needed(memory, load) for probe in probes.values())
    return _LIBRARIES + heard + turns + learning + looking
