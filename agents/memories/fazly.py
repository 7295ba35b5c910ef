"""The probabilistic model of Fazly, Alishahi and Stevenson (2010)."""

from typing import Annotated

import numpy as np
from pydantic import Field

from firstwords.agents.memories import pairs
from firstwords.agents.memories.pairs import Pairs, Table, allocation_free, compiled, kernel
from firstwords.agents.memory import Forgetful


@kernel
def _meaning(table: Table, p: tuple, w: int, o: int) -> float:
    """p(o|w)."""
    _, smoothing, meanings = p
    evidence, total = table.scale[0] * table.strength[w, o], table.scale[0] * table.word_total[w]
    return (evidence + smoothing) / (total + meanings * smoothing)


@compiled
def learn(
    table: Table, p: tuple, words: np.ndarray, objects: np.ndarray, salience: np.ndarray
) -> None:
    pairs.forget(table, p[0])
    # Every alignment uses the meanings as they were before the trial.
    meaning = np.empty((len(objects), len(words)))
    for j, o in enumerate(objects):
        for i, w in enumerate(words):
            meaning[j, i] = _meaning(table, p, w, o)
    for j, o in enumerate(objects):
        total = meaning[j].sum()
        for i, w in enumerate(words):
            pairs.add(table, w, o, salience[j] * meaning[j, i] / total)


@allocation_free
def score(table: Table, p: tuple, words: np.ndarray, o: int) -> float:
    total = 0.0
    for w in words:
        total += _meaning(table, p, w, o)
    return total


@compiled
def _scored(table: Table, p: tuple, words: np.ndarray, objects: np.ndarray) -> np.ndarray:
    return pairs.scored(score, table, p, words, objects)


@compiled
def _run_sessions(p: tuple, sessions: pairs.Sessions, who: np.ndarray) -> np.ndarray:
    return pairs.run_sessions(learn, score, p, sessions, who)


class Fazly(Pairs):
    """Each object in view is shared among the words in proportion to p(o|w). The shares add up
    in A, and p(o|w) = (A(w,o) + lambda) / (the sum of A(w,.) + beta lambda)."""

    about = (
        "It followed the probabilistic model of {@fazly2010:t}. Each object in view was shared "
        "among the words heard in proportion to its probability given the word, and these shares "
        "accumulated as evidence."
    )
    terms = {
        "smoothing": "the smoothing constant (λ)",
        "meanings": "the expected number of meanings (β)",
    }

    class Options(Forgetful):
        smoothing: Annotated[float, Field(ge=1e-12)] = 1e-5
        """lambda: the evidence that every pair starts with."""
        meanings: Annotated[float, Field(ge=1)] = 8500
        """beta: how many meanings the learner expects there to be."""

    options: Options
    deterministic = True
    kernels = learn, _scored, _run_sessions
