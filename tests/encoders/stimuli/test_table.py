import numpy as np
import pandas as pd
import pytest
import soundfile

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.spoken.espeak_voices import espeak_voice
from firstwords.encoders.corpora.spoken.phonemes import words_to_say
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.stimuli.openings import with_openings
from firstwords.encoders.stimuli.table import read_stimuli
from firstwords.encoders.symbols import Symbols

HEADER = "phase,list,condition,file,keywords,foils,word_start\n"


def corpus(medium, words="look ball", tagged=False):
    table = pd.DataFrame({"id": ["1"], "speaker": ["s"]})
    return Corpus("home", medium, table, [("Ball",)], Symbols.of([words.split()]), tagged=tagged)


@pytest.fixture
def read(tmp_path, tone):
    for seed, name in enumerate("abc"):
        tone(tmp_path / f"{name}.wav", seed)

    def go(text, home="audio", pace=1):
        (tmp_path / "s.csv").write_text(text, "utf-8")
        home = corpus(home) if isinstance(home, str) else home
        return read_stimuli(tmp_path / "s.csv", home, pace)

    return go


def test_infants_take_the_lists_in_turn_and_a_row_with_none_is_in_all(read):
    rows = "Familiarize,B,,a.wav\nfamiliarise,a,,b.wav\nfamiliarise,A|B,,c.wav\ntest,NA,x,c.wav"
    stimuli = read(HEADER + rows, pace=None)
    lines = [[x.line for x in stimuli.heard_by(infant)] for infant in (1, 2, 3)]
    assert lines == [[2, 4, 5], [3, 4, 5], [2, 4, 5]]


def test_one_sound_is_one_item_in_whichever_list_it_stands(read, tmp_path):
    rows = f"test,A,old,{tmp_path}/a.wav\ntest,A,New,b.wav\ntest,B,new,a.wav\ntest,B,new,b.wav"
    stimuli = read(HEADER + rows, pace=None)
    assert [x.sound for x in stimuli.tests] == [0, 1, 0, 1]
    assert list(stimuli.test.sounds.table["id"]) == ["a.wav", "b.wav"]
    assert stimuli.conditions == ["old", "new"]


def test_objects_are_spelt_as_in_the_corpus_and_a_word_starts_by_the_files_clock(read):
    header = "phase,condition,file,start,keywords,foil1,foil2,word_start\n"
    (test,) = read(header + "test,x,a.wav,0.25,BALL,cup,dax,0.75").tests
    assert (test.keywords, test.foils, test.word_start) == (("Ball",), ("cup", "dax"), 0.5)


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ("test,,x,a.wav\ntest,,NA,b.wav", "no condition.*\n  line 3$"),
        ("test,,x,a.wav,,,0.5\ntest,,x,b.wav,,,1.2", "line 3: it is 1.2, .* from 0 to 1.00$"),
        ("test,,x,a.wav,,,0.5\ntest,,x,b.wav", "line 3: it has none"),
        ("test,,x,a.wav,,,soon", "line 2: 'soon' is no number"),
        ("test,A,x,a.wav\nfamiliarise,B,,b.wav", "no test row.\n  line 3 begins the list 'B'$"),
        ("familiarise,,,b.wav", "there is no test row"),
        ("test,,x,a.wav\nfamiliarise,,,b.wav", "no test follows.*\n  line 3$"),
        ("test,,x,a.wav,ball,cup\ntest,,x,a.wav,ball,cup|BALL", "its target.\n  line 3: 'Ball'$"),
        ("train,,x,a.wav", "line 2: 'train'"),
        ("test,,x,a.wav\ntest,,x,d.wav", r"line 3 \(d.wav\)"),
        ("test,,x,a.wav\ntest,,x,", "`file` to play.*\n  line 3$"),
    ],
)
def test_a_bad_row_is_named(read, rows, error):
    with pytest.raises(InputError, match=f"(?s)s.csv.*{error}"):
        read(HEADER + rows)


def test_a_column_that_would_be_ignored_or_is_of_another_medium_is_refused(read):
    with pytest.raises(InputError, match="'lists': did you mean 'list'"):
        read("phase,lists,condition,file\ntest,A,x,a.wav")
    with pytest.raises(InputError, match="no effect.*\n  line 2: pitch\n  line 3: end$"):
        read("phase,condition,file,say,pitch,end\ntest,x,a.wav,,90,1\ntest,x,,ball,90,1")
    with pytest.raises(InputError, match="home is text, so the stimuli need a column called words"):
        read("phase,condition,file\ntest,x,a.wav", "text")


