import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.agents.memories import nmf_kernel
from firstwords.agents.memories.index import Index
from firstwords.agents.memories.lanes import LANES
from firstwords.agents.memories.nmf import NMF
from firstwords.encoders.basics.names import visual_key
from firstwords.encoders.utterance import Utterance

ROWS, KEYWORDS = 150, ["a", "b", "late"]


class Dense:
    """The update as it is written, with every row there from the start."""

    def __init__(self, memory):
        self.options = options = memory.options
        keys = np.array([*range(ROWS), *map(visual_key, KEYWORDS)])
        self.K = nmf_kernel.read_rows(
            memory.K,
            np.full(len(keys), -1),
            keys,
            np.arange(options.columns),
            memory.seed,
            options.prior,
        )
        # The prior mass is stated, and not the sum of whichever rows turn up.
        self.unmet = options.prior * options.prior_rows - self.K[:ROWS].sum(axis=0)
        self.unseen = -self.K[ROWS:].sum(axis=0)

    def W(self):
        return self.K / (self.K.sum(axis=0) + self.unmet + self.unseen)

    def learn(self, counts, visual):
        W, options = self.W(), self.options
        v = np.concatenate([counts, options.keyword_weight * counts.sum() * visual])
        h = np.full(options.columns, v.sum() / options.columns)
        for _ in range(options.iterations):
            h *= W.T @ (v / (W @ h))
        gamma = 1 - options.forgetting
        self.K = gamma * self.K + W * h * (v / (W @ h))[:, None]
        self.unmet, self.unseen = gamma * self.unmet, gamma * self.unseen

    def scores(self, counts):
        Wa, Wc = np.split(self.W(), [ROWS])
        h = np.ones(self.options.columns)
        for _ in range(self.options.iterations):
            h *= Wa.T @ (counts / (Wa @ h)) / (1 - Wc.sum(axis=0) - self.unseen / self.total())
        return Wc @ h

    def total(self):
        return self.K.sum(axis=0) + self.unmet + self.unseen


def example(rng, keyword):
    rates = np.full(ROWS, 0.2)
    rates[30 * keyword : 30 * keyword + 30] = 2
    counts = rng.poisson(rates).astype(float)
    features = np.flatnonzero(counts)
    visual = {KEYWORDS[keyword]: 1.0}
    return counts, Utterance(features, features, counts[features].astype(np.float32), visual=visual)


@pytest.mark.parametrize("forgetting", [0, 0.1])
@pytest.mark.parametrize("columns", [1, 7, 33])
def test_the_sparse_memory_equals_the_dense_one(forgetting, columns):
    rng = np.random.default_rng(1)
    memory = NMF(
        {"columns": columns, "forgetting": forgetting, "prior_rows": ROWS, "keyword_weight": 2}, 5
    )
    dense = Dense(memory)
    for t in range(30):
        keyword = t % 2 if t < 20 else 2
        counts, utterance = example(rng, keyword)
        memory.learn(utterance)
        dense.learn(counts, np.eye(3)[keyword])
    assert np.allclose(memory.concepts()[1], dense.W()[ROWS:], rtol=1e-3, atol=1e-6)
    K = memory.acoustic_rows(np.arange(ROWS)) * (1 - forgetting) ** 30
    assert np.allclose(K, dense.K[:ROWS], rtol=1e-3, atol=1e-3)
    counts, utterance = example(rng, 2)
    assert np.allclose(
        list(memory.keyword_scores(utterance).values()), dense.scores(counts), rtol=1e-3, atol=1e-3
    )


@pytest.mark.parametrize("features", [1, LANES, LANES + 1, 5 * LANES - 3])
@pytest.mark.parametrize("iterations", [1, 2, 30])
def test_the_test_kernel_is_the_dense_update_over_any_number_of_tiles(features, iterations):
    rng = np.random.default_rng(2)
    K, scale, gain = rng.gamma(0.3, size=(40, 70)), *rng.uniform(0.5, 2, (2, 70))
    rows, keys = rng.integers(-1, 40, features), np.arange(features)
    v = rng.integers(1, 5, features).astype(float)
    W, h = nmf_kernel.read_rows(K, rows, keys, np.arange(70), 7, 0.1) * scale, np.ones(70)
    for _ in range(iterations):
        h *= gain * (W.T @ (v / (W @ h)))
    found = nmf_kernel.infer(K, rows, keys, v, scale, gain, iterations, 7, 0.1)
    assert np.allclose(found, h, rtol=1e-4, atol=1e-6)


def test_one_column_takes_the_whole_utterance():
    memory = NMF({"columns": 1, "prior": 0.5, "prior_rows": 10})
    memory.learn(Utterance.from_words("a a b", ["k"], lags=[]))
    assert memory.mass[:, 0] == pytest.approx([5 + 3, 3])


def test_starting_values_are_uniform_and_independent():
    K = NMF({"prior": 0.5}).acoustic_rows(np.arange(20_000))
    assert np.quantile(K, [0, 0.25, 0.5, 1]) == pytest.approx([0, 0.25, 0.5, 1], abs=0.003)
    assert np.abs(np.corrcoef(K.T) - np.eye(70)).max() < 0.04


def test_strong_forgetting_never_underflows():
    rng = np.random.default_rng(0)
    memory = NMF({"columns": 6, "forgetting": 0.5})
    for keyword in [0] * 3000 + [1] * 3000 + [0, 1] * 3:
        memory.learn(example(rng, keyword)[1])
    scores = memory.keyword_scores(example(rng, 0)[1])
    assert np.isfinite(memory.K).all()
    assert scores["a"] > scores["b"]


@given(st.lists(st.lists(st.integers(-5, 90), max_size=40), max_size=5))
def test_the_index_numbers_keys_in_order_of_first_appearance(batches):
    index, rows = Index(), {}
    for batch in batches:
        assert list(index.find(np.array(batch, np.int64))) == [rows.get(key, -1) for key in batch]
        assert list(index.add(np.array(batch, np.int64))) == [
            rows.setdefault(x, len(rows)) for x in batch
        ]


def test_a_word_never_heard_calls_up_nothing():
    memory = NMF()
    memory.learn(Utterance.from_words("ball", ["ball"]))
    assert memory.keyword_scores(Utterance.from_words("dax")) == {"ball": 0}


@pytest.mark.parametrize("forgetting", [0, 0.1])
def test_familiarity_is_the_log_likelihood_of_a_count(forgetting):
    memory = NMF({"columns": 5, "prior_rows": ROWS, "forgetting": forgetting}, seed=1)
    dense, rng = Dense(memory), np.random.default_rng(0)

    def heard(counts, **visual):
        features = np.flatnonzero(counts)
        return Utterance(features, features, counts[features].astype(np.float32), visual=visual)

    for _ in range(8):
        counts = rng.poisson(0.3, ROWS) * (np.arange(ROWS) < 100)
        memory.learn(heard(counts, a=1.0))
        dense.learn(counts, np.array([1.0, 0, 0]))
    counts = rng.poisson(0.5, ROWS)  # with some features that were never heard
    h = memory.activations(heard(counts)) / memory.mass.sum(axis=0)
    p = dense.K[:ROWS] @ h / ((dense.K[:ROWS].sum(axis=0) + dense.unmet) @ h)
    expected = counts @ np.log(p) / counts.sum()
    assert memory.familiarity(heard(counts)) == pytest.approx(expected, rel=1e-3)
