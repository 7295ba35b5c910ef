"""Fits to each answer, by its likelihood given the person's earlier ones."""

import random

import numpy as np
import pandas as pd
import pytest

from firstwords.agents import Memory
from firstwords.agents.memories.propose_but_verify import ProposeButVerify
from firstwords.agents.memories.pursuit import Pursuit
from firstwords.simulation import load_fit
from firstwords.simulation.fitting.particles import Filter
from firstwords.simulation.fitting.people import people_of
from firstwords.simulation.fitting.scenario import fit_scenario
from firstwords.simulation.scenario.loading import read_scenario
from firstwords.simulation.summaries import ranking

RECALL = {"recall": 0.5, "recall_confirmed": 0.9}
LUCE = {"exponent": 1, "lapse": 0}


def guessers(people, words=6, times=5, seed=0):
    """People who propose and verify, and say their guess on each trial."""
    rng, rows = np.random.default_rng(seed), []
    for who in range(people):
        guess, confirmed = {}, set()
        for w in [*range(words)] * times:
            shown = [w, *rng.choice([x for x in range(words) if x != w], 3, replace=False)]
            chance = 0.9 if (w, guess.get(w)) in confirmed else 0.5
            if guess.get(w) in shown and rng.random() < chance:
                confirmed.add((w, guess[w]))
            else:
                guess[w] = rng.choice(shown)
            rows.append(
                (f"p{who}", "train", f"w{w}", "|".join(f"o{x}" for x in shown), f"o{guess[w]}")
            )
    return pd.DataFrame(rows, columns=["participant", "split", "words", "keywords", "chosen"])


def exact(rows):
    """The forward algorithm over each word's guess and its confirmed objects."""
    beliefs = {}
    for row in rows.itertuples():
        shown, after = row.keywords.split("|"), {}
        for (guess, sure), p in beliefs.get(row.words, {(None, frozenset()): 1}).items():
            kept = (0.9 if guess in sure else 0.5) if guess in shown else 0
            for state, q in (
                ((row.chosen, sure | {guess}), kept if guess == row.chosen else 0),
                ((row.chosen, sure), (1 - kept) / len(shown)),
            ):
                after[state] = after.get(state, 0) + p * q
        yield (total := sum(after.values()))
        beliefs[row.words] = {state: p / total for state, p in after.items()}


@pytest.fixture
def answers(tmp_path):
    def read(data):
        (tmp_path / "a.csv").write_text(data if isinstance(data, str) else data.to_csv(index=False))
        scenario = fit_scenario(*read_scenario({"learners": {"tally": {}}}, tmp_path / "a.csv")[:2])
        return people_of(scenario).observations

    return read


def test_a_deterministic_learners_answers_by_hand(quick_fit):
    data = """split,words,keywords,foils,chosen
    train,a,A|B,,B
    train,a b,A|C,,A|C
    train,b,B|C,,null
    test,a,A,B,B
    test,a,A,,C
    test,b,C,Z,Z"""
    fit = quick_fit(data, {"tally": {}}, how={"report": True})
    # It answers once it has counted the trial. It has no count for Z.
    chances = [1 / 2, 2 / 3, 1 / 2, 1 / 3, 1 / 4, 0]
    assert list(fit.predictions["predicted"][:6]) == pytest.approx(chances)
    assert list(fit.predictions["trial"][:6]) == [1, 2, 2, 3, 3, 3]
    nll = load_fit(fit.folder).ranking.set_index("learner")["nll"]
    assert nll["tally"] == pytest.approx(-np.log([*chances[:5], 0.001]).sum())
    assert nll["guessing"] == pytest.approx(np.log(2**5 * 4))
    assert "rules out 1 answer" in ranking.flags(fit)[0]


def test_the_filter_gives_the_exact_likelihood(answers):
    rows = guessers(1)
    found = Filter(ProposeButVerify, answers(rows), 1, 5000)(RECALL, LUCE)
    assert found == pytest.approx(list(exact(rows)), abs=0.03)


def test_a_small_crowd_is_not_charged_for_its_noise(answers):
    rows = guessers(1, seed=3)
    small = Filter(ProposeButVerify, answers(rows), 1, 15)
    found = np.mean([np.log(small(RECALL, LUCE, draw)).sum() for draw in range(200)])
    assert found == pytest.approx(np.log(list(exact(rows))).sum(), rel=0.01)


def test_a_long_test_at_the_end_does_not_exhaust_the_crowd(answers):
    # Each word's guess is right with chance 1/2, and is recalled with chance 0.9.
    rows = [f"train,w{i},o{i}|x" for i in range(30)] + [f"test,w{i},o{i},o{i},x" for i in range(30)]
    asked = answers("\n".join(["split,words,keywords,chosen,foils", *rows]))
    found = Filter(ProposeButVerify, asked, 1, 250)({"recall": 0.9}, LUCE)
    assert np.log(found).sum() == pytest.approx(30 * np.log(0.5), rel=0.03)


