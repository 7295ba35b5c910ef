from collections import Counter
from itertools import compress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.leakage import what_is_shared
from firstwords.encoders.corpora.split import DEV, TEST, TRAIN, Split, divide, rotation_cycle
from firstwords.encoders.corpora.spoken.units import Units
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols


@pytest.fixture
def corpus(units_file):
    return Units(Units.Options(path=units_file)).read()


def test_the_split_column_decides_unless_a_rule_is_given(corpus):
    assert list(divide(corpus, Split(), 1)[0] == TEST) == list(corpus.table["split"] == "test")
    parts, how = divide(corpus, Split(per_cell=3), 1)
    assert set(np.unique(corpus.cells[parts == TEST], return_counts=True)[1]) == {3}
    assert "in place of" in how


def test_a_share_is_even_over_cells_and_follows_the_seed(corpus):
    parts = divide(corpus, Split(share=0.25), 1)[0]
    assert (parts == TEST).sum() == 40
    assert set(np.unique(corpus.cells[parts == TEST], return_counts=True)[1]) == {2, 3}
    assert (parts != divide(corpus, Split(share=0.25), 2)[0]).any()


def test_whole_groups_stay_on_one_side(corpus):
    parts = divide(corpus, Split(by="text", share=0.25, dev=0.2), 1)[0]
    assert corpus.table.assign(part=parts).groupby("text")["part"].nunique().max() == 1
    assert set(parts) == {TRAIN, DEV, TEST}


def test_dev_comes_out_of_training_alone(corpus):
    plain, with_dev = (divide(corpus, Split(dev=dev), 1)[0] for dev in (0, 0.25))
    assert list(plain == TEST) == list(with_dev == TEST)
    assert (with_dev == DEV).sum() == 32


def test_test_only_speakers_rotate_over_replicates(corpus):
    for replicate, name in enumerate(["ann", "bob", "cat", "dan", "ann"], 1):
        trained = corpus.table["speaker"][divide(corpus, Split(rotate=1), 1, replicate)[0] == TRAIN]
        assert set(trained) == {"ann", "bob", "cat", "dan"} - {name}


def test_a_split_that_does_not_fit_names_its_key(corpus):
    with pytest.raises(InputError, match="corpus.split.per_cell is 10.*'ann' says 'ball' only 10"):
        divide(corpus, Split(per_cell=10), 1)
    with pytest.raises(InputError, match="Did you mean 'bob'"):
        divide(corpus, Split(test_speakers=["bobb"]), 1)


def designed(rows, units=None):
    """A corpus of (speaker, keywords) rows, all different unless `units` are given."""
    table = pd.DataFrame({"id": list(map(str, range(len(rows)))), "speaker": [x for x, _ in rows]})
    symbols = Symbols.of([str(x), "end"] for x in units or range(len(rows)))
    return Corpus("design", "units", table, [words for _, words in rows], symbols)


def crossed(speakers, keywords, takes):
    return [
        (f"s{s}", (f"k{k}",))
        for s in range(speakers)
        for k in range(keywords)
        for _ in range(takes)
    ]


def assert_balanced(rows, pool, drawn, share):
    def labels(chosen):
        return Counter(x for who, words in compress(rows, chosen) for x in ("all", who, *words))

    held = labels(drawn)
    for label, total in labels(pool).items():
        assert abs(held[label] - share * total) < 1, label
        assert held[label] < total or not label.startswith("k")


@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 4), st.integers(0, 999), st.data())
def test_every_keyword_and_speaker_gives_its_share_in_test_and_dev(s, k, takes, seed, data):
    # Each keyword has five utterances or more, so that the balance never costs it its last one.
    rng = np.random.default_rng(seed)
    rows = [x for x in crossed(s, k, takes) if rng.random() < 0.8] + crossed(5, k, 1)
    share, dev = (data.draw(st.sampled_from([0.1, 0.2, 0.25, 1 / 3])) for _ in range(2))
    rows += [("s0", ())] * 15
    parts = divide(designed(rows), Split(share=share, dev=dev), seed)[0]
    assert_balanced(rows, parts >= TRAIN, parts == TEST, share)
    assert_balanced(rows, parts != TEST, parts == DEV, dev)


@pytest.mark.parametrize("seed", range(3))
def test_keywords_that_share_utterances_are_each_balanced(seed):
    rng = np.random.default_rng(seed)
    names = [f"k{i}" for i in range(12)]
    rows = [(f"s{i % 3}", tuple(rng.choice(names, 1 + i % 4, False).tolist())) for i in range(150)]
    parts = divide(designed(rows), Split(), seed)[0]
    assert_balanced(rows, parts >= TRAIN, parts == TEST, 0.2)


def test_with_one_take_each_keyword_is_tested_twice_and_by_varying_speakers():
    rows = crossed(10, 10, 1)
    draws = [divide(designed(rows), Split(), seed)[0] == TEST for seed in range(40)]
    assert {tuple(x.reshape(10, 10).sum(axis=0)) for x in draws} == {(2,) * 10}
    assert np.any(draws, axis=0).all()


def test_the_balance_holds_among_the_speakers_who_are_trained_on():
    rows = crossed(6, 10, 1)
    parts = divide(designed(rows), Split(rotate=1), 1)[0]
    assert (parts.reshape(6, 10)[1:] == TEST).sum(axis=0).tolist() == [1] * 10


def test_all_speakers_but_one_can_rotate(corpus):
    split = Split(rotate="all-but-one")
    parts = [divide(corpus, split, 1, replicate)[0] for replicate in range(1, 5)]
    trained = [tuple(set(corpus.table["speaker"][x == TRAIN])) for x in parts]
    assert sorted(trained) == [("ann",), ("bob",), ("cat",), ("dan",)]
    assert rotation_cycle(corpus, split) == 4


def test_a_keyword_never_loses_its_last_utterance():
    rows = crossed(1, 10, 1) + [("s0", ("common",))] * 10
    assert (divide(designed(rows), Split(share=0.5), 1)[0][:10] == TRAIN).all()
    with pytest.raises(InputError, match="too few distinct utterances"):
        divide(designed(rows[:10]), Split(), 1)


@pytest.mark.parametrize("split", [Split(dev=0.25), Split(per_cell=2, dev=0.25)])
def test_copies_stay_on_one_side_of_a_drawn_split(split):
    rows = crossed(2, 5, 10)
    parts = divide(designed(rows * 2, [*range(100)] * 2), split, 1)[0]
    assert list(parts[:100]) == list(parts[100:])
    assert np.bincount(parts).tolist() == [120, 40, 40]


def test_the_share_of_copies_in_a_users_split_is_reported():
    notes = what_is_shared(
        designed(crossed(1, 1, 6), [1, 2, 1, 3, 4, 5]), np.repeat([TRAIN, TEST], [2, 4])
    )
    assert any("1 of 4 held-out items (25%) are copies" in str(note) for note in notes)
