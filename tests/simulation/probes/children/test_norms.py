import numpy as np
import pytest

from firstwords import scenarios
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.norms import read_norms
from firstwords.simulation.methods import methods_of

INVENTED = [a + b + c for a in "bcdfg" for b in ("ou", "ai", "eu", "oi") for c in "xzqjv"]


@pytest.fixture(scope="module")
def animals():
    items = read_norms(scenarios.FOLDER / "cdi/english-american.csv").items
    return [x for x in items.query("category == 'animals'")["item"] if x.isalpha()][:20]


@pytest.fixture
def run(text, quick_run, tmp_path):
    def go(vocabulary, **options):
        lines = np.random.default_rng(0).choice(vocabulary, (400, 5))
        (tmp_path / "talk.txt").write_text("\n".join(map(" ".join, lines)))
        corpus, probes = {"path": str(tmp_path / "talk.txt")}, [{"kind": "norms", **options}]
        return quick_run(text(replicates=1, corpus=corpus, learners={"ppmi": {}}, probes=probes))

    return go


def scored(results):
    return results.measures.query("measure == 'words_scored' and group == 'all'")["value"].tolist()


def test_words_that_only_look_like_those_of_the_norms_give_no_score(run, animals):
    results = run(INVENTED + animals)
    assert set(results.measures["measure"]) == {"items_unmatched"}
    methods = methods_of(results).markdown()
    assert "Nothing is scored on talk.txt: it has only 20 of the 680 items" in methods
    assert "ridge regression" not in methods
    with pytest.raises(InputError, match="only 20 of the 680 items"):
        run(INVENTED + animals, norms=str(scenarios.FOLDER / "cdi/english-american.csv"))


def test_a_small_corpus_is_scored_if_the_norms_cover_it(run, animals):
    assert scored(run(INVENTED[:20] + animals)) == [20]


def test_a_short_list_is_scored_if_the_corpus_has_its_words(run, animals, tmp_path):
    rows = [f"{word},{15 + i}" for i, word in enumerate(animals)]
    (tmp_path / "own.csv").write_text("\n".join(["word,aoa", *rows]))
    results = run(INVENTED + animals, norms=str(tmp_path / "own.csv"))
    assert scored(results) == [20]
    assert "20 are scored on talk.txt." in methods_of(results).markdown()
