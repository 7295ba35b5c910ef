"""What the probes call new, chance and a checkpoint, and what they refuse."""

import numpy as np
import pytest

from firstwords.encoders.referents import Referents
from firstwords.encoders.visual import VisualCode, VisualOptions
from firstwords.simulation import InputError, load_scenario, simulate
from firstwords.simulation.methods.remarks import remarks
from firstwords.simulation.probes import probe
from firstwords.simulation.probes.columns.regression import predictors
from firstwords.simulation.probes.recognition import accuracy
from firstwords.simulation.running.plan import make_plan


def finished(scenario, **options):
    simulation = simulate(scenario, **options)
    simulation.advance()
    return simulation.measures


def groups(measures, group_by):
    return set(measures["group"][measures["final"] & (measures["group_by"] == group_by)])


@pytest.mark.parametrize(
    ("answer", "unseen"),
    [
        ({}, 0),
        ({"a": 2}, 0),
        ({"a": 2, "b": -1}, 0),
        ({"a": 0.5, "b": 0.5}, 0.5),
        ({"a": 0, "b": -3}, -3),
    ],
)
def test_a_keyword_never_seen_has_no_evidence_for_or_against_it(answer, unseen):
    assert VisualCode.of(VisualOptions(), ["a", "b", "c"]).referents.read(answer)[2] == unseen


def test_features_are_read_along_each_keywords_direction():
    code = Referents({"a": {"x": 3, "y": 4}, "b": {"y": 2}, "c": {"z": 1}})
    assert np.allclose(code.read({"x": 1, "y": 2}), [11 / 5, 2, 0])
    with pytest.raises(InputError, match="NaN or infinite"):
        code.read({"x": np.nan})


@pytest.mark.parametrize("rule", ["best", "proportional"])
def test_a_new_word_with_a_new_object_is_at_chance(tmp_path, rule):
    rows = ["words,keywords,split", "a,x,train", "b,y,train", "a,x,test", "dax,new,test"]
    (tmp_path / "t.csv").write_text("\n".join(rows))
    measures = finished(
        {
            "corpus": {"kind": "trials", "path": tmp_path / "t.csv"},
            "learners": {"delta": {}},
            "schedules": {"s": {}},
            "probes": [{"kind": "forced-choice", "alternatives": 2, "rule": rule}],
        }
    )
    found = measures.query("group_by == 'keyword'").set_index("group")["value"]
    assert found.to_dict() == pytest.approx({"new": 0.5, "x": 1})


def test_the_size_of_a_batch_changes_no_score(speech, monkeypatch):
    scenario = speech(replicates=1, schedules={"s": {"utterances": 3}}, learners={"delta": {}})
    whole = finished(scenario)
    monkeypatch.setattr(accuracy, "_AT_ONCE", 20)
    assert finished(scenario).equals(whole)


def test_a_speaker_whom_the_codebooks_heard_is_not_new(tmp_path, tone):
    rows = ["file,keywords,speaker,sex,split"]
    for i, speaker in enumerate(["ann", "bea", "cat"]):
        for j, part in enumerate(["train", "test"]):
            tone(tmp_path / f"{speaker}{j}.wav", 2 * i + j, seconds=0.4)
            rows.append(f"{speaker}{j}.wav,ball,{speaker},f,{part}")
    (tmp_path / "m.csv").write_text("\n".join(rows))
    scenario = {
        "replicates": 1,
        "corpus": {"path": tmp_path / "m.csv", "split": {"test_speakers": "cat"}},
        "encoder": {"codebooks": [4], "codebooks_from": "corpus"},
        "learners": {"delta": {}},
        "schedules": {"s": {"speakers": "ann"}},
        "probes": [{"kind": "accuracy"}],
    }
    measures = finished(scenario)
    assert groups(measures, "familiarity") == {"heard", "codebooks only", "unheard"}
    assert groups(measures, "talker") == {"same talker", "known to the codebooks", "new, same sex"}
    scenario["encoder"]["fit_on"] = {"speakers": "ann"}
    assert groups(finished(scenario), "familiarity") == {"heard", "unheard"}


