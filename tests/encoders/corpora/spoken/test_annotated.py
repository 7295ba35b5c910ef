import re
import shlex

import pytest
import yaml
from pympi.Elan import Eaf

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.recognise import recognise
from firstwords.encoders.corpora.spoken.annotated import Annotated
from firstwords.encoders.corpora.spoken.recordings import Recordings

WORDS = [(0.1, 0.3, "A"), (0.3, 0.6, "Ball!"), (1.1, 1.4, "teddy"), (1.4, 1.8, "bear")]
UTTERANCES = [(0, 0.8, "a ball"), (1, 2, "teddy bear")]
KEYWORDS = ["ball", "bear", "teddy bear"]
SPANS = [(("ball", 0.3, 0.6),), (("teddy bear", 1.1, 1.8),)]


def textgrid(tiers, short=False, xmin=0, xmax=2):
    """As Praat writes one, with blank intervals in the gaps."""
    lines = [f"xmin = {xmin}", f"xmax = {xmax}", "tiers? <exists>", f"size = {len(tiers)}"]
    for i, (name, labelled) in enumerate(tiers.items() if isinstance(tiers, dict) else tiers, 1):
        edges = sorted({xmin, xmax, *(time for x in labelled for time in x[:2])})
        lines += [f"item [{i}]:", 'class = "IntervalTier"', f'name = "{name}"', f"xmin = {xmin}"]
        lines += [f"xmax = {xmax}", f"intervals: size = {len(edges) - 1}"]
        for k, start in enumerate(edges[:-1], 1):
            text = next((x[2] for x in labelled if x[0] == start), "")
            lines += [f"intervals [{k}]:", f"xmin = {start}", f"xmax = {edges[k]}"]
            lines += [f'text = "{text}"']
    if short:
        lines = [x.split("= ")[-1].removeprefix("tiers? ") for x in lines if x[-1] != ":"]
    return "\n".join(['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *lines, ""])


@pytest.fixture
def read(tmp_path, tone):
    tone(tmp_path / "a.wav", seconds=2)

    def read(tiers=None, xmin=0, xmax=2, **options):
        if tiers:
            (tmp_path / "a.TextGrid").write_text(textgrid(tiers, False, xmin, xmax), "utf-8")
        options = {"path": tmp_path, "keywords": KEYWORDS} | options
        return Annotated(Annotated.Options(**options)).read()

    return read


def spans(corpus):
    return [clip.spans for clip in corpus.clips]


def times(corpus):
    return [(clip.start, clip.end) for clip in corpus.clips]


def methods(corpus):
    return " ".join(str(x) for x in corpus.notes if getattr(x, "what", "") == "tiers")


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_tiers_give_utterances_keywords_and_spans(read, tmp_path, short, encoding):
    text = textgrid({"Utterances": UTTERANCES, "words": WORDS}, short)
    (tmp_path / "a.TextGrid").write_text(text, encoding, newline="\r\n")
    corpus = read()
    assert recognise(tmp_path) == ("annotated", tmp_path)
    assert [(x.start, x.end) for x in corpus.clips] == [(0, 0.8), (1, 2)]
    assert corpus.keywords == [("ball",), ("teddy bear",)] and spans(corpus) == SPANS
    assert list(corpus.table["text"]) == ["a ball", "teddy bear"]
    assert list(corpus.ids) == ["a at 0 s", "a at 1 s"]


def test_an_aligners_folder_has_one_utterance_a_file_and_its_audio_elsewhere(read, tmp_path, tone):
    for i, speaker in enumerate(["ann", "bob"]):
        for top in ("aligned", "wav"):
            (tmp_path / top / speaker).mkdir(parents=True)
        tone(tmp_path / "wav" / speaker / "1.wav", i, seconds=2)
        (tmp_path / "aligned" / speaker / "1.TextGrid").write_text(textgrid({"words": WORDS}))
    tone(tmp_path / "wav/ann/2.wav")
    with pytest.raises(InputError, match="corpus.audio(.|\n)*ann/1.TextGrid: there is none"):
        read(path=tmp_path / "aligned")
    corpus = read(path=tmp_path / "aligned", audio=tmp_path / "wav", names="{speaker}/{take}")
    assert list(corpus.table["speaker"]) == [x.path.parent.name for x in corpus.clips]
    assert corpus.keywords == [("ball", "teddy bear")] * 2
    assert corpus.left_out == {"audio files with no annotation": 1}


def test_each_speaker_keeps_the_words_of_their_own_tier(read):
    tiers = {"Ann - utterances": [(0, 2, "x")], "Ann - words": WORDS[:2]}
    corpus = read(tiers | {"Bob - utterances": UTTERANCES[1:], "Bob - words": WORDS})
    assert list(corpus.table["speaker"]) == ["Ann", "Bob"] and spans(corpus) == SPANS
    assert corpus.left_out == {"words outside every utterance": 2}


def test_words_that_share_an_interval_give_keywords_but_no_false_span(read):
    corpus = read({"ortho": UTTERANCES}, word_tier="ortho", utterance_tier="ortho")
    assert corpus.keywords == [("ball",), ("teddy bear",)]
    assert spans(corpus) == [(), (("teddy bear", 1, 2),)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "a.TextGrid has no tier 'words'.* 'Wort', 'Satz'"),
        ({"word_tier": "Wort", "utterance_tier": "utt"}, "no tier 'utt'.* 'Wort', 'Satz'"),
        ({"word_tier": "Wort", "keywords": ["cup"]}, "commonest are: a, ball"),
    ],
)
def test_an_error_lists_what_there_is(read, options, cause):
    with pytest.raises(InputError, match=cause):
        read({"Wort": WORDS, "Satz": UTTERANCES}, **options)


