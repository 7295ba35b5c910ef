"""A folder can be shared: none of its files has a path of this machine, or what was said."""

import shutil

import numpy as np
import pandas as pd
import pytest

from firstwords.simulation import InputError, compare, fit, load_scenario, run


@pytest.fixture
def lab(tmp_path):
    (tmp_path / "private lab").mkdir()
    return tmp_path / "private lab"


def test_neither_kind_of_folder_names_a_folder_of_this_machine(study, lab, units_file, holding):
    folder = study(report=True).folder
    assert not holding(folder, str(lab.parent), str(units_file.parent), lab.parent.name)
    shutil.move(folder, lab / "moved")
    assert study.figures(study(scenario=lab / "moved").folder) == study.figures(lab / "moved")


def test_recordings_keep_their_sentences_and_paths_to_themselves(lab, tone, tmp_path, holding):
    rows = [
        {
            "file": tone(lab / f"{i}.wav", i, seconds=0.3),
            "keywords": ["cup", "dog"][i % 2],
            "text": f"secret{i % 4}",
            "transcript": f"{'Oh' if i < 4 else 'oh'} secret words",
            "汉字": "秘密的话",
            "video": lab / f"{i}.mp4",
            "register": ["to adults", "to infants"][i // 6],
            "room": f"room_{i % 2}b",
        }
        for i in range(12)
    ]
    pd.DataFrame([*rows, rows[0] | {"file": lab / "gone.wav"}]).to_csv(lab / "m.csv", index=False)
    corpus = {"path": lab / "m.csv", "skip_unusable": True, "split": {"by": "text"}}
    scenario = {"replicates": 1, "corpus": corpus, "encoder": {"codebooks": [4]}}
    scenario |= {"learners": {"delta": {}}, "probes": [{"kind": "accuracy"}]}
    scenario |= {"schedules": {"s": {"order": "blocked", "by": "register", "caregiver": {}}}}
    results = run(scenario, tmp_path / "out", jobs=1)
    assert not holding(results.folder, "secret", "秘密", "private lab", str(tmp_path))
    heard = results.order()
    assert set(heard["register"]) == {"to adults", "to infants"} and heard["text"].nunique() == 3
    assert heard["id"].str.fullmatch(r"\d+\.wav").all() and "room" not in heard
    corpus["save_columns"] = "text"
    assert run(scenario, results.folder, jobs=1).order()["text"].str.startswith("secret").all()


def test_paths_that_are_levels_stay_apart_and_can_be_named_in_full(
    lab, speech, units_file, tmp_path, holding
):
    paths = []
    for name in "ab":
        (lab / name).mkdir()
        paths.append(str(shutil.copy(units_file, lab / name / "u.csv")))
    asked = {"compare": {"corpus.path": paths}, "where": {"schedule": "mixed"}}
    scenario = speech(learners={"delta": {}}, sweep={"corpus.path": paths}, hypotheses=[asked])
    scenario["corpus"]["path"] = paths[0]
    results = run(scenario, tmp_path / "out", jobs=1)
    assert not holding(results.folder, "private lab", str(tmp_path))
    assert list(results.runs["corpus.path"].unique()) == ["a/u.csv", "b/u.csv"]
    assert len(results.select(**{"corpus.path": paths[1]})) == 4
    again = run(load_scenario(results.folder), tmp_path / "again", jobs=1, report=False)
    for rows in (results.hypotheses, again.hypotheses, compare(results, **asked)):
        assert rows["contrast"].item() == "corpus.path=a/u.csv - corpus.path=b/u.csv"
    assert not again.hypotheses["exploratory"].item()


def test_a_corpus_is_found_after_the_cache_is_cleared_but_not_on_another_machine(
    study, tmp_path, monkeypatch
):
    folder = study().folder
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "empty"))
    assert study.figures(study(scenario=folder).folder) == study.figures(folder)
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "other"))
    monkeypatch.setattr("platformdirs.user_state_path", lambda _: tmp_path / "other")
    with pytest.raises(InputError, match="Say where it is with --corpus"):
        study(scenario=folder)


def test_a_failure_in_a_users_learner_is_saved_without_its_folder(lab, tmp_path, holding):
    source = "from firstwords.agents.memories.delta import Delta\n\nclass Mine(Delta):\n"
    source += "    def learn(self, utterance):\n        open(__file__ + '.absent')\n"
    (lab / "unlucky_model.py").write_text(source)
    (lab / "t.csv").write_text("words,keywords,split,human\na b,A|B,train,\na,A,test,0.5")
    (lab / "f.yaml").write_text(
        "corpus: {path: t.csv}\nfolds: 0\nlearners: {m: {kind: 'unlucky_model:Mine'}}"
    )
    done = fit(lab / "f.yaml", tmp_path / "out", jobs=1)
    assert "unlucky_model.py, line 5" in done.ranking.set_index("learner")["first_failure"]["m"]
    assert (
        not holding(done.folder, "private lab", str(tmp_path))
        and np.isfinite(done.ranking["sse"]).all()
    )


def test_neither_ids_nor_a_users_text_options_give_anything_away(lab, quick_run, holding):
    rows = [f"look at the zebra {i},{i % 2} {i + 2} 1,k{i % 2}" for i in range(20)]
    (lab / "u.csv").write_text("\n".join(["id,units,keywords", *rows]))
    source = "from firstwords.agents.memories.delta import Delta\n\nclass Logs(Delta):\n"
    (lab / "logging_model.py").write_text(
        source + "    class Options(Delta.Options):\n        to: str\n"
    )
    (lab / "s.yaml").write_text(
        "replicates: 1\ncorpus: {path: u.csv}\nschedules: {s: {}}\nprobes: [{kind: accuracy}]\n"
        f"learners: {{m: {{kind: 'logging_model:Logs', to: '{lab}'}}}}"
    )
    results = quick_run(lab / "s.yaml")
    assert not holding(results.folder, "zebra", str(lab.parent))
    again = load_scenario(results.folder, trust_plugins=True)
    assert again.points[0].learners["m"].options.to == str(lab)
