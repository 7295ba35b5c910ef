"""Phonemes in wordseg's form, and transcripts turned into phonemes."""

import pytest

import firstwords as fw

GOOD = "h ə ;esyll l oʊ ;eword j u ;eword\nj u ;eword\n" * 5


@pytest.fixture
def corpus(tmp_path):
    def read(content, **options):
        path = tmp_path / "said.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        scenario = fw.load_scenario("segmentation", overrides={"corpus": {"path": path} | options})
        return scenario.simulate().watches["segmenter"].probes["segmentation"].situation.corpus

    return read


def test_words_syllables_and_vowels_are_read(corpus):
    read = corpus(GOOD)
    assert read.phonemes.symbols[0] == ("h", "ə", "l", "oʊ", "j", "u")
    assert list(read.phonemes.starts[:6]) == [2, 0, 1, 0, 2, 0]
    assert read.symbols[0] == ("həloʊ", "ju")
    assert read.phonemes.vowels == {"ə", "oʊ", "u"}


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.replace("\n", "\r\n").encode("utf-8-sig"),
        GOOD.replace("\n", " \n\n").replace(" ", "  "),
        GOOD.replace(" ;eword\n", ";eword\n").rstrip(),
        GOOD.replace(" ", "\t"),
    ],
)
def test_a_file_as_people_save_it_is_the_same(corpus, saved):
    assert corpus(saved).phonemes.digest == corpus(GOOD).phonemes.digest


@pytest.mark.parametrize(
    ("line", "vowels"),
    [
        ("y u ;eword w a n t ;eword D 6 ;eword b U k ;eword h 9 ;eword", "u a 6 U 9"),
        ("DH AH0 ;eword K IH1 T IY0 ;eword", "AH0 IH1 IY0"),
        ("t y ;eword j u ;eword l y n ;eword", "y u"),
    ],
)
def test_each_alphabet_has_its_own_vowels(corpus, line, vowels):
    assert corpus(f"{line}\n" * 5).phonemes.vowels == set(vowels.split())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "h ə l oʊ\nj u\n" * 5,
            r"said.txt: there are no word boundaries.*End each word with ;eword",
        ),
        (GOOD + "j u\n", r"(?s)lines have no ;eword.*line 11"),
        (GOOD + "j u ;ewrod j u ;eword\n", r"(?s)the only marks are.*line 11: ;ewrod"),
        ("hello ;eword you ;eword\n" * 5, "Put a space between each two phonemes"),
        ("p t ;eword k s ;eword\n" * 5, r"only 0% of the words have a vowel.*corpus.vowels="),
        ("p a " * 2501 + ";eword\n" + GOOD, "5,000"),
    ],
    ids=range(6),
)
def test_bad_phonemes_get_an_error_that_says_what_to_do(corpus, content, message):
    with pytest.raises(fw.InputError, match=message):
        corpus(content, kind="phonemes")


def test_vowels_can_be_given(corpus):
    assert corpus("p t ;eword k s ;eword\n" * 5, vowels=["t", "s"]).phonemes.vowels == {"t", "s"}


def test_a_word_that_cannot_be_read_is_counted_and_homophones_are_one(corpus):
    read = corpus(
        "two cats\nto cats 猫\n猫\n" + "see the sea\n" * 8, kind="text", phonemise="en-gb"
    )
    assert read.symbols[0][1] == read.symbols[1][1] == "kats"
    assert len(read.symbols[1]) == 2 and len(set(read.symbols[2])) == 2
    assert read.left_out["words that espeak-ng could not turn into phonemes"] == 2
    assert read.left_out["utterances with only such words"] == 1


def test_a_voice_of_the_wrong_alphabet_or_none_is_refused(corpus):
    with pytest.raises(fw.InputError, match="can read only 0% of the words"):
        corpus("猫 狗\n" * 10, kind="text", phonemise="en-gb")
    with pytest.raises(fw.InputError, match="espeak-ng has no voice 'elvish'"):
        corpus("a cat\n" * 10, kind="text", phonemise="elvish")


def chat(languages):
    lines = ["@Begin", f"@Languages:\t{languages}", "@Participants:\tMOT Mother"]
    return "\n".join([*lines, *["*MOT:\tla llave ."] * 10, "@End"])


def test_the_bundled_scenario_takes_the_voice_of_the_stated_language(tmp_path):
    def first_utterance(name, content):
        (tmp_path / name).write_text(content)
        model = fw.load_scenario("segmentation", corpus=tmp_path / name).simulate()
        return model.stream.corpus.symbols[0]

    assert first_utterance("spanish.cha", chat("spa, eng")) == ("la", "ʎaβe")
    with pytest.raises(fw.InputError, match="does not state the language.*corpus.phonemise=en-gb"):
        first_utterance("plain.txt", "la llave\n" * 10)
    with pytest.raises(fw.InputError, match="no voice for sot"):
        first_utterance("sesotho.cha", chat("sot"))
