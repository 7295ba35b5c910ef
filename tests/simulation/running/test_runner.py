import gc
import json
import weakref

import numpy as np
import pandas as pd
import pytest

from firstwords.agents.memories.nmf import NMF
from firstwords.simulation import InputError, RunsFailed, compare, load_results, simulate
from firstwords.simulation.methods.remarks import remarks

CONTRAST = {"compare": {"schedule": ["mixed", "blocked"]}, "at": 32}


def final(results, measure="accuracy"):
    rows = results.measures.query("final and group_by == 'all' and measure == @measure")
    return rows.groupby("learner")["value"].mean()


def table(results):
    return (results.folder / "measures.csv").read_bytes()


def test_every_keyword_learner_learns_and_none_does_from_shuffled_labels(speech, quick_run):
    scenario = speech(learners={kind: {} for kind in ("nmf", "delta", "kalman", "isa", "ri")})
    assert (final(quick_run(scenario)) > 0.9).all()
    scenario["corpus"]["shuffle_keywords"] = True
    control = quick_run(
        scenario | {"replicates": 16, "schedules": {"mixed": {}}, "probes": [{"kind": "accuracy"}]}
    )
    assert np.allclose(final(control), 0.25, atol=0.12)


def test_an_untrained_learner_scores_chance(speech, quick_run):
    rows = quick_run(speech(probes=[{"kind": "accuracy", "at": [0]}])).measures.query(
        "checkpoint == 0"
    )
    assert np.allclose(rows["value"], 0.25)


def test_the_seed_decides_the_table(speech, quick_run):
    probes = [{"kind": "concepts"}]
    first, again, other = (table(quick_run(speech(seed=seed, probes=probes))) for seed in (1, 1, 2))
    assert first == again != other


def test_other_learners_schedules_and_probes_change_nothing(speech, quick_run):
    alone = speech(schedules={"mixed": {}}, probes=[{"kind": "concepts", "at": [64]}])
    kinds = ("accuracy", "keyword-columns", "concepts", "clusters", "acquisition", "specificity")
    crowded = speech(
        learners={"first": {"kind": "nmf"}} | alone["learners"],
        schedules={"blocked": {"order": "blocked"}, "mixed": {}},
        probes=[
            *({"kind": kind, "every": 16} for kind in kinds),
            {"kind": "drift"},
            {"kind": "regression", "at": 40},
        ],
    )
    question = (
        "learner == 'nmf' and schedule == 'mixed' and checkpoint in (64, 128) and measure == "
        "'top_share'"
    )
    a, b = (quick_run(x).measures.query(question)["value"].tolist() for x in (alone, crowded))
    assert a == b and len(a) == 20


def test_text_in_pieces_or_probed_between_them_learns_the_same(text):
    learners = {"isa": {"dimensions": 100}, "ppmi": {}, "svd": {"dimensions": 20}}
    whole = simulate(text(learners=learners, probes=[{"kind": "categories"}]))
    pieces = simulate(text(learners=learners))
    whole.advance()
    pieces.advance(1), pieces.advance(333)
    assert pieces.heard == 334
    pieces.advance()
    for name in learners:
        a, b = (x.learners[name].memory.word_vectors(["n|dog", "v|eat"]) for x in (whole, pieces))
        assert np.array_equal(a, b) and a.any()


def test_the_future_reaches_only_learners_that_are_marked(text, quick_run):
    learners = {"isa": {}, "ppmi": {}, "ri": {}, "nmf": {}, "top": {"kind": "ri", "stop": "top"}}
    schedules = {"short": {"order": "corpus", "utterances": 101}, "long": {"order": "corpus"}}
    probes = [{"kind": "categories", "at": [100]}]
    results = quick_run(text(replicates=1, learners=learners, schedules=schedules, probes=probes))
    rows = results.measures.query("checkpoint == 100 and measure == 'ap' and group == 'all'")
    same = rows.groupby("learner")["value"].nunique() == 1
    assert same.to_dict() == results.runs.groupby("learner")["incremental"].all().to_dict()
    assert list(same[~same].index) == ["top"]


def test_keywords_from_text_are_masked_at_test(text, quick_run):
    def accuracy(mask):
        corpus = text()["corpus"] | {
            "keywords": ["dog", "cat", "cup"],
            "mask": mask,
            "split": {"share": 0.3},
        }
        return final(
            quick_run(text(corpus=corpus, learners={"delta": {}}, probes=[{"kind": "accuracy"}]))
        )["delta"]

    assert accuracy("never") > 0.9 > accuracy("test")


