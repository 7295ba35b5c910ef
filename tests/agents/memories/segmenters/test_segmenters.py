"""The published segmenters by hand-worked cases, and ours beside a plain version of it."""

import math
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firstwords as fw

VOWELS = "a e i o u"
KINDS = [fw.Segmenter, fw.Transitions, fw.Puddle, fw.Phocus]
strings = st.text("abdiku", min_size=1, max_size=7)


def said(letters):
    return fw.Utterance.from_phonemes(list(letters), vowels=VOWELS)


def taught(memory, utterances):
    for letters in utterances:
        memory.learn(said(letters))
    return memory


def cut(memory, letters):
    edges = [0, *memory.word_boundaries(said(letters)), len(letters)]
    return " ".join(letters[start:stop] for start, stop in pairwise(edges))


def test_transitions_cut_at_dips_or_below_the_mean():
    heard = ["abcd", "abef", "cdab"]
    forward = taught(fw.Transitions(), heard)
    assert forward.probabilities(tuple("abcd")) == pytest.approx([2 / 3, 1, 1 / 3, 1, 1 / 2])
    assert cut(forward, "abcdab") == "ab cd ab"
    backward = taught(fw.Transitions(direction="backward"), heard)
    assert backward.probabilities(tuple("abcd")) == pytest.approx([2 / 3, 1, 1 / 2, 1, 1 / 3])
    # Two pairs that were never heard are no dip, and both are below the mean.
    assert cut(forward, "abdcd") == "abdcd"
    assert cut(taught(fw.Transitions(threshold="absolute"), heard), "abdcd") == "ab d cd"


def test_puddle_cuts_a_known_word_only_between_an_ending_and_a_beginning():
    puddle = taught(fw.Puddle(), ["luk", "kiti"])
    assert cut(puddle, "lukkiti") == "luk kiti"
    assert cut(puddle, "lukkid") == "luk kid"
    assert cut(puddle, "lukdogi") == "lukdogi"  # no word has begun with `do`
    assert taught(puddle, ["lukkid"]).lexicon == {"luk": 2, "kiti": 1, "kid": 1}


def test_phocus_takes_known_words_and_gives_a_new_one_a_vowel():
    phocus = taught(fw.Phocus(), ["luk", "kiti", "luk", "kiti"])
    assert cut(phocus, "lukkiti") == "luk kiti"
    assert cut(phocus, "lukti") == "luk ti"
    assert cut(phocus, "lukt") == "lukt"


class Plain:
    """Our segmenter from its description, with a search over every way to cut."""

    def __init__(self):
        self.heard, self.started, self.ended, self.found = (Counter() for _ in range(4))

    def learn(self, letters, words):
        self.found.update(words)
        for start in range(len(letters)):
            for stop in range(start, len(letters) + 1):
                self.heard[letters[start:stop]] += 1
                self.started[letters[start:stop]] += start == 0
                self.ended[letters[start:stop]] += stop == len(letters)

    def entropy(self, string, longer):
        total = self.heard[string]
        counts = [self.heard[longer.format(string, letter)] for letter in "abdiku"]
        counts += [1] * (total - sum(counts))
        return -sum(n / total * math.log(n / total) for n in counts if n)

    def edge(self, counts, ever_longer):
        share = usual = (self.started[""] + 1) / (self.heard[""] + 2)
        for string in ever_longer:
            share = (counts[string] + 10 * share) / (self.heard[string] + 10)
        return math.log(share / usual + 0.02)

    def of_cut(self, before, after):
        expected = (self.heard[after[0]] + 1) / (self.heard[""] + 50)
        for context in (before[-n:] for n in range(1, min(3, len(before)) + 1)):
            together = self.heard[context + after[0]]
            expected = (together + 10 * expected) / (self.heard[context] + 10)
        starts = self.edge(self.started, (after[:n] for n in range(1, min(3, len(after)) + 1)))
        return 0.8 * starts + 0.8 * self.entropy(before[-3:], "{0}{1}") - 0.5 * math.log(expected)

    def of_word(self, word):
        score = 0.5 * self.edge(self.ended, (word[-n:] for n in range(1, len(word) + 1)))
        if len(word) > 1:
            score += 0.6 * (self.entropy(word, "{1}{0}") - self.entropy(word[1:], "{1}{0}"))
        score += 0.6 * math.log((self.found[word] + 0.5) / (self.heard[word] + 2)) - 0.2
        return score - (0 if set(word) & set(VOWELS) else 8)

    def score(self, letters, cuts):
        words = [letters[a:b] for a, b in pairwise([0, *cuts, len(letters)])]
        return sum(map(self.of_word, words)) + sum(
            self.of_cut(letters[:i], letters[i:]) for i in cuts
        )


@given(st.lists(strings, min_size=1, max_size=25))
def test_the_segmenter_takes_the_best_words_by_its_description(utterances):
    ours, plain = fw.Segmenter(), Plain()
    for letters in utterances:
        places = range(1, len(letters))
        ways = [cuts for count in range(len(letters)) for cuts in combinations(places, count)]
        best = max(plain.score(letters, cuts) for cuts in ways)
        assert plain.score(letters, ours.word_boundaries(said(letters))) == pytest.approx(best)
        plain.learn(letters, cut(ours, letters).split())
        ours.learn(said(letters))


@pytest.mark.parametrize("kind", KINDS)
@given(st.lists(strings, max_size=10), strings)
def test_boundaries_lie_inside_and_asking_changes_nothing(kind, heard, asked):
    memory = taught(kind(), heard)
    before = memory.state_digest()
    assert all(cut(memory, asked).split(" "))
    assert np.isfinite(memory.familiarity(said(asked)))
    assert memory.state_digest() == before


@pytest.mark.parametrize("seed", range(4))
def test_the_segmenter_prefers_the_words_of_a_stream_with_no_pause(seed):
    words = ["pabiku", "tibudo", "golatu", "daropi"]
    order = np.cumsum(np.random.default_rng(seed).integers(1, 4, 180)) % 4  # none twice in a row
    segmenter = taught(fw.Segmenter(), ["".join(words[i] for i in order)])
    part_words = ["kutibu", "dogola", "tudaro", "pipabi"]
    familiar = [segmenter.familiarity(said(word)) for word in words]
    assert sum(familiar) > 2 * sum(segmenter.familiarity(said(part)) for part in part_words)
