"""Whether a fit tells guessing from associating, where everyone has trials of their own.

python benchmarks/individuals.py [EXPERIMENTS FOR_INTERVALS]     by default 5 and 40

A synthetic person is a learner with one seed, who answers by Luce's rule.
"""

import sys
import tempfile
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from firstwords.agents import Utterance
from firstwords.agents.memories import KINDS
from firstwords.encoders.corpora.trials import Trials
from firstwords.simulation import fit
from firstwords.simulation.fitting.people import people_of
from firstwords.simulation.fitting.prediction import Predictor
from firstwords.simulation.fitting.scenario import fit_scenario
from firstwords.simulation.scenario.loading import read_scenario
from firstwords.simulation.summaries.ranking import verdict

TRUTH = {
    "propose-but-verify": {"recall": 0.5, "recall_confirmed": 0.85},
    "kachergis": {"rate": 0.1},
}
FREE = {
    "propose-but-verify": {"free": {"recall": [0, 1], "recall_confirmed": [0, 1]}},
    "kachergis": {"free": {"rate": [0.001, 20]}},
}
COLUMNS = ["condition", "participant", "split", "words", "keywords", "foils", "chosen"]


def person(maker, rng):
    return resolve_name(KINDS[maker])(TRUTH[maker], int(rng.integers(2**31)))


def picked(scores, offered, rng):
    weights = np.array([scores.get(x, 0) for x in offered]) + 1e-12
    return rng.choice(offered, p=weights / weights.sum())


def tested_at_the_end(maker, rng, people=20):
    """Eight designs of 12 words, with these people in each, who pick among four objects."""
    for size, times in [(1, 1), (1, 3), (2, 2), (2, 6), (3, 3), (3, 6), (4, 3), (4, 6)]:
        design = Trials.Options(words=12, per_trial=size, repetitions=times)
        for who in range(people):
            corpus, memory = Trials(design, int(rng.integers(2**31))).read(), person(maker, rng)
            objects, facts = corpus.keyword_names, (f"{size} x {size}, {times} times", f"p{who}")
            for row, split in enumerate(corpus.table["split"]):
                words, shown = corpus.symbols[row], corpus.keywords[row]
                if split == "train":
                    memory.learn(Utterance.from_words(words, shown))
                    yield *facts, split, " ".join(words), "|".join(shown), "", ""
                    continue
                foils = rng.choice([x for x in objects if x not in shown], 3, replace=False)
                scores = memory.keyword_scores(Utterance.from_words(words))
                chosen = picked(scores, [*shown, *foils], rng)
                yield *facts, split, words[0], shown[0], "|".join(foils), chosen


def tested_at_the_end_in_larger_groups(maker, rng):
    return tested_at_the_end(maker, rng, 80)


def asked_on_each_trial(maker, rng):
    """Twenty people hear each of 12 words five times, with five objects in view."""
    for who in range(20):
        memory = person(maker, rng)
        for word in np.concatenate([rng.permutation(12) for _ in range(5)]):
            shown = [f"o{x}" for x in (word, *(word + 1 + rng.choice(11, 4, replace=False)) % 12)]
            memory.learn(trial := Utterance.from_words([f"w{word}"], shown))
            scores = getattr(memory, "selection", memory.keyword_scores)(trial)
            yield (
                "all",
                f"p{who}",
                "train",
                f"w{word}",
                "|".join(shown),
                "",
                picked(scores, shown, rng),
            )


def fitted(design, maker, experiment, learners, **keys):
    rows = pd.DataFrame(design(maker, np.random.default_rng(experiment)), columns=COLUMNS)
    if design is not asked_on_each_trial:
        right = (rows.pop("chosen") == rows["keywords"]).astype(int)
        rows["human"] = right.where(rows["split"] == "test")
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(path := Path(folder, "trials.csv"), index=False)
        scenario = {"corpus": {"path": path}, "learners": learners, "seed": experiment, **keys}
        found = fit(scenario, Path(folder, "fit"), report=False, progress=False)
        return found, people_of(fit_scenario(*read_scenario(scenario)[:2])).observations


def gap_to_many_simulations(found, observations, maker):
    """Between its reported error and that of 20,000 simulations of each person, as a share."""
    values = dict(found.parameters.query("learner == @maker")[["parameter", "value"]].to_numpy())
    predict = Predictor(resolve_name(KINDS[maker]), observations, 10**6, 3200)
    rule = {"exponent": 1, "lapse": 0}
    many = np.mean([predict(values, rule, draw) for draw in range(100)], axis=0)
    error = np.square(many - [x.human for x in observations]).sum()
    return abs(found.ranking.set_index("learner")["sse"][maker] / error - 1)


def recovery(design, maker, experiments):
    first = named = wrong = 0
    people, gaps = [], []
    for experiment in range(experiments):
        each = design is asked_on_each_trial
        found, observations = fitted(design, maker, experiment, FREE, each_participant=each)
        right = found.ranking["learner"][0] == maker
        winner = not verdict(found)[0].startswith(("There is no winner", "No learner"))
        first, named, wrong = first + right, named + (winner and right), wrong + (winner > right)
        if each:
            best = found.participants.query("best").drop_duplicates("participant")["learner"]
            people.append([(best == maker).sum(), (best != maker).sum()])
        elif maker in found.record.stochastic and design is tested_at_the_end:
            gaps.append(gap_to_many_simulations(found, observations, maker))
    said = f"first in {first}, named the winner in {named}, another named in {wrong}"
    if people:
        said += "; {} people go to it and {} to the other".format(*np.sum(people, axis=0))
    return said + (f"; its error is off by {max(gaps):.2%} at most" if gaps else "")


def coverage(design, maker, experiments):
    learners, truth = {maker: FREE[maker]}, TRUTH[maker]
    each = (fitted(design, maker, 1000 + i, learners, folds=0)[0] for i in range(experiments))
    rows = pd.concat(x.parameters for x in each)
    covered = rows["parameter"].map(truth).between(rows["ci_low"], rows["ci_high"])
    return ", ".join(
        f"{name} {truth[name]:g} as {rows['value'][own].median():.3g} ({covered[own].mean():.0%})"
        for name in truth
        for own in [rows["parameter"] == name]
    )


if __name__ == "__main__":
    experiments, for_intervals = map(int, sys.argv[1:] or (5, 40))
    for design in (tested_at_the_end, tested_at_the_end_in_larger_groups, asked_on_each_trial):
        for maker in TRUTH:
            print(f"{design.__name__.replace('_', ' ').capitalize()}, made by {maker}")
            if experiments:
                print(f"  Of {experiments}: {recovery(design, maker, experiments)}", flush=True)
            if for_intervals and design is not tested_at_the_end_in_larger_groups:
                print(
                    f"  Median value (coverage): {coverage(design, maker, for_intervals)}",
                    flush=True,
                )
