import shutil

import numpy as np
import pytest
import soundfile

from firstwords.encoders.audio import samples
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.copies import same_speech
from firstwords.encoders.corpora.leakage import refuse_shared_recordings, what_is_shared
from firstwords.encoders.corpora.recognise import recognise
from firstwords.encoders.corpora.selection import select
from firstwords.encoders.corpora.split import Split, divide
from firstwords.encoders.corpora.spoken.acorns import Acorns
from firstwords.encoders.corpora.spoken.recordings import Recordings
from firstwords.encoders.speech.front_end import Preprocessing
from firstwords.encoders.speech.mfcc import Mfcc


def read(path, **options):
    return Recordings(Recordings.Options(path=path, **options)).read()


def mfccs(clip, **listening):
    return next(Mfcc().hear([clip], Preprocessing(**listening))).frames.reshape(-1, 3, 13)


def manifest(folder, *lines):
    (folder / "m.csv").write_text("\n".join(lines), "utf-8")
    return read(folder / "m.csv")


FORMATS = [
    ("a.wav", {"subtype": "PCM_U8"}),
    ("a.wav", {"subtype": "PCM_24", "rate": 44100}),
    ("a.WAV", {"subtype": "PCM_32", "format": "WAV", "channels": 2}),
    ("a.wav", {"subtype": "FLOAT", "rate": 8000}),
    ("a.flac", {"rate": 22050}),
    ("a.ogg", {}),
    ("a.mp3", {"rate": 48000, "channels": 2}),
]


@pytest.mark.parametrize(("name", "options"), FORMATS)
def test_every_format_gives_a_hundred_frames_a_second(tmp_path, tone, name, options):
    tone(tmp_path / name, **options)
    frames = mfccs(manifest(tmp_path, "file,keywords", f"{name},ball").clips[0])
    assert frames.shape == (101, 3, 13)
    assert np.isfinite(frames).all()


def test_a_clip_of_fifty_milliseconds_is_encoded(tmp_path, tone):
    tone(tmp_path / "a.wav", seconds=0.05)
    assert len(mfccs(manifest(tmp_path, "file,keywords", "a.wav,x").clips[0])) == 6


def test_segments_are_cut_by_times_with_decimal_commas(tmp_path, tone):
    tone(tmp_path / "long.wav", seconds=3)
    corpus = manifest(tmp_path, "file;keywords;start;end", "long.wav;a;0,5;1,25", "long.wav;b;2;NA")
    assert [clip.seconds for clip in corpus.clips] == [0.75, 1.0]


def test_labels_and_paths_are_taken_as_people_write_them(tmp_path, tone):
    (tmp_path / "Sub").mkdir()
    for i, name in enumerate(["a.wav", "b.wav", "cafe\u0301.wav"]):
        tone(tmp_path / "Sub" / name, i)
    corpus = manifest(
        tmp_path,
        "file,keywords,speaker",
        "Sub\\a.wav,NA | 007,Ann",
        "sub/B.WAV,null|ball,ann ",
        "Sub/café.wav,Ball,Ann",
    )
    assert corpus.keywords == [("007",), ("null", "ball"), ("ball",)]
    assert corpus.factor("speaker")[1] == ["Ann"]


def test_all_unusable_audio_is_listed_in_one_error(tmp_path, tone):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "page.wav").write_text("<html>")
    soundfile.write(tmp_path / "silent.wav", np.zeros(8000), 8000)
    soundfile.write(tmp_path / "nan.wav", np.full(8000, np.nan), 8000, "FLOAT")
    cut = [f"cut.{suffix}" for suffix in ("wav", "flac", "ogg", "mp3")]
    for name in cut:
        content = tone(tmp_path / name, seconds=3).read_bytes()
        (tmp_path / name).write_bytes(content[: len(content) * 6 // 10])
    tone(tmp_path / "good.wav")
    causes = {"gone.wav": "missing", "empty.wav": "empty", "page.wav": "cannot be read as audio"}
    causes |= {"silent.wav": "silent", "nan.wav": "NaN", **dict.fromkeys(cut, "truncated")}
    with pytest.raises(InputError) as refused:
        manifest(tmp_path, "file,keywords", *(f"{name},x" for name in [*causes, "good.wav"]))
    heading, *lines = str(refused.value).splitlines()
    assert "m.csv: 9 of 10" in heading
    for number, (line, (name, cause)) in enumerate(zip(lines, causes.items(), strict=True), 2):
        assert f"line {number} ({name})" in line
        assert cause in line


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a.wav,x,0.5,2,train", "passes the end"),
        ("a.wav,x,0.5,0.2,train", "start < end"),
        ("a.wav,x,soon,1,train", "line 2: 'soon' is not a number"),
        ("a.wav,x,0,1,tset", "line 2: 'tset'"),
    ],
)
def test_bad_cells_are_refused(tmp_path, tone, row, message):
    tone(tmp_path / "a.wav")
    with pytest.raises(InputError, match=message):
        manifest(tmp_path, "file,keywords,start,end,split", row)


