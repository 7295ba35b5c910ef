"""A user's probe brings its own figures and tables."""

import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from matplotlib import pyplot

import firstwords as fw
from firstwords.simulation.live.findings import findings_of
from firstwords.simulation.live.panels import probe_panel
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.report.page import write_report
from firstwords.simulation.results.displays import as_arrays, checked_tables, savable
from firstwords.simulation.running.plan import make_plan

PROBES = """
import firstwords as fw


class Squares(fw.Probe):
    title = "<b>Squares</b>"
    measures = {"heard": fw.Quantity("Heard")}
    shows = [
        fw.MeasurePlot("heard"),
        fw.MeasurePlot("haerd"),
        fw.LinePlot("steps", "n", "condition", caption="A $line$."),
        fw.ScatterPlot("steps", "n", "condition", name="dots"),
        fw.HeatMap("pairs", "from", "to", "weight", name="cells"),
        fw.NetworkPlot("pairs", "from", "to"),
        fw.Listing("pairs"),
        fw.MeasureTable(["heard"]),
    ]

    def look(self, memory, moment):
        self.heard = moment.utterances
        yield fw.Measure("heard", self.heard)

    def tables(self):
        replicate = self.situation.replicate
        return {
            "steps": {"n": [1, 1, 2], "condition": [0, 2 * replicate, 4 * self.heard]},
            "pairs": {"from": ["<i>a", "=b"], "to": ["=b", "c"], "weight": [0.5, -1]},
        }


class Subclass(fw.Accuracy):
    pass
"""


@pytest.fixture
def own(speech, tmp_path, monkeypatch):
    """A scenario file that names a probe of the module beside it."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def scenario(probe="Squares", module=PROBES):
        (tmp_path / "own_probes.py").write_text(module)
        probes = [{"kind": f"own_probes:{probe}", "name": "mine", "every": 4}]
        tree = speech(learners={"delta": {}}, schedules={"s": {"utterances": 8}}, probes=probes)
        (tmp_path / "s.yaml").write_text(yaml.safe_dump(tree))
        return tmp_path / "s.yaml"

    yield scenario
    sys.modules.pop("own_probes", None)
    pyplot.close("all")


def test_a_copied_folder_keeps_the_figures_and_runs_none_of_its_code(own, quick_run, tmp_path):
    folder = shutil.copytree(quick_run(own()).folder, tmp_path / "copy")
    del sys.modules["own_probes"]
    for code in tmp_path.glob("**/own_probes.py"):
        code.write_text("raise SystemExit")
    results = fw.load_results(folder)
    page = write_report(results).read_text("utf-8")

    names = ["mine-heard", "mine-steps", "mine-dots", "mine-cells", "mine-pairs"]
    assert results.figures() == [*names, "schedule-s"] and page.count("<img") == 6
    assert "&lt;b&gt;Squares" in page and "&lt;i&gt;a" in page and "<i>a" not in page
    assert "no value of the measure “haerd”" in page
    # A run's two rows at n = 1 have a mean of 1 in one replicate, and of 2 in the other.
    line = pd.read_csv(folder / "figures/mine-steps.csv").set_index("x")
    assert list(line.loc[1, ["mean", "high", "n"]]) == pytest.approx([1.5, 7.853, 2], abs=1e-3)
    pyplot.switch_backend("agg")
    assert results.figure("mine-dots").axes[0].get_ylabel() == "condition"
    assert list(results.table("mine", "steps", replicate=2)["condition"]) == [0, 4, 32]


def test_the_live_view_shows_them_from_the_first_look(own):
    plan = make_plan(fw.load_scenario(own()))
    playback = Playback(plan, plan.runs[0])
    playback.step()
    assert not findings_of(playback, "mine").parts
    for _ in range(3):
        playback.step()
    findings = findings_of(playback, "mine")
    findings.draw([part.name for part in findings.parts if part.kind == "picture"])
    page = probe_panel(playback, "mine", findings)
    assert "&lt;b&gt;Squares" in page and "A $line$." in page and "&lt;i&gt;a" in page
    assert page.count("<img") == 5 and not playback.error


def test_a_subclass_of_a_built_in_probe_has_every_measure_shown(own, quick_run):
    assert {"mine-accuracy", "mine-chance"} <= set(quick_run(own("Subclass")).figures())


@pytest.mark.parametrize(
    ("tables", "said"),
    [
        ({"step": {"n": [1], "y": [1]}}, "does not give. Did you mean 'step'"),
        ({"steps": {"n": [1], "z": [1]}}, "has no column 'y'"),
        ({"steps": {"n": ["one"], "y": [1]}}, "'n' of its table 'steps' is not numbers"),
        ({"steps": {"n": [1, 2], "y": [1]}}, "'steps' is no table"),
        (None, "must give a dict"),
    ],
)
def test_a_table_that_does_not_fit_its_figure_is_refused(tables, said):
    with pytest.raises(fw.InputError, match=said):
        checked_tables(tables, [fw.LinePlot("steps", "n", "y")])


def test_what_is_shown_must_be_data(own, quick_run):
    with pytest.raises(fw.InputError, match="probes.mine: its `shows` must be a list of these"):
        quick_run(own(module=PROBES.replace('fw.MeasurePlot("haerd")', "print")))
    with pytest.raises(fw.InputError, match="must be a list"):
        savable(fw.MeasurePlot("heard"))


def test_any_column_is_saved_as_numbers_or_text():
    table = pd.DataFrame(
        {"words": ["a", None], "counts": pd.array([1, None]), "pairs": [(1, 2), (3, 4)]}
    )
    arrays = as_arrays(table)
    assert arrays["words"].tolist() == ["a", ""] and arrays["pairs"].tolist() == [
        "(1, 2)",
        "(3, 4)",
    ]
    assert arrays["counts"].tolist() == pytest.approx([1, float("nan")], nan_ok=True)


def test_the_manuals_network_grows_and_reaches_the_report_and_the_methods(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs/extending.md").read_text("utf-8")
    section = page.split("## A probe with its own figure\n")[1].split("\n## ")[0]
    code = "\n".join(re.findall(r"```python\n(.*?)```", section, re.S))
    code = code.replace("replicates=3", "replicates=1").replace("every=300", "every=1000")
    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    names = {"__name__": "__main__"}
    exec(code, names)
    pyplot.close("all")

    measures = names["results"].measures.pivot(
        index="checkpoint", columns="measure", values="value"
    )
    first, *_, last = measures.itertuples()
    assert first.nouns < last.nouns and first.degree < last.degree
    assert len(names["links"]) == pytest.approx(last.nouns * last.degree / 2)
    folder = tmp_path / "results/network"
    assert len(pd.read_csv(folder / "figures/network-links.csv")) == len(names["links"])
    assert "Growth of the semantic network" in (folder / "report.html").read_text("utf-8")
    assert names["Network"].about in (folder / "methods.md").read_text("utf-8")