def test_checkpoints_in_tokens_pair_across_orders(text, quick_run):
    schedules = {"corpus": {"order": "corpus"}, "shuffled": {"order": "shuffled"}}
    rows = quick_run(text(schedules=schedules)).measures.query(
        "measure == 'ap' and group == 'nouns'"
    )
    assert set(rows["checkpoint"][~rows["final"]]) == {3000, 6000}
    assert (rows["tokens"] - rows["checkpoint"]).between(0, 30).all()
    assert (
        rows[rows["final"]].groupby("replicate")["value"].nunique() == 1
    ).all()  # RI is order-blind


def test_the_folder_holds_what_the_measures_are_made_of(speech, quick_run):
    results = load_results(quick_run(speech(hypotheses=[CONTRAST])).folder)
    saved = pd.read_csv(results.folder / "measures.csv")
    assert np.allclose(saved["value"], results.measures["value"], rtol=1e-14)
    one = {"schedule": "blocked", "replicate": 2}
    means = results.responses(**one).groupby("checkpoint")["value"].mean()
    asked = "schedule == 'blocked' and replicate == 2 and measure == 'accuracy' and group == 'all'"
    assert np.allclose(means, saved.query(asked)["value"])
    assert list(results.order(**one)["speaker"].unique()) == ["bob", "cat", "ann", "dan"]
    assert len(pd.read_csv(results.folder / "responses.csv")) == 4 * 32
    at_32 = (
        saved.query("checkpoint == 32 and measure == 'accuracy' and group == 'all'")
        .groupby("schedule")["value"]
        .mean()
    )
    declared, asked_later = results.hypotheses.iloc[0], compare(results, **CONTRAST).iloc[0]
    assert (
        declared["estimate"]
        == pytest.approx(at_32["mixed"] - at_32["blocked"])
        == asked_later["estimate"]
    )
    assert (declared["exploratory"], asked_later["exploratory"]) == (False, True)


def test_more_replicates_give_what_a_fresh_study_would(speech, quick_run):
    folder = quick_run(speech()).folder
    extended = quick_run(speech(replicates=3, hypotheses=[CONTRAST]), folder)
    assert table(extended) == table(quick_run(speech(replicates=3)))
    assert extended.hypotheses["exploratory"].all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 2}, "seed"),
        ({"replicates": 1}, "replicates"),
        ({"encoder": {"lags": [1]}}, "encoder.lags"),
        ({"visual": {"noise": 0.1}}, "visual.noise"),
        ({"learners": {"nmf": {"columns": 5}}}, "learners.nmf.columns"),
        ({"probes": [{"kind": "accuracy", "every": 8}]}, "probes.accuracy.every"),
    ],
)
def test_a_changed_scenario_is_never_mixed_with_old_results(speech, quick_run, change, cause):
    results = quick_run(speech())
    before = table(results)
    with pytest.raises(InputError, match=f"changed: .*{cause}.*--overwrite"):
        quick_run(speech(**change), results.folder)
    assert table(load_results(results.folder)) == before
    assert table(quick_run(speech(**change), results.folder, overwrite=True)) == table(
        quick_run(speech(**change))
    )


def test_a_changed_corpus_is_refused_and_a_moved_one_is_not(
    speech, quick_run, units_file, tmp_path
):
    folder, copy = quick_run(speech()).folder, tmp_path / "moved.csv"
    copy.write_text(units_file.read_text())
    quick_run(speech(corpus={"path": str(copy)}), folder)
    copy.write_text(units_file.read_text() + " 5")
    with pytest.raises(InputError, match="the corpus"):
        quick_run(speech(corpus={"path": str(copy)}), folder)


def test_a_failed_run_is_named_and_the_others_are_kept(text, quick_run, tmp_path):
    scenario = text(replicates=1, learners={"ri": {}, "isa": {"impact": 0.5}})
    with pytest.raises(
        RunsFailed, match="1 of 2(.|\n)*learner isa, schedule corpus, replicate 1: .*impact"
    ):
        quick_run(scenario, tmp_path / "out")
    assert set(pd.read_csv(tmp_path / "out/measures.partial.csv")["learner"]) == {"ri"}
    assert json.loads((tmp_path / "out/run.json").read_text())["status"] == "failed"
    mended = quick_run(scenario | {"learners": {"ri": {}, "isa": {}}}, tmp_path / "out")
    assert len(mended.runs) == 2