def check_split(corpus):
    refuse_shared_recordings(corpus, divide(corpus, Split(), 1)[0])


def test_a_copy_in_another_format_cannot_be_in_train_and_test(tmp_path, tone):
    soundfile.write(tmp_path / "b.flac", *soundfile.read(tone(tmp_path / "a.wav"), dtype="int16"))
    with pytest.raises(InputError, match=r"a.wav \(train\) and b.flac \(test\)"):
        check_split(manifest(tmp_path, "file,keywords,split", "a.wav,x,train", "b.flac,x,test"))


def test_segments_may_touch_but_not_overlap_across_the_split(tmp_path, tone):
    shutil.copy(tone(tmp_path / "a.wav", seconds=3), tmp_path / "copy.wav")
    header = "file,keywords,start,end,split"
    check_split(manifest(tmp_path, header, "a.wav,x,0,1,train", "a.wav,x,1,2,test"))
    for other in ("a.wav,x,0.9,2", "copy.wav,x,0.2,0.4", "a.wav,x,,"):
        with pytest.raises(InputError, match="same speech"):
            check_split(manifest(tmp_path, header, "a.wav,x,0,1,train", f"{other},test"))


def test_a_keyword_that_occurs_only_in_test_is_reported(tmp_path, tone):
    tone(tmp_path / "a.wav", 1), tone(tmp_path / "b.wav", 2)
    corpus = manifest(tmp_path, "file,keywords,split", "a.wav,ball,train", "b.wav,cup,test")
    notes = what_is_shared(corpus, divide(corpus, Split(), 1)[0])
    assert any("only in test" in x and "cup" in x for x in map(str, notes))


def test_a_folder_is_labelled_by_its_file_names(tmp_path, tone):
    tone(tmp_path / "7_ann_10.wav", 1), tone(tmp_path / "7_ann_2.FLAC", 2, format="FLAC")
    (tmp_path / "._7_ann_2.wav").write_text("macOS shadow")
    corpus = read(tmp_path)
    assert recognise(tmp_path) == ("recordings", tmp_path)
    assert corpus.keywords == [("7",), ("7",)]
    assert list(corpus.table["take"]) == ["2", "10"]
    tone(tmp_path / "teddy_bear_ann_1.wav")
    with pytest.raises(InputError, match="corpus.pattern(.|\n)*teddy_bear_ann_1.wav"):
        read(tmp_path)


