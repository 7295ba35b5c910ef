from pathlib import Path

import pytest

from firstwords.simulation import InputError, load_scenario
from firstwords.simulation.running.plan import make_plan
from firstwords.simulation.scenario.document import assignments

GOOD = """\
corpus: {kind: synthetic-speech}
learners:
  nmf: {kind: nmf, columns: 70}
schedules:
  mixed: {order: mixed, utterances: 480}
probes:
  - {kind: accuracy, every: 10}
"""


@pytest.fixture
def load(tmp_path):
    def read(content, *changes):
        (tmp_path / "s.yaml").write_text(content, "utf-8")
        return load_scenario(tmp_path / "s.yaml", overrides=assignments(list(changes)))

    return read


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("columns", "colums", "line 3: learners.nmf.colums: unknown key. Did you mean 'columns'"),
        ("learners", "lerners", "line 2: lerners: unknown key. Did you mean 'learners'"),
        ("utterances", "utterance", "line 5: schedules.mixed.utterance.*'utterances'"),
        ("70", "many", "line 3: learners.nmf.columns: must be a whole number, not 'many'"),
        ("70", "yes", "must be a whole number"),
        ("70", "100000", "columns: must be less than or equal to 2000"),
        ("70", "70, columns: 80", "line 3: 'columns' is repeated"),
        ("kind: nmf", "kind: nnmf", "line 3: learners.nmf.kind.*Did you mean 'nmf'"),
        ("order: mixed", "order: mixd", "line 5.*Did you mean 'mixed'"),
        ("order: mixed", "order: mixed, by: sex", "by goes with order: blocked"),
        ("every: 10", "every: 0", "line 7: probes.0.every"),
        ("  nmf:", "\tnmf:", "line 3.*spaces, not tabs"),
        ("synthetic-speech", "chat", "corpus.path: is missing. Give it with --corpus"),
        ("speech}", "speech, split: {shar: 0.1}}", "corpus.split.shar.*Did you mean 'share'"),
        ("corpus:", "sweep: {redraw: [true, false]}\ncorpus:", "must start with one of"),
        ("corpus:", "sweep: {learners.nmf.columns: [5, x]}\ncorpus:", "sweep learners.nmf.columns"),
        ("corpus:", "replicates: 99999\nsweep: {encoder.trim: [true, false]}\ncorpus:", "limits"),
        (
            "corpus:",
            "sweep: {learners.nmf.columns: [5], b: {x: {learners.nmf: {}}}}\ncorpus:",
            "Change one",
        ),
        ("corpus:", "sweep: {speaker: {x: {}}}\ncorpus:", "name of a column"),
        ("every: 10", "at: [5,000, 10,000]", "write 5000"),
        ("corpus:", "a: &a [*a]\ncorpus:", "alias"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_near_match(load, old, new, message):
    with pytest.raises(InputError, match=f"s.yaml.*{message}"):
        load(GOOD.replace(old, new))


def test_a_margin_in_percent_is_refused_before_anything_runs(load):
    asked = (
        "sweep: {visual.noise: [0, 1]}\nhypotheses: [{compare: {visual.noise: [0, 1]}, margin: 5}]"
    )
    with pytest.raises(InputError, match="s.yaml, line 9: .*write 0.05"):
        make_plan(load(GOOD + asked))


def test_keywords_are_never_booleans_or_numbers(load):
    scenario = load(GOOD.replace("speech}", "speech, keywords: [no, on, yes, null, 007]}"))
    assert scenario.points[0].corpus.options.keywords == ["no", "on", "yes", "null", "007"]


def test_set_reaches_into_lists_and_null_restores_the_default(load):
    changes = ["probes.accuracy.every=5", "encoder.lags=[3, 1]", "schedules.mixed.utterances=null"]
    point = load(GOOD, *changes).points[0]
    assert point.probes["accuracy"].options.every == 5
    assert point.encoder.options.lags == [1, 3]
    assert point.spec.schedules["mixed"].utterances is None
    with pytest.raises(InputError, match="--set learners.nmff.columns.*Did you mean 'nmf'"):
        load(GOOD, "learners.nmff.columns=3")


def test_paths_start_at_the_file_or_where_they_were_typed(load, tmp_path):
    content = GOOD.replace("synthetic-speech", "units, path: sub\\u.csv")
    assert load(content).points[0].corpus.options.path == tmp_path.resolve() / "sub" / "u.csv"
    assert load(content, "corpus.path=u.csv").points[0].corpus.options.path == Path.cwd() / "u.csv"


def test_another_corpus_keeps_the_settings_that_still_apply(units_file):
    scenario = load_scenario("digits", corpus=units_file)
    assert scenario.points[0].corpus.kind == "units"
    assert scenario.points[0].corpus.options.split.per_cell == 3
    assert "corpus.pattern" in scenario.notes[0]


def test_a_smaller_corpus_shortens_the_bundled_schedules_and_says_so(units_file):
    plan = make_plan(load_scenario("acorns", corpus=units_file))
    assert {planned.facts["utterances"] for planned in plan.runs} == {128}
    assert any("shortened from 480" in str(x.note) for x in plan.noted())


def test_a_swept_setting_multiplies_only_the_runs_that_it_touches(speech):
    learners = {"nmf": {}, "delta": {}}
    plan = make_plan(
        load_scenario(speech(learners=learners, sweep={"learners.nmf.columns": [5, 9]}))
    )
    cells = {(x.facts["learner"], x.facts["learners.nmf.columns"]) for x in plan.runs}
    assert cells == {("nmf", "5"), ("nmf", "9"), ("delta", "")}
    assert len(plan.runs) == 3 * 2 * 2
    assert any("chosen on test items" in str(x.note) for x in plan.noted())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"learners": {"ppmi": {}}}, "ppmi, does not offer KeywordScores"),
        ({"probes": [{"kind": "categories"}]}, "looks at words"),
        ({"probes": [{"kind": "accuracy", "split": "dev"}]}, "corpus.split.dev"),
        ({"hypotheses": [{"compare": {"schedule": ["mixed", "blockd"]}}]}, "'blocked'"),
        ({"hypotheses": [{"compare": {"schedule": ["mixed", "blocked"]}, "at": 33}]}, "32, 64"),
        (
            {"hypotheses": [{"compare": {"schedule": ["mixed", "blocked"]}, "measure": "acuracy"}]},
            "'accuracy'",
        ),
    ],
)
def test_what_cannot_work_is_refused_before_any_learning(speech, keys, message):
    with pytest.raises(InputError, match=message):
        make_plan(load_scenario(speech(**keys)))


def test_a_key_that_means_something_else_to_the_new_corpus_is_dropped(tmp_path):
    (tmp_path / "a.cha").write_text("@Begin")
    options = load_scenario("nmf-vs-isa", corpus=tmp_path).points[0].corpus.options
    assert (options.tokens, options.keywords[0]) == ("auto", "dog")


def test_a_sweep_reaches_the_control_that_borrows_onsets_and_notes_unequal_input(speech):
    probes = [{"kind": "drift", "onsets_of": "blocked"}]
    plan = make_plan(
        load_scenario(speech(probes=probes, sweep={"schedules.blocked.utterances": [128, 64]}))
    )
    assert {x.facts["schedules.blocked.utterances"] for x in plan.runs} == {"128", "64"}
    plan = make_plan(load_scenario(speech(sweep={"schedules.mixed.utterances": [128, 64]})))
    assert any("do not present the same" in str(x.note) for x in plan.noted())


def test_text_does_not_replace_the_users_settings(tmp_path):
    (tmp_path / "t.txt").write_text("a b")
    assert "kalman" in load_scenario("learners", corpus=tmp_path).spec.learners
