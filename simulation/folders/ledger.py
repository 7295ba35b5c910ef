"""Which files of a results folder are ours. No other file is ever deleted or written over."""

import itertools
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from firstwords.encoders.basics.cache import DRAFTS, atomically, checksum
from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.migration.files import old_ledger
from firstwords.simulation.results.spreadsheet import write_csv

LEDGER = "firstwords-files.txt"  # not hidden, so that a copy of the folder has it too


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder against other commands that write."""
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"{folder}: another run or report is writing to this folder.") from None
    except OSError as error:
        raise InputError(f"{folder} cannot be written to: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


class Ledger:
    """The name and checksum of each file that we wrote. A file changed since is not ours."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / LEDGER
        self._entries: set[tuple[str, str]] = set()
        self._found = [file for file in (old_ledger(folder), self._path) if file.is_file()]
        for file in self._found:
            for line in file.read_text("utf-8", "replace").splitlines():
                content, _, name = line.partition("  ")
                self._entries.add((name, content))

    @property
    def exists(self) -> bool:
        return bool(self._found)

    def names(self, prefix: str = "") -> set[str]:
        """What we wrote and is still there, as paths from the folder."""
        names = {name for name, _ in self._entries if name.startswith(prefix)}
        return {name for name in names if _inside(name) and (self.folder / name).is_file()}

    def owns(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and (name, checksum(path)) in self._entries

    @contextmanager
    def writing(self, name: str, sync: bool = True) -> Iterator[Path]:
        """Give a draft, which takes this name if the block ends well."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with atomically(path, sync) as draft:
                yield draft
                self.enter(name, draft)
                self._set_aside(name)
        except OSError as error:  # a full disk names no file, and a draft's name says nothing
            raise OSError(error.errno, error.strerror or str(error), str(path)) from error

    def write(self, name: str, content: bytes, sync: bool = True) -> None:
        with self.writing(name, sync) as draft:
            draft.write_bytes(content)

    def write_table(self, name: str, frames: Iterable[pd.DataFrame]) -> None:
        with self.writing(name) as draft:
            write_csv(draft, frames)

    def take(self, name: str, file: Path) -> None:
        """Move in a file that has been entered. That needs no room on the disk."""
        self._set_aside(name)
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        file.replace(self.folder / name)

    def remove(self, names: Iterable[str]) -> None:
        """Free these names. A file that is not as we wrote it is kept under another."""
        for name in sorted(names):
            self._set_aside(name)
            (self.folder / name).unlink(missing_ok=True)

    def tidy(self) -> None:
        """Forget files that are gone, and clear away the drafts of a killed command."""
        names = self.names()
        for folder in {self.folder, *((self.folder / name).parent for name in names)}:
            for draft in folder.glob(DRAFTS):
                draft.unlink()
        self._entries = {entry for entry in self._entries if entry[0] in names}
        lines = [f"{content}  {name}\n" for name, content in sorted(self._entries)]
        with atomically(self._path) as draft:
            draft.write_text("".join(lines), "utf-8")
        old_ledger(self.folder).unlink(missing_ok=True)

    def enter(self, name: str, content: Path) -> None:
        """From now on, a file with this name and content is ours."""
        summed = checksum(content)
        if (name, summed) not in self._entries:
            self._entries.add((name, summed))
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"\n{summed}  {name}\n")  # a failed write may have left half a line

    def _set_aside(self, name: str) -> None:
        path = self.folder / name
        if path.exists() and not self.owns(name):
            others = (path.with_name(f"kept-{n}-{path.name}") for n in itertools.count(1))
            kept = path.rename(next(other for other in others if not other.exists()))
            logging.getLogger("firstwords").warning(
                "%s is not as firstwords wrote it, so it is kept as %s.", path, kept.name
            )


def _inside(name: str) -> bool:
    return not Path(name).is_absolute() and ".." not in Path(name).parts
