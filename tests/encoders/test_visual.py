from types import SimpleNamespace

import numpy as np
import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.visual import VisualCode, VisualOptions


def table_code(tmp_path, content):
    (tmp_path / "f.csv").write_text(content)
    return VisualCode.of(VisualOptions(code="table", table=tmp_path / "f.csv"), ["cat", "dog"])


def show(code, *scenes):
    corpus = SimpleNamespace(factor=lambda _: ([0], ["ann"]))
    view = code.viewer(corpus, np.random.default_rng(0))
    return [view(scene, 0)[0] for scene in scenes]


def test_overlapping_features_add_up(tmp_path):
    code = table_code(tmp_path, "keyword;furry;barks\nCat;1;\ndog;1;0,5")
    assert show(code, ("cat", "dog"), ()) == [{"furry": 2, "barks": 0.5}, {}]


def test_a_feature_table_must_cover_the_keywords_with_usable_numbers(tmp_path):
    with pytest.raises(InputError, match="no row for the keywords dog"):
        table_code(tmp_path, "keyword,furry\ncat,1")
    with pytest.raises(InputError, match="line 3: features must be 0 or more"):
        table_code(tmp_path, "keyword,furry\ncat,1\ndog,-1")


def test_the_speaker_is_seen_but_never_guessed():
    code = VisualCode.of(VisualOptions(code="one-hot+speaker"), ["cat", "dog"])
    (visual,) = show(code, ("dog",))
    assert visual == {"speaker: ann": 1, "dog": 1}
    assert code.referents.features == ["cat", "dog"]


def test_noise_never_shows_a_keyword_before_its_time():
    first, second = show(
        VisualCode.of(VisualOptions(noise=0.2), ["cat", "dog"]), ("cat",), ("dog",)
    )
    assert set(first) == {"cat"}
    assert 0 < second["cat"] < 0.2 < 1 < second["dog"] < 1.2


def test_row_numbers_are_never_a_feature(tmp_path):
    rows = "keyword,furry,barks\n1,cat,1,0\n2,dog,1,1\n3,cow,1,0"
    for index in ("", "X", "Unnamed: 0"):
        assert table_code(tmp_path, f"{index},{rows}").referents.features == ["furry", "barks"]
    with pytest.raises(InputError, match="'nr' seems to number the rows"):
        table_code(tmp_path, f"nr,{rows}")
