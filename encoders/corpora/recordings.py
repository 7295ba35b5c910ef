"""Recordings listed in a manifest, or named after a pattern."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pydantic import field_validator

from firstwords.encoders import audio
from firstwords.encoders.corpora.manifest import describe, numbers
from firstwords.encoders.corpora.reader import FileOptions, Reader
from firstwords.encoders.corpus import Clip, Corpus
from firstwords.encoders.errors import InputError, listing, refuse
from firstwords.encoders.names import fold, natural, tidy
from firstwords.encoders.tables import Table, read_table

_FIELD = re.compile(r"\{(\w+)\}")


class Recordings(Reader):
    """A CSV with `file` and `keywords`, or a folder of audio files whose names are their labels."""

    class Options(FileOptions):
        pattern: str = "{keyword}_{speaker}_{take}.wav"
        """For a folder: how its files are named. Each `{field}` becomes a column."""

        @field_validator("pattern")
        @classmethod
        def _names_the_keyword(cls, pattern: str) -> str:
            fields = [fold(name) for name in _FIELD.findall(pattern)]
            if "keyword" not in fields or len(set(fields)) < len(fields):
                raise ValueError("the pattern needs {keyword}, and no field twice")
            return pattern

    def read(self) -> Corpus:
        path = self.options.path
        if path.is_dir():
            rows = _name_table(path, self.options.pattern)
            note = f"Labels come from file names, read as {self.options.pattern}."
            return recorded(rows, path, rows.columns["file"]).noting(note)
        rows = read_table(path, ["file", "keywords"], self.options.encoding, "corpus.encoding")
        places = [f"line {n} ({x})" for n, x in zip(rows.lines, rows.columns["file"], strict=True)]
        return recorded(rows, path.parent, places)


def recorded(rows: Table, folder: Path, places: list[str]) -> Corpus:
    """The corpus that a table of files under `folder` describes."""
    files = [name.replace("\\", "/") for name in rows.columns["file"]]
    starts, ends = numbers(rows, "start"), numbers(rows, "end")
    refuse(
        f"{rows.path}: start and end are seconds, with 0 <= start < end.",
        [
            place
            for place, start, end in zip(places, starts, ends, strict=True)
            if (start or 0) < 0 or (end is not None and end <= (start or 0))
        ],
    )
    locate = _locator(folder)
    clips = [Clip(locate(x), start, end) for x, start, end in zip(files, starts, ends, strict=True)]
    ids = [x if t is None else f"{x}@{t:g}" for x, t in zip(files, starts, strict=True)]
    table, keywords, notes = describe(rows, ids)
    first: dict[Clip, int] = {}
    refuse(
        f"{rows.path}: recordings are listed again with other keywords. List each once, with its "
        "keywords split by |, or cut it with start and end.",
        [
            places[i]
            for i, clip in enumerate(clips)
            if keywords[first.setdefault(clip, i)] != keywords[i] and files[i]
        ],
    )
    return Corpus(
        str(rows.path),
        "audio",
        table,
        keywords,
        clips=audio.inspect(clips, places, rows.path),
        notes=tuple(notes),
    )


def _locator(folder: Path) -> Callable[[str], Path]:
    """Find files as Windows and macOS would, whatever the case or the form of their accents."""

    @cache
    def entries(parent: Path) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for entry in parent.iterdir() if parent.is_dir() else ():
            found.setdefault(fold(entry.name), []).append(entry)
        return found

    def locate(name: str) -> Path:
        path = folder
        for part in Path(name).parts:
            matches = [] if (path / part).exists() else entries(path).get(fold(part), [])
            path = matches[0] if len(matches) == 1 else path / part
        return path

    return locate


def audio_files(folder: Path) -> list[str]:
    """The audio under a folder, without hidden files and macOS's shadows of them."""
    found = (x.relative_to(folder) for x in folder.rglob("*") if x.suffix.lower() in audio.SUFFIXES)
    shown = [x.as_posix() for x in found if not any(part.startswith(".") for part in x.parts)]
    return sorted(shown, key=lambda name: (natural(name), name))


def _name_table(folder: Path, pattern: str) -> Table:
    pieces = _FIELD.split(unicodedata.normalize("NFC", pattern.replace("\\", "/")))
    fields = [fold(name).replace("keyword", "keywords") for name in pieces[1::2]]
    if Path(pattern).suffix.lower() in audio.SUFFIXES:
        pieces[-1] = pieces[-1].rpartition(".")[0]
    # A field never holds the character that parts fields, so no name can be read in two ways.
    parting = re.escape(
        "/" + "".join(piece[:1] for piece in pieces[2:-1:2] if not piece[:1].isalnum())
    )
    body = f"([^{parting}]+)".join(re.escape(piece) for piece in pieces[::2])
    form = re.compile(rf"(?:.*/)?{body}\.\w+", re.IGNORECASE)

    files = audio_files(folder)
    matches = [form.fullmatch(unicodedata.normalize("NFC", name)) for name in files]
    if not files:
        raise InputError(f"{folder} holds no audio files ({listing(audio.SUFFIXES)}).")
    refuse(
        f"{folder}: file names do not fit the pattern {pattern}. Change corpus.pattern, move these "
        "files away, or list the recordings in a CSV.",
        [name for name, match in zip(files, matches, strict=True) if not match],
        most=10,
    )
    columns = {"file": files}
    for i, name in enumerate(fields, 1):
        columns[name] = [tidy(match[i]) for match in matches if match]
    return Table(folder, columns, list(range(1, len(files) + 1)))
