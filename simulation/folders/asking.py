"""The short way to put a hypothesis: `results.compare(schedule=["mixed", "blocked"])`."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.simulation.scenario.hypothesis import Hypothesis


def hypothesis_keys(keywords: Mapping[str, Any], factors: list[str]) -> dict[str, Any]:
    """A keyword that is no key of a hypothesis is a factor. With a list its levels are compared,
    and with one level it is held there."""
    known = _keys_of(Hypothesis)
    keys: dict[str, Any] = {}
    compared = {}
    held = {}
    for name, given in keywords.items():
        is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
        value: Any = [_level(level) for level in given] if is_list else given
        if name == "group" and is_list:
            compared[name] = value
        elif name in ("trend", "best") and value:
            named = [_full(each, factors) for each in (value if is_list else [value])]
            keys[name] = named if is_list else named[0]
        elif name in known:
            keys[name] = value
        elif _full(name, factors) not in factors:
            hint = suggest(name, [*factors, *known])
            raise InputError(f"'{name}' is neither a factor nor a key of a hypothesis. {hint}")
        elif is_list:
            compared[_full(name, factors)] = value
        else:
            held[_full(name, factors)] = _level(value)
    if compared:
        keys["compare"] = {**keys.get("compare", {}), **compared}
    if held:
        keys["where"] = {**keys.get("where", {}), **held}
    return keys


def _keys_of(kind: type[BaseModel]) -> list[str]:
    further = [key for subclass in kind.__subclasses__() for key in _keys_of(subclass)]
    return list(dict.fromkeys([*kind.model_fields, *further]))


def _full(name: str, factors: list[str]) -> str:
    """`columns` stands for `learners.nmf.columns`, if only one setting ends so."""
    ending = [factor for factor in factors if factor.endswith(f".{name}")]
    if name in factors or not ending:
        return name
    if len(ending) > 1:
        raise InputError(
            f"'{name}' could be {' or '.join(ending)}. Give its whole name, in a dict."
        )
    return ending[0]


def _level(level: Any) -> str:
    return "null" if level is None else str(level)
