import re

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from firstwords.simulation import InputError
from firstwords.simulation.report.dots import Dots
from firstwords.simulation.report.maps import Map, Maps

COMPARE = {"compare": {"schedule": ["mixed", "blocked"]}}


@pytest.fixture(autouse=True)
def no_windows():
    mpl.use("agg")
    yield
    pyplot.close("all")


def test_the_report_opens_with_verdicts_and_each_figure_has_its_numbers(speech, quick_run):
    asked = [COMPARE | {"name": "Early", "at": 32}, COMPARE | {"name": "Curve", "over": "curve"}]
    results = quick_run(speech(hypotheses=asked, learners={"delta": {}}), report=True)
    page = (results.folder / "report.html").read_text("utf-8")
    assert re.findall("<h2.*?>(.*?)<", page)[0] == "Answers"
    assert 'href="hypotheses.csv"' in page and "Rescorla, R. A." in page
    assert "<dt>Replicate" in page and "<dt>Silhouette" not in page
    assert re.findall(r'href="figures/([^"]*)\.csv"', page) == results.figures()

    early, curve = (
        pd.read_csv(results.folder / f"figures/hypothesis-{x}.csv") for x in ("early", "curve")
    )
    measured = results.measures.query("measure == 'accuracy' and group == 'all'")
    at_32 = measured.query("checkpoint == 32").sort_values(
        "schedule", ascending=False, kind="stable"
    )
    assert list(early.query("shows == 'replicate'")["value"]) == pytest.approx(list(at_32["value"]))
    differences = early.query("shows == 'difference'")["value"]
    assert differences.iloc[0] == pytest.approx(results.hypotheses["estimate"][0])
    assert len(curve.query("shows == 'curve'")) == len(measured) / 2


def test_a_figure_takes_the_users_style_and_its_labels_stay_clear(speech, quick_run, faults):
    results = quick_run(speech(hypotheses=[COMPARE | {"name": "End"}], learners={"delta": {}}))
    with mpl.rc_context({"font.size": 18, "axes.prop_cycle": mpl.cycler(color=["#112233"])}):
        figure = results.figure("hypothesis-end")
        assert not faults(figure)
    axes = figure.axes[0]
    assert (axes.xaxis.label.get_fontsize(), axes.lines[0].get_color()) == (18, "#112233")
    with pytest.raises(InputError, match="hypothesis-end"):
        results.figure("hypothesis-ends")


def test_the_check_of_labels_finds_collisions_and_clipping(faults):
    figure = Figure()
    for x, word in ((0.5, "one"), (0.51, "other"), (0.99, "edge")):
        figure.text(x, 0.5, word)
    assert faults(figure) == ["edge", ("one", "other")]


def test_maps_share_one_colour_scale():
    maps = [Map("", np.array([[0, x]]), [10, 20], [1]) for x in (1.0, 5.0)]
    chart, figure = Maps(maps, ("x", "y", "z")), Figure()
    chart(figure)
    assert [x.images[0].get_clim() for x in figure.axes[:2]] == [(0, 5), (0, 5)]
    assert chart.plotted()[["x", "value"]].to_numpy().tolist() == [
        [10, 0],
        [20, 1],
        [10, 0],
        [20, 5],
    ]


def test_a_long_map_is_thinned_and_each_cell_keeps_its_place():
    times = np.arange(481)
    rows = Maps([Map("", times - 2 * times[:, None], times, times)], ("x", "y", "z")).plotted()
    assert len(rows) == 121**2 and rows["x"].max() == 480
    assert (rows["value"] == rows["x"] - 2 * rows["y"]).all()


def test_groups_too_many_to_name_are_ranked(faults):
    rows = pd.DataFrame({"group": map(str, range(200)), "mean": np.linspace(0, 1, 200)})
    rows = rows.assign(low=np.nan, high=np.nan, panel="", colour="a")
    figure = Figure(layout="constrained")
    Dots(rows, "Accuracy", {"a": "red"})(figure)
    assert figure.axes[0].lines[0].get_ydata()[-1] == 1 and not faults(figure)
