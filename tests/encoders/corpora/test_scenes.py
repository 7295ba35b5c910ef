"""Scenes from a trials file, from transcripts and from the generator."""

import numpy as np
import pandas as pd
import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.reader import TextOptions
from firstwords.encoders.corpora.selection import select
from firstwords.encoders.corpora.synthetic_scenes import SyntheticScenes
from firstwords.encoders.corpora.trials import Trials
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols


@pytest.fixture
def read(tmp_path):
    def go(content):
        (tmp_path / "s.csv").write_text(content, "utf-8")
        return Trials(Trials.Options(path=tmp_path / "s.csv")).read()

    return go


def test_cues_keep_the_objects_in_view_and_count_the_others(read):
    corpus = read(
        "words,keywords,Cue Gaze,cue_point\na,Pig|cup,child|PIG,NA\nb,cup,pig,\nc,,child,"
    )
    assert set(corpus.table["split"]) == {"train"}
    assert corpus.cued == [{"gaze": x, "point": []} for x in (["Pig"], [], [])]
    assert "3 times in 4, and that was left out: child (2), pig (1)." in str(corpus.notes[-2])
    assert "“point” never picked out anything" in str(corpus.notes[-1])


def test_a_cue_column_of_labels_stays_a_label(read):
    corpus = read("words,keywords,cue_type\na,pig,strong\nb,cup,weak")
    assert (corpus.cues, list(corpus.table["cue_type"])) == ((), ["strong", "weak"])
    assert any("is a label and no cue" in str(x) for x in corpus.notes)


def test_objects_of_a_cue_that_are_split_by_spaces_are_refused(read):
    with pytest.raises(InputError, match=r"(?s)in 'cue_gaze'.*line 2: 'pig cup'"):
        read("words,keywords,cue_gaze\na,pig|cup,pig cup")


def test_punctuation_makes_no_new_word(read):
    corpus = read('words,keywords\n"A ball? Yes, a “ball” !",x\n?a,x\n?,x')
    said = [corpus.symbols[row] for row in range(3)]
    assert said == [("a", "ball", "yes", "a", "ball"), ("?a",), ("?",)]


def test_other_scripts_lose_their_punctuation_and_doubtful_marks_are_named(read):
    corpus = read("words,keywords\n小猪。 «ba» ba:,x")
    assert corpus.symbols[0] == ("小猪", "ba", "ba:") and "“ba:”" in str(corpus.notes[-1])


def test_answers_still_need_a_split(read):
    with pytest.raises(InputError, match="add a split column"):
        read("words,keywords,human\na,x,0.5")


def scenes(tagged=True, **options):
    lines = ["det|a n|dog", "v|run", "n|cat v|run", "n|cup", "n|dog"]
    table = pd.DataFrame({"id": list("abcde"), "speaker": "x", "transcript": list("11123")})
    corpus = Corpus(
        "t", "text", table, [()] * 5, Symbols.of(x.split() for x in lines), tagged=tagged
    )
    return select(corpus, TextOptions(**options))


def test_distractors_come_from_the_next_utterance_of_the_same_transcript():
    corpus = scenes(meanings="all")
    assert corpus.keywords[:3] == [("det:a", "n:dog"), ("v:run",), ("n:cat", "v:run")]
    assert corpus.distractors == [("v:run",), ("n:cat",), (), (), ()]
    assert ("n|dog", "n:dog") in corpus.lexicon


def test_one_part_of_speech_gives_the_meanings():
    corpus = scenes(meanings="noun", neighbours=2)
    assert corpus.keyword_names == ["n:cat", "n:cup", "n:dog"]
    assert corpus.distractors[:3] == [("n:cat",), ("n:cat", "n:dog"), ("n:dog",)]
    assert not any(scenes(meanings="n", neighbours=0).distractors)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"meanings": "things"}, "no part of speech"),
        ({"meanings": "adj"}, "has no word with"),
        ({"meanings": "n", "tagged": False}, "has no parts of speech"),
        ({"meanings": "n", "keywords": "dog"}, "Remove one"),
        ({"neighbours": 2}, "needs corpus.meanings"),
    ],
)
def test_scenes_that_cannot_be_made_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        scenes(**options)


def test_a_synthetic_cue_is_as_valid_as_it_was_asked_to_be():
    options = {"utterances": 2000, "in_view": 2, "cues": {"sure": 1, "half": 0.5, "idle": 0}}
    corpus = SyntheticScenes(SyntheticScenes.Options(**options), 1).read()
    agreeing = [np.mean([x[cue] == x["sure"] for x in corpus.cued]) for cue in ("half", "idle")]
    assert agreeing == pytest.approx([0.75, 0.5], abs=0.04)
    assert all(x["idle"][0] in own for x, own in zip(corpus.cued, corpus.keywords, strict=True))
