"""All that a memory has learned, as plain data; or else why it cannot be had."""

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from firstwords.agents.memory import Memory
from firstwords.agents.plain_data import NotPlain, Reader, Writer
from firstwords.agents.state import attribute_names, changed_shared_state, fingerprint
from firstwords.encoders.basics.configurable import is_ours
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.wording import prose


@dataclass(frozen=True)
class Snapshot:
    state: dict[str, Any]  # each attribute, as JSON
    arrays: list[np.ndarray]
    unchanged: list[str]  # attributes that are no plain data, and that `__init__` makes again

    def values(self) -> dict[str, Any]:
        reader = Reader(lambda number: self.arrays[number].copy(order="K"))
        return {name: reader.read(written) for name, written in self.state.items()}


def snapshot_of(memory: Memory) -> Snapshot:
    kind = type(memory)
    try:
        state = {name: getattr(memory, name) for name in attribute_names(memory)}
    except AttributeError as error:
        raise InputError(f"{kind.__name__} lacks part of its saved_state: {error}.") from None
    if not is_ours(kind):
        _refuse_state_elsewhere(memory, state)
    others: dict[str, str] = {}
    # Writing starts again after each failure, which may have left half of a value behind.
    while True:
        writer = Writer()
        written = {}
        try:
            for name in state:
                if name not in others:
                    written[name] = writer.write(state[name])
            break
        except NotPlain as error:
            others[name] = str(error)
        except RecursionError:
            others[name] = prose("collection that holds itself")
    if others:
        _refuse_changed(memory, others, writer.numbers)
    return Snapshot(written, writer.arrays, list(others))


def untrained(memory: Memory) -> Memory:
    return memory.from_options(memory.options, memory.seed)


def restore(memory: Memory, values: Mapping[str, Any]) -> Memory:
    """Give an untrained memory these attributes. Properties come last, as they may need others."""
    for name in sorted(values, key=lambda name: _is_property(memory, name)):
        setattr(memory, name, values[name])
    return memory


def _is_property(memory: Memory, name: str) -> bool:
    return isinstance(getattr(type(memory), name, None), property)


def _refuse_changed(memory: Memory, others: dict[str, str], saved: Collection[int]) -> None:
    """What is no plain data must be as `__init__` makes it, and hold no part of what is saved."""
    fresh = untrained(memory)
    for name, holds in others.items():
        now = fingerprint(getattr(memory, name), memory, apart_from=saved)
        if now is None or now != fingerprint(getattr(fresh, name, None), fresh):
            raise InputError(
                f"{type(memory).__name__}.{name} holds a {holds}, which cannot be saved. Use "
                "numbers, text, arrays, lists, sets and dicts (a defaultdict of a built-in type). "
                f'If the memory can make it again from those, set caches = ("{name}",) in its '
                "class."
            )


def _refuse_state_elsewhere(memory: Memory, state: dict[str, Any]) -> None:
    kind = type(memory)
    if isinstance(memory, dict | list | set | deque):
        raise InputError(
            f"{kind.__name__} cannot be saved, since it is itself a collection. Keep its items in "
            "an attribute."
        )
    if shared := changed_shared_state(kind):
        raise InputError(
            f"{kind.__name__} cannot be saved: it has changed {listing(shared)}, which all its "
            "learners share. Set that on self in __init__, or name it in `caches` if no answer "
            "depends on it."
        )
    arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    for one, other in combinations(arrays, 2):
        if arrays[one] is not arrays[other] and np.shares_memory(arrays[one], arrays[other]):
            raise InputError(
                f"{kind.__name__} cannot be saved: {one} and {other} are views of one array, and "
                "would load as two. Keep one, and take the view where it is needed."
            )
