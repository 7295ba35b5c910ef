from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.encoders.corpora.transcribed.mor import read_item, read_tiers


@pytest.mark.parametrize(
    ("old", "new", "tokens"),
    [
        ("n|dog-PL", "noun|dog-Plur", "n|dog"),
        ("v|go&PAST", "verb|go-Fin-Ind-Past-S3", "v|go"),
        ("part|eat-PRESP", "verb|eat-Part-Pres-S", "v|eat"),
        ("n:prop|Tom~poss|s", "propn|Tom~part|s", "propn|tom part|'s"),
        ("pro:per|it~cop|be&3S", "pron|it-Prs-Nom-S3~aux|be-Fin", "pron|it aux|be"),
        ("mod|do~neg|not", "aux|do-Fin~part|not-Neg", "aux|do part|not"),
        ("cop|look-3S", "verb|look-Fin", "v|look"),
        ("inf|to", "part|to", "part|to"),
        ("inf|come-INF", "verb|come-Inf", "v|come"),
        ("n|+n|jig+n|saw-PL", "noun|jigsaw-Plur", "n|jigsaw"),
        ("n|+n|hair+n|dry&dv-AGT", "noun|hair+drier", "n|hairdrier"),
        ("grand#n|ma", "noun|grandma", "n|grandma"),
        ("un#part|lock-PASTP", "verb|unlock-Part", "v|unlock"),
        ("n|jump&dv-AGT-PL", "noun|jumper-Plur", "n|jumper"),
        ("n|run&dv-AGT", "noun|runner", "n|runner"),
        ("adv|gentle&dadj-LY", "adv|gently", "adv|gently"),
        ("adv|care&dadj-FULL-LY", "adv|carefully", "adv|carefully"),
        ("adj|noise&dn-Y-CP", "adj|noisy-Cmp", "adj|noisy"),
        ("prep|de$det:art|le&m", "adp|de~det|le-Masc", "prep|de det|le"),
        ("0aux|is", "cm|cm", ""),
        ("lp|cm", "zz|,", ""),
        ("n|cm", "noun|cm", "n|cm"),
        ("+...", "punct|‡", ""),
    ],
)
def test_both_tag_sets_give_the_same_tokens(old, new, tokens):
    assert read_item(old).tokens == read_item(new).tokens == tuple(tokens.split())


@pytest.mark.parametrize(
    ("item", "tokens"),
    [
        ("n:relat|ge1&DIM=older_brother", "n|ge1=older_brother"),
        ("n|shu1=Book-PL", "n|shu1=book"),
        ("imp|da-2S&IMP~pro:clit|1S=give", "v|da=give pron|1s"),
        ("det:art|le$n|porte&f=door", "det|le n|porte=door"),
        ("n|+n|huo3=fire+n|che1=train", "n|huo3che1=train"),
        ("cl|zuo4=", "part|zuo4"),
    ],
)
def test_a_gloss_goes_with_the_host_word(item, tokens):
    assert read_item(item).tokens == tuple(tokens.split())


def test_doubtful_items_are_counted_and_their_neighbours_kept():
    left_out, notes = Counter(), []
    symbols = read_tiers(["n|cat oops n| zz|top [+ bch]", "", "n|fly^v|fly ."], left_out, notes)
    assert [symbols[i] for i in range(3)] == [("n|cat", "x|top"), (), ("n|fly",)]
    assert +left_out == {"%mor items that could not be read": 2}
    assert "zz (1)" in notes[0]
    assert notes[1].startswith("1 %mor items list several readings")


def test_tiers_stay_apart_in_a_long_corpus():
    symbols = read_tiers(["n|a~n|b .", "."] * 25_000, Counter(), [])
    assert symbols.lengths.tolist() == [2, 0] * 25_000


@given(st.text("nv|+#&-~$=^0:dAGT.", max_size=16))
def test_any_item_gives_well_formed_tokens(item):
    assert all(len(list(filter(None, x.split("|")))) == 2 for x in read_item(item).tokens)
