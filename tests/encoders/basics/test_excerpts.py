import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.encoders.basics import tables, workbook
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.excerpts import afresh, collecting
from firstwords.encoders.basics.lists import names_in
from firstwords.encoders.basics.tables import read_table

CELLS = st.text("aé=+-@'\",;\t 1", max_size=5)


def excerpt_of(path, used, lines=None, encoding="utf-8"):
    with collecting(collected := {}):
        table = read_table(path, ["word"], encoding)
    table.hand_over(used, lines)
    return table, afresh(collected[path])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4))
def test_an_excerpt_reads_as_the_used_cells_did_and_holds_no_formula(
    tmp_path_factory, encoding, rows
):
    path = tmp_path_factory.getbasetemp() / "excerpt.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        lines = [
            ["title"],
            ["word", "other", "kind"],
            *([f"{a}w", "two\nlines", b] for a, b in rows),
        ]
        csv.writer(file, delimiter=";", quoting=csv.QUOTE_ALL).writerows(lines)
    table, content = excerpt_of(path, ["word", "kind"], encoding=encoding)
    path.write_bytes(content)
    again = read_table(path, ["word"], encoding)
    del table.columns["other"]
    assert (again.columns, again.lines) == (table.columns, table.lines)
    written = csv.reader(io.StringIO(content.decode(encoding)))
    assert not any(cell.startswith(tuple("=+-@")) for row in written for cell in row)


def test_rows_that_a_reader_skipped_are_left_out_and_it_must_hand_something_over(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("word,kind\na,1\nb,2\nc,3")
    assert excerpt_of(path, ["word"], [2, 4])[1] == b"word\na\n\nc\n"
    with collecting(collected := {}):
        read_table(path, ["word"])
    assert afresh(collected[path]) is None


def test_a_table_whose_meaning_hangs_on_an_unused_column_has_no_excerpt(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("word,text\nnan,say hello to nan\ncup,a cup")
    with collecting(collected := {}):
        table = read_table(path, ["word"])
    assert names_in(table, "word") == [["nan"], ["cup"]]
    table.hand_over(["word"])
    assert afresh(collected[path]) is None


def test_a_file_past_the_limit_is_refused_before_it_is_read(tmp_path, monkeypatch):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(tables.MOST_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 1,000 MB"):
        read_table(tmp_path / "t.csv", ["word"])
    openpyxl.Workbook().save(tmp_path / "t.xlsx")
    monkeypatch.setattr(workbook, "MOST_UNPACKED", 1000)
    monkeypatch.delattr(openpyxl, "load_workbook")
    with pytest.raises(InputError, match="the workbook unpacks to"):
        read_table(tmp_path / "t.xlsx", ["word"])
