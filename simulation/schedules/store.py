"""Datasets by key, with only the latest in memory. Under `redraw`, each replicate has one."""

import os
import pickle
import tempfile
import weakref
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from firstwords.simulation.schedules.dataset import Dataset

MOST_HELD = 40


class DatasetStore:
    """Fetch a dataset anew for each use: a change to one that has since been put away is lost."""

    def __init__(self) -> None:
        self._held: dict[str, Dataset] = {}  # the latest last
        self._away: dict[str, tuple[int, object]] = {}  # where each is in the file, and its state
        self._shared: dict[int, Any] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._held or key in self._away

    def __getitem__(self, key: str) -> "Dataset":
        dataset = self._held.pop(key, None) or self._fetch(key)
        self[key] = dataset  # now the latest
        return dataset

    def __setitem__(self, key: str, dataset: "Dataset") -> None:
        self._held[key] = dataset
        if len(self._held) > MOST_HELD:
            self._put_away(next(iter(self._held)))

    def share(self, *things: Any) -> None:
        """What many datasets have in common stays in memory, and is never written."""
        self._shared |= {id(thing): thing for thing in things}

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def _put_away(self, key: str) -> None:
        dataset = self._held.pop(key)
        if key not in self._away or self._away[key][1] != dataset.state:
            self._away[key] = self._file.seek(0, os.SEEK_END), dataset.state
            _Pickler(self._file, self._shared).dump(dataset)

    def _fetch(self, key: str) -> "Dataset":
        self._file.seek(self._away[key][0])
        return _Unpickler(self._file, self._shared).load()


class _Pickler(pickle.Pickler):
    def __init__(self, file: IO[bytes], shared: dict[int, Any]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared = shared

    def persistent_id(self, thing: Any) -> int | None:
        return id(thing) if id(thing) in self._shared else None


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], shared: dict[int, Any]) -> None:
        super().__init__(file)
        self._shared = shared

    def persistent_load(self, number: int) -> Any:
        return self._shared[number]


@dataclass(frozen=True, eq=False)
class DatasetHandle:
    """Stands for a dataset in a plan. Sent to a worker, it takes that one along."""

    store: Any
    key: str

    def get(self) -> "Dataset":
        return self.store[self.key]

    @property
    def files(self) -> list:
        return self.get().files

    def __reduce__(self) -> tuple:
        return DatasetHandle, ({self.key: self.get()}, self.key)