def test_words_are_heard_as_the_corpus_has_them_and_unfold_at_a_pace(read):
    rows = 'phase,condition,words,keywords\ntest,x,"Look, Ball now!",ball\ntest,x,look dax,gadget'
    stimuli = read(rows, corpus("text", "v|look n|ball", tagged=True), 0.3)
    assert [x.word_start for x in stimuli.tests] == [0.3, 0.3]
    assert "new to the learners: dax, now" in str(stimuli.notes[0])
    opened = with_openings(stimuli, [-0.3, 0, 0.05, 0.3, 0.35], 0.3)
    first, *rest = opened.tests[0].openings
    heard = [" ".join(opened.test.sounds.symbols[row]) for row in rest]
    assert first == -1 and heard == ["v|look", *["v|look n|ball"] * 2, "v|look n|ball now"]


def test_phonemes_differ_only_from_a_changed_symbol(read):
    texts = ["Look at the /ˈbɔːl/.", "look at the  /ˈbɔːl/.", "Look at the [[g'O:l]]."]
    stimuli = read("phase,condition,voice,say\n" + "\n".join(f"test,x,M1,{x}" for x in texts))
    assert [x.sound for x in stimuli.tests] == [0, 0, 1] and stimuli.synthetic == 3
    (right, rate), (wrong, _) = (soundfile.read(x.path) for x in stimuli.test.sounds.clips)
    size = min(len(right), len(wrong))
    parting = np.flatnonzero(right[:size] != wrong[:size])[0] / rate
    assert 0.3 < parting == pytest.approx(stimuli.tests[0].word_start, abs=0.05)


@pytest.mark.parametrize(
    ("cells", "error"),
    [
        ("[[b'O$l]],", "its voice has no phoneme '\\$', in b'O\\$l"),
        ("a /bøl/,", "English has no phoneme 'ø'"),
        ("a bɔːl,", "'ɔ' is outside any phonemes"),
        ("a [[b'O:l,", "'\\[' is outside"),
        ("/bal/,de", "IPA is only for English"),
        ("ball,en+nobody", "there is no voice 'en\\+nobody'"),
        ("...,", "it is silent"),
        (f"/{'ba' * 80}/,", "a word is too long"),
        ("犬,ja", "its voice cannot read '犬'"),
        ("inu,ja", "its voice cannot read 'inu'"),
        ("the собака,", "its voice cannot read 'собака'"),
        ("Schau λόγος,de", "its voice cannot read 'λόγος'"),
        pytest.param("ball " * 20_000 + ",", "it has 99,999 characters", id="many words"),
        pytest.param("Telephone! " * 900 + ",", "it lasts over the limit of 300 s", id="long"),
        pytest.param(f"/{'ˈbɑː ' * 90}/,", "it runs on for too long", id="one long clause"),
        pytest.param("777777777 " * 20 + ",", "it runs on for too long", id="long numbers"),
    ],
)
def test_what_cannot_be_said_names_its_row(read, cells, error):
    with pytest.raises(InputError, match=f"synthesised.\n  line 3: {error}"):
        read(f"phase,condition,say,voice\ntest,x,ball,\ntest,x,{cells}")


def test_phonemes_keep_their_order_and_punctuation():
    words = words_to_say("A /ˈtʃiːz θɪŋ/, [[h'aI]]!", english=True)
    assert [x.spoken for x in words] == ["A", "[['tS|i:|z]]", "[[T|I|N]],", "[[h'aI]]!"]


def said(read, *rows, pace=None):
    return read(
        "\n".join(["phase,condition,say,voice,pitch", *(f"test,x,{x}" for x in rows)]), pace=pace
    )


@pytest.mark.parametrize(
    ("rows", "difference"),
    [
        (["I see", "I sea"], "'i see' and 'i sea'"),
        (["a car,f1,40", "a kar,m1,60"], "'a car' and 'a kar'"),
        (["/ˈbæd/", "/ˈbad/"], "'ˈbæd' and 'ˈbad'"),
        (["/ˈbɔːl/", "[[b'O:l]]"], "'ˈbɔːl' and 'b'O:l'"),
        (["A /ˈbɒd/,f2", "See the /ˈbɑːd/ now,f2"], "'bɒd' and 'bɑːd'"),
        (["ball,f1", "ball,en-gb+female2"], "'f1' and 'en-gb\\+female2'"),
    ],
)
def test_rows_that_are_written_differently_and_sound_alike_are_both_named(read, rows, difference):
    with pytest.raises(InputError, match=f"exactly alike.*\n  lines 2 and 3: {difference}$"):
        said(read, *rows)


