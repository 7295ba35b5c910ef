"""How much memory this process may use: a container or a batch job has less than its machine."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil


@cache
def memory_limit() -> int:
    return min(psutil.virtual_memory().total, *cgroup_limits(), *slurm_limits(os.environ), 2**63)


def free_memory() -> int:
    return min(psutil.virtual_memory().available, memory_limit())


def cgroup_limits(root: Path = Path("/")) -> Iterator[int]:
    """The limits of this process's control groups, version 1 or 2, and of all groups above."""
    memberships = root / "proc/self/cgroup"
    for line in memberships.read_text().splitlines() if memberships.exists() else ():
        _, controllers, name = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        group = Path(name.lstrip("/"))
        file = "memory.limit_in_bytes" if controllers else "memory.max"
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):  # no such file, or it says "max"
                yield int((root / "sys/fs/cgroup" / controllers / level / file).read_text())


def slurm_limits(environment: Mapping[str, str]) -> Iterator[int]:
    """What the job was granted on this node. SLURM counts in MB, and 0 means all."""

    def number(name: str) -> int:
        text = environment.get(f"SLURM_{name}", "")
        return int(text) if text.isdecimal() else 0

    cpus = number("CPUS_ON_NODE") or number("CPUS_PER_TASK") or 1
    grants = number("MEM_PER_NODE"), cpus * number("MEM_PER_CPU")
    return (2**20 * megabytes for megabytes in grants if megabytes)
