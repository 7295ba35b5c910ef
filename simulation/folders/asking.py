"""The short way to put a hypothesis: `results.compare(schedule=["mixed", "blocked"])`."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.settings import Settings
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.validation import validate
from firstwords.simulation.statistics import registry
from firstwords.simulation.statistics.hypothesis import Hypothesis


def hypothesis_keys(keywords: Mapping[str, Any], factors: list[str]) -> dict[str, Any]:
    """A keyword that is no key of a hypothesis is a factor. With a list its levels are compared,
    and with one level it is held there."""
    known = registry.keys()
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


class _Asked(Settings):
    hypothesis: registry.AnyHypothesis


def validated(keys: dict[str, Any]) -> Hypothesis:
    """With the messages that a scenario's hypothesis would get."""
    values = {"hypothesis": keys}
    return validate(_Asked, values, Document("compare", Path.cwd(), values)).hypothesis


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
