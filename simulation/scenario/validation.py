"""From pydantic's findings to messages that name the file, the line, the key and the cause."""

from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.simulation.scenario.document import Document, Keys

Model = TypeVar("Model", bound=BaseModel)
_EXPECTED = {
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "int_from_float": "must be a whole number",
    "float_parsing": "must be a number, with a decimal point",
    "float_type": "must be a number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "string_type": "must be text (in quotes, if it has braces)",
    "path_type": "must be a path",
    "list_type": "must be a list, as in [a, b]",
    "dict_type": "must have names with their values, as in {name: value}",
    "model_type": "must have keys, as in {key: value}",
}


def validate(model: type[Model], values: Any, document: Document, keys: Keys = ()) -> Model:
    context = {"folder": document.folder, "paths": document.paths, "excerpts": document.excerpts}
    try:
        return model.model_validate(values, context=context)
    except ValidationError as error:
        found = error.errors()
    # A misspelt key also goes missing, and the misspelling is the cause.
    found = [x for x in found if x["type"] == "extra_forbidden"] or found
    faults: dict[Keys, str] = {}
    for fault in found:
        inner = _written(fault["loc"], values, fault["type"] == "missing")
        at = (*keys, *inner)
        key = ".".join(map(str, at))
        cause = _cause(dict(fault), model, inner, key)
        faults.setdefault(at, f"{document.place(at)}: {key + ': ' if key else ''}{cause}")
    # A bad entry also makes its parent fail the other branch of a union.
    parents = {at[:depth] for at in faults for depth in range(len(at))}
    raise InputError("\n".join(text for at, text in faults.items() if at not in parents))


def _written(location: Keys, values: Any, missing: bool) -> Keys:
    """The location without the names that pydantic adds for the branches of a union."""
    keys = []
    for key in location:
        if (isinstance(values, dict) and key in values) or (
            isinstance(values, list) and isinstance(key, int)
        ):
            keys.append(key)
            values = values[key]  # type: ignore[index]
    return (*keys, location[-1]) if missing else tuple(keys)


def _cause(fault: dict[str, Any], model: type[BaseModel], keys: Keys, dotted: str) -> str:
    kind, given = fault["type"], fault["input"]
    if kind == "extra_forbidden":
        return f"unknown key. {suggest(str(keys[-1]), _fields(model, keys[:-1]))}"
    if kind == "missing":
        return "is missing." + (" Give it with --corpus PATH." if dotted == "corpus.path" else "")
    if kind == "value_error":
        return f"{fault['ctx']['error']}."
    if kind == "literal_error":
        choices = fault["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return f"cannot be {given!r}. {suggest(str(given), choices)}"
    expected = _EXPECTED.get(kind) or fault["msg"].replace("Input should", "must")
    shown = "empty" if given is None else f"{given!r:.60}"
    if kind in ("too_short", "too_long"):  # these say what was given
        return f"{expected.replace(' after validation', '')}."
    return f"{expected}, not {shown}."


def _fields(model: type[BaseModel], keys: Keys) -> list[str]:
    for key in keys:
        if key in model.model_fields:
            model = next(_models_in(model.model_fields[str(key)].annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for inner in get_args(annotation):
        yield from _models_in(inner)
