"""What the cross-situational models share: a table of words x objects, and a way to run it fast.

A model is two compiled functions. `learn(table, p, words, objects, salience)` is one trial, and
`score(table, p, words, object)` one object at test, with `p` its `Parameters`. Words and
objects are numbered as first met, and the row and column after the last stand for any new one.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from firstwords.agents.memory import Load, Memory
from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.cooccurrence import scramble
from firstwords.encoders.utterance import Utterance

kernel = jit(error_model="numpy", inline="always")
compiled = jit(error_model="numpy")
# For a function that makes no array. Counting references to the table would take most of its time.
allocation_free = jit(error_model="numpy", _nrt=False)

TRIAL, WORDS, OBJECTS, OLD_WORDS, OLD_OBJECTS, SEED = range(6)  # places in `Table.counts`
SEEDS = 2**32
_SMALLEST_SCALE = 1e-60


class Table(NamedTuple):
    """Strengths are kept divided by `scale[0]`, so that forgetting need not visit them all."""

    strength: np.ndarray  # words x objects
    word_total: np.ndarray
    object_total: np.ndarray
    pair_note: np.ndarray  # what else a model keeps of each pair, word and object
    word_note: np.ndarray
    object_note: np.ndarray
    scale: np.ndarray
    counts: np.ndarray


class Sessions(NamedTuple):
    """Many sessions of training and test in flat arrays. Each `_at` has the offsets of its runs."""

    sizes: np.ndarray  # the words and objects that each session meets
    step_at: np.ndarray  # of each session; a step is a trial or a question
    asks: np.ndarray  # whether each step is a question
    word_at: np.ndarray
    words: np.ndarray
    object_at: np.ndarray
    objects: np.ndarray  # in view, or to choose from


@compiled
def empty(words: int, objects: int, seed: int) -> Table:
    rows = words + 1
    columns = objects + 1
    counts = np.zeros(6, np.int64)
    counts[SEED] = seed
    return Table(
        np.zeros((rows, columns)), np.zeros(rows), np.zeros(columns),
        np.zeros((rows, columns)), np.zeros(rows), np.zeros(columns),
        np.ones(1), counts,
    )  # fmt: skip


@allocation_free
def begin(table: Table, words: np.ndarray, objects: np.ndarray) -> None:
    counts = table.counts
    counts[TRIAL] += 1
    counts[OLD_WORDS] = counts[WORDS]
    counts[OLD_OBJECTS] = counts[OBJECTS]
    for w in words:
        counts[WORDS] = max(counts[WORDS], w + 1)
    for o in objects:
        counts[OBJECTS] = max(counts[OBJECTS], o + 1)


@kernel
def add(table: Table, w: int, o: int, amount: float) -> None:
    kept = amount / table.scale[0]
    table.strength[w, o] += kept
    table.word_total[w] += kept
    table.object_total[o] += kept


@kernel
def forget(table: Table, share: float) -> bool:
    """Let every strength lose this share. True if the kept numbers had to be rescaled."""
    table.scale[0] *= 1 - share
    rescale = table.scale[0] < _SMALLEST_SCALE
    if rescale:
        _rescale(table)
    return rescale


@allocation_free
def _rescale(table: Table) -> None:
    for o in range(len(table.object_total)):
        table.object_total[o] *= table.scale[0]
    for w in range(len(table.word_total)):
        table.word_total[w] *= table.scale[0]
        for o in range(len(table.object_total)):
            table.strength[w, o] *= table.scale[0]
    table.scale[0] = 1


@kernel
def uniform(table: Table, w: int, purpose: int) -> float:
    """A draw that depends on the seed, trial, word and purpose alone, and not on earlier draws.

    So a small change of an option changes few choices, and a test changes nothing.
    """
    moment = scramble(np.uint64(table.counts[SEED] + (table.counts[TRIAL] << 32)))
    bits = scramble(moment + np.uint64((w << 32) + purpose))
    return float(bits >> np.uint64(11)) / 2.0**53


@kernel
def pick(objects: np.ndarray, salience: np.ndarray, draw: float) -> int:
    """One of the objects, in proportion to its salience."""
    total = 0.0
    for each in salience:
        total += each
    left = draw * total - salience[0]
    j = 0
    while left >= 0 and j < len(objects) - 1:
        j += 1
        left -= salience[j]
    return objects[j]


@kernel
def salience_of(o: int, objects: np.ndarray, salience: np.ndarray) -> float:
    found = 0.0
    for j in range(len(objects)):
        if objects[j] == o:
            found = salience[j]
    return found


@allocation_free
def share(table: Table, p: tuple, words: np.ndarray, o: int) -> float:
    """The usual score: the object's share of each word's strength."""
    total = 0.0
    for w in words:
        if table.word_total[w]:
            total += table.strength[w, o] / table.word_total[w]
    return total


@kernel
def run_sessions(
    learn: Callable, score: Callable, p: tuple, sessions: Sessions, who: np.ndarray
) -> np.ndarray:
    """The score of every alternative of every question, for each (session, seed) in `who`."""
    sizes, step_at, asks, word_at, all_words, object_at, all_objects = sessions
    most = 0
    for n in range(len(who)):
        most += object_at[step_at[who[n, 0] + 1]] - object_at[step_at[who[n, 0]]]
    scores = np.empty(most)
    done = 0
    ones = np.ones(len(all_objects))
    for n in range(len(who)):
        session = who[n, 0]
        table = empty(sizes[session, 0], sizes[session, 1], who[n, 1])
        for step in range(step_at[session], step_at[session + 1]):
            words = all_words[word_at[step] : word_at[step + 1]]
            objects = all_objects[object_at[step] : object_at[step + 1]]
            if asks[step]:
                for o in objects:
                    scores[done] = score(table, p, words, o)
                    done += 1
            else:
                begin(table, words, objects)
                learn(table, p, words, objects, ones[: len(objects)])
    return scores[:done]


@kernel
def scored(
    score: Callable, table: Table, p: tuple, words: np.ndarray, objects: np.ndarray
) -> np.ndarray:
    scores = np.zeros(len(objects))
    for j in range(len(objects)):
        scores[j] = score(table, p, words, objects[j])
    return scores


def _numbers(names: Iterable, numbers: dict) -> np.ndarray:
    """A new name gets the next number."""
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)


class Pairs(Memory):
    """An utterance is its distinct words, in no order.

    An object's salience is its strength in view over the greatest, so 1 unless there is noise.

    If a test has several words, their scores are added. `competition` adds their rows of the table
    instead.
    """

    counts_pairs = False
    saved_state = ("words", "objects", "table")
    # Its `learn`, `scored` and `run_sessions`. numba caches them only in the model's own file.
    kernels: ClassVar[tuple[Callable, Callable, Callable]]
    # A named tuple of the options that those read, since numba cannot read `Options`.
    Parameters: ClassVar[Any]

    def __init__(self, options: Any = None, seed: int = 0) -> None:
        super().__init__(options, seed)
        self.words: dict[int, int] = {}
        self.objects: dict[str, int] = {}
        self.table = list(empty(15, 15, int(seed) % SEEDS))
        self._parameters = self.parameters_of(self.options)

    @classmethod
    def parameters_of(cls, options: Settings) -> tuple[float, ...]:
        """Any options that a subclass adds are its own affair."""
        return cls.Parameters._make(
            float(getattr(options, name)) for name in cls.Parameters._fields
        )

    def learn(self, utterance: Utterance) -> None:
        heard = dict.fromkeys(utterance.symbols.tolist())
        seen = {name: float(value) for name, value in utterance.visual.items() if value > 0}
        strongest = max(seen.values()) if seen else 1
        words = _numbers(heard, self.words)
        objects = _numbers(seen, self.objects)
        salience = np.array([value / strongest for value in seen.values()])
        table = self._with_room()
        begin(table, words, objects)
        self.kernels[0](table, self._parameters, words, objects, salience)

    def fork(self, seed: int) -> Self:
        twin = super().fork(seed)
        Table(*twin.table).counts[SEED] = seed % SEEDS
        return twin

    def _with_room(self) -> Table:
        rows, columns = self.table[0].shape
        if len(self.words) >= rows or len(self.objects) >= columns:
            larger = empty(
                rows - 1 if len(self.words) < rows else 2 * len(self.words),
                columns - 1 if len(self.objects) < columns else 2 * len(self.objects),
                0,
            )
            for old, new in zip(self.table, larger, strict=True):
                new[tuple(map(slice, old.shape))] = old
            self.table = list(larger)
        return Table(*self.table)

    def keyword_scores(self, utterance: Utterance) -> Mapping[str, float]:
        scores = self._scores(utterance, np.arange(len(self.objects)))
        return dict(zip(self.objects, scores.tolist(), strict=True))

    def novel_score(self, utterance: Utterance) -> float:
        return float(self._scores(utterance, np.array([len(self.objects)]))[0])

    def _scores(self, utterance: Utterance, objects: np.ndarray) -> np.ndarray:
        words = self._numbered(utterance)
        return self.kernels[1](Table(*self.table), self._parameters, words, objects)

    def _numbered(self, utterance: Utterance) -> np.ndarray:
        heard = dict.fromkeys(utterance.symbols.tolist())
        return np.array([self.words.get(word, len(self.words)) for word in heard], np.int64)

    def bytes_needed(self, load: Load) -> int:
        return 96 * (load.words or load.features) * (load.keywords + 8)
