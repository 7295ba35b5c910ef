import numpy as np
import pandas as pd
import pytest
import yaml

from firstwords.simulation import InputError, load_scenario, simulate
from firstwords.simulation.running.plan import make_plan
from firstwords.simulation.scenario.vary import Draw
from firstwords.simulation.schedules import preparing, store

LENGTH, RATE = "schedules.home.utterances", "learners.delta.rate"
QUANTILES = (np.arange(1000) + 0.5) / 1000


@pytest.fixture
def children():
    def scenario(**keys):
        return {
            "replicates": 4,
            "corpus": {"kind": "trials", "words": 10, "per_trial": 2, "repetitions": 12},
            "learners": {"delta": {}, "tally": {}},
            "schedules": {"home": {}},
            "vary": {LENGTH: {"uniform": [5, 40]}, RATE: {"log_uniform": [0.01, 1]}},
            "probes": [{"kind": "vocabulary", "every": 5}],
        } | keys

    return scenario


def test_each_distribution_has_its_shape():
    def drawn(whole=False, **draw):
        return np.array([Draw(**draw).at(q, whole) for q in QUANTILES])

    assert np.bincount(drawn(True, uniform=[1, 4])).tolist() == [0, 250, 250, 250, 250]
    assert np.median(drawn(log_uniform=[0.001, 10])) == pytest.approx(0.1, rel=0.001)
    normal = drawn(normal=[5, 2], within=[-20, 30])
    assert (normal.mean(), normal.std()) == pytest.approx((5, 2), abs=0.005)
    assert drawn(normal=[0, 1], within=[0, 9]).mean() == pytest.approx(
        (2 / np.pi) ** 0.5, abs=0.002
    )
    assert drawn(one_of=[1, 1, 1, 5]).mean() == 2


def test_a_draw_is_what_the_run_used_and_is_a_column_where_it_applies(children, quick_run):
    results = quick_run(children())
    runs = results.runs
    assert list(runs["utterances"]) == list(runs[LENGTH]) and runs[LENGTH].nunique() > 2
    assert list(runs[RATE].isna()) == list(runs["learner"] == "tally")
    table = pd.read_csv(results.folder / "measures.csv").query(
        "learner == 'delta' and replicate == 3"
    )
    length, rate = table[[LENGTH, RATE]].iloc[0]
    assert simulate(children(), replicate=3).learners["delta"].memory.options.rate == rate
    fixed = quick_run(load_scenario(children(vary={}), overrides={LENGTH: int(length), RATE: rate}))
    assert list(fixed.measures.query("learner == 'delta' and replicate == 3")["value"]) == list(
        table["value"]
    )
    said = (results.folder / "methods.md").read_text("utf-8")
    assert "| Learning rate | 0.01 to 1 |" in said and "uniform, from 5 to 40" in said


def test_a_draw_depends_on_nothing_but_seed_replicate_and_name(children, quick_run):
    first = quick_run(children())
    lengths = list(first.runs[LENGTH][::2])
    grown = quick_run(children(replicates=6), first.folder, jobs=2)
    assert set(first.runs["key"]) < set(grown.runs["key"])
    assert grown.measures.equals(quick_run(first.folder).measures)
    alone = children(vary={LENGTH: {"uniform": [5, 40]}}, learners={"tally": {}})
    swept = quick_run(alone | {"sweep": {"visual.wrong": [0, 0.5]}}).runs
    assert list(swept[LENGTH][::2]) == list(swept[LENGTH][1::2]) == lengths
    assert list(quick_run(alone | {"seed": 2}).runs[LENGTH]) != lengths


def test_one_number_can_set_several_keys(children):
    talk = {"uniform": [5, 40], "sets": [LENGTH, "schedules.away.utterances"]}
    plan = make_plan(
        load_scenario(children(schedules={"home": {}, "away": {}}, vary={"talk": talk}))
    )
    assert all(x.facts["utterances"] == x.facts["drawn_values"]["talk"] for x in plan.runs)


def test_children_of_one_transcript_hear_different_parts_of_it(text):
    vary = {"schedules.corpus.utterances": {"uniform": [50, 60]}}
    first, second = (set(simulate(text(vary=vary), replicate=x).stream.rows) for x in (1, 2))
    assert len(first & second) < 20 and max(first) > 500


