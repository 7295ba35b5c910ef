"""Finding recordings in folders."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from firstwords.encoders import audio
from firstwords.encoders.basics.cache import cache_folder
from firstwords.encoders.basics.names import fold, natural


def locator(folder: Path) -> Callable[[str], Path]:
    """Find files as Windows and macOS would, whatever the case or the form of their accents."""

    @cache
    def entries(parent: Path) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for entry in parent.iterdir() if parent.is_dir() else ():
            found.setdefault(fold(entry.name), []).append(entry)
        return found

    @cache
    def locate(name: str) -> Path:
        path = folder
        for part in Path(name.replace("\\", "/")).parts:
            matches = [] if (path / part).exists() else entries(path).get(fold(part), [])
            path = matches[0] if len(matches) == 1 else path / part
        return path

    return locate


def files_under(folder: Path) -> list[str]:
    """Through links too, but without our cache, hidden files and macOS's shadows of them."""
    found, visited = [], {os.path.realpath(cache_folder())}
    for parent, folders, names in os.walk(folder, followlinks=True):
        visited.add(os.path.realpath(parent))
        here = Path(parent).relative_to(folder)
        shown = [x for x in sorted(folders) if x[0] != "."]
        folders[:] = [x for x in shown if os.path.realpath(Path(parent, x)) not in visited]
        # A folder that cannot be opened is listed, so that it is counted as left out.
        closed = [x for x in folders if not os.access(Path(parent, x), os.R_OK | os.X_OK)]
        found += [(here / name).as_posix() for name in names + closed if name[0] != "."]
    return sorted(found, key=lambda name: (natural(name), name))


def audio_files(folder: Path) -> list[str]:
    return [name for name in files_under(folder) if Path(name).suffix.lower() in audio.SUFFIXES]


def companions(
    paths: Sequence[Path], folder: Path | None, suffixes: Sequence[str]
) -> dict[Path, list[Path]]:
    """For each file, those of its name with one of these suffixes: beside it, or under `folder`.

    `a.npy` and `a.wav.npy` both go with `a.wav`. Under `folder`, those whose subfolders agree
    furthest with the file's own are taken.
    """

    @cache
    def named(parent: Path) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for name in files_under(parent) if folder else sorted(x.name for x in parent.iterdir()):
            if Path(name).suffix.lower() in suffixes:
                found.setdefault(fold(Path(name).stem), []).append(parent / name)
        return found

    def agreement(a: Path, b: Path) -> int:
        return len(os.path.commonprefix([[*map(fold, x.parent.parts[::-1])] for x in (a, b)]))

    found = {}
    for path in paths:
        near = named(folder or path.parent)
        files = near.get(fold(path.name)) or near.get(fold(path.stem), [])
        best = max((agreement(path, file) for file in files), default=0)
        found[path] = [file for file in files if agreement(path, file) == best]
    # Two speakers' `1.wav` must not both be given the one `1.npy` that exists.
    claims: dict[Path, int] = {}
    for path, files in found.items():
        claims |= {x: max(claims.get(x, 0), agreement(path, x)) for x in files}
    return {
        path: [x for x in files if agreement(path, x) == claims[x]] for path, files in found.items()
    }


def unlisted(folder: Path, listed: set[Path]) -> int:
    """How many other audio files lie among those that a manifest in `folder` lists."""
    folder, parents = folder.resolve(), {path.parent.resolve() for path in listed}
    near = {x for parent in parents for x in parent.glob("[!.]*")}
    if any(parent.is_relative_to(folder) for parent in parents):
        near |= {folder / name for name in audio_files(folder)}
    recordings = {os.path.realpath(x) for x in near if x.suffix.lower() in audio.SUFFIXES}
    return len(recordings - set(map(os.path.realpath, listed)))
