import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.transcribed.text import Text


@pytest.fixture
def read(tmp_path):
    def read(split_at="auto", **files):
        for name, text in files.items():
            (tmp_path / f"{name}.txt").write_bytes(text.encode())
        return Text(Text.Options(path=tmp_path, split_at=split_at)).read()

    return read


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("\ufeff“Look,it’s a Dog!”\r\n", "look it's a dog"),
        ("a yo-yo--no—'two'\u00a0yo-yos...", "a yo-yo no two yo-yos"),
        ("cafe\u0301 👩\u200d🎨 किताब।", "caf\u00e9 किताब"),
        ("a [noise] red <unk> ball {door slams}", "a red ball"),
    ],
)
def test_words_lose_their_case_and_punctuation(read, line, words):
    corpus = read(a=line)
    assert (corpus.symbols[0], corpus.tagged) == (tuple(words.split()), False)


def test_each_file_is_a_transcript_in_natural_order(read):
    corpus = read(day10="c", day2="a\n\n...\nb")
    assert list(corpus.table["id"]) == ["day2.txt:1", "day2.txt:4", "day10.txt:1"]
    assert list(corpus.table["transcript"]) == ["day2.txt", "day2.txt", "day10.txt"]
    assert list(corpus.left_out.values()) == [1]


def test_phonetic_text_stops_to_suggest_splitting_at_spaces(read):
    text = "si: D@ sIp\nsi: D@ SIp\nsi: @ k{t"
    with pytest.raises(InputError, match="split_at=spaces"):
        read(a=text)
    words = read("spaces", a=text).symbols.vocabulary
    assert words == ["si:", "D@", "sIp", "SIp", "@", "k{t"]
    assert read("punctuation", a="iPad iPod McCoy").symbols[0] == ("ipad", "ipod", "mccoy")


def test_tagged_words_keep_their_tags(read):
    corpus = read(a="DET|the NOUN|dog .")
    assert (corpus.symbols[0], corpus.tagged) == (("det|the", "n|dog"), True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\n", "no words"),
        ("@UTF8\n*MOT:\thi .", "line 1: this is a CHAT transcript"),
        ("1\thi" + "\t_" * 8, "this is CoNLL-U"),
        ("MOT: hi\nCHI: hi", "speaker's label"),
        ("a dog\na cat\nn|cow", "line 3 has a word written as pos"),
    ],
)
def test_markup_is_not_learned_as_words(read, text, message):
    with pytest.raises(InputError, match=message):
        read(a=text)


def test_the_cache_is_no_part_of_a_corpus_that_it_lies_in(read, tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "cache"))
    assert [read(a="a dog").left_out for _ in range(2)] == [{}, {}]
    assert list((tmp_path / "cache").rglob("*.npz"))


def test_sentences_with_no_spaces_are_not_taken_for_words(read):
    with pytest.raises(InputError, match="a.txt: the text has no spaces between its words"):
        read(a="你看小狗在跑。\n这是什么东西？")
    assert read(a="你 看 小狗\n小狗").symbols.lengths.tolist() == [3, 1]
    assert read(a="小狗\n看").symbols.lengths.tolist() == [1, 1]
