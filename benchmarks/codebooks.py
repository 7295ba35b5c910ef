"""Codebooks that grow beside fitted ones: accuracy, time, and the gain from several talkers.

python benchmarks/codebooks.py accuracy DIGITS_FOLDER coffee.csv
python benchmarks/codebooks.py time DIGITS_FOLDER coffee.csv
python benchmarks/codebooks.py talkers DIGITS_FOLDER
"""

import argparse
import tempfile
from pathlib import Path

from timing import command, fastest

import firstwords as fw

BOTH = {"encoder.codebooks_from": ["heard", "corpus"]}
_WIDEST = ["speaker_ci_low", "speaker_ci_high"]
LEARNERS = {"nmf": {}, "kalman": {}}


def accuracy(digits: str, coffee: str) -> None:
    """Coffee names no speakers, so its blocks are of one drink after another."""
    for corpus, by in ((digits, "speaker"), (coffee, "keyword")):
        changes = {"learners": LEARNERS, "sweep": BOTH, "probes.0.every": None, "hypotheses": None}
        # Without `redraw`, the luck of one k-means and one split would be in every replicate.
        changes |= {"schedules.blocked.by": by, "redraw": True}
        if corpus == coffee:
            changes |= {"corpus.pattern": None, "corpus.split": None}
            changes |= {f"schedules.{name}.utterances": "all" for name in ("mixed", "blocked")}
        results = fw.load_scenario("digits", corpus=corpus, overrides=changes).run()
        for learner in LEARNERS:
            for schedule in ("mixed", "blocked"):
                levels = {"learner": learner, "schedule": schedule}
                rows = results.compare(codebooks_from=["heard", "corpus"], **levels)
                print(corpus, learner, schedule, rows["verdict"].iloc[0])


def time(digits: str, coffee: str) -> None:
    """Whole commands with one job. The best of three has its frames, and any fitting, cached."""
    studies = {
        "digits": ("digits", "--corpus", digits),
        "coffee": (Path(__file__).with_name("sentences.yaml"), "--corpus", coffee),
        "synthetic speech": ("acorns",),
    }
    for name, study in studies.items():
        with tempfile.TemporaryDirectory() as out:

            def run(source: str, study: tuple = study, out: str = out) -> tuple[float, float]:
                changes = f"encoder.codebooks_from={source}", "learners={nmf: {}}", "replicates=10"
                settings = [part for change in changes for part in ("--set", change)]
                return command("run", *study, *settings, "--jobs", 1, "--out", out, "--overwrite")

            (grown, _), (fitted, _) = fastest(lambda: run("heard"), lambda: run("corpus"))
        print(f"{name}: {grown:.1f} s grown, {fitted:.1f} s fitted, {grown / fitted:.2f} times")


def talkers(digits: str) -> None:
    changes = {"replicates": 30, "sweep": BOTH, "probes.0.every": None, "hypotheses": None}
    results = fw.load_scenario("talker-variability", corpus=digits, overrides=changes).run()
    for group in ("test-only", "trainable"):
        for source in ("heard", "corpus", ["heard", "corpus"]):
            rows = results.compare(schedule=["three", "one"], codebooks_from=source, group=group)
            print(group, source, rows["verdict"].iloc[0])
            print("  over words and speakers too:", rows[_WIDEST].round(3).iloc[0].tolist())


if __name__ == "__main__":
    parts = {work.__name__: work for work in (accuracy, time, talkers)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("corpora", nargs="+")
    arguments = parser.parse_args()
    parts[arguments.part](*arguments.corpora)
