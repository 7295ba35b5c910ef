"""Progress bars for slow loops. They show only inside `showing`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

T = TypeVar("T")
_bars: ContextVar[Progress | None] = ContextVar("bars", default=None)


@contextmanager
def showing(wanted: bool = True) -> Iterator[None]:
    console = Console(stderr=True)
    in_notebook = console.is_jupyter and find_spec("ipywidgets")  # rich draws with these there
    if not wanted or not (console.is_terminal or in_notebook):
        yield
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    token = _bars.set(bars := Progress(*columns, console=console, transient=True))
    try:
        yield
    finally:
        _bars.reset(token)
        bars.live.stop()


def track(steps: Iterable[T], doing: str, total: int | None = None) -> Iterator[T]:
    bars = _bars.get()
    if bars is None:
        yield from steps
        return
    task = bars.add_task(doing, total=total)
    bars.start()
    try:
        yield from bars.track(steps, total=total, task_id=task)
    finally:
        bars.remove_task(task)
        if not bars.tasks:  # its thread would keep this process from being forked
            bars.stop()
