import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from firstwords.encoders.corpus import Corpus
from firstwords.encoders.symbols import Symbols
from firstwords.simulation import InputError, simulate
from firstwords.simulation.folders.word2vec import export_vectors
from firstwords.simulation.probes.meanings.knowledge import (
    KNOWN,
    Yardstick,
    _positive_pmi,
    random_vectors,
)
from firstwords.simulation.probes.meanings.usage import Usage


def test_surface_cues_are_counted_over_what_was_heard():
    symbols = Symbols.of(x.split() for x in ("dog", "a dog", "a cup", "later dog"))
    table = pd.DataFrame({"transcript": ["1", "1", "2", "3"]})
    usage = Usage(Corpus("toy", "text", table, [()] * 4, symbols), np.arange(3))
    assert usage.words == ["a", "cup", "dog"]
    assert {name: x.tolist() for name, x in usage.surface_cues().items()} == {
        "frequency": pytest.approx(np.log([2, 1, 2])),
        "transcripts": pytest.approx(np.log([2, 1, 1])),
        "recency": pytest.approx(np.log([1, 1, 2])),
        "alone": [0, 0, 0.5],
        "final": [0, 1, 1],
        "utterance length": pytest.approx(np.log([2, 2, 2**0.5])),
    }


def test_only_vectors_that_follow_a_words_use_know_it(text):
    model = simulate(text(learners={"ppmi": {}}))
    model.advance()
    usage = Usage(model.stream.corpus, model.stream.rows)
    words = [word for word, count in zip(usage.words, usage.counts, strict=True) if count >= 20]
    yardstick, learned = Yardstick(usage), model.learners["ppmi"].memory.word_vectors
    assert np.mean(yardstick.knowledge(learned, words) >= KNOWN) > 0.8
    random = yardstick.knowledge(random_vectors(0), words)
    assert abs(random.mean()) < 0.02 and random.max() < KNOWN
    assert not yardstick.knowledge(lambda x: np.ones((len(x), 3)), words).any()
    assert not yardstick.knowledge(learned, ["n|unheard"]).any()


def test_on_text_acquisition_needs_no_lists_and_frequent_words_come_first(text, quick_run):
    probes = [{"kind": "acquisition", "every": 150}]
    results = quick_run(text(replicates=1, learners={"ppmi": {}}, probes=probes))
    rows = results.measures.query("measure == 'acquired_at' and group_by == 'word'")
    times = rows["value"].to_numpy()  # the commonest word first
    assert "det|the" in set(rows["group"]) and np.median(times[:20]) < np.median(times[-20:])


def test_norms_credit_a_learner_only_with_what_frequency_does_not_explain(
    text, quick_run, tmp_path
):
    def measured(**options):
        probes = [{"kind": "norms", **options}]
        return quick_run(text(replicates=1, learners={"ppmi": {}}, probes=probes))

    def gain(ages):
        rows = [f"{word},{age}" for word, age in zip(words["token"], ages, strict=True)]
        (tmp_path / "own.csv").write_text("\n".join(["word,aoa", *rows, "unheard,20"]))
        found = measured(norms=str(tmp_path / "own.csv")).measures.query("group == 'all'")
        return found.set_index("measure")["value"]

    bundled = measured()
    words = bundled.arrays("norms")
    assert {"nouns", "verbs"} <= set(bundled.measures["group"]) and len(words["unmatched"]) > 400
    noise = np.random.default_rng(0).normal(0, 0.3, len(words["token"]))
    planted = gain(30 - 20 * words["knowledge"] + noise)
    assert planted["r2_gain_low"] > 0 and planted["items_unmatched"] == 1
    plain = gain(30 - 2 * np.log1p(words["times_heard"]) + noise)
    assert plain["r2_frequency"] > 0.8 and plain["r2_gain_low"] < 0 < plain["r2_gain_high"]
    (tmp_path / "own.csv").write_text("word,aoa\nhund,20")
    with pytest.raises(InputError, match="only 0 of the 1 items"):
        measured(norms=str(tmp_path / "own.csv"))


def test_exported_vectors_are_the_learners_own(text, quick_run, tmp_path):
    scenario = text(probes=[{"kind": "vectors", "min_count": 50}])
    results, path = quick_run(scenario), tmp_path / "vectors.txt"
    export_vectors(results, path, {})
    header, *rows = (line.split(" ") for line in path.read_text().splitlines())
    assert header == [str(len(rows)), "300"]
    (model := simulate(scenario)).advance()
    own = model.learners["ri"].memory.word_vectors([row[0] for row in rows])
    assert np.array_equal(np.array([row[1:] for row in rows], np.float32), own)
    with pytest.raises(InputError, match="exists"):
        export_vectors(results, path, {})
    with pytest.raises(InputError, match="Only replicate 1"):
        export_vectors(results, tmp_path / "other.txt", {"replicate": "2"})


def test_the_yardsticks_pmi_equals_the_dense_formula():
    counts = np.random.default_rng(0).poisson(1, (6, 9)).T.astype(float)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    pmi = np.log((counts / expected).clip(1))
    found = _positive_pmi(sparse.csr_array(counts.T).T.tocoo()).toarray()
    assert np.allclose(found, pmi / np.linalg.norm(pmi, axis=1, keepdims=True))
