"""Where this machine keeps the files that results folders name. A folder has only a token."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from firstwords.encoders.basics.cache import atomically, cache_folder
from firstwords.encoders.basics.names import digest
from firstwords.simulation.migration.files import old_place


def _shelves() -> list[Path]:
    """The cache may be cleared, and a home may be read-only, so both keep a note."""
    return [platformdirs.user_state_path("firstwords") / "places", cache_folder() / "places"]


def remember(path: Path) -> str:
    token = digest(str(path))
    for shelf in _shelves():
        with suppress(OSError):
            shelf.mkdir(parents=True, exist_ok=True)
            with atomically(shelf / token) as draft:
                draft.write_bytes(os.fsencode(path))
    return token


def recall(token: str) -> Path:
    for shelf in _shelves():
        if token.isalnum() and (shelf / token).is_file():
            return Path(os.fsdecode((shelf / token).read_bytes()))
    return old_place(token)
