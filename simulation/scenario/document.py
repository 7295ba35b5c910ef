"""A scenario as it is written: nested keys, the line of each, and changes made from outside.

Every value is read as text and typed by its option, so `no` and `007` can be keywords.
"""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from firstwords.encoders.basics.errors import InputError, suggest
from firstwords.encoders.basics.faults import Keys
from firstwords.encoders.basics.frames import FrameSource
from firstwords.encoders.basics.names import tidy
from firstwords.encoders.basics.parcels import Parcel
from firstwords.encoders.basics.tables import read_text
from firstwords.encoders.basics.wording import prose

_MOST_BYTES = 10**6
_MOST_VALUES = 200_000  # aliases can make a small file huge
_NULLS = ("", "~", "null", "Null", "NULL")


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
            new.changed[_assign(new.tree, dotted, value, f"{by} {dotted}")] = f"{by} {dotted}"
        return new


def parsed(path: Path, lines: dict[Keys, int]) -> Any:
    """A YAML file that is within the limits, with every value as text."""
    return _parse(read_text(path, most_bytes=_MOST_BYTES), str(path), lines)


def assignments(texts: list[str], flag: str = "--set") -> dict[str, Any]:
    """Read `KEY=VALUE` arguments, whose values are YAML."""
    changes = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{flag} {text}: write it as KEY=VALUE, as in {flag} replicates=3.")
        if key.strip().endswith(".pattern") or value.strip() in _NULLS:
            # A pattern starts with a brace, which YAML would take for a mapping.
            changes[key.strip()] = None if value.strip() in _NULLS else value.strip("'\" ")
        else:
            changes[key.strip()] = _parse(value, f"{flag} {key}", {})
    return changes


def _assign(tree: dict[str, Any], dotted: str, value: Any, place: str) -> Keys:
    parts = dotted.split(".")
    if parts[0] in ("sweep", "vary") and len(parts) > 2:  # their entries have dots in their names
        inner = parts[0] == "vary" and ".".join(parts[1:-1]) in (tree.get("vary") or ())
        parts = (
            [parts[0], ".".join(parts[1:-1]), parts[-1]]
            if inner
            else [parts[0], ".".join(parts[1:])]
        )
    node: Any = tree
    keys: list[str | int] = []
    for depth, part in enumerate(parts, 1):
        key: str | int = part
        if isinstance(node, list):
            names = [
                str(x.get("name") or x.get("kind")) if isinstance(x, dict) else "" for x in node
            ]
            if names.count(part) != 1 and not (part.isdecimal() and int(part) < len(node)):
                hint = suggest(part, [*filter(None, names), *map(str, range(len(node)))])
                raise InputError(f"{place}: {parts[depth - 2]} has no one entry '{part}'. {hint}")
            key = names.index(part) if part in names else int(part)
        elif not isinstance(node, dict):
            raise InputError(f"{place}: '{parts[depth - 2]}' is a value, and has no keys.")
        elif (
            depth == 2 < len(parts)
            and parts[0] in ("learners", "schedules")
            and part not in node
            and parts[2] not in ("kind", "order")
        ):
            raise InputError(f"{place}: there is no '{part}' in {parts[0]}. {suggest(part, node)}")
        keys.append(key)
        if depth < len(parts):
            if isinstance(node, dict) and node.get(key) is None:
                node[key] = {}
            node = node[key]
        elif value is None and isinstance(node, dict):
            node.pop(key, None)
        else:
            node[key] = copy.deepcopy(value)
    return tuple(keys)


def _parse(text: str, name: str, lines: dict[Keys, int]) -> Any:
    def build(node: yaml.Node, keys: Keys) -> Any:
        lines.setdefault(keys, node.start_mark.line + 1)
        built.append(None)
        if len(built) > _MOST_VALUES or len(keys) > 30:
            raise InputError(
                f"{name}: over {_MOST_VALUES:,} values, or an alias that holds itself."
            )
        if isinstance(node, yaml.SequenceNode):
            return [build(item, (*keys, i)) for i, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        own: dict[str, Any] = {}
        for key_node, item in node.value:
            line = key_node.start_mark.line + 1
            if not isinstance(key_node, yaml.ScalarNode):
                raise InputError(f"{name}, line {line}: put quotes round a value with braces.")
            key = tidy(key_node.value)
            if key in own:
                first = lines[(*keys, key)]
                raise InputError(f"{name}, line {line}: '{key}' is repeated; see line {first}.")
            lines[(*keys, key)] = line
            null = isinstance(item, yaml.ScalarNode) and not item.style and item.value in _NULLS
            own[key] = None if null else build(item, (*keys, key))
            if null and keys in (("learners",), ("schedules",)):
                own[key] = {}  # a name alone asks for all the defaults
        merged = own.pop("<<") if isinstance(own.get("<<"), dict) else {}
        return merged | own

    built: list[None] = []
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = (
            prose("indent with spaces, not tabs")
            if "'\\t'" in str(error.problem)
            else error.problem
        )
        opened = error.context_mark and f" ({error.context}, line {error.context_mark.line + 1})"
        raise InputError(
            f"{name}, line {mark.line + 1 if mark else 1}: not valid YAML: "
            f"{problem}{opened or ''}. "
            "A value that starts with { or holds ': ' needs quotes."
        ) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{name}: not valid YAML: {' '.join(str(error).split())}") from None
    return build(root, ()) if root else None
