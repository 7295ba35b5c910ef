import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from firstwords.agents import Utterance
from firstwords.agents.memories.contingency import Contingency, strength
from firstwords.agents.memories.trust import judge, trust_in


def taught(*lines, **options):
    """Each line is `words: objects`."""
    memory = Contingency(options)
    for line in lines:
        words, _, objects = line.partition(":")
        memory.learn(Utterance.from_words(words, objects.split()))
    return memory


def scores(memory, words):
    return memory.keyword_scores(Utterance.from_words(words))


def test_strength_is_the_likelihood_ratio_times_the_reliability():
    g2 = chi2_contingency([[6, 2], [9, 83]], correction=False, lambda_="log-likelihood").statistic
    found = strength(np.array([6.0, 1, 0]), np.array([8.0, 50, 8]), np.array([15.0, 15, 15]), 100)
    assert found == pytest.approx([g2 * 6 / 8, 0, 0])


def test_a_word_that_goes_with_everything_names_nothing():
    memory = taught("the pig: pig", "the cup: cup")
    assert scores(memory, "pig") == pytest.approx({"pig": 4 * math.log(2)})
    assert scores(memory, "the") == scores(memory, "unheard") == {}
    assert scores(memory, "pig cup") == scores(memory, "pig") | scores(memory, "cup")


def test_a_word_is_scaled_down_by_its_object_s_best_word():
    memory = taught("ball roll: ball", "oh: cup", "ball: ball", "oh: cup")
    best, own = strength(np.array([2.0, 1]), np.array([2.0, 1]), np.array([2.0, 2]), 4)
    assert scores(memory, "roll")["ball"] == pytest.approx(own * own / best)


def test_repeating_a_word_within_an_episode_counts_for_less():
    lines = ["a: x"] * 3 + ["b: y", "a: x"]
    assert taught(*lines).of_words[0] == pytest.approx(1 + 1 / 2 + 1 / 3 + 1)
    assert taught(*lines, habituation=False).of_words[0] == 4
    memory = Contingency()
    for _ in range(2):
        memory.learn(Utterance.from_words("a", ["x"], ends_transcript=True))
    assert memory.of_words[0] == 2


PIGS = ["pig: pig", "oh: cup"] * 6


def test_a_rare_form_borrows_from_its_kin_and_never_from_the_object_s_label():
    lines = [*PIGS, "piggy snout: pig"]
    memory, plain = taught(*lines), taught(*lines, kinship=0)
    assert scores(memory, "piggy")["pig"] == pytest.approx(0.8 * scores(memory, "pig")["pig"])
    assert scores(memory, "snout") == scores(plain, "snout") == scores(plain, "piggy")
    renamed = taught(*(x.replace(": pig", ": snout") for x in lines))
    assert scores(renamed, "snout")["snout"] == scores(memory, "snout")["pig"]


def test_labels_with_digits_and_words_with_a_better_meaning_borrow_nothing():
    lines = [x.replace("pig:", "word1:") for x in PIGS] + ["word12: pig"]
    assert scores(taught(*lines), "word12") == scores(taught(*lines, kinship=0), "word12")
    found = scores(taught(*PIGS, "pigeon: pig bird"), "pigeon")
    assert found["bird"] > found["pig"]


def test_forgetting_lets_a_word_change_its_meaning():
    lines = ["a: x", "b: y"] * 20 + ["a: y", "b: x"] * 8
    assert set(scores(taught(*lines), "a")) == {"x"}
    assert set(scores(taught(*lines, forgetting=0.2), "a")) == {"y"}


def test_trust_is_the_share_of_the_way_from_chance_to_the_named_object():
    record = {}
    cues = {"right": {"a": 1}, "wrong": {"b": 1}, "all": {"a": 1, "b": 1}, "none": {}}
    judge(record, {"a": 1, "b": 1}, cues, {"a": 120, "b": 0})
    assert trust_in(record) == {"right": 70 / 80, "wrong": 0}
    judge(record, {"a": 1, "b": 1}, cues, {"a": 7, "b": 7})
    assert trust_in(record)["right"] == 70 / 80


def test_trust_is_the_same_if_an_object_has_many_features():
    record, visual = {}, {"a1": 0.75, "a2": 0.25, "b1": 0.5, "b2": 0.5}
    judge(
        record, visual, {"right": {"a1": 0.75, "a2": 0.25}}, {"a1": 140, "a2": 60, "b1": 0, "b2": 0}
    )
    assert trust_in(record) == {"right": 70 / 80}


def test_cues_part_two_objects_that_are_always_together():
    heeding, blind = Contingency(), Contingency()
    for word in ["pig", "dog", "oh"] * 5:
        cues = {"gaze": [word]} if word != "oh" else {}
        utterance = Utterance.from_words(word, ["pig", "dog"] if cues else ["cup"], cues=cues)
        heeding.learn(utterance)
        blind.learn(replace(utterance, cues={}))
    assert scores(blind, "pig")["pig"] == scores(blind, "pig")["dog"]
    assert scores(heeding, "pig")["pig"] > 10 * scores(heeding, "pig").get("dog", 0)
