"""A figure goes into a paper without its page, and must still give the page's answer."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from firstwords.simulation import load_scenario
from firstwords.simulation.report import drawing, hypotheses
from firstwords.simulation.report.contents import sections_of
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.probes import lexicon
from firstwords.simulation.report.view import View
from firstwords.simulation.statistics import verdict
from firstwords.simulation.statistics.families import declared_answers, flattened


def drawn(picture):
    figure = Figure()
    drawing._fill(figure, picture, stamp="")
    return figure


def on_one_line(text):
    return " ".join(text.split())


def test_a_slope_has_one_size_and_one_unit_in_its_sentence_table_and_figure(quick_run):
    changes = {"replicates": 6, "corpus.words": 20, "corpus.repetitions": 80, "probes.0.at": None}
    results = quick_run(load_scenario("children", overrides=changes))
    (section,) = hypotheses.sections(View.of(results))
    finding = flattened(declared_answers(results))[-1]
    table = [part for part in section.answers if part.kind == "grid"][-1]
    left, right = drawn(section.pictures[-1]).axes

    slope = 0.001 * results.hypotheses["estimate"].iloc[-1]
    units = "in words for each 0.001 more"
    cell = table.frame[f"slope [95% CI], {units}"].iloc[0]
    assert float(cell.split()[0]) == pytest.approx(slope, abs=0.05)
    assert f"slope {cell.split()[0]} words for each 0.001 more" in verdict.verdict(finding)
    assert right.lines[-1].get_xdata()[0] == pytest.approx(slope)
    assert on_one_line(right.get_xlabel()) == f"Slope over forgetting rate, {units}"
    assert on_one_line(left.get_title("left")) == verdict.answer(finding)


def test_an_effect_that_the_correction_takes_away_is_drawn_hollow(speech, quick_run):
    schedules = {"a": {"utterances": 8}, "b": {"utterances": 8, "wrong": 0.9}}
    asked = [{"compare": {"schedule": ["a", "b"]}}]
    scenario = speech(replicates=4, learners={"delta": {}}, schedules=schedules, hypotheses=asked)
    results = quick_run(scenario)
    (finding,) = flattened(declared_answers(results))

    def key():
        (section,) = hypotheses.sections(View.of(results))
        return [text.get_text().strip() for text in drawn(section.pictures[0]).legends[0].texts]

    assert finding.basis.difference.low > 0 and "differs from 0" in key()
    for level in finding.levels:
        level.difference.adjusted = 0.2
    assert "differs from 0" not in key() and "not shown to differ" in key()


def test_a_figure_says_which_replicates_and_which_of_two_probes_it_shows(speech, quick_run):
    probes = [{"kind": "accuracy"}, {"kind": "accuracy", "name": "again"}, {"kind": "concepts"}]
    results = quick_run(speech(schedules={"s": {"utterances": 8}}, probes=probes))
    pictures = drawing.pictures_of(sections_of(results))
    assert all(picture.basis for picture in pictures.values())
    assert drawn(pictures["concepts-final"]).get_supxlabel() == "Only replicate 1 of 2 is shown."
    foot = on_one_line(drawn(pictures["again-final"]).get_supxlabel())
    assert foot.startswith("Keyword recognition (again). Means of 2 replicates")


def test_a_lexicon_is_shown_over_all_replicates(quick_run):
    changes = {
        "replicates": 3,
        "learners": {"tally": {}},
        "probes": [{"kind": "lexicon", "every": 600}],
        "hypotheses": [],
    }
    results = quick_run(load_scenario("scenes", overrides=changes))
    *_, picture, table = lexicon.parts(ProbeView(View(results), "lexicon"))

    wrong = results.lexicon.query("in_lexicon > 0 and not in_gold")
    (row,) = table.frame.to_dict("records")
    assert row["replicates with a wrong pair"] == f"{wrong['replicate'].nunique()} of 3"
    by_pair = wrong.groupby(["word", "object"])["in_lexicon"]
    word, _, thing, count = row["wrong"].split(",")[0].replace("*", "").split()
    assert by_pair.sum()[word, thing] == pytest.approx(by_pair.sum().max())
    assert count == f"({by_pair.size()[word, thing]})"

    finals = results.measures.query("final and group_by == 'all'").groupby("measure")["value"]
    dot = picture.draw.plotted().query("line == 'lexicon'")[["precision", "recall"]]
    assert np.allclose(dot, finals.mean()[["precision", "recall"]])
