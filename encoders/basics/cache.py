"""Files that appear whole or not at all, and the folder where derived data are kept."""

import atexit
import hashlib
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

DRAFTS = ".draft-" + "[0-9a-f]" * 32 + "*"  # a glob for what `atomically` leaves if it is killed


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def cache_folder() -> Path:
    """Everything here is named by its content and settings, and can be deleted at any time."""
    folder = Path(os.environ.get("FIRSTWORDS_CACHE") or platformdirs.user_cache_dir("firstwords"))
    if is_writable(folder):
        return folder
    # Workers inherit this one, which lasts as long as the command.
    passing = os.environ["FIRSTWORDS_CACHE"] = tempfile.mkdtemp(prefix="firstwords-")
    atexit.register(shutil.rmtree, passing, ignore_errors=True)
    return Path(passing)


def house_libraries() -> None:
    """Without a writable home, numba and matplotlib keep their caches in ours."""
    if not is_writable(Path(platformdirs.user_cache_dir())):
        import numba

        for name, shelf in (("NUMBA_CACHE_DIR", "kernels"), ("MPLCONFIGDIR", "matplotlib")):
            os.environ.setdefault(name, str(cache_folder() / shelf))
        numba.core.config.reload_config()


def cache_file(shelf: str, name: str) -> Path:
    folder = cache_folder() / shelf
    folder.mkdir(parents=True, exist_ok=True)
    return folder / name


def cached(shelf: str, name: str, write: Callable[[Path], object]) -> Path:
    """The cache's file of this name. `write` makes it, unless it is there just as it was made."""
    path = cache_file(shelf, name)
    seal = _seal_of(path)
    with suppress(OSError):
        if seal.read_bytes() == f"{checksum(path)}  {name}\n".encode():
            return path
    # The seal shows up a file that a power cut has torn, so we need not wait for the disk.
    with atomically(path, sync=False) as draft, atomically(seal, sync=False) as sealing:
        write(draft)
        sealing.write_bytes(f"{checksum(draft)}  {name}\n".encode())
    return path


def _seal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.sha256")


def sealed_checksum(path: Path) -> str:
    """Of a file that `cached` has just given, which need not be read again."""
    return _seal_of(path).read_text().split()[0]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomically(path: Path, sync: bool = True) -> Iterator[Path]:
    """Give a draft to write, which replaces `path` only if the block ends well."""
    draft = path.with_name(f".draft-{uuid.uuid4().hex}{path.suffix}")
    try:
        yield draft
        if sync:
            wait_for_the_disk(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def wait_for_the_disk(path: Path) -> None:
    """After this, the file's content outlasts a power cut."""
    with path.open("r+b") as written:
        os.fsync(written.fileno())
