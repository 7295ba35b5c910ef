import pytest

from firstwords.encoders.corpora.tags import lemma
from firstwords.encoders.corpora.transcribed.chat import Chat
from firstwords.encoders.corpora.transcribed.childes_db import ChildesDb
from firstwords.encoders.corpora.transcribed.conllu import Conllu
from firstwords.encoders.corpora.transcribed.text import Text
from firstwords.encoders.corpora.wordlists import find_words

HEADER = "@Begin\n@Participants:\tCHI Target_Child, MOT Mother\n"


@pytest.fixture
def read(tmp_path):
    def go(kind, name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return kind(kind.Options(path=tmp_path / name)).read()

    return go


def chat(*turns):
    lines = [f"*{who}:\t{said} .\n%mor:\t{mor} .\n" for who, said, mor in turns]
    return HEADER + "".join(lines) + "@End\n"


def tokens(corpus):
    return [token for row in range(len(corpus)) for token in corpus.symbols[row]]


def test_a_gloss_is_kept_only_where_it_tells_words_apart(read):
    text = chat(
        ("MOT", "再 在 狗", "adv|zai4=again adv|zai4=currently n|gou3=dog"),
        ("MOT", "狗 再", "n|gou3 adv|zai4=Again"),
    )
    corpus = read(Chat, "a.cha", text)
    again, dog = "adv|zai4=again", "n|gou3"
    assert tokens(corpus) == [again, "adv|zai4=currently", dog, dog, again]
    assert len(corpus.symbols.vocabulary) == 3
    assert any(str(note).startswith("2 words share their lemma") for note in corpus.notes)


def test_a_child_who_says_one_word_has_not_said_its_homophone(read):
    text = chat(("MOT", "hashi", "n|hashi=bridge"), ("CHI", "hashi", "n|hashi=chopsticks"))
    corpus = read(Chat, "a.cha", text)
    assert tokens(corpus) == ["n|hashi=bridge"]
    assert list(corpus.child_speech["word"]) == ["n|hashi=chopsticks"]


def test_characters_tell_romanised_words_apart_where_there_is_no_gloss(read):
    text = chat(
        ("MOT", "带 , 戴", "v|dai4 cm|cm v|dai4"),
        ("MOT", "戴戴 帽子", "v|dai4&DIM n|mao4zi"),
        ("MOT", "带不带", "v|dai4&QUE"),
    )
    bring, wear = "v|dai4=带", "v|dai4=戴"
    assert tokens(read(Chat, "a.cha", text)) == [bring, wear, wear, "n|mao4zi", bring]


def test_tagged_text_keeps_them_apart(read):
    corpus = read(Text, "a.txt", "n|banco=bank n|banco=bench n|perro=dog")
    assert tokens(corpus) == ["n|banco=bank", "n|banco=bench", "n|perro"]


def test_a_table_of_utterances_goes_by_their_characters(read):
    text = "transcript_id,speaker_role,gloss,stem,part_of_speech\n1,Mother,带 戴,dai4 dai4,v v"
    assert tokens(read(ChildesDb, "a.csv", text)) == ["v|dai4=带", "v|dai4=戴"]


def test_a_table_of_tokens_has_glosses_prefixes_and_clitics_in_columns(read):
    header = "transcript_id,utterance_id,speaker_role,gloss,stem,part_of_speech"
    rows = [
        "hashi,hashi,n,bridge,,",
        "hashi,hashi,n,chopsticks,,",
        "untie,tie,v,,un,",
        "it's,it,pro:per,NA,,cop be 3S",
    ]
    text = "\n1,1,Mother,".join([f"{header},english,prefix,clitic", *rows])
    expected = ["n|hashi=bridge", "n|hashi=chopsticks", "v|untie", "pron|it", "aux|be"]
    assert tokens(read(ChildesDb, "a.csv", text)) == expected


def test_a_treebank_goes_by_lemma_ids_and_characters_and_not_by_inflected_glosses(read):
    words = [
        ("stát", "stát", "LId=stát-3", "v|stát=stát-3"),
        ("stojí", "stát", "LId=stát-4|SpaceAfter=No", "v|stát=stát-4"),
        ("带", "dai4", "_", "v|dai4=带"),
        ("戴", "dai4", "_", "v|dai4=戴"),
        ("va", "ir", "Gloss=goes", "v|ir"),
        ("fue", "ir", "Gloss=went", "v|ir"),
    ]
    rows = [f"1\t{form}\t{stem}\tVERB\t_\t_\t0\troot\t_\t{misc}" for form, stem, misc, _ in words]
    assert tokens(read(Conllu, "a.conllu", "\n\n".join(rows))) == [word[3] for word in words]


def test_a_lemma_has_no_gloss_but_a_phonetic_word_keeps_its_symbols():
    assert (lemma("n|shu1=book"), lemma("bVtn=")) == ("shu1", "bVtn=")


def test_a_word_is_found_with_its_gloss_or_as_the_most_frequent(read):
    corpus = read(Text, "a.txt", "n|banco=bank n|banco=bench n|banco=bench")
    found = find_words(["n|banco=bank", "banco=bank", "n|banco", "banco"], corpus)
    assert list(found.values()) == ["n|banco=bank"] * 2 + ["n|banco=bench"] * 2
