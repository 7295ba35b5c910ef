import threading
from contextlib import ExitStack

import pytest

import firstwords as fw
from firstwords.simulation.live.menus import find
from firstwords.simulation.live.playback import Playback
from firstwords.simulation.live.server import Server
from firstwords.simulation.live.tabs import Tabs
from firstwords.simulation.running.plan import make_plan

MARKUP = "<img src=x>{{1+1}}$_$"


@pytest.fixture
def plan_of():
    return lambda scenario: make_plan(fw.load_scenario(scenario), shown_live=True)


@pytest.fixture
def watched(plan_of):
    """The run that the menus would give, after so many steps or at its end."""

    def watch(scenario, steps=0, **chosen):
        plan = plan_of(scenario)
        playback = Playback(plan, find(plan, chosen))
        while playback.running and (steps == "all" or playback.steps < steps):
            playback.step()
        return playback

    return watch


@pytest.fixture
def serving(plan_of):
    """Starts a server for a scenario. All are stopped after the test."""
    with ExitStack() as stack:

        def start(scenario):
            server = stack.enter_context(Server(0))
            server.tabs = Tabs(plan_of(scenario))
            thread = threading.Thread(target=server.serve_forever, args=[0.01])
            thread.start()
            stack.callback(thread.join)
            stack.callback(server.shutdown)
            return server

        yield start


@pytest.fixture
def scenes():
    return {
        "replicates": 1,
        "corpus": {"kind": "synthetic-scenes", "utterances": 120, "objects": 6},
        "learners": {"contingency": {}},
        "schedules": {"said": {"order": "corpus"}},
        "probes": [{"kind": "lexicon", "every": 60}],
    }


@pytest.fixture
def markup():
    return MARKUP


@pytest.fixture
def trials(tmp_path):
    """Six trials of three objects. One word and its object are spelt like markup."""
    pairs = [("ball", "ball"), ("cup", "cup"), ("<b>dax</b>", MARKUP)]
    rows = [
        f"{word},{thing},{part}" for part in ("train", "train", "test") for word, thing in pairs
    ]
    (path := tmp_path / "trials.csv").write_text("\n".join(["words,keywords,split", *rows]))
    return {
        "replicates": 1,
        "corpus": {"kind": "trials", "path": str(path)},
        "learners": {"delta": {"kind": "delta"}, "kalman": {"kind": "kalman"}},
        "schedules": {
            "script": {"order": "corpus"},
            "runs out": {"order": "corpus", "caregiver": {"kind": "scaffold", "start": 1}},
        },
        "probes": [{"kind": "accuracy"}],
    }
