import pytest
from pympi.Elan import Eaf

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.recognise import recognise
from firstwords.encoders.corpora.spoken.annotated import Annotated
from firstwords.encoders.corpora.spoken.recordings import Recordings

WORDS = [(0.1, 0.3, "A"), (0.3, 0.6, "Ball!"), (1.1, 1.4, "teddy"), (1.4, 1.8, "bear")]
UTTERANCES = [(0, 0.8, "a ball"), (1, 2, "teddy bear")]
KEYWORDS = ["ball", "bear", "teddy bear"]
SPANS = [(("ball", 0.3, 0.6),), (("teddy bear", 1.1, 1.8),)]


def textgrid(tiers, short=False):
    """As Praat writes one, with blank intervals in the gaps."""
    lines = ["xmin = 0", "xmax = 2", "tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for i, (name, labelled) in enumerate(tiers.items(), 1):
        edges = sorted({0, 2, *(time for x in labelled for time in x[:2])})
        lines += [f"item [{i}]:", 'class = "IntervalTier"', f'name = "{name}"', "xmin = 0"]
        lines += ["xmax = 2", f"intervals: size = {len(edges) - 1}"]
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

    def read(tiers=None, **options):
        if tiers:
            (tmp_path / "a.TextGrid").write_text(textgrid(tiers), "utf-8")
        options = {"path": tmp_path, "keywords": KEYWORDS} | options
        return Annotated(Annotated.Options(**options)).read()

    return read


def spans(corpus):
    return [clip.spans for clip in corpus.clips]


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
