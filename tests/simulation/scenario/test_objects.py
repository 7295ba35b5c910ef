"""A scenario that is made of objects is the study that its file would be."""

import tempfile

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import yaml

import firstwords as fw
from firstwords.simulation import compare

QUIETLY = {"jobs": 1, "progress": False}


def study(units_file, **keys):
    usual = {
        "corpus": units_file,
        "learners": {"delta": fw.Delta(rate=0.5)},
        "schedules": {"mixed": fw.Schedule(), "blocked": fw.Schedule(order="blocked")},
        "probes": [fw.Accuracy(at=[0, 16])],
        "replicates": 2,
    }
    return fw.Scenario(**usual | keys)


def accuracy(results, query="final"):
    return results.measures.query(f"measure == 'accuracy' and group_by == 'all' and {query}")


EVERYTHING = """
replicates: 2
seed: 4
visual: {distractors: 1}
learners:
  a: {kind: delta, attention: random}
  b: {kind: nmf, columns: 8, prior_rows: 500}
schedules:
  staged: {stages: [{utterances: 8, speakers: [ann]}, {utterances: 8}]}
  reacting: {utterances: 12, caregiver: {kind: scaffold, start: 3, responsiveness: 0.5}}
  yoked: {yoked_to: reacting}
probes:
  - {kind: accuracy, every: 8}
sweep:
  learners.b.columns: [6, 8]
  corpus.shuffle_keywords: [false]
vary:
  learners.a.rate: {uniform: [0.2, 1]}
hypotheses:
  - {compare: {schedule: [reacting, yoked]}, where: {learner: a}}
published: yu-smith-2007
"""


def test_objects_a_file_and_the_folders_file_give_the_same_measures(units_file, tmp_path):
    (tmp_path / "s.yaml").write_text(f"corpus: {{path: {units_file}}}{EVERYTHING}")
    role = fw.Role(kind=fw.Scaffold(start=3), responsiveness=0.5)
    scenario = fw.Scenario(
        corpus=fw.Units(units_file),
        replicates=np.int64(2),
        seed=4,
        visual=fw.VisualOptions(distractors=1),
        learners={
            "a": fw.Learner(fw.Delta(), attention="random"),
            "b": fw.NMF(columns=8, prior_rows=500),
        },
        schedules={
            "staged": fw.Schedule(
                stages=[fw.Stage(utterances=8, speakers="ann"), fw.Stage(utterances=8)]
            ),
            "reacting": fw.Schedule(utterances=12, caregiver=role),
            "yoked": fw.Schedule(yoked_to="reacting"),
        },
        probes=[fw.Accuracy(every=8)],
        sweep={"learners.b.columns": np.array([6, 8]), "corpus.shuffle_keywords": [False]},
        vary={"learners.a.rate": fw.Draw(uniform=(0.2, 1))},
        hypotheses=[
            fw.Hypothesis(compare={"schedule": ["reacting", "yoked"]}, where={"learner": "a"})
        ],
        published="yu-smith-2007",
    )
    saved = scenario.run(tmp_path / "out", report=False, **QUIETLY)
    for source in (tmp_path / "s.yaml", tmp_path / "out"):
        again = fw.load_scenario(source).run(**QUIETLY)
        pd.testing.assert_frame_equal(again.measures, saved.measures)
        pd.testing.assert_frame_equal(again.hypotheses, saved.hypotheses)
        pd.testing.assert_frame_equal(again.turns(), saved.turns())
    assert str(units_file.parent) not in (tmp_path / "out/scenario.yaml").read_text()


def test_a_files_objects_make_the_same_scenario_again(speech):
    loaded = fw.load_scenario(speech(learners={"it": {"kind": "delta", "attention": "follow"}}))
    keys = ("corpus", "learners", "schedules", "probes", "replicates")
    again = fw.Scenario(**{key: getattr(loaded, key) for key in keys})
    assert again.points[0].described() == loaded.points[0].described()


