"""Pursuit, of Stevens, Gleitman, Trueswell and Yang (2017)."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from firstwords.agents.memories import pairs
from firstwords.agents.memories.guessing import Guessing, Stretch, run_crowd
from firstwords.agents.memories.pairs import (
    OBJECTS,
    WORDS,
    Table,
    allocation_free,
    compiled,
    kernel,
)
from firstwords.agents.memory import Forgetful
from firstwords.encoders.basics.describing import Label

_NOTICING, _GUESSING, _TESTING, _ANSWERING, _INTRODUCING = range(5)


class PursuitParameters(NamedTuple):
    forgetting: float
    rate: float  # gamma
    smoothing: float  # lambda
    one_first_guess: float  # 1 or 0


@kernel
def _strongest(table: Table, w: int, purpose: int) -> int:
    """Ties fall at random: the nth equal takes over with chance 1 / n."""
    best = 0
    equals = 1
    for o in range(1, table.counts[OBJECTS]):
        if table.strength[w, o] > table.strength[w, best]:
            best = o
            equals = 1
        elif table.strength[w, o] == table.strength[w, best] > 0:
            equals += 1
            if pairs.uniform(table, w, purpose + 3 * o) * equals < 1:
                best = o
    return best


@allocation_free
def guess(table: Table, w: int) -> int:
    return _strongest(table, w, _ANSWERING) if table.word_note[w] else -1


@allocation_free
def _claim(table: Table, o: int) -> float:
    """The object's strength with its strongest word."""
    claim = 0.0
    for w in range(table.counts[WORDS]):
        claim = max(claim, table.strength[w, o])
    return claim


@allocation_free
def _introduce(
    table: Table, w: int, objects: np.ndarray, salience: np.ndarray, rate: float, one: bool
) -> None:
    """A new word gains with the least claimed objects, or with one of them, by salience."""
    table.word_note[w] = 1
    least = np.inf
    tied = 0.0
    drawn = objects[0]
    for j, o in enumerate(objects):
        claim = _claim(table, o)
        if claim < least:
            least = claim
            tied = 0.0
        if claim == least:
            tied += salience[j]
            if pairs.uniform(table, w, _INTRODUCING + 3 * o) * tied <= salience[j]:
                drawn = o
    if one:
        pairs.add(table, w, drawn, rate)
    else:
        for j, o in enumerate(objects):
            if _claim(table, o) == least:
                pairs.add(table, w, o, rate * salience[j])


@allocation_free
def learn(
    table: Table, p: PursuitParameters, words: np.ndarray, objects: np.ndarray, salience: np.ndarray
) -> None:
    pairs.forget(table, p.forgetting)
    if len(objects):
        for w in words:
            if not (p.one_first_guess or table.word_note[w]):  # it has had no meaning yet
                _introduce(table, w, objects, salience, p.rate, False)
        for w in words:
            if not table.word_note[w]:
                _introduce(table, w, objects, salience, p.rate, True)
                continue
            chosen = _strongest(table, w, _TESTING)
            present = pairs.salience_of(chosen, objects, salience)
            if pairs.uniform(table, w, _NOTICING) >= present:
                pairs.add(table, w, chosen, -p.rate * table.scale[0] * table.strength[w, chosen])
                chosen = pairs.pick(objects, salience, pairs.uniform(table, w, _GUESSING))
            pairs.add(table, w, chosen, p.rate * (1 - table.scale[0] * table.strength[w, chosen]))


@allocation_free
def score(table: Table, p: PursuitParameters, words: np.ndarray, o: int) -> float:
    scale = table.scale[0]
    total = 0.0
    for w in words:
        everything = scale * table.word_total[w] + max(table.counts[OBJECTS], 1) * p.smoothing
        total += (scale * table.strength[w, o] + p.smoothing) / everything
    return total


@compiled
def _scored(
    table: Table, p: PursuitParameters, words: np.ndarray, objects: np.ndarray
) -> np.ndarray:
    return pairs.scored(score, table, p, words, objects)


@compiled
def _run_sessions(p: PursuitParameters, sessions: pairs.Sessions, who: np.ndarray) -> np.ndarray:
    return pairs.run_sessions(learn, score, p, sessions, who)


@allocation_free
def _run_crowd(
    p: PursuitParameters, crowd: Table, sessions: pairs.Sessions, stretch: Stretch
) -> None:
    run_crowd(learn, score, guess, p, crowd, sessions, stretch)


class Pursuit(Guessing):
    """Only a word's strongest meaning is tested. If present it gains gamma (1 - A). If absent it
    shrinks by 1 - gamma, and a random object in view gains. A new word first gets gamma with the
    least claimed objects. With N objects met,
    p(o|w) = (A(w,o) + lambda) / (the sum of A(w,.) + N lambda)."""

    about = (
        "It followed the Pursuit model {@stevens2017}. It tested only a word's strongest meaning, "
        "which gained if it was in view; otherwise that meaning shrank and a random object in "
        "view gained."
    )

    class Options(Forgetful):
        rate: Annotated[float, Field(gt=0, le=1), Label("the learning rate", unit="γ")] = 0.02
        """gamma: the learning rate."""
        smoothing: Annotated[float, Field(ge=1e-12), Label("the smoothing constant", unit="λ")] = (
            0.001
        )
        """lambda: the strength that every pair has at test."""
        one_first_guess: Annotated[
            bool,
            Label(
                "the first meanings of a new word",
                {
                    True: "one of the least claimed objects in view",
                    False: "all the least claimed objects in view, which were then tested",
                },
            ),
        ] = False
        """Give a new word one of the least claimed objects, and pursue it from the next trial on,
        as later code from the authors' lab does."""

    options: Options
    scores_are_probabilities = True
    Parameters = PursuitParameters
    kernels = learn, _scored, _run_sessions
    guessing = guess, _run_crowd
