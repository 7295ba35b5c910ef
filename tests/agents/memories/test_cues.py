import numpy as np
import pytest

from firstwords.agents.memories import kalman
from firstwords.agents.memories.delta import Delta
from firstwords.encoders.utterance import Utterance

WORDS = list("abcdef")


def said(words, *keywords):
    return Utterance.from_words(words, keywords, lags=[])


def test_the_delta_rule_by_hand_shows_blocking():
    memory = Delta({"rarity": 0, "rate": 0.5})
    memory.learn(said("a", "food"))
    assert memory.keyword_scores(said("a")) == {"food": 0.5}
    memory.learn(said("a b", "food"))
    error = 1 - 0.5 / 2**0.5
    assert memory.keyword_scores(said("b"))["food"] == pytest.approx(0.5 * error / 2**0.5)


def test_the_delta_rule_forgets_by_gamma_an_utterance():
    memory = Delta({"forgetting": 0.5})
    for utterance in (said("a", "food"), said("b"), said("b")):
        memory.learn(utterance)
    assert memory.keyword_scores(said("a"))["food"] == pytest.approx(0.25)


def trials():
    rng = np.random.default_rng(0)
    return [(list(rng.choice(WORDS, 4)), "yz"[i % 2]) for i in range(25)]


def scores(memory, order):
    for words, keyword in order:
        memory.learn(said(words, keyword))
    return np.array([[memory.keyword_scores(said([word]))[k] for k in "yz"] for word in WORDS])


def test_kalman_equals_the_filter_run_step_by_step():
    W, P = np.zeros((6, 2)), np.eye(6)
    for words, keyword in trials():
        x = np.sqrt([words.count(word) for word in WORDS]) / 2
        gain = P @ x / (x @ P @ x + 0.05)
        W += np.outer(gain, np.array([keyword == "y", keyword == "z"]) - x @ W)
        P -= np.outer(gain, x @ P)
    options = {"rarity": 0, "relevance": 0, "power": 0.5, "ridge": 0.05}
    assert np.allclose(scores(kalman.Kalman(options), trials()), W)


def test_kalman_weights_a_telling_cue_above_an_equally_frequent_idle_one():
    memory = kalman.Kalman()
    for words, keyword in [("a c", "y"), ("a d", "y"), ("b c", "z"), ("b d", "z")]:
        memory.learn(said(words, keyword))
    telling, idle = memory._salience(memory.index.find(said("a c").features))
    # With five smoothing counts, cue a went with y in 4.5 of 7.
    information = 4.5 / 7 * np.log(9 / 7) + 2.5 / 7 * np.log(5 / 7)
    assert telling == pytest.approx(np.log(5 / 2) * information**0.25, rel=1e-4)
    assert idle < telling / 10


@pytest.mark.parametrize("forgetting", [0, 0.1])
def test_kalman_equals_its_equations_whenever_it_is_asked(forgetting):
    memory, X, Y = kalman.Kalman({"forgetting": forgetting}), [], []
    for i, (words, keyword) in enumerate([([], "y"), (WORDS, "z"), *trials()]):
        memory.learn(said(words, keyword, *["w"][: i % 3 == 0]))
        memory.keyword_scores(said(words))
        X.append([words.count(word) for word in WORDS])
        Y.append([keyword == "y", keyword == "z", i % 3 == 0])
    X, Y, kept = np.array(X), np.array(Y), (1 - forgetting) ** np.arange(len(X))[::-1, None]
    overall = (kept * Y).sum(axis=0) / (kept * Y).sum()
    given = (X > 0).T @ (kept * Y) + 5 * overall
    given /= given.sum(axis=1, keepdims=True)
    told = (given * np.log(given / overall)).sum(axis=1) + 1e-6
    X = np.sqrt(X) * np.log((len(X) + 1) / (X > 0).sum(axis=0)) * told**0.25
    X /= np.linalg.norm(X, axis=1, keepdims=True).clip(1e-300)
    W = np.linalg.solve(X.T @ (kept * X) + 0.2 * np.eye(6), X.T @ (kept * Y))
    assert np.allclose(scores(memory, []), W[:, :2], atol=1e-12)


def test_order_affects_kalman_only_if_it_forgets():
    for forgetting in (0, 0.2):
        forward, back = (
            scores(kalman.Kalman({"forgetting": forgetting}), x) for x in (trials(), trials()[::-1])
        )
        assert np.allclose(forward, back) == (forgetting == 0)


def test_both_of_kalmans_solvers_agree(monkeypatch):
    direct = scores(kalman.Kalman(), trials())
    monkeypatch.setattr(kalman, "_DIRECT", 0)
    assert np.allclose(scores(kalman.Kalman(), trials()), direct, atol=1e-3)
