"""What a scenario is given from Python and text cannot hold: a class, a memory or an argument.

A parcel goes to workers whole, with the notebook's globals that it uses. It is never saved: a
folder has only its digest.
"""

import io
import pickle
import sys
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property, lru_cache
from typing import Any, Self
from weakref import WeakValueDictionary

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.fingerprints import Fingerprint

FROM_PYTHON = "given in Python:"  # how a scenario's file starts to speak of one

_HERE: WeakValueDictionary[str, "Parcel"] = WeakValueDictionary()
_CACHED_FUNCTION = type(lru_cache(print))


class Parcel:
    """`name` says what the `content` is, and `digest` is of the content as it is now; or of its
    `essence`, if the rest of it is known not to matter."""

    def __init__(self, content: Any, name: str, essence: Any = None) -> None:
        fingerprint = Fingerprint(content if essence is None else essence)
        self.content = content
        self.name = name
        self._token = uuid.uuid4().hex
        # What cannot be looked into may have changed, so it never resumes earlier runs.
        self.digest = fingerprint.digest if fingerprint.complete else self._token[:24]
        self._modules = fingerprint.modules
        _HERE[self._token] = self

    def __repr__(self) -> str:
        return f"{FROM_PYTHON} {self.name} {self.digest}"

    def __deepcopy__(self, memo: dict) -> Self:
        return self

    def __reduce__(self) -> tuple:
        return _received, (self._token, self.name, self.digest, self._packed)

    @cached_property
    def content(self) -> Any:
        """In a worker it is unpacked within a task, whose failure can then be reported."""
        return pickle.loads(self._packed)

    @cached_property
    def _packed(self) -> bytes:
        # A cluster's workers lack the user's modules, and a local one would read a later edit.
        with suppress(Exception):
            return _pickled(self.content, self._modules)
        return packed(self.content, self.name)


def packed(content: Any, name: str) -> bytes:
    """A pickle for a worker, which may also hold what a notebook defined."""
    try:
        return _pickled(content, set())
    except (pickle.PicklingError, TypeError, RuntimeError) as error:
        raise InputError(
            f"{name} cannot be sent to other processes, since it uses something that cannot be "
            f"copied ({error}). Make that inside the class, or run with jobs=1."
        ) from None


@lru_cache(maxsize=8)
def _from_elsewhere(token: str, name: str, digest: str, pickled: bytes) -> Parcel:
    parcel = Parcel.__new__(Parcel)
    vars(parcel).update(_token=token, name=name, digest=digest, _packed=pickled)
    return parcel


def _received(token: str, name: str, digest: str, pickled: bytes) -> Parcel:
    """Unpacking a class where it was defined would cut it off from its notebook's globals."""
    return _HERE.get(token) or _from_elsewhere(token, name, digest, pickled)


def _pickled(content: Any, whole_modules: set[str]) -> bytes:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            # A cached function would be sought by its name, and a worker has no notebook.
            if isinstance(part, _CACHED_FUNCTION) and part.__module__ in by_value:
                return _cached, (part.__wrapped__, part.cache_parameters())
            return super().reducer_override(part)

    by_value = {"__main__", *whole_modules}
    registered = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as afterwards:
        for name in (whole_modules & sys.modules.keys()) - registered - {"__main__"}:
            cloudpickle.register_pickle_by_value(sys.modules[name])
            afterwards.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        file = io.BytesIO()
        Pickler(file).dump(content)
    return file.getvalue()


def _cached(function: Callable, parameters: dict[str, Any]) -> Callable:
    return lru_cache(**parameters)(function)
