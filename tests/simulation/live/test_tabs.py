import pytest

from firstwords.simulation.live import findings, tabs
from firstwords.simulation.live.menus import menus_of
from firstwords.simulation.live.tabs import CloseRequest, ProbeRequest, StepRequest, Tabs


@pytest.fixture(autouse=True)
def endless_patience(monkeypatch):
    monkeypatch.setattr(tabs, "_PATIENCE", float("inf"))


def go(server, step, tab="a", **chosen):
    return server.answer(StepRequest(tab=tab, chosen=chosen, step=step))


def test_a_step_is_the_same_however_a_tab_comes_to_it(trials, plan_of):
    server = Tabs(plan_of(trials))
    third = [go(server, step) for step in range(4)][-1]
    assert (third["step"], third["running"]) == (3, True)
    assert go(server, 3) == go(server, 3, "b") == third
    last = go(server, 99)
    assert (last["step"], last["running"], last["failed"]) == (6, False, False)
    assert go(server, 3) == third != go(server, 3, learner="kalman")
    server.answer(CloseRequest(tab="a"))
    assert server.answer(ProbeRequest(tab="a", probe="accuracy")) == {}
    assert go(server, 3) == third


def test_a_long_way_is_reported_in_parts(trials, plan_of, monkeypatch):
    monkeypatch.setattr(tabs, "_PATIENCE", -1)
    server = Tabs(plan_of(trials))
    assert [go(server, 3)["step"] for _ in range(4)] == [1, 2, 3, 3]


def test_a_setting_of_one_learner_does_not_apply_to_another(trials, plan_of):
    plan = plan_of(trials | {"sweep": {"learners.delta.forgetting": [0, 0.1]}})
    (setting,) = plan.settings
    assert menus_of(plan)[setting] == ["0", "0.1"]
    server = Tabs(plan)
    delta = go(server, 0, learner="delta", **{setting: "0.1"})["levels"]
    kalman = go(server, 0, learner="kalman", **{setting: "0.1"})["levels"]
    assert (delta["learner"], delta[setting]) == ("delta", "0.1")
    assert (kalman["learner"], kalman[setting]) == ("kalman", "")


def test_a_figure_is_drawn_only_if_it_is_wanted_and_has_new_data(trials, plan_of, monkeypatch):
    drawn = []
    monkeypatch.setattr(findings, "as_png", lambda picture: drawn.append(picture.name) or "png")
    server = Tabs(plan_of(trials | {"probes": [{"kind": "accuracy", "at": [1, 2, 5]}]}))
    counts = []
    for step in (2, 3, 4, 5):
        go(server, step)
        server.answer(ProbeRequest(tab="a", probe="accuracy", figures=["accuracy-curves"]))
        counts.append(len(drawn))
    assert counts == [1, 1, 1, 2] and set(drawn) == {"accuracy-curves"}


def test_probes_that_wait_for_the_end_come_last(trials, plan_of):
    probes = [{"kind": "accuracy", "name": "late"}, {"kind": "accuracy", "every": 2}]
    server = Tabs(plan_of(trials | {"probes": probes}))
    assert go(server, 4)["looks"] == [("accuracy", 2), ("late", 0)]
