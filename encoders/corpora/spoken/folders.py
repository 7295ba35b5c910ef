"""Finding recordings in folders, and reading labels from their names."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from firstwords.encoders import audio
from firstwords.encoders.basics.cache import cache_folder
from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold, natural, tidy
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.spoken import tiers

FIELD = re.compile(r"\{(\w+)\}")
USUAL_PATTERN = "{keyword}_{speaker}_{take}.wav"


def locator(folder: Path) -> Callable[[str], Path]:
    """Find files as Windows and macOS would, whatever the case or the form of their accents."""

    @cache
    def entries(parent: Path) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for entry in parent.iterdir() if parent.is_dir() else ():
            found.setdefault(fold(entry.name), []).append(entry)
        return found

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


def fields_in_names(folder: Path, files: list[str], pattern: str, key: str) -> dict[str, list[str]]:
    """What each `{field}` of the pattern is in each file's name. `key` is the pattern's setting."""
    pieces = FIELD.split(unicodedata.normalize("NFC", pattern.replace("\\", "/")))
    fields = [fold(name).replace("keyword", "keywords") for name in pieces[1::2]]
    if Path(pattern).suffix.lower() in (*audio.SUFFIXES, *tiers.SUFFIXES):
        pieces[-1] = pieces[-1].rpartition(".")[0]
    # A field never holds the character that parts fields, so no name can be read in two ways.
    parting = re.escape(
        "/" + "".join(piece[:1] for piece in pieces[2:-1:2] if not piece[:1].isalnum())
    )
    body = f"([^{parting}]+)".join(re.escape(piece) for piece in pieces[::2])
    form = re.compile(rf"(?:.*/)?{body}\.\w+", re.IGNORECASE)
    matches = [form.fullmatch(unicodedata.normalize("NFC", name)) for name in files]
    refuse(
        f"{folder}: file names do not fit the pattern {pattern}. Change {key}, move these "
        "files away, or list the recordings in a CSV.",
        [name for name, match in zip(files, matches, strict=True) if not match],
        most=10,
    )
    return {name: [tidy(x[i]) for x in matches if x] for i, name in enumerate(fields, 1)}


def name_table(folder: Path, pattern: str) -> Table:
    files = audio_files(folder)
    if not files:
        raise InputError(f"{folder} holds no audio files ({listing(audio.SUFFIXES)}).")
    columns = {"file": files, **fields_in_names(folder, files, pattern, "corpus.pattern")}
    if pattern == USUAL_PATTERN:
        _refuse_unread_folders(folder, columns)
    others = Counter(Path(name).suffix.lower() for name in set(files_under(folder)) - set(files))
    left_out = {
        f"files that are not read as audio ({suffix or 'no extension'})": count
        for suffix, count in sorted(others.items())
    }
    return Table(folder, columns, list(range(1, len(files) + 1)), left_out)


def _refuse_unread_folders(folder: Path, columns: dict[str, list[str]]) -> None:
    """Subfolders that do not repeat a label in the names may be the true labels."""
    parents = [Path(name).parent.as_posix() for name in columns["file"]]
    repeats = (
        all(fold(label) in fold(parent) for label, parent in zip(columns[x], parents, strict=True))
        for x in ("keywords", "speaker", "take")
    )
    if len(set(parents)) > 1 and not any(repeats):
        raise InputError(
            f"{folder}: the recordings are sorted into folders ({listing(dict.fromkeys(parents))}),"
            " and corpus.pattern does not say what those mean. Choose one:\n"
            "  keywords:  --set 'corpus.pattern=\"{keyword}/{speaker}_{other}_{take}.wav\"'\n"
            f"  the split: --set 'corpus.pattern=\"{{split}}/{USUAL_PATTERN}\"'\n"
            f"  any other: --set 'corpus.pattern=\"{{folder}}/{USUAL_PATTERN}\"'"
        )