def test_the_acorns_layout_of_both_years_is_read(tmp_path, tone):
    tags = ["<vistag>ball</vistag>", "<a><vistags>red\n ball</vistags></a>", "<vistags/>"]
    for folder in ("XML", "WAV"):
        (tmp_path / folder / "Speaker-01").mkdir(parents=True)
    for i, tag in enumerate(tags):
        tone(tmp_path / f"WAV/Speaker-01/u{i}.wav", i, rate=44100)
        (tmp_path / f"XML/Speaker-01/{i}.xml").write_text(
            f'<corpus><utterance><style value="IDS"/><audio-file value="u{i}"/>{tag}'
            "<trans><sync/>a red ball</trans></utterance></corpus>"
        )
    corpus = Acorns(Acorns.Options(path=tmp_path)).read()
    assert recognise(tmp_path)[0] == "acorns"
    assert corpus.keywords == [("ball",), ("red", "ball"), ()]
    assert list(corpus.table.loc[0, ["speaker", "register", "text"]]) == [
        "Speaker-01",
        "IDS",
        "a red ball",
    ]
    (tmp_path / "XML/Speaker-01/1.xml").write_text("<corpus><utterance>")
    with pytest.raises(InputError, match="1.xml.*line 1"):
        Acorns(Acorns.Options(path=tmp_path)).read()


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            ["file,keywords,start_time,end_time", "a.wav,x,0,1"],
            "'start_time': did you mean 'start'",
        ),
        (["file,keywords,set", "a.wav,x,Train", "a.wav,x,test"], "'set': did you mean 'split'"),
        (["file,keywords", "a.wav,red", "a.wav,ball"], "listed again(.|\n)*line 3"),
    ],
)
def test_a_manifest_that_would_be_misread_is_refused(tmp_path, tone, lines, message):
    tone(tmp_path / "a.wav")
    with pytest.raises(InputError, match=message):
        manifest(tmp_path, *lines)


def test_spellings_of_a_sex_are_one_sex(tmp_path, tone):
    tone(tmp_path / "a.wav")
    corpus = manifest(
        tmp_path, "file,keywords,sex", *(f"a.wav,x,{x}" for x in ("F", "female", "F", "M"))
    )
    assert corpus.factor("sex")[1] == ["F", "M"]


def test_a_duration_cuts_a_segment_or_must_agree_with_it(tmp_path, tone):
    tone(tmp_path / "a.wav", seconds=2)
    corpus = manifest(tmp_path, "file,keywords,start,duration", "a.wav,x,0,0.4", "a.wav,y,1,0.5")
    assert [clip.seconds for clip in corpus.clips] == [0.4, 0.5]
    assert manifest(tmp_path, "file,keywords,duration", "a.wav,x,2.0").clips[0].seconds == 2
    with pytest.raises(InputError, match="0.4, but it lasts 2.00"):
        manifest(tmp_path, "file,keywords,duration", "a.wav,x,0.4")


@pytest.mark.parametrize("names", ["01", "12", "AB", ["Left", "right"]])
def test_the_named_channel_is_heard_and_overlaps_no_other(tmp_path, names):
    waves = np.random.default_rng(0).uniform(-1, 1, (8000, 2)).astype(np.float32)
    soundfile.write(tmp_path / "a.wav", waves, 8000, "FLOAT")
    rows = [f"a.wav,x,train,{names[0]}", f"a.wav,y,test,{names[1]}"]
    corpus = manifest(tmp_path, "file,keywords,split,channel", *rows)
    np.testing.assert_array_equal([samples(clip)[0] for clip in corpus.clips], waves.T)
    check_split(corpus)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["file,keywords,channel", "a.wav,x,1"], "Write left or right"),
        (["file,keywords,channel", "a.wav,x,3"], "lacks that channel"),
        (["file,keywords,start", "a.wav,x,0", "a.wav,y,0.5"], "no end(.|\n)*line 2"),
        (["file,keywords,offset,duration", "a.wav,x,0,1"], "'offset': did you mean 'start'"),
        (["file,keywords,start,dur", "a.wav,x,0,1"], "'dur': did you mean 'duration'"),
        (["file,keywords,Speaker ID", "a.wav,x,ann"], "did you mean 'speaker'"),
        (["file,keywords", 'a.wav,"red, ball"'], "Put | between(.|\n)*line 2"),
        (["file,keywords,tokens", "a.wav,x,3"], "Rename yours"),
    ],
)
def test_a_column_is_never_ignored_or_guessed(tmp_path, tone, lines, message):
    tone(tmp_path / "a.wav", channels=2)
    with pytest.raises(InputError, match=message.replace("Put |", r"Put \|")):
        manifest(tmp_path, *lines)


def test_overlapping_segments_stay_on_one_side_of_a_drawn_split(tmp_path, tone):
    tone(tmp_path / "a.wav", seconds=10)
    rows = [f"a.wav,x,{i + late},{i + 0.6 + late}" for i in range(10) for late in (0, 0.3)]
    parts = divide(manifest(tmp_path, "file,keywords,start,end", *rows), Split(), 1)[0]
    assert list(parts[::2]) == list(parts[1::2])
    assert np.count_nonzero(parts) == 4