@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("kept", [0, 0.5, 0.9])
def test_a_textgrid_that_is_cut_short_is_refused(read, tmp_path, short, kept):
    text = textgrid({"utterances": UTTERANCES, "words": WORDS}, short)
    cut = text[: text.find('"\n', int(kept * len(text)) - 20) + 2] if kept else ""
    (tmp_path / "a.TextGrid").write_text(cut)
    with pytest.raises(InputError, match="a.TextGrid"):
        read()


@pytest.mark.parametrize(
    "label",
    ["sp", "SIL", "!sil", "spn", "<eps>", "<p:>", "<unk>", "</s>", "{NS}", "[noise]", "#", "(.)"],
)
def test_a_pause_label_is_no_word_and_parts_no_phrase(read, label):
    corpus = read(
        {"words": [(0, 1, label), (1, 1.4, "TEDDY"), (1.4, 1.5, label), (1.5, 2, "BEAR")]}
    )
    assert spans(corpus) == [(("teddy bear", 1, 2),)]
    assert list(corpus.table["text"]) == ["teddy bear"]
    assert corpus.left_out == {"labels of pauses, noises and unknown words": 2}


def test_a_keyword_that_looks_like_a_pause_label_is_a_word(read):
    corpus = read({"words": [(0, 0.5, "en"), (0.5, 1, "sp"), (1, 2, "sil")]}, keywords=["sil"])
    assert (spans(corpus), corpus.table["text"][0]) == ([(("sil", 1, 2),)], "en sil")


@pytest.mark.parametrize(
    ("label", "found"),
    [
        *(
            (x, "ball")
            for x in ("'ball'", "「ball」", "ball's", "ba:ll", "ball@s:eng.", "ＢＡＬＬ")
        ),
        *((x, "ball") for x in ("<ball> [=! sings].", "<ba ba> [: ball]", "<a ball> [//] a cup")),
        *((x, "teddy bear") for x in ("teddy_bear", "teddy+bear", "Teddy-Bear", "teddy bear’s")),
        *((x, "eau") for x in ("l'eau", "d’eau")),
        *((x, "") for x in ("balls", "can't", "o'clock", "0ball a", "a &=ball", "a [= ball]")),
    ],
)
def test_marks_neither_hide_a_keyword_nor_make_one(read, label, found):
    tiers = {"utterances": UTTERANCES, "words": [(0, 0.8, label), (1, 2, "bear")]}
    corpus = read(tiers, keywords=[*KEYWORDS, "eau", "can", "clock"])
    assert "|".join(corpus.keywords[0]) == found


