"""What the models that guess share: a guess on each trial, and a way to run a crowd of them."""

from collections.abc import Callable, Mapping
from typing import ClassVar

import numpy as np

from firstwords.agents.memories.pairs import Pairs, Sessions, Table, begin, kernel
from firstwords.encoders.utterance import Utterance

# The steps of a first trial and of a question, whether that is on the last trial, a salience of 1
# for any trial's objects, and zeros in which to put each learner's scores.
Stretch = tuple[int, int, bool, np.ndarray, np.ndarray]


@kernel
def run_crowd(
    learn: Callable,
    score: Callable,
    guess: Callable,
    p: tuple,
    crowd: Table,
    sessions: Sessions,
    stretch: Stretch,
) -> None:
    """`crowd` has the learners' tables, stacked."""
    first, question, on_trial, ones, scores = stretch
    _, _, _, word_at, words, object_at, objects = sessions
    asked = words[word_at[question] : word_at[question + 1]]
    offered = objects[object_at[question] : object_at[question + 1]]
    for n in range(len(scores)):
        table = Table(
            crowd.strength[n], crowd.word_total[n], crowd.object_total[n], crowd.pair_note[n],
            crowd.word_note[n], crowd.object_note[n], crowd.scale[n], crowd.counts[n],
        )  # fmt: skip
        for step in range(first, question):
            said = words[word_at[step] : word_at[step + 1]]
            shown = objects[object_at[step] : object_at[step + 1]]
            begin(table, said, shown)
            learn(table, p, said, shown, ones[: len(shown)])
        if on_trial:
            for w in asked:
                guessed = guess(table, w)
                for j, o in enumerate(offered):
                    scores[n, j] += o == guessed
        else:
            for j, o in enumerate(offered):
                scores[n, j] = score(table, p, asked, o)


class Guessing(Pairs):
    """A third compiled function, `guess(table, word)`, is the object that it has in mind, or -1."""

    # That, and its `run_crowd`.
    guessing: ClassVar[tuple[Callable, Callable]]

    def selection(self, utterance: Utterance) -> Mapping[str, float]:
        guesses = [self.guessing[0](Table(*self.table), w) for w in self._numbered(utterance)]
        return {name: guesses.count(o) for name, o in self.objects.items()}
