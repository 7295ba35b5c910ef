"""The segmenters: their scores, their growth with the corpus, and what found words cost.

python benchmarks/segmentation.py scores CORPUS [--set KEY=VALUE ...]
python benchmarks/segmentation.py growth LARA
python benchmarks/segmentation.py meanings LARA
python benchmarks/segmentation.py stream CORPUS
"""

import argparse
import tempfile
import time
from collections.abc import Iterable
from itertools import product

import numpy as np
import pandas as pd
import yaml
from timing import command

import firstwords as fw
from firstwords.simulation.probes.sounds.cuts import tallies, utterance_cuts

KINDS = {
    "segmenter": fw.Segmenter,
    "phocus": fw.Phocus,
    "puddle": fw.Puddle,
    "transitions": fw.Transitions,
}


def scores(path: str, overrides: dict) -> None:
    """As papers score an incremental model: it cuts each utterance, and then learns from it."""
    model = fw.load_scenario("segmentation", corpus=path, overrides=overrides).simulate()
    probe = model.watches["segmenter"].probes["segmentation"]
    phonemes = probe.situation.corpus.phonemes
    said = probe.situation.utterances(np.arange(len(phonemes.symbols)))
    fw.Segmenter().learn(said[0])  # which loads the kernels
    rows = {}
    for name, kind in KINDS.items():
        memory = kind()
        cuts = utterance_cuts(phonemes)
        start = time.process_time()
        for first, utterance in zip(phonemes.symbols.offsets, said, strict=False):
            cuts[[first + place for place in memory.word_boundaries(utterance)]] = True
            memory.learn(utterance)
        seconds = time.process_time() - start
        above, below = tallies(phonemes, cuts)["token"].ratios()["f"]
        rows[name] = {
            "all": above.sum() / below.sum(),
            "last fifth": above[probe.rows].sum() / below[probe.rows].sum(),
            "CPU seconds": seconds,
        }
    print(f"Token F in one pass over {len(said):,} utterances")
    print(pd.DataFrame(rows).T.round(3))


def growth(lara: str, _: dict) -> None:
    """Whole commands, with one learner that hears more and more of the corpus, and then again."""
    settings = ["replicates=1", "learners={segmenter: {}}", "hypotheses=null", "probes.0.at=null"]
    for utterances in (1000, 19_000, 38_000, 76_000, 152_000, 304_000):
        schedule = (
            f"schedules={{corpus: {{order: corpus, utterances: {utterances}, repeat: true}}}}"
        )
        with tempfile.TemporaryDirectory() as out:
            changes = [part for x in (*settings, schedule) for part in ("--set", x)]
            arguments = "--corpus", lara, "--out", f"{out}/run", "--jobs", 1, *changes
            seconds, megabytes = command("run", "segmentation", *arguments)
        print(f"{utterances:>8,} utterances {seconds:6.1f} s {megabytes:5.0f} MB")


def meanings(lara: str, _: dict) -> None:
    """Speech is inflected, so found words are set beside the words as said, and not the lemmas."""
    inputs = {
        "lemmas": ({}, {}),
        "true words": ({"corpus.tokens": "surface"}, {}),
        "found words": ({"corpus.phonemise": "en-gb"}, {"words_from": "segmenter"}),
    }
    rows = {}
    for heard, (of_corpus, of_learner) in inputs.items():
        changes = of_corpus | {
            "replicates": 3,
            "learners": dict.fromkeys(("isa", "ppmi"), of_learner),
            "probes": [{"kind": "categories"}],
            "hypotheses": None,
        }
        measures = fw.load_scenario("words", corpus=lara, overrides=changes).run().measures
        nouns = measures.query("final and group == 'nouns' and measure in ('ap', 'ap_published')")
        rows[heard] = nouns.groupby(["measure", "learner"])["value"].mean()
    table = pd.DataFrame(rows)
    print(table.assign(kept=table["found words"] / table["true words"]).round(3))


def stream(path: str, overrides: dict) -> None:
    """Forty languages of four words, each heard for 180 words with no pause, after Saffran."""
    scenario = fw.load_scenario("segmentation", corpus=path, overrides=overrides)
    model = scenario.changing(schedules={"corpus": {"order": "corpus"}}).simulate()
    naive = {name: learner.memory.copy() for name, learner in model.learners.items()}
    model.advance()
    taught = {name: learner.memory for name, learner in model.learners.items()}
    phonemes = model.watches["segmenter"].probes["segmentation"].situation.corpus.phonemes
    vowels = [x for x in phonemes.symbols.ranked if x in phonemes.vowels][:5]
    consonants = [x for x in phonemes.symbols.ranked if x not in phonemes.vowels][:10]
    syllables = list(product(consonants, vowels))

    def said(parts: Iterable[int]) -> fw.Utterance:
        return fw.Utterance.from_phonemes([x for i in parts for x in syllables[i]], vowels=vowels)

    rows = []
    for rng in map(np.random.default_rng, range(40)):
        words = rng.choice(len(syllables), (4, 3), replace=False)
        part_words = np.roll(words.ravel(), 1).reshape(4, 3)
        order = np.cumsum(rng.integers(1, 4, 180)) % 4  # no word twice in a row
        for past, memories in (("no past", naive), ("after the corpus", taught)):
            for name, memory in memories.items():
                infant = memory.copy()
                infant.learn(said(words[order].ravel()))
                whole, part = (
                    sum(infant.familiarity(said(x)) for x in y) for y in (words, part_words)
                )
                rows.append({"past": past, "learner": name, "prefers words": whole > part})
    print(pd.DataFrame(rows).groupby(["learner", "past"])["prefers words"].sum().unstack())


if __name__ == "__main__":
    parts = {work.__name__: work for work in (scores, growth, meanings, stream)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("corpus")
    parser.add_argument("--set", action="append", default=[])
    arguments = parser.parse_args()
    settings = (setting.split("=", 1) for setting in arguments.set)
    overrides = {key: yaml.safe_load(value) for key, value in settings}
    parts[arguments.part](arguments.corpus, overrides)
