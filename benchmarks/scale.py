"""Every bundled scenario at its usual size and at ten times that. See docs/findings/speed.md.

A larger run hears ten times as much of a corpus ten times as long, with as many checkpoints.
"""

import argparse
import json
import os
import tempfile
from typing import Any

import yaml
from timing import Cost, cost_of, cost_of_python

from firstwords import scenarios
from firstwords.simulation.scenario.components import built_in

SIZE_OF_CORPUS = {
    "synthetic-speech": "train",
    "synthetic-text": "tokens",
    "synthetic-scenes": "utterances",
    "synthetic-children": "children",
    "trials": "words",
}
COUNTS = ("utterances", "every", "at", "corpus.words", "schedules.home.utterances")
AS_LONG_AS_LARA = {"kind": "synthetic-text", "tokens": 400_000, "types": 5000}
# `digits` is `acorns` on other recordings, and the fits have benchmarks of their own.
LEFT_OUT = ("digits", "cross-situational", "infant-pilot")
LOAD = """
import json, sys
import firstwords as fw
from firstwords.simulation.running.plan import make_plan
scenario = fw.load_scenario(sys.argv[1], overrides=json.loads(sys.argv[2]))
"""
FILL_THE_CACHE = LOAD + "make_plan(scenario).encode()"
FROM_PYTHON = LOAD + "scenario.run(jobs=1).measures"


def multiplied(value: Any, times: int, is_count: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: multiplied(x, times, is_count or key in COUNTS) for key, x in value.items()}
    if isinstance(value, list):
        return [multiplied(x, times, is_count) for x in value]
    return value * times if is_count else value


def changes_for(name: str, times: int) -> dict[str, Any]:
    written = yaml.safe_load(scenarios.bundled()[name].read_text("utf-8"))
    changes = {"replicates": min(written["replicates"], 2), "hypotheses": None}
    corpus = AS_LONG_AS_LARA if written["corpus"]["kind"] == "chat" else written["corpus"]
    size = SIZE_OF_CORPUS[corpus["kind"]]
    usual = (
        corpus.get(size) or built_in("corpus", corpus["kind"]).Options.model_fields[size].default
    )
    if f"corpus.{size}" not in str(written.get("sweep")):
        changes["corpus"] = corpus | {size: times * usual}
    if size != "children":  # each of whom hears as much as before
        for part in {"schedules", "sweep", "vary", "probes"} & set(written):
            changes[part] = multiplied(written[part], times)
    return changes


def costs(name: str, times: int) -> tuple[Cost, Cost]:
    """From the command line with the report, and from Python with no folder."""
    changes = changes_for(name, times)
    cost_of_python(FILL_THE_CACHE, name, json.dumps(changes))
    settings = [
        x for key, value in changes.items() for x in ("--set", f"{key}={json.dumps(value)}")
    ]
    from_python = cost_of_python(FROM_PYTHON, name, json.dumps(changes))
    with tempfile.TemporaryDirectory() as out:
        return cost_of("run", name, *settings, "--jobs", 1, "--out", out), from_python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="by default, all")
    names = parser.parse_args().names or [x for x in scenarios.bundled() if x not in LEFT_OUT]
    os.chdir(scenarios.bundled()["acorns"].parent)  # where the paths of their tables start
    print("| Scenario | CPU s | x 10 | From Python | x 10 | MB | x 10 |\n|---" + "|--:" * 6 + "|")
    for name in names:
        cost_of_python(FROM_PYTHON, name, json.dumps(changes_for(name, 1)))  # compiles the kernels
        (usual, usual_python), (large, large_python) = costs(name, 1), costs(name, 10)
        seconds = [f"{x.cpu:.1f}" for x in (usual, large, usual_python, large_python)]
        print(f"| {name} | {' | '.join(seconds)} | {usual.mb:.0f} | {large.mb:.0f} |", flush=True)


if __name__ == "__main__":
    main()