def test_memories_are_released_when_their_run_ends(speech, quick_run, monkeypatch):
    alive, learn = weakref.WeakSet(), NMF.learn
    monkeypatch.setattr(
        NMF, "learn", lambda self, utterance: (alive.add(self), learn(self, utterance))
    )
    assert len(quick_run(speech()).runs) == 4
    gc.collect()
    assert not alive


def test_lengths_in_tokens_pair_on_what_was_asked(text, quick_run):
    schedules = {
        "s": {"stages": [{"tokens": 1000}, {"tokens": 2000}]},
        "plain": {"order": "shuffled", "tokens": 3000},
    }
    probes = [{"kind": "categories", "unit": "tokens", "every": 1500, "stages": True}]
    rows = quick_run(text(schedules=schedules, probes=probes)).measures
    assert rows.groupby("schedule")["checkpoint"].unique().map(list).to_dict() == {
        "s": [1000, 1500, 3000],
        "plain": [1500, 3000],
    }


def test_a_setting_with_no_effect_is_pointed_out(speech, quick_run):
    results = quick_run(
        speech(schedules={"s": {"missing": 0.1}}, sweep={"visual.missing": [0, 0.9]})
    )
    assert any("very same runs" in note for note in remarks(results.record))


@pytest.mark.parametrize(
    ("measure", "cause"), [("acquired_at", "'never'"), ("restricted_time", "capped")]
)
def test_times_that_are_censored_unequally_are_not_compared(speech, quick_run, measure, cause):
    schedules = {"short": {"utterances": 2}, "long": {}}
    results = quick_run(speech(schedules=schedules, probes=[{"kind": "acquisition", "every": 32}]))
    with pytest.raises(InputError, match=cause):
        compare(results, measure=measure, compare={"schedule": ["short", "long"]})


def test_nmf_is_sized_for_phones_and_for_many_keywords(speech, quick_run, tmp_path):
    rng = np.random.default_rng(0)
    words, lines = rng.integers(0, 20, (100, 5)), ["keywords,units"]
    for i in range(1500):
        units = [*rng.integers(0, 20, 3), *words[i % 100], *rng.integers(0, 20, 3)]
        lines.append(f"k{i % 100}," + " ".join(map(str, units)))
    (tmp_path / "phones.csv").write_text("\n".join(lines))
    learners = {"nmf": {}, "speech": {"kind": "nmf", "prior_rows": 110_000, "columns": 70}}
    results = quick_run(
        speech(
            replicates=1,
            corpus={"path": str(tmp_path / "phones.csv")},
            encoder={"lags": [1, 2]},
            learners=learners,
            schedules={"mixed": {}},
            probes=[{"kind": "accuracy"}],
        )
    )
    assert final(results)["nmf"] > 0.75 > 0.5 > final(results)["speech"]
    assert results.record.scenario.learners["nmf"]["prior_rows"] == 970  # 2 x (2 lags x 11)²


def test_svd_is_sized_for_a_small_vocabulary(text, quick_run):
    corpus = {"kind": "synthetic-text", "tokens": 50_000}
    assert (
        final(quick_run(text(replicates=1, corpus=corpus, learners={"svd": {}})), "ap")["svd"] > 0.6
    )


def test_reading_the_script_out_does_not_move_the_model(speech):
    plain, read = simulate(speech()), simulate(speech())
    first, second = read.caregiver.speak(50), read.caregiver.speak(5)
    assert read.heard == 0 and [*first.rows, *second.rows] == list(read.stream.rows[:55])
    plain.advance(), read.advance()
    assert plain.measures.equals(read.measures)


def test_a_saved_learner_is_probed_as_it_is(speech):
    scenario = speech(probes=[{"kind": "accuracy", "at": [3]}, {"kind": "acquisition"}])
    taught = simulate(scenario)
    taught.advance(3)
    memory, fresh = taught.learners["nmf"].memory, simulate(scenario)
    found = fresh.probe(memory)
    overall = "measure == 'accuracy' and group == 'all'"
    assert (
        found.query(overall)["value"].item() == taught.measures.query(overall)["value"].item() < 1
    )
    assert (memory.heard, fresh.heard) == (3, 0)
    assert set(found["probe"]) == {"accuracy"} and "familiarity" not in set(found["group_by"])
