"""Time and peak memory of whole commands, at the usual size and at ten times that."""

import itertools
import os
import tempfile
from pathlib import Path

from timing import command

SYLLABLES = ["ba", "dee", "ko", "mu", "sha", "lo", "fi", "ta", "ge", "noo"]
KEYWORDS = ", ".join(f"{a}{b}n" for a, b in itertools.product(SYLLABLES, repeat=2))
ONE_SCHEDULE = ["schedules={mixed: {}}", "hypotheses=[]"]
SPEECH = [*ONE_SCHEDULE, "replicates=1"]
TEXT = ["learners={isa: {}}", "hypotheses=[]", "replicates=1"]

# The same number of checkpoints at each size, so that the work grows with the input alone.
JOBS = {
    "480 utterances, 10 keywords": ("acorns", SPEECH),
    "4,800 utterances, 100 keywords": (
        "acorns",
        [*SPEECH, f"corpus.keywords=[{KEYWORDS}]", "probes.0.every=100"],
    ),
    "400,000 tokens, 5,000 types": (
        "word-learners",
        [*TEXT, "corpus.tokens=400000", "corpus.types=5000"],
    ),
    "4 million tokens, 50,000 types": (
        "word-learners",
        [*TEXT, "corpus.tokens=4000000", "corpus.types=50000"],
    ),
    "10 replicates (20 runs)": ("acorns", []),
    "100 replicates (200 runs)": ("acorns", ["replicates=100"]),
}


def main() -> None:
    print("| Synthetic job | Seconds | Peak MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["FIRSTWORDS_CACHE"] = str(Path(scratch) / "cache")
        for name, (scenario, changes) in JOBS.items():
            settings = [word for change in changes for word in ("--set", change)]
            out = Path(scratch) / "results"
            seconds, peak = command(
                "run", scenario, *settings, "--out", out, "--overwrite", "--jobs", 1, "--no-report"
            )
            print(f"| {name} | {seconds:.0f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
