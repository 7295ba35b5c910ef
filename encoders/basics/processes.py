"""Local processes: how they start, and a `map` that uses them to prepare a corpus."""

import gc
import multiprocessing
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import TypeVar

import loky
import psutil

Item = TypeVar("Item")
Result = TypeVar("Result")

_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
# The seconds of work that repay a copy of this process, and one that must do its own imports.
_WORTH_A_COPY, _WORTH_A_FRESH_START = 0.2, 4.0
_BATCH_SECONDS = 0.02
_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)


def cores() -> int:
    return loky.cpu_count()


def can_fork() -> bool:
    """A copy of this process need import nothing. But a lock that another thread held would stay
    locked in it, and the libraries of other systems are not safe to copy at all."""
    return sys.platform == "linux" and psutil.Process().num_threads() == 1


def import_all(modules: Sequence[str]) -> None:
    gc.disable()  # imports make little garbage, and looking for it slows them
    try:
        for module in modules:
            import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def new_pool(jobs: int, modules: Sequence[str] = ()) -> loky.ProcessPoolExecutor:
    """Its processes start with its first task, and have `modules` imported."""
    forked = can_fork()
    if forked:
        import_all(modules)
    return loky.ProcessPoolExecutor(
        jobs,
        context=multiprocessing.get_context("fork") if forked else None,
        env=_ONE_THREAD,
        initializer=_begin,
        initargs=(os.getpid(), modules),
    )


def _begin(parent: int, modules: Sequence[str]) -> None:
    from tqdm import tqdm

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
    # loky would take a large memory for a leak, and restart the worker.
    loky.process_executor._MAX_MEMORY_LEAK_SIZE = 10**15
    # Libraries use tqdm. Its usual lock would outlive a killed worker, and Python warns of that.
    tqdm.set_lock(threading.RLock())
    _jobs.set(1)
    import_all(modules)


@contextmanager
def using_jobs(jobs: int | None) -> Iterator[None]:
    """How many processes `side_by_side` may use. None is one for each core."""
    token = _jobs.set(jobs)
    try:
        yield
    finally:
        _jobs.reset(token)


def side_by_side(
    work: Callable[[Item], Result], items: Sequence[Item], seconds: float
) -> Iterator[Result]:
    """As `map`, but on several cores if the work is long enough: roughly `seconds` on one."""
    worth_it = seconds > _WORTH_A_FRESH_START or (seconds > _WORTH_A_COPY and can_fork())
    jobs = min(_jobs.get() or cores(), len(items), round(seconds / _WORTH_A_COPY) + 1)
    if not worth_it or jobs < 2:
        return map(work, items)
    pool = new_pool(jobs)
    pool.submit(int)  # starts them now, since the caller's progress bar will have a thread
    at_once = max(1, round(len(items) * _BATCH_SECONDS / seconds))
    return _in_order(pool, work, batches(items, at_once), ahead=4 * jobs)


def _in_order(
    pool: loky.ProcessPoolExecutor, work: Callable, batches: Iterator[Sequence], ahead: int
) -> Iterator:
    """Only a few batches are done before they are read, so that results never pile up."""
    under_way: deque[Future[list]] = deque()
    try:
        for batch in batches:
            under_way.append(pool.submit(_do_all, work, batch))
            if len(under_way) > ahead:
                yield from under_way.popleft().result()
        while under_way:
            yield from under_way.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)


def _do_all(work: Callable, batch: Sequence) -> list:
    return [work(item) for item in batch]


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[first : first + size] for first in range(0, len(items), size))
