"""A scenario as a results folder keeps it, so that its study can be run again anywhere.

No file is copied. What a reader took from one is written afresh. Any other file stays where it
lies: the scenario keeps only its name, and this machine notes where that is, outside the folder.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

import yaml

from firstwords.encoders.basics.excerpts import Excerpts, afresh
from firstwords.encoders.basics.faults import Keys
from firstwords.encoders.basics.paths import (
    anonymous,
    existing,
    has_outer_folders,
    is_absolute,
    paths_in,
    short_names,
    shortened,
)
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.places import remember
from firstwords.simulation.scenario.plugins import as_kept
from firstwords.simulation.scenario.sweep import named_levels

SAVED = "scenario.yaml"
FITTED = "fitted.yaml"
PLUGINS = "plugins"
INPUTS = "inputs"
PLACES = "places.json"
_PROSE = ("description", "tuned")
_HEADING = "# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER\n"


class _AsText(yaml.SafeDumper):
    """A scenario's values are read as text, so only what would read as null needs quotes."""

    yaml_implicit_resolvers: ClassVar[dict] = {  # type: ignore[misc]
        first: [rule for rule in rules if rule[0].endswith(":null")]
        for first, rules in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }


def as_yaml(tree: Any, heading: str = "") -> bytes:
    plain = _as_text(tree)
    layout: Any = {"sort_keys": False, "allow_unicode": True, "default_flow_style": None}
    return (heading + yaml.dump(plain, Dumper=_AsText, **layout)).encode()


class Portable:
    """`files` are what to keep, by their names in the folder. `tree` is the scenario among them.

    Unless it is `saved`, this machine notes nothing of where its files lie.
    """

    def __init__(
        self, name: str, document: Document, tables: Excerpts | None = None, saved: bool = True
    ) -> None:
        self.document = document
        self._saved = saved
        self.files = {
            f"{PLUGINS}/{path}": as_kept(path, source) for path, source in document.plugins.items()
        }
        self._tables = tables or {}
        self._taken: dict[str, Path] = {}
        self._places: dict[tuple[str, str], str] = {}
        self._short = _short_names(document)
        self.tree = shortened(with_values(self._with_levels_named(), self._moved), self._short)
        paths = [[option, short, token] for (option, short), token in self._places.items()]
        self.files[SAVED] = as_yaml(self.tree, _HEADING)
        self.files[PLACES] = json.dumps({"name": name, "paths": paths}).encode()

    def _with_levels_named(self) -> dict[str, Any]:
        """A swept path is also its level's name, which must stay when the path changes."""
        tree = dict(self.document.tree)
        for key, levels in (tree.get("sweep") or {}).items():
            if with_values(levels, self._moved, (key,)) != _as_text(levels):
                tree["sweep"] = tree["sweep"] | {key: named_levels(key, levels)}
        return tree

    def shortened(self, data: Any) -> Any:
        """The data without the folders of any path."""
        return anonymous(shortened(data, self._short))

    def kept(self, options: dict[str, Any]) -> dict[str, Any]:
        """Validated options, with each file by the name that it has in the folder."""
        return with_values(options, self._moved)

    def _moved(self, keys: Keys, value: str) -> str:
        """What the folder's scenario has in place of this value."""
        names = [name for key in keys for name in str(key).split(".")]
        path = self._named(names, value)
        if path is None:
            is_free_text = names[-1] in _PROSE or self._is_a_plugins(names, value)
            return anonymous(shortened(value, self._short)) if is_free_text else value
        content = self._excerpt(names, value, path)
        folder = "" if content is None else f"{INPUTS}/"
        short = folder + path.name
        count = 1
        while self._taken.setdefault(short, path) != path:
            count += 1
            short = f"{folder}{count}/{path.name}"
        if content is None:
            self._places[names[-1], short] = remember(path) if self._saved else ""
        else:
            self.files[short] = content
        return short

    def _named(self, names: list[str], value: str) -> Path | None:
        """The file or folder that a value names, if it does."""
        paths = self.document.paths
        path = next((paths[name, value] for name in names if (name, value) in paths), None)
        if path is None and is_absolute(value):
            path = Path(value)
        return path if path and path.name and existing(str(path)) else None

    def _is_a_plugins(self, names: list[str], value: str) -> bool:
        return any((name, value) in self.document.read_by_plugins for name in names)

    def _excerpt(self, names: list[str], value: str, path: Path) -> bytes | None:
        """Only our own readers are known to have said all that they need of a file."""
        document = self.document
        if self._is_a_plugins(names, value):
            return None
        if names[-1] in ("fitted", "published") and path in document.excerpts:
            tree = document.excerpts[path]
            tree = self.kept(tree) if names[-1] == "fitted" else tree
            return yaml.safe_dump(self.shortened(tree), sort_keys=False).encode()
        if {"corpus", "encoder"} & set(names[:-1]):
            return None
        return afresh(self._tables.get(path, {}))


def _short_names(document: Document) -> dict[str, str]:
    """Of every path in a scenario. `../a.csv` and the whole path of that file have one name."""
    named = [(given, str(path)) for (_, given), path in document.paths.items()]
    whole = {
        given: path
        for given, path in named
        if has_outer_folders(given) and given != path and Path(given).name == Path(path).name
    }
    short = short_names(path for path in paths_in([named, document.tree]) if path not in whole)
    return short | {given: short[path] for given, path in whole.items()}


def with_values(value: Any, change: Callable[[Keys, str], str], keys: Keys = ()) -> Any:
    """The tree with each value as text, which `change` is given with its keys."""
    if isinstance(value, dict):
        return {str(key): with_values(item, change, (*keys, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [with_values(item, change, keys) for item in value]
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return None if value is None else change(keys, text)


def _as_text(tree: Any) -> Any:
    return with_values(tree, lambda keys, text: text)
