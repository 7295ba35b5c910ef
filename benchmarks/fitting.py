"""What one evaluation of a fit costs.

python benchmarks/fitting.py [TRIALS.csv]     by default, on trials of Yu and Smith's designs
"""

import sys
import time
from collections import Counter, defaultdict

from firstwords.agents import Memory, Utterance
from firstwords.simulation.fitting.people import people_of
from firstwords.simulation.fitting.prediction import Predictor
from firstwords.simulation.fitting.scenario import fit_scenario
from firstwords.simulation.scenario.loading import read_scenario


class Counting(Memory):
    """As plain and as quick as a user's learner gets, so that our overhead shows the most."""

    deterministic = True

    def __init__(self, options=None, seed=0):
        super().__init__(options, seed)
        self.together = defaultdict(Counter)

    def learn(self, utterance):
        for name in utterance.visual:
            self.together[name].update(utterance.words)

    def keyword_scores(self, utterance):
        return {name: sum(x[w] for w in utterance.words) for name, x in self.together.items()}


def milliseconds(work, repeats=9):
    """The median CPU time, after once to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.process_time()
        work()
        times.append(1000 * (time.process_time() - start))
    return sorted(times[1:])[repeats // 2]


def evaluation(kind, observations, options, replicates):
    predict = Predictor(kind, observations, 1, replicates)

    def evaluate():
        predict._latest.clear()  # as after a change of the learner's options
        for draw in range(1 if kind.deterministic else 2):
            predict(options, {"exponent": 2, "lapse": 0.1}, draw)

    return milliseconds(evaluate)


def bare(observations):
    """Only the calls of `learn` and `keyword_scores`, on utterances made beforehand."""
    tests = defaultdict(dict)
    for question in (q for x in observations for q in x.questions):
        tests[question.training][question.after, question.words] = Utterance.from_words(
            question.words
        )
    sessions = [([Utterance.from_words(*t) for t in x.trials], own) for x, own in tests.items()]

    def work():
        for trials, asked in sessions:
            memory = Counting()
            for trial in trials:
                memory.learn(trial)
            for test in asked.values():
                memory.keyword_scores(test)

    return milliseconds(work)


if __name__ == "__main__":
    scenario = fit_scenario(*read_scenario("cross-situational", *sys.argv[1:2])[:2])
    people = people_of(scenario)
    print(f"One evaluation on {people.source}")
    for x in scenario.candidates:
        cost = evaluation(
            x.memory.cls, people.observations, x.memory.values, scenario.spec.replicates
        )
        print(f"  {x.name:<20}{cost:8.2f} ms")
    ours, alone = evaluation(Counting, people.observations, {}, 1), bare(people.observations)
    print(
        f"  {'a plain learner':<20}{ours:8.2f} ms, {ours / alone:.2f} times its bare {alone:.2f} ms"
    )
