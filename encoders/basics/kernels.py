"""Compiled functions, cached under the digest of all our code.

By itself, numba notices an edit only to a kernel's own file, and not to what the kernel calls.
"""

import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba

from firstwords.encoders.basics.cache import cache_folder, house_libraries, is_writable
from firstwords.encoders.basics.release import code_digest

house_libraries()


@cache
def _shelf() -> Path:
    name, own = f"kernels-{code_digest()}", Path(__file__).with_name("__pycache__")
    if numba.config.CACHE_DIR or not is_writable(own):  # type: ignore[attr-defined]
        return Path(numba.config.CACHE_DIR or cache_folder()) / name  # type: ignore[attr-defined]
    for outdated in set(own.glob("kernels-*")) - {own / name}:
        shutil.rmtree(outdated, ignore_errors=True)
    return own / name


def jit(**options: Any) -> Callable[[Callable], Any]:
    """`numba.njit` with these options."""

    def decorate(function: Callable) -> Any:
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(_shelf())
        try:
            return numba.njit(cache=True, **options)(function)
        finally:
            config.CACHE_DIR = usual

    return decorate
