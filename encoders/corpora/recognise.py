"""Which kind of corpus a path holds."""

from pathlib import Path

from firstwords.encoders.corpora.acorns import annotations
from firstwords.encoders.corpora.recordings import audio_files
from firstwords.encoders.errors import InputError, listing
from firstwords.encoders.tables import has_header, read_table, read_text

_BY_SUFFIX = {".cha": "chat", ".zip": "chat", ".conllu": "conllu", ".txt": "text"}
_BY_COLUMN = {"file": "recordings", "units": "units", "words": "trials"}


def recognise(path: Path, encoding: str = "utf-8") -> tuple[str, Path]:
    """The kind, and the path to give its reader: a folder's manifest, if it has one."""
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if path.is_dir():
        return _folder(path, encoding)
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsx", ".ods"):
        raise InputError(f"{path}: save the sheet as 'CSV UTF-8', and give that file.")
    if suffix in (".csv", ".tsv", ".txt") and (kind := _manifest_kind(path, encoding)):
        return kind, path
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix], path
    if suffix in (".csv", ".tsv"):
        read_table(path, ["keywords", "file"], encoding)  # says what the header lacks
    raise InputError(
        f"{path} is no known kind of corpus. Give a folder, a .csv, or one of "
        f"{listing(_BY_SUFFIX)}; or set corpus.kind."
    )


def _manifest_kind(path: Path, encoding: str) -> str | None:
    text = read_text(path, encoding, "corpus.encoding")
    return next((k for name, k in _BY_COLUMN.items() if has_header(text, [name, "keywords"])), None)


def _folder(folder: Path, encoding: str) -> tuple[str, Path]:
    if annotations(folder):
        return "acorns", folder
    suffixes = {path.suffix.lower() for path in folder.rglob("[!.]*")}
    for suffix in (".cha", ".conllu"):
        if suffix in suffixes:
            return _BY_SUFFIX[suffix], folder
    tables = sorted(x for x in folder.glob("[!.]*") if x.suffix.lower() in (".csv", ".tsv"))
    manifests = [(kind, x) for x in tables if (kind := _manifest_kind(x, encoding))]
    if len(manifests) > 1:
        names = listing(path.name for _, path in manifests)
        raise InputError(f"{folder} holds several manifests ({names}). Give the path of one.")
    if manifests:
        return manifests[0]
    if audio_files(folder):
        return "recordings", folder
    if ".txt" in suffixes:
        return "text", folder
    raise InputError(f"{folder} holds no .cha, .conllu or .txt files, no manifest and no audio.")
