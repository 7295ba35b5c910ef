"""The cross-situational models, on cases worked by hand and against their plain equations."""

import numpy as np
import pytest

from firstwords.agents import Utterance, load_learner, save_learner
from firstwords.agents.memories.competition import Competition
from firstwords.agents.memories.fazly import Fazly
from firstwords.agents.memories.kachergis import Kachergis
from firstwords.agents.memories.propose_but_verify import ProposeButVerify
from firstwords.agents.memories.pursuit import Pursuit
from firstwords.agents.memories.tally import Tally

PLAIN = {"alignment_smoothing": 0, "dummy_word": False}


def taught(memory, *trials):
    """A trial such as "abAB" has the words a and b, and the objects A and B."""
    for trial in trials:
        words, objects = filter(str.islower, trial), filter(str.isupper, trial)
        memory.learn(Utterance.from_words(list(words), list(objects)))
    return memory


def scores(memory, word):
    return memory.keyword_scores(Utterance.from_words(word))


def test_tally_counts_and_forgets():
    memory = taught(Tally({"forgetting": 0.5}), "aAB", "aA")
    assert scores(memory, "a") == pytest.approx({"A": 1.5 / 2, "B": 0.5 / 2})


def test_fazly_shares_each_object_by_the_meanings_before_the_trial():
    # After aA: p(A|a) = 2/3 and p(A|b) = 1/2, so a gets 4/7 of A; p(B|a) = 1/3, so 2/5 of B.
    memory = taught(Fazly(PLAIN | {"smoothing": 1, "meanings": 2}), "aA", "abAB")
    total = 1 + 4 / 7 + 2 / 5 + 2
    assert scores(memory, "a") == pytest.approx({"A": (2 + 4 / 7) / total, "B": 1.4 / total})
    assert memory.novel_score(Utterance.from_words("a")) == pytest.approx(1 / total)


def test_fazly_smooths_its_alignments_and_has_a_dummy_word():
    # a and the dummy both have p(A) = 1/2, so a gets (1/2 + .01) / (1 + 20 x .01) of A.
    memory = taught(Fazly({"smoothing": 1, "meanings": 2}), "aA")
    assert scores(memory, "a")["A"] == pytest.approx(1.425 / 2.425)
    # The dummy now explains A, so b gets less of it than a did.
    share = 0.51 / (0.5 + 1.425 / 2.425 + 0.2)
    assert scores(taught(memory, "bA"), "b")["A"] == pytest.approx((1 + share) / (2 + share))


def test_kachergis_shares_its_rate_by_familiarity_and_uncertainty():
    # After aA, M(a,A) = 1.01, and B starts at 0.01. Both columns have one word, so no entropy.
    memory = taught(Kachergis({"rate": 1, "uncertainty": 2, "forgetting": 0}), "aA", "aAB")
    assert scores(memory, "a")["B"] == pytest.approx((0.01 + 0.01 / 1.02) / 2.02)


def entropy(strengths):
    p = strengths / strengths.sum()
    return -(p * np.log2(p)).sum()


def plain_kachergis(M, words, objects, met, t, forgetting, rate, uncertainty):
    known = np.ix_(*met)
    M[known] = np.where(M[known] == 0, 0.01, M[known])
    H = np.add.outer(
        [entropy(M[w, met[1]]) for w in words], [entropy(M[met[0], o]) for o in objects]
    )
    claims = M[np.ix_(words, objects)] * np.exp(uncertainty * H)
    M *= 1 - forgetting
    M[np.ix_(words, objects)] += rate * claims / claims.sum()
    return M / M.sum(axis=1, keepdims=True).clip(1e-300)


def plain_fazly(M, words, objects, met, gap, forgetting, smoothing, meanings):
    def meaning():
        return (M + smoothing) / (M.sum(axis=1, keepdims=True) + meanings * smoothing)

    M *= 1 - forgetting
    here = np.ix_([*words, 20], objects)  # the last row is the dummy word's
    M[here] += (meaning()[here] + 0.01) / (meaning()[here].sum(axis=0) + 0.2)
    return meaning()


def plain_competition(M, words, objects, met, gap, forgetting, rate, interference):
    def claims():
        return (M + 1) / (M.sum(axis=1, keepdims=True) + M.sum(axis=0) - M + 1)

    M *= 1 - forgetting
    here = np.ix_(words, objects)
    attention = claims()[here] * (1 + 100 * 0.07 ** gap[here])
    attention /= attention.sum(axis=1, keepdims=True)
    gained = M[here] + rate / len(objects) * attention / attention.sum(axis=0).clip(1)
    M[words] *= 1 - interference
    M[here] = gained
    return claims()


