import csv

import pytest

from firstwords.simulation import load_results
from firstwords.simulation.folders.record import noted
from firstwords.simulation.report.page import write_report


def test_users_text_stays_text_in_the_page_and_the_tables(speech, units_file, quick_run, tmp_path):
    hostile = units_file.read_text().replace(",ball,", ",=1+1,").replace("ann", "$x^$")
    (tmp_path / "u.csv").write_text(
        hostile.replace(",cup,", ",</script><b>,").replace(",dog,", ",NA|,")
    )
    probes = [{"kind": "accuracy", "every": 64}, {"kind": "concepts"}]
    scenario = speech(corpus={"path": tmp_path / "u.csv"}, probes=probes, description="<b>")
    results = quick_run(scenario | {"replicates": 1}, report=True)
    page = (results.folder / "report.html").read_text("utf-8")
    assert "<b>" not in page and "&lt;b&gt;" in page
    for name in ("measures.csv", "responses.csv"):
        with (results.folder / name).open() as file:
            groups = {row["group"] for row in csv.DictReader(file)}
        assert {"'=1+1", "NA"} <= groups and "=1+1" not in groups
    assert {"=1+1", "NA"} <= set(load_results(results.folder).order()["keywords"])


@pytest.mark.full_size
def test_drawing_again_keeps_a_users_own_figures(speech, quick_run):
    results = quick_run(speech(replicates=1, schedules={"s": {}}), report=True)
    figures = results.folder / "figures"
    mine = [figures / x for x in ("mine.png", "accuracy-curves.py", "accuracy-curves.pptx")]
    for file in mine:
        file.write_text("mine")
    write_report(results)
    assert [file.read_text() for file in mine] == ["mine"] * 3
    pdf = (figures / "accuracy-curves.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"/Type3" not in pdf


def test_each_corpus_shows_what_was_left_out_however_many_notes_there_are(text, quick_run):
    results = quick_run(text(replicates=1, probes=[{"kind": "neighbours", "words": "dog"}]))
    results.record.notes = noted([[f"Note {i}." for i in range(50)]])
    (corpus,) = results.record.corpora.values()
    corpus.left_out = {"utterances of children": 1234}
    assert "1,234 utterances of children" in write_report(results).read_text("utf-8")
