import csv

import pytest

from firstwords.simulation import load_results
from firstwords.simulation.report import published
from firstwords.simulation.report.page import write_report
from firstwords.simulation.report.view import View


def test_users_text_stays_text_in_the_page_and_the_tables(speech, units_file, quick_run, tmp_path):
    hostile = units_file.read_text().replace(",ball,", ",=1+1,").replace("ann", "$x^$")
    (tmp_path / "u.csv").write_text(
        hostile.replace(",cup,", ",</script><b>,").replace(",dog,", ",NA,")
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


def test_drawing_again_keeps_a_users_own_figures(speech, quick_run):
    results = quick_run(speech(replicates=1, schedules={"s": {}}), report=True)
    mine = results.folder / "figures" / "mine.png"
    mine.write_text("mine")
    write_report(results)
    assert mine.exists()


@pytest.mark.parametrize(
    ("change", "comparable"),
    [
        ({}, True),
        ({"child": "Eve"}, False),
        ({"tokens": 100_000}, False),
        ({"km": 20}, False),
        ({"order": "reversed"}, False),
        ({"lists": {"mine": "x.csv"}}, False),
    ],
)
def test_published_figures_appear_only_where_comparable(text, quick_run, change, comparable):
    view = View(quick_run(text(replicates=1, learners={"isa": {}})))
    (run,), (probe,) = view.pictured, view.probes("categories")
    scenario = view.point(run)["scenario"]
    view.record["corpora"][run["corpus"]]["children"] = {change.get("child", "Lara"): {}}
    run["tokens"] = change.get("tokens", 385_907)
    scenario["corpus"]["roles"] = ["adults"]
    scenario["learners"]["isa"]["km"] = change.get("km", 100)
    scenario["schedules"]["corpus"]["order"] = change.get("order", "corpus")
    probe["lists"] = change.get("lists", {})
    assert published.paper_model(view, run, probe) == ("isa" if comparable else None)
