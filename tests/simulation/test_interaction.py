"""Caregivers that react, learners that attend, and the record of what happened."""

import numpy as np
import pandas as pd
import pytest

from firstwords.simulation import InputError, RunsFailed, compare, load_scenario, simulate
from firstwords.simulation.methods.remarks import remarks
from firstwords.simulation.running import plan

KINDS = ("repeat-errors", "follow-in", "scaffold")


@pytest.fixture
def study(speech):
    def scenario(kind="repeat-errors", attention="random", role=None, schedule=None, **keys):
        caregiver = {"caregiver": {"kind": kind, **(role or {})}} if kind else {}
        usual = {
            "visual": {"distractors": 1},
            "learners": {"nmf": {"columns": 8, "attention": attention}},
            "schedules": {"s": {"utterances": 48, **caregiver, **(schedule or {})}},
            "probes": [{"kind": "accuracy", "every": 16}],
        }
        return speech(**usual | keys)

    return scenario


def played(scenario, **which):
    simulation = simulate(scenario, **which)
    simulation.advance()
    return simulation


@pytest.mark.parametrize("kind", KINDS)
def test_with_no_responsiveness_any_learner_hears_the_script(study, kind):
    learners = {"nmf": {"attention": "random"}, "delta": {"attention": "least-known"}, "ri": {}}
    simulation = played(study(kind, role={"responsiveness": 0}, learners=learners))
    script = simulate(study(None, None)).stream
    for watch in simulation.watches.values():
        assert np.array_equal(watch.record.rows, script.rows)
        assert watch.record.scenes == script.scenes


def test_turn_by_turn_is_the_same_as_all_at_once(study):
    scenario = study(None, None, visual={"distractors": 1, "noise": 0.2, "missing": 0.2})
    assert played(scenario).measures.equals(played(scenario, by_turn=True).measures)


def test_errors_are_returned_to(study):
    turns = played(study(role={"tries": 99}, schedule={"repeat": True})).turns
    wrong = turns["said"] != turns["answered"]
    again = turns["said"].shift(-1) == turns["said"]
    assert again[wrong].iloc[:-1].all() and wrong.sum() > 5 and turns["reacted"].any()


@pytest.mark.parametrize(("responsiveness", "low", "high"), [(1, 1, 1), (0.5, 0.65, 0.85)])
def test_follow_in_names_what_is_looked_at(study, responsiveness, low, high):
    role, schedule = {"responsiveness": responsiveness}, {"utterances": 200, "repeat": True}
    turns = played(study("follow-in", role=role, schedule=schedule)).turns
    assert low <= (turns["said"] == turns["attended"]).mean() <= high
    assert (turns["in_view"].str.count(r"\|") == 1).all()


def test_a_scaffold_waits_for_mastery(study):
    deaf = study("scaffold", None, role={"mastery": 99}, visual={})
    assert played(deaf).turns["said"].nunique() == 2
    said = played(study("scaffold", None, visual={})).turns["said"]
    assert (said[:6].nunique(), said.nunique()) == (2, 4)


def test_a_learner_takes_in_only_what_it_attends_to(study):
    for attention, seen in ((None, 2), ("follow", 1), ("random", 1)):
        simulation = simulate(study(None, attention))
        simulation.advance(1)
        assert len(simulation.learners["nmf"].memory.visual_rows) == seen
    turns = played(study(None, "follow")).turns
    assert (turns["attended"] == turns["said"]).all()


def test_the_least_known_thing_draws_the_eye(study):
    turns, named = played(study("follow-in", "least-known")).turns, {}
    for turn in turns.itertuples():
        assert named.get(turn.attended, 0) == min(named.get(x, 0) for x in turn.in_view.split("|"))
        named[turn.attended] = named.get(turn.attended, 0) + (turn.attended == turn.answered)
    assert min(named.values()) > 0


@pytest.mark.parametrize("kind", KINDS)
def test_probes_change_nothing_and_no_test_item_or_repeat_is_said(study, quick_run, kind):
    probes = [{"kind": "accuracy", "every": 1}, {"kind": "drift"}, {"kind": "concepts"}]
    few, many = (quick_run(study(kind, replicates=1, **x)) for x in ({}, {"probes": probes}))
    assert few.turns().equals(many.turns())
    assert set(few.order()["split"]) == {"train"} and few.order()["id"].is_unique
    assert list(few.order()["keywords"]) == list(few.turns()["said"])
    assert len(pd.read_csv(few.folder / "turns.csv")) == 48


