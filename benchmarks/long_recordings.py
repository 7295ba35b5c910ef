"""A first run on hours of long recordings, with an empty cache. See docs/findings/speed.md.

Each recording is an hour of synthetic speech with faint noise, cut up by a manifest.
"""

import argparse
import csv
import itertools
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
import soxr
from timing import command

from firstwords.encoders.corpora.spoken.synthetic_speech import SyntheticSpeech

TESTED = 200  # utterances, however long the corpus
COLUMNS = "file", "start", "end", "speaker", "keywords", "split"
STUDY = """
corpus: {kind: recordings, path: manifest.csv}
replicates: 2
learners: {nmf: {}}
schedules: {mixed: {order: mixed}}
probes: [{kind: accuracy, every: %d}]
"""


def record(folder: Path, hours: int, suffix: str = "wav", rate: int = 16_000) -> Path:
    """Writes the recordings and their manifest, and gives a scenario with ten looks."""
    corpus = SyntheticSpeech(SyntheticSpeech.Options()).read()
    waves = [soxr.resample(*soundfile.read(clip.path), rate) for clip in corpus.clips]
    rng = np.random.default_rng(0)
    said = itertools.cycle(rng.permutation(len(corpus)))
    rows = []
    for hour in range(hours):
        name = f"hour-{hour}.{suffix}"
        with soundfile.SoundFile(folder / name, "w", rate, 1) as file:
            start = 0.0
            while start < 3600:
                # Two sentences and a pause make an utterance of a usual length.
                first, second = next(said), next(said)
                wave = np.concatenate([waves[first], waves[second], np.zeros(rate // 2)])
                file.write(0.8 * wave + rng.normal(0, 1e-3, len(wave)))
                end = start + len(wave) / rate
                keywords = "|".join(sorted({*corpus.keywords[first], *corpus.keywords[second]}))
                speaker = corpus.table["speaker"].iloc[first]
                part = "test" if len(rows) < TESTED else "train"
                rows.append((name, f"{start:.3f}", f"{end:.3f}", speaker, keywords, part))
                start = end
    with (folder / "manifest.csv").open("w", newline="") as manifest:
        csv.writer(manifest).writerows([COLUMNS, *rows])
    scenario = folder / "study.yaml"
    scenario.write_text(STUDY % (len(rows) // 10))
    return scenario


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hours", type=int, nargs="+", help="one run for each")
    parser.add_argument("--format", default="wav", choices=["wav", "flac", "mp3"])
    arguments = parser.parse_args()
    print("| Hours | Seconds | Peak MB |\n|--:|--:|--:|")
    for hours in arguments.hours:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            os.environ["FIRSTWORDS_CACHE"] = str(folder / "cache")
            # In a process of its own, or its memory would count as the command's.
            with ProcessPoolExecutor(1) as apart:
                scenario = apart.submit(record, folder, hours, arguments.format).result()
            seconds, peak = command("run", scenario, "--out", folder / "results")
            print(f"| {hours} | {seconds:.0f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
