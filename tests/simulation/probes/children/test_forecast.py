import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from firstwords.simulation.probes.children import forecast
from firstwords.simulation.probes.children.norms import predictions


def question(rng, age=0, size=300):
    frequency, knowledge, control = rng.normal(size=(3, size))
    said = rng.logistic(size=size) < frequency + knowledge - 1.5
    words = np.arange(size).astype(str)
    return forecast.Question(age, words, frequency[:, None], knowledge, control, said)


def test_the_auc_counts_a_tie_as_half():
    rng = np.random.default_rng(0)
    scores, said = rng.integers(4, size=50), rng.random(50) < 0.3
    assert forecast.auc(scores, said)[0] == pytest.approx(roc_auc_score(said, scores))


def test_the_weights_from_a_subset_are_those_of_its_questions_alone():
    rng = np.random.default_rng(0)
    known = [question(rng, age) for age in range(4)]
    subsets = [np.arange(4) != left_out for left_out in range(4)]
    for left_out, found in enumerate(forecast.weights_from_each(known, subsets)):
        alone = forecast.weights(known[:left_out] + known[left_out + 1 :])
        for name, expected in alone.items():
            assert found[name] == pytest.approx(expected, abs=1e-5)


def test_the_interval_has_the_width_that_the_gain_varies_by():
    rng = np.random.default_rng(0)
    fitted = forecast.weights([question(rng, size=3000)])
    drawn = [question(rng) for _ in range(200)]
    gains = np.array([forecast.gain([(x, forecast.predict(x, fitted))]) for x in drawn])
    truth = gains[:, 0].mean()
    assert truth > 0.05
    assert 0.91 <= np.mean((gains[:, 1] < truth) & (truth < gains[:, 2])) <= 0.99


def test_a_useless_cue_is_seldom_said_to_gain_or_to_lose():
    rng = np.random.default_rng(0)
    missed = 0
    for _ in range(20):
        earlier, asked = question(rng, size=60), question(rng, size=1000)
        found = forecast.scored([(asked, forecast.predict(asked, forecast.weights([earlier])))])
        missed += not found["random_gain_low"] <= 0 <= found["random_gain_high"]
    assert missed <= 1


def test_asking_about_the_same_words_again_does_not_narrow_the_interval():
    asked = question(np.random.default_rng(0))
    answer = asked, forecast.predict(asked, forecast.weights([asked]))
    assert forecast.gain([answer] * 4) == pytest.approx(forecast.gain([answer]))


def test_a_words_own_age_does_not_enter_its_prediction():
    rng = np.random.default_rng(0)
    cues = rng.normal(size=(30, 2))
    ages = 24 + 3 * cues[:, 0]
    changed = np.append(99, ages[1:])
    before, after = (predictions(cues, x)[0] for x in (ages, changed))
    assert before[0] == pytest.approx(after[0]) and before[1] != pytest.approx(after[1])
    assert before == pytest.approx(ages, abs=0.5)
