"""A learner's memory as one `.npz` file: JSON and plain arrays, never a pickle."""

import json
import zipfile
from collections import Counter, defaultdict
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from firstwords.agents.memories import FORMERLY, KINDS
from firstwords.agents.memories.index import Index
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.cache import atomically
from firstwords.encoders.basics.errors import InputError, listing

FORMAT = 1
_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_FACTORIES: dict[str, Any] = {
    kind.__name__: kind for kind in (int, float, list, set, dict, Counter)
}


def kind_of(kind: type) -> str:
    path = f"{kind.__module__}:{kind.__qualname__}"
    return next((name for name, home in KINDS.items() if home == path), path)


def save_learner(memory: Memory, path: str | Path, *, overwrite: bool = False) -> None:
    """Save everything that the memory needs to be probed or to learn on."""
    if Path(path).exists() and not overwrite:
        raise InputError(f"{path} exists. Pass overwrite=True to replace it.")
    arrays: list[np.ndarray] = []
    state = {
        name: _encode(getattr(memory, name), arrays, f"{type(memory).__name__}.{name}")
        for name in _state_of(memory)
    }
    header = {
        "format": FORMAT,
        "kind": kind_of(type(memory)),
        "options": memory.options.model_dump(mode="json"),
        "seed": int(memory.seed),
        "state": state,
    }
    try:
        with atomically(Path(path)) as draft, draft.open("wb") as file:
            text = np.frombuffer(json.dumps(header).encode(), np.uint8)
            np.savez_compressed(file, *arrays, header=text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def load_learner(path: str | Path, kind: type[Memory] | None = None) -> Memory:
    """The saved memory. Pass `kind` for a class of your own: a file never picks code to run."""
    try:
        with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as stored:
            header = json.loads(stored["header"].tobytes())
            if header["format"] > FORMAT:
                raise InputError(f"{path} has format {header['format']}. Upgrade firstwords.")
            state = {name: _decode(value, stored) for name, value in header["state"].items()}
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a whole saved learner ({error}).") from None
    saved = header["kind"]
    if kind is None and saved in KINDS:
        kind = resolve_name(KINDS[saved])
    if kind is None or kind_of(kind).rpartition(":")[2] != saved.rpartition(":")[2]:
        raise InputError(f"{path} holds a {saved}. Pass that class as `kind`.")
    options = FORMERLY.get(saved, {}) | header["options"]
    memory = kind(kind.Options.model_validate(options), header["seed"])
    expected = set(_state_of(memory))
    if lacking := expected - set(state):
        raise InputError(
            f"{path} does not fit {kind.__name__} as it is now: it lacks "
            f"{listing(sorted(lacking))}. Was an attribute renamed since it was saved?"
        )
    vars(memory).update(state)
    return memory


def _state_of(memory: Memory) -> list[str]:
    public = [x for x in vars(memory) if not x.startswith("_") and x not in ("options", "seed")]
    return list(dict.fromkeys([*memory.saved_state, *public]))


def _encode(value: Any, arrays: list[np.ndarray], name: str) -> Any:
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if kind is Index or (kind is np.ndarray and not value.dtype.hasobject):
        arrays.append(value.keys if kind is Index else value)
        return {"index" if kind is Index else "array": len(arrays) - 1}
    if kind is np.random.Generator and isinstance(value.bit_generator, np.random.PCG64):
        return {"generator": value.bit_generator.state}
    if kind in _COLLECTIONS.values():
        return {kind.__name__: [_encode(item, arrays, name) for item in value]}
    factory = getattr(value, "default_factory", dict)
    if kind in (dict, Counter, defaultdict) and factory in _FACTORIES.values():
        items = [[_encode(part, arrays, name) for part in item] for item in value.items()]
        return {kind.__name__: [factory.__name__, items]}
    raise InputError(
        f"{name} holds a {kind.__name__}, which cannot be saved. Use numbers, text, arrays, lists, "
        "sets and dicts (a defaultdict of a built-in type), or start its name with _ if it is a "
        "cache."
    )


def _decode(value: Any, stored: Any) -> Any:
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "array":
        return stored[f"arr_{content}"]
    if kind == "index":
        index = Index()
        index.add(stored[f"arr_{content}"])
        return index
    if kind == "generator":
        bits = np.random.PCG64()
        bits.state = content
        return np.random.Generator(bits)
    if kind in _COLLECTIONS:
        return _COLLECTIONS[kind](_decode(item, stored) for item in content)
    items = {_decode(key, stored): _decode(item, stored) for key, item in content[1]}
    if kind == "defaultdict":
        return defaultdict(_FACTORIES[content[0]], items)
    return _FACTORIES[kind](items)
