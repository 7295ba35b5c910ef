"""The parameters of a class's own `__init__`, which count as options of that class.

So `def __init__(self, rate=0.1)` is all that it takes to sweep, record and save a `rate`.
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BeforeValidator, PlainSerializer, ValidationInfo, create_model

from firstwords.encoders.basics.parcels import Parcel
from firstwords.encoders.basics.settings import Settings

Parameter = inspect.Parameter

_SUPPLIED = ("options", "seed", "situation")  # by firstwords, to an `__init__` that asks for them
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}
_MOST_SHOWN = 20  # numbers in a list


@dataclass(frozen=True)
class OwnType:
    """What a parameter's annotation or default suggests. Python's values are not held to it."""

    wanted: type | None


class Parameters(NamedTuple):
    positional: tuple[str, ...]  # in their order
    supplied: dict[str, str]  # its own name for each of those that it asks for
    own: dict[str, Parameter]


@lru_cache(maxsize=512)
def parameters_of(inits: tuple[Callable, ...], declared: type[Settings]) -> Parameters:
    """`inits` are those of a class and its bases, in order. `**keywords` go on to the next."""
    positional: list[str] = []
    named: dict[str, Parameter] = {}
    for init in inits:
        listed = list(inspect.signature(init).parameters.values())[1:]
        kinds = {parameter.kind for parameter in listed}
        if not named:
            positional = [each.name for each in listed if each.kind <= each.POSITIONAL_OR_KEYWORD]
        for parameter in listed:
            if parameter.kind not in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
                named.setdefault(parameter.name, parameter)
        if Parameter.VAR_KEYWORD not in kinds:
            break
    supplied = {name: name for name in _SUPPLIED if name in named}
    if _has_options_by_another_name(positional, named, declared):
        supplied["options"] = positional[0]
        positional[0] = "options"
    own = {name: each for name, each in named.items() if name not in supplied.values()}
    return Parameters(tuple(positional), supplied, own)


def _has_options_by_another_name(
    positional: list[str], named: dict[str, Parameter], declared: type[Settings]
) -> bool:
    """As in `__init__(self, settings=None, seed=0)`, beside a class `Options`."""
    if len(positional) != 2 or positional[0] in declared.model_fields:
        return False
    has_no_value = named[positional[0]].default in (None, Parameter.empty)
    is_declared = bool(declared.model_fields) and positional[1] == "seed"
    return has_no_value and (is_declared or positional[1] == "situation")


@lru_cache(maxsize=512)
def options_with_own(inits: tuple[Callable, ...], declared: type[Settings]) -> type[Settings]:
    """The declared options, and one more for each of the class's own parameters."""
    fields: dict[str, Any] = {}
    for name, parameter in parameters_of(inits, declared).own.items():
        if name not in declared.model_fields:
            wanted = _type_of(parameter)
            reading = BeforeValidator(partial(_read, wanted))
            default = ... if parameter.default is Parameter.empty else parameter.default
            fields[name] = (
                Annotated[Any, OwnType(wanted), reading, PlainSerializer(_written)],
                default,
            )
    return create_model("Options", __base__=declared, **fields) if fields else declared


def _type_of(parameter: Parameter) -> type | None:
    """A default of 1 may stand for any number, so only an annotation asks for a whole one."""
    annotation = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    by_default = _TYPES.get(type(parameter.default).__name__)
    return _TYPES.get(annotation) or (float if by_default is int else by_default)


def _read(wanted: type | None, value: Any, info: ValidationInfo) -> Any:
    """A scenario's values are text, which is typed here. Python's are left as they are."""
    if not info.context:
        return value
    if isinstance(value, str) and wanted is str:
        return str(value)
    value = _typed(value)
    if isinstance(value, str) and wanted:
        raise ValueError("must be true or false" if wanted is bool else "must be a number")
    if isinstance(value, float) and wanted is int and value % 1:
        raise ValueError("must be a whole number")
    return value


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if not isinstance(value, str):
        return value
    if _NUMBER.fullmatch(value):
        return int(value) if value.lstrip("+-").isdecimal() else float(value)
    return {"true": True, "false": False}.get(value.lower(), str(value))


def _written(value: Any, info: Any) -> Any:
    if isinstance(value, Parcel):
        return str(value) if info.mode_is_json() else value
    if isinstance(value, dict):
        return {key: _written(item, info) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_written(item, info) for item in value)
    if value is None or isinstance(value, bool | int | float | str | Path):
        return value
    return getattr(value, "__name__", type(value).__name__)


def argument_for_scenario(value: Any, parameter: Parameter) -> Any:
    """A number, a name or a few numbers are settings. Anything else could be a corpus, or could
    not be read back from text, so it goes in a parcel."""
    if isinstance(value, Parcel):  # of an object that a run made
        value = value.content
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | Path):
        return value
    if isinstance(value, str):
        wanted = _type_of(parameter)
        reads_back = wanted is str or (wanted is None and _typed(value) == value)
        if reads_back and len(value) < 200 and "\n" not in value:
            return value
    is_short = type(value) in (list, tuple) and len(value) <= _MOST_SHOWN
    if is_short and all(type(item) in (int, float) for item in value):
        return value
    return Parcel(value, type(value).__name__)
