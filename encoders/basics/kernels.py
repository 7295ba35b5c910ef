"""Compiled functions, cached under the digest of all our code.

By itself, numba notices any edit to a kernel's own file, even to its wording, and none to what the
kernel calls.
"""

import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache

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


def has_any_compiled() -> bool:
    return any(_shelf().glob("*"))


class _OnTheShelf:
    """Tells numba where a kernel is kept. Its own locators go by the kernel's file and line."""

    def __init__(self, function: Callable) -> None:
        self._module = function.__module__

    @classmethod
    def from_function(cls, function: Callable, file: str) -> "_OnTheShelf | None":
        locator = cls(function)
        try:
            locator.ensure_cache_path()
        except OSError:
            return None
        return locator

    def ensure_cache_path(self) -> None:
        _shelf().mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(_shelf())

    def get_source_stamp(self) -> str:
        return code_digest()

    def get_disambiguator(self) -> str:
        return self._module


class _Shelving(CompileResultCacheImpl):
    _locator_classes = [_OnTheShelf, *CompileResultCacheImpl._locator_classes]  # type: ignore


class _Cache(FunctionCache):
    _impl_class = _Shelving  # type: ignore


def jit(**options: Any) -> Callable[[Callable], Any]:
    """`numba.njit` with these options, for a function in a file that the digest covers."""

    def decorate(function: Callable) -> Any:
        kernel: Any = numba.njit(**options)(function)
        kernel._cache = _Cache(function)  # as `cache=True` does with numba's own
        return kernel

    return decorate
