"""Do the intervals of `production` and `norms` hold their level, and how long does a child take?

    python benchmarks/next_words.py [CORPUS] [DRAWS]

The corpus is one child's transcripts; by default she is synthetic. Each draw gives every word a
new random vector, so an interval should lie above 0 in at most 2.5% of the draws, and below 0
in no more.
"""

import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import pandas as pd

from firstwords.simulation import load_scenario, run, simulate
from firstwords.simulation.probes.children import forecast
from firstwords.simulation.probes.children.norms import errors, explained
from firstwords.simulation.probes.meanings.knowledge import Yardstick
from firstwords.simulation.probes.meanings.usage import Usage


def interval(measures, name):
    return [measures[name + end] for end in ("", "_low", "_high")]


def level(name, intervals):
    mean, low, high = np.transpose(intervals)
    print(
        f"{name}: mean gain {mean.mean():+.4f}; of {len(mean)} intervals, {np.sum(low > 0)} lie "
        f"above 0 and {np.sum(high < 0)} below"
    )


def main(path=None, draws=200):
    changes = {} if path else {"corpus.children": 1}
    scenario = load_scenario("first-words", corpus=path, overrides=changes)
    with tempfile.TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), time.process_time()
        results = run(scenario, folder, jobs=1, progress=False)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"first-words with its report, one job: {wall:.0f} s ({cpu:.0f} s of CPU)")
        questions = forecast.unstacked(results.arrays("production/next", learner="isa"))
        norms = results.arrays("norms", learner="isa")
        norms = pd.DataFrame({name: x for name, x in norms.items() if name != "unmatched"})

    corpus = simulate(scenario).stream.corpus
    ages = corpus.table["age"].to_numpy()
    sticks = [Yardstick(Usage(corpus, np.flatnonzero(ages <= x.age))) for x in questions]
    whole = Yardstick(Usage(corpus, np.arange(len(corpus))))
    place = {word: i for i, word in enumerate(corpus.symbols.vocabulary)}
    gains, r2_gains = [], []
    for seed in range(int(draws)):
        table = np.random.default_rng(seed).normal(size=(len(place), 50))

        def vectors(words, table=table):
            return table[[place[word] for word in words]]

        asked = [
            replace(x, knowledge=stick.knowledge(vectors, x.words.tolist()))
            for x, stick in zip(questions, sticks, strict=True)
            if x.answerable
        ]
        answers = [
            (x, forecast.predict(x, forecast.weights(asked[:i]))) for i, x in enumerate(asked) if i
        ]
        gains.append(interval(forecast.scored(answers), "gain"))
        if len(norms):
            knowledge = whole.knowledge(vectors, norms["token"].tolist())
            r2_gains.append(
                interval(explained(errors(norms.assign(knowledge=knowledge))), "r2_gain")
            )
    level("production", gains)
    if r2_gains:
        level("norms", r2_gains)


if __name__ == "__main__":
    main(*sys.argv[1:])
