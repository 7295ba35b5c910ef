"""Codebooks that grow know only what their own learner has heard."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import firstwords as fw
from firstwords.agents.ears.codebooks import Codebooks
from firstwords.agents.ears.hearing import ear_of
from firstwords.encoders.speech.coding import Coding

STORED = Path(__file__).parents[2] / "stored"
LEARNERS = {"nmf": {"columns": 6}, "kalman": {}, "isa": {"dimensions": 60}}
TRAINING = 8


@pytest.fixture
def home(tmp_path, tone):
    """Writes eight training recordings and two tests. `other` has those that are to differ."""

    def write(name, other=(), **keys):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        rows = ["file,keywords,speaker,split"]
        for i in range(TRAINING + 2):
            seed = 7 * i + i % 2 + (103 if i in other else 0)
            tone(folder / f"{i}.wav", seed, seconds=0.3)
            rows.append(f"{i}.wav,{'ab'[i % 2]},s{i // 4},{'train' if i < TRAINING else 'test'}")
        (folder / "m.csv").write_text("\n".join(rows))
        return {
            "replicates": 1,
            "corpus": {"path": folder / "m.csv"},
            "encoder": {"codebooks": [12, 12]},
            "learners": LEARNERS,
            "schedules": {"in order": {"order": "corpus"}},
            "probes": [{"kind": "accuracy", "every": 1}],
        } | keys

    return write


def doings(scenario, heard):
    model = fw.load_scenario(scenario).simulate()
    model.advance(heard)
    questions = model.watches["nmf"].probes["accuracy"].questions
    memories = [learner.memory for learner in model.learners.values()]
    answers = [memory.keyword_scores(x) for memory in memories for x in questions]
    return [memory.state_digest() for memory in memories], answers, list(model.measures["value"])


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_speech_that_is_yet_to_come_changes_nothing(home, data):
    heard = data.draw(st.integers(1, TRAINING - 1))
    other = data.draw(st.sets(st.integers(heard, TRAINING - 1), min_size=1))
    before = doings(home("a"), heard)
    assert doings(home("b", other), heard) == before
    assert doings(home("b", {heard - 1}), heard)[1] != before[1]


def test_it_does_change_what_is_done_with_fitted_codebooks(home):
    encoder = {"codebooks": [12, 12], "codebooks_from": "corpus"}
    one, other = (home("ab"[len(x)], x, encoder=encoder) for x in ([], [7]))
    assert doings(one, 4)[1] != doings(other, 4)[1]


def test_one_by_one_is_as_all_at_once_and_a_test_teaches_nothing(home):
    scenario = home("a")
    at_once = fw.load_scenario(scenario | {"probes": [{"kind": "accuracy"}]}).simulate()
    by_turn = fw.load_scenario(scenario).simulate(by_turn=True)
    for model in (at_once, by_turn):
        model.advance()
    for name in LEARNERS:
        one, other = (ear_of(model.learners[name].memory) for model in (at_once, by_turn))
        assert one is not other and one.heard == TRAINING
        assert np.array_equal(one.centres, other.centres)
    finals = [list(model.measures.query("final")["value"]) for model in (at_once, by_turn)]
    assert finals[0] == finals[1]


def test_a_code_is_the_mean_of_its_frames_and_the_nearest_is_chosen():
    codebooks = Codebooks(Coding("mine", (2, 3), (5, 4), (1,), ()))
    utterances = np.random.default_rng(0).normal(size=(6, 20, 5)).astype(np.float32)
    assert not len(codebooks.codes(utterances[0]))
    codes = [codebooks._learn(utterances[0])]
    assert list(codebooks.used) == [2, 2]  # one for every ten frames
    codes = np.concatenate(codes + [codebooks._learn(frames) for frames in utterances[1:]])
    assert list(codebooks.used) == [5, 4]
    frames = utterances.reshape(-1, 5)
    for book, (first, part) in enumerate([(0, frames[:, :2]), (5, frames[:, 2:])]):
        centres = codebooks.book(book)
        means = [part[codes[:, book] == first + code].mean(axis=0) for code in range(len(centres))]
        assert np.allclose(centres, means, atol=1e-5)
        assert list(codebooks.codes(frames)[:, book]) == list(
            first + cdist(part, centres).argmin(1)
        )


def test_a_saved_learner_takes_its_codebooks_to_another_corpus(home, tmp_path):
    model = fw.load_scenario(home("a")).simulate()
    model.advance()
    memory = model.learners["kalman"].memory
    fw.save_learner(memory, tmp_path / "kalman.npz")
    loaded = fw.load_learner(tmp_path / "kalman.npz")
    shutil.rmtree(tmp_path / "a")

    elsewhere = home("b", range(TRAINING), learners={"kept": memory, "loaded": loaded})
    elsewhere["probes"] = [{"kind": "accuracy", "at": [0]}]
    model = fw.Scenario(**elsewhere).simulate()
    model.advance()
    kept, again = (learner.memory for learner in model.learners.values())
    question = model.watches["kept"].probes["accuracy"].questions[0]
    assert kept.keyword_scores(question) == pytest.approx(again.keyword_scores(question))
    assert ear_of(again).heard == 2 * TRAINING and ear_of(loaded).heard == TRAINING
    at_first = model.measures.query("checkpoint == 0 and measure == 'accuracy' and group == 'all'")
    assert list(at_first["value"]) == [1, 1]

    with pytest.raises(fw.InputError, match=r"learned with codebooks \[12, 12\].*\[9\]"):
        fw.Scenario(**elsewhere | {"encoder": {"codebooks": [9]}}).simulate()
    fitted = {"codebooks": [12, 12], "codebooks_from": "corpus"}
    with pytest.raises(fw.InputError, match="other codebooks than those that were fitted"):
        fw.Scenario(**elsewhere | {"encoder": fitted}).simulate()


def test_a_learner_that_was_saved_without_codebooks_is_not_given_new_ones(home):
    old = fw.load_learner(STORED / "learners-format-1" / "kalman.npz")
    with pytest.raises(fw.InputError, match="saved without its codebooks"):
        fw.Scenario(**home("a", learners={"old": old})).simulate()


def test_codes_are_asked_of_a_memory(home):
    model = fw.load_scenario(home("a")).simulate()
    model.advance(2)
    question = model.watches["nmf"].probes["accuracy"].questions[0]
    with pytest.raises(fw.InputError, match=r"fw.as_heard"):
        len(question.features)
    heard = fw.as_heard(model.learners["nmf"].memory, question)
    assert len(heard.symbols) == 2 * len(question.speech.frames)


def test_digital_silence_adds_no_twin_codes(home, tmp_path):
    scenario = home("a", encoder={"codebooks": [12, 12], "trim": False})
    wave = soundfile.read(tmp_path / "a" / "0.wav")[0]
    soundfile.write(tmp_path / "a" / "0.wav", np.append(np.zeros(48000), wave[:400]), 16000)
    model = fw.load_scenario(scenario).simulate()
    model.advance(1)
    centres = ear_of(model.learners["nmf"].memory).book(0)
    assert len(np.unique(centres, axis=0)) == len(centres) < 12


def test_the_papers_way_is_kept_where_it_was_asked_for():
    def source(scenario, **overrides):
        return (
            fw.load_scenario(scenario, overrides=overrides).points[0].encoder.options.codebooks_from
        )

    assert source("learners") == "heard"
    assert source("acorns") == source("inside") == "corpus"
    assert source("learners", encoder={"fit_on": {"speakers": ["m1"]}}) == "corpus"
    with pytest.raises(fw.InputError, match="fit_on fits the codebooks beforehand"):
        source("learners", encoder={"fit_on": {"speakers": ["m1"]}, "codebooks_from": "heard"})
    stored = STORED / "results-format-1"
    assert fw.load_results(stored).record.scenario.encoder["codebooks_from"] == "corpus"


def test_a_stored_study_is_repeated_with_the_codebooks_that_it_had(home, quick_run):
    folder = quick_run(home("a")).folder
    assert fw.load_scenario(folder).points[0].encoder.options.codebooks_from == "heard"
    for name in ("run.json", "scenario.yaml"):  # as release 0.3.0 wrote them
        text = (folder / name).read_text("utf-8")
        (folder / name).write_text(text.replace('"codebooks_from"', '"unknown"'), "utf-8")
    assert fw.load_scenario(folder).points[0].encoder.options.codebooks_from == "corpus"
