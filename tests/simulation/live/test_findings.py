import re
from pathlib import Path

import pandas as pd
import pytest

import firstwords as fw
from firstwords.simulation.live.findings import findings_of
from firstwords.simulation.live.panels import probe_panel
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.report.contents import probe_section
from firstwords.simulation.report.view import View


def plotted(parts):
    return {part.name: part.draw.plotted() for part in parts if part.kind == "picture"}


def panel(playback, name):
    return probe_panel(playback, name, findings_of(playback, name))


@pytest.mark.parametrize("heard", [4, 6])
def test_the_figures_are_the_reports_for_a_run_that_ends_there(trials, watched, quick_run, heard):
    trials["learners"] = {"nmf": {"columns": 6}}
    trials["schedules"] = {"script": {"order": "corpus"}}
    trials["probes"] = [{"kind": kind, "every": 2} for kind in ("accuracy", "concepts")]
    playback = watched(trials, heard)
    file = Path(trials["corpus"]["path"])
    table = pd.read_csv(file)
    table.drop(index=range(heard, 6)).to_csv(file, index=False)
    view = View(quick_run(trials))
    for name in ("accuracy", "concepts"):
        live = plotted(findings_of(playback, name).parts)
        reported = plotted(probe_section(view, name).parts)
        assert live and list(live) == list(reported)
        for figure, numbers in live.items():
            pd.testing.assert_frame_equal(numbers, reported[figure])


def test_the_names_learned_so_far_are_listed(scenes, watched):
    playback = watched(scenes, 70)
    page = panel(playback, "lexicon")
    assert "So far, at 60 utterances" in page and "“final” and “end” mean this look" in page
    assert any(re.search(rf"{toy}\s=\s{toy}", page) for toy in playback.corpus.keyword_names)


def test_a_figure_of_an_unfinished_run_says_so_itself(scenes, watched):
    def notes(steps):
        parts = findings_of(watched(scenes, steps), "lexicon").parts
        return {part.note for part in parts if part.kind == "picture"}

    assert notes(70) == {"An unfinished run, at 60 utterances."}
    assert notes("all") == {""}


def test_a_visit_is_shown_as_that_of_one_infant(trials, watched, tmp_path):
    stimuli = tmp_path / "stimuli.csv"
    stimuli.write_text("phase,condition,words,keywords,foils" + "\ntest,x,ball,ball,cup" * 8)
    probes = [{"kind": "looking", "stimuli": str(stimuli), "months": [15, 20], "at": [3]}]
    scenario = trials | {"probes": probes}
    assert "first looks at 3 utterances" in panel(watched(scenario, 2), "looking")
    page = panel(watched(scenario, 3), "looking")
    assert 'data-name="looking-timecourse"' in page
    assert "just one of the simulated infants" in page


def test_an_infant_who_drops_out_of_its_last_visit_keeps_its_first(trials, plan_of, tmp_path):
    stimuli = tmp_path / "stimuli.csv"
    stimuli.write_text("phase,condition,words,keywords,foils" + "\ntest,x,ball,ball,cup" * 8)
    probe = {"kind": "looking", "stimuli": str(stimuli), "months": [15, 20], "at": [3]}
    del trials["schedules"]["runs out"]
    plan = plan_of(trials | {"replicates": 12, "probes": [probe | {"dropout": 0.5}]})
    for planned in plan.runs:
        playback = Playback(plan, planned)
        playback.simulation.advance()
        if playback.watch.probes["looking"].arrays()["dropped_out"].tolist() == [False, True]:
            break
    else:
        pytest.fail("no infant dropped out of just its last visit")
    drawn = plotted(findings_of(playback, "looking").parts)["looking-timecourse"]
    assert set(drawn["checkpoint"]) == {3}


def test_a_mean_over_all_looks_waits_for_the_last(watched):
    scenario = {
        "replicates": 1,
        "corpus": {"kind": "synthetic-children", "children": 1, "utterances": 300},
        "learners": {"isa": {"dimensions": 100}},
        "schedules": {"said": {"order": "corpus"}},
        "probes": [{"kind": "production"}],
    }
    playback = watched(scenario, 80)
    page = panel(playback, "production")
    assert 'data-name="production-auc"' in page and "gain" not in page
    while playback.running:
        playback.step()
    assert "Final gain in AUC" in panel(playback, "production")


class Lengthening(fw.Probe):
    measures = {"ratio": fw.Quantity("Final lengthening")}

    def look(self, memory, moment):
        yield fw.Measure("ratio", moment.utterances)

    def arrays(self):
        raise AssertionError("asked before the end")


class BadTables(Lengthening):
    def tables(self):
        raise KeyError("rhyme")


def test_a_users_probe_keeps_its_words_and_is_not_asked_for_its_arrays(trials, watched):
    playback = watched(trials | {"probes": [Lengthening(name="mine", every=2)]}, 4)
    figure = findings_of(playback, "mine").parts[0]
    assert figure.caption.startswith("Final lengthening")
    assert figure.draw.plotted()["mean"].tolist() == [2, 4]


def test_a_figure_that_fails_says_why_and_the_run_goes_on(trials, watched):
    playback = watched(trials | {"probes": [BadTables(name="mine", every=2)]}, 2)
    (remark,) = findings_of(playback, "mine").parts
    assert "could not be drawn" in remark.text and "rhyme" in remark.text
    assert playback.running
