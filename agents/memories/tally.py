"""The plainest cross-situational learner, as a baseline."""

import numpy as np

from firstwords.agents.memories import pairs
from firstwords.agents.memories.pairs import Pairs, Table, allocation_free, compiled
from firstwords.agents.memory import Forgetful


@allocation_free
def learn(
    table: Table, p: tuple, words: np.ndarray, objects: np.ndarray, salience: np.ndarray
) -> None:
    (forgetting,) = p
    pairs.forget(table, forgetting)
    for w in words:
        for j, o in enumerate(objects):
            pairs.add(table, w, o, salience[j])


@compiled
def _scored(table: Table, p: tuple, words: np.ndarray, objects: np.ndarray) -> np.ndarray:
    return pairs.scored(pairs.share, table, p, words, objects)


@compiled
def _run_sessions(p: tuple, sessions: pairs.Sessions, who: np.ndarray) -> np.ndarray:
    return pairs.run_sessions(learn, pairs.share, p, sessions, who)


class Tally(Pairs):
    """Counts how often each word goes with each object. A score is its share of a word's counts."""

    about = (
        "It counted how often each word occurred with each object, and scored an object by its "
        "share of the word's counts."
    )

    class Options(Forgetful):
        pass

    options: Options
    deterministic = True
    kernels = learn, _scored, _run_sessions
