"""The files of a text corpus, whether it is one file, a folder or a zip."""

import lzma
import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from firstwords.encoders.basics.cache import cache_folder
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.names import natural, tidy
from firstwords.encoders.basics.tables import decode
from firstwords.encoders.basics.wording import prose

# Bytes. A corpus is read into memory, and Lara, a large one, has 19 million.
MOST_UNPACKED = 10**9


@dataclass(frozen=True)
class TextFile:
    """One file. `name` is its path within the corpus, and `place` is for messages."""

    name: PurePosixPath
    place: str
    content: bytes

    def text(self, encoding: str) -> str:
        text = decode(self.content, self.place, encoding, "corpus.encoding")
        if _is_web_page(text):
            raise InputError(_web_page(self.place))
        return text


def text_files(path: Path, suffix: str) -> tuple[list[TextFile], dict[str, int]]:
    """The files with this suffix, in natural order, and a count of the others.

    A lone file may have any suffix.
    """
    others: list[PurePosixPath] = []
    try:
        if path.is_dir():
            found = _from_folder(path, suffix, others)
        elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
            found = _from_zip(path, suffix, others)
        else:
            found = [TextFile(_name(path.name), str(path), path.read_bytes())]
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None
    if not found:
        zips = sorted(path.glob("*.zip")) if path.is_dir() else []
        hint = prose(f" To read {zips[0].name}, name that file.") if zips else ""
        raise InputError(f"{path}: there are no {suffix} files in it.{hint}")
    found.sort(key=lambda document: (natural(str(document.name)), document.name))
    return found, _unread(others, suffix)


def suffixes_in_zip(path: Path) -> set[str]:
    with _opened(path) as archive:
        names = [_name(member.filename) for member in archive.infolist()]
    return {name.suffix.lower() for name in names if not _hidden(name)}


def _unread(names: list[PurePosixPath], suffix: str) -> dict[str, int]:
    """What macOS and other programs keep in hidden files is no part of the corpus."""
    kinds = Counter(
        name.suffix.lower() or prose("no suffix") for name in names if not _hidden(name)
    )
    hidden = [x for x in names if x.suffix.lower() == suffix and not x.name.startswith("._")]
    counts = {
        prose(f"files that are not {suffix} ({listing(sorted(kinds), 6)})"): kinds.total(),
        prose(f"hidden {suffix} files"): len(hidden),
    }
    return {what: n for what, n in counts.items() if n}


def _name(path: str) -> PurePosixPath:
    # A file name need not be valid Unicode, but the tables that hold it must be.
    return PurePosixPath(tidy(path.encode(errors="replace").decode().replace("\\", "/")))


def _hidden(name: PurePosixPath) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in name.parts)


def _wanted(name: PurePosixPath, suffix: str) -> bool:
    return name.suffix.lower() == suffix and not _hidden(name)


def _from_folder(folder: Path, suffix: str, others: list[PurePosixPath]) -> list[TextFile]:
    def fail(error: OSError) -> None:
        raise error

    found = []
    visited = {cache_folder().resolve()}  # it may lie under the corpus
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        # Corpora are often assembled from links, which may also form a loop.
        visited.add(Path(parent).resolve())
        folders[:] = sorted(x for x in folders if Path(parent, x).resolve() not in visited)
        for path in (Path(parent, file) for file in files):
            name = _name(str(path.relative_to(folder)))
            if _wanted(name, suffix):
                found.append(TextFile(name, str(path), path.read_bytes()))
            else:
                others.append(name)
    return found


def _from_zip(path: Path, suffix: str, others: list[PurePosixPath]) -> list[TextFile]:
    with _opened(path) as archive:
        files = [(_name(x.filename), x) for x in archive.infolist() if not x.is_dir()]
        others += [name for name, _ in files if not _wanted(name, suffix)]
        members = [(name, x) for name, x in files if _wanted(name, suffix)]
        size = sum(member.file_size for _, member in members)
        if size > MOST_UNPACKED:
            raise InputError(
                f"{path}: the zip would unpack to {size / 1e6:,.0f} MB, and the limit is "
                f"{MOST_UNPACKED / 1e6:,.0f} MB. If that size is right, unpack it and name "
                "the folder."
            )
        return [TextFile(name, f"{path}, {x.filename}", archive.read(x)) for name, x in members]


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeError) as error:
        with path.open("rb") as file:
            if _is_web_page(file.read(2000).decode("utf-8-sig", "replace")):
                raise InputError(_web_page(path)) from None
        raise InputError(
            f"{path}: this is not a whole zip file ({error}). Download it again."
        ) from None
    except RuntimeError:
        raise InputError(
            f"{path}: the zip needs a password or an unusual kind of compression. "
            "Unpack it and name the folder."
        ) from None


def _is_web_page(text: str) -> bool:
    start = text[:2000].lstrip().lower()
    return start.startswith("<") and any(tag in start for tag in ("<!doctype html", "<html"))


def _web_page(place: object) -> str:
    return prose(
        f"{place}: this is a web page (HTML), probably a login page that was saved in place of "
        "the corpus. Log in with a browser and download the corpus again."
    )
