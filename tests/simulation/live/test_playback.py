import pandas as pd
import pytest

import firstwords as fw
from firstwords.simulation.live.findings import findings_of
from firstwords.simulation.live.panels import run_panel
from firstwords.simulation.model.scheduled import ScheduledSimulation


def unwatched_measures(playback):
    simulation = ScheduledSimulation([playback.planned.run], playback.planned.dataset)
    simulation.advance()
    return simulation.measures


def final(measures):
    return measures[measures["final"]].reset_index(drop=True)


@pytest.mark.parametrize("schedule", ["script", "reacting", "yoked"])
def test_what_is_watched_is_what_a_run_gives(speech, watched, schedule):
    schedules = {
        "script": {"utterances": 12},
        "reacting": {"utterances": 12, "caregiver": "repeat-errors"},
        "yoked": {"yoked_to": "reacting"},
    }
    scenario = speech(schedules=schedules, probes=[{"kind": "accuracy", "every": 6}])
    playback = watched(scenario, 6, schedule=schedule, replicate="2")
    assert findings_of(playback, "accuracy").parts
    while playback.running:
        run_panel(playback)
        playback.step()
    unwatched = fw.simulate(scenario, schedule, 2)
    unwatched.advance()
    assert playback.steps == 12
    pd.testing.assert_frame_equal(playback.simulation.measures, unwatched.measures)


def test_a_step_of_text_is_a_hundredth_of_it(text, watched):
    playback = watched(text(), 1)
    assert playback.simulation.heard == playback.total // 100 > 1


@pytest.mark.parametrize("kind", ["accuracy", "forced-choice", "looking", "switch", "head-turn"])
def test_extra_looks_give_a_curve_and_leave_the_last_as_it_is(trials, watched, tmp_path, kind):
    probe = {"kind": kind}
    if kind == "forced-choice":
        probe["alternatives"] = 2
    elif kind != "accuracy":
        stimuli = tmp_path / "stimuli.csv"
        stimuli.write_text("phase,condition,words,keywords,foils\ntest,x,ball,ball,cup")
        probe["stimuli"] = str(stimuli)
    playback = watched(trials | {"learners": {"nmf": {}}, "probes": [probe]}, "all")
    measures = playback.simulation.measures
    assert set(measures["utterances"]) == {1, 2, 3, 4, 5, 6}
    pd.testing.assert_frame_equal(final(measures), unwatched_measures(playback))


def test_an_infant_makes_only_the_visits_of_the_study(trials, watched, tmp_path):
    stimuli = tmp_path / "stimuli.csv"
    stimuli.write_text("phase,condition,words,keywords,foils\ntest,x,ball,ball,cup")
    probes = [{"kind": "looking", "stimuli": str(stimuli), "months": 18}]
    playback = watched(trials | {"probes": probes}, "all")
    assert playback.watch.looks == {"looking": 1}
    pd.testing.assert_frame_equal(playback.simulation.measures, unwatched_measures(playback))


class CountsItsLooks(fw.Probe):
    looks = 0

    def look(self, memory, moment):
        self.looks += 1
        yield fw.Measure("looks", self.looks)


def test_a_users_probe_looks_only_when_it_would_in_the_study(trials, watched):
    playback = watched(trials | {"probes": [CountsItsLooks()]}, "all")
    assert playback.simulation.measures["value"].tolist() == [1]


def test_bad_input_in_mid_run_stops_it_and_is_shown_with_the_turns_so_far(trials, watched):
    page = run_panel(watched(trials, "all", schedule="runs out"))
    assert "Set schedules.runs out.repeat to true" in page and "2 of 6 utterances" in page


def test_a_fault_of_ours_stops_the_run_and_is_printed_in_full(trials, watched, monkeypatch, capsys):
    monkeypatch.setattr(ScheduledSimulation, "step", None)
    playback = watched(trials, 1)
    assert not playback.running and "TypeError" in run_panel(playback)
    assert "Traceback" in capsys.readouterr().err
