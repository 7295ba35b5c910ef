"""librosa, imported without compiling its ufuncs.

It would compile seven as it is imported, which takes half of a first run. MFCCs use none of them,
so here each is compiled when it is first used.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numba

_DECORATORS = {"vectorize": numba.vectorize, "guvectorize": numba.guvectorize}


class _Postponed:
    def __init__(self, decorate: Callable, function: Callable) -> None:
        self._compile = partial(decorate, function)

    @cached_property
    def _ufunc(self) -> Callable:
        return self._compile()

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._ufunc(*arguments, **options)


def _postponing(decorator: Callable) -> Callable:
    return lambda *arguments, **options: partial(_Postponed, decorator(*arguments, **options))


try:
    vars(numba).update({name: _postponing(eager) for name, eager in _DECORATORS.items()})
    from librosa import power_to_db
    from librosa.feature import mfcc
    from librosa.filters import mel
finally:
    vars(numba).update(_DECORATORS)

__all__ = ["mel", "mfcc", "power_to_db"]
