"""Probes look at whichever memory a learner has."""

import pytest

from firstwords.agents import Memory
from firstwords.simulation import InputError, simulate


class Mute(Memory):
    def learn(self, utterance):
        pass


class Stubborn(Mute):
    def keyword_scores(self, utterance):
        return {"ball": 1.0, "cup": 0.0, "dog": 0.0, "shoe": 0.0}


def accuracies(simulation):
    rows = simulation.measures.query("measure == 'accuracy' and group_by == 'all'")
    return rows["value"].tolist()


@pytest.fixture
def simulation(speech):
    probes = [{"kind": "accuracy", "at": [0, 64]}]
    return simulate(speech(learners={"it": {"kind": "delta"}}, probes=probes), "mixed")


def test_a_memory_that_is_assigned_midway_is_the_one_that_is_tested(simulation):
    simulation.advance(64)
    simulation.learners["it"].memory = Stubborn()
    simulation.advance()
    assert accuracies(simulation)[1:] == [1, 0.25]


def test_a_memory_that_is_assigned_at_the_start_takes_the_first_test_too(simulation, speech):
    teacher = simulate(speech(learners={"it": {"kind": "delta"}}), "mixed")
    teacher.advance()
    assert accuracies(simulation) == [0.25]
    simulation.learners["it"].memory = teacher.learners["it"].memory
    assert accuracies(simulation) == [1]


@pytest.mark.parametrize(
    ("memory", "error"), [(Mute(), "'accuracy' cannot look at it"), ("it.npz", "needs a Memory")]
)
def test_a_memory_that_cannot_be_tested_is_refused_and_the_old_one_stays(simulation, memory, error):
    learner = simulation.learners["it"]
    before = learner.memory
    with pytest.raises(InputError, match=error):
        learner.memory = memory
    assert learner.memory is before


def test_a_probe_that_tracks_one_memorys_changes_refuses_another_midway(speech):
    simulation = simulate(speech(probes=[{"kind": "drift"}]), "mixed")
    simulation.advance(10)
    learner = simulation.learners["nmf"]
    with pytest.raises(InputError, match="'drift' follows one memory from the start"):
        learner.memory = learner.memory.copy()
