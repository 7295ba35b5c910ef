"""From objects to the keys that a scenario file would have, so that both get the same checks."""

import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from firstwords.agents.ears.hearing import ear_of
from firstwords.agents.ears.word_finder import WordFinder
from firstwords.agents.memory import Memory
from firstwords.encoders.basics.configurable import Configurable, is_ours
from firstwords.encoders.basics.frames import FrameSource
from firstwords.encoders.basics.parameters import argument_for_scenario
from firstwords.encoders.basics.parcels import Parcel
from firstwords.encoders.basics.settings import Settings, Typed
from firstwords.simulation.scenario.components import TRAINED, kind_name
from firstwords.simulation.scenario.document import Document

_LISTS = (list, tuple, range, np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)


def as_written(changes: Mapping[str, Any], document: Document) -> dict[str, Any]:
    """Values from Python, by their dotted keys, as the document's tree must hold them."""
    written = {str(key): _written(value, document) for key, value in changes.items()}
    if isinstance(written.get("corpus"), str | FrameSource):
        written["corpus"] = {"path": written["corpus"]}
    return written


def _written(value: Any, document: Document) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | Parcel):
        return value
    if isinstance(value, str | os.PathLike):
        return Typed(os.fspath(value))
    if isinstance(value, Configurable):
        return _component(value, document)
    if isinstance(value, Mapping):
        return _mapping(value, document)
    if isinstance(value, Settings):
        return _mapping(_with_kind(value), document)
    if isinstance(value, _LISTS):
        return [_written(item, document) for item in value]
    if isinstance(value, set | frozenset):
        return _written(sorted(value, key=str), document)
    if isinstance(value, pd.DataFrame | FrameSource):
        return _frame(value, document)
    if isinstance(value, type) and issubclass(value, Configurable):
        return {"kind": _kind(value, document)}
    if hasattr(value, "scenario_keys"):  # a Learner, whose class is slow to import
        return _mapping(value.scenario_keys(), document)
    document.is_live = True
    return Parcel(value, getattr(value, "__name__", type(value).__name__))


def _with_kind(settings: Settings) -> dict[str, Any]:
    """A front end is known by its `kind`, which is seldom typed."""
    kind = getattr(settings, "kind", None) if "kind" in type(settings).model_fields else None
    return ({"kind": kind} if kind else {}) | settings.given()


def _mapping(mapping: Mapping, document: Document) -> dict[Any, Any]:
    """An object may stand as the `kind`, with further keys beside it."""
    written = {
        key.item() if isinstance(key, np.generic) else key: _written(value, document)
        for key, value in mapping.items()
    }
    if isinstance(mapping.get("kind"), Configurable | type):
        return written.pop("kind") | written
    return written


def _component(component: Configurable, document: Document) -> dict[str, Any]:
    document.is_live = True
    kind = type(component)
    own = kind.parameters().own.keys() - kind.declared_options().model_fields.keys()
    written: dict[str, Any] = {"kind": _kind(kind, document)}
    for name, value in component.options.given().items():
        if name in own:
            written[name] = argument_for_scenario(value, kind.parameters().own[name])
        else:
            written[name] = _written(value, document)
    if not isinstance(component, Memory):
        component.refuse_if_changed()
        return written
    if isinstance(ear := ear_of(component), WordFinder):
        written["words_from"] = _component(ear.segmenter, document)
    if not component.is_as_made():
        # A test fills the caches of our memories, and changes nothing that they have learned.
        learned = (component.seed, component.state_digest()) if is_ours(kind) else None
        written[TRAINED] = Parcel(component, kind.__name__, learned)
    return written


def _kind(kind: type, document: Document) -> str:
    """What the scenario calls a class. The document keeps a user's own under that name."""
    if name := kind_name(kind):
        return name
    document.is_live = True
    first = _importable_name(kind) or f"__main__:{kind.__name__}"
    name = first
    count = 1
    while name in document.classes and document.classes[name].content is not kind:
        count += 1
        name = f"{first}-{count}"
    if name not in document.classes:
        document.classes[name] = Parcel(kind, kind.__name__)
    return name


def _importable_name(kind: type) -> str | None:
    """By which a scenario file could name it."""
    name = f"{kind.__module__}:{kind.__qualname__}"
    has_file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    with suppress(ValueError, AttributeError):
        if has_file and resolve_name(name) is kind:
            return name
    return None


def _frame(frame: pd.DataFrame | FrameSource, document: Document) -> FrameSource:
    """Each of a scenario's frames has a name of its own."""
    document.is_live = True
    table = frame.frame if isinstance(frame, FrameSource) else frame
    number = f" {len(document.frames) + 1}" if document.frames else ""
    return document.frames.setdefault(id(table), FrameSource(table, f"data frame{number}"))
