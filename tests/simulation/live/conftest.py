import pytest

from firstwords.simulation import load_scenario
from firstwords.simulation.live.playback import Playback, find
from firstwords.simulation.running.plan import make_plan

MARKUP = "<img src=x>{{1+1}}$_$"


@pytest.fixture
def plan_of():
    return lambda scenario: make_plan(load_scenario(scenario))


@pytest.fixture
def watched(plan_of):
    return lambda scenario, **chosen: Playback(find(plan_of(scenario), chosen))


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