def test_vowels_that_differ_in_length_or_height_give_different_sounds(read):
    vowels = ["i", "iː", "ɪ", "e", "ɛ", "eɪ", "u", "uː", "o", "oʊ", "ɔ", "ɔː"]
    stimuli = said(read, *(f"/ˈb{x}d/" for x in vowels))
    assert len(stimuli.test.sounds) == len(vowels)


def test_a_voice_may_read_loan_words_and_its_own_script(read):
    stimuli = said(
        read, "Das Baby,de", "いぬ,ja", "мяч,ru", "Le ballon,fr-fr", "/ˈbɔːl/,English_(America)"
    )
    assert len(stimuli.test.sounds) == 5


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("fr-fr", "fr"),
        ("en", "en"),
        ("EN-GB", "en"),
        ("zh", "cmn"),
        ("French (France)", "fr"),
        ("roa/pt-BR", "pt-BR"),
        ("nl+female2", "nl+f2"),
        ("de+alex", "de+Alex"),
        ("de+", None),
        ("variant", None),
    ],
)
def test_a_voice_goes_by_any_name_that_espeak_lists(name, files):
    assert espeak_voice(name) == files


def test_two_conditions_whose_tests_are_one_sound_under_two_names_are_refused(read, tmp_path):
    (tmp_path / "copy.wav").write_bytes((tmp_path / "a.wav").read_bytes())
    with pytest.raises(InputError, match="the very same.*\n  lines 2 and 3: 'right' and 'wrong'$"):
        read(HEADER + "test,,right,a.wav\ntest,,wrong,copy.wav", pace=None)
    with pytest.raises(InputError, match="lines 2 and 3: 'asked' and 'told'$"):
        read("phase,condition,words\ntest,asked,ball?\ntest,told,ball!", "text")
    counterbalanced = read(HEADER + "test,A,old,a.wav\ntest,B,new,copy.wav", pace=None)
    assert len(counterbalanced.test.sounds) == 1


def starts(read, *rows):
    table = "\n".join(["phase,condition,words,keywords,foils", *(f"test,x,{x}" for x in rows)])
    return [x.word_start for x in read(table, corpus("text", "look at the ball now"), 1).tests]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["look at the teddy bear now,teddy bear,cup"], [3]),
        (["the teddy bear now,teddy_bear,cup"], [1]),
        (["the teddybear now,teddy bear,cup"], [1]),
        (["the cup now,ball,cup"], [1]),
        (["cup the ball now,ball,cup"], [2]),
        (["the doggie now,dog,cup"], [1]),
        (["the ball now,gadget,cup"], [1]),
        (["look at the dax,gadget,cup"], [3]),
        (["the ball now,ball,cup", "the gall now,ball,cup"], [1, 1]),
        (["dax,gadget,cup"], [0]),
    ],
)
def test_the_word_is_found_where_the_table_makes_it_plain(read, rows, expected):
    assert starts(read, *rows) == expected


@pytest.mark.parametrize("words", ["the gall now", "wow look dax", "look at the"])
def test_a_word_that_would_be_a_guess_is_refused(read, words):
    with pytest.raises(InputError, match="line 2: it has none, and names no picture"):
        starts(read, f"{words},ball,cup")


def test_recordings_and_units_need_their_word_start_unless_they_are_short(read, tone, tmp_path):
    tone(tmp_path / "long.wav", seconds=2.5)
    with pytest.raises(InputError, match="word_start.*\n  line 2: it has none.* in 2.5 s$"):
        read(HEADER + "test,,x,long.wav,ball,cup")
    with pytest.raises(InputError, match="word_start.*\n  line 2: it has none.* in 3.0 s$"):
        read("phase,condition,units\ntest,x,b O l", "units")
    tone(tmp_path / "word.wav", seconds=0.6)
    assert read(HEADER + "test,,x,word.wav,ball,cup").tests[0].word_start == 0


