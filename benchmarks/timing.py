"""Timing that is fair on a noisy machine."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any


def fastest(*works: Callable[[], Any], rounds: int = 3) -> list[tuple[float, Any]]:
    """Each work's least time in seconds, and its result. They take turns, so noise hits all."""
    best: list[tuple[float, Any]] = [(float("inf"), None)] * len(works)
    for _ in range(rounds):
        for i, work in enumerate(works):
            start = time.perf_counter()
            result = work()
            best[i] = min(best[i][0], time.perf_counter() - start), result
    return best


def command(*arguments: object) -> tuple[float, float]:
    """Run firstwords. Gives its seconds, and the peak MB of its largest process."""
    start = time.perf_counter()
    program = Path(sys.executable).with_name("firstwords")
    process = subprocess.Popen([program, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"firstwords {' '.join(map(str, arguments))} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 2 ** (
        20 if sys.platform == "darwin" else 10
    )