@pytest.mark.parametrize(
    ("kind", "plain", "options"),
    [
        (Kachergis, plain_kachergis, {"forgetting": 0.02, "rate": 0.3, "uncertainty": 1.5}),
        (Kachergis, plain_kachergis, {"forgetting": 0.45, "rate": 2, "uncertainty": 0.5}),
        (Fazly, plain_fazly, {"forgetting": 0.45, "smoothing": 0.01, "meanings": 30}),
        (Competition, plain_competition, {"forgetting": 0.45, "rate": 2, "interference": 0.3}),
    ],
)
def test_a_kernel_follows_its_equations_as_the_table_grows_and_is_rescaled(kind, plain, options):
    rng, memory = np.random.default_rng(0), kind(options)
    M, gap, met = np.zeros((21, 20)), np.full((21, 20), np.inf), [[], []]
    for _ in range(240):
        words, objects = rng.choice(20, 3, False), rng.choice(20, 4, False)
        met = [sorted({*old, *new}) for old, new in zip(met, (words, objects), strict=True)]
        expected = plain(M, words, objects, met, gap, **options)
        gap += 1
        gap[np.ix_(words, objects)] = 0
        memory.learn(Utterance.from_words([f"w{w}" for w in words], [f"o{o}" for o in objects]))
    found = [[scores(memory, f"w{w}")[f"o{o}"] for o in range(20)] for w in range(20)]
    assert np.allclose(found, expected[:20], atol=1e-6)


def test_competition_by_hand():
    # aA gives M = 2. Then a attends 3 to A and 1/3 to B, and gains .9 and .1. Then A halves.
    options = {"rate": 2, "recency": 2, "persistence": 0, "interference": 0.5}
    memory = taught(Competition(options), "aA", "aAB", "aB")
    assert scores(memory, "a") == pytest.approx({"A": 2.45 / 4.55, "B": 3.1 / 4.55})


def test_competition_lets_no_unknown_words_outvote_a_known_one():
    memory = taught(Competition({"rate": 2}), "aA", "aA", "aA", "bB")
    assert scores(memory, "a x y z") == pytest.approx({"A": 1, "B": 1 / 9})


def test_competition_gives_a_new_word_to_a_new_object():
    memory = taught(Competition({"rate": 2}), "aA")
    assert scores(memory, "z") == pytest.approx({"A": 1 / 3})
    assert memory.novel_score(Utterance.from_words("z")) == 1


def test_propose_but_verify_keeps_one_guess_until_it_fails():
    certain = {"recall": 1, "recall_confirmed": 1}
    assert scores(taught(ProposeButVerify(certain), "aA", "aAB"), "a") == {"A": 1, "B": 0}
    assert scores(taught(ProposeButVerify(certain), "aA", "aA", "aB"), "a") == {"A": 0, "B": 1}


def test_propose_but_verify_recalls_at_its_two_rates():
    # Recalled (.4), confirmed and recalled (.9); or not (.6), guessed anew (.5) and recalled (.4).
    options = {"recall": 0.4, "recall_confirmed": 0.9}
    people = [taught(ProposeButVerify(options, seed), "aA", "aAB") for seed in range(1500)]
    assert np.mean([scores(x, "a")["A"] for x in people]) == pytest.approx(0.48, abs=0.04)


def test_propose_but_verify_keeps_a_confirmed_pair_confirmed():
    memory = ProposeButVerify({"recall": 0.5, "recall_confirmed": 1}, 0)
    people = [taught(memory.fork(seed), *["aA"] * 30, "aB", "aA") for seed in range(20)]
    assert all(scores(x, "a")["A"] == 1 for x in people)


@pytest.mark.parametrize("seed", range(5))
def test_pursuit_rewards_or_punishes_only_the_strongest_meaning(seed):
    # A(a,A) starts at .5, and goes .75, .875, then .4375 as B gains .5. The new b takes the free C.
    memory = taught(Pursuit({"rate": 0.5, "smoothing": 0.1}, seed), "aA", "aAB", "aB", "bABC")
    assert scores(memory, "a") == pytest.approx(
        {"A": 0.5375 / 1.2375, "B": 0.6 / 1.2375, "C": 0.1 / 1.2375}
    )
    assert scores(memory, "b") == pytest.approx(
        {"A": 0.1 / 1.05, "B": 0.1 / 1.05, "C": 0.85 / 1.05}
    )
    assert memory.selection(Utterance.from_words("a")) == {"A": 0, "B": 1, "C": 0}


@pytest.mark.parametrize(("one", "strengths"), [(False, [0.5, 0.75]), (True, [0, 0.5])])
def test_pursuit_starts_a_word_with_all_the_least_claimed_objects_or_with_one(one, strengths):
    options = {"rate": 0.5, "smoothing": 1e-12, "one_first_guess": one}
    people = [scores(taught(Pursuit(options, seed), "aAB"), "a") for seed in range(40)]
    shares = pytest.approx(np.divide(strengths, sum(strengths)), abs=1e-9)
    assert all(sorted(x.values()) == shares for x in people)
    assert 10 < sum(x["A"] > x["B"] for x in people) < 30


@pytest.mark.parametrize("model", [Tally, Fazly, Kachergis, Competition, Pursuit, ProposeButVerify])
def test_a_subclass_may_add_options_of_any_type(model, tmp_path):
    class Mine(model):
        class Options(model.Options):
            label: str = "mine"
            patience: float = 3

    trials = "abAB", "acAC"
    mine = taught(Mine(), *trials)
    assert scores(mine, "a") == scores(taught(model(), *trials), "a")
    save_learner(mine, tmp_path / "mine.npz")
    assert scores(load_learner(tmp_path / "mine.npz", Mine), "a") == scores(mine, "a")