def test_a_word_beside_a_noise_or_of_no_length_has_no_span(read, tmp_path):
    assert spans(read({"words": [(0, 2, "xxx ball")]})) == [()]
    text = textgrid({"words": [(0, 1, "a"), (1, 1.5, "ball"), (1.5, 2, "bear")]})
    (tmp_path / "a.TextGrid").write_text(text.replace("1.5", "1"))
    corpus = read()
    assert (corpus.keywords, spans(corpus)) == ([("ball", "bear")], [(("bear", 1, 2),)])


def test_several_speakers_words_are_split_at_each_ones_pauses(read):
    bob = [
        (0.6, 0.7, "a"),
        (0.7, 1.2, "<unk>"),
        (1.2, 1.4, "bear"),
        (1.4, 1.7, "sil"),
        (1.7, 2, "a"),
    ]
    corpus = read({"Ann - words": WORDS, "Ann - phones": WORDS, "Bob - words": bob})
    assert times(corpus) == [(0.1, 0.6), (1.1, 1.8), (0.6, 1.4), (1.7, 2)]
    assert list(corpus.table["speaker"]) == ["Ann", "Ann", "Bob", "Bob"]
    assert "pause of 0.3 s" in methods(corpus)
    assert times(read(pause=0.6)) == [(0.1, 1.8), (0.6, 2)]


@pytest.mark.parametrize("tier", ["words", "ORT-MAU"])
def test_one_speakers_file_stays_whole_only_if_it_can_be_one_utterance(read, tmp_path, tone, tier):
    assert times(whole := read({tier: WORDS})) == [(None, None)] and "pause" not in methods(whole)
    split = [(0.1, 0.6), (1.1, 1.8)]
    assert times(read(pause=0.3)) == split
    tone(tmp_path / "a.wav", seconds=31)
    assert times(read({tier: WORDS}, xmax=31)) == split
    assert times(read({tier: [*WORDS, (4, 5, "ball")]}, xmax=6)) == [*split, (4, 5)]


def test_files_and_speakers_may_differ_in_their_tiers(read, tmp_path, tone):
    tone(tmp_path / "b.wav", 1, seconds=2)
    (tmp_path / "b.TextGrid").write_text(textgrid({"words": WORDS}))
    tiers = {"Ann - utterances": [(0, 2, "x")], "Ann - words": WORDS, "Bob - words": WORDS[2:]}
    assert list(read(tiers).table["speaker"]) == ["Ann", "Bob", "unnamed"]
    assert list(read(names="{speaker}").table["speaker"]) == ["Ann", "Bob", "b"]


@pytest.mark.parametrize("tier", [None, "words"])
def test_a_child_whom_only_the_files_name_is_left_out(read, tmp_path, tone, tier):
    tone(tmp_path / "CHI.wav", 1, seconds=2)
    (tmp_path / "CHI.TextGrid").write_text(textgrid({"words": WORDS}))
    corpus = read({"words": WORDS}, names="{speaker}", word_tier=tier)
    assert list(corpus.table["speaker"]) == ["a"] and "CHI was left out" in methods(corpus)
    assert list(read(names="{speaker}", roles="all").table["speaker"]) == ["a", "CHI"]


def test_one_speakers_word_tier_is_not_cut_by_anothers_utterances(read):
    tiers = {"Ann - utterances": UTTERANCES, "Ann - words": WORDS}
    tiers |= {"Bob - utterances": [(0, 2, "x")], "Bob - words": WORDS}
    assert list(read(tiers, word_tier="Ann - words").table["speaker"]) == ["Ann", "Ann"]


