"""Infants whose learners are in one state get the same evidence, which is asked for only once."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from firstwords.encoders.basics.configurable import is_ours

_MOST_KEPT = 256
_met: OrderedDict[Hashable, None] = OrderedDict()
_evidence: OrderedDict[Hashable, np.ndarray] = OrderedDict()


def shared(memory: Any, visit: Hashable, ask: Callable[[], np.ndarray]) -> np.ndarray:
    """`visit` has all that decides the evidence besides the memory, and what that has heard."""
    if not (memory.deterministic or is_ours(type(memory))):
        return ask()
    seed = 0 if memory.deterministic else memory.seed
    learner: Any = type(memory), repr(memory.options), seed
    # A digest of the state takes time, so it waits until a second such learner has turned up.
    if (learner, visit) not in _met:
        _keep(_met, (learner, visit), None)
        return ask()
    # A deterministic memory may hold a generator that it never uses.
    alike = memory.fork(seed) if memory.deterministic else memory
    key = learner, visit, alike.state_digest()
    if key not in _evidence:
        _keep(_evidence, key, ask())
    return _evidence[key]


def _keep(kept: OrderedDict, key: Hashable, value: Any) -> None:
    kept[key] = value
    if len(kept) > _MOST_KEPT:
        kept.popitem(last=False)
