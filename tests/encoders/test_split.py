import numpy as np
import pytest

from firstwords.encoders.corpora.units import Units
from firstwords.encoders.errors import InputError
from firstwords.encoders.split import DEV, TEST, TRAIN, Split, divide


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