def test_tiers_of_one_name_pair_up_in_order_unless_they_are_copies(read):
    first = [("utterances", [(0, 2, "x")]), ("words", WORDS[:2])]
    assert spans(read([*first, ("utterances", UTTERANCES[1:]), ("words", WORDS[2:])])) == SPANS
    with pytest.raises(InputError, match="the tiers 'words' and 'words' have the same"):
        read(first * 2)


def test_what_lies_before_the_recording_is_counted_and_the_rest_keeps_its_time(read):
    words = [(-1, -0.6, "bear"), (-0.5, -0.1, "bear"), (-0.1, 0.6, "ball")]
    corpus = read({"utterances": [(-1, -0.6, "x"), (-0.5, 1, "x")], "words": words}, xmin=-1)
    assert (times(corpus), spans(corpus)) == ([(0, 1)], [(("ball", 0, 0.6),)])
    assert corpus.left_out == {
        "utterances before the start of the recording": 1,
        "words before the start of the recording": 2,
    }


def test_a_grid_of_part_of_a_recording_is_that_part(read):
    corpus = read({"words": WORDS[2:]}, xmin=1)
    assert (times(corpus), spans(corpus)) == ([(1, 2)], SPANS[1:])


@pytest.mark.parametrize("xmin", [-0.2, 0.1])
def test_a_grid_as_long_as_its_recording_but_on_another_clock_is_refused(read, xmin):
    with pytest.raises(InputError, match="a.wav from 0 to 2 s.*Shift times"):
        read({"words": WORDS}, xmin=xmin, xmax=xmin + 2)


def session(path, tiers, links=()):
    """An ELAN file with a label in each half second of each tier."""
    eaf = Eaf()
    eaf.media_descriptors += [{"MIME_TYPE": "audio/x-wav"} | x for x in links]
    for name, labels in tiers.items():
        eaf.add_tier(name, part=name.rpartition("@")[2] if name != "notes" else None)
        for i, label in enumerate(labels):
            eaf.add_annotation(name, 500 * i, 500 * i + 400, label)
    eaf.to_file(path)


def link(name, origin=0, **more):
    return {"MEDIA_URL": f"file:///C:/lab/{name}", "TIME_ORIGIN": str(origin)} | more


@pytest.mark.parametrize("tier", [None, "{speaker}"])
def test_aclew_tiers_are_read_as_they_are_and_only_adults_are_heard(read, tmp_path, tier):
    tiers = {"CHI": ["ball."], "FA1": ["a baw [: ball].", "&=laughs.", "ball?"], "xds@FA1": ["C"]}
    tiers |= {"MA1": ["a bear!"], "UC1": ["ball."], "EE1": ["ball."], "notes": ["a ball"]}
    tiers |= {"reminders": ["ball"]}  # its participant is its name
    session(tmp_path / "a.eaf", tiers)
    corpus = read(word_tier=tier, utterance_tier=tier)
    assert list(corpus.table["speaker"]) == ["FA1", "FA1", "MA1"]
    assert corpus.keywords == [("ball",), ("ball",), ("bear",)]
    assert corpus.left_out["utterances by children"] == 2
    assert "CHI, EE1 and UC1 was left out" in methods(corpus)
    assert set(read(roles="all").table["speaker"]) == {"CHI", "FA1", "MA1", "UC1", "EE1"}
    asked = read(word_tier="CHI")
    assert times(asked) == [(0, 0.4)] and "Target_Child, was part of the input" in methods(asked)


def test_a_file_of_the_childs_speech_alone_says_how_to_hear_it(read):
    with pytest.raises(InputError, match="no adult speech.*corpus.roles"):
        read({"CHI - words": WORDS})


