from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest

from firstwords.simulation import InputError, load_scenario
from firstwords.simulation.schedules.preparing import Datasets
from firstwords.simulation.schedules.stream import build_stream

UNBALANCED = {"language": {"eng": 0.7, "spa": 0.3}}


@pytest.fixture
def home(tmp_path):
    """Ann and Bob speak both languages, and Cat only Spanish. Rooms cut across them all."""
    rows = []
    things = ["ball", "cup", "dog", "shoe"]
    for speaker, language, thing, take in product(
        ["ann", "bob", "cat"], ["eng", "spa"], things, range(10)
    ):
        if (speaker, language) != ("cat", "eng"):
            words = "oh " * (take % 3) + f"{language}{thing}"
            rows.append((words, thing, speaker, language, f"r{take % 5}", "train"))
    rows += [(f"eng{thing}", thing, "ann", "eng", "r0", "test") for thing in things]
    columns = ["words", "keywords", "speaker", "language", "room", "split"]
    pd.DataFrame(rows, columns=columns).to_csv(tmp_path / "home.csv", index=False)

    def scenario(schedule, **keys):
        return {
            "replicates": 1,
            "corpus": {"path": tmp_path / "home.csv", "save_columns": "language"},
            "learners": {"tally": {}},
            "schedules": {"s": schedule},
            "probes": [{"kind": "accuracy"}],
        } | keys

    return scenario


@pytest.fixture
def said(home):
    def heard(**schedule):
        point = load_scenario(home(schedule)).points[0]
        dataset = Datasets().get(point, 1)
        rows = build_stream(point, dataset, "s", 1).rows
        return dataset.corpus.table.assign(tokens=dataset.corpus.tokens).iloc[rows]

    return heard


@pytest.mark.parametrize(
    "order",
    ["mixed", "blocked", "corpus", "reversed", "shuffled", "shortest-first", "longest-first"],
)
def test_shares_are_met_in_every_order(said, order):
    heard = said(order=order, utterances=50, shares=UNBALANCED)
    assert Counter(heard["language"]) == {"eng": 35, "spa": 15}


def test_another_column_can_be_skewed(said):
    heard = said(order="skewed", by="speaker", blocks=["bob", "ann", "cat"], utterances=55,
                 shares={"language": {"eng": 3, "spa": 2}})  # fmt: skip
    assert Counter(heard["speaker"]) == {"bob": 30, "ann": 15, "cat": 10}
    assert Counter(heard["language"]) == {"eng": 33, "spa": 22}


def test_each_stage_has_its_own_shares(said):
    first = {"utterances": 20, "shares": {"language": {"eng": 1, "spa": "rest"}}}
    heard = said(stages=[first, {"utterances": 40, "shares": UNBALANCED}])
    assert Counter(heard["language"][:20]) == {"eng": 20}
    assert Counter(heard["language"][20:]) == {"eng": 28, "spa": 12}
    assert heard["id"].is_unique


def test_shares_of_speakers_are_one_thing_by_either_key(said):
    weights = {"ann": 1, "bob": 2, "cat": 4}
    by_key = said(utterances=33, speakers=weights)
    assert by_key.equals(said(utterances=33, shares={"speaker": weights}))


def test_no_value_misses_its_share_by_a_whole_utterance(said):
    rooms = {"r0": 0.88, "r1": 0.03, "r2": 0.03, "r3": 0.03, "r4": 0.03}
    for length in (15, 18, 20):
        counts = Counter(said(utterances=length, shares={"room": rooms})["room"])
        assert counts.total() == length
        assert all(abs(counts[room] - length * share) < 1 for room, share in rooms.items())


def test_two_columns_are_crossed_evenly(said):
    heard = said(utterances=40, shares=UNBALANCED, speakers={"ann": 3, "bob": 1})
    assert heard.groupby(["speaker", "language"]).size().tolist() == [21, 9, 7, 3]


def test_columns_that_go_together_each_get_their_shares(said):
    heard = said(utterances=50, shares=UNBALANCED, speakers={"ann": 4, "cat": 1})
    assert heard.groupby(["speaker", "language"]).size().tolist() == [35, 5, 10]


def test_three_columns_are_met_to_rounding_at_a_length_in_tokens(said):
    shares = UNBALANCED | {"speaker": {"ann": 0.5, "bob": 0.5}, "room": {"r0": 0.4, "r1": 0.6}}
    heard = said(tokens=333, repeat=True, shares=shares)
    assert 333 <= heard["tokens"].sum() < 340
    for column, own in shares.items():
        due = len(heard) * pd.Series(own)
        assert np.abs(heard[column].value_counts() - due).max() < 1


def test_with_no_length_the_scarcest_value_is_said_whole(said):
    assert Counter(said(shares={"language": {"eng": 2, "spa": 1}})["language"]) == {
        "eng": 80,
        "spa": 40,
    }


@pytest.mark.parametrize(
    ("schedule", "message"),
    [
        ({"shares": {"language": {"eng": 1, "fra": 1}}}, "has no language 'fra'"),
        ({"shares": {"tongue": {"eng": 1}}}, "has no column 'tongue'"),
        ({"shares": UNBALANCED, "utterances": 150}, "only 11.*language 'eng' has 80"),
        ({"shares": UNBALANCED, "speakers": "cat"}, "no training utterance with language 'eng'"),
        ({"shares": UNBALANCED, "speakers": {"ann": 1, "cat": 1}}, "cannot be met together"),
        ({"shares": {"language": {"eng": 0.1, "spa": 0.3}}}, "add up to 0.4"),
        ({"shares": {"language": {"eng": 1.2, "spa": "rest"}}}, "add up to 1.2"),
        ({"shares": {"language": {"eng": 1, "ENG": 1}}}, "named twice"),
        ({"shares": {"language": {"eng": 0}}}, "above 0"),
        ({"shares": {"speaker": {"ann": 1}}, "talkers": 1}, "says who speaks"),
        ({"shares": {"keyword": {"cup": 1}}, "order": "skewed"}, "sets its own shares"),
        ({"shares": {"keyword": {"cup": 1}}, "caregiver": "scaffold"}, "would break the shares"),
        ({"shares": UNBALANCED, "spacing": {"choose": 1}}, "shares cannot apply"),
    ],
)
def test_what_cannot_be_met_is_named(said, schedule, message):
    with pytest.raises(InputError, match=message):
        said(**schedule)


def test_a_caregiver_that_reacts_keeps_the_shares(home, quick_run):
    caregiver = {"kind": "scaffold", "mastery": 20}
    schedule = {"utterances": 60, "shares": UNBALANCED, "caregiver": caregiver, "repeat": True}
    results = quick_run(home(schedule))
    assert results.turns()["reacted"].sum() > 5
    assert Counter(results.order()["language"]) == {"eng": 42, "spa": 18}


def test_a_share_is_swept_and_varied_beside_the_rest(home, quick_run):
    schedule = {"utterances": 40, "shares": {"language": {"eng": 0.5, "spa": "rest"}}}
    key = "schedules.s.shares.language.eng"
    swept = quick_run(home(schedule, sweep={key: [0, 0.25, 1]})).order()
    assert (swept["language"] == "eng").groupby(swept[key]).sum().tolist() == [0, 10, 40]

    varied = quick_run(home(schedule, vary={key: {"uniform": [0, 1]}}, replicates=3)).order()
    for share, heard in varied.groupby(key):
        assert abs((heard["language"] == "eng").sum() - 40 * share) <= 0.5
    assert varied[key].nunique() == 3
