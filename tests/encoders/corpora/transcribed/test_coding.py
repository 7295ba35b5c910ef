"""Sentence types, variation sets and a user's annotations."""

from dataclasses import replace

import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.selection import coded, select
from firstwords.encoders.corpora.transcribed.chat import Chat
from firstwords.encoders.corpora.transcribed.childes_db import ChildesDb
from firstwords.encoders.corpora.transcribed.sentence_types import by_name, by_terminator
from firstwords.encoders.corpora.transcribed.text import Text

HEAD = "@Begin\n@Participants:\tCHI Ann Target_Child, MOT Mother\n"
# Each takes two lines, from line 3.
TALK = [
    ("MOT", "where is the cup ?", "pro|where cop|be det|the n|cup"),
    ("CHI", "cup .", "n|cup"),
    ("MOT", "get the cups !", "v|get det|the n|cup-PL"),
    ("MOT", "I got it .", "pro|I v|get&PAST pro|it"),
    ("MOT", "it is the dog .", "pro|it cop|be det|the n|dog"),
    ("MOT", "the hat +...", "det|the n|hat"),
]


@pytest.fixture
def read(tmp_path):
    def go(annotations=None, files=("x/a.cha", "x/b.cha"), **options):
        for name, talk in zip(files, (TALK, TALK[-1:]), strict=True):
            (path := tmp_path / "Ann" / name).parent.mkdir(exist_ok=True, parents=True)
            lines = "".join(f"*{who}:\t{main}\n%mor:\t{mor}\n" for who, main, mor in talk)
            path.write_text(f"{HEAD}{lines}@End\n")
        if annotations:
            (tmp_path / "coded.csv").write_text(annotations)
            options["annotations"] = tmp_path / "coded.csv"
        options = Chat.Options(path=tmp_path / "Ann", **options)
        return select(coded(Chat(options).read(), options), options)

    return go


@pytest.mark.parametrize(
    ("kind", "lines"),
    [
        (
            "question",
            ["is it ?", "is it +/?", "it +..? [+ bch]", "it +!? \x151_2\x15", "“it?”", "吗？"],
        ),
        ("declarative", ["it [?] is .", "it is. [+ x!]", "it (.) is . •1_2•"]),
        ("imperative_emphatic", ["look [!] here !", "no!!"]),
        ("other", ["it +...", "it +/.", 'he said +"/.', "it +//.", "well…"]),
        ("", ["it [?]", "it (.)", "", "is it? no"]),
    ],
)
def test_a_terminator_gives_the_sentence_type(kind, lines):
    assert {by_terminator(line) for line in lines} == {kind}


def test_childes_db_gives_the_same_types_and_its_ids_name_utterances(tmp_path):
    named = ["Trail off question", "declarative", "imperative_emphatic", "trail off", ""]
    assert [*map(by_name, named)] == ["question", "declarative", "imperative_emphatic", "other", ""]
    rows = "id,transcript_id,gloss,speaker_role,type\n70,1,a,Mother,question\n71,1,b,Mother,NA"
    (tmp_path / "db.csv").write_text(rows)
    (tmp_path / "mine.csv").write_text("id,play\n71.0,yes")
    options = ChildesDb.Options(path=tmp_path / "db.csv", annotations=tmp_path / "mine.csv")
    table = coded(ChildesDb(options).read(), options).table
    assert (list(table["sentence_type"]), list(table["play"])) == (["question", ""], ["", "yes"])


def test_a_set_is_a_chain_of_shared_nouns_or_verbs_within_one_transcript(read):
    corpus = read()
    assert list(corpus.table["variation_set"]) == ["yes"] * 3 + ["no"] * 3
    assert corpus.pieces("variation_set").tolist() == [1, 1, 1, 2, 3, 4]


def test_sets_are_found_before_any_utterance_is_left_out(read):
    corpus = read(where={"sentence_type": "declarative"})
    assert list(corpus.table["variation_set"]) == ["yes", "no"]


def test_without_tags_the_commonest_words_link_nothing(tmp_path):
    lines = [f"the thing{i}" for i in range(60)] + ["the cup", "my cup"]
    (tmp_path / "a.txt").write_text("\n".join(lines))
    options = Text.Options(path=tmp_path / "a.txt")
    table = coded(Text(options).read(), options).table
    assert list(table["variation_set"]) == ["no"] * 60 + ["yes"] * 2
    assert "sentence_type" not in table


def test_our_columns_leave_a_corpus_the_one_that_a_stored_study_had(read):
    corpus = read()
    plain = replace(corpus, table=corpus.table.drop(columns=["sentence_type", "variation_set"]))
    assert corpus.digest == plain.digest != read("id,play\na.cha:3,x").digest


@pytest.mark.parametrize(
    "table",
    [
        "id,Play\nx/a.cha:3,Bath\nx/b.cha:3,bath\nx/a.cha:7,NA",
        "transcript;line;speaker;play\nA;3;mot;bath\nx\\b.cha;3;;Bath\na.cha;3e+00;MOT;bath",
    ],
)
def test_annotations_join_by_utterance(read, table):
    assert [x.lower() for x in read(table).table["play"]] == ["bath", "", "", "", "", "bath"]
    assert len(read(table, where={"play": "bath"})) == 2


def test_a_whole_transcript_can_be_coded(read):
    assert list(read("transcript,room\nb,hall").table["room"]) == [""] * 5 + ["hall"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,play\nc.cha:3,x", r"coded.csv: 1 of 1 rows match no utterance(.|\n)*line 2"),
        ("id,play\na.cha:3,x\na.cha:5,x", r"skip_unmatched=true.\n  line 3"),
        ("id,play\na.cha:3,x\nx/a.cha:3,y", "line 3: 'play' differs from that in an earlier row"),
        ("id,speaker,play\na.cha:3,FAT,x", "line 2: 'speaker' differs"),
        ("id,sentence_type\na.cha:3,wh", "rename the column"),
        ("transcript,line,play\na.cha,NA,x", "line 2: 'line' is not a whole number"),
        ("id,split\na.cha:3,test", "'split' has a meaning of its own"),
        ("utterance,play\n3,x", "no column that says which utterance"),
    ],
)
def test_bad_annotations_are_refused_by_their_line(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table)


def test_a_file_name_that_two_folders_have_is_not_guessed(read):
    with pytest.raises(InputError, match="line 2: the transcript could be any of x/a.cha, y/a.cha"):
        read("id,play\na.cha:3,x", files=("x/a.cha", "y/a.cha"))


def test_unmatched_rows_can_be_skipped_and_are_counted(read):
    corpus = read("id,play\na.cha:3,x\na.cha:5,x", skip_unmatched=True)
    assert corpus.left_out["rows that match no utterance, in coded.csv"] == 1
    with pytest.raises(InputError, match="match no utterance"):
        read("id,play\na.cha:5,x", skip_unmatched=True)
