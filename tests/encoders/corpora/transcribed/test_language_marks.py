import pytest

import firstwords as fw
from firstwords.encoders.corpora.selection import coded


def chat(*lines, languages="eng, spa"):
    header = f"@Languages:\t{languages}\n" if languages else ""
    people = "@Participants:\tCHI Pip Target_Child, MOT Mother\n"
    tiers = [line if line[0] in "*%@" else f"*MOT:\t{line}" for line in lines]
    return f"@Begin\n{header}{people}" + "\n".join([*tiers, "@End\n"])


@pytest.fixture
def read(tmp_path):
    def go(text, name="a.cha", **options):
        (tmp_path / name).write_text(text)
        reader = (fw.Chat if name.endswith(".cha") else fw.ChildesDb)(tmp_path / name, **options)
        return coded(reader.read(), reader.options)

    return go


def words(corpus):
    return [
        " ".join(f"{word}:{corpus.word_languages.get(word, '')}" for word in corpus.symbols[row])
        for row in range(len(corpus))
    ]


def test_words_spelt_alike_in_two_languages_are_two_words(read):
    corpus = read(chat("come here .", "[- spa] come pan .", "the pan .", "[- spa] pan ."))
    assert corpus.table["language"].tolist() == ["eng", "spa", "eng", "spa"]
    assert words(corpus) == [
        "come:eng here:eng",
        "come(2):spa pan:spa",
        "the:eng pan(2):eng",
        "pan:spa",
    ]


def test_what_a_learner_hears_does_not_depend_on_what_the_languages_are_called(read):
    def heard(first, second):
        lines = "pan come .", f"[- {second}] come pan pan ."
        corpus = read(chat(*lines, languages=f"{first}, {second}"))
        return corpus.symbols.vocabulary, corpus.symbols.ids.tolist()

    assert heard("eng", "spa") == heard("spa", "eng") == heard("zul", "afr")


@pytest.mark.parametrize(
    ("line", "label", "said"),
    [
        ("the perro@s .", "mixed", "the:eng perro:spa"),
        ("[- spa] el dog@s .", "mixed", "el:spa dog:eng"),
        ("perro@s:spa .", "spa", "perro:spa"),
        ("the <perro grande> [@s] .", "mixed", "the:eng perro:spa grande:spa"),
        ("perro@s [//] dog .", "eng", "dog:eng"),
        ("the taxi@s:spa&eng .", "eng", "the:eng taxi:eng"),
        ("the lunchito@s:eng+spa .", "mixed", "the:eng lunchito:mixed"),
        ("la@si la@sl .", "eng", "la:eng la:eng"),
        ("[- es] hola .", "spa", "hola:spa"),
        ("@New Language:\tspa\n*MOT:\thola .", "spa", "hola:spa"),
    ],
)
def test_each_mark_gives_its_language(read, line, label, said):
    corpus = read(chat(line))
    assert (corpus.table["language"].tolist(), words(corpus)) == ([label], [said])
    assert not [note for note in corpus.notes if "@Languages" in note]


def test_lemmas_have_the_language_of_their_words(read):
    corpus = read(
        chat(
            "it's a perro@s .",
            "%mor:\tpro|it~cop|be&3S det|a n|perro .",
            "gato@s and pan@s .",
            "%mor:\tL2|xxx coord|and L2|pan .",
        )
    )
    assert words(corpus) == [
        "pron|it:eng aux|be:eng det|a:eng n|perro:spa",
        "conj|and:eng x|pan:spa",
    ]


def test_the_child_says_the_same_words_as_the_input(read):
    corpus = read(chat("pan pan .", "[- spa] pan .", "*CHI:\tpan@s .", "*CHI:\t[- spa] agua ."))
    speech = corpus.child_speech
    assert dict(zip(speech["word"], speech["delay"], strict=True))["pan(2)"] == 1
    assert [corpus.word_languages[word] for word in speech["word"]] == ["spa", "spa"]


def test_a_mark_that_the_header_lacks_is_named(read):
    with pytest.raises(fw.InputError, match=r"a.cha, line 5: the mark \[- fra\].*eng, spa"):
        read(chat("hello .", "[- fra] bonjour ."))
    corpus = read(chat("oui@s:fra dear .", "hm@s .", languages="eng"))
    assert words(corpus) == ["oui:fra dear:eng", "hm:und"]
    assert any("(2): @s:fra in a.cha, @s in a.cha" in note for note in corpus.notes)


def test_without_a_header_no_language_is_made_up(read):
    corpus = read(chat("hello .", languages=""))
    assert "language" not in corpus.table and not corpus.word_languages


def test_a_column_of_ones_own_takes_the_place_of_the_headers(read, tmp_path):
    (tmp_path / "coding.csv").write_text("id,language\na.cha:5,Spanish\na.cha:7,mixed\n")
    lines = "the pan .", "el pan .", "[- spa] el pan .", "the agua@s ."
    corpus = read(chat(*lines), annotations=tmp_path / "coding.csv")
    assert corpus.table["language"].tolist() == ["eng", "Spanish", "Spanish", "mixed"]
    assert words(corpus) == [
        "the:eng pan(2):eng",
        *["el:Spanish pan:Spanish"] * 2,
        "the:eng agua:Spanish",
    ]


def test_childes_db_gives_a_transcripts_language_unless_it_lists_several(read):
    rows = ["1,the pan,Mother,eng", "2,el pan,Mother,spa", "3,el pan,Mother,cat spa"]
    corpus = read("\n".join(["transcript_id,gloss,speaker_role,language", *rows]), "a.csv")
    assert corpus.table["language"].tolist() == ["eng", "spa", "cat or spa"]
    assert words(corpus)[:2] == ["the:eng pan:eng", "el:spa pan(2):spa"]
    assert any("cat or spa" in note for note in corpus.notes)


def test_childes_db_tokens_may_each_have_a_language(read):
    rows = ["1,1,1,the,Mother,eng", "1,1,2,perro,Mother,spa", "1,2,1,hola,Mother,spa"]
    header = "transcript_id,utterance_id,token_order,gloss,speaker_role,language"
    corpus = read("\n".join([header, *rows]), "a.csv")
    assert corpus.table["language"].tolist() == ["mixed", "spa"]
    assert words(corpus) == ["the:eng perro:spa", "hola:spa"]
