import numpy as np
import pytest

from firstwords.encoders import encoder
from firstwords.encoders.symbols import Symbols


def test_a_long_corpus_is_counted_as_it_is_heard_with_the_same_result(monkeypatch):
    symbols = Symbols.of(["abab", "", "c", "cabc"])
    short = encoder.Encoding(symbols, (1, 2))
    expected = [short.heard(row) for row in range(4)]
    monkeypatch.setattr(encoder, "_MOST_KEPT", 0)
    long = encoder.Encoding(symbols, (1, 2))
    for row in range(4):
        assert all(map(np.array_equal, long.heard(row), expected[row]))
    assert long.heard(0)[2].tolist() == [2, 1, 1, 1, 2, 2]  # ab ba, a_a b_b, a b
    assert "all_counted" not in vars(long)
    with pytest.raises(ValueError, match="read-only"):
        long.heard(0)[2][0] = 0
