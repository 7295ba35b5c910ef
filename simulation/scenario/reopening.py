"""A scenario from a results folder, with the files that stayed behind found again."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.faults import Keys, dotted
from firstwords.encoders.basics.frames import FrameSource
from firstwords.encoders.basics.parcels import FROM_PYTHON
from firstwords.encoders.basics.paths import (
    existing,
)
from firstwords.encoders.basics.settings import Typed
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.migration.codebooks import migrate_saved_scenario
from firstwords.simulation.migration.files import old_places
from firstwords.simulation.scenario.document import Document
from firstwords.simulation.scenario.places import recall
from firstwords.simulation.scenario.portable import PLACES, PLUGINS, SAVED, with_values


def opened(file: Path) -> tuple[str, Document]:
    """A scenario file. If it lies in a results folder, its files are sought where they lay."""
    document = Document.read(file)
    name = ""
    for noted in (file.with_name(PLACES), old_places(file.parent)):
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            content = json.loads(noted.read_bytes())
            document.places = {
                (key.split(".")[-1], short): recall(token) for key, short, token in content["paths"]
            }
            name = str(content["name"])
    tree = in_their_places(document.tree, document)
    if file.name == SAVED:
        migrate_saved_scenario(tree, file.parent)
    return name, replace(document, tree=tree, shipped=[document.folder / PLUGINS])


def in_their_places(tree: Any, document: Document) -> Any:
    """With the whole path of each file that stayed behind, if it is still there."""

    def found(keys: Keys, value: str) -> str:
        path = document.places.get((str(keys[-1]).split(".")[-1], value))
        return str(path) if path and path.exists() else value

    return with_values(tree, found)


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
    if path.name != name and (path / name).is_file():
        path /= name  # the folder was given, and this is its manifest
    return document.changing({"corpus.path": Typed(path)}, "--corpus")
