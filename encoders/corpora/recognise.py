"""Which kind of corpus a path holds."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from firstwords.encoders import audio
from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.frames import FrameSource, PathOrFrame
from firstwords.encoders.basics.settings import Settings
from firstwords.encoders.basics.tables import TABLES, headers, read_table
from firstwords.encoders.corpora.phonemic.wordseg import END_OF_WORD
from firstwords.encoders.corpora.spoken.acorns import annotations
from firstwords.encoders.corpora.spoken.folders import audio_files
from firstwords.encoders.corpora.spoken.tiers import SUFFIXES as _ANNOTATIONS
from firstwords.encoders.corpora.transcribed.files import suffixes_in_zip

_BY_SUFFIX = {".cha": "chat", ".conllu": "conllu", ".txt": "text"}
_BY_COLUMNS = {
    "recordings": {"file", "keywords"},
    "units": {"units", "keywords"},
    "trials": {"words", "keywords"},
    "childes-db": {"gloss", "transcript_id"},
    "looks": {"t_norm", "aoi"},
}
# Any table may have such a column, so these count only where nothing else could be meant.
_UNLABELLED = {"recordings": {"file"}, "units": {"units"}}


class CorpusPath(Settings):
    """To resolve a path before its kind, and so its options, are known."""

    path: PathOrFrame


def recognise(path: Path, encoding: str = "utf-8") -> tuple[str, Path]:
    """The kind, and the path to give its reader: a folder's manifest, if it has one."""
    if isinstance(path, FrameSource):
        return _frame_kind(path), path
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if path.is_dir():
        return _folder(path, encoding)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix not in (*TABLES, ".zip") and _has_phonemes(path):
        return "phonemes", path
    if suffix in (*TABLES, ".txt") and (kind := _manifest_kind(path, encoding)):
        return kind, path
    if suffix in TABLES and (kind := _manifest_kind(path, encoding, _UNLABELLED)):
        return kind, path
    if suffix == ".zip":
        return _zipped(path), path
    if suffix in _ANNOTATIONS:
        return "annotated", path
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix], path
    if suffix in (*TABLES, ".xls", ".ods", ".numbers"):
        read_table(path, ["keywords", "file"], encoding)  # says what the header lacks
    raise InputError(
        f"{path} is no known kind of corpus. Give a folder, a .csv, an .xlsx, a .zip, "
        "or one of "
        f"{listing([*_BY_SUFFIX, '.TextGrid', '.eaf'])}; or set corpus.kind."
    )


def _has_phonemes(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return END_OF_WORD.encode() in file.read(10_000).replace(b"\0", b"")
    return False


def _frame_kind(frame: Any) -> str:
    kind = _manifest_kind(frame, "") or _manifest_kind(frame, "", _UNLABELLED)
    if kind is None:
        raise InputError(
            f"{frame}: it needs the column `keywords`, and one of `file` (recordings), `units` "
            f"(codes or phones) and `words` (trials). It has: {listing(frame.header(), 25)}."
        )
    return kind


def _zipped(path: Path) -> str:
    inside = set(suffixes_in_zip(path))
    if inside.intersection(audio.SUFFIXES):
        inside.discard(".txt")  # a README beside recordings
    for suffix, kind in _BY_SUFFIX.items():
        if suffix in inside:
            return kind
    raise InputError(
        f"{path} holds no transcripts. If it holds recordings, unpack it and name the folder."
    )


def _manifest_kind(
    path: Path, encoding: str, columns: dict[str, set[str]] = _BY_COLUMNS
) -> str | None:
    found = headers(path, encoding, "corpus.encoding")
    kinds = (kind for kind, names in columns.items() if any(names <= x for x in found))
    return next(kinds, None)


def _folder(folder: Path, encoding: str) -> tuple[str, Path]:
    if annotations(folder):
        return "acorns", folder
    # `**` follows no link, and a corpus of several children is often a folder of links.
    suffixes = {x.suffix.lower() for way in ("[!.]*", "*/**/[!.]*") for x in folder.glob(way)}
    for suffix in (".cha", ".conllu"):
        if suffix in suffixes:
            return _BY_SUFFIX[suffix], folder
    tables = sorted(x for x in folder.glob("[!.~]*") if x.suffix.lower() in TABLES)
    manifests = [(kind, x) for x in tables if (kind := _manifest_kind(x, encoding))]
    if len(manifests) > 1:
        names = listing(path.name for _, path in manifests)
        raise InputError(f"{folder} holds several manifests ({names}). Give the path of one.")
    if manifests:
        return manifests[0]
    if suffixes.intersection(_ANNOTATIONS):
        return "annotated", folder
    if audio_files(folder):
        return "recordings", folder
    if ".txt" in suffixes:
        has_phonemes = any(map(_has_phonemes, folder.rglob("[!.]*.[tT][xX][tT]")))
        return "phonemes" if has_phonemes else "text", folder
    if len(tables) == 1 and (kind := _manifest_kind(tables[0], encoding, _UNLABELLED)):
        return kind, tables[0]
    raise InputError(f"{folder} holds no .cha, .conllu or .txt files, no manifest and no audio.")