@pytest.mark.parametrize(
    "call",
    [
        "NMF(columns=20)",
        "Accuracy(every=10)",
        "Schedule(order='blocked', by='speaker')",
        "Schedule(caregiver=Role(kind=RepeatErrors()))",
        "Hac(front_end=Mfcc())",
        "Trials(words=8, seed=3)",
    ],
)
def test_an_object_prints_as_the_call_that_makes_it(call):
    names = {name: getattr(fw, name) for name in ("NMF", "Accuracy", "Schedule", "Role")}
    names |= {name: getattr(fw, name) for name in ("RepeatErrors", "Hac", "Mfcc", "Trials")}
    assert repr(eval(call, names)) == call


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("fw.NMF(colums=20)", "NMF: colums: unknown key. Did you mean 'columns'"),
        ("fw.NMF(20)", "NMF takes its options as keywords"),
        ("fw.Accuracy(every=-1)", "Accuracy: every: must be greater than 0"),
        ("fw.Schedule(order='blokced')", "Schedule: order: .* Did you mean 'blocked'"),
        ("fw.Learner(fw.NMF(), attention='folow')", "Did you mean 'follow'"),
        ("study(file, replicats=3)", "replicats: unknown key. Did you mean 'replicates'"),
        ("study(file, learners={'it': fw.Accuracy()})", "learners.it.kind: there is no kind"),
        ("study(file, learners={'it': len})", "learners.it: must have names with their values"),
        ("study(file, learners={'it': type('Own', (fw.Learner,), {})(fw.NMF())})", "what Own does"),
        ("study(file, schedules=None)", "schedules: is missing"),
    ],
)
def test_a_slip_is_one_error_that_names_it(call, message, units_file):
    with pytest.raises(fw.InputError, match=message):
        eval(call, {"fw": fw, "study": study, "file": units_file})


def test_a_scenario_changes_only_by_giving_a_new_one(units_file):
    scenario = study(units_file, probes=[fw.Accuracy(at=np.arange(0, 20, 16))])
    with pytest.raises(AttributeError, match=r"changing\(seed="):
        scenario.seed = 2
    changed = scenario.changing({"learners.delta.rate": 0.1}, seed=2)
    assert (changed.seed, changed.learners["delta"].options.rate) == (2, 0.1)
    assert (scenario.seed, scenario.probes[0].options.at) == (1, [0, 16])


