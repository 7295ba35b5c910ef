"""Files that appear whole or not at all, and the folder where derived data are kept."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """Everything here is named by its content and settings, and can be deleted at any time."""
    return Path(os.environ.get("FIRSTWORDS_CACHE") or platformdirs.user_cache_dir("firstwords"))


def cache_file(shelf: str, name: str) -> Path:
    folder = cache_folder() / shelf
    folder.mkdir(parents=True, exist_ok=True)
    return folder / name


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Give a draft to write, which replaces `path` only if the block ends well."""
    draft = path.with_name(f".draft-{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
