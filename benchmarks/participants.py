"""How time grows with a trials file in which everyone has 82 trials and 18 tests of their own.

python benchmarks/participants.py [PEOPLE ...]     by default 125, 250 and 500: up to 50,000 rows
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from timing import OURS

RUN = {
    "replicates": 1,
    "corpus": {"path": "t.csv"},
    "learners": {"tally": {}},
    "schedules": {"trials": {"order": "corpus"}},
    "probes": [{"kind": "forced-choice"}],
}
FIT = {
    "corpus": {"path": "t.csv"},
    "learners": {"tally": {"free": {"forgetting": [0, 0.3]}}},
    "folds": 0,
    "each_participant": True,
}


def trials(people):
    rng, rows = np.random.default_rng(0), []
    for who in range(people):
        for pairs in (rng.choice(18, 3, replace=False) for _ in range(82)):
            words, objects = " ".join(f"w{i}" for i in pairs), "|".join(f"o{i}" for i in pairs)
            rows.append((f"p{who}", "train", words, objects, None))
        rows += [(f"p{who}", "test", f"w{i}", f"o{i}", rng.integers(2)) for i in range(18)]
    return pd.DataFrame(rows, columns=["participant", "split", "words", "keywords", "human"])


def seconds(folder, *words):
    start = time.perf_counter()
    subprocess.run([OURS, *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


if __name__ == "__main__":
    print("people    rows   check     run     fit   (seconds, with the reports)")
    for people in map(int, sys.argv[1:] or [125, 250, 500]):
        with tempfile.TemporaryDirectory() as folder:
            trials(people).to_csv(Path(folder, "t.csv"), index=False)
            for name, scenario in (("run", RUN), ("fit", FIT)):
                Path(folder, f"{name}.yaml").write_text(yaml.safe_dump(scenario))
            commands = ("check", "run.yaml"), ("run", "run.yaml"), ("fit", "fit.yaml")
            times = "".join(f"{seconds(folder, *x):8.1f}" for x in commands)
            print(f"{people:6}{100 * people:8,}{times}", flush=True)
