import numpy as np
import pandas as pd
import pytest
import soundfile

from firstwords.encoders.basics.errors import InputError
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
    stimuli = read(HEADER + rows)
    lines = [[x.line for x in stimuli.heard_by(infant)] for infant in (1, 2, 3)]
    assert lines == [[2, 4, 5], [3, 4, 5], [2, 4, 5]]


def test_one_sound_is_one_item_in_whichever_list_it_stands(read, tmp_path):
    rows = f"test,A,old,{tmp_path}/a.wav\ntest,A,New,b.wav\ntest,B,new,a.wav\ntest,B,new,b.wav"
    stimuli = read(HEADER + rows)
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
    assert "1 test row, so the word was taken to be the last" in str(stimuli.notes[1])
    opened = with_openings(stimuli, [-0.3, 0, 0.05, 0.3, 0.35], 0.3)
    first, *rest = opened.tests[0].openings
    heard = [" ".join(opened.test.sounds.symbols[row]) for row in rest]
    assert first == -1 and heard == ["v|look", *["v|look n|ball"] * 2, "v|look n|ball now"]


def test_ipa_and_espeaks_names_say_the_same_and_differ_only_from_a_changed_symbol(read):
    texts = ["Look at the /ˈbɔːl/.", "Look at the [[b'O:l]].", "Look at the /ˈɡɔːl/."]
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
    ],
)
def test_what_cannot_be_said_names_its_row(read, cells, error):
    with pytest.raises(InputError, match=f"synthesised.\n  line 3: {error}"):
        read(f"phase,condition,say,voice\ntest,x,ball,\ntest,x,{cells}")


def test_phonemes_keep_their_order_and_punctuation():
    words = words_to_say("A /ˈtʃiːz θɪŋ/, [[h'aI]]!", english=True)
    assert [x.spoken for x in words] == ["A", "[['tS|i:|z]]", "[[T|I|N]],", "[[h'aI]]!"]
