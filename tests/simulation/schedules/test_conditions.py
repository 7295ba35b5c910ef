"""Schedules that are made to be compared: by spacing, by noise and by kind of input."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.simulation import InputError, load_scenario
from firstwords.simulation.running.plan import make_plan
from firstwords.simulation.schedules.preparing import Datasets
from firstwords.simulation.schedules.schedule import Schedule, Spacing
from firstwords.simulation.schedules.spacing import before_the_end
from firstwords.simulation.schedules.stream import build_stream


def streams(scenario, replicate=1):
    point = load_scenario(scenario).points[0]
    dataset = Datasets().get(point, replicate)
    return [build_stream(point, dataset, name, replicate) for name in point.spec.schedules]


def spaced(**spacing):
    return {"utterances": 60, "spacing": {"times": 3, "delay": 10} | spacing}


def places(stream, word):
    return [i for i, scene in enumerate(stream.scenes) if word in scene]


@given(st.integers(1, 6), st.integers(1, 6), st.integers(0, 12), st.integers(0, 5))
def test_gaps_are_exact_and_no_two_utterances_share_a_place(targets, times, gap, delay):
    following = before_the_end(targets, Spacing(choose=1, times=times, gap=gap, delay=delay))
    assert (np.diff(following) == -gap - 1).all() and following.min() == delay
    assert len(np.unique(following)) == targets * times


def test_massed_and_spaced_differ_in_their_gaps_alone(speech):
    schedules = {str(gap): spaced(targets=["Cup", "dog"], gap=gap) for gap in (0, 9)}
    massed, apart = streams(speech(schedules=schedules))
    assert sorted(places(massed, "cup") + places(massed, "dog")) == list(range(44, 50))
    for word in ("cup", "dog"):
        last = places(massed, word)[-1]
        assert places(apart, word) == [last - 20, last - 10, last]
        assert [*apart.rows[places(apart, word)]] == [*massed.rows[places(massed, word)]]
    others = [[x for x in y.rows if y.keywords[x][0] not in y.targets] for y in (massed, apart)]
    assert (
        others[0] == others[1]
        and len(others[0]) == 54
        and massed.token_marks == (massed.tokens[-1],)
    )


def test_drawn_targets_are_shared_by_conditions_and_never_shown_by_mistake(speech):
    schedules = {"a": spaced(choose=1) | {"distractors": 1}, "b": spaced(choose=1, gap=4)}
    scenario = speech(schedules=schedules | {"c": {"same_as": "a"}})
    each = [streams(scenario, replicate) for replicate in range(1, 6)]
    assert all(a.targets == b.targets == c.targets for a, b, c in each)
    assert len({a.targets for a, _, _ in each}) > 1
    assert {len(places(a, a.targets[0])) for a, _, _ in each} == {3}


def test_the_targets_are_a_group_to_test(speech, quick_run):
    schedules = {"a": spaced(targets="cup"), "b": spaced(targets="cup", gap=9)}
    asked = [{"group": "targets", "compare": {"schedule": ["a", "b"]}}]
    results = quick_run(speech(schedules=schedules, hypotheses=asked, learners={"delta": {}}))
    scores = results.measures.query("measure == 'accuracy'").set_index("group")["value"]
    assert list(scores["targets"]) == list(scores["cup"])
    assert results.hypotheses["items"].item() == 8
    schedules["b"] = spaced(targets="dog")
    unlike = quick_run(speech(schedules=schedules, hypotheses=asked, learners={"delta": {}}))
    assert "different test items" not in results.hypotheses["notes"][0]
    assert "different test items" in unlike.hypotheses["notes"][0]


@pytest.mark.parametrize(
    ("schedule", "message"),
    [
        (spaced(targets="cup", gap=24), "schedules.s: spacing cannot fit.* takes 61 utterances"),
        ({"spacing": {"targets": "cup", "delay": 200}}, "cannot fit.* the schedule has 100"),
        (spaced(targets="cup", times=33, delay=0), "'cup' is in 32 of the training utterances"),
        (spaced(targets="cop"), "no keyword 'cop'. Did you mean 'cup'"),
        (spaced(choose=5), "only 4 keywords"),
        (spaced(choose=4), "for the talk that has no target"),
        (spaced(), "name the targets"),
        (spaced(choose=1) | {"order": "blocked"}, "spacing goes with order"),
        (spaced(choose=1) | {"caregiver": "scaffold"}, "would break the spacing"),
        ({"noisy": 0.5}, "noisy needs snr"),
        ({"match_tokens": True}, "needs another schedule"),
        ({"match_tokens": True, "tokens": 9}, "match_tokens sets the length"),
        ({"order": "shuffled", "unit": "speakr"}, "Did you mean 'speaker'"),
    ],
)
def test_what_cannot_work_is_refused(speech, schedule, message):
    with pytest.raises(InputError, match=message):
        make_plan(load_scenario(speech(schedules={"s": schedule})))


def test_a_share_of_the_utterances_is_noisy_and_higher_shares_hold_lower_ones(speech):
    corpus = {"kind": "synthetic-speech", "speakers": 2, "keywords": ["cup", "dog"], "train": 4}
    schedules = {str(x): {"order": "corpus", "snr": 5, "noisy": x} for x in (0, 0.25, 0.5, 1)}
    noisy = [x.snr == 5 for x in streams(speech(corpus=corpus, schedules=schedules))]
    assert [x.sum() for x in noisy] == [0, 4, 8, 16] and noisy[2][noisy[1]].all()
    staged = Schedule(noisy=0.5, stages=[{"snr": 5}, {}])
    assert [(x.snr, x.noisy) for x in staged.inputs] == [(5, 0.5), (None, 0.5)]


def test_kinds_of_input_are_matched_in_tokens_and_drawn_from_every_age(text):
    kinds = {
        x: {"order": "corpus", "where": {"variation_set": x}, "match_tokens": True}
        for x in ("yes", "no")
    }
    inside, outside = streams(text(schedules=kinds))
    corpus = inside.corpus
    assert inside.tokens[-1] == corpus.tokens[corpus.table["variation_set"] == "yes"].sum()
    assert outside.tokens[-2] < inside.tokens[-1] <= outside.tokens[-1]
    assert inside.token_marks == outside.token_marks
    assert corpus.table["age"].iloc[outside.rows].nunique() == 5
    assert set(outside.rows) != set(streams(text(schedules=kinds), 2)[1].rows)
    assert (outside.ends_transcript[:-1] >= (np.diff(outside.rows) > 1)).all()


def test_a_variation_set_is_kept_together_or_scattered(text):
    together = {"order": "shuffled", "unit": "variation_set"}
    scattered = {"order": "shuffled", "unit": "utterance", "same_as": "together"}
    kept, apart = streams(text(schedules={"together": together, "scattered": scattered}))
    sets = kept.corpus.sets
    pairs = [np.flatnonzero(np.diff(sets[x.rows]) == 0) for x in (kept, apart)]
    assert len(pairs[0]) == len(sets) - len(set(sets)) > 20 > 4 * len(pairs[1])
    assert (np.diff(kept.rows)[pairs[0]] == 1).all() and sorted(kept.rows) == sorted(apart.rows)
    assert not (np.diff(kept.rows) > 0).all()


def test_dev_voices_are_never_trained_on_or_tested_even_in_a_rotation(speech):
    scenario = speech(replicates=3)
    scenario["corpus"]["split"] = {"dev_speakers": "Bob", "rotate": 1}
    point, only_tested = load_scenario(scenario).points[0], []
    for replicate in (1, 2, 3):
        parts = (
            Datasets().get(point, replicate).utterance_table().groupby("speaker")["split"].agg(set)
        )
        assert parts["bob"] == {"dev"} and sum("dev" in x for x in parts) == 1
        only_tested += [name for name, x in parts.items() if x == {"test"}]
    assert only_tested == ["ann", "cat", "dan"]
