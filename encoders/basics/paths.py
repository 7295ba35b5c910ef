"""Paths as a shared folder may hold them: without the folders that lead to them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

_START = r"""(?<![^\s'"“(\[{=,])"""  # a path follows none but these
_ROOT = re.compile(rf"{_START}(?:[A-Za-z]:[/\\]|/)")
# Those of another machine: a drive, or two names or more. Phonemes such as /ba/ have only one.
_FOLDER = r"""(?:(?! )[^/\\'":,()\n]+(?<! )[/\\]+)"""
_LAST = r"\.?[\w*][^/\\\s]*(?!\S)"
_OUTER = r"(?:[A-Za-z]:|~|\.\.|\w+://(?=/))"  # a drive, a home, a parent, or a local address
_FOLDERS = re.compile(rf"{_START}(?:{_OUTER}[/\\]+{_FOLDER}*|[/\\]+{_FOLDER}{{2,}})(?={_LAST})")


def is_absolute(value: str) -> bool:
    """On whichever system it was written. Phonemes such as /ba/ are no path."""
    return bool(re.match(r"([A-Za-z]:)?[/\\]", value)) and not re.match(r"/[^/]*/([ /-]|$)", value)


def has_outer_folders(value: str) -> bool:
    """Whether it is a path through folders outside the study, whose names may be private."""
    return is_absolute(value) or bool(re.match(r"(~|\.\.)[/\\]", value))


def paths_in(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        yield from (path for item in value for path in paths_in(item))
    elif isinstance(value, str) and has_outer_folders(value):
        yield value


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Each path by as few of its last parts as tell it from the others."""
    left, names = {path: PureWindowsPath(path).parts[1:] for path in paths}, dict[str, str]()
    for depth in range(1, max(map(len, left.values()), default=0) + 1):
        owners: dict[tuple, set[tuple]] = {}
        for parts in left.values():
            owners.setdefault(parts[-depth:], set()).add(parts)
        names |= {k: "/".join(x[-depth:]) for k, x in left.items() if len(owners[x[-depth:]]) == 1}
        left = {path: parts for path, parts in left.items() if path not in names}
    return names


def shortened(value: Any, names: Mapping[str, str]) -> Any:
    """Data with these paths replaced by their short names, wherever text holds them."""
    if isinstance(value, Mapping):
        return {shortened(key, names): shortened(x, names) for key, x in value.items()}
    if isinstance(value, list | tuple):
        return [shortened(x, names) for x in value]
    if isinstance(value, str) and ("/" in value or "\\" in value):
        for path in sorted((x for x in names if x in value), key=len, reverse=True):
            value = value.replace(path, names[path])
    return value


def existing(text: str, start: Path | None = None) -> Path | None:
    """The file or folder that any text may name, from `start` or else the working folder."""
    with suppress(OSError, ValueError, RuntimeError):  # it is too long or odd to be a path
        path = (start or Path.cwd()) / Path(text).expanduser()
        if path.exists():
            return path
    return None


def without_folders(text: str) -> str:
    """Text that may name any path, with only the last part of each."""
    for start in reversed([found.start() for found in _ROOT.finditer(text)]):
        text = text[:start] + _from_last_local_folder(text[start:])
    return _FOLDERS.sub("", text)


def _from_last_local_folder(text: str) -> str:
    """Only the disk can tell where a name such as `Ann's lab, 2` ends."""
    end = 0
    for separator in re.finditer(r"(?<=[^/\\:])[/\\]+(?=\.?\w)", text):
        if not existing(text[: separator.start()]):
            break
        end = separator.end()
    return re.sub(f"^{_FOLDER}*", "", text[end:]) if end else text


def anonymous(value: Any) -> Any:
    """Data without the folders of any path, wherever text holds one."""
    if isinstance(value, Mapping):
        return {anonymous(key): anonymous(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [anonymous(item) for item in value]
    if isinstance(value, str) and ("/" in value or "\\" in value):
        return without_folders(value)
    return value
