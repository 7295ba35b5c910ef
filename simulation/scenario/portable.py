"""A scenario as a results folder keeps it, so that its study can be run again anywhere.

Small files that it names are copied, and so is the source of any plug-in. A corpus or a recording
never is. The scenario keeps only its name, and this machine notes where it lay, outside the folder.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import platformdirs
import yaml

from firstwords.encoders import audio
from firstwords.encoders.basics.cache import atomically, cache_folder
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.paths import is_absolute, paths_in, short_names, shortened
from firstwords.encoders.basics.settings import Typed
from firstwords.encoders.basics.tables import TABLES, headers
from firstwords.simulation.scenario.document import Document, Keys
from firstwords.simulation.scenario.sweep import named_levels

SAVED, FITTED, PLUGINS, INPUTS = "scenario.yaml", "fitted.yaml", "plugins", "inputs"
_PLACES = "places.json"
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
    """`files` are what to keep, by their names in the folder. `tree` is the scenario among them."""

    def __init__(self, name: str, document: Document) -> None:
        self.document = document
        self.files = {f"{PLUGINS}/{path}": source for path, source in document.plugins.items()}
        self._taken: dict[str, Path] = {}
        self._places: dict[tuple[str, str], str] = {}
        paths = [text for (_, given), x in document.paths.items() for text in (given, str(x))]
        self._short = short_names(paths_in([paths, document.tree]))
        tree, sweep = dict(document.tree), dict(document.tree.get("sweep") or {})
        for key, levels in sweep.items():
            # A swept path is also its level's name, which must stay when the path changes.
            if _with_values(levels, self._moved, (key,)) != _with_values(levels, lambda _, x: x):
                tree["sweep"] = sweep = sweep | {key: named_levels(key, levels)}
        self.tree = self.shortened(_with_values(tree, self._moved))
        noted = {"name": name, "paths": [[*given, x] for given, x in self._places.items()]}
        self.files |= {SAVED: as_yaml(self.tree, _HEADING), _PLACES: json.dumps(noted).encode()}

    def shortened(self, data: Any) -> Any:
        """The data without the folders of any path that the scenario names."""
        return shortened(data, self._short)

    def kept(self, options: dict[str, Any]) -> dict[str, Any]:
        """Validated options, with each file by the name that it has in the folder."""
        names = {str(path): short for short, path in self._taken.items()}
        return _with_values(options, lambda _, value: names.get(value, value))

    def _moved(self, keys: Keys, value: str) -> str:
        names, paths = [name for key in keys for name in str(key).split(".")], self.document.paths
        path = next((paths[x, value] for x in names if (x, value) in paths), None)
        if path is None and is_absolute(value) and Path(value).exists():  # a plug-in's text option
            self._places[names[-1], self._short[value]] = _remember(Path(value))
        if path is None or not path.exists():
            return value
        copied = path.is_file() and not ({"corpus", "encoder"} & set(names) or _is_recorded(path))
        folder, count = f"{INPUTS}/" if copied else "", 1
        short = folder + path.name
        while self._taken.setdefault(short, path) != path:
            short = f"{folder}{(count := count + 1)}/{path.name}"
        if copied:
            kept = self.document.excerpts.get(path) or {path.name: path.read_bytes()}
            self.files |= {short.removesuffix(path.name) + name: x for name, x in kept.items()}
        else:
            self._places[names[-1], short] = _remember(path)
        return short


def _is_recorded(path: Path) -> bool:
    """Recordings stay where they are, and a copy of a table of them would not find them."""
    if path.suffix.lower() in (*TABLES, ".txt"):
        with suppress(InputError):
            return any("file" in names for names in headers(path))
    return path.suffix.lower() in audio.SUFFIXES


def _shelves() -> list[Path]:
    """The cache may be cleared, and a home may be read-only, so both keep a note."""
    return [platformdirs.user_state_path("firstwords") / "places", cache_folder() / "places"]


def _remember(path: Path) -> str:
    token = digest(str(path))
    for shelf in _shelves():
        with suppress(OSError):
            shelf.mkdir(parents=True, exist_ok=True)
            with atomically(shelf / token) as draft:
                draft.write_bytes(os.fsencode(path))
    return token


def _recall(token: str) -> Path:
    notes = [x / token for x in _shelves() if token.isalnum() and (x / token).is_file()]
    return Path(os.fsdecode(notes[0].read_bytes()) if notes else token)  # 0.2.0 wrote the path


def opened(file: Path) -> tuple[str, Document]:
    """A scenario file. If it lies in a results folder, its corpus is sought where that lay."""
    document, name, places = Document.read(file), "", {}
    for noted in (file.with_name(_PLACES), file.with_name(f".{_PLACES}")):
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            content = json.loads(noted.read_bytes())
            places = {(key.split(".")[-1], x): _recall(token) for key, x, token in content["paths"]}
            name = str(content["name"])

    def found(keys: Keys, value: str) -> str:
        path = places.get((str(keys[-1]).split(".")[-1], value))
        return str(path) if path and path.exists() else value

    tree = _with_values(document.tree, found)
    return name, replace(document, tree=tree, shipped=[document.folder / PLUGINS])


def reopened(folder: Path) -> tuple[str, Document]:
    """A results folder's scenario and its name."""
    if not (folder / SAVED).is_file():
        raise InputError(
            f"{folder} has no {SAVED}: it is unfinished, in format 1, or no results folder. "
            "Run the scenario file that made it."
        )
    name, document = opened(folder / SAVED)
    return name or folder.resolve().name, replace(document, repeats=folder)


def with_corpus_found(document: Document, corpus: str | Path | None) -> Document:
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
