"""The files of a text corpus, whether it is one file, a folder or a zip."""

import lzma
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from firstwords.encoders.errors import InputError
from firstwords.encoders.names import natural, tidy
from firstwords.encoders.tables import decode

# Bytes. A corpus is read into memory, and Lara, a large one, has 19 million.
MOST_UNPACKED = 10**9


@dataclass(frozen=True)
class Document:
    """One file. `name` is its path within the corpus, and `place` is for messages."""

    name: PurePosixPath
    place: str
    content: bytes

    def text(self, encoding: str) -> str:
        text = decode(self.content, self.place, encoding, "corpus.encoding")
        if _is_web_page(text):
            raise InputError(_web_page(self.place))
        return text


def documents(path: Path, suffixes: tuple[str, ...]) -> list[Document]:
    """The files with one of these suffixes, in natural order. A lone file may have any suffix."""
    try:
        if path.is_dir():
            found = _from_folder(path, suffixes)
        elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
            found = _from_zip(path, suffixes)
        else:
            found = [Document(_name(path.name), str(path), path.read_bytes())]
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror or error}.") from None
    if not found:
        zips = sorted(path.glob("*.zip")) if path.is_dir() else []
        hint = f" To read {zips[0].name}, name that file." if zips else ""
        raise InputError(f"{path}: there are no {' or '.join(suffixes)} files in it.{hint}")
    return sorted(found, key=lambda document: (natural(str(document.name)), document.name))


def _name(path: str) -> PurePosixPath:
    # A file name need not be valid Unicode, but the tables that hold it must be.
    return PurePosixPath(tidy(path.encode(errors="replace").decode().replace("\\", "/")))


def _wanted(name: PurePosixPath, suffixes: tuple[str, ...]) -> bool:
    hidden = any(part.startswith(".") or part == "__MACOSX" for part in name.parts)
    return name.suffix.lower() in suffixes and not hidden


def _from_folder(folder: Path, suffixes: tuple[str, ...]) -> list[Document]:
    def fail(error: OSError) -> None:
        raise error

    found = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=fail, followlinks=True):
        # Corpora are often assembled from links, which may also form a loop.
        visited.add(Path(parent).resolve())
        folders[:] = sorted(x for x in folders if Path(parent, x).resolve() not in visited)
        for path in (Path(parent, file) for file in files):
            name = _name(str(path.relative_to(folder)))
            if _wanted(name, suffixes):
                found.append(Document(name, str(path), path.read_bytes()))
    return found


def _from_zip(path: Path, suffixes: tuple[str, ...]) -> list[Document]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [x for x in archive.infolist() if _wanted(_name(x.filename), suffixes)]
            size = sum(member.file_size for member in members)
            if size > MOST_UNPACKED:
                raise InputError(
                    f"{path}: the zip would unpack to {size / 1e6:,.0f} MB, and the limit is "
                    f"{MOST_UNPACKED / 1e6:,.0f} MB. If that size is right, unpack it and name "
                    "the folder."
                )
            return [
                Document(_name(x.filename), f"{path}, {x.filename}", archive.read(x))
                for x in members
            ]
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
    return (
        f"{place}: this is a web page (HTML), probably a login page that was saved in place of "
        "the corpus. Log in with a browser and download the corpus again."
    )
