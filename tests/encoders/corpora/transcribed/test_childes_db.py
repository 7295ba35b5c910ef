import gzip

import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.recognise import recognise
from firstwords.encoders.corpora.selection import children
from firstwords.encoders.corpora.transcribed.childes_db import ChildesDb

HEADER = (
    "id,transcript_id,utterance_order,gloss,stem,part_of_speech,speaker_code,speaker_role,"
    "target_child_age,target_child_name,target_child_id"
)
ROWS = [
    "1,9,1,the zebras running,the zebra run,det n part,MOT,Mother,25.5,Pim,1",
    "2,10,3,zebra,zebra,n,CHI,Target_Child,24,Pim,1",
    "3,10,2,a zebra,a zebra,det:art n,MOT,Mother,24,Pim,1",
    "4,10,1,look,look,v,FAT,Father,24,Pim,1",
    "5,10,4,xxx,NA,NA,MOT,Mother,24,Pim,1",
]


@pytest.fixture
def read(tmp_path):
    def go(rows=ROWS, header=HEADER, **options):
        (path := tmp_path / "export.csv").write_text("\n".join([header, *rows]))
        return ChildesDb(ChildesDb.Options(path=path, **options)).read()

    return go


def heard(corpus):
    return [" ".join(corpus.symbols[i]) for i in range(len(corpus))]


def test_utterances_come_in_order_of_age_and_of_speaking_without_the_childs(read, tmp_path):
    corpus = read([*ROWS, ROWS[0]])
    assert recognise(tmp_path)[0] == "childes-db"
    assert heard(corpus) == ["v|look", "det|a n|zebra", "det|the n|zebra v|run"]
    assert corpus.table["age"].tolist() == [24, 24, 25.5]
    assert corpus.child_speech[["word", "delay"]].to_numpy().tolist() == [["n|zebra", 1]]
    assert corpus.left_out["rows that are exact copies of another"] == 1


def test_stems_that_do_not_pair_with_tags_are_never_guessed(read):
    rows = [ROWS[0].replace("det n part", "det n"), *ROWS[1:]]
    assert heard(read(rows))[-1] == "the zebras running"
    assert heard(read(rows, tokens="lemmas")) == ["v|look", "det|a n|zebra"]


def said(*utterances):
    """Rows from the transcript, gloss, stems and tags of each."""
    return [
        f"{i},{x[0]},{i},{','.join(x[1:])},MOT,Mother,24,Pim,1" for i, x in enumerate(utterances)
    ]


def test_a_word_with_no_stem_is_kept_if_it_is_a_compound_and_else_counted(read):
    corpus = read(
        said(
            (1, "the bath+tub xxx leaks", "the leak", "det v"),
            (1, "a a tea+pot", "a", "det"),
            (1, "my yo-yo", "my yo-yo", "det:poss n"),
        )
    )
    assert heard(corpus) == ["det|the x|bathtub v|leak", "det|a", "pron|my n|yo-yo"]
    assert corpus.left_out == {"words with no stem, such as repetitions": 2}


def test_an_utterances_tags_do_not_depend_on_another_tag_set_in_the_table(read):
    corpus = read(
        said(
            (1, "he is running", "he be run", "pro:sub aux part"),
            (1, "it is not", "it be not", "pron aux part"),
            (2, "a dog", "a dog", "det n"),
            (2, "running", "run", "part"),
            (3, "mira gato", "mirar gato", "verb noun"),
            (3, "not", "not", "part"),
        )
    )
    last = [x.split()[-1] for x in heard(corpus)]
    assert last == ["v|run", "part|not", "n|dog", "v|run", "n|gato", "part|not"]


@pytest.mark.parametrize("missing", ["None", "NA", "nan", "null", "<NA>", "-2147483648"])
def test_a_missing_name_or_id_names_no_child_but_a_word_stays_a_word(read, missing):
    rows = [
        f"1,1,{missing},None,None,pro,MOT,Mother,24,{missing},7",
        f"2,2,1,null,null,det:num,MOT,Mother,24,{missing},{missing}",
    ]
    corpus = read(rows)
    assert list(corpus.table["child"]) == ["child 7", ""]
    assert heard(corpus) == ["pron|none", "num|null"]


def test_a_table_of_tokens_is_joined_into_utterances(read):
    header = "transcript_id,utterance_id,token_order,gloss,stem,part_of_speech,speaker_role"
    rows = ["1,8,1,go,go,v,Mother", "1,7,2,dogs,dog,n,Mother", "1,7,1,the,the,det,Mother"]
    assert heard(read(rows, header)) == ["det|the n|dog", "v|go"]


def test_ages_in_days_become_months_and_a_doubtful_unit_is_asked_for(read):
    def aged(age, **options):
        return read([ROWS[0].replace("25.5", age)], **options).table["age"].item()

    assert (aged("730.5"), aged("150", age_unit="months")) == (24, 150)
    with pytest.raises(InputError, match="could be months or days"):
        aged("150")


def test_a_gap_in_one_row_is_filled_from_its_transcript(read):
    corpus = read([*ROWS[:3], ROWS[3].replace("24,Pim,1", "NA,NA,NA")])
    assert (heard(corpus)[0], set(corpus.table["child"])) == ("v|look", {"Pim"})


def test_namesakes_are_told_apart_by_their_ids(read):
    assert children(read([ROWS[0][:-1] + "2", *ROWS[1:]])) == ["Pim (1)", "Pim (2)"]


def test_a_slipped_row_is_named_and_not_quoted(read):
    with pytest.raises(InputError, match="line 2: target_child_age is not a number") as error:
        read([ROWS[0].replace("25.5", "my secret")])
    assert "secret" not in str(error.value)


def test_no_gloss_or_stem_reaches_the_results(read, tmp_path, quick_run):
    read()
    scenario = {
        "replicates": 1,
        "corpus": {"path": str(tmp_path / "export.csv")},
        "learners": {"ppmi": {}},
        "schedules": {"corpus": {"order": "corpus"}},
        "probes": [{"kind": "acquisition", "min_count": 1}],
    }
    (table,) = quick_run(scenario).folder.glob("corpora/*")
    saved = gzip.decompress(table.read_bytes()).decode()
    assert "Mother" in saved and "zebra" not in saved


def test_one_token_with_no_utterance_does_not_make_every_token_an_utterance(tmp_path):
    rows = ["transcript_id,utterance_id,speaker_role,gloss", "1,1,Mother,a", "1,,Mother,ball"]
    (tmp_path / "tokens.csv").write_text("\n".join(rows))
    with pytest.raises(InputError, match="line 3: there is no utterance_id"):
        ChildesDb(ChildesDb.Options(path=tmp_path / "tokens.csv")).read()