@pytest.mark.parametrize(
    ("links", "start"),
    [
        ([link("camera.wav", 1000), link("a.wav", 200)], 0.2),
        ([link("b.mp4", 1000, MIME_TYPE="video/mp4"), link("a.wav", 200)], 0.2),
        ([{"MEDIA_URL": "file:///C:\\my%20lab\\A.WAV", "TIME_ORIGIN": "300"}], 0.3),
        ([link("c.wav", 400, RELATIVE_MEDIA_URL="./my%20audio/c.wav")], 0.4),
        ([link("renamed.wav")], 0),
        ([link("a.wav", -100)], 0),
    ],
)
def test_the_offset_is_that_of_the_recording_that_is_heard(read, tmp_path, tone, links, start):
    (tmp_path / "my audio").mkdir()
    tone(tmp_path / "my audio/c.wav")
    tone(tmp_path / "b.mp4", format="WAV")
    session(tmp_path / "a.eaf", {"FA1": ["ball"]}, links)
    end = 0.4 + float(links[-1]["TIME_ORIGIN"]) / 1000
    assert times(read()) == [pytest.approx((start, end))]


@pytest.mark.parametrize("linked", ["camera.wav", "a.mp4"])
def test_an_absent_files_offset_is_not_given_to_another(read, tmp_path, linked):
    session(tmp_path / "a.eaf", {"FA1": ["ball"]}, [link(linked, 1000)])
    with pytest.raises(InputError, match=f"offset for {linked}.*Link a.wav in ELAN"):
        read()


def test_several_recordings_raise_a_question_that_can_be_answered(read, tmp_path, tone):
    def cut(media):
        return [(x.path.name, x.start) for x in read(media=media).clips]

    links = [link("ann.wav"), link("bob.wav", 200)]
    session(tmp_path / "s.eaf", {"Ann": ["ball"], "Bob": ["bear"]}, links)
    for i, name in enumerate(["ann", "bob"]):  # it is asked even while Bob's is absent
        tone(tmp_path / f"{name}.wav", i)
        with pytest.raises(InputError, match=r"several recordings \(ann.wav, bob.wav\)") as error:
            read()
    (setting,) = shlex.split(re.search("'corpus.media={.*}'", str(error.value))[0])
    answer = setting.partition("=")[2].replace("FILE", "ann.wav", 1).replace("FILE", "bob.wav")
    each = [("ann.wav", 0), ("bob.wav", 0.2)]
    assert cut(yaml.safe_load(answer)) == cut("{speaker}.wav") == each
    assert cut("b*") == [("bob.wav", 0.2)] * 2
    with pytest.raises(InputError, match="fits 2"):
        cut("*.wav")


def test_elan_times_in_frames_are_not_taken_for_milliseconds(read, tmp_path):
    session(path := tmp_path / "a.eaf", {"FA1": ["ball"]})
    path.write_text(path.read_text().replace("<HEADER", '<HEADER TIME_UNITS="PAL-frames"'))
    with pytest.raises(InputError, match="a.eaf: the header gives its times in PAL-frames"):
        read()


def test_audio_in_our_cache_is_no_part_of_the_corpus(read, tmp_path, tone, monkeypatch):
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache/speech").mkdir(parents=True)
    tone(tmp_path / "cache/speech/1.wav")
    assert read({"words": WORDS}).left_out == manifest(tmp_path, "a.wav;cup;;;").left_out == {}
    assert len(Recordings(Recordings.Options(path=tmp_path, pattern="{keyword}.wav")).read()) == 1


def elan(path, constraint, origin=None):
    eaf = Eaf()
    eaf.add_linked_file("file:///C:/lab/a.wav", mimetype="audio/x-wav", time_origin=origin)
    eaf.add_linguistic_type("word", constraint, timealignable=constraint == "Time_Subdivision")
    eaf.add_tier("utterance@MOT", part="Mother")
    eaf.add_tier("words@MOT", "word", "utterance@MOT")
    eaf.add_annotation("utterance@MOT", 100, 600, "a ball")
    for start, end, word in WORDS[:2]:
        if constraint == "Time_Subdivision":
            eaf.add_annotation("words@MOT", round(1000 * start), round(1000 * end), word)
        else:
            eaf.add_ref_annotation("words@MOT", "utterance@MOT", 200, word)
    eaf.to_file(path)


