"""What a learner predicts for some observations, with all else prepared once.

A search asks thousands of times, so there is no model, schedule or probe here: only a memory that
learns a session's trials and is asked its questions.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy import sparse

from firstwords.agents.memories.pairs import Pairs, Sessions
from firstwords.agents.memory import Load
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import seed_for
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.referents import Referents
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import Passage, Utterance
from firstwords.simulation.fitting.observations import Observation, Question, Training
from firstwords.simulation.probes.recognition.choice import chances

Asked = dict[Training, list[Question]]  # in the order in which they are put


class Predictor:
    """A stochastic learner plays the same `replicates` people, or a few more, in a condition."""

    def __init__(
        self, kind: Any, observations: Sequence[Observation], seed: int, replicates: int
    ) -> None:
        asked: Asked = defaultdict(list)
        questions = dict.fromkeys(q for x in observations for q in x.questions)
        for question in sorted(questions, key=lambda q: (q.after, q.words)):
            asked[question.training].append(question)
        orders = Counter(x.condition for x in asked)
        people = 1 if kind.deterministic else replicates
        copies = [math.ceil(people / orders[x.condition]) for x in asked]
        who = [
            (session, seed_for(seed, training.key, copy))
            for session, training in enumerate(asked)
            for copy in range(copies[session])
        ]
        # A user's subclass may have changed what the kernels do.
        compiled = issubclass(kind, Pairs) and kind.__module__.startswith("firstwords.")
        self._learner = (_Compiled if compiled else _Plain)(kind, asked, who)

        in_order = [q for own in asked.values() for q in own]
        number = {q: i for i, q in enumerate(in_order)}
        own_numbers = [np.array([number[q] for q in own]) for own in asked.values()]
        self._question = np.concatenate([own_numbers[session] for session, _ in who])
        sizes = np.array([len(q.alternatives) for q in in_order])
        self._offsets = np.append(0, np.cumsum(sizes[self._question]))
        self._offered = np.array([q.offered or len(q.alternatives) for q in in_order])[
            self._question
        ]
        played = np.bincount(self._question)
        rows, columns, weights = zip(
            *(
                (i, number[q], weight / played[number[q]])
                for i, x in enumerate(observations)
                for q, weight in x.questions.items()
            ),
            strict=True,
        )
        self._means = sparse.csr_array((weights, (rows, columns)))
        self._options: dict[str, Any] | None = None
        self._scores = np.zeros(0)

    def __call__(self, options: dict[str, Any], choice: dict[str, float]) -> np.ndarray:
        if options != self._options:  # a change of the choice rule alone needs no learning
            scores = self._learner.scores(options)
            if not np.isfinite(scores).all():
                raise InputError("The learner gave keyword scores that are NaN or infinite.")
            self._options, self._scores = options, scores
        exponent, lapse = float(choice["exponent"]), float(choice["lapse"])
        right = chances(self._scores, self._offsets, self._offered, exponent, lapse)
        return self._means @ np.bincount(self._question, right)


def _steps(training: Training, questions: list[Question]) -> Iterator[int | Question]:
    """The numbers of the trials, with each question in its place."""
    done = 0
    for question in questions:
        yield from range(done, question.after)
        done = question.after
        yield question


class _Compiled:
    """All the sessions in one call of a model's kernel."""

    def __init__(self, kind: type[Pairs], asked: Asked, who: list[tuple[int, int]]) -> None:
        self._kind = kind
        self._who = np.array([(session, kind.kernel_seed(seed)) for session, seed in who], np.int64)
        sizes, step_at, asks, heard, shown = [], [0], [], [], []
        for training, questions in asked.items():
            words: dict[str, int] = {}
            objects: dict[str, int] = {}
            for step in _steps(training, questions):
                asks.append(isinstance(step, Question))
                if isinstance(step, Question):
                    heard.append([words.get(x, len(words)) for x in dict.fromkeys(step.words)])
                    shown.append([objects.get(x, len(objects)) for x in step.alternatives])
                else:
                    said, in_view = training.trials[step]
                    heard.append([words.setdefault(x, len(words)) for x in dict.fromkeys(said)])
                    shown.append([objects.setdefault(x, len(objects)) for x in in_view])
            sizes.append((len(words), len(objects)))
            step_at.append(len(asks))
        self._sessions = Sessions(
            np.array(sizes, np.int64), np.array(step_at, np.int64), np.array(asks),
            *_flat(heard), *_flat(shown),
        )  # fmt: skip

    def scores(self, options: dict[str, Any]) -> np.ndarray:
        numbers = self._kind.numbers(self._kind.Options.model_validate(options))
        return self._kind.kernels[2](numbers, self._sessions, self._who)


def _flat(runs: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.cumsum([0, *map(len, runs)], dtype=np.int64)
    return offsets, np.array([x for run in runs for x in run], np.int64)


class _Plain:
    """Any memory, through `learn` and `keyword_scores`."""

    def __init__(self, kind: Any, asked: Asked, who: list[tuple[int, int]]) -> None:
        self._kind, self._who = kind, who
        self._scripts = [_Script(kind, *session) for session in asked.items()]

    def scores(self, options: dict[str, Any]) -> np.ndarray:
        validate, scores = self._kind.Options.model_validate, list[float]()
        usual = validate(options)
        for session, seed in self._who:
            script = self._scripts[session]
            memory = self._kind(validate(script.sized | options) if script.sized else usual, seed)
            script.put_to(memory, scores)
        return np.array(scores, float)


class _Script:
    """One session as utterances. Each part has some trials, a test, and the sets offered at it."""

    def __init__(self, kind: Any, training: Training, questions: list[Question]) -> None:
        said = Symbols.of(words for words, _ in training.trials)
        rows = np.arange(len(said))
        visuals = [MappingProxyType(dict.fromkeys(in_view, 1.0)) for _, in_view in training.trials]
        self._passage = Passage([Encoding(said, words=True)], rows, 0 * rows, visuals, rows >= 0)
        # Every evaluation shares these utterances, so a learner must not be able to change them.
        trials = [
            replace(x, visual=in_view) for x, in_view in zip(self._passage, visuals, strict=True)
        ]
        self._parts: list[tuple[list[Utterance], Utterance, list[str]]] = []
        last = 0, ("",)
        for question in questions:
            if (question.after, question.words) != last:
                test = Utterance.from_words(question.words, lags=())
                self._parts.append((trials[last[0] : question.after], test, []))
                last = question.after, question.words  # type: ignore[assignment]
            self._parts[-1][2].extend(question.alternatives)

        shown = dict.fromkeys(x for in_view in visuals for x in in_view)
        objects = shown | dict.fromkeys(x for q in questions for x in q.alternatives)
        self._things = Referents({}).with_new(objects)
        words = len(said.vocabulary)
        self.sized = kind.defaults_for(Load(len(said), len(said.ids), words, words, len(shown)))

    def put_to(self, memory: Any, scores: list[float]) -> None:
        if not memory.incremental:
            memory.preview(self._passage)
        learn, ask, things = memory.learn, memory.keyword_scores, self._things
        for trials, test, offered in self._parts:
            for trial in trials:
                learn(trial)
            given = list(map(ask(test).get, offered))
            if None in given:  # an object that it has no score for
                read = things.ask(memory, test).tolist()
                given = list(map(dict(zip(things.vectors, read, strict=True)).get, offered))
            scores += given
