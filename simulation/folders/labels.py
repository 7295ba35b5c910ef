"""What a paper calls the settings of a recorded study, and those of a user's own classes."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from firstwords.agents.infants.gaze import Gaze
from firstwords.encoders.basics.describing import Label, inner_options, label_of
from firstwords.encoders.visual import VisualOptions
from firstwords.simulation.folders.record import (
    Design,
    FitRecord,
    Options,
    OwnKind,
    Record,
    RunRecord,
)
from firstwords.simulation.scenario.components import Component, built_in
from firstwords.simulation.scenario.learner import Extras
from firstwords.simulation.schedules.schedule import Role, Schedule, Stage


def plain_name(record: RunRecord, key: str) -> str:
    """If two of the study's factors have one label, each also says whose it is."""
    label = _label(record, key)
    if label is None:
        return key
    rivals = [name for name in (*record.settings, *record.scenario.vary) if name != key]
    texts = [other.text for name in rivals if (other := _label(record, name))]
    if label.text not in texts:
        return label.text
    return f"{label.text} ({_owner(key)})"


def factor_name(record: RunRecord, factor: str) -> str:
    """What a swept or drawn setting is called in a heading, on an axis or before its value.

    A name that the user gave stays as it was typed. A dotted key is never given back.
    """
    if _label(record, factor):
        return plain_name(record, factor).removeprefix("the ")
    scenario = record.scenario
    is_named_sweep = isinstance(scenario.sweep.get(factor), dict)
    is_named_draw = bool(scenario.vary.get(factor, {}).get("sets"))
    if is_named_sweep or is_named_draw or "." not in factor:
        return factor
    return f"{factor.rpartition('.')[2].replace('_', ' ')} ({_owner(factor)})"


def parameter_name(record: FitRecord, learner: str, key: str) -> str:
    """What a paper calls one of a learner's free parameters, or else its key."""
    if record.is_of_looks:
        label = label_of(Gaze, key)
    else:
        label = _of_learner(record, record.scenario.learners[learner], key.split("."))
    return label.text if label else key


def _owner(key: str) -> str:
    section, *owner, _ = key.split(".")
    return " ".join(owner) or section


def _label(record: RunRecord, key: str) -> Label | None:
    for point in record.points:  # a level may bring in a learner that the first point lacks
        try:
            if label := _label_in(record, point.scenario, key.split(".")):
                return label
        except (LookupError, ValueError):  # the key names nothing in this scenario
            continue
    return None


def _label_in(record: RunRecord, design: Design, keys: list[str]) -> Label | None:
    match keys:
        case ["visual", *inner]:
            return _of_options(VisualOptions, design.visual, inner)
        case ["corpus" | "encoder" as family, *inner]:
            return _of_component(record, family, getattr(design, family), inner)
        case ["learners", name, *inner]:
            return _of_learner(record, design.learners[name], inner)
        case ["probes", name, *inner]:
            return _of_component(record, "probes", _entry(design.probes, name), inner)
        case ["schedules", name, "stages", stage, *inner]:
            return _of_options(Stage, _entry(design.schedules[name]["stages"], stage), inner)
        case ["schedules", name, "caregiver", *inner] if inner:
            return _of_caregiver(record, design.schedules[name]["caregiver"] or {}, inner)
        case ["schedules", name, "caregivers", who, *inner]:
            return _of_caregiver(record, design.schedules[name]["caregivers"][who], inner)
        case ["schedules", name, *inner]:
            return _of_options(Schedule, design.schedules[name], inner)
    return None


def _entry(entries: list[Options], name: str) -> Options:
    """By its name or kind, or else by its place."""
    for entry in entries:
        if name in (entry.get("name"), entry.get("kind")):
            return entry
    return entries[int(name)]


def _of_learner(record: Record, options: Options, keys: list[str]) -> Label | None:
    return _of_component(record, "learners", options, keys) or _of_options(Extras, options, keys)


def _of_caregiver(record: RunRecord, role: Options, keys: list[str]) -> Label | None:
    return _of_options(Role, role, keys) or _of_component(record, "caregivers", role, keys)


def _of_component(record: Record, family: str, values: Options, keys: list[str]) -> Label | None:
    if kind := built_in(family, values["kind"]):
        return _of_options(kind.Options, values, keys)
    own = record.own_kinds.get(values["kind"])
    name, *rest = keys
    return own.label(name) if own and name in own.labels and not rest else None


def _of_options(options: type[BaseModel], values: Any, keys: list[str]) -> Label | None:
    name, *rest = keys
    if not rest:
        return label_of(options, name)
    if inner := inner_options(options, name, values.get(name) or {}):
        return _of_options(inner, values.get(name) or {}, rest)
    label = label_of(options, name)
    # One entry of a mapping, such as one language's share.
    if label and label.entry:
        return Label(label.entry.format(" ".join(rest)))
    return label and Label(f"{label.text} ({', '.join(rest)})")


def own_kinds(components: Iterable[Component]) -> dict[str, Options]:
    """For a record: each `OwnKind` among these, as data."""
    return {
        component.kind: _own_kind(component.cls).model_dump()
        for component in components
        if not built_in(component.family, component.kind)
    }


def _own_kind(kind: Any) -> OwnKind:
    own = OwnKind()
    # What one of our classes says of itself need not be true of a class that changes it.
    author = next(base for base in kind.__mro__ if "about" in vars(base))
    if isinstance(kind.about, str) and not author.__module__.startswith("firstwords."):
        own.about = " ".join(kind.about.split())
    for name in kind.Options.model_fields:
        label = label_of(kind.Options, name) or Label(name)
        own.labels[name] = label.text
        if label.unit:
            own.units[name] = label.unit
    return own
