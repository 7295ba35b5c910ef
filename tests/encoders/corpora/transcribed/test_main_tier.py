import pytest

from firstwords.encoders.corpora.transcribed.main_tier import spoken_words


@pytest.mark.parametrize(
    ("tier", "words"),
    [
        ("Where's the Dog ?", "where's the dog"),
        ("a [/] a [/] a dog .", "a dog"),
        ("see <the <big> [/] big> [//] a dog .", "see a dog"),
        ("<I want> [/-] sit down .", "sit down"),
        ("go goed [: went] [*] [//] ran .", "go ran"),
        ("gonna [: going to] eat .", "going to eat"),
        ("so &-um [/] &+do &d &=laughs dog .", "so dog"),
        ("+< <(be)cause no::> [>] (.) (1.5) ice+cream +...", "because no icecream"),
        ("doggy@c 0is here xxx . [+ bch] \x151_20\x15", "doggy here"),
        ("yes, “thank_you” [=! loudly] !", "yes thank_you"),
        ("↫b-b↫ball .", "ball"),
        ("one <two three", "one two three"),
        ("[/] one> two", "one two"),
        ("[- hin] किताब 书 。", "किताब 书"),
        ("0 [= nods] .", ""),
        ("Ἡdog ΫdogΫ doʰg d↑og °dog° ⁎d⁎og ⁇dog⁇ §do§g ˈdog do^g ⌈2do⌉2g .", "dog " * 11),
        ("Ἡμέρα tʰa@u .", "ἡμέρα tʰa"),
        ("看@c，&-um 狗，猫 [/] 猫 。", "看 狗 猫"),
        ("ball&=laughs baw [:ball] .", "ball ball"),
    ],
)
def test_transcription_marks_are_not_words(tier, words):
    assert spoken_words(tier) == words.split()
