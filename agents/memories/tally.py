"""The plainest cross-situational learner, as a baseline."""

from typing import NamedTuple

import numpy as np

from firstwords.agents.memories import pairs
from firstwords.agents.memories.pairs import Pairs, Table, allocation_free, compiled
from firstwords.agents.memory import Forgetful


class TallyParameters(NamedTuple):
    forgetting: float


@allocation_free
def learn(
    table: Table, p: TallyParameters, words: np.ndarray, objects: np.ndarray, salience: np.ndarray
) -> None:
    pairs.forget(table, p.forgetting)
    for w in words:
        for j, o in enumerate(objects):
            pairs.add(table, w, o, salience[j])


@compiled
def _scored(table: Table, p: TallyParameters, words: np.ndarray, objects: np.ndarray) -> np.ndarray:
    return pairs.scored(pairs.share, table, p, words, objects)


@compiled
def _run_sessions(p: TallyParameters, sessions: pairs.Sessions, who: np.ndarray) -> np.ndarray:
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
    Parameters = TallyParameters
    kernels = learn, _scored, _run_sessions
