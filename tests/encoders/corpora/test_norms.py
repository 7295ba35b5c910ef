import math

import pandas as pd
import pytest

from firstwords import scenarios
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.norms import matched, read_norms
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols

COUNTS = "word,age,children,produce\n"


@pytest.fixture
def read(tmp_path):
    def go(text, **options):
        (tmp_path / "norms.csv").write_text(text)
        items = read_norms(tmp_path / "norms.csv", **options).items
        assert items["item"].is_unique
        return items.set_index("item")["age"].to_dict()

    return go


def test_a_words_age_is_where_half_of_the_children_say_it(read):
    curves = {
        "ball": (20, 50, 80),
        "late": (10, 25, 50),  # odds of 1/9, 1/3 and 1
        "jump": (0, 50, 100),
        "fall": (80, 50, 20),
        "none": (0, 0, 0),
        "far": (1, 1, 2),
    }
    rows = [f"{x},{18 + 2 * i},100,{n}" for x, ns in curves.items() for i, n in enumerate(ns)]
    nothing = dict.fromkeys(["fall", "none", "far"], math.nan)
    expected = {"ball": 20, "late": 22, "jump": 20} | nothing
    assert read(COUNTS + "\n".join(rows)) == pytest.approx(expected, abs=1e-3, nan_ok=True)


def by_age(header, row):
    """A fifth say `ball` at 18 months, half at 20 and four fifths at 22."""
    steps = ((18, 0.2, 2), (20, 0.5, 5), (22, 0.8, 8))
    return "\n".join([header, *(row.format(age=a, share=s, count=n) for a, s, n in steps)])


@pytest.mark.parametrize(
    "text",
    [
        '"downloaded","item_id","item_definition","category","18","20","22","24"\n'
        '2025-01-31,1,"ball","toys",0.2,0.5,0.8,NA',
        "num_item_id,definition,type,category,X18,X20,X22\n1,ball,word,toys,0.2,0.5,0.8",
        by_age(
            "item_id,item_kind,item_definition,age,n_children,prop_produces,prop_understands",
            "item_1,word,ball,{age},10,{share},1\nitem_2,gestures,waves,{age},10,{share},1",
        ),
        by_age(
            "language,form,item_definition,lexical_category,age,n_children,comprehension,production",
            "English,WG,ball,nouns,{age},10,0.9,{share}",
        ),
        by_age("definition,lexical_class,age,n_children,production", "ball,NA,{age},10,{share}"),
        by_age("word,age,prop", "ball,{age},{share}"),
        by_age(COUNTS, "ball,{age},10,{count}\nball,{age},20,10\nball,{age},NaN,<NA>"),
        "aoa,item_id,item_kind,item_definition\n20,item_1,word,ball\n25,item_2,complexity,NA",
        "word,measure,aoa\nball,understands,14\nball,Produces,20",
        "word,age,aoa\nball,16,20\nball,17,20",
    ],
)
def test_wordbanks_and_wordbankrs_tables_are_read_as_they_are(read, text):
    assert read(text) == pytest.approx({"ball": 20})


def test_shares_with_their_children_give_the_age_that_counts_give(read):
    counted = read(COUNTS + "dog,16,100,10\ndog,20,4,3\ndog,24,50,30")
    rows = "dog,16,100,0.1\ndog,20,4,0.75\ndog,24,50,0.6"
    assert read("word,age,n_children,production\n" + rows) == pytest.approx(counted)
    assert read("word,age,other,production\n" + rows)["dog"] < counted["dog"] - 1


def test_neither_case_nor_a_blank_category_splits_a_word(read):
    rows = "ball,18,10,2,Food drink\nBall,20,10,5,food_drink\nball,22,10,8,"
    assert read(f"{COUNTS.strip()},category\n{rows}") == pytest.approx({"ball": 20})


def test_a_word_listed_for_two_senses_has_the_earlier_age(read):
    assert read("word,aoa\na,20\nb,20\nc,20\nd,20\nfish,24\nfish,19")["fish"] == 19


def test_wordbanks_ages_are_months_however_low(read):
    assert read("item_definition,8,10,12\nball,0.2,0.5,0.8") == pytest.approx({"ball": 10})


def test_what_has_no_part_in_the_ages_is_named(tmp_path):
    rows = "word,age,measure,aoa,sd\nball,8,produces,20,1\nball,8,understands,14,1"
    (tmp_path / "own.csv").write_text(rows)
    assert list(map(str, read_norms(tmp_path / "own.csv").remarks)) == [
        "Left out of own.csv: rows of a measure other than production (1).",
        "Nothing uses these columns of own.csv: “age” and “sd”.",
    ]


