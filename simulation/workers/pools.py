"""Tasks in local processes, and the choice between those, this process and a cluster."""

from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from itertools import chain, islice, takewhile

import loky

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.processes import can_fork, cores, import_all, new_pool
from firstwords.encoders.basics.release import versions
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.workers.cluster import Cluster
from firstwords.simulation.workers.tasks import (
    BATCH_SECONDS,
    Failure,
    Here,
    Outcomes,
    Task,
    attempt_batch,
    pack,
    pack_shared,
)

_DEATHS = 3  # after which a task is taken to be what kills its workers
_DIED = prose("its worker died each time it was tried; it may have run out of memory")


class Processes(Here):
    """Local processes, which start with the first tasks and have `modules` imported."""

    def __init__(self, jobs: int, modules: Sequence[str]) -> None:
        self.jobs = jobs
        self._modules = modules
        self._pool: loky.ProcessPoolExecutor | None = None

    def _started(self) -> loky.ProcessPoolExecutor:
        if self._pool is None:
            self._pool = new_pool(self.jobs, self._modules)
            self.prepare()
        return self._pool

    def prepare(self, *modules: str) -> None:
        self._modules = [*self._modules, *modules]
        with suppress(loky.BrokenProcessPool):  # `do` replaces a broken pool
            for _ in range(self.jobs if self._pool else 0):
                self._started().submit(import_all, modules)

    def do(self, tasks: Sequence[Task]) -> Outcomes:
        if tasks:
            self._started()  # now, since the caller's progress bar will have a thread
        return self._outcomes(tasks)

    def _outcomes(self, tasks: Sequence[Task]) -> Outcomes:
        queue = _Queue(tasks, self.jobs)
        while queue.waiting or queue.running:
            try:
                while queue.has_room():
                    queue.submit_batch(self._started())
                for future in wait(queue.running, return_when=FIRST_COMPLETED).done:
                    yield from queue.outcomes_of(future)
            except loky.BrokenProcessPool:
                yield from queue.after_a_death()
                self.close()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = None


class _Queue:
    """The numbers of the tasks that wait, and of those in each batch that is under way."""

    def __init__(self, tasks: Sequence[Task], jobs: int) -> None:
        self.waiting = deque(range(len(tasks)))
        self.running: dict[Future, list[int]] = {}
        self._tasks = tasks
        self._jobs = jobs
        self._deaths = Counter[int]()
        self._seconds = deque([BATCH_SECONDS], maxlen=4)  # that a task of the latest batches took
        self._packed: dict[int, bytes] = {}  # what the latest task shares, by its id

    def has_room(self) -> bool:
        if not self.waiting or len(self.running) >= 2 * self._jobs:
            return False
        # A death takes the whole pool down, so a suspect is tried again by itself.
        firsts = [numbers[0] for numbers in (self.waiting, *self.running.values())]
        return not (self.running and any(self._deaths[number] for number in firsts))

    def submit_batch(self, pool: loky.ProcessPoolExecutor) -> None:
        short_enough = BATCH_SECONDS // max(*self._seconds, 1e-3)
        fair_share = len(self.waiting) // (4 * self._jobs)
        candidates = islice(self.waiting, int(min(short_enough, fair_share)))
        numbers = list(takewhile(lambda number: not self._deaths[number], candidates))
        batch = [self._tasks[number] for number in numbers or [self.waiting[0]]]
        shared = [self._shared_by(task) for task in batch]
        future = pool.submit(attempt_batch, pack(*batch), shared, versions())
        self.running[future] = [self.waiting.popleft() for _ in batch]

    def _shared_by(self, task: Task) -> bytes:
        if id(task.shared) not in self._packed:
            self._packed = {id(task.shared): pack_shared(task.shared)}
        return self._packed[id(task.shared)]

    def outcomes_of(self, future: Future) -> Outcomes:
        """The tasks that the worker did not get to go back to the front."""
        outcomes, seconds = future.result()
        self._seconds.append(seconds)
        numbers = self.running.pop(future)
        self.waiting.extendleft(reversed(numbers[len(outcomes) :]))
        return zip(numbers, outcomes, strict=False)

    def after_a_death(self) -> Outcomes:
        """Each task that was under way waits again, or else fails."""
        for number in sorted(chain(*self.running.values()), reverse=True):
            self._deaths[number] += 1
            if self._deaths[number] < _DEATHS:
                self.waiting.appendleft(number)
            else:
                yield number, Failure(_DIED, summary=_DIED)
        self.running.clear()


def jobs_at_no_cost() -> int:
    """For work that may be over before a fresh process has done its imports."""
    return min(cores(), 4) if can_fork() else 1


def refuse_jobs(jobs: int | None, scheduler: str | None) -> None:
    if jobs is not None and (jobs < 1 or scheduler):
        raise InputError("--jobs must be 1 or more, and does not go with --scheduler.")


def workers_for(jobs: int | None, scheduler: str | None, modules: Sequence[str]) -> Here:
    if scheduler:
        return Cluster(scheduler)
    return Processes(jobs, modules) if jobs and jobs > 1 else Here()
