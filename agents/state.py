"""Where a memory keeps what it has learned, so that none of it is lost when it is saved."""

import hashlib
import inspect
import pickle
from collections.abc import Container
from contextlib import suppress
from types import FunctionType, SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

from firstwords.encoders.basics.configurable import is_ours
from firstwords.encoders.basics.fingerprints import names_in_code

_CONSTANTS = (bool, int, float, str, type(None))

# For each user's class, the fingerprints of its shared state before any of its memories learned.
_SHARED_AT_FIRST: WeakKeyDictionary[type, dict[str, bytes | None]] = WeakKeyDictionary()


def attribute_names(memory: Any) -> list[str]:
    """Of all that the memory holds but its options, seed and caches. Slots count too."""
    held = object.__getstate__(memory)
    in_dict, in_slots = held if isinstance(held, tuple) else (held, {})
    left_out = {"options", "seed", "_state_at_first"}
    left_out |= declared_caches(type(memory)) | _our_caches(type(memory))
    names = [name for name in (*in_dict, *in_slots) if name not in left_out]
    return list(dict.fromkeys([*memory.saved_state, *names]))


def declared_caches(kind: type) -> set[str]:
    return {name for base in kind.__mro__ for name in vars(base).get("caches", ())}


def _our_caches(kind: type) -> set[str]:
    """In the bundled memories, whatever starts with an underscore is a cache."""
    names: set[str] = set()
    for base in filter(is_ours, kind.__mro__):
        names.update(vars(base))
        for method in filter(inspect.isfunction, vars(base).values()):
            names.update(inspect.unwrap(method).__code__.co_names)
    return {name for name in names if name.startswith("_")}


def fingerprint(value: Any, owner: Any = None, apart_from: Container[int] = ()) -> bytes | None:
    """A digest of all that the value holds, closures included, but for its `owner`.

    It is None if that cannot be had, or if the value holds an object whose id is in `apart_from`.
    Nothing is ever unpickled.
    """

    class Describer(pickle.Pickler):
        def persistent_id(self, part: Any) -> str | None:
            if id(part) in apart_from:
                raise pickle.PicklingError("it holds part of something else")
            if inspect.ismodule(part) or inspect.isclass(part):
                return part.__name__
            return "owner" if part is owner else None

        def reducer_override(self, part: Any) -> Any:
            if not isinstance(part, FunctionType):
                return NotImplemented
            cells = [cell.cell_contents for cell in part.__closure__ or ()]
            return str, (part.__qualname__,), (cells, part.__defaults__, vars(part))

    digest = hashlib.sha256()
    try:
        Describer(SimpleNamespace(write=digest.update)).dump(value)
    except Exception:  # an object may refuse with any error
        return None
    return digest.digest()


def watch_shared_state(kind: type) -> None:
    """Note what a class's memories share, as it is when the first of them is made."""
    if not is_ours(kind) and kind not in _SHARED_AT_FIRST:
        _SHARED_AT_FIRST[kind] = _shared_state(kind)


def changed_shared_state(kind: type) -> list[str]:
    """What its memories have changed outside themselves, where no file of one could hold it."""
    if kind not in _SHARED_AT_FIRST:
        return []
    before = _SHARED_AT_FIRST[kind]
    changed = {name for name, now in _shared_state(kind).items() if now != before.get(name)}
    return sorted(changed - declared_caches(kind))


def _shared_state(kind: type) -> dict[str, bytes | None]:
    """Fingerprints of its class attributes, and of the outer variables that its methods use."""
    shared: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        if is_ours(base):
            continue
        for name, value in vars(base).items():
            if inspect.isfunction(value):
                shared |= _outer_variables(inspect.unwrap(value, stop=_is_users))
            elif not name.startswith("__") and name != "Options":
                shared[name] = value
    return {
        name: fingerprint(value)
        for name, value in shared.items()
        if not (inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value))
    }


def _is_users(method: Any) -> bool:
    """As against our wrapper, which leads an utterance through the memory's ear."""
    return not hasattr(method, "has_ear")


def _outer_variables(method: FunctionType) -> dict[str, Any]:
    parameters = inspect.signature(method).parameters
    found = {name: parameter.default for name, parameter in parameters.items()}
    for name in names_in_code(method.__code__, "LOAD_GLOBAL"):
        found[name] = method.__globals__.get(name)
    for name, cell in zip(method.__code__.co_freevars, method.__closure__ or (), strict=True):
        with suppress(ValueError):  # it is not bound yet
            found[name] = cell.cell_contents
    # A notebook may well set a number anew between two learners.
    return {name: value for name, value in found.items() if not isinstance(value, _CONSTANTS)}
