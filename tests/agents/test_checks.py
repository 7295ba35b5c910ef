import random
from collections import Counter
from pkgutil import resolve_name

import pytest

from firstwords.agents import Memory, check_memory
from firstwords.agents.memories import KINDS


@pytest.mark.parametrize("kind", KINDS)
def test_every_memory_of_ours_passes(kind):
    memory = resolve_name(KINDS[kind])
    assert check_memory(memory) is None
    forgets = memory().incremental and not memory.hears_phonemes
    assert ("forgetting" in memory.Options.model_fields) == forgets
    if forgets:
        check_memory(memory, forgetting=0.05)


class Counts(Memory):
    def __init__(self, options, seed):
        super().__init__(options, seed)
        self.counts = {}

    def learn(self, utterance):
        for name in utterance.visual:
            self.counts.setdefault(name, Counter()).update(utterance.words)

    def keyword_scores(self, utterance):
        return {
            name: sum(seen[word] for word in utterance.words) for name, seen in self.counts.items()
        }


class Unseeded(Counts):
    def keyword_scores(self, utterance):
        return {name: x + random.random() for name, x in super().keyword_scores(utterance).items()}


class LearnsAtTest(Counts):
    def keyword_scores(self, utterance):
        self.counts.get("ball", Counter()).update(utterance.words)
        return super().keyword_scores(utterance)


class FixedKeywords(Counts):
    def learn(self, utterance):
        if "zebra" not in utterance.visual:
            super().learn(utterance)


class NeedsWords(Counts):
    def learn(self, utterance):
        self.last = utterance.words[-1]
        super().learn(utterance)


class NotFinite(Counts):
    def keyword_scores(self, utterance):
        return {"ball": float("nan")}


class SkipsInPassages(Counts):
    def learn_passage(self, passage):
        super().learn_passage(passage.part(1, len(passage)))


@pytest.mark.parametrize(
    ("memory", "rule"),
    [
        (Unseeded, "the seed decides"),
        (LearnsAtTest, "probing changes nothing"),
        (FixedKeywords, "late keywords"),
        (NeedsWords, "empty utterances"),
        (NotFinite, "finite"),
        (SkipsInPassages, "a passage equals"),
    ],
)
def test_each_fault_is_caught_and_named(memory, rule):
    check_memory(Counts)
    with pytest.raises(AssertionError, match=rule):
        check_memory(memory)
