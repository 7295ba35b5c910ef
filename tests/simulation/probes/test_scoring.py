"""The arithmetic of the probes, against hand-worked cases, brute force and scikit-learn."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import average_precision_score, silhouette_score

from firstwords.simulation.probes.columns.clusters import isolated
from firstwords.simulation.probes.columns.drift import moving_away
from firstwords.simulation.probes.columns.kernels import cuts
from firstwords.simulation.probes.columns.regression import explained
from firstwords.simulation.probes.columns.specificity import specificity
from firstwords.simulation.probes.meanings.precision import average_precision, cosines
from firstwords.simulation.probes.recognition.accuracy import top_guesses
from firstwords.simulation.probes.recognition.acquisition import settled_at
from firstwords.simulation.probes.recognition.choice import chances
from firstwords.simulation.probes.recognition.forced_choice import (
    chance_of_winning,
)


def test_guesses_go_to_the_top_scores_and_ties_share_them():
    scores = np.array([[3, 2, 1, 0], [3, 1, 1, 1], [-np.inf] * 4])
    expected = [[1, 1, 0, 0], [1, 1 / 3, 1 / 3, 1 / 3], [0.25] * 4]
    assert np.allclose(top_guesses(scores, np.array([2, 2, 1])), expected)


@given(st.lists(st.integers(0, 2), min_size=3, max_size=7), st.integers(2, 4))
def test_forced_choice_is_the_mean_over_all_sets_of_foils(foils, k):
    wins = [(max(x) <= 1) / (1 + x.count(1)) for x in combinations(foils, k - 1)]
    assert chance_of_winning(foils.count(0), foils.count(1), len(foils), k) == pytest.approx(
        np.mean(wins)
    )


@given(st.lists(st.sampled_from([-1, 0, 0.001, 1, 30]), min_size=4, max_size=7), st.integers(2, 4))
def test_luces_rule_is_the_mean_over_all_sets_of_foils(scores, k):
    own, *foils = np.clip(scores, 0, None)
    shares = [own / (own + sum(x)) if own + sum(x) else 1 / k for x in combinations(foils, k - 1)]
    found = chances(np.array(scores, float), np.array([0, len(scores)]), np.array([k]), 1.0, 0.0)[0]
    assert found == pytest.approx(np.mean(shares), abs=1e-9)


def test_average_precision_by_hand():
    # From the first word, its classmates rank first and third.
    angles = np.array([0, 0.1, 0.3, 0.2, 0.4])
    found = average_precision(
        cosines(np.c_[np.cos(angles), np.sin(angles)]), np.array([0, 0, 0, 1, 1])
    )
    assert found["ap"][0] == pytest.approx((1 + 2 / 3) / 2)
    assert found["ap_published"][0] == pytest.approx((1 + 2 / 3) / 3)


def test_average_precision_is_scikit_learns():
    rng = np.random.default_rng(0)
    similarity, category = cosines(rng.normal(size=(20, 5))), np.arange(20) % 3
    expected = [
        average_precision_score(np.delete(category == category[i], i), np.delete(similarity[i], i))
        for i in range(20)
    ]
    assert np.allclose(average_precision(similarity, category)["ap"], expected)


@given(st.lists(st.integers(0, 2), min_size=5, max_size=5))
def test_ties_score_the_mean_over_every_order(nearness):
    category, similarity = np.array([0, 0, 0, 1, 1, 1]), np.tile([9, *nearness], (6, 1))
    each = []
    for order in permutations(range(5)):
        ranked = category[1:][sorted(order, key=lambda i: -nearness[i])] == 0
        each.append((np.cumsum(ranked) / np.arange(1, 6))[ranked].mean())
    assert average_precision(similarity.astype(float), category)["ap"][0] == pytest.approx(
        np.mean(each)
    )


def test_planted_categories_score_one_and_noise_scores_chance():
    rng, category = np.random.default_rng(0), np.arange(200) % 4
    planted, noise, nothing = (
        average_precision(cosines(vectors), category)["ap"].mean()
        for vectors in (np.eye(4)[category], rng.normal(size=(200, 50)), np.zeros((200, 1)))
    )
    assert planted == 1
    assert noise == pytest.approx(nothing, abs=0.01)


def test_acquisition_must_last_and_never_is_infinite():
    holds = np.array([[1, 1, 0], [1, 0, 1], [1, 1, 0]], bool)
    assert list(settled_at(holds, np.array([10, 20, 30]))) == [10, 30, np.inf]


def test_silhouettes_are_scikit_learns_at_every_cut():
    condensed = pdist(np.random.default_rng(0).normal(size=(15, 3)))
    tree = hierarchy.linkage(condensed, "average")
    silhouettes, clusters = cuts(squareform(condensed), tree)
    for k in range(2, 15):
        labels = hierarchy.fcluster(tree, k, "maxclust")
        assert silhouettes[k - 1] == pytest.approx(
            silhouette_score(squareform(condensed), labels, metric="precomputed")
        )
        assert len(set(zip(labels, clusters[k - 1], strict=True))) == k


def test_a_keyword_is_isolated_only_if_its_cluster_holds_nothing_else():
    owners = np.array([0, 1, 1, -1, -1])
    assert isolated(np.array([5, 6, 6, 7, 7]), owners, 2) == 1
    assert isolated(np.array([5, 6, 6, 6, 7]), owners, 2) == 0.5


def test_a_column_that_goes_back_is_noticed():
    away, back = (
        np.abs(np.subtract.outer(x, x)) for x in (np.arange(5.0), np.array([0.0, 1, 2, 1, 0]))
    )
    assert moving_away(away) == 1 > 0.7 > moving_away(back)


def test_regression_finds_a_planted_effect_and_cross_validation_none_in_noise():
    rng, folds = np.random.default_rng(0), np.arange(200) % 10
    X = (rng.random((200, 40)) < 0.5).astype(float)
    Y = np.c_[X[:, 0] + rng.normal(0, 0.05, 200), rng.normal(size=200)]
    fitted, held_out = explained(X, Y), explained(X, Y, folds)
    assert held_out[0] > 0.95 and fitted[1] > 0.1 > 0 > held_out[1]
    assert np.allclose(explained(np.c_[X, X[:, :5], 1 - X[:, 0]], Y, folds), held_out)


def test_specificity_is_one_for_a_column_a_speaker_and_zero_in_noise():
    rng = np.random.default_rng(0)
    speaker, keyword = np.arange(120) % 4, np.arange(120) // 12
    assert specificity(np.eye(4)[speaker], speaker, keyword, rng) == pytest.approx(1)
    for H in (rng.exponential(size=(120, 30)), np.eye(10)[keyword]):
        assert specificity(H, speaker, keyword, rng) == pytest.approx(0, abs=0.02)
