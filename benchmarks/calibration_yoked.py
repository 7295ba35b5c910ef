"""The error rates of the yoked contrast, from real runs on synthetic trials.

One long study is cut into experiments of ten replicates. With no responsiveness the true effect is
zero. With it, the mean of the whole study stands in for the truth.
"""

import sys
import tempfile
from dataclasses import replace

import pandas as pd

from firstwords.simulation import compare, run

EXPERIMENTS, REPLICATES = 200, 10


def rates(caregiver: dict, truth: float | None) -> str:
    scenario = {
        "replicates": EXPERIMENTS * REPLICATES,
        "corpus": {"kind": "trials", "words": 8, "per_trial": 1, "repetitions": 12},
        "visual": {"distractors": 1},
        "learners": {"delta": {"attention": "random"}},
        "schedules": {
            "own": {"utterances": 24, "repeat": True, "caregiver": caregiver},
            "yoked": {"yoked_to": "own"},
        },
        "probes": [{"kind": "accuracy"}],
    }
    with tempfile.TemporaryDirectory() as folder:
        results = run(
            scenario, folder, report=False, jobs=int(sys.argv[1]) if sys.argv[1:] else None
        )
        runs, size = results.record.runs, 2 * REPLICATES
        rows = pd.concat(
            compare(
                replace(
                    results,
                    record=results.record.model_copy(update={"runs": runs[first : first + size]}),
                ),
                compare={"schedule": ["own", "yoked"]},
            )
            for first in range(0, len(runs), size)
        )
    effect = rows["estimate"].mean() if truth is None else truth
    missed = [(rows[f"{x}ci_low"] > effect) | (rows[f"{x}ci_high"] < effect) for x in ("", "item_")]
    return f"| {caregiver} | {effect:.3f} | " + " | ".join(f"{x.mean():.1%}" for x in missed) + " |"


if __name__ == "__main__":
    print("| Caregiver | Effect | Interval misses: replicates | items |")
    print(rates({"kind": "repeat-errors", "responsiveness": 0}, 0), flush=True)
    print(rates({"kind": "repeat-errors"}, None), flush=True)
