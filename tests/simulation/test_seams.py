"""What later probes build on: stimuli from outside the corpus, copies, and scoring."""

import numpy as np
import pytest

from firstwords.agents import Utterance, check_memory
from firstwords.agents.memories.delta import Delta
from firstwords.encoders.referents import Referents
from firstwords.encoders.utterance import encoded
from firstwords.simulation import InputError, load_scenario, simulate
from firstwords.simulation.running.plan import make_plan


def dataset_of(scenario):
    return make_plan(load_scenario(scenario)).encode().runs[0].dataset


def test_new_stimuli_get_the_corpus_s_codes_and_nothing_is_fitted(speech, text, monkeypatch):
    corpus = {"kind": "synthetic-speech", "speakers": 1, "keywords": ["cup", "dog"], "train": 2}
    encoder = {"codebooks": [8, 4], "codebooks_from": "corpus"}
    spoken = speech(corpus=corpus, encoder=encoder, schedules={"s": {}})
    datasets = [dataset_of(spoken | {"learners": {"delta": {}, "episodic": {}}})]
    datasets += [dataset_of(speech()), dataset_of(text())]
    monkeypatch.delattr("firstwords.encoders.speech.codebooks.fit")
    for dataset in datasets:
        new = dataset.encode_new(dataset.corpus.take(np.array([5, 2])))
        heard, own = encoded(new, 1, {}), encoded(dataset.encodings[None], 2, {})
        assert len(own.features) and np.array_equal(heard.features, own.features)
        assert np.array_equal(heard.speech.frames, own.speech.frames)
    clean = datasets[0].encodings[None].symbols.ids
    assert not np.array_equal(datasets[0].encode_new(datasets[0].corpus, snr=0).symbols.ids, clean)
    with pytest.raises(InputError, match="is text, and the learners hear audio"):
        datasets[0].encode_new(datasets[2].corpus)


def test_an_answer_is_scored_against_things_never_shown_and_of_any_sign():
    things = Referents({"up": {"x": 3, "y": -4}, "down": {"x": -1}}).with_new(["up", "dax"])
    assert things.read({"x": 1, "y": -1}) == pytest.approx([7 / 5, -1, 0])


def test_a_copy_that_shares_its_state_fails_the_check():
    class Shallow(Delta):
        def copy(self):
            return self

    with pytest.raises(AssertionError, match="teaching a copy changes the original"):
        check_memory(Shallow)


def test_familiarity_must_change_nothing():
    class Habituating(Delta):
        asked = 0

        def familiarity(self, utterance: Utterance):
            self.asked += 1
            return self.asked

    with pytest.raises(AssertionError, match="probing changes nothing"):
        check_memory(Habituating)


def test_a_given_memory_starts_the_yoked_partner_too(speech):
    schedules = {"own": {"utterances": 8, "caregiver": "repeat-errors"}, "y": {"yoked_to": "own"}}
    scenario = speech(learners={"delta": {}}, schedules=schedules | {"all": {}})
    teacher = simulate(scenario, "all")
    teacher.advance()
    simulation, memory = simulate(scenario, "y"), teacher.learners["delta"].memory
    simulation.give("delta", memory)
    simulation.advance()
    assert not simulation.turns["reacted"].any()  # a partner who knows the words needs no repeats
    assert simulation.families["delta"].addressee.memory is not memory


def test_a_sweep_never_takes_the_name_of_a_column_of_turns(speech, quick_run):
    sweep = {"caregiver": {"calm": {"schedules.s.caregiver": "scripted"}}}
    turns = quick_run(speech(schedules={"s": {"utterances": 2}}, sweep=sweep)).turns()
    assert (set(turns["caregiver"]), set(turns["sweep_caregiver"])) == ({"caregiver"}, {"calm"})