def test_ages_that_could_be_years_are_asked_about(read):
    with pytest.raises(InputError, match="years or months"):
        read("Word,AoA\ndog,2.5")
    assert read("Word,AoA\ndog,2.5", unit="years") == {"dog": 30}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (COUNTS + "dog,18,10,11", "line 2: produce is more than children"),
        (COUNTS + "dog,18,10,0.4", "line 2: produce is '0.4', which is not a count"),
        ("word,aoa\ndog,soon", "line 2: aoa is 'soon', which is not an age"),
        ("word,age,produce\ndog,18,3", "need the columns age, children and produce"),
        ("word,age\ndog,18", "or aoa .* It has: word, age"),
        ("word,age,comprehension\ndog,18,0.5", "It has: word, age, comprehension"),
        ("word,16,18\ndog,0.2,55", "line 2: 18 is '55', which is not a share"),
        ("word,aoa\nNA,18", "line 2: there is no word"),
        ("word,measure,aoa\ndog,understands,14", "no row's measure is 'produces'"),
        ("word,form,aoa\ndog,WS,18\ncat,WG,17", r"'form' has several values \(WS, WG\)"),
        ("word,language,aoa\ndog,English,18\nchat,French,17", "'language' has several"),
        ("word,aoa\ndog,18\ndog,14", "'dog' is on lines 2, 3. Keep"),
        ("word,16,18\ndog,0.1,0.2\ndog,0.3,0.4", "'dog' is on lines 2, 3. Keep"),
        ("skill," + COUNTS + "say,dog,18,9,2\nknow,dog,18,9,7", "which differ in skill"),
    ],
)
def test_bad_norms_are_refused_with_their_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_items_find_the_token_of_their_sense():
    words = "n|chicken v|drink v|drink n|drink n|pop n|pea n|mommy n|icecream det|the v|block"
    symbols = Symbols.of([words.split()])
    corpus = Corpus("toy", "text", pd.DataFrame({"id": ["1"]}), [()], symbols, tagged=True)
    items = {
        ("chicken (animal)", ""): ("n|chicken", "nouns"),
        ("drink (beverage)", ""): ("n|drink", "nouns"),
        ("drink", "action_words"): ("v|drink", "verbs"),
        ("soda/pop", "food_drink"): ("n|pop", "nouns"),
        ("peas", "food_drink"): ("n|pea", "nouns"),
        ("Mommy*", "people"): ("n|mommy", "nouns"),
        ("ice cream", ""): ("n|icecream", "nouns"),
        ("the", ""): ("det|the", "function words"),
        ("block", "toys"): ("", "other"),
    }
    found = matched(pd.DataFrame(list(items), columns=["item", "category"]), corpus)
    assert list(zip(found["token"], found["word_class"], strict=True)) == list(items.values())


def tokens_of(items, words, category=""):
    symbols = Symbols.of([words.split()])
    corpus = Corpus("toy", "text", pd.DataFrame({"id": ["1"]}), [()], symbols)
    return list(matched(pd.DataFrame({"item": items, "category": category}), corpus)["token"])


@pytest.mark.parametrize(
    ("item", "words", "token"),
    [
        # The ending is the commonest word of its corpus.
        ("nonno/a", "a a a nonno", "nonno"),
        ("nonno/a", "a a a nonno nonna nonna", "nonna"),
        ("nonno/a", "a a a", ""),
        ("Obrigado / a!", "a a obrigado", "obrigado"),
        ("todo/a/os/as", "a a os os as as todas", "todas"),
        ("gentil/le", "le le gentille", "gentille"),
        ("sec/che", "che che sec", "sec"),
        ("sistemare/si", "si si sistemare", "sistemare"),
        ("Lehrer/in", "in in lehrer", "lehrer"),
        ("audzinātāja/-s", "s s audzinātāja", "audzinātāja"),
        ("κυρία/ος", "ος ος κυρίος", "κυρίος"),
        ("pie/s", "pis pis pie", "pie"),
        ("tío(a)", "a a tía", "tía"),
        # A short alternative is still a word.
        ("inside/in", "in in inside", "in"),
        ("televisione/TV", "tv", "tv"),
        ("le/la/les", "le la la", "la"),
        ("爸爸／爸", "爸", "爸"),
        ("ところ・とこ", "とこ", "とこ"),
        ("soma, somiņa", "somiņa", "somiņa"),
        ("uno, dos, tres", "uno dos tres", ""),
        # Brackets and marks.
        ("汪汪（狗的叫声）", "汪汪", "汪汪"),
        ("クック（靴)", "クック", "クック"),
        ("喝【奶】", "喝", "喝"),
        ("好吗？", "好吗", "好吗"),
        ("ser [soy/eres/es]", "es es ser", "ser"),
        ("گل (a (b) c)", "گل", "گل"),
        ("glaoch(gutháin", "glaoch", "glaoch"),
        ("(air)plane", "airplane", "airplane"),
        ("¿por qué?", "por_qué", "por_qué"),
        ('"aujourd´hui…"', "aujourd'hui", "aujourd'hui"),
        ("SWING_2", "swing", "swing"),
        ("-가(엄마가)", "가", ""),
        ("(pet's name)", "name", ""),
    ],
)
def test_items_are_read_as_wordbanks_languages_write_them(item, words, token):
    assert tokens_of([item, "other"], words)[0] == token


def test_a_number_is_dropped_only_from_an_item_that_is_listed_again():
    assert tokens_of(["sol", "sol2", "ma1", "other"], "sol ma") == ["sol", "sol", "", ""]


def test_a_noun_that_ends_in_s_is_not_cut_down_to_another_surface_word():
    assert tokens_of(["mes"], "me", "household") == [""]


def test_the_bundled_ages_are_those_of_rs_logistic_regression():
    ages = read_norms(scenarios.FOLDER / "cdi/english-american.csv").items.set_index("item").age
    assert (len(ages), ages["bubbles"]) == (680, pytest.approx(17.923, abs=0.01))
