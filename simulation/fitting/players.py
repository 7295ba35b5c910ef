"""Simulated participants, who learn a session's trials and are asked its questions.

A search asks thousands of times, so there is no model, schedule or probe here, and all but the
learning is prepared once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any

import numpy as np

from firstwords.agents.memories.guessing import Guessing
from firstwords.agents.memories.pairs import (
    SEED,
    SEEDS,
    Pairs,
    Sessions,
    Table,
    allocation_free,
    empty,
)
from firstwords.agents.memory import Load, Selection
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.referents import Referents
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import Passage, Utterance
from firstwords.simulation.fitting.observations import Question, Training

Session = tuple[Training, list[Question]]  # its questions in the order in which they are put
Options = dict[str, Any]
# Gives the scores at each question in turn, a row for each member. Between questions, the caller
# may write into its `parents` which member each is to be a copy of.
Crowd = Iterator[np.ndarray]


def players_of(kind: Any, sessions: Sequence[Session]) -> "_Compiled | _Plain":
    # A user's subclass may have changed what the kernels do.
    compiled = issubclass(kind, Pairs) and kind.__module__.startswith("firstwords.")
    return (_Compiled if compiled else _Plain)(kind, sessions)


def finite(scores: np.ndarray) -> np.ndarray:
    if not np.isfinite(scores).all():
        raise InputError("The learner gave keyword scores that are NaN or infinite.")
    return scores


class _Compiled:
    """All the sessions in one call of a model's kernel."""

    def __init__(self, kind: type[Pairs], sessions: Sequence[Session]) -> None:
        self._kind, self._questions = kind, [questions for _, questions in sessions]
        sizes, step_at, asks, heard, shown = [], [0], [], [], []
        for training, questions in sessions:
            words: dict[str, int] = {}
            objects: dict[str, int] = {}
            done = 0
            for question in questions:
                for said, in_view in training.trials[done : question.after]:
                    heard.append([words.setdefault(x, len(words)) for x in dict.fromkeys(said)])
                    shown.append([objects.setdefault(x, len(objects)) for x in in_view])
                heard.append([words.get(x, len(words)) for x in dict.fromkeys(question.words)])
                shown.append([objects.get(x, len(objects)) for x in question.alternatives])
                asks += [False] * (question.after - done) + [True]
                done = question.after
            sizes.append((len(words), len(objects)))
            step_at.append(len(asks))
        self._sessions = Sessions(
            np.array(sizes, np.int64), np.array(step_at, np.int64), np.array(asks),
            *_flat(heard), *_flat(shown),
        )  # fmt: skip

    def _numbers(self, options: Options) -> tuple[float, ...]:
        return self._kind.parameters_of(self._kind.Options.model_validate(options))

    def scores(self, options: Options, who: np.ndarray) -> np.ndarray:
        """Of every alternative of every question, for each (session, seed) in `who`."""
        return self._kind.kernels[2](self._numbers(options), self._sessions, who)

    def crowd(
        self, options: Options, session: int, seeds: np.ndarray, parents: np.ndarray
    ) -> Crowd:
        assert issubclass(self._kind, Guessing)
        p, sessions, run = self._numbers(options), self._sessions, self._kind.guessing[1]
        one = empty(*sessions.sizes[session], 0)
        crowd = Table(*(np.repeat(x[None], len(seeds), axis=0) for x in one))
        crowd.counts[:, SEED] = seeds
        first, end = sessions.step_at[session : session + 2].tolist()
        steps = first + np.flatnonzero(sessions.asks[first:end])
        ones = np.ones(sessions.sizes[session, 1])
        parts = tuple(x.reshape(len(seeds), -1) for x in crowd[:-1])
        for step, question in zip(steps.tolist(), self._questions[session], strict=True):
            scores = np.zeros((len(seeds), len(question.alternatives)))
            run(p, crowd, sessions, (first, step, question.on_trial, ones, scores))
            yield scores
            first = step + 1
            _inherit(parts, parents)


@allocation_free
def _inherit(parts: tuple, parents: np.ndarray) -> None:
    """A member keeps its own seed."""
    for part in parts:
        for n, parent in enumerate(parents):
            if parent != n:
                own, given = part[n], part[parent]
                for i in range(len(own)):
                    own[i] = given[i]


