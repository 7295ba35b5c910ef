"""A user's own classes are told from the folder's record, with none of their code."""

import sys

import pandas as pd
import pytest

from firstwords.simulation import load_results
from firstwords.simulation.methods import methods_of

SOURCE = """
from typing import Annotated

from firstwords.agents import Memory
from firstwords.agents.memories.delta import Delta
from firstwords.encoders.basics.describing import Label
from firstwords.encoders.basics.settings import Settings
from firstwords.simulation.probes.probe import Measure, Probe


class Counter(Memory):
    about = "It counted {what} it *heard*."

    class Options(Settings):
        step: Annotated[int, Label("the size of a step", unit="counts")] = 2
        attention: str = "random"

    heard = 0

    def learn(self, utterance):
        self.heard += self.options.step


class Changed(Delta):
    pass


class Count(Probe):
    about = "It read off the count."

    def look(self, memory, moment):
        yield Measure("count", memory.heard)
"""


@pytest.fixture
def results(speech, units_file, quick_run, tmp_path, monkeypatch):
    """Of a corpus with no keywords, once the classes are gone."""
    (source := tmp_path / "own_counting.py").write_text(SOURCE)
    monkeypatch.syspath_prepend(tmp_path)
    pd.read_csv(units_file).assign(keywords="").to_csv(tmp_path / "bare.csv", index=False)
    scenario = speech(
        corpus={"kind": "units", "path": str(tmp_path / "bare.csv")},
        learners={name: {"kind": f"own_counting:{name}"} for name in ("Counter", "Changed")},
        schedules={"s": {}},
        probes=[{"kind": "own_counting:Count", "every": 50}],
    )
    folder = quick_run(scenario).folder
    source.unlink()
    del sys.modules["own_counting"]
    return load_results(folder)


def test_they_get_their_about_and_their_settings_and_nothing_that_is_only_usual(results):
    said = methods_of(results).markdown()
    assert "own_counting" not in sys.modules
    assert "The learner “Counter” was our own code (own_counting:Counter, with the digest" in said
    assert r"It counted \{what\} it \*heard\*." in said and "It read off the count." in said
    assert "| Size of a step (counts) | 2 |\n| attention | random |" in said
    assert "Testing with “Count” was done every 50 utterances and at the end" in said
    assert results.label_of("learners.Counter.step") == "the size of a step"

    assert "| Learning rate | 1 |" in said and "delta rule" not in said
    assert said.count("Describe what") == said.count("Describe what own_counting:Changed") == 1

    text = said.partition("# Before you submit")[0]
    assert "keyword" not in text and "pairs" not in text and "lags of 2 and 5" in said