def test_probes_read_what_was_really_said(study, tmp_path):
    lines = [f"k{i % 3}," + f"u{i % 3} " * (6 + 9 * (i % 3)) + f"x{i}" for i in range(90)]
    (tmp_path / "u.csv").write_text("\n".join(["keywords,units", *lines]))
    probes = [
        {"kind": "accuracy", "every": 5},
        {"kind": "accuracy", "name": "t", "unit": "tokens", "every": 50},
    ]
    simulation = played(
        study("scaffold", None, {"mastery": 99}, {"utterances": 30}, visual={}, probes=probes)
        | {"corpus": {"path": str(tmp_path / "u.csv")}}
    )
    heard = np.cumsum([7 + 9 * int(word[1]) for word in simulation.turns["said"]])
    looks = simulation.measures.query("measure == 'accuracy' and group == 'all'")
    assert list(looks["tokens"]) == list(heard[looks["utterances"] - 1])
    by_tokens = looks.query("probe == 't'")
    assert list(by_tokens["checkpoint"]) == [*range(50, heard[-1], 50), heard[-1]]
    assert list(by_tokens["utterances"]) == list(
        np.searchsorted(heard, by_tokens["checkpoint"]) + 1
    )
    assert heard[-1] != simulation.stream.tokens[-1]


def test_a_reaction_keeps_to_its_stage_and_block(study):
    stages = [{"utterances": 12, "keywords": ["cup", "dog"]}, {"utterances": 12, "speakers": "bob"}]
    staged = played(study(schedule={"utterances": None, "stages": stages})).watches["nmf"].record
    assert {staged.keywords[row] for row in staged.rows[:12]} == {("cup",), ("dog",)}
    assert set(staged.corpus.table["speaker"].iloc[staged.rows[12:]]) == {"bob"}
    blocked = played(study(schedule={"order": "blocked", "repeat": True})).watches["nmf"].record
    assert np.count_nonzero(np.diff(blocked.corpus.factor("speaker")[0][blocked.rows])) == 3


def test_several_caregivers_keep_their_voices_shares_and_policies(study, quick_run):
    caregivers = {
        "mother": {"kind": "follow-in", "voice": ["ann", "cat"], "share": 3},
        "father": {"voice": "bob"},
    }
    turns = quick_run(study(None, schedule={"caregivers": caregivers}, replicates=1)).turns()
    mother, father = (turns[turns["caregiver"] == name] for name in caregivers)
    assert (set(mother["speaker"]), set(father["speaker"])) == ({"ann", "cat"}, {"bob"})
    assert (len(mother), len(father)) == (36, 12)
    assert (mother["said"] == mother["attended"]).all() and not father["reacted"].any()


def test_on_trials_caregivers_share_the_turns_without_voices(study):
    schedule = {"repeat": True, "caregivers": {"a": "repeat-errors", "b": {"share": 2}}}
    turns = played(study(None, None, schedule=schedule, corpus={"kind": "trials"})).turns
    assert turns["caregiver"].value_counts().to_dict() == {"a": 16, "b": 32}
    assert set(turns["caregiver"][turns["reacted"]]) == {"a"}


@pytest.fixture
def yoked(study):
    def scenario(**keys):
        schedules = study("follow-in")["schedules"] | {"y": {"yoked_to": "s"}}
        return study(schedules=schedules, **keys)

    return scenario


def test_a_yoked_learner_hears_its_partners_input_and_looks_for_itself(yoked, quick_run):
    results = quick_run(yoked(replicates=3, sweep={"schedules.s.caregiver.responsiveness": [0, 1]}))
    own, overheard = (results.turns(schedule=x) for x in "sy")
    assert own[["utterance", "in_view"]].equals(overheard[["utterance", "in_view"]])
    assert (own["attended"] != overheard["attended"]).mean() > 0.3
    rows = compare(results, compare={"schedule": ["s", "y"]})
    assert rows["estimate"][1] > 0.1 and "same utterances" not in rows["verdict"][1]
    with pytest.raises(InputError, match="must be paired"):
        compare(results, compare={"schedule": ["s", "y"]}, paired=False)


def test_a_yoked_copy_is_called_an_empty_contrast(yoked, quick_run):
    hypotheses = [{"compare": {"schedule": ["s", "y"]}}]
    results = quick_run(yoked(learners={"delta": {}, "nmf": {}}, hypotheses=hypotheses))
    assert ["contrast is empty" in x for x in results.hypotheses["verdict"]] == [True, False]
    assert any("no gaze" in note for note in remarks(results.record))


