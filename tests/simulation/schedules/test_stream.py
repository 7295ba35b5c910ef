from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pytest

from firstwords.simulation import InputError, load_scenario
from firstwords.simulation.schedules.ordering import counterbalanced
from firstwords.simulation.schedules.preparing import Datasets
from firstwords.simulation.schedules.stream import build_stream


def build(scenario, name="s", replicate=1):
    point = load_scenario(scenario).points[0]
    dataset = Datasets().get(point, replicate)
    stream = build_stream(point, dataset, name, replicate)
    return stream, dataset.utterance_table(["text"]).iloc[stream.rows]


@pytest.fixture
def said(speech):
    return lambda replicate=1, **schedule: build(speech(schedules={"s": schedule}), "s", replicate)[
        1
    ]


def runs_of(values):
    return [(value, len(list(run))) for value, run in groupby(values)]


def test_mixed_is_rounds_of_every_speaker_with_every_keyword(said):
    heard = said(order="mixed")
    assert set(heard["split"]) == {"train"}
    assert heard["id"].is_unique and len(heard) == 128
    for start in range(0, 128, 16):
        assert not heard[start : start + 16].duplicated(["speaker", "keywords"]).any()


def test_a_part_of_a_round_is_even_over_speakers_and_keywords(said):
    for replicate in range(1, 6):
        heard = said(replicate, utterances=24)
        assert set(heard["speaker"].value_counts()) == set(heard["keywords"].value_counts()) == {6}


def test_every_order_presents_the_same_utterances(said):
    heard = [
        list(said(order=x, utterances=50)["id"])
        for x in ("mixed", "blocked", "corpus", "reversed", "shuffled")
    ]
    assert len({frozenset(ids) for ids in heard}) == 1
    assert len({tuple(ids) for ids in heard}) == 5
    assert heard[2] == heard[3][::-1]


def test_blocks_follow_their_order_and_size(said):
    heard = said(order="blocked", by="sex", blocks=["M", "f"], block_size=40)
    assert runs_of(heard["sex"]) == [("m", 40), ("f", 40), ("m", 24), ("f", 24)]
    firsts = [said(r, order="blocked", by="keyword")["keywords"].iloc[0] for r in range(1, 5)]
    assert firsts == ["ball", "cup", "dog", "shoe"]


@pytest.mark.parametrize("n", [2, 3, 4, 5, 6])
def test_counterbalancing_evens_out_places_and_neighbours(n):
    orders = [counterbalanced(list(range(n)), turn) for turn in range(2 * n)]
    assert all(sorted(place) == list(range(n)) for place in zip(*orders[:n], strict=True))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(neighbours), set(neighbours.values())) == (n * (n - 1), {2})


def test_skew_follows_zipf(said):
    heard = said(order="skewed", utterances=50, blocks=["dog", "cup", "shoe", "ball"])
    assert Counter(heard["keywords"]) == {"dog": 24, "cup": 12, "shoe": 8, "ball": 6}


def test_stages_keep_to_their_speakers_keywords_and_lengths(said):
    heard = said(
        stages=[
            {"utterances": 6, "speakers": ["ann"], "keywords": ["ball", "cup"], "max_length": 3},
            {"utterances": 24, "speakers": {"ann": 1, "bob": 3}},
            {"vocabulary": 1},
        ]
    )
    first, second, third = heard[:6], heard[6:30], heard[30:]
    assert set(first["speaker"] + " " + first["text"]) == {"ann look a ball", "ann look a cup"}
    assert Counter(second["speaker"]) == {"ann": 6, "bob": 18}
    assert third["keywords"].nunique() == 1
    assert heard["id"].is_unique


def test_asking_for_too_much_is_an_error_unless_repetition_is_asked_for(said):
    stages = [{"utterances": 20, "speakers": "ann"}, {"utterances": 44, "speakers": "ann"}]
    with pytest.raises(InputError, match="schedules.s.stages.1: utterances is 44, but only 12"):
        said(stages=stages)
    assert set(said(stages=stages, repeat=True)["id"].value_counts()) == {2}


def test_talkers_meet_every_test_speaker_once(speech):
    scenario = speech(schedules={"s": {"talkers": 1}})
    scenario["corpus"]["split"] = {"rotate": 1}
    pairs = {(r % 4, *build(scenario, "s", r + 1)[1]["speaker"].unique()) for r in range(12)}
    names = ["ann", "bob", "cat", "dan"]
    assert pairs == {(t, name) for t in range(4) for name in names if name != names[t]}


