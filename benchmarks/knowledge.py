"""Would another measure of a learner's knowledge predict a child's next words better than ours?

    python benchmarks/knowledge.py [CORPUS]

The corpus is one child's transcripts; by default she is synthetic, with a planted effect. Each of
16 measures takes the place of `knowledge` in the `production` probe's regression.
"""

import sys
import tempfile
from dataclasses import replace

import numpy as np
import pandas as pd

from firstwords.simulation import load_scenario, run, simulate
from firstwords.simulation.probes.children import forecast
from firstwords.simulation.probes.meanings.knowledge import (
    KNOWN,
    Yardstick,
    _CommonWords,
    evidence,
    random_vectors,
)
from firstwords.simulation.probes.meanings.precision import unit_rows
from firstwords.simulation.probes.meanings.usage import Usage

NEAR = 10


def measures(whole, latest, vectors, words, before):
    """`before` has each word's neighbours at the last age, and is brought up to date."""
    usage = whole.usage
    peers = _CommonWords(usage, whole._contexts, np.arange(len(usage.words)))
    places, common = usage.places(words), peers._common
    names = np.array(usage.words)[common]
    own, theirs = unit_rows(vectors(words)), unit_rows(vectors(names.tolist()))
    cosines, itself = own @ theirs.T, places[:, None] == common
    fits = peers._fits(places) - peers._usual_fit
    order, usual = (np.argsort(np.where(itself, np.inf, -x), axis=1) for x in (cosines, fits))
    near = order[:, :NEAR]
    nearness = np.take_along_axis(cosines, near, axis=1)
    found = {
        f"nearest {k}: used as it is": np.take_along_axis(fits, order[:, :k], axis=1).mean(axis=1)
        for k in (1, 5, 10, 25)
    }
    shared = [len({*a} & {*b}) for a, b in zip(near, usual[:, :NEAR], strict=True)]
    tags, stable = np.char.partition(names, "|")[:, 0], []
    for word, neighbours in zip(words, names[near], strict=True):
        stable.append(len({*neighbours} & before.get(word, set())))
        before[word] = {*neighbours}
    # What stands around the word, as a vector: does the word fit it better than others do?
    around = whole._contexts[places][:, -len(usage.words) :][:, common] @ theirs
    found |= {
        "neighbours shared with the input": shared,
        "density": nearness.mean(axis=1),
        "sharpness": nearness[:, 0] - nearness[:, -1],
        "centrality": cosines.mean(axis=1),
        "spread": cosines.std(axis=1),
        "clustering": (theirs @ theirs.T)[near[:, :, None], near[:, None, :]].mean(axis=(1, 2)),
        "neighbours' part of speech": (tags[near] == np.char.partition(words, "|")[:, :1]).mean(1),
        "neighbours' frequency": np.log(usage.counts[common])[near].mean(axis=1),
        "neighbours' stability": stable,
        "picked for its gaps": ((around * own).sum(1)[:, None] > around @ theirs.T).mean(axis=1),
    }
    return {name: evidence(usage.counts[places]) * x for name, x in found.items()} | {
        "correlation, latest quarter": latest.knowledge(vectors, words),
        "correlation (ours)": whole.knowledge(vectors, words),
    }


def main(path=None):
    scenario = load_scenario(
        "first-words", corpus=path, overrides={} if path else {"corpus.children": 1}
    )
    with tempfile.TemporaryDirectory() as folder:
        results = run(scenario, folder, jobs=1, report=False, progress=False)
        questions = forecast.unstacked(results.arrays("production/next", learner="isa"))
    simulation = simulate(scenario)
    corpus = simulation.stream.corpus
    sources = {name: x.memory.word_vectors for name, x in simulation.learners.items()}
    sources["random"] = random_vectors(1)
    asked, before = {}, {name: {} for name in sources}
    for question in (x for x in questions if x.answerable):
        rows = np.flatnonzero(corpus.table["age"] <= question.age)
        simulation.advance(len(rows) - simulation.heard)
        sticks = [Yardstick(Usage(corpus, x)) for x in (rows, rows[-len(rows) // 4 :])]
        for who, vectors in sources.items():
            for name, x in measures(*sticks, vectors, question.words.tolist(), before[who]).items():
                asked.setdefault((name, who), []).append(replace(question, knowledge=x))
    gains = {}
    for (name, who), own in asked.items():
        answers = [
            (x, forecast.predict(x, forecast.weights(own[:i]))) for i, x in enumerate(own) if i
        ]
        gains.setdefault(who, {})[name] = "{:+.3f} [{:+.3f}, {:+.3f}]".format(
            *forecast.gain(answers)
        )
    print("Gain in AUC over surface cues, with its interval over words")
    print(pd.DataFrame(gains).to_string())

    simulation.advance()
    usage = Usage(corpus, np.arange(len(corpus)))
    nouns = [x for x, n in zip(usage.words, usage.counts, strict=True) if x[:2] == "n|" and n >= 50]
    print(f"\nShare of the {len(nouns)} nouns heard 50 times that end at each criterion or above")
    known = pd.DataFrame({who: Yardstick(usage).knowledge(x, nouns) for who, x in sources.items()})
    print(pd.DataFrame({x: (known >= x).mean() for x in (0.1, 0.2, KNOWN, 0.4, 0.5)}).round(2))


if __name__ == "__main__":
    main(*sys.argv[1:])
