"""What one probe has just found out about a learner, the next need not ask again."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
_found: ContextVar[dict[Hashable, Any] | None] = ContextVar("found", default=None)


@contextmanager
def one_state() -> Iterator[None]:
    """Inside this, probes look at one learner, which does not change."""
    token = _found.set({})
    try:
        yield
    finally:
        _found.reset(token)


def once(question: Hashable, ask: Callable[[], T]) -> T:
    """`question` has all that decides the answer. The same object is handed to all who ask."""
    found = _found.get()
    if found is None:
        return ask()
    if question not in found:
        found[question] = ask()
    return found[question]
