"""Propose but verify, of Trueswell, Medina, Hafri and Gleitman (2013)."""

from typing import Annotated, NamedTuple

import numpy as np

from firstwords.agents.memories import pairs
from firstwords.agents.memories.guessing import Guessing, Stretch, run_crowd
from firstwords.agents.memories.pairs import TRIAL, Table, allocation_free, compiled, kernel
from firstwords.agents.memory import Forgetful
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.settings import Share

_CONFIRMED = 2  # as a pair's strength
_RECALLING, _NOTICING, _GUESSING, _ANSWERING = range(4)


class RecallParameters(NamedTuple):
    forgetting: float
    recall: float  # alpha
    recall_confirmed: float


@allocation_free
def guess(table: Table, w: int) -> int:
    return int(table.word_note[w]) - 1


@kernel
def _recalls(table: Table, p: RecallParameters, w: int, purpose: int) -> bool:
    """A pair's note is when it was last in mind."""
    o = guess(table, w)
    chance = p.recall_confirmed if table.strength[w, o] == _CONFIRMED else p.recall
    if p.forgetting:
        chance *= (1 - p.forgetting) ** (table.counts[TRIAL] - table.pair_note[w, o])
    return pairs.uniform(table, w, purpose) < chance


@allocation_free
def learn(
    table: Table, p: RecallParameters, words: np.ndarray, objects: np.ndarray, salience: np.ndarray
) -> None:
    if len(objects):
        for w in words:
            o = guess(table, w)
            present = pairs.salience_of(o, objects, salience)
            if present and pairs.uniform(table, w, _NOTICING) < present and _recalls(
                table, p, w, _RECALLING
            ):  # fmt: skip
                table.strength[w, o] = _CONFIRMED
            else:
                o = pairs.pick(objects, salience, pairs.uniform(table, w, _GUESSING))
                table.word_note[w] = o + 1
            table.pair_note[w, o] = table.counts[TRIAL]


@allocation_free
def score(table: Table, p: RecallParameters, words: np.ndarray, o: int) -> float:
    total = 0.0
    for w in words:
        if guess(table, w) == o and _recalls(table, p, w, _ANSWERING):
            total += 1
    return total


@compiled
def _scored(
    table: Table, p: RecallParameters, words: np.ndarray, objects: np.ndarray
) -> np.ndarray:
    return pairs.scored(score, table, p, words, objects)


@compiled
def _run_sessions(p: RecallParameters, sessions: pairs.Sessions, who: np.ndarray) -> np.ndarray:
    return pairs.run_sessions(learn, score, p, sessions, who)


@allocation_free
def _run_crowd(
    p: RecallParameters, crowd: Table, sessions: pairs.Sessions, stretch: Stretch
) -> None:
    run_crowd(learn, score, guess, p, crowd, sessions, stretch)


class ProposeButVerify(Guessing):
    """One guess a word. If it is recalled and its object is in view, the pair is confirmed for
    good. If not, the learner picks again among those in view. At test a recalled guess scores 1.
    """

    about = (
        "It followed the propose-but-verify model {@trueswell2013}. It kept one guess for each "
        "word, which was confirmed if it was recalled and its object was in view, and was "
        "otherwise replaced by a new guess."
    )

    class Options(Forgetful):
        recall: Annotated[Share, Label("the probability of recalling an unconfirmed guess")] = 0.6
        """alpha: the chance of recalling a guess that has never been confirmed."""
        recall_confirmed: Annotated[
            Share, Label("the probability of recalling a confirmed guess")
        ] = 0.9
        """The chance of recalling one that has."""

    options: Options
    Parameters = RecallParameters
    kernels = learn, _scored, _run_sessions
    guessing = guess, _run_crowd