def test_elan_gives_its_participant_its_linked_recording_and_its_offset(read, tmp_path):
    elan(tmp_path / "session.eaf", "Time_Subdivision", origin=1000)
    corpus = read()
    assert (corpus.clips[0].start, corpus.clips[0].end) == (1.1, 1.6)
    assert spans(corpus) == [(("ball", 1.3, 1.6),)] and corpus.table["speaker"][0] == "Mother"


def test_elan_words_without_times_of_their_own_have_no_span(read, tmp_path):
    elan(tmp_path / "a.eaf", "Symbolic_Subdivision")
    corpus = read()
    assert (corpus.keywords, spans(corpus)) == ([("ball",)], [()])


def manifest(folder, *rows):
    (folder / "m.csv").write_text("\n".join(["file;keywords;start;word_start;word_end", *rows]))
    return Recordings(Recordings.Options(path=folder / "m.csv")).read()


def test_a_manifest_gives_a_span_for_each_keyword_or_none(read, tmp_path, tone):
    tone(tmp_path / "b.wav", 1)
    corpus = manifest(tmp_path, "a.wav;up|Cup|up;1;1|1,2|1.5;1.2 | 1.5|2", "b.wav;cup;;NA;")
    assert spans(corpus) == [(("up", 1, 1.2), ("cup", 1.2, 1.5), ("up", 1.5, 2)), ()]


def test_a_start_just_below_zero_is_the_start_of_the_file(read, tmp_path):
    corpus = manifest(tmp_path, "a.wav;cup;-0.05;-0.02;0.5", "a.wav;cup;-0.05;null;NaN")
    assert (corpus.clips[0].start, spans(corpus)) == (0, [(("cup", 0, 0.5),), ()])
    with pytest.raises(InputError, match="0 <= start < end.\n  line 2"):
        manifest(tmp_path, "a.wav;cup;-1;;")


def test_misnamed_span_columns_are_not_taken_for_the_segment(tmp_path):
    (tmp_path / "m.csv").write_text("file,keywords,Word Start,Word End\na.wav,a,0,1")
    with pytest.raises(InputError, match="did you mean 'word_start'"):
        Recordings(Recordings.Options(path=tmp_path / "m.csv")).read()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a.wav;a|b;;0.1;0.2", "keywords: 2, starts: 1"),
        ("a.wav;a;;0.3;0.2", "word_start < word_end"),
        ("a.wav;a;;x;1", "'x' is not a number"),
        ("a.wav;a;1;0.1;0.4", "not of the segment"),
        ("a.wav;a;;100;400", "outside their utterances"),
    ],
)
def test_spans_that_cannot_be_right_are_refused(read, tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        manifest(tmp_path, row)


@pytest.mark.parametrize(
    ("tiers", "speakers"),
    [
        ({"FA1": UTTERANCES[:1], "words@FA1": WORDS[:2], "MA1": UTTERANCES[1:]}, ["FA1", "MA1"]),
        ({"word@Ann": WORDS[:2], "Bob - words": WORDS[2:]}, ["Ann", "Bob"]),
        ({"words": WORDS[:2], "bob@home - words": WORDS[2:]}, ["bob@home", "unnamed"]),
        ({"utterance@Ann": UTTERANCES[:1], "utterance@Bob": UTTERANCES[1:]}, ["Ann", "Bob"]),
    ],
)
def test_no_speaker_is_lost_because_their_tiers_are_unlike_the_others(read, tiers, speakers):
    corpus = read(tiers)
    assert sorted(corpus.table["speaker"]) == speakers
    assert sorted(corpus.keywords) == [("ball",), ("teddy bear",)]


def test_one_of_several_numbered_tiers_is_not_the_whole_file(read):
    corpus = read({"Speaker 1": WORDS[:2], "Speaker 2": WORDS[2:]}, word_tier="Speaker 1")
    assert times(corpus) == [(0.1, 0.6)]
    assert any("not read: Speaker 2" in str(x) for x in corpus.notes)
