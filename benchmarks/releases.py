"""Whole commands beside those of an earlier release. See docs/findings/speed.md.

The two take turns. Each has first run every command, so its kernels are compiled.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from long_recordings import record
from timing import OURS, Cost, cost_of

ONCE = "--set", "replicates=1"
# The arguments of `run`, and how many times it is timed.
SHORT = {
    "`acorns --set replicates=1`": (("acorns", *ONCE), 5),
    "`yu-smith`": (("yu-smith",), 5),
}
LONG = {f"`{name}`": ((name,), 1) for name in ("inside", "infant-lab", "responsive")}


def compare(
    title: str, arguments: tuple, rounds: int, other: Path, scratch: Path, cold: bool = False
) -> None:
    def cost(program: Path, *changes: str) -> Cost:
        cache = scratch / ("ours" if program == OURS else "theirs")
        os.environ["FIRSTWORDS_CACHE"] = str(cache)
        shutil.rmtree(scratch / "results", ignore_errors=True)
        for shelf in ("frames", "codebooks", "codes") if cold else ():
            shutil.rmtree(cache / shelf, ignore_errors=True)
        return cost_of("run", *arguments, *changes, "--out", scratch / "results", program=program)

    programs = other, OURS
    for program in programs:
        cost(program, "--set", "replicates=2")
    costs = [[cost(program) for program in programs] for _ in range(rounds)]
    theirs, ours = (min(of_program) for of_program in zip(*costs, strict=True))
    cells = [f"{before:,.1f}, {now:,.1f}" for before, now in zip(theirs, ours, strict=True)]
    print(f"| {title} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the other release's `firstwords` program")
    parser.add_argument("--short", action="store_true", help="only the two short commands")
    arguments = parser.parse_args()
    print("| Then, now | Seconds | CPU seconds | Peak MB |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        for title, (command, rounds) in (SHORT if arguments.short else SHORT | LONG).items():
            compare(title, command, rounds, arguments.other, scratch)
        for rate in () if arguments.short else (16_000, 44_100):
            manifest = record(scratch, 10, rate=rate).with_name("manifest.csv")
            command = "acorns", *ONCE, "--corpus", manifest
            compare(f"Ten hours at {rate:,} Hz", command, 2, arguments.other, scratch, cold=True)


if __name__ == "__main__":
    main()
