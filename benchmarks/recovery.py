"""Whether a fit finds the learner and the values that made some synthetic results.

Each learner plays 100 people in eight random designs, and then all five are fitted to them.
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from firstwords import scenarios
from firstwords.encoders.corpora.trials import Trials
from firstwords.simulation import fit

TRUTH = {
    "competition": {"rate": 3, "interference": 0.5, "persistence": 0.2},
    "kachergis": {"rate": 0.3, "uncertainty": 2, "forgetting": 0.05},
    "fazly": {"smoothing": 0.1, "meanings": 30},
    "propose-but-verify": {"recall": 0.5, "recall_confirmed": 0.9},
    "pursuit": {"rate": 0.3, "smoothing": 0.02},
}
PEOPLE = 100


def designs():
    frames = []
    for size, times in [(1, 1), (1, 3), (2, 2), (2, 6), (3, 3), (3, 6), (4, 3), (4, 6)]:
        corpus = Trials(Trials.Options(words=12, per_trial=size, repetitions=times), 1).read()
        frames.append(
            corpus.table[["split"]].assign(
                condition=f"{size} x {size}, {times} times",
                words=[" ".join(corpus.symbols[row]) for row in range(len(corpus))],
                keywords=["|".join(names) for names in corpus.keywords],
            )
        )
    return pd.concat(frames, ignore_index=True)


def fitted(rows, human, learners, **keys):
    rows.loc[rows["split"] == "test", "human"] = human
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(path := Path(folder, "trials.csv"), index=False)
        scenario = {"corpus": {"path": path}, "learners": learners, **keys}
        found = fit(scenario, Path(folder, "fit"), jobs=1, report=False, progress=False)
        return found.ranking, found.parameters, found.predictions


if __name__ == "__main__":
    bundled = yaml.safe_load(scenarios.bundled()["cross-situational"].read_text("utf-8"))
    learners, rows = {name: bundled["learners"][name] for name in TRUTH}, designs()
    for name, truth in TRUTH.items():
        made = fitted(rows, 0.5, {name: truth}, folds=0, seed=2)[2].query("learner == @name")
        human = np.random.default_rng(0).binomial(PEOPLE, made["predicted"].clip(0, 1)) / PEOPLE
        ranking, values, _ = fitted(rows, human, learners, folds=4, starts=2)
        best = [f"{x.learner} {x.cv_sse:.2f}" for x in ranking[:2].itertuples()]
        own = [
            f"{x.parameter} {truth[x.parameter]:g} as {x.value:.3g} "
            f"[{x.ci_low:.3g}, {x.ci_high:.3g}]"
            for x in values[values["learner"] == name].itertuples()
        ]
        print(f"Made by {name}: {', '.join(best)}; {', '.join(own)}", flush=True)