def test_with_no_folder_nothing_is_written_and_all_can_be_asked(units_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    asked = {"compare": {"schedule": ["mixed", "blocked"]}, "at": 3}
    scenario = study(units_file, probes=[fw.Accuracy(at=[0, 3])], hypotheses=[asked], replicates=4)
    results = scenario.run(**QUIETLY)
    assert results.folder is None
    compared = results.compare(schedule=["mixed", "blocked"], at=3)
    assert compared["estimate"].tolist() == results.hypotheses["estimate"].tolist()
    assert list(compared) == list(results.hypotheses)
    assert len(results.power(0.1)) and len(results.order(schedule="mixed", replicate=1)) == 128
    assert len(results.responses()) == 2 * 4 * 3 * 32
    plt.switch_backend("agg")
    plt.close(results.figure(results.figures()[0]))
    assert not list(tmp_path.iterdir())


def test_compare_takes_factors_as_keywords(units_file):
    results = study(units_file, sweep={"learners.delta.rate": [0.1, 0.5, 1]}).run(**QUIETLY)
    rate = "learners.delta.rate"
    mixed = {"where": {"schedule": "mixed"}, "at": 16}
    spelt_out = compare(results, compare={rate: [0.1, 1]}, **mixed)
    for short in (
        results.compare(rate=[0.1, 1], schedule="mixed", at=16),
        results.compare({rate: np.array([0.1, 1])}, **mixed),
        results.compare(fw.Hypothesis(compare={rate: [0.1, 1]}, **mixed)),
    ):
        pd.testing.assert_frame_equal(short, spelt_out)
    for short, keys in [
        ({"trend": "rate"}, {"trend": rate}),
        ({"best": ["rate"]}, {"best": rate}),
        ({"group": ["ann", "bob"]}, {"compare": {"group": ["ann", "bob"]}}),
    ]:
        expected = compare(results, **keys, **mixed)
        pd.testing.assert_frame_equal(results.compare(**short, **mixed), expected)
    with pytest.raises(fw.InputError, match="Did you mean 'schedule'"):
        results.compare(shedule=["mixed", "blocked"])


def test_a_given_memory_stays_untrained_and_each_run_has_the_runs_seed(units_file):
    memory = fw.NMF(columns=8, prior_rows=500, seed=99)
    scenario = study(units_file, learners={"it": memory})
    first, second = (scenario.simulate(replicate=n).learners["it"].memory for n in (1, 2))
    results = scenario.run(**QUIETLY)
    assert memory.is_as_made() and first.options.columns == 8
    assert [first.seed, second.seed] == results.select(schedule="mixed")["seed"].tolist()
    assert "trained_digest" not in results.record.scenario.learners["it"]


@pytest.fixture
def trained(units_file):
    model = study(units_file).simulate()
    model.advance(16)
    return model.learners["delta"].memory, accuracy(model, "checkpoint == 16")["value"].item()


def test_every_run_starts_from_a_memory_that_has_learned(units_file, trained, tmp_path):
    memory, score = trained
    scenario = study(units_file, learners={"it": memory})
    results = scenario.run(tmp_path, jobs=2, report=False, progress=False)
    assert set(accuracy(results, "checkpoint == 0")["value"]) == {score} != {0.25}
    assert memory.heard == 16
    assert fw.load_results(tmp_path).record.scenario.learners["it"]["trained_digest"]
    methods = " ".join((tmp_path / "methods.md").read_text("utf-8").split())
    assert "had already learned" in methods

    with pytest.raises(fw.InputError, match=r"never saved with results(.|\n)*learners.it.trained"):
        fw.load_scenario(tmp_path)
    with pytest.raises(fw.InputError, match="has already learned, so its option rate cannot"):
        scenario.changing(sweep={"learners.it.rate": [0.1, 0.2]})
    memory.keyword_scores(fw.Utterance.from_words("more"))
    assert scenario.run(tmp_path, report=False, **QUIETLY).runs.equals(results.runs)
    memory.learn(fw.Utterance.from_words("more", ["ball"]))
    with pytest.raises(fw.InputError, match="changed: learners.it.trained_digest"):
        scenario.run(tmp_path, **QUIETLY)


def test_a_trained_word_space_goes_on_with_the_random_vectors_that_it_had(text):
    model = fw.simulate(text())
    model.advance(50)
    memory = model.learners["ri"].memory
    started = fw.simulate(text(learners={"ri": memory}), replicate=2).learners["ri"].memory
    assert started is not memory
    for each in (memory, started):
        each.learn(fw.Utterance.from_words("a new thing here", ends_transcript=True))
    assert memory.word_vectors(["new"]).any()
    assert np.array_equal(memory.word_vectors(["new"]), started.word_vectors(["new"]))


def test_things_show_themselves_with_users_text_escaped_and_no_folders(units_file, tmp_path):
    name = "<b>x</b>"
    scenario = study(units_file, learners={name: fw.Delta()}, description="<script>", replicates=1)
    results = scenario.run(tmp_path / "out", report=False, **QUIETLY)
    model = scenario.simulate()
    for thing in (scenario, results, model, model.learners[name]):
        html = thing._repr_html_()
        assert "&lt;b&gt;x&lt;/b&gt;" in html and "<script>" not in html
        assert str(tmp_path.parent) not in html and name in repr(thing)
    html = fw.Units(units_file)._repr_html_()
    assert "units.csv" in html and str(tmp_path.parent) not in html
    assert yaml.safe_load((tmp_path / "out/scenario.yaml").read_text())["learners"] == {
        name: {"kind": "delta"}
    }
