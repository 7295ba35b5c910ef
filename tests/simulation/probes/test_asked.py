import pandas as pd

import firstwords as fw
from firstwords.agents.memories.nmf import NMF


def measures_of(scenario):
    simulation = fw.load_scenario(scenario).simulate()
    simulation.advance()
    return simulation.measures


def test_probes_that_ask_the_same_get_one_answer_between_them(speech, monkeypatch):
    asked, answer = [], NMF.keyword_scores
    monkeypatch.setattr(NMF, "keyword_scores", lambda *x: asked.append(x[0].heard) or answer(*x))
    probes = [{"kind": kind, "every": 32} for kind in ("accuracy", "acquisition")]
    measures_of(speech(probes=probes))
    assert asked == [heard for heard in (32, 64, 96, 128) for _ in range(32)]


def test_each_probe_finds_what_it_would_alone(speech):
    probes = [
        {"kind": "accuracy", "every": 32, "by": "sex"},
        {"kind": "acquisition", "every": 16},
        {"kind": "clusters", "every": 1},
        {"kind": "clusters", "every": 50, "name": "seldom"},
        {"kind": "drift"},
    ]
    together = measures_of(speech(probes=probes))
    alone = pd.concat(measures_of(speech(probes=[probe])) for probe in probes)
    for name, own in alone.groupby("probe"):
        found = together[together["probe"] == name]
        pd.testing.assert_series_equal(
            found["value"], own["value"], check_index=False, rtol=0, atol=0
        )
