"""Paths as a shared folder may hold them: without the folders that lead to them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PureWindowsPath
from typing import Any

_FOLDERS = re.compile(
    r"""(?<![^\s'"(=])(?:[A-Za-z]:)?(?:[/\\]+(?! )[^/\\'":,()\n]+)+[/\\]+(?=[\w.])"""
)


def is_absolute(value: str) -> bool:
    """On whichever system it was written. Phonemes such as /ba/ are no path."""
    return bool(re.match(r"([A-Za-z]:)?[/\\]", value)) and not re.fullmatch(r"(/[^/]*/ ?)+", value)


def paths_in(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        yield from (path for item in value for path in paths_in(item))
    elif isinstance(value, str) and is_absolute(value):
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


def without_folders(message: str) -> str:
    """For the text of an exception, which may name any path."""
    return _FOLDERS.sub("", message)