def test_a_name_of_two_words_starts_with_its_first_in_synthetic_speech(read):
    sentence = "test,x,Where is the teddy bear? Do you like it?,teddy bear"
    rows = [f"{sentence},{x}" for x in ("", "teddy", "Teddy bear", "it")]
    tests = read("\n".join(["phase,condition,say,keywords,word_start", *rows])).tests
    assert (
        tests[0].word_start == tests[1].word_start == tests[2].word_start < tests[3].word_start - 1
    )


def test_an_inflected_word_is_refused_for_a_corpus_of_lemmas(read):
    home = corpus("text", "v|look n|ball", tagged=True)
    with pytest.raises(InputError, match="has lemmas.*\n  line 2: 'balls'. Did you mean 'ball'"):
        read("phase,condition,words\ntest,x,look balls", home, None)
    stimuli = read("phase,condition,words\ntest,x,look n|balls", home, None)
    assert stimuli.test.sounds.symbols[0] == ("v|look", "n|balls")


@pytest.mark.parametrize("name", ["Chance", "all"])
def test_a_condition_cannot_take_a_name_that_hypotheses_need(read, name):
    with pytest.raises(InputError, match=f"hypotheses need.*\n  line 3: '{name}'$"):
        read(HEADER + f"test,,x,a.wav\ntest,,{name},b.wav")


TWO_LISTS = "familiarise,A,,dax\nfamiliarise,B,,wug\ntest,{},x,dax\ntest,{},y,wug"


@pytest.mark.parametrize(
    ("header", "tests"),
    [
        ("group", ["", ""]),
        ("Subject ID", ["A|B", ""]),
        ("order", "AB"),
        ("Gruppe", "AB"),
        ("exposure", ["", ""]),
    ],
)
def test_a_column_that_divides_the_infants_must_be_called_list(read, header, tests):
    rows = TWO_LISTS.format(*tests)
    with pytest.raises(InputError, match=f"call it `list`.*\n  '{header.lower()[:5]}"):
        read(f"phase,{header},condition,words\n{rows}", "text")
    heard_by_all = read(f"phase,{header},condition,words,list\n{rows}", "text")
    assert len(heard_by_all.heard_by(1)) == 4


def test_a_column_that_only_numbers_or_describes_the_rows_is_passed_over(read):
    rows = ["familiarise,1,soft,,dax", "familiarise,2,loud,,wug", "test,3,,x,dax"]
    assert len(read("\n".join(["phase,order,remark,condition,words", *rows]), "text").trials) == 3


@pytest.mark.parametrize("name", ["all", "all infants", "Both", "*", "A+B", "AB", "A and B", "A/B"])
def test_a_list_that_stands_for_several_is_refused(read, name):
    rows = TWO_LISTS.format("A", "B") + f"\ntest,{name},z,look"
    with pytest.raises(InputError, match="stand for several.*\n  line 6"):
        read(f"phase,list,condition,words\n{rows}", "text")


def test_blocks_are_not_taken_for_lists(read):
    rows = TWO_LISTS.format("A", "B")
    assert len(read(f"phase,block,condition,words\n{rows}", "text").heard_by(1)) == 4


def test_two_groups_that_only_their_condition_tells_apart_are_refused(read):
    rows = "familiarise,old,dax\nfamiliarise,new,wug\ntest,old,dax\ntest,new,dax"
    with pytest.raises(InputError, match="column called `list`.\n  lines 4 and 5"):
        read(f"phase,condition,words\n{rows}", "text")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        # The sentences of a passage share the word that was familiarised, in whichever list.
        (
            "familiarise,A,,duck\nfamiliarise,B,,fish\ntest,,x,my duck ran\ntest,,x,see a duck go\n"
            "test,,x,a fish swam\ntest,,x,a duck or fish swam\ntest,,x,gauze",
            ["duck", "duck", "fish", "", "gauze"],
        ),
        # A mispronunciation tests its target.
        (
            "test,,x,look ball,ball,cup\ntest,,y,look gall,ball,cup\ntest,,x,look cup,cup,ball",
            ["Ball", "Ball", "cup"],
        ),
        # One target for all says nothing.
        ("test,,x,look dax,gadget,ball\ntest,,y,look ball,gadget,ball", ["dax", "ball"]),
        ("test,,x,look at it,,,Dog", ["dog"]),
    ],
)
def test_each_test_has_the_word_that_it_is_about(read, rows, words):
    header = "phase,list,condition,words,keywords,foils,word\n"
    assert [test.word for test in read(header + rows, "text", pace=None).tests] == words
