"""The episodic learner's speed: matching against librosa, and a run at ten times the audio.

    python benchmarks/episodic.py [matching] [growth] [turns] [--corpus MANIFEST]

With a corpus, it also times one whole run on that, with 12 looks. Times are CPU seconds.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import librosa
import numpy as np
import soundfile
import yaml
from threadpoolctl import threadpool_limits
from timing import cost_of

from firstwords.agents.memories import matching
from firstwords.encoders.speech.front_end import Speech


def least(work: Callable[[], np.ndarray], rounds: int) -> tuple[float, np.ndarray]:
    result, times = work(), []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times), result


def against_librosa() -> None:
    """The default store against 3.3 s of speech. librosa gets its costs from one matrix product."""
    rng = np.random.default_rng(0)
    frames, *fragments = (
        matching.unit_frames(Speech(rng.normal(size=(n, 39)), 0.02), 0) for n in [165] + [32] * 1500
    )
    bank, lengths = matching.bank(fragments, 39), np.array([6, 12, 20, 32])
    stacked = np.concatenate(fragments).astype(np.float32)
    steps = {"step_sizes_sigma": np.array([[1, 1], [1, 2], [2, 1]]), "weights_mul": [1, 1, 2]}

    def theirs() -> np.ndarray:
        costs = 1 - stacked @ frames.T.astype(np.float32) / matching.UNIT**2
        tables = (
            librosa.sequence.dtw(C=x, subseq=True, backtrack=False, **steps)
            for x in np.split(costs, len(fragments))
        )
        return np.array([1 - table[lengths - 1].min(axis=1) / lengths for table in tables])

    ours, found = least(lambda: matching.best_matches(frames, bank, lengths)[0], 30)
    plain, expected = least(theirs, 4)
    print(
        f"Matching 1,500 fragments: {1000 * ours:.1f} ms; librosa {1000 * plain:.0f} ms, "
        f"{plain / ours:.1f} times as long. Largest difference {np.abs(found - expected).max():.0e}"
    )


def one_run(label: str, manifest: Path, looks: int = 12, **schedule: object) -> None:
    """A whole command with an empty cache, so its figures include computing the frames."""
    training = manifest.read_text("utf-8").count(",train")
    scenario = {
        "replicates": 1,
        "corpus": {"path": str(manifest.resolve())},
        "learners": {"episodic": {}},
        "schedules": {"mixed": {"order": "mixed", **schedule}},
        "probes": [{"kind": "accuracy", "every": -(-training // looks)}],
    }
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "s.yaml"), Path(folder, "results")
        file.write_text(yaml.safe_dump(scenario))
        os.environ["FIRSTWORDS_CACHE"] = str(Path(folder, "cache"))
        cost = cost_of("run", file, "--out", out, "--jobs", 1, "--no-report")
    print(f"{label}: {cost.cpu:.0f} s, {cost.mb:.0f} MB")


def noises(folder: Path, count: int) -> Path:
    """Utterances of 1.5 s, a fifth of them for test. Speed does not depend on what is said."""
    rng, lines = np.random.default_rng(0), ["file,keywords,split"]
    for i in range(count):
        soundfile.write(folder / f"{i}.wav", rng.normal(0, 0.1, 24_000), 16_000)
        lines.append(f"{i}.wav,w{i % 10},{'test' if i < count / 5 else 'train'}")
    (folder / "manifest.csv").write_text("\n".join(lines))
    return folder / "manifest.csv"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["matching", "growth", "turns"])
    parser.add_argument("--corpus", type=Path, help="a manifest with a split column")
    given = parser.parse_args()
    if "matching" in given.parts:
        with threadpool_limits(1):
            against_librosa()
    if given.corpus:
        one_run(f"{given.corpus.name}, 12 looks", given.corpus)
    with tempfile.TemporaryDirectory() as folder:
        if {"growth", "turns"} & set(given.parts):
            one_run("600 synthetic utterances, 12 looks", small := noises(Path(folder), 600))
        if "turns" in given.parts:
            one_run(
                "The same, answering at each turn", small, caregiver="repeat-errors", repeat=True
            )
        if "growth" in given.parts:
            one_run("6,000 synthetic utterances, 12 looks", noises(Path(folder), 6000))
