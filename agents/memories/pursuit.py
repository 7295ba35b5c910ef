"""Pursuit, of Stevens, Gleitman, Trueswell and Yang (2017)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from firstwords.agents.memories import pairs
from firstwords.agents.memories.pairs import (
    OBJECTS,
    WORDS,
    Pairs,
    Table,
    allocation_free,
    compiled,
    kernel,
)
from firstwords.agents.memory import Forgetful

_NOTICING, _GUESSING, _TIES = range(3)


@kernel
def _strongest(table: Table, w: int) -> int:
    """Ties fall at random: the nth equal takes over with chance 1 / n."""
    best, equals = 0, 1
    for o in range(1, table.counts[OBJECTS]):
        if table.strength[w, o] > table.strength[w, best]:
            best, equals = o, 1
        elif table.strength[w, o] == table.strength[w, best] > 0:
            equals += 1
            if pairs.uniform(table, w, _TIES + o) * equals < 1:
                best = o
    return best


@allocation_free
def _least_claimed(table: Table, w: int, objects: np.ndarray, salience: np.ndarray) -> int:
    """The object whose strongest word is the weakest. Ties fall by salience."""
    best, least, tied = objects[0], np.inf, 0.0
    for j, o in enumerate(objects):
        claimed = 0.0
        for other in range(table.counts[WORDS]):
            claimed = max(claimed, table.strength[other, o])
        if claimed <= least:
            tied = salience[j] + (tied if claimed == least else 0.0)
            least = claimed
            if pairs.uniform(table, w, _TIES + o) * tied <= salience[j]:
                best = o
    return best


@allocation_free
def learn(
    table: Table, p: tuple, words: np.ndarray, objects: np.ndarray, salience: np.ndarray
) -> None:
    forgetting, rate, _ = p
    pairs.forget(table, forgetting)
    if len(objects):
        for w in words:
            if not table.word_note[w]:  # it has had no meaning yet
                table.word_note[w] = 1
                chosen = _least_claimed(table, w, objects, salience)
            else:
                chosen = _strongest(table, w)
                present = pairs.salience_of(chosen, objects, salience)
                if pairs.uniform(table, w, _NOTICING) >= present:
                    pairs.add(table, w, chosen, -rate * table.scale[0] * table.strength[w, chosen])
                    chosen = pairs.pick(objects, salience, pairs.uniform(table, w, _GUESSING))
            pairs.add(table, w, chosen, rate * (1 - table.scale[0] * table.strength[w, chosen]))


@allocation_free
def score(table: Table, p: tuple, words: np.ndarray, o: int) -> float:
    smoothing, scale = p[2], table.scale[0]
    total = 0.0
    for w in words:
        everything = scale * table.word_total[w] + max(table.counts[OBJECTS], 1) * smoothing
        total += (scale * table.strength[w, o] + smoothing) / everything
    return total


@compiled
def _scored(table: Table, p: tuple, words: np.ndarray, objects: np.ndarray) -> np.ndarray:
    return pairs.scored(score, table, p, words, objects)


@compiled
def _run_sessions(p: tuple, sessions: pairs.Sessions, who: np.ndarray) -> np.ndarray:
    return pairs.run_sessions(learn, score, p, sessions, who)


class Pursuit(Pairs):
    """Only a word's strongest meaning is tested. If present it gains gamma (1 - A). If absent it
    shrinks by 1 - gamma, and a random object in view gains. A new word takes the least claimed
    object. With N objects met, p(o|w) = (A(w,o) + lambda) / (the sum of A(w,.) + N lambda)."""

    about = (
        "It followed the Pursuit model {@stevens2017}. It tested only a word's strongest meaning, "
        "which gained if it was in view; otherwise that meaning shrank and a random object in "
        "view gained."
    )
    terms = {"rate": "the learning rate (γ)", "smoothing": "the smoothing constant (λ)"}

    class Options(Forgetful):
        rate: Annotated[float, Field(gt=0, le=1)] = 0.02
        """gamma: the learning rate."""
        smoothing: Annotated[float, Field(ge=1e-12)] = 0.001
        """lambda: the strength that every pair has at test."""

    options: Options
    kernels = learn, _scored, _run_sessions