@pytest.mark.parametrize("ours", [ProposeButVerify, Pursuit])
def test_a_users_memory_is_filtered_as_ours_is(answers, ours):
    asked, theirs = answers(guessers(1, words=4, times=3)), type("X", (ours,), {"__module__": "x"})
    choice = {"exponent": 1, "lapse": 0.2}
    plain = Filter(theirs, asked, 1, 150)({}, choice)
    assert plain == pytest.approx(Filter(ours, asked, 1, 2000)({}, choice), abs=0.08)


class Moody(Memory):
    """Prefers the first or the last object for life, and also draws afresh on every trial."""

    def __init__(self, options=None, seed=0):
        super().__init__(options, seed)
        self.rng = np.random.default_rng(seed)
        self.favourite, self.pick = self.rng.choice(["A", "B"]), "A"

    def draw(self):
        return self.rng.random()

    def learn(self, utterance):
        self.pick = self.favourite if self.draw() < 0.6 else "A" if self.draw() < 0.5 else "B"

    def keyword_scores(self, utterance):
        return {"A": 0, "B": 0, self.pick: 1}


class Hidden(Moody):
    def __init__(self, options=None, seed=0):
        super().__init__(options, seed)
        self.inside = [random.Random(seed)]

    def draw(self):
        return self.inside[0].random()


@pytest.mark.parametrize("kind", [Moody, Hidden])
def test_answers_to_one_word_are_evidence_about_another(answers, kind):
    asked = answers("split,words,keywords,chosen\n" + "".join(f"train,{w},A|B,A\n" for w in "abc"))
    found = Filter(kind, asked, 1, 500)({}, LUCE)
    assert found == pytest.approx([0.5, 0.68, 0.26 / 0.34], abs=0.04)


def test_guessers_are_told_from_counters_and_like_learners_are_not(quick_fit):
    rows = guessers(6, words=8, times=6)
    learners = {"pbv": {"kind": "propose-but-verify", **RECALL}, "tally": {}}
    fit = quick_fit(rows, learners, folds=3, each_participant=True, how={"report": True})
    assert ranking.verdict(fit)[0] == "The learner that best predicts held-out participants is pbv."
    best = fit.participants.groupby("learner")["best"].sum()
    assert best["pbv"] >= 5 and best["tally"] == 0
    assert fit.predictions.groupby("participant")["fold"].nunique().eq(1).all()
    assert "particle filters" in (fit.folder / "methods.md").read_text("utf-8")
    alike = {"a": {"kind": "tally"}, "b": {"kind": "tally", "forgetting": 0.001}}
    fit = quick_fit(rows, alike, each_participant=True)
    assert ranking.undecided(fit).startswith("For 6 of 6 participants")


def test_a_fitted_value_comes_with_the_interval_of_its_likelihood(quick_fit):
    rows = ["train,a,A,,", "train,b,B,,", *(f"test,a,A,B,{'AB'[i < 40]}" for i in range(200))]
    data = "\n".join(["split,words,keywords,foils,chosen", *rows])
    fit = quick_fit(data, {"tally": {}}, choice={"free": {"lapse": [0, 1]}})
    reach = 1.972 * 2 * np.sqrt(0.2 * 0.8 / 200)  # a lapse is wrong half of the time
    found = fit.parameters.loc[0, ["ci_low", "value", "ci_high"]]
    assert list(found) == pytest.approx([0.4 - reach, 0.4, 0.4 + reach], abs=0.005)


def test_shares_are_fitted_where_only_tests_have_answers_unless_asked(quick_fit):
    data = "split,words,keywords,foils,chosen,human\ntrain,a,A|B\ntest,a,A,B,B,0"
    fit = quick_fit(data, {"tally": {}})
    assert "sse" in fit.ranking and "not from chosen" in str(fit.record.notes[0].note)
    corpus = {"path": fit.folder.parent / "trials.csv", "results": "chosen"}
    assert "nll" in quick_fit(data, {"tally": {}}, corpus=corpus).ranking


@pytest.mark.parametrize("cell", ["|B", '"[null,""B""]"', '"c(NA, ""B"")"'])
def test_a_missing_answer_leaves_the_other_with_its_own_word(answers, cell):
    (only,) = answers(f"split,words,keywords,chosen,human\ntrain,a b,A|B,{cell},")
    assert (only.word, only.object) == ("b", "B")


def test_an_answer_that_is_ruled_out_costs_every_learner_the_same(quick_fit):
    data = "split,words,keywords,foils,chosen\ntrain,a,A\ntrain,b,B\ntest,a,A,B,B"
    learners = {"tally": {}, "propose-but-verify": {"recall": 1}}
    nll = quick_fit(data, learners, replicates=1).ranking.set_index("learner")["nll"]
    assert nll["tally"] == pytest.approx(nll["propose-but-verify"])
