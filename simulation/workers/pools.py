"""Where runs are done: in this process, in local ones, or on a Dask cluster."""

import gc
import multiprocessing
import os
import pickle
import sys
import threading
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from importlib import import_module
from itertools import chain, islice, takewhile
from typing import Any

import loky
import psutil
from threadpoolctl import ThreadpoolController

from firstwords.encoders.basics import parcels
from firstwords.encoders.basics.errors import InputError, blaming, refuse
from firstwords.encoders.basics.release import unlike, versions
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.scenario.plugins import explain, without_its_text
from firstwords.simulation.workers.shipping import (
    Checksums,
    Lacking,
    deliver,
    files_needed,
    lacking,
)

_ONE_THREAD = dict.fromkeys(
    [f"{x}_NUM_THREADS" for x in ("OMP", "OPENBLAS", "MKL", "NUMBA")] + ["VECLIB_MAXIMUM_THREADS"],
    "1",
)
_BATCH = 0.05  # seconds of short tasks that are sent together
_DEATHS = 3  # after which a task is taken to be what kills its workers
_DIED = prose("its worker died each time it was tried; it may have run out of memory")


@dataclass(frozen=True)
class Task:
    """`work(argument, shared)`. Tasks in a row that have the same `shared` unpack it only once."""

    work: Callable[[Any, Any], Any]
    argument: Any
    shared: Any


@dataclass(frozen=True)
class Failure:
    """The `cause` may quote an utterance or a path, so a folder gets only the `summary`."""

    cause: str
    bad_input: bool = False
    summary: str = "it failed"

    @classmethod
    def of(cls, error: Exception) -> "Failure":
        return cls(explain(error), isinstance(error, InputError), without_its_text(error))


Outcomes = Iterator[tuple[int, Any]]  # the number of a task, with its result or a Failure


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding them takes longer than a short run, and only an import can add one."""
    return ThreadpoolController()


def one_thread() -> AbstractContextManager:
    """Sums over several threads depend on their number."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


def _attempt(task: Task) -> Any:
    try:
        with one_thread():
            return task.work(task.argument, task.shared)
    except Exception as error:
        return Failure.of(error)


_unpacked = lru_cache(maxsize=1)(pickle.loads)


def _attempt_batch(packed: bytes, shared: list[bytes], release: dict[str, str]) -> tuple:
    """The outcomes of as many as are soon done, and the mean of their seconds."""
    start, outcomes = time.perf_counter(), []
    if differing := unlike(release, versions()):  # it may have joined since the cluster was checked
        cause = prose(f"its worker has {differing}")
        return [Failure(cause, bad_input=True, summary=cause)] * len(shared), 0
    for task, own in zip(pickle.loads(packed), shared, strict=True):
        outcomes.append(_attempt(replace(task, shared=_unpacked(own))))
        if (seconds := time.perf_counter() - start) > 4 * _BATCH:
            break  # long tasks must be shared out, and saved as they end
    return outcomes, seconds / len(outcomes)


def _attempt_far(
    packed: bytes, shared: bytes, release: dict[str, str], checksums: Checksums
) -> Any:
    from distributed import get_worker

    if lacking(checksums):
        return Lacking(get_worker().address)
    return _attempt_batch(packed, [shared], release)[0][0]


def _installed() -> dict[str, str]:
    return versions()


def _pack(*tasks: Task) -> bytes:
    return parcels.packed([replace(task, shared=None) for task in tasks], "A run")


def _pack_shared(shared: Any) -> bytes:
    return parcels.packed(shared, prose("The encoded corpus"))


class Here:
    """One task after another, in this process."""

    def do(self, tasks: Sequence[Task]) -> Outcomes:
        return ((i, _attempt(task)) for i, task in enumerate(tasks))

    def prepare(self, *modules: str) -> None:
        """Let idle workers import what they will need next."""
        return

    def close(self) -> None:
        return


def _import(modules: Sequence[str]) -> None:
    gc.disable()  # imports make little garbage, and looking for it slows them
    try:
        for module in modules:
            import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def _begin(parent: int, modules: Sequence[str]) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
    # loky would take a large memory for a leak, and restart the worker.
    loky.process_executor._MAX_MEMORY_LEAK_SIZE = 10**15
    _import(modules)


def _can_fork() -> bool:
    """A copy of this process need import nothing. But a lock that another thread held would stay
    locked in it, and the libraries of other systems are not safe to copy at all."""
    return sys.platform == "linux" and psutil.Process().num_threads() == 1


