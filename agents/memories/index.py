"""Row numbers for keys that can first appear at any time."""

import math

import numpy as np

from firstwords.encoders.basics.kernels import jit
from firstwords.encoders.cooccurrence import scramble


class Index:
    """Gives each new key the next row."""

    def __init__(self) -> None:
        self._keys = np.zeros(16, np.int64)
        self._slots = np.full(32, -1, np.int32)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    @property
    def keys(self) -> np.ndarray:
        return self._keys[: self._size]

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The row of each key, -1 if it has none."""
        return _find(keys, self._keys, self._slots)

    def add(self, keys: np.ndarray) -> np.ndarray:
        """The row of each key, new if it had none."""
        rows = np.empty(len(keys), np.int64)
        done = 0
        while done < len(keys):
            if self._size == len(self._keys):
                self._double()
            done, self._size = _add(keys, rows, done, self._keys, self._slots, self._size)
        return rows

    def _double(self) -> None:
        known = self._keys
        self._keys = np.zeros(2 * len(known), np.int64)
        self._slots = np.full(4 * len(known), -1, np.int32)
        _add(known, np.empty_like(known), 0, self._keys, self._slots, 0)


def grown(table: np.ndarray, rows: int) -> np.ndarray:
    """The table with room for `rows` rows. Spare rows are zeros, free until they are used."""
    if rows <= len(table):
        return table
    shape = max(rows, 2 * len(table)), *table.shape[1:]
    size = math.prod(shape) * table.itemsize
    space = np.zeros(size + 64, np.uint8)
    # Vector loads that straddle two cache lines are slower.
    larger = space[-space.ctypes.data % 64 :][:size].view(table.dtype).reshape(shape)
    larger[: len(table)] = table
    return larger


@jit(inline="always")
def _slot(key: int, known: np.ndarray, slots: np.ndarray) -> int:
    slot = np.int64(scramble(np.uint64(key)) & np.uint64(len(slots) - 1))
    while slots[slot] >= 0 and known[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@jit()
def _find(keys: np.ndarray, known: np.ndarray, slots: np.ndarray) -> np.ndarray:
    rows = np.empty(len(keys), np.int64)
    for i in range(len(keys)):
        rows[i] = slots[_slot(keys[i], known, slots)]
    return rows


@jit()
def _add(
    keys: np.ndarray, rows: np.ndarray, done: int, known: np.ndarray, slots: np.ndarray, size: int
) -> tuple[int, int]:
    """Fills in `rows` from `done` on, for as long as there is room. Gives `done` and the size."""
    while done < len(keys) and size < len(known):
        slot = _slot(keys[done], known, slots)
        if slots[slot] < 0:
            slots[slot], known[size] = size, keys[done]
            size += 1
        rows[done] = slots[slot]
        done += 1
    return done, size
