"""A scenario as it is written: nested keys, the line of each, and changes made from outside."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.faults import Keys
from firstwords.encoders.basics.frames import FrameSource
from firstwords.encoders.basics.parcels import Parcel
from firstwords.simulation.scenario.parsing import NULLS, parsed, parsed_text


@dataclass
class Document:
    name: str
    folder: Path
    tree: dict[str, Any]
    lines: dict[Keys, int] = field(default_factory=dict)
    changed: dict[Keys, str] = field(default_factory=dict)  # by --set, or by a sweep
    # What validation has come across, shared by every changed copy. An option goes by its last
    # key and its written value.
    paths: dict[tuple[str, str], Path] = field(default_factory=dict)  # the file that each names
    read_by_plugins: set[tuple[str, str]] = field(default_factory=set)  # some of those options
    excerpts: dict[Path, Any] = field(default_factory=dict)  # what was taken from a YAML file
    plugins: dict[str, bytes] = field(default_factory=dict)  # source, by its path as imported
    shipped: list[Path] = field(default_factory=list)  # folders of code that came with results
    # In a results folder: where each file that stayed behind lay.
    places: dict[tuple[str, str], Path] = field(default_factory=dict)
    repeats: Path | None = None  # the results folder that it came from
    trusted: bool = False  # whether shipped code may be run
    # What it was given from Python, which may have changed by the time that it is run.
    is_live: bool = False
    classes: dict[str, Parcel] = field(default_factory=dict)  # users' own, by their kinds
    frames: dict[int, FrameSource] = field(default_factory=dict)  # by the id of each frame

    @classmethod
    def read(cls, path: Path) -> "Document":
        lines: dict[Keys, int] = {}
        tree = parsed(path, lines)
        if not isinstance(tree, dict):
            raise InputError(f"{path}: a scenario has keys such as `corpus:` and `learners:`.")
        return cls(str(path), path.resolve().parent, tree, lines)

    def place(self, keys: Keys) -> str:
        """Where these keys were written, for a message."""
        for depth in range(len(keys), 0, -1):
            if keys[:depth] in self.changed:
                return f"{self.name}, {self.changed[keys[:depth]]}"
            if keys[:depth] in self.lines:
                return f"{self.name}, line {self.lines[keys[:depth]]}"
        return self.name

    def changing(self, changes: Mapping[str, Any], by: str) -> "Document":
        """A copy with the values at these dotted keys replaced."""
        new = replace(self, tree=copy.deepcopy(self.tree), changed=dict(self.changed))
        for dotted, value in changes.items():
            place = f"{by} {dotted}"
            new.changed[_assign(new.tree, dotted, value, place)] = place
        return new


def assignments(texts: list[str], flag: str = "--set") -> dict[str, Any]:
    """Read `KEY=VALUE` arguments, whose values are YAML."""
    changes: dict[str, Any] = {}
    for text in texts:
        key, equals, value = text.partition("=")
        key = key.strip()
        if not equals or not key:
            raise InputError(f"{flag} {text}: write it as KEY=VALUE, as in {flag} replicates=3.")
        if value.strip() in NULLS:
            changes[key] = None
        elif key.endswith(".pattern"):
            # A pattern starts with a brace, which YAML would take for a mapping.
            changes[key] = value.strip("'\" ")
        else:
            changes[key] = parsed_text(value, f"{flag} {key}", {})
    return changes


def _assign(tree: dict[str, Any], dotted: str, value: Any, place: str) -> Keys:
    """Put the value in the tree, and give its keys there. None removes a key."""
    parts = _parts_of(dotted, tree)
    _refuse_unknown_name(parts, tree, place)
    node: Any = tree
    keys: list[str | int] = []
    for depth, part in enumerate(parts):
        parent = parts[depth - 1]
        key: str | int = part
        if isinstance(node, list):
            key = _entry(node, part, f"{place}: {parent}")
        elif not isinstance(node, dict):
            raise InputError(f"{place}: '{parent}' is a value, and has no keys.")
        keys.append(key)
        if depth < len(parts) - 1:
            if isinstance(node, dict) and node.get(key) is None:
                node[key] = {}
            node = node[key]
        elif value is None and isinstance(node, dict):
            node.pop(key, None)
        else:
            node[key] = copy.deepcopy(value)
    return tuple(keys)


def _parts_of(dotted: str, tree: dict[str, Any]) -> list[str]:
    """The entries of `sweep` and `vary` have dots in their names."""
    section, *rest = dotted.split(".")
    if section not in ("sweep", "vary") or len(rest) < 2:
        return [section, *rest]
    entry = ".".join(rest[:-1])
    if section == "vary" and entry in (tree.get("vary") or ()):
        return [section, entry, rest[-1]]
    return [section, ".".join(rest)]


def _refuse_unknown_name(parts: list[str], tree: dict[str, Any], place: str) -> None:
    """Only a `kind` or an `order` makes a new learner or schedule. Anything else is a slip."""
    if len(parts) < 3 or parts[0] not in ("learners", "schedules") or parts[2] in ("kind", "order"):
        return
    section, name = parts[:2]
    named = tree.get(section) or {}
    if isinstance(named, dict) and name not in named:
        raise InputError(f"{place}: there is no '{name}' in {section}. {suggest(name, named)}")


def _entry(entries: list[Any], wanted: str, place: str) -> int:
    """The number of a list's entry, which goes by its name, its kind or that number."""
    names = [
        str(entry.get("name") or entry.get("kind")) if isinstance(entry, dict) else ""
        for entry in entries
    ]
    is_number = wanted.isdecimal() and int(wanted) < len(entries)
    if names.count(wanted) != 1 and not is_number:
        hint = suggest(wanted, [*filter(None, names), *map(str, range(len(entries)))])
        raise InputError(f"{place} has no one entry '{wanted}'. {hint}")
    return names.index(wanted) if wanted in names else int(wanted)
