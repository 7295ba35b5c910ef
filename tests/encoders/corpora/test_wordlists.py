from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.wordlists import find_words, read_word_list
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "words.csv").write_bytes(text.encode())
        return read_word_list(tmp_path / "words.csv")

    return read


def corpus_of(*lines, tagged):
    table = pd.DataFrame({"id": range(len(lines)), "speaker": "MOT"})
    symbols = Symbols.of(line.split() for line in lines)
    return Corpus("test", "text", table, [()] * len(lines), symbols, tagged=tagged)


def test_a_list_is_read_as_a_spreadsheet_saves_it(read):
    text = "\ufeffWord;POS;Category\r\nDog ;NOUN;pets\r\ncat;n;Pets\r\nfish;;pets\r\nv|go;;acts\r\n"
    assert read(text) == {"n|dog": "pets", "n|cat": "pets", "fish": "pets", "v|go": "acts"}


def test_a_lemma_can_be_listed_as_a_noun_and_as_a_verb(read):
    text = "lemma,pos,category\ndrink,n,food\ndrink,v,acts\ndrink,noun,food"
    assert read(text) == {"n|drink": "food", "v|drink": "acts"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("hen,n,food\nHen,noun,pets", "line 3: 'Hen' is in 'pets', but line 2 has it in 'food'"),
        ("hen,n,food\nhen,,pets", "line 3: 'hen' is also on line 2"),
        ("hen,nonu,food", "line 2: 'nonu' is not a part of speech"),
        ("arm,n,body_parts\nleg,n,body parts.", "line 3: .* is also spelt 'body_parts'"),
        ("hen,n,", "line 2: 'hen' has no category"),
        (",n,food", "line 2: there is no word"),
    ],
)
def test_a_faulty_row_is_named(read, rows, message):
    with pytest.raises(InputError, match=message):
        read(f"lemma,pos,category\n{rows}")


def test_a_list_needs_a_column_of_words(read):
    with pytest.raises(InputError, match="lacks the column 'lemma'"):
        read("item,category\ndog,pets")


@pytest.mark.parametrize(("name", "words", "classes"), [("nouns", 100, 9), ("verbs", 71, 11)])
def test_the_bundled_lists_have_the_papers_sizes(name, words, classes):
    listed = read_word_list(Path(str(files("firstwords.scenarios") / f"word-lists/{name}.csv")))
    assert (len(listed), len(set(listed.values()))) == (words, classes)


def test_a_bare_word_finds_its_most_frequent_token():
    corpus = corpus_of("n|drink v|drink v|drink", tagged=True)
    assert find_words(["Drink", "noun|drink", "adj|drink", "eat"], corpus) == {
        "Drink": "v|drink",
        "noun|drink": "n|drink",
        "adj|drink": None,
        "eat": None,
    }


def test_a_compound_is_found_however_it_is_joined():
    corpus = corpus_of("n|teddybear adv|oclock n|yo-yo adv|well n|a_b n|ab n|ab", tagged=True)
    found = find_words(["teddy bear", "adv|o'clock", "yoyo", "we'll", "a b"], corpus)
    assert list(found.values()) == ["n|teddybear", "adv|oclock", "n|yo-yo", None, "n|a_b"]


def test_case_counts_in_phonetic_text(read):
    listed = read("word,category\nSIp,things\nSi:p,animals")
    found = find_words(listed, corpus_of("sIp sIp SIp si:p", tagged=False))
    assert found == {"SIp": "SIp", "Si:p": None}


def test_parts_of_speech_under_another_heading_are_not_ignored(read):
    with pytest.raises(InputError, match="'class' holds parts of speech"):
        read("word,class,category\ndrink,noun,food\nrun,verb,acts")


def test_a_tag_is_ignored_in_a_surface_corpus():
    assert find_words(["n|Dog"], corpus_of("the dog", tagged=False)) == {"n|Dog": "dog"}


def test_a_word_in_the_vocabulary_alone_is_not_found():
    corpus = corpus_of("n|dog", "v|dog v|dog n|cat", tagged=True).take(np.array([0]))
    assert find_words(["dog", "n|cat"], corpus) == {"dog": "n|dog", "n|cat": None}


@pytest.mark.parametrize("missing", ["NA", "NaN", "<NA>", "#N/A"])
def test_missing_values_are_no_words_tags_or_categories(tmp_path, missing):
    path = tmp_path / "list.csv"
    path.write_text(f"word,pos,category\nnan,{missing},people")
    assert read_word_list(path) == {"nan": "people"}
    path.write_text(f"word,category\ndog,{missing}\n{missing},toys")
    with pytest.raises(InputError, match=r"'dog' has no category\.\s+line 3: there is no word"):
        read_word_list(path)