def test_scenes_are_as_unreliable_as_asked_and_paired_across_orders(speech):
    visual = {"missing": 0.25, "wrong": 0.25, "distractors": 1}
    scenario = speech(visual=visual)
    (mixed, heard), (blocked, _) = build(scenario, "mixed"), build(scenario, "blocked")
    kinds = Counter(
        (len(x), word in x) for x, word in zip(mixed.scenes, heard["keywords"], strict=True)
    )
    assert set(kinds) == {(0, False), (2, False), (2, True)}
    assert 48 < kinds[2, True] < 80
    assert dict(zip(mixed.rows, mixed.scenes, strict=True)) == dict(
        zip(blocked.rows, blocked.scenes, strict=True)
    )


def test_same_as_only_reorders(speech):
    stages = [{"utterances": 10, "talkers": 1}, {"utterances": 40, "wrong": 0.5}]
    scenario = speech(schedules={"s": {"stages": stages}, "control": {"same_as": "s"}})
    staged, control = build(scenario)[0], build(scenario, "control")[0]
    assert list(staged.rows) != list(control.rows)
    assert set(zip(staged.rows, staged.scenes, strict=True)) == set(
        zip(control.rows, control.scenes, strict=True)
    )
    assert control.stage_ends == (10, 50)


@pytest.mark.parametrize("order", ["corpus", "reversed", "shuffled"])
def test_transcripts_move_whole(text, order):
    stream, heard = build(text(schedules={"s": {"order": order}}))
    assert len(runs_of(heard["transcript"])) == stream.ends_transcript.sum() == 5
    assert (np.diff(stream.rows)[~stream.ends_transcript[:-1]] == 1).all()
    assert heard["age"].is_monotonic_increasing == (order == "corpus")


def test_stages_of_text_go_by_tokens_and_age(text):
    middle = float(build(text(), "corpus")[1]["age"].median())
    stream, heard = build(
        text(schedules={"s": {"stages": [{"tokens": 500}, {"ages": [middle, 99]}]}})
    )
    end = stream.stage_ends[0]
    assert stream.tokens[end - 1] < 500 <= stream.tokens[end]
    assert heard["age"][end:].min() >= middle > heard["age"][:end].max()


@pytest.mark.parametrize(("split", "talkers"), [({}, 2), ({"rotate": 1}, None)])
def test_rotating_speakers_take_each_block_equally_often(speech, split, talkers):
    scenario = speech(schedules={"s": {"order": "blocked", "talkers": talkers}})
    scenario["corpus"]["split"] = split
    orders = [build(scenario, "s", replicate)[1]["speaker"].unique() for replicate in range(1, 13)]
    assert all(set(Counter(place).values()) == {3} for place in zip(*orders, strict=True))


def test_talkers_are_cast_from_those_who_may_speak(said):
    assert [said(r, talkers=1, where={"sex": "f"})["speaker"].iloc[0] for r in (1, 2)] == [
        "ann",
        "cat",
    ]


def test_utterances_are_limited_and_ordered_by_length(said, speech, text):
    words = said(order="longest-first")["text"].str.count(" ") + 1
    assert words.is_monotonic_decreasing and set(words) == {3, 5}
    assert set(said(min_length=4)["text"].str.count(" ")) == {4}
    stream = build(text(schedules={"s": {"order": "shortest-first", "max_length": 6}}), "s")[0]
    assert (np.diff(stream.tokens, 2) >= 0).all() and np.diff(stream.tokens).max() == 6
    with pytest.raises(InputError, match="not known in seconds. Set length_in to words"):
        said(max_length=2, length_in="seconds")


def test_recordings_with_no_text_start_small_by_seconds(speech, tone, tmp_path):
    for i in range(6):
        tone(tmp_path / f"k{i % 2}_ann_{i}.wav", i, seconds=0.7 - i / 10)
    corpus = {"path": str(tmp_path), "split": {"share": 0}}
    stages = [{"order": "shortest-first", "max_length": 0.45, "length_in": "seconds"}, {}]
    stream = build(speech(corpus=corpus, schedules={"s": {"stages": stages}}), "s")[0]
    assert list(np.diff(stream.tokens)[:3]) == [20, 30, 40] and len(stream) == 6
