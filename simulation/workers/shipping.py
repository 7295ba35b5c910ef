"""Files of frames for workers that share no disk with us. They go in pieces, once a cache."""

import uuid
from dataclasses import dataclass
from typing import Any

from firstwords.encoders.basics.cache import cache_file, checksum
from firstwords.encoders.speech.frames import SHELF

_PIECE = 2**23  # bytes

Checksums = dict[str, str]  # the checksum of each file, by its name in the cache


@dataclass(frozen=True)
class Lacking:
    """What a worker answers in place of a result, when it must be sent files first."""

    worker: str


def files_needed(shared: object) -> Checksums:
    return {frames.name: frames.checksum for frames in getattr(shared, "files", ())}


def lacking(checksums: Checksums) -> list[str]:
    def is_here(name: str) -> bool:
        path = cache_file(SHELF, name)
        return path.is_file() and checksum(path) == checksums[name]

    return [name for name in checksums if not is_here(name)]


def deliver(client: Any, worker: str, checksums: Checksums) -> None:
    """Send this Dask worker what it lacks."""

    def there(function: Any, *arguments: object) -> Any:
        return client.run(function, *arguments, workers=[worker])[worker]

    for name in there(lacking, checksums):
        draft = f".draft-{uuid.uuid4().hex}.bin"
        with cache_file(SHELF, name).open("rb") as file:
            while piece := file.read(_PIECE):
                there(_append, draft, piece)
        there(_shelve, draft, name)


def _append(draft: str, piece: bytes) -> None:
    with cache_file(SHELF, draft).open("ab") as file:
        file.write(piece)


def _shelve(draft: str, name: str) -> None:
    cache_file(SHELF, draft).replace(cache_file(SHELF, name))