@pytest.mark.parametrize(
    "asked", [{"best": "schedule"}, {"trend": "visual.noise", "schedule": ["s", "y"]}]
)
def test_no_kind_of_hypothesis_sets_a_yoked_copy_against_its_partner(yoked, quick_run, asked):
    results = quick_run(yoked(learners={"delta": {}}, sweep={"visual.noise": [0, 0.1]}))
    with pytest.raises(InputError, match="contrast is empty"):
        results.compare(**asked)


def test_a_model_with_several_learners_gives_what_their_runs_do(yoked, quick_run):
    scenario = yoked(learners={x: {"attention": "random"} for x in ("nmf", "delta")})
    saved = quick_run(scenario).measures.query("schedule == 'y' and replicate == 2")
    stepped = played(scenario, schedule="y", replicate=2).measures
    assert list(saved["value"]) == list(stepped["value"])


def test_shuffled_labels_teach_nothing_to_a_caregiver_that_reacts(study, quick_run):
    scenario = study("follow-in", replicates=12, probes=[{"kind": "accuracy"}])
    scenario["corpus"]["shuffle_keywords"] = True
    rows = quick_run(scenario).measures.query("measure == 'accuracy' and group == 'all'")
    assert rows["value"].mean() == pytest.approx(0.25, abs=0.13)


def test_running_out_names_the_key(study, quick_run):
    with pytest.raises(RunsFailed, match="no utterance left about .* schedules.s.repeat"):
        quick_run(study("scaffold", role={"mastery": 999}, schedule={"utterances": 100}))


@pytest.mark.parametrize(
    ("schedules", "cause"),
    [
        ({"s": {"caregiver": {"kind": "scafold"}}}, "Did you mean 'scaffold'"),
        ({"s": {"caregiver": {"kind": "scaffold", "tries": 2}}}, "caregiver.tries: unknown key"),
        ({"s": {"caregiver": "scaffold", "tokens": 50}}, "counts turns"),
        ({"s": {"caregiver": "scaffold"}, "t": {"same_as": "s"}}, "Its control is yoked_to"),
        ({"s": {}, "t": {"yoked_to": "s", "utterances": 5}}, "utterances cannot apply"),
        ({"s": {"caregiver": "scaffold", "order": "longest-first"}}, "use stages"),
        ({"s": {"yoked_to": "s"}}, "yoked_to must name a schedule"),
        ({"s": {"caregivers": {"a": {"voice": "ann"}, "b": {}}}}, "a voice of its own"),
    ],
)
def test_what_cannot_work_is_refused(speech, schedules, cause):
    with pytest.raises(InputError, match=cause):
        load_scenario(speech(schedules=schedules))


def test_simulate_plans_only_the_run_asked_for(monkeypatch):
    planned, plan_run = [], plan._plan_run
    monkeypatch.setattr(plan, "_plan_run", lambda *x, **y: planned.append(x) or plan_run(*x, **y))
    simulation = simulate("yu-smith", replicate=7, settings={"design": "3x3"})
    assert len(planned) == len(simulation.learners) and len(simulation.stream) == 36
    with pytest.raises(InputError, match="Choose a level of design"):
        simulate("yu-smith")


def test_a_reaction_keeps_the_speakers_shares(study):
    schedule = {"utterances": 100, "repeat": True, "speakers": {"ann": 9, "bob": 1}}
    record = played(study("follow-in", schedule=schedule)).watches["nmf"].record
    assert (record.corpus.table["speaker"].iloc[record.rows] == "bob").sum() == 10


@pytest.mark.parametrize(("visual", "size"), [({"missing": 1}, 0), ({"distractors": 2}, 3)])
def test_a_reaction_in_running_text_is_as_unclear_as_the_rest(text, visual, size):
    corpus = text()["corpus"] | {"keywords": ["dog", "cat", "cup", "ball"]}
    schedules = {"s": {"utterances": 300, "repeat": True, "caregiver": "repeat-errors"}}
    turns = played(text(corpus=corpus, schedules=schedules, visual=visual)).turns
    reactions = turns[turns["reacted"] & ~turns["said"].str.contains("|", regex=False)]
    assert set(reactions["in_view"].str.count(r"\w+")) == {size}


def test_a_scaffold_keeps_later_words_out_of_utterances_with_several(study):
    corpus = {"kind": "trials", "words": 6, "per_trial": 2, "repetitions": 60}
    scenario = study(
        "scaffold", None, {"start": 3, "mastery": 99}, {"utterances": 15}, corpus=corpus
    )
    assert played(scenario).turns["said"].str.split("|").explode().nunique() == 3