def _flat(runs: list[list[int]]) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.cumsum([0, *map(len, runs)], dtype=np.int64)
    return offsets, np.array([x for run in runs for x in run], np.int64)


class _Plain:
    """Any memory, through `learn` and `keyword_scores`."""

    def __init__(self, kind: Any, sessions: Sequence[Session]) -> None:
        self._scripts = [_Script(kind, *session) for session in sessions]

    def scores(self, options: Options, who: np.ndarray) -> np.ndarray:
        scores: list[float] = []
        for session, seed in who.tolist():
            script = self._scripts[session]
            memory = script.memory(options, seed)
            for part in script.parts:
                scores += script.put(part, memory)
        return np.array(scores, float)

    def crowd(
        self, options: Options, session: int, seeds: np.ndarray, parents: np.ndarray
    ) -> Crowd:
        script = self._scripts[session]
        crowd = [script.memory(options, seed) for seed in seeds.tolist()]
        for step, (trials, test, on_trial, offers) in enumerate(script.parts, 1):
            for offered in offers:
                yield np.array(
                    [script.put((trials, test, on_trial, [offered]), x) for x in crowd], float
                )
                trials = []
                for n in np.flatnonzero(parents != np.arange(len(crowd))):
                    crowd[n] = crowd[parents[n]].fork(int(seeds[n] + step * 1_000_003) % SEEDS)


# Some trials, a test, whether it is part of the last trial, and the sets offered at it.
_Part = tuple[list[Utterance], Utterance, bool, list[tuple[str, ...]]]


class _Script:
    """One session as utterances."""

    def __init__(self, kind: Any, training: Training, questions: list[Question]) -> None:
        said = Symbols.of(words for words, _ in training.trials)
        rows = np.arange(len(said))
        visuals = [MappingProxyType(dict.fromkeys(in_view, 1.0)) for _, in_view in training.trials]
        cues = [
            {cue: dict.fromkeys(objects, 1.0) for cue, objects in cued} for cued in training.cued
        ]
        encodings = [Encoding(said, words=True)]
        self._passage = Passage(encodings, rows, 0 * rows, visuals, rows >= 0, cues)
        # Every evaluation shares these utterances, so a learner must not be able to change them.
        trials = [
            replace(x, visual=in_view) for x, in_view in zip(self._passage, visuals, strict=True)
        ]
        self.parts: list[_Part] = []
        last: tuple = 0, ("",)
        for question in questions:
            on_trial = question.on_trial and issubclass(kind, Selection)
            if (question.after, question.words, on_trial) != last:
                test = Utterance.from_words(question.words, lags=())
                self.parts.append((trials[last[0] : question.after], test, on_trial, []))
                last = question.after, question.words, on_trial
            self.parts[-1][3].append(question.alternatives)

        shown = dict.fromkeys(x for in_view in visuals for x in in_view)
        objects = shown | dict.fromkeys(x for q in questions for x in q.alternatives)
        self._kind, self._things = kind, Referents({}).with_new(objects)
        words = len(said.vocabulary)
        self._sized = kind.defaults_for(Load(len(said), len(said.ids), words, words, len(shown)))

    def memory(self, options: Options, seed: int) -> Any:
        memory = self._kind.from_options(
            self._kind.Options.model_validate(self._sized | options), seed
        )
        if not memory.incremental:
            memory.preview(self._passage)
        return memory

    def put(self, part: _Part, memory: Any) -> list[float]:
        trials, test, on_trial, offers = part
        for trial in trials:
            memory.learn(trial)
        offered = offers[0] if len(offers) == 1 else [x for offer in offers for x in offer]
        if on_trial:
            picked = memory.selection(test)
            return [picked.get(x, 0) for x in offered]
        given = list(map(memory.keyword_scores(test).get, offered))
        if None in given:  # an object that it has no score for
            read = dict(
                zip(self._things.vectors, self._things.ask(memory, test).tolist(), strict=True)
            )
            given = list(map(read.get, offered))
        return given  # type: ignore[return-value]
