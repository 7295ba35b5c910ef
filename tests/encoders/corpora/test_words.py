"""One rule says what a word is, whatever the file."""

import pytest

from firstwords.encoders.corpora.spoken.mentions import Keywords
from firstwords.encoders.corpora.spoken.tiers import Interval
from firstwords.encoders.corpora.transcribed.main_tier import spoken_words
from firstwords.encoders.corpora.words import words_in


def in_a_tier(text):
    return [word.label for word in Keywords([]).words(Interval(0, 1, text))]


RULES = pytest.mark.parametrize("read", [words_in, spoken_words, in_a_tier])


@RULES
@pytest.mark.parametrize("mark", [*",.;!?/，、。；：！？،؛؟।॥።፣։・…—–\u3000\xa0", "--"])
def test_punctuation_of_any_script_parts_words(read, mark):
    assert read(f"看{mark}Dog{mark}") == ["看", "dog"]


@RULES
@pytest.mark.parametrize(
    "quotes",
    ["''", '""', "‘’", "’’", "‚‘", "‚’", "“”", "„“", "«»", "‹›", "「」", "『』", "《》", "`´"],
)
def test_quotes_of_any_script_are_no_part_of_a_word(read, quotes):
    assert read("say {0}ball{1} or {0}red cup{1}.".format(*quotes)) == (
        ["say", "ball", "or", "red", "cup"]
    )


@RULES
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("it's it’s itʼs it´s", "it's it's it's it's"),
        ("e' ja' l'eau 'em", "e' ja' l'eau em"),
        ("'go,' ja' 'the dog's'", "go ja' the dog's"),
        ("yo-yo yo‑yo ball- thank_you ice+cream", "yo-yo yo-yo ball thank_you icecream"),
        ("(be)cause doin(g) (ball)", "because doing ball"),
        ("col·legi ba\xadll \u200fכדור\u200e գնդա՞կ", "col·legi ball כדור գնդակ"),
        ("cafe\u0301 किताब می\u200cروم ʻōlelo 007", "caf\u00e9 किताब می\u200cروم ʻōlelo 007"),
        ("dog❤\ufe0f - ' _", "dog"),
    ],
)
def test_what_stands_within_a_word_does_not_part_it(read, text, words):
    assert read(text) == words.split()


@pytest.mark.parametrize(
    "label", ["((points to ball))", "【ball noise】", "<breath in>", "[ noise ]"]
)
def test_labels_in_any_brackets_are_no_words(label):
    assert in_a_tier(f"{label} <a cup> [sings]") == ["a", "cup"]


@RULES
def test_turkish_capitals_keep_their_dots(read):
    assert read("İnek Işık I") == ["inek", "ışık", "i"]


def test_an_apostrophe_that_is_a_letter_hides_no_other_word():
    keywords = Keywords(["aq", "ja", "eau", "dog"])
    words = keywords.words(Interval(0, 1, "b'aq ja' l'eau dog's"))
    assert [x.label for x in keywords.among(words)] == ["eau", "dog"]
