import pandas as pd
import pytest

from firstwords.simulation import load_scenario, simulate
from firstwords.simulation.live.panels import panels
from firstwords.simulation.live.playback import Playback, choices, find
from firstwords.simulation.live.tabs import Request, Tabs
from firstwords.simulation.running.plan import make_plan


@pytest.mark.parametrize("schedule", ["script", "reacting", "yoked"])
def test_what_is_watched_is_what_a_run_gives(speech, watched, schedule):
    schedules = {
        "script": {"utterances": 12},
        "reacting": {"utterances": 12, "caregiver": "repeat-errors"},
        "yoked": {"yoked_to": "reacting"},
    }
    scenario = speech(schedules=schedules, probes=[{"kind": "accuracy", "every": 6}])
    playback = watched(scenario, schedule=schedule, replicate="2")
    while playback.running:
        playback.step()
        panels(playback)
    unwatched = simulate(scenario, schedule, 2)
    unwatched.advance()
    assert playback.steps == 12
    pd.testing.assert_frame_equal(playback.simulation.measures, unwatched.measures)


def test_a_setting_of_one_learner_leaves_the_others_to_be_chosen(trials, plan_of):
    plan = plan_of(trials | {"sweep": {"learners.delta.forgetting": [0, 0.1]}})
    name = plan.settings[0]
    assert choices(plan)[name] == ["0", "0.1"]
    delta, kalman = (Playback(find(plan, {"learner": x, name: "0.1"})) for x in ("delta", "kalman"))
    assert delta.watch.memory.options.forgetting == 0.1
    assert (kalman.run.learner, kalman.watch.memory.options.forgetting) == ("kalman", 0)


def test_a_step_of_text_is_a_hundredth_of_it(text, watched):
    playback = watched(text())
    playback.step()
    assert playback.simulation.heard == playback.total // 100 > 1


def test_a_probe_that_looks_only_at_the_end_still_gives_a_curve(trials, watched):
    playback = watched(trials)
    while playback.running:
        playback.step()
    assert set(playback.simulation.measures["utterances"]) == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize("every", [None, 6])
def test_a_probe_that_looks_by_age_keeps_its_ages(every):
    changes = {"corpus.children": 1, "corpus.utterances": 300, "probes.0.every": every}
    changes |= {"learners": {"isa": {"dimensions": 100}}, "corpus.child": None}
    scenario = load_scenario("first-words", overrides=changes)
    playback = Playback(make_plan(scenario).runs[0])
    while playback.running:
        playback.step()
    assert "Gain in AUC" in panels(playback) and not playback.error
    ages = {x.checkpoint for x in playback.watch.probes["production"].moments[:-1]}
    assert ages and all(x % (every or 2) == 0 for x in ages)


def test_a_step_is_the_same_however_a_tab_comes_to_it(trials, plan_of):
    tabs = Tabs(plan_of(trials))

    def at(step, tab="a", **chosen):
        return tabs.answer(Request(tab=tab, chosen=chosen, step=step))

    third = [at(step) for step in range(4)][-1]
    assert (third["step"], third["running"]) == (3, True)
    assert at(3) == at(3, "b") == third
    assert (at(99)["step"], at(99)["running"]) == (6, False)
    assert at(3) == third != at(3, learner="kalman")
    assert at(None) == {} and at(3) == third


@pytest.mark.parametrize("kind", ["looking", "switch", "head-turn"])
def test_a_visit_to_the_lab_that_has_no_times_of_its_own_gets_a_curve(
    trials, watched, tmp_path, kind
):
    (tmp_path / "s.csv").write_text("phase,condition,words,keywords,foils\ntest,x,ball,ball,cup")
    probes = [{"kind": kind, "stimuli": str(tmp_path / "s.csv")}]
    playback = watched(trials | {"learners": {"nmf": {}}, "probes": probes}, schedule="script")
    while playback.running:
        playback.step()
        panels(playback)
    assert not playback.error
    assert playback.simulation.measures["checkpoint"].nunique() == 6
