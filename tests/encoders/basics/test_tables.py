from datetime import datetime

import openpyxl
import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.tables import number, read_table
from firstwords.encoders.corpora.recognise import recognise

SAVED = {
    "plain": "file,keywords\na.wav,café\nb.wav,NA\n",
    "byte-order mark and CRLF": "\ufefffile,keywords\r\na.wav,café\r\nb.wav,NA\r\n",
    "semicolons": "file;keywords\na.wav;café\nb.wav;NA\n",
    "tabs": "file\tkeywords\na.wav\tcafé\nb.wav\tNA\n",
    "case and spaces": " File , KEYWORDS \n a.wav , café \nb.wav,NA\n",
    "decomposed accent": "file,keywords\na.wav,cafe\u0301\nb.wav,NA\n",
    "write.csv": '"","file","keywords"\n"1","a.wav","café"\n"2","b.wav","NA"\n',
    "write.table": '"file","keywords"\n"1","a.wav","café"\n"2","b.wav","NA"\n',
    "empty rows and columns": "file,keywords,,\n,,,\na.wav,café,,\n\nb.wav,NA,,\n,,,\n",
    "a title": "My study, 2026\n\nfile,keywords\na.wav,café\nb.wav,NA\n",
    "two files joined": "file,keywords\na.wav,café\nfile,keywords\nb.wav,NA",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content.encode())
    columns = read_table(tmp_path / "t.csv", ["file", "keywords"]).columns
    assert columns == {"file": ["a.wav", "b.wav"], "keywords": ["café", "NA"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,keywords\na,café".encode("cp1252"), "line 2.*not UTF-8.*CSV UTF-8"),
        ("file,keywords\na,b".encode("utf-16"), "not UTF-8"),
        (b"file,keyword\na,b", "line 1.*lacks the column 'keywords'"),
        (b"file,keywords,File\na,b,c", "'file' appears twice"),
        (b"file,keywords\na,b\nc,d,e", "more cells(.|\n)*line 3"),
        (b'file,keywords\na,"b\nc,d\ne,f', "line 2.*not closed"),
        (b"file,keywords\n", "no rows"),
        (b"", "no header"),
    ],
)
def test_a_bad_table_is_refused_with_the_place_and_cause(tmp_path, content, message):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(InputError, match=f"t.csv.*{message}"):
        read_table(tmp_path / "t.csv", ["file", "keywords"])


def test_another_encoding_can_be_named(tmp_path):
    (tmp_path / "t.csv").write_bytes("keywords\ncafé".encode("cp1252"))
    assert read_table(tmp_path / "t.csv", ["keywords"], "cp1252").columns["keywords"] == ["café"]


def test_numbers_take_either_decimal_mark_and_nothing_ambiguous():
    assert number("1,25") == number("1.25") == 1.25
    for cell in ("1.234,5", "nan", "1:30", ""):
        with pytest.raises(ValueError, match="not a number"):
            number(cell)


def workbook(path, merge=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(path)
    return path


def test_a_workbook_reads_as_its_csv_would(tmp_path):
    rows = [["My study"], [], ["File", "keywords", "start", "day"]]
    rows += [["a.wav", 7, 0.1 + 0.2, datetime(2026, 3, 1)], ["b.wav", None, 2.0]]
    path = workbook(tmp_path / "t.xlsx", "B4:B5", notes=[["read me"]], data=rows)
    table = read_table(path, ["file", "keywords"])
    assert table.columns == {
        "file": ["a.wav", "b.wav"],
        "keywords": ["7", "7"],
        "start": ["0.3", "2"],
        "day": ["2026-03-01", ""],
    }
    assert table.lines == [4, 5]
    assert table.left_out == {"lines above the header": 1, "other sheets of the workbook": 1}
    assert recognise(tmp_path) == ("recordings", path)


def test_a_workbook_that_would_lose_cells_is_refused(tmp_path):
    rows = [["keywords"], ["ball"]]
    with pytest.raises(InputError, match="several sheets.*ann, bob"):
        read_table(workbook(tmp_path / "t.xlsx", ann=rows, bob=rows), ["keywords"])
    with pytest.raises(InputError, match="formulas have no value(.|\n)*line 3"):
        read_table(workbook(tmp_path / "t.xlsx", ann=[*rows, ["=A2"]]), ["keywords"])
    (tmp_path / "t.xlsx").write_text("keywords\nball")
    with pytest.raises(InputError, match="t.xlsx.*cannot be read as a workbook"):
        read_table(tmp_path / "t.xlsx", ["keywords"])


def test_a_column_with_no_header_is_counted(tmp_path):
    (tmp_path / "t.csv").write_text(",keywords,\n1,ball,ann\n2,cup,bob")
    assert read_table(tmp_path / "t.csv", ["keywords"]).left_out == {"columns with no header": 1}


def test_a_far_coloured_cell_adds_no_rows_and_hidden_ones_are_counted(tmp_path):
    path = workbook(tmp_path / "t.xlsx", data=[["keywords", "x"], ["a", 1], ["b"], ["c"]])
    book = openpyxl.load_workbook(path)
    sheet = book["data"]
    sheet["XFD1048576"].fill = openpyxl.styles.PatternFill("solid", fgColor="FFFF00")
    for hidden in (*(sheet.row_dimensions[n] for n in (3, 4, 9)), sheet.column_dimensions["B"]):
        hidden.hidden = True
    book.save(path)
    table = read_table(path, ["keywords"])
    assert table.columns == {"keywords": ["a", "b", "c"], "x": ["1", "", ""]}
    said = [str(x).partition(",")[0] for x in table.notes]
    assert said == ["t.xlsx has 2 hidden rows", "t.xlsx has 1 hidden column"]
