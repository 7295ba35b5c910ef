import numpy as np
import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.recognise import recognise
from firstwords.encoders.corpora.spoken.units import Units
from firstwords.encoders.speech.hac import Hac


@pytest.fixture
def read(tmp_path):
    def go(*lines):
        (tmp_path / "u.csv").write_text("\n".join(lines))
        return Units(Units.Options(path=tmp_path / "u.csv")).read()

    return go


def encode(corpus, **options):
    return Hac(Hac.Options(**options), 0).encode(corpus, np.arange(len(corpus)))


def test_an_utterance_of_one_phone_is_read_and_encoded(read):
    corpus = read("units,keywords", "b O l,ball", "oU,", "k V p,cup")
    assert corpus.symbols[1] == ("oU",)
    encoding = encode(corpus, lags=[5, 2])
    assert np.diff(encoding.all_counted[3]).tolist() == [1, 0, 1]
    assert "at lag 2 fits in 1 utterance" in str(encoding.notes[-1])


def test_lags_that_most_utterances_are_too_short_for_are_refused(read):
    with pytest.raises(InputError, match="2 of 3 utterances .* Add a shorter lag"):
        encode(read("units", "b a", "d a", "b a d"))


def test_keywords_are_optional(read, tmp_path):
    assert read("units", "b O l", "oU").keywords == [(), ()]
    assert recognise(tmp_path) == recognise(tmp_path / "u.csv") == ("units", tmp_path / "u.csv")


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["units,label", "b O l,ball"], "'label': did you mean 'keywords'"),
        (["units,keyword", "b O l,ball"], "'keyword': did you mean 'keywords'"),
        (["units", "bOl", "kVp"], "Split the units by spaces"),
        (["units,keywords", "1 2,a", "NA,b", ",c"], "no units.\n  line 3\n  line 4"),
        (["units,keywords", "1 2,a", '"3,14",b', "[3],c"], "alone.*\n  line 3\n  line 4"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(read, lines, cause):
    with pytest.raises(InputError, match=cause):
        read(*lines)
