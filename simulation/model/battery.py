"""Where a model's probes come from: a scenario, or its user's own probes and test utterances."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from firstwords.agents.learner import Learner
from firstwords.agents.memory import KeywordScores, Memory
from firstwords.encoders.basics.errors import InputError, blaming
from firstwords.encoders.basics.names import seed_for
from firstwords.encoders.corpora.split import PARTS
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.referents import Referents
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import Utterance, encoded
from firstwords.simulation.model.run import Run
from firstwords.simulation.probes.grouped import make_probe
from firstwords.simulation.probes.probe import Probe, Situation
from firstwords.simulation.scenario.components import kind_name
from firstwords.simulation.schedules.dataset import Dataset
from firstwords.simulation.schedules.stream import Stream

# Our probes that ask only about the test utterances.
_WITHOUT_A_CORPUS = ("accuracy", "forced-choice")


class Battery(ABC):
    """Makes each learner probes of its own."""

    @abstractmethod
    def probes_for(self, learner: Learner) -> dict[str, Probe]:
        """By name. They know nothing of what the learner hears."""

    @abstractmethod
    def probes_for_one_look(self, visitor: Learner, like: str | None) -> dict[str, Probe]:
        """Those that can look at a memory from elsewhere, among those of the learner `like` it."""

    def admit(self, memory: Memory) -> None:
        """Refuse a memory to which the tests would mean nothing."""
        return


def _able(probes: dict[str, Probe], memory: Memory) -> dict[str, Probe]:
    able = {name: probe for name, probe in probes.items() if not probe.objection(memory)}
    if not able:
        raise InputError(f"No probe of this model can look at a {type(memory).__name__} from here.")
    return able


class ScenarioBattery(Battery):
    """`runs` are those of a scenario's learners, and `stream` is their schedule as planned."""

    def __init__(self, runs: Sequence[Run], dataset: Dataset, stream: Stream) -> None:
        self.runs = {run.learner: run for run in runs}
        self.dataset = dataset
        self._first = runs[0]
        self._stream = stream

    def probes_for(self, learner: Learner, record: Stream | None = None) -> dict[str, Probe]:
        """With the `record` of what it hears, they may use that. One who is not of the scenario
        gets each probe that can look at it."""
        run = self.runs.get(learner.name, self._first)
        stream = self._stream if record is None else record
        probes = run.probes(self.dataset, stream, record is not None, learner)
        return probes if learner.name in self.runs else _able(probes, learner.memory)

    def probes_for_one_look(self, visitor: Learner, like: str | None) -> dict[str, Probe]:
        probes: dict[str, Probe] = {}
        for run in [self.runs[like]] if like in self.runs else self.runs.values():
            probes |= run.probes(self.dataset, self._stream, watched=False)
        return _able(probes, visitor.memory)

    def admit(self, memory: Memory) -> None:
        self.dataset.check_audible(memory)
        if isinstance(memory, KeywordScores) and not memory.reads_ahead:
            clean = self.dataset.encodings[None]
            questions = (encoded(clean, row, {}) for row in self._stream.rows[:20].tolist())
            answered = next(filter(None, map(memory.keyword_scores, questions)), ())
            self._first.code.check_familiar(answered)


@dataclass(frozen=True, eq=False)
class _OwnSituation(Situation):
    questions: Sequence[Utterance] = ()

    def utterances(self, rows: np.ndarray) -> list[Utterance]:
        return [self.questions[row] for row in rows.tolist()]


class OwnBattery(Battery):
    """The test utterances make a corpus of their own, whose keywords are what they have in view."""

    def __init__(self, probes: list[Probe], tests: Iterable[Utterance], seed: int) -> None:
        tests = list(tests)
        if not all(isinstance(test, Utterance) for test in tests):
            raise InputError('Each test must be an Utterance: from_words("a ball", ["ball"]).')
        self._probes = _by_name(probes)
        self._questions = [replace(test, visual={}, cues={}) for test in tests]
        self._seed = seed
        self._dataset = _dataset_of(tests, seed) if probes else None

    def probes_for(self, learner: Learner) -> dict[str, Probe]:
        return {
            name: self._placed(name, learner)
            for name, probe in self._probes.items()
            if learner.name in (probe.options.learners or [learner.name])
        }

    def probes_for_one_look(self, visitor: Learner, like: str | None) -> dict[str, Probe]:
        probes = {
            name: self._placed(name, visitor)
            for name, probe in self._probes.items()
            if not like or like in (probe.options.learners or [like])
        }
        return _able(probes, visitor.memory)

    def _placed(self, name: str, learner: Learner) -> Probe:
        assert self._dataset
        kind = type(self._probes[name])
        options = self._probes[name].options
        corpus = self._dataset.corpus
        with blaming(f"The probe '{name}'"):
            if kind_name(kind) not in (None, *_WITHOUT_A_CORPUS) or kind.needs_history:
                raise InputError("it needs a corpus and a schedule. Use scenario.simulate().")
            if kind_name(kind) and not corpus.keyword_names:
                raise InputError("it needs `tests`: utterances with the right answer in view.")
            nothing = np.zeros(0, int)
            situation = _OwnSituation(
                self._dataset,
                Stream(corpus, corpus.keywords, nothing, [], np.zeros(0), (0,), []),
                Referents({}).with_new(corpus.keyword_names),
                kind.prepare(options, corpus),
                seed_for(self._seed, "probe", name),
                pictured=False,
                schedules={},
                watched=False,
                attention=learner.attention,
                questions=self._questions,
            )
            return make_probe(kind, options, situation)


def _by_name(probes: list[Probe]) -> dict[str, Probe]:
    named = {}
    for probe in probes:
        if not isinstance(probe, Probe):
            raise InputError(f"Each probe must be a Probe, as Accuracy() is, and not {probe!r}.")
        probe.refuse_if_changed()
        name = probe.options.name or kind_name(type(probe)) or type(probe).__name__
        if name in named:
            raise InputError(f"Two probes are called '{name}'. Give one a `name`.")
        named[name] = probe
    return named


def _dataset_of(tests: list[Utterance], seed: int) -> Dataset:
    """A last, empty row stands for the training, so that no test counts as a new speaker's."""
    splits = ["test"] * len(tests) + ["train"]
    ids = [f"{split} {number}" for number, split in enumerate(splits, 1)]
    table = pd.DataFrame({"id": ids, "speaker": "speaker", "split": splits})
    keywords = [*(tuple(test.visual) for test in tests), ()]
    symbols = Symbols.of([*(test.words for test in tests), ()])
    corpus = Corpus("the list of tests", "text", table, keywords, symbols)
    parts = np.array([PARTS.index(split) for split in splits])
    encodings: dict[float | None, Encoding] = {None: Encoding(symbols, words=True)}
    return Dataset(corpus, parts, None, seed, [], encodings)  # type: ignore[arg-type]