class Processes(Here):
    """Local processes, which start with the first tasks and have `modules` imported."""

    def __init__(self, jobs: int, modules: Sequence[str]) -> None:
        self.jobs, self._modules = jobs, modules
        self._pool: loky.ProcessPoolExecutor | None = None

    def _started(self) -> loky.ProcessPoolExecutor:
        if self._pool is None:
            if forked := _can_fork():
                _import(self._modules)
            self._pool = loky.ProcessPoolExecutor(
                self.jobs,
                context=multiprocessing.get_context("fork") if forked else None,
                env=_ONE_THREAD,
                initializer=_begin,
                initargs=(os.getpid(), self._modules),
            )
            self.prepare()
        return self._pool

    def prepare(self, *modules: str) -> None:
        self._modules = [*self._modules, *modules]
        with suppress(loky.BrokenProcessPool):  # `do` replaces a broken pool
            for _ in range(self.jobs if self._pool else 0):
                self._started().submit(_import, modules)

    def do(self, tasks: Sequence[Task]) -> Outcomes:
        if tasks:
            self._started()  # now, since the caller's progress bar will have a thread
        return self._outcomes(tasks)

    def _outcomes(self, tasks: Sequence[Task]) -> Outcomes:
        waiting, deaths = deque(range(len(tasks))), Counter[int]()
        running: dict[Future, list[int]] = {}
        shared = lru_cache(maxsize=1)(lambda key: _pack_shared(by_id[key]))
        by_id, seconds = {id(task.shared): task.shared for task in tasks}, deque([_BATCH], 4)

        def fill() -> None:
            while waiting and len(running) < 2 * self.jobs:
                # A death takes the whole pool down, so a suspect is tried again by itself.
                if running and any(deaths[x[0]] for x in (waiting, *running.values())):
                    break
                size = min(_BATCH // max(*seconds, 1e-3), len(waiting) // (4 * self.jobs))
                batch = list(takewhile(lambda i: not deaths[i], islice(waiting, int(size))))
                batch = batch or [waiting[0]]
                own = [tasks[i] for i in batch]
                packed = _pack(*own), [shared(id(x.shared)) for x in own], versions()
                future = self._started().submit(_attempt_batch, *packed)
                running[future] = [waiting.popleft() for _ in batch]

        while waiting or running:
            try:
                fill()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    outcomes, each = future.result()
                    seconds.append(each)
                    batch = running.pop(future)
                    waiting.extendleft(reversed(batch[len(outcomes) :]))
                    yield from zip(batch, outcomes, strict=False)
            except loky.BrokenProcessPool:
                for i in sorted(chain(*running.values()), reverse=True):
                    deaths[i] += 1
                    if deaths[i] < _DEATHS:
                        waiting.appendleft(i)
                    else:
                        yield i, Failure(_DIED, summary=_DIED)
                running.clear()
                self.close()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = None


class Cluster(Here):
    """A dask.distributed cluster. Tasks bring all that they need, so no disk is shared."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.versions import VersionMismatchWarning
        except ImportError:
            raise InputError(
                "--scheduler needs dask.distributed: install firstwords with its [cluster] extra."
            ) from None
        try:
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                self._client = Client(address, timeout=15, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"--scheduler {address}: no Dask scheduler answers ({error})."
            ) from None
        try:
            with blaming(f"--scheduler {address}"):
                self._check()
        except InputError:
            self.close()
            raise

    def _check(self) -> None:
        try:
            self._client.run_on_scheduler(_installed)
        except Exception as error:
            raise InputError(
                "the scheduler unpacks each task, so it needs firstwords installed too "
                f"({type(error).__name__}: {error})."
            ) from None
        try:
            found = self._client.run(_installed)
        except Exception as error:
            raise InputError(
                f"every worker needs firstwords installed ({type(error).__name__}: {error})."
            ) from None
        refuse(
            "results depend on the libraries, so workers need the same versions as this machine.",
            [
                f"{worker} has {differing}"
                for worker, theirs in found.items()
                if (differing := unlike(versions(), theirs))
            ],
        )

    def do(self, tasks: Sequence[Task]) -> Outcomes:
        from distributed import as_completed

        client = self._client
        if not client.nthreads():
            print(prose("Waiting for the cluster's first worker."), file=sys.stderr)
        shared: dict[int, Any] = {}
        numbers, sent_back = {}, Counter[tuple[int, str]]()

        def submit(i: int, **where: Any) -> Any:
            task = tasks[i]
            packed = _pack(task), shared[id(task.shared)], versions(), files_needed(task.shared)
            numbers[future := client.submit(_attempt_far, *packed, pure=False, **where)] = i
            return future

        for i, task in enumerate(tasks):
            if id(task.shared) not in shared:
                # As a task, unlike scattered data, it outlives the workers that held it.
                with warnings.catch_warnings(action="ignore", category=UserWarning):
                    shared[id(task.shared)] = client.submit(
                        bytes, _pack_shared(task.shared), pure=False
                    )
            submit(i)
        for future in (running := as_completed(list(numbers), loop=client.loop)):
            i = numbers.pop(future)
            try:
                outcome = future.result()
                if isinstance(outcome, Lacking):
                    sent_back[i, outcome.worker] += 1
                    if sent_back[i, outcome.worker] > 1:
                        raise OSError(f"{outcome.worker} does not keep the frames that it is sent")
                    if outcome.worker in client.nthreads():  # it may have left since
                        deliver(client, outcome.worker, files_needed(tasks[i].shared))
                    running.add(submit(i, workers=[outcome.worker], allow_other_workers=True))
                    continue
            except Exception as error:
                summary = prose("the cluster could not do it")
                outcome = Failure(f"{summary} ({type(error).__name__}: {error})", summary=summary)
            yield i, outcome
            future.release()

    def close(self) -> None:
        self._client.close()


def cores() -> int:
    return loky.cpu_count()


def jobs_at_no_cost() -> int:
    """For work that may be over before a fresh process has done its imports."""
    return min(cores(), 4) if _can_fork() else 1


def refuse_jobs(jobs: int | None, scheduler: str | None) -> None:
    if jobs is not None and (jobs < 1 or scheduler):
        raise InputError("--jobs must be 1 or more, and does not go with --scheduler.")


def workers_for(jobs: int | None, scheduler: str | None, modules: Sequence[str]) -> Here:
    if scheduler:
        return Cluster(scheduler)
    return Processes(jobs, modules) if jobs and jobs > 1 else Here()
