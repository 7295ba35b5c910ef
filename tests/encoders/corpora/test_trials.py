import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.trials import Trials


def read(tmp_path, trial):
    (tmp_path / "t.csv").write_text(f"words,keywords,split\n{trial},train\na,A,test\nb,B,test")
    return Trials(Trials.Options(path=tmp_path / "t.csv")).read()


@pytest.mark.parametrize("trial", ["a b,A|B", '"a,b",A|B', 'a; b,"A, B"', "a|b,A;B"])
def test_the_words_and_objects_of_a_trial_are_told_apart(tmp_path, trial):
    corpus = read(tmp_path, trial)
    assert (corpus.symbols[0], corpus.keywords[0]) == (("a", "b"), ("A", "B"))


def test_objects_split_by_spaces_are_not_taken_for_one(tmp_path):
    with pytest.raises(InputError, match="line 2: 'A B'"):
        read(tmp_path, "a b,A B")


def listed(tmp_path, *rows, header="condition,split,words,keywords,foils,human", **options):
    (tmp_path / "t.csv").write_text("\n".join([header, "x,train,a b,A|B", *rows]))
    return Trials(Trials.Options(path=tmp_path / "t.csv", **options))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x,test,a,A,,76", "line 3: 76 is not a share from 0 to 1"),
        ("x,test,a,A,,-0.1", "line 3: -0.1 is not a share"),
        ("x,test,a,A,,high", "line 3: 'high' is not a number"),
        ("x,train,a,A,,0.5", "line 3: it is a train row"),
        ("x,test,a,A,B|a,0.5", "line 3: the foil 'A' is the target"),
        ("x,test,a,A,B|B,0.5", "line 3: a foil is named twice"),
        ("x,test,a,A,A B,0.5", r"line 3: put \| between the foils"),
        ("x,test,,A,,0.5", "no words.*\n  line 3"),
        (",test,a,A,,0.5", "lack a condition.*\n  line 3"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        listed(tmp_path, row).read()


def test_a_column_of_subjects_is_not_taken_for_a_label(tmp_path):
    header = "condition,split,words,keywords,subject,human"
    with pytest.raises(InputError, match="'subject': did you mean 'participant'"):
        listed(tmp_path, "x,test,a,A,s1,1", header=header).read()


def test_cells_as_r_and_excel_write_them_are_read(tmp_path):
    rows = "x,train,NA,A,NA,NA", "x,train,,B", "x,test,a,A,b,TRUE", "x,test,b,B,NA,25%"
    corpus = listed(tmp_path, *rows).read()
    assert corpus.symbols.lengths.tolist() == [2, 0, 0, 1, 1]
    assert list(corpus.table["foils"]) == ["", "", "", "B", ""]
    assert list(corpus.table["human"]) == ["", "", "", "1.0", "0.25"]


def test_conditions_and_participants_with_their_own_trials_are_kept_apart(tmp_path):
    rows = "x,test,a,A,p1", "x,test,a,A,p2", "y,train,a,A,p1", "y,train,a,B,p2", "y,train,b,B"
    header = "condition,split,words,keywords,participant"
    assert listed(tmp_path, *rows, header=header).apart() == [
        {"condition": "x"},
        {"condition": "y", "participant": "p1"},
        {"condition": "y", "participant": "p2"},
    ]
    own = listed(tmp_path, *rows, header=header, condition="y", participant="p2").read()
    assert own.keywords == [("B",), ("B",)]
    assert len(listed(tmp_path, *rows, header=header, condition="x").read()) == 2


def test_printed_lists_and_missing_values_give_the_plain_files_trials(tmp_path):
    rows = """x,train,"[""a"", ""b""]","c(""A"", ""B"")",null,null""", "x,train,b,NA,None,NaN"
    corpus = listed(tmp_path, *rows, "x,test,a,A,['B'],null").read()
    assert corpus.symbols[1] == corpus.symbols[0] and corpus.keywords[1:3] == [("A", "B"), ()]
    assert list(corpus.table["foils"]) == ["", "", "", "B"] and not corpus.table["human"].any()


def test_numbered_foil_columns_are_foils_and_other_columns_are_named(tmp_path):
    header = "condition,split,words,keywords,foil1,Foil 2,human,rt"
    corpus = listed(tmp_path, "x,test,a,A,B,C,1,5", "x,test,b,B,A,NA,0,6", header=header).read()
    assert list(corpus.table["foils"]) == ["", "B|C", "A"]
    assert str(corpus.notes[-1]).endswith("unless the scenario names them: “rt”.")
    with pytest.raises(InputError, match="'distractor_1': did you mean 'foils'"):
        listed(
            tmp_path, "x,test,a,A,B,,1", header=header.replace("foil1,Foil 2", "distractor_1,z")
        ).read()


def test_a_file_of_one_long_session_is_not_a_sweep(tmp_path):
    (tmp_path / "t.csv").write_text("split,words,keywords\n" + "train,a,A\n" * 5001 + "test,a,A")
    assert Trials(Trials.Options(path=tmp_path / "t.csv")).apart() == []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x,train,a,A|B,,C", r"line 3: 'C' is not among the objects \(A, B\)"),
        ("x,test,a,A,C,B", r"line 3: 'B' is not among the objects \(A, C\)"),
        ("x,train,a,A|B,,0", "button's number, rename it"),
        ("x,train,a,A|B,,A|B", "line 3: it has 1 word and 2 answers"),
    ],
)
def test_an_answer_that_was_not_on_offer_is_named(tmp_path, row, cause):
    with pytest.raises(InputError, match=cause):
        listed(tmp_path, row, header="condition,split,words,keywords,foils,chosen").read()


@pytest.mark.parametrize("name", ["child", "id", "PROLIFIC_PID", "workerId"])
def test_people_under_another_name_are_not_taken_for_one(tmp_path, name):
    header = f"condition,split,words,keywords,chosen,{name}"
    with pytest.raises(InputError, match="did you mean 'participant'"):
        listed(tmp_path, "x,train,a,A|B,A,1", "x,train,b,A|B,A,1", header=header).read()