def test_datasets_that_are_put_away_give_the_same_results(children, quick_run, monkeypatch):
    scenario = children(redraw=True, sweep={"visual.wrong": [0, 0.5]})
    held = quick_run(scenario).measures
    for module in (store, preparing):
        monkeypatch.setattr(module, "MOST_HELD", 1)
    assert quick_run(scenario).measures.equals(held)
    assert len(make_plan(load_scenario(scenario)).runs[0].handle.store._held) == 1


@pytest.mark.parametrize(
    ("key", "draw", "message"),
    [
        ("visual.wrong", {"uniform": [0, 1.001]}, r"line \d+, vary visual.wrong: .*or equal to 1"),
        (RATE, {"uniform": [0, 1]}, "rate: must be greater than 0"),
        (LENGTH, {"uniform": [1.5, 9]}, "must be a whole number"),
        (
            LENGTH,
            {"uniform": [1, 61]},
            r"only 60 utterances.* at 61, which `vary` may draw \(.*line",
        ),
        (LENGTH, {"uniform": [9, 9]}, "9 is not below 9"),
        (LENGTH, {"normal": [9, 2]}, "normal and within go together"),
        ("learners.delta.tuned", {"uniform": [1, 2]}, "that setting is no number"),
        ("learners.delta.rat", {"uniform": [1, 2]}, "Did you mean 'rate'"),
        ("probes.0.criterion", {"uniform": [0.1, 1]}, "of the probes, vary can change only"),
        ("seed", {"uniform": [1, 2]}, "must start with one of"),
        ("visual.missing", {"uniform": [0, 1]}, "and sweep 'visual.missing' sets"),
    ],
)
def test_a_range_that_cannot_work_is_refused_whatever_is_drawn(
    children, tmp_path, key, draw, message
):
    scenario = children(vary={key: draw}, sweep={"visual.missing": [0]}, replicates=1)
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(scenario))
    with pytest.raises(InputError, match=f"s.yaml.*{message}"):
        make_plan(load_scenario(tmp_path / "s.yaml"))


def test_a_draw_can_be_changed_or_removed_from_outside(children):
    changes = {f"vary.{LENGTH}.uniform": [1, 2], f"vary.{RATE}": None}
    assert load_scenario(children(), overrides=changes).spec.vary == {LENGTH: Draw(uniform=[1, 2])}


def test_a_draw_that_a_schedule_overrides_is_not_its_own(children, quick_run):
    schedules = {"home": {}, "fixed": {"wrong": 0.1}, "alike": {"same_as": "fixed"}}
    asked = [{"measure": "words_known", "trend": "visual.wrong", "where": {"learner": "delta"}}]
    vary = {"visual.wrong": {"uniform": [0, 1]}}
    results = quick_run(children(schedules=schedules, vary=vary, hypotheses=asked))
    assert list(results.runs["visual.wrong"].notna()) == list(results.runs["schedule"] == "home")
    assert list(results.hypotheses["given"]) == ["learner=delta, schedule=home"]


def test_what_unequal_lengths_leave_out_is_said(children, quick_run):
    ways = {"over": "time", "criterion": 1}, {"at": 20}
    asked = [
        {"measure": "words_known", "trend": LENGTH, "where": {"learner": "tally"}} | x for x in ways
    ]
    vary = {LENGTH: {"one_of": [12, 30, 40]}, "corpus.words": {"uniform": [10, 30]}}
    results = quick_run(children(replicates=9, hypotheses=asked, vary=vary))
    short = (results.select(learner="tally")[LENGTH] < 20).sum()
    timed, late = results.hypotheses["notes"]
    assert "Nothing after 10 utterances counts" in timed and "never" not in timed
    assert f"leaves out {short} replicate" in late
    said, words = (results.folder / "methods.md").read_text("utf-8"), results.runs["corpus.words"]
    assert "all the runs had (10 utterances)" in said and f"left out {short} replicate" in said
    assert f"They had {words.min():.0f} to {words.max():.0f} keywords" in said
