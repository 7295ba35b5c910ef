"""A data frame is read as the same table in a file would be."""

import gzip

import numpy as np
import pandas as pd
import pytest

import firstwords as fw

QUIETLY = {"jobs": 1, "progress": False}


def study(corpus, **keys):
    return fw.Scenario(
        corpus=corpus,
        learners={"it": fw.Delta()},
        schedules={"mixed": fw.Schedule()},
        probes=[fw.Accuracy(at=8)],
        replicates=1,
        **keys,
    )


@pytest.fixture
def frame(units_file):
    return pd.read_csv(units_file)


def as_arrays(cell):
    return np.array(cell.split(), int)


AS_USERS_HAVE_IT = {
    "plain": lambda frame: frame,
    "lists": lambda frame: frame.assign(
        units=frame["units"].map(as_arrays), keywords=frame["keywords"].str.split("|")
    ),
    "categories": lambda frame: frame.astype({"speaker": "category", "keywords": "category"}),
    "nullable": lambda frame: frame.convert_dtypes(),
    "repeated index": lambda frame: frame.set_axis([7] * len(frame)),
    "named index": lambda frame: frame.set_index(["speaker", "sex"]),
    "headers": lambda frame: frame.rename(columns=lambda name: f" {name.title()}"),
}


@pytest.mark.parametrize("form", AS_USERS_HAVE_IT)
def test_a_frame_gives_the_corpus_of_its_file(form, frame, units_file):
    read = fw.Units(AS_USERS_HAVE_IT[form](frame)).read()
    assert read.digest == fw.Units(units_file).read().digest


def test_gaps_are_missing_values_and_whole_labels_stay_whole():
    frame = pd.DataFrame(
        {
            "units": [[1, 2], (3, 4), "5 6"],
            "keywords": [1, None, 2],
            "speaker": [10, 10, 11],
            "age": [12.5, np.nan, 14],
            "room": pd.array(["a", pd.NA, "b"], "string"),
        }
    )
    corpus = fw.Units(frame).read()
    assert corpus.keywords == [("1",), (), ("2",)]
    assert corpus.table["speaker"].tolist() == ["10", "10", "11"]
    assert corpus.table["room"].tolist() == ["a", "", "b"]
    assert np.array_equal(corpus.table["age"], [12.5, np.nan, 14], equal_nan=True)


def test_trials_and_recordings_can_be_frames_too(tmp_path, monkeypatch, tone):
    monkeypatch.chdir(tmp_path)
    trials = pd.DataFrame({"words": [["a", "b"], ["a"]], "keywords": [{"y", "x"}, ["x"]]})
    corpus = fw.Trials(trials).read()
    assert (corpus.symbols[0], corpus.keywords[0]) == (("a", "b"), ("x", "y"))
    files = [tone(tmp_path / "a.wav"), tone(tmp_path / "b.wav", seed=1).name]
    scenario = study(pd.DataFrame({"file": files, "keywords": ["ball", "cup"]}))
    assert len(scenario.points[0].corpus.make().read().clips) == 2


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("units", None, r"data frame: rows have no units.\n  row 'r3'$"),
        ("speaker", np.nan, r"rows lack a speaker.*\n  row 'r3'$"),
        ("split", "tset", r"split must be .*\n  row 'r3': 'tset'"),
        ("keywords", [["a"]], "row 'r3': the column 'keywords' has a nested list"),
    ],
)
def test_an_error_names_the_row_by_its_index(frame, column, cell, message):
    frame = frame.astype(object).set_axis([f"r{number}" for number in range(len(frame))])
    frame.at["r3", column] = cell
    with pytest.raises(fw.InputError, match=message):
        study(frame).run(**QUIETLY)


def test_a_frame_that_is_no_corpus_is_refused_at_once(frame):
    with pytest.raises(fw.InputError, match="one of `file`.*It has: speaker, sex"):
        study(frame.drop(columns="units"))
    with pytest.raises(fw.InputError, match="kind chat is read from files"):
        study(fw.Chat(frame))


def test_a_folder_has_none_of_the_frame_and_notices_an_edit(frame, units_file, tmp_path):
    scenario = study(frame)
    results = scenario.run(tmp_path, report=False, **QUIETLY)
    for file in tmp_path.rglob("*.*"):
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        for private in (frame["units"][5], "there is the big", str(tmp_path.parent)):
            assert private.encode() not in content, file
    for corpus in (frame, units_file):
        again = fw.load_scenario(tmp_path, corpus=corpus).run(**QUIETLY)
        pd.testing.assert_frame_equal(again.measures, results.measures)

    frame.loc[5, "units"] = "1 2 3"
    with pytest.raises(fw.InputError, match="changed: the corpus"):
        scenario.run(tmp_path, **QUIETLY)


def test_two_frames_in_a_sweep_are_two_corpora(frame):
    scenario = study(frame, sweep={"corpus.path": [frame, frame.query("speaker != 'ann'")]})
    assert scenario.run(**QUIETLY).runs["utterances"].tolist() == [128, 96]
