"""Timing that is fair on a noisy machine."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

OURS = Path(sys.executable).with_name("firstwords")


def fastest(*works: Callable[[], Any], rounds: int = 3) -> list[tuple[float, Any]]:
    """Each work's least time in seconds, and its result. They take turns, so noise hits all."""
    best: list[tuple[float, Any]] = [(float("inf"), None)] * len(works)
    for _ in range(rounds):
        for i, work in enumerate(works):
            start = time.perf_counter()
            result = work()
            best[i] = min(best[i][0], time.perf_counter() - start), result
    return best


class Cost(NamedTuple):
    seconds: float
    cpu: float  # seconds, over all its processes
    mb: float  # the peak of its largest process


def cost_of(*arguments: object, program: Path = OURS) -> Cost:
    """Of a firstwords command."""
    return _cost([program, *arguments])


def cost_of_python(program: str, *arguments: object) -> Cost:
    return _cost([sys.executable, "-c", program, *arguments])


def command(*arguments: object) -> tuple[float, float]:
    """Its seconds and MB."""
    cost = cost_of(*arguments)
    return cost.seconds, cost.mb


def _cost(words: list[object]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, words))} failed")
    mb = usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, mb)
