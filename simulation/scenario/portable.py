"""A scenario as a results folder keeps it, so that its study can be run again anywhere.

No file is copied. What a reader took from one is written afresh. Any other file stays where it
lies: the scenario keeps only its name, and this machine notes where that is, outside the folder.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import yaml

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.excerpts import Excerpts, afresh
from firstwords.encoders.basics.faults import Keys, dotted
from firstwords.encoders.basics.frames import FrameSource
from firstwords.encoders.basics.parcels import FROM_PYTHON
from firstwords.encoders.basics.paths import (
    anonymous,
    existing,
    has_outer_folders,
    is_absolute,
    paths_in,
    short_names,
    shortened,
)
from firstwords.encoders.basics.settings import Typed
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.migration.files import old_places
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.places import recall, remember
from firstwords.simulation.scenario.plugins import as_kept
from firstwords.simulation.scenario.sweep import named_levels

SAVED, FITTED, PLUGINS, INPUTS = "scenario.yaml", "fitted.yaml", "plugins", "inputs"
_PLACES = "places.json"
_PROSE = ("description", "tuned")
_HEADING = "# What was run. To run it again: firstwords run THIS_FOLDER --out NEW_FOLDER\n"


class _AsText(yaml.SafeDumper):
    """A scenario's values are read as text, so only what would read as null needs quotes."""

    yaml_implicit_resolvers: ClassVar[dict] = {  # type: ignore[misc]
        first: [rule for rule in rules if rule[0].endswith(":null")]
        for first, rules in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }


def as_yaml(tree: Any, heading: str = "") -> bytes:
    plain = _with_values(tree, lambda _, text: text)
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
        tree, sweep = dict(document.tree), dict(document.tree.get("sweep") or {})
        for key, levels in sweep.items():
            # A swept path is also its level's name, which must stay when the path changes.
            if _with_values(levels, self._moved, (key,)) != _with_values(levels, lambda _, x: x):
                tree["sweep"] = sweep = sweep | {key: named_levels(key, levels)}
        self.tree = shortened(_with_values(tree, self._moved), self._short)
        noted = {"name": name, "paths": [[*given, x] for given, x in self._places.items()]}
        self.files |= {SAVED: as_yaml(self.tree, _HEADING), _PLACES: json.dumps(noted).encode()}

    def shortened(self, data: Any) -> Any:
        """The data without the folders of any path."""
        return anonymous(shortened(data, self._short))

    def kept(self, options: dict[str, Any]) -> dict[str, Any]:
        """Validated options, with each file by the name that it has in the folder."""
        return _with_values(options, self._moved)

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


def opened(file: Path) -> tuple[str, Document]:
    """A scenario file. If it lies in a results folder, its files are sought where they lay."""
    document = Document.read(file)
    name = ""
    for noted in (file.with_name(_PLACES), old_places(file.parent)):
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            content = json.loads(noted.read_bytes())
            document.places = {
                (key.split(".")[-1], short): recall(token) for key, short, token in content["paths"]
            }
            name = str(content["name"])
    tree = in_their_places(document.tree, document)
    return name, replace(document, tree=tree, shipped=[document.folder / PLUGINS])


def in_their_places(tree: Any, document: Document) -> Any:
    """With the whole path of each file that stayed behind, if it is still there."""

    def found(keys: Keys, value: str) -> str:
        path = document.places.get((str(keys[-1]).split(".")[-1], value))
        return str(path) if path and path.exists() else value

    return _with_values(tree, found)


def refuse_lost_files(tree: Any, document: Document, keys: Keys = ()) -> None:
    """Of a scenario from a results folder, once the user has had a say."""
    refuse(
        f"{document.folder} was made with files that are never copied with results. Put them in "
        "that folder, or say where they are:",
        list(_lost(tree, document, keys)),
    )


def _lost(tree: Any, document: Document, start: Keys) -> Iterator[str]:
    for keys, value in _texts(tree, start):
        option = next(key for key in reversed(keys) if isinstance(key, str)).split(".")[-1]
        stayed = (option, value) in document.places and keys != ("corpus", "path")
        if stayed and not (existing(value, document.folder) or existing(value)):
            yield prose(f"--set {dotted(keys)}=PATH for {value}")


def refuse_lost_objects(document: Document) -> None:
    """A run without them would be another study, under the same name."""
    refuse(
        f"{document.name} was given objects in Python, which are never saved with results. Run it "
        "from there, or give these again as `overrides` of load_scenario:",
        [dotted(keys) for keys, text in _texts(document.tree) if text.startswith(FROM_PYTHON)],
    )


def _texts(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, str]]:
    """Each piece of text that was read from a file, with its keys."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*keys, key))
    elif isinstance(value, str) and not isinstance(value, Typed):
        yield keys, value


def reopened(folder: Path) -> tuple[str, Document]:
    """A results folder's scenario and its name."""
    if not (folder / SAVED).is_file():
        raise InputError(
            f"{folder} has no {SAVED}: it is unfinished, in format 1, or no results folder. "
            "Run the scenario file that made it."
        )
    name, document = opened(folder / SAVED)
    return name or folder.resolve().name, replace(document, repeats=folder)


def with_corpus_found(document: Document, corpus: str | FrameSource | None) -> Document:
    """A reopened scenario with its corpus where the user says. Its other keys stay as they were."""
    written = document.tree.get("corpus")
    if not isinstance(written, dict) or "path" not in written:
        if corpus is not None:
            raise InputError(
                f"{document.repeats} names no one corpus file, so --corpus cannot say where that "
                f"is. To run its study on your corpus, name {document.name} in place of the folder."
            )
        return document
    name = Path(written["path"]).name
    if corpus is None:
        if not (document.folder / written["path"]).exists():
            raise InputError(
                f"{document.repeats} was run on {name}, and a corpus is never copied with its "
                "results. Say where it is with --corpus."
            )
        return document
    if isinstance(corpus, FrameSource):
        return document.changing({"corpus.path": corpus}, "--corpus")
    path = Path(corpus).expanduser()
    path = path / name if path.name != name and (path / name).is_file() else path  # its manifest
    return document.changing({"corpus.path": Typed(path)}, "--corpus")


def _with_values(value: Any, change: Callable[[Keys, str], str], keys: Keys = ()) -> Any:
    if isinstance(value, dict):
        return {str(key): _with_values(x, change, (*keys, key)) for key, x in value.items()}
    if isinstance(value, list | tuple):
        return [_with_values(x, change, keys) for x in value]
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return None if value is None else change(keys, text)
