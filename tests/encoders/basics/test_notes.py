import pytest

from firstwords.encoders.basics.notes import as_note, merged, note
from firstwords.encoders.basics.paths import paths_in, short_names, without_folders


def test_notes_that_differ_only_in_numbers_become_one():
    shared = "In {name}, {share:%} of {n:#item} by {who:|several}."
    notes = [note(shared, name="a", share=x, n=1, who=y) for x, y in ((0.09, "p"), (0.28, "q"))]
    notes += [note(shared, name="b", share=1, n=1200, who="p"), as_note("{1}"), as_note("{2}")]
    assert list(map(str, merged(notes))) == [
        "In a, 9% to 28% of 1 item by several.",
        "In b, 100% of 1,200 items by p.",
        "{1}",
        "{2}",
    ]


def test_a_wording_that_names_no_value_is_an_error():
    with pytest.raises(KeyError, match="rate"):
        str(note("The rate was {rate}.", rat=1))


def test_paths_keep_only_what_tells_them_apart():
    paths = ["/home/ann/a/x.csv", "/data/b/x.csv", r"C:\ann\y.csv", "/x.csv"]
    assert list(map(short_names(paths).get, paths)) == ["a/x.csv", "b/x.csv", "y.csv", "x.csv"]
    message = r"No '/home/my lab/x.csv' for /ba/ in 1/2/3 (C:\a\b.py, line 3)"
    assert without_folders(message) == "No 'x.csv' for /ba/ in 1/2/3 (b.py, line 3)"


def test_phonemes_are_no_path_and_the_disk_tells_where_a_folder_with_an_odd_name_ends(tmp_path):
    for label in ("/ba/", "/ba/ /da/", "/ba/-/da/", "/ba/ same", "new: /ba/.", "and/or a/b/c"):
        assert without_folders(label) == label and not list(paths_in(label))
    (folder := tmp_path / "Ann's lab, (2)").mkdir()
    assert without_folders(f"“{folder}/gone/x.png” and ({folder}/y)") == "“x.png” and (y)"
