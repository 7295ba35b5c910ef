from pathlib import Path

import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.tables import Table


def read(*cells, known=(), **columns):
    table = Table(Path("t.csv"), {"x": list(cells), **columns}, list(range(2, len(cells) + 2)))
    return names_in(table, "x", known=known)


@pytest.mark.parametrize(
    "cell",
    [
        "café|teddy bear",
        '["caf\\u00e9","teddy bear"]',
        '["café", null, "teddy bear"]',
        "['café', 'teddy bear']",
        "('café', 'teddy bear')",
        "{'café', 'teddy bear'}",
        "['café' 'teddy bear']",
        "[np.str_('café'), np.str_('teddy bear')]",
        'c("café", NA, "teddy bear")',
        'list("café", "teddy bear")',
        "[café, teddy bear]",
    ],
)
def test_a_list_is_read_as_each_program_prints_it(cell):
    assert read(cell) == [["café", "teddy bear"]]


def test_numbers_single_items_and_empty_lists():
    cells = "[1, 2]", "[1 2]", "c(3, 5)", "1:3", "('a',)", '["it\'s"]', "[]", "character(0)"
    assert read(*cells) == [["1", "2"], ["1", "2"], ["3", "5"], [*"123"], ["a"], ["it's"], [], []]


@pytest.mark.parametrize("cell", ["[noise]", "(ball)", "bat (animal)", "1:3", "na", "none"])
def test_a_name_with_brackets_is_no_list(cell):
    assert read(cell) == [[cell]]


@pytest.mark.parametrize(
    "cell", ['[["a"], ["b"]]', '["a", "b', 'c("a", ', '{"a": 1}', 'c(x = "a")', "[object Object]"]
)
def test_a_list_that_cannot_be_read_is_refused(cell):
    with pytest.raises(InputError, match="t.csv: the column 'x' has lists.*\n  line 3"):
        read("a", cell)


@pytest.mark.parametrize("cell", ["NA", "NaN", "<NA>", "NULL", "#N/A", ""])
def test_a_missing_value_names_nothing(cell):
    assert read("a", cell) == [["a"], []]


@pytest.mark.parametrize("cell", ["null", "nan", "None"])
def test_a_word_that_could_be_a_missing_value_needs_evidence(cell):
    with pytest.raises(InputError, match=f"names or missing values.*\n  line 3: {cell}"):
        read("a", cell)
    assert read(f"{cell}|", cell) == [[cell]] * 2
    assert read(cell, file=[f"{cell}_ann_1.wav"]) == read(cell, known={cell}) == [[cell]]
    assert read(cell, known={"ball"}) == [[]]


def test_what_r_pastes_and_pandas_makes_of_numbers():
    assert read("a|NA", "NA") == [["a"], []]
    assert read("2.0", "", "10.0") == [["2"], [], ["10"]]
    assert read("1.0", "", "1.5") == [["1.0"], [], ["1.5"]]
