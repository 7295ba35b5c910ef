"""A task, how it is attempted, and how it fails."""

import gc
import pickle
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.parcels import packed
from firstwords.encoders.basics.release import unlike, versions
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.scenario.plugins import explain, without_its_text

BATCH_SECONDS = 0.05  # of short tasks that are sent together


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


class Here:
    """Does one task after another, in this process. Other workers have the same methods."""

    def do(self, tasks: Sequence[Task]) -> Outcomes:
        return ((number, _attempt(task)) for number, task in enumerate(tasks))

    def prepare(self, *modules: str) -> None:
        """Let idle workers import what they will need next."""
        return

    def close(self) -> None:
        return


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
    finally:
        gc.collect(1)  # Python goes by the number of objects, and a few arrays can be gigabytes


def pack(*tasks: Task) -> bytes:
    """Without what they share, which is packed once for all."""
    return packed([replace(task, shared=None) for task in tasks], "A run")


def pack_shared(shared: Any) -> bytes:
    return packed(shared, prose("The encoded corpus"))


_unpack_shared = lru_cache(maxsize=1)(pickle.loads)


def attempt_batch(tasks: bytes, shared: list[bytes], release: dict[str, str]) -> tuple[list, float]:
    """In a worker: the outcomes of as many as are soon done, and the mean of their seconds."""
    start = time.perf_counter()
    if differing := unlike(release, versions()):  # it may have joined since the cluster was checked
        cause = prose(f"its worker has {differing}")
        return [Failure(cause, bad_input=True, summary=cause)] * len(shared), 0
    outcomes = []
    for task, own in zip(pickle.loads(tasks), shared, strict=True):
        outcomes.append(_attempt(replace(task, shared=_unpack_shared(own))))
        seconds = time.perf_counter() - start
        if seconds > 4 * BATCH_SECONDS:
            break  # long tasks must be shared out, and saved as they end
    return outcomes, seconds / len(outcomes)
