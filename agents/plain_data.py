"""Python values as JSON and plain arrays, and back again."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from firstwords.agents.memories.index import Index

_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_FACTORIES: dict[str, Any] = {
    kind.__name__: kind for kind in (int, float, list, set, dict, Counter)
}
_BIT_GENERATORS: dict[str, Any] = {
    name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
}


class NotPlain(Exception):
    """Its argument names the type that has no plain form."""


class Writer:
    """An object that is met twice is written once, so that it is still one object when read."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.numbers: dict[int, int] = {}  # by id, of each object that can change
        self._written: list[Any] = []  # which keeps those ids from being used again

    def write(self, value: Any) -> Any:
        kind = type(value)
        if value is None or kind in (bool, int, float, str):
            return value
        if kind in (np.float16, np.float32):
            return {"float": [value.dtype.name, float(value)]}
        if isinstance(value, np.generic) and kind is not np.longdouble:
            return self.write(value.item())
        if id(value) in self.numbers:
            return {"same": self.numbers[id(value)]}
        written = self._content(value)
        if kind not in (tuple, frozenset):
            self.numbers[id(value)] = len(self._written)
            self._written.append(value)
        return written

    def _content(self, value: Any) -> dict[str, Any]:
        kind = type(value)
        if kind is Index or (kind is np.ndarray and not value.dtype.hasobject):
            self.arrays.append(value.keys if kind is Index else value)
            return {"index" if kind is Index else "array": len(self.arrays) - 1}
        if kind is np.random.Generator and type(value.bit_generator) in _BIT_GENERATORS.values():
            return {"bits": self.write(value.bit_generator.state)}
        if kind is np.random.RandomState:
            return {"RandomState": self.write(value.get_state(legacy=False))}
        if kind is Random:
            return {"Random": self.write(value.getstate())}
        if kind is deque:
            return {"deque": [value.maxlen, list(map(self.write, value))]}
        if kind in _COLLECTIONS.values():
            return {kind.__name__: list(map(self.write, value))}
        factory = getattr(value, "default_factory", dict)
        if kind in (dict, Counter, defaultdict) and factory in _FACTORIES.values():
            items = [list(map(self.write, item)) for item in value.items()]
            return {kind.__name__: [factory.__name__, items]}
        raise NotPlain(kind.__name__)


class Reader:
    """Reads values in the order in which a `Writer` wrote them. `array` gives one by its number."""

    def __init__(self, array: Callable[[int], np.ndarray]) -> None:
        self._array = array
        self._read: list[Any] = []

    def read(self, written: Any) -> Any:
        if not isinstance(written, dict):
            return written
        ((kind, content),) = written.items()
        if kind == "float":
            return np.dtype(content[0]).type(content[1])
        if kind == "same":
            return self._read[content]
        value = self._value(kind, content)
        if kind not in ("tuple", "frozenset"):
            self._read.append(value)
        return value

    def _value(self, kind: str, content: Any) -> Any:
        if kind == "array":
            return self._array(content)
        if kind == "index":
            index = Index()
            index.add(self._array(content))
            return index
        if kind == "generator":  # format 1 has the state as it is
            return _generator(content)
        if kind == "bits":
            return _generator(self.read(content))
        if kind == "RandomState":
            legacy = np.random.RandomState()
            legacy.set_state(self.read(content))
            return legacy
        if kind == "Random":
            standard = Random()
            standard.setstate(self.read(content))
            return standard
        if kind == "deque":
            return deque(map(self.read, content[1]), content[0])
        if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](map(self.read, content))
        items = {self.read(key): self.read(item) for key, item in content[1]}
        if kind == "defaultdict":
            return defaultdict(_FACTORIES[content[0]], items)
        return _FACTORIES[kind](items)


def _generator(state: dict[str, Any]) -> np.random.Generator:
    bits = _BIT_GENERATORS[state["bit_generator"]]()
    bits.state = state
    return np.random.Generator(bits)
