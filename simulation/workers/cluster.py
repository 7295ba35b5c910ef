"""Tasks on a dask.distributed cluster. They bring all that they need, so no disk is shared."""

import sys
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

from firstwords.encoders.basics.errors import InputError, blaming, refuse
from firstwords.encoders.basics.release import unlike, versions
from firstwords.encoders.basics.wording import prose
from firstwords.simulation.workers.shipping import (
    Checksums,
    Lacking,
    deliver,
    files_needed,
    lacking,
)
from firstwords.simulation.workers.tasks import (
    Failure,
    Here,
    Outcomes,
    Task,
    attempt_batch,
    pack,
    pack_shared,
)


def _attempt_far(task: bytes, shared: bytes, release: dict[str, str], checksums: Checksums) -> Any:
    from distributed import get_worker

    if lacking(checksums):
        return Lacking(get_worker().address)
    outcomes, _ = attempt_batch(task, [shared], release)
    return outcomes[0]


def _installed() -> dict[str, str]:
    return versions()


class Cluster(Here):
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
        differences = {worker: unlike(versions(), theirs) for worker, theirs in found.items()}
        refuse(
            "results depend on the libraries, so workers need the same versions as this machine.",
            [f"{worker} has {differing}" for worker, differing in differences.items() if differing],
        )

    def do(self, tasks: Sequence[Task]) -> Outcomes:
        from distributed import as_completed

        if not self._client.nthreads():
            print(prose("Waiting for the cluster's first worker."), file=sys.stderr)
        shared: dict[int, Any] = {}  # the future of each, by its id
        numbers = {self._submit(task, shared): number for number, task in enumerate(tasks)}
        deliveries = Counter[tuple[int, str]]()
        running = as_completed(list(numbers), loop=self._client.loop)
        for future in running:
            number = numbers.pop(future)
            try:
                outcome = future.result()
                if isinstance(outcome, Lacking):
                    deliveries[number, outcome.worker] += 1
                    if deliveries[number, outcome.worker] > 1:
                        raise OSError(f"{outcome.worker} does not keep the frames that it is sent")
                    again = self._deliver_and_submit(tasks[number], shared, outcome.worker)
                    numbers[again] = number
                    running.add(again)
                    continue
            except Exception as error:
                summary = prose("the cluster could not do it")
                outcome = Failure(f"{summary} ({type(error).__name__}: {error})", summary=summary)
            yield number, outcome
            future.release()

    def _submit(self, task: Task, shared: dict[int, Any], **where: Any) -> Any:
        key = id(task.shared)
        if key not in shared:
            # As a task, unlike scattered data, it outlives the workers that held it.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                shared[key] = self._client.submit(bytes, pack_shared(task.shared), pure=False)
        arguments = pack(task), shared[key], versions(), files_needed(task.shared)
        return self._client.submit(_attempt_far, *arguments, pure=False, **where)

    def _deliver_and_submit(self, task: Task, shared: dict[int, Any], worker: str) -> Any:
        if worker in self._client.nthreads():  # it may have left since
            deliver(self._client, worker, files_needed(task.shared))
        return self._submit(task, shared, workers=[worker], allow_other_workers=True)

    def close(self) -> None:
        self._client.close()