def test_a_users_column_is_never_replaced_by_ours(speech, units_file, tmp_path):
    def grouped_by(column):
        (tmp_path / "u.csv").write_text(units_file.read_text().replace(",sex,", f",{column},"))
        probes = [{"kind": "accuracy", "by": column}]
        return finished(speech(corpus={"path": tmp_path / "u.csv"}, probes=probes))

    assert groups(grouped_by("familiarity"), "familiarity") == {"f", "m"}
    with pytest.raises(InputError, match="of their own called 'all'"):
        grouped_by("all")


def test_a_control_is_measured_after_as_many_tokens_as_its_checkpoint_says(tmp_path):
    (tmp_path / "t.txt").write_text("a b\n" * 10 + "a b c d e f g h\n" * 10)
    scenario = {
        "corpus": {"path": tmp_path / "t.txt"},
        "learners": {"ri": {}},
        "schedules": {
            "staged": {"stages": [{"tokens": 20}, {"tokens": 80}]},
            "control": {"same_as": "staged", "order": "reversed"},
        },
        "probes": [{"kind": "neighbours", "words": "a", "unit": "tokens", "stages": True}],
    }
    moments = simulate(scenario, "control").watches["ri"].probes["neighbours"].moments
    assert [(x.checkpoint, x.tokens) for x in moments] == [(20, 24), (100, 100)]


@pytest.mark.parametrize("asked", [{"at": [1, 2, 3]}, {"stages": True}, {"every": 4, "at": 1}])
def test_the_limit_on_checkpoints_holds_however_they_are_asked_for(speech, monkeypatch, asked):
    monkeypatch.setattr(probe, "MOST_CHECKPOINTS", 3)
    schedules = {"s": {"stages": [{"utterances": 3}] * 4}}
    with pytest.raises(InputError, match="4 checkpoints; the limit is 3"):
        make_plan(load_scenario(speech(schedules=schedules, probes=[{"kind": "accuracy"} | asked])))


def test_options_that_do_not_apply_are_refused(speech, text, tmp_path):
    plain = {"s": {}}
    for key, scenario in {
        "stages": speech(probes=[{"kind": "accuracy", "stages": True}]),
        "lists": speech(probes=[{"kind": "acquisition", "lists": {"x": tmp_path}}]),
        "after_onset": speech(schedules=plain, probes=[{"kind": "drift", "after_onset": 3}]),
        "encoding": text(probes=[{"kind": "categories", "encoding": "cp1252"}]),
        "relabel": text(probes=[{"kind": "categories", "relabel": "toys", "split": "dev"}]),
        "subtract_mean": speech(encoder={"subtract_mean": True}),
    }.items():
        with pytest.raises(InputError, match=f"{key} does not apply"):
            simulate(scenario)


def test_one_speaker_is_no_predictor(speech):
    corpus = make_plan(load_scenario(speech())).runs[0].dataset.corpus
    assert set(predictors(corpus, np.arange(40), 0.05)) == {"keywords", "words"}
    assert {"speaker", "sex"} <= set(predictors(corpus, np.arange(80), 0.05))


@pytest.mark.parametrize(
    ("replicates", "talkers", "incomplete"),
    [(3, 3, ["test-only speakers"]), (4, 3, []), (4, 1, ["talkers in s"]), (12, 1, [])],
)
def test_an_incomplete_rotation_is_noted(speech, replicates, talkers, incomplete):
    scenario = speech(replicates=replicates, schedules={"s": {"talkers": talkers}})
    scenario["corpus"]["split"] = {"rotate": 1}
    notes = [str(x.note) for x in make_plan(load_scenario(scenario)).noted()]
    notes = [x for x in notes if "is incomplete" in x]
    assert [x.split(" is ")[0] for x in notes] == [f"The rotation of {x}" for x in incomplete]


def test_specificity_is_withheld_where_it_would_be_zero_by_construction(speech, quick_run):
    scenario = speech(replicates=1, probes=[{"kind": "specificity"}, {"kind": "accuracy"}])
    scenario["corpus"]["split"] = {"per_cell": 1}
    results = quick_run(scenario)
    assert "speaker_specificity" not in set(results.measures["measure"])
    assert any("not measured" in note for note in remarks(results.record))
