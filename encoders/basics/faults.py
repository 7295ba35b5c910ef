"""From pydantic's findings to the key that is at fault, and the cause in plain words."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from firstwords.encoders.basics.errors import suggest
from firstwords.encoders.basics.wording import prose

Keys = tuple[str | int, ...]  # the way to a value, through nested mappings and lists

_EXPECTED = {
    "int_parsing": prose("must be a whole number"),
    "int_type": prose("must be a whole number"),
    "int_from_float": prose("must be a whole number"),
    "float_parsing": prose("must be a number, with a decimal point"),
    "float_type": prose("must be a number"),
    "bool_parsing": prose("must be true or false"),
    "bool_type": prose("must be true or false"),
    "string_type": prose("must be text (in quotes, if it has braces)"),
    "path_type": prose("must be a path"),
    "list_type": prose("must be a list, as in [a, b]"),
    "dict_type": prose("must have names with their values, as in {name: value}"),
    "model_type": prose("must have keys, as in {key: value}"),
}
MISSING = prose("is missing.")


def faults_in(error: ValidationError, model: type[BaseModel], values: Any) -> dict[Keys, str]:
    """The cause of each fault, by its keys within the values."""
    findings = error.errors()
    # A misspelt key also goes missing, and the misspelling is the cause.
    misspelt = [finding for finding in findings if finding["type"] == "extra_forbidden"]
    faults: dict[Keys, str] = {}
    for finding in misspelt or findings:
        keys = _as_written(finding["loc"], values, finding["type"] == "missing")
        faults.setdefault(keys, _cause(dict(finding), model, keys))
    # A bad entry also makes its parent fail the other branch of a union.
    parents = {keys[:depth] for keys in faults for depth in range(len(keys))}
    return {keys: cause for keys, cause in faults.items() if keys not in parents}


def fault_text(place: str, keys: Keys, cause: str) -> str:
    return ": ".join(filter(None, [place, dotted(keys), cause]))


def dotted(keys: Keys) -> str:
    return ".".join(map(str, keys))


def _as_written(location: Keys, values: Any, missing: bool) -> Keys:
    """The location without the names that pydantic adds for the branches of a union."""
    keys = []
    for key in location:
        in_mapping = isinstance(values, dict) and key in values
        in_list = isinstance(values, list) and isinstance(key, int)
        if in_mapping or in_list:
            keys.append(key)
            values = values[key]
    if missing:
        keys.append(location[-1])
    return tuple(keys)


def _cause(finding: dict[str, Any], model: type[BaseModel], keys: Keys) -> str:
    kind = finding["type"]
    given = finding["input"]
    if kind == "extra_forbidden":
        return prose(f"unknown key. {suggest(str(keys[-1]), _fields(model, keys[:-1]))}")
    if kind == "missing":
        return MISSING
    if kind == "value_error":
        cause = str(finding["ctx"]["error"])
        return cause if cause.endswith((".", "?")) else f"{cause}."
    if kind == "literal_error":
        choices = finding["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return prose(f"cannot be {given!r}. {suggest(str(given), choices)}")
    expected = _EXPECTED.get(kind) or finding["msg"].replace("Input should", "must")
    if kind in ("too_short", "too_long"):  # these say what was given
        return f"{expected.replace(' after validation', '')}."
    shown = "empty" if given is None else f"{given!r:.60}"
    return f"{expected}, not {shown}."


def _fields(model: type[BaseModel], keys: Keys) -> list[str]:
    """The keys that may be written under these."""
    for key in keys:
        if key in model.model_fields:
            model = next(_models_in(model.model_fields[str(key)].annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)
