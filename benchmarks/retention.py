"""What `forgetting` does to two target words over a delay, for each learner, and why NMF's rise.

    python benchmarks/retention.py DIGITS_FOLDER

After 100 utterances of other words, each target comes six times in a row. Then only other words do.
"""

import argparse
import tempfile

import numpy as np
import pandas as pd

from firstwords.simulation import run, simulate

FORGETTING, BEFORE, DELAYS, REPLICATES = 0.02, 112, [0, 50, 100, 200], 10
OF_SPEECH = ["nmf", "delta", "kalman", "episodic", "isa", "ri"]
OF_WORDS = ["tally", "fazly", "kachergis", "competition", "contingency"]
OF_WORDS += ["propose-but-verify", "pursuit"]
TRIALS = {"kind": "trials", "words": 10, "per_trial": 2, "repetitions": 100}


def scenario(corpus: dict, kinds: list[str]) -> dict:
    spacing = {"choose": 2, "times": 6, "delay": DELAYS[-1]}
    return {
        "replicates": REPLICATES,
        "corpus": corpus,
        "learners": {kind: {"forgetting": FORGETTING} for kind in kinds},
        "schedules": {"massed": {"utterances": BEFORE + DELAYS[-1], "spacing": spacing}},
        "probes": [{"kind": "accuracy", "at": [BEFORE + x for x in DELAYS]}],
    }


def accuracies(corpus: dict, kinds: list[str]) -> pd.DataFrame:
    levels = {str(x): {f"learners.{k}.forgetting": x for k in kinds} for x in (0, FORGETTING)}
    with tempfile.TemporaryDirectory() as out:
        swept = scenario(corpus, kinds) | {"sweep": {"forgetting": levels}}
        rows = run(swept, out, report=False).measures.query("group == 'targets'")
    rows = rows.assign(delay=rows["checkpoint"] - BEFORE)
    return rows.pivot_table("value", "learner", ["forgetting", "delay"], sort=False)


def spliced(corpus: dict, replicate: int) -> dict[tuple[int, int], float]:
    """NMF's accuracy with the targets' columns from one delay, and all others from another."""
    # Columns of two moments can be spliced only if a code means the same sound at both.
    fitted = {"encoder": {"codebooks_from": "corpus"}}
    simulation = simulate(scenario(corpus, ["nmf"]) | fitted, replicate=replicate)
    memory, probe = simulation.learners["nmf"].memory, simulation.watches["nmf"].probes["accuracy"]
    targets, corpus = simulation.stream.targets, probe.situation.corpus
    tests = [
        (x, corpus.keywords[row][0]) for x, row in zip(probe.questions, probe.rows, strict=True)
    ]
    tests = [pair for pair in tests if pair[1] in targets]
    states = {}
    for delay in (0, 100):
        simulation.advance(BEFORE + delay - simulation.heard)
        names, concepts = memory.concepts()
        scale = (1 - FORGETTING) ** memory.heard / memory.mass.sum(axis=0)
        sounds = [memory.acoustic_rows(x.features.copy()) * scale for x, _ in tests]
        states[delay] = sounds, concepts, memory.mass[0] / memory.mass.sum(axis=0)
    theirs = states[0][1][[names.index(x) for x in targets]].sum(axis=0) > 0.2

    def accuracy(own: int, others: int) -> float:
        concepts, heard = (np.where(theirs, states[own][i], states[others][i]) for i in (1, 2))
        right = []
        for (utterance, word), a, b in zip(tests, states[own][0], states[others][0], strict=True):
            W, h = np.where(theirs, a, b), np.ones(len(theirs))
            for _ in range(memory.options.iterations):
                h *= W.T @ (utterance.counts / (W @ h)) / heard
            right.append(names[(concepts @ h).argmax()] == word)
        return float(np.mean(right))

    return {(own, others): accuracy(own, others) for own in states for others in states}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("digits")
    digits = {"kind": "recordings", "path": parser.parse_args().digits, "split": {"per_cell": 3}}
    digits["pattern"] = "{keyword}_{speaker}_{take}.wav"
    print("Digits", accuracies(digits, OF_SPEECH).round(2), sep="\n")
    print("Synthetic trials", accuracies(TRIALS, OF_WORDS).round(2), sep="\n")
    mixed = pd.DataFrame([spliced(digits, x + 1) for x in range(REPLICATES)]).mean()
    mixed.index = pd.MultiIndex.from_tuples(mixed.index, names=["targets' columns", "the others"])
    print("NMF, with columns from these delays", mixed.unstack().round(2), sep="\n")


if __name__ == "__main__":
    main()