def test_every_file_of_a_folder_is_used_or_counted(tmp_path, tone):
    for name in ("corpus/ann", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
    tone(tmp_path / "corpus/ann/cup_ann_1.wav", 1), tone(tmp_path / "elsewhere/cup_bob_1.au", 2)
    (tmp_path / "corpus/bob").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "corpus/ann/loop").symlink_to(tmp_path / "corpus")
    (tmp_path / "corpus/ann/cup_ann_2.raw").write_text("?")
    corpus = read(tmp_path / "corpus")
    assert list(corpus.table["speaker"]) == ["ann", "bob"]
    assert corpus.left_out == {"files that are not read as audio (.raw)": 1}
    listed = manifest(tmp_path / "corpus", "file,keywords", "ann/cup_ann_1.wav,cup")
    assert listed.left_out == {"audio files that the manifest does not list": 1}
    with pytest.raises(InputError, match="corpus.pattern is for a folder"):
        read(tmp_path / "corpus/m.csv", pattern="{keyword}.wav")


def test_folders_that_may_be_the_keywords_are_not_passed_over(tmp_path, tone):
    for seed, word in enumerate(["no", "yes"]):
        (tmp_path / word).mkdir()
        tone(tmp_path / word / "0a1b_nohash_0.wav", seed)
    pattern = "{keyword}/{speaker}_{other}_{take}.wav"
    with pytest.raises(InputError) as refused:
        read(tmp_path)
    assert pattern in str(refused.value)
    assert read(tmp_path, pattern=pattern).keywords == [("no",), ("yes",)]


def test_an_unusable_recording_can_be_left_out_and_is_counted(tmp_path, tone):
    tone(tmp_path / "cup_ann_1.wav")
    soundfile.write(tmp_path / "cup_bob_1.wav", np.zeros(0), 8000)
    with pytest.raises(InputError, match="skip_unusable(.|\n)*cup_bob_1.wav: the file is empty"):
        read(tmp_path)
    for options, why in [
        ({"skip_unusable": True}, "recordings that cannot be used"),
        ({"where": {"speaker": "ann"}}, "utterances outside corpus.where"),
    ]:
        corpus = select(read(tmp_path, **options), Recordings.Options(path=tmp_path, **options))
        assert ([x.seconds for x in corpus.clips], corpus.left_out) == ([1], {why: 1})


def test_a_manifest_needs_no_keywords_but_another_table_is_no_manifest(tmp_path, tone):
    tone(tmp_path / "cup_ann_1.wav")
    assert manifest(tmp_path, "file,room", "cup_ann_1.wav,2").keywords == [()]
    assert recognise(tmp_path / "m.csv") == ("recordings", tmp_path / "m.csv")
    assert recognise(tmp_path) == ("recordings", tmp_path)


def test_a_segment_past_the_limit_is_refused_before_any_file_is_opened(tmp_path):
    with pytest.raises(InputError, match=r"limit of 300 s.*\n  line 3 \(b.wav\)$"):
        manifest(tmp_path, "file,keywords,start,end", "a.wav,cup,0,1", "b.wav,cup,10,400")


@pytest.mark.parametrize("name", ["long.wav", "long.flac"])
def test_a_file_whose_header_is_past_the_limit_is_not_decoded(tmp_path, tone, monkeypatch, name):
    tone(tmp_path / name, rate=1000, seconds=301)
    monkeypatch.delattr("firstwords.encoders.speech.decoding.Recording.read")
    with pytest.raises(InputError, match="over the limit of 300 s"):
        manifest(tmp_path, "file,keywords", f"{name},cup")


def test_a_recording_in_two_formats_is_one_recording(tmp_path, tone):
    tone(tmp_path / "cup_ann_1.wav")
    tone(tmp_path / "cup_ann_1.ogg", rate=8000)
    tone(tmp_path / "cup_ann_2.ogg", seed=1)
    assert same_speech(read(tmp_path), certain=True) == [(0, 1)]
