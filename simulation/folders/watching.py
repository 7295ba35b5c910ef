"""The content of the files that options name, so that no result outlives a change to one.

Any text in an option of a user's class counts as a path if it names a file or folder, from the
working folder, the scenario's or the class's. So do defaults, and text inside lists and mappings.
In a folder, hidden files and results folders do not count.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from firstwords.encoders.basics.cache import checksum
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.paths import existing
from firstwords.simulation.folders.ledger import LEDGER
from firstwords.simulation.scenario.components import Component
from firstwords.simulation.scenario.document import Document

MOST_FILES = 100_000  # in one folder


class Watched:
    """Each file is read once, so make a new one for each command."""

    def __init__(self, document: Document) -> None:
        self._folder = document.folder
        self._scenario = document.folder / Path(document.name).name
        self._digests: dict[Path, str] = {}

    def identity(self, component: Component) -> str:
        """Changes with its options, its source and whatever it may read."""
        return digest(component.identity, self.contents(component))

    def contents(self, component: Component) -> list[str]:
        return [self._digest(path) for path in self._read_by(component)]

    def _read_by(self, component: Component) -> Iterator[Path]:
        """A plug-in may open whatever its text options name. Our own files have a `Path`."""
        outputs = getattr(component.options, "outputs", ())
        # Whatever our readers and encoders take from a file shows in what they give.
        ours_count = component.family not in ("corpus", "encoder")
        for name, option in component.options.model_dump().items():
            for value in () if name in outputs else _leaves(option):
                if name in component.own_options and (found := self._meant(value, component)):
                    yield from found
                elif isinstance(value, Path) and (ours_count or name in component.own_options):
                    yield value

    def by_name(self) -> dict[str, str]:
        """The digests so far, for a record. Files of one name count together."""
        named: dict[str, list[str]] = {}
        for path, content in self._digests.items():
            named.setdefault(path.name, []).append(content)
        return {name: digest(sorted(contents)) for name, contents in named.items()}

    def _meant(self, value: Any, component: Component) -> list[Path]:
        """It may start from the working folder, the scenario's or its own."""
        if not isinstance(value, str | Path) or not str(value).strip("/\\ "):
            return []
        file = getattr(sys.modules.get(component.cls.__module__), "__file__", None)
        starts = Path.cwd(), self._folder, Path(file or "").parent
        found = (existing(str(value), start) for start in starts)
        return list(dict.fromkeys(path.resolve() for path in found if path))

    def _digest(self, path: Path) -> str:
        if path not in self._digests:
            files = self._files_under(path) if path.is_dir() else [path]
            contents = [(str(file.relative_to(path)), _content(file)) for file in files]
            self._digests[path] = digest(contents if path.exists() else path)
        return self._digests[path]

    def _files_under(self, folder: Path) -> list[Path]:
        """But for results, hidden files and the scenario, which change for reasons of their own."""
        found: list[Path] = []
        for place, folders, files in os.walk(folder, followlinks=True):
            if LEDGER in files and Path(place) != folder:
                folders.clear()
                continue
            folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
            found += (Path(place, name) for name in files if not name.startswith("."))
            if len(found) > MOST_FILES:
                raise InputError(
                    f"An option of a plug-in names {folder}, which has over {MOST_FILES:,} files: "
                    "too many to watch for changes. Name the part that it reads."
                )
        return sorted(set(found) - {self._scenario})


def _content(file: Path) -> str:
    with suppress(OSError):  # what we cannot read, a plug-in cannot either
        if file.is_file():
            return checksum(file)
    return ""


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield value
