"""The probes on learners: planted structure, noise, and agreement with snapshots."""

from collections import defaultdict

import numpy as np
import pytest

from firstwords.agents import Memory
from firstwords.simulation import InputError, load_scenario, simulate
from firstwords.simulation.methods.remarks import remarks
from firstwords.simulation.running.plan import make_plan

KEYWORDS = ["ball", "cup", "dog", "shoe"]


def equation_2(p, q):
    p, q = p / p.sum(), q / q.sum()
    return np.sum(p * np.log(p / q) + q * np.log(q / p))


def overall(results, measure, group="all"):
    rows = results.measures
    return rows["value"][rows["final"] & (rows["measure"] == measure) & (rows["group"] == group)]


@pytest.mark.parametrize(("forgetting", "points"), [(0, 500), (0.1, 500), (0.1, 7)])
def test_sparse_drift_and_distances_equal_those_of_snapshots(speech, forgetting, points):
    learners = {"nmf": {"columns": 8, "prior_rows": 2000, "forgetting": forgetting}}
    probes = [{"kind": "drift", "map_points": points}, {"kind": "clusters", "every": 3}]
    simulation = simulate(
        speech(learners=learners, probes=probes, schedules={"s": {"utterances": 30}})
    )
    memory = simulation.learners["nmf"].memory
    heard = np.unique(np.concatenate([x.features for x in simulation.caregiver.script]))
    features = np.concatenate([heard, -1 - np.arange(2000 - len(heard))])
    snapshots = [memory.acoustic_rows(features)]
    while simulation.running:
        simulation.advance(1)
        snapshots.append(memory.acoustic_rows(features))

    drift, clusters = (probe.arrays() for probe in simulation.watches["nmf"].probes.values())
    assert len(drift["times"]) == (31 if points == 500 else 7)
    for column, found in zip(drift["columns"], drift["maps"], strict=True):
        expected = [
            [equation_2(snapshots[a][:, column], snapshots[b][:, column]) for b in drift["times"]]
            for a in drift["times"]
        ]
        assert np.allclose(found, expected, rtol=1e-5, atol=1e-9)
    steps = [
        [equation_2(a[:, j], b[:, j]) for j in range(8)]
        for a, b in zip(snapshots, snapshots[1:], strict=False)
    ]
    assert np.allclose(drift["steps"], steps, rtol=1e-5, atol=1e-9)
    assert np.allclose(
        clusters["distances"],
        [[equation_2(p, q) for q in snapshots[-1].T] for p in snapshots[-1].T],
    )


def test_untrained_columns_are_about_one_apart_and_have_no_structure(speech):
    probes = [{"kind": "clusters", "at": [0]}, {"kind": "concepts", "at": [0]}]
    learners = {"nmf": {"columns": 12, "prior_rows": 110_000}}
    simulation = simulate(speech(learners=learners, probes=probes))
    distances = simulation.watches["nmf"].probes["clusters"].arrays()["distances"]
    assert np.allclose(distances[~np.eye(12, dtype=bool)], 1, atol=0.03)
    found = simulation.measures.set_index("measure")["value"]
    assert found["best_silhouette"] < 0.02
    assert found["keyword_columns"] == found["clusters_match"] == 0


class Planted(Memory):
    """Columns 0 to 3 each take one keyword's word from its first hearing; the rest stay noise."""

    acoustic_size = 3000

    def __init__(self):
        super().__init__()
        self.counts = defaultdict(lambda: np.zeros(12))
        self.Wc = np.zeros((4, 12))

    def learn(self, utterance):
        k = KEYWORDS.index(*utterance.visual)
        self.Wc[k, k] = 1
        for feature, count in zip(utterance.features, utterance.counts, strict=True):
            self.counts[feature][k] += 1000 * (count == 2)  # only the word is said twice

    def acoustic_rows(self, features):
        return np.array(
            [np.random.default_rng(abs(x)).random(12) + self.counts[x] for x in features]
        )

    def concepts(self):
        return KEYWORDS, self.Wc

    def column_mass(self):
        return self.Wc.sum(axis=0)

    def activations(self, utterance, only=None):
        return self.column_mass()


def test_planted_keyword_columns_are_found_with_their_clusters_and_times(speech):
    stages = [{"keywords": KEYWORDS[:3], "utterances": 20}, {"keywords": "shoe", "utterances": 10}]
    probes = [{"kind": "concepts", "every": 5}, {"kind": "clusters"}]
    simulation = simulate(speech(schedules={"s": {"stages": stages}}, probes=probes))
    simulation.give("nmf", Planted())
    simulation.advance()
    found = simulation.measures.query("final").set_index(["measure", "group"])["value"]
    assert [found[x, "all"] for x in ("keyword_columns", "one_to_one", "clusters_match")] == [
        4,
        1,
        1,
    ]
    assert found["silhouette", "all"] > 0.5
    assert (found["emerged_at", "shoe"], found["presentations_to_emerge", "shoe"]) == (25, 5)


def test_planted_words_get_columns_and_shuffled_labels_get_nothing(speech, quick_run):
    kinds = ("concepts", "keyword-columns", "regression", "acquisition")
    scenario = speech(
        replicates=4,
        probes=[*({"kind": x} for x in kinds), {"kind": "drift", "onsets_of": "blocked"}],
    )
    planted = quick_run(scenario)
    assert overall(planted, "keyword_column_accuracy").mean() > 0.9
    assert overall(planted, "r2_cv", "keyword columns").mean() > 0.5
    assert overall(planted, "acquired").mean() > 0.9
    assert overall(planted, "own_step").mean() > 3 * overall(planted, "other_step").mean()
    onsets = overall(planted, "onset_step").groupby(planted.measures["schedule"]).mean()
    assert onsets["blocked"] > onsets["mixed"]

    scenario["corpus"]["shuffle_keywords"] = True
    shuffled = quick_run(scenario)
    assert overall(shuffled, "keyword_column_accuracy").mean() < 0.45
    assert (
        overall(shuffled, "r2_own_keyword").mean() < 0.3 < overall(planted, "r2_own_keyword").mean()
    )
    assert np.isinf(overall(shuffled, "acquired_at")).all()


def test_heard_speakers_and_new_talkers_are_told_apart(speech, quick_run):
    results = quick_run(speech(replicates=1, schedules={"s": {"speakers": "ann"}}))
    items = (
        results.responses()
        .query("checkpoint == 32")
        .drop_duplicates("speaker")
        .set_index("speaker")
    )
    assert items["familiarity"].to_dict() == {
        "ann": "heard",
        "bob": "unheard",
        "cat": "unheard",
        "dan": "unheard",
    }
    assert list(items["talker"]) == [
        "same talker",
        "new, other sex",
        "new, same sex",
        "new, other sex",
    ]


def test_several_keywords_get_as_many_guesses_and_skew_moves_the_baseline(tmp_path, quick_run):
    rows = ["a b,x|y,train", "a,x,train", "c,z,train", "a,x,train", "b,y,train", "d,w,train"]
    (tmp_path / "t.csv").write_text(
        "\n".join(["words,keywords,split", *rows, "a c,x|z,test", "e,,test"])
    )
    scenario = {"replicates": 1, "corpus": {"path": tmp_path / "t.csv"}, "learners": {"kalman": {}}}
    results = quick_run(scenario | {"schedules": {"s": {}}, "probes": [{"kind": "accuracy"}]})
    assert [overall(results, x).item() for x in ("accuracy", "chance", "frequency_baseline")] == [
        1,
        0.5,
        0.5,
    ]
    assert np.array_equal(results.arrays("accuracy")["confusion"], np.diag([0, 1, 0, 1]))
    assert any("1 held-out utterances have no keyword" in note for note in remarks(results.record))


def test_words_that_the_corpus_lacks_are_reported_and_score_chance(text, quick_run, tmp_path):
    words = ["dog,pet", "cat,pet", "axolotl,pet", "cup,thing", "plate,thing"]
    (tmp_path / "l.csv").write_text("\n".join(["lemma,category", *words]))
    results = quick_run(
        text(probes=[{"kind": "categories", "lists": {"mine": tmp_path / "l.csv"}}])
    )
    assert any("1 of the 5 mine" in note and "axolotl" in note for note in remarks(results.record))
    assert set(overall(results, "words_heard")) == {0.8}
    chance = np.mean([(1 / a + 2 / b) / 2 for a in range(1, 4) for b in range(a + 1, 5)])
    assert np.allclose(
        results.responses("categories", "ap").query("item == 'axolotl'")["value"], chance
    )


def test_dev_and_test_words_are_two_halves(text, quick_run):
    results = quick_run(
        text(
            replicates=1,
            probes=[{"kind": "categories", "name": x, "split": x} for x in ("dev", "test")],
        )
    )
    dev, test = (set(results.responses(x, "ap").dropna()["item"]) for x in ("dev", "test"))
    assert not dev & test and len(dev) == len(test) == 61


def test_neighbours_and_drift_follow_planted_contexts(tmp_path, quick_run):
    (tmp_path / "t.txt").write_text(
        "the dog runs\nthe cat runs\na cup breaks\n" * 20 + "a dog breaks\n" * 60
    )
    probes = [
        {"kind": kind, "words": ["dog", "cat"], "at": [30, 60]}
        for kind in ("neighbours", "word-drift")
    ]
    scenario = {
        "replicates": 1,
        "corpus": {"path": tmp_path / "t.txt"},
        "schedules": {"s": {"order": "corpus"}},
    }
    results = quick_run(scenario | {"learners": {"ri": {"within": "utterance"}}, "probes": probes})
    assert list(results.arrays("neighbours")["neighbours"][:, 0, 0]) == ["cat", "cat", "cup"]
    dog, cat = results.arrays("word-drift")["maps"]
    assert np.allclose(cat, 0, atol=1e-6)
    assert dog[1, 2] == pytest.approx(1 - 1 / 10**0.5, abs=0.05)
    with pytest.raises(InputError, match="refits its axes"):
        make_plan(
            load_scenario(scenario | {"learners": {"svd": {"stop": "none"}}, "probes": probes})
        )


def test_a_keyword_never_shown_gets_no_column_from_shared_features(speech, quick_run, tmp_path):
    (tmp_path / "f.csv").write_text("keyword,a,b,c\nball,1,1,0\ncup,1,0,0\ndog,0,1,1\nshoe,0,1,0")
    visual, schedules = (
        {"code": "table", "table": tmp_path / "f.csv"},
        {"s": {"keywords": ["ball", "dog"]}},
    )
    results = quick_run(
        speech(
            visual=visual, schedules=schedules, probes=[{"kind": "concepts"}, {"kind": "accuracy"}]
        )
    )
    assert set(results.measures.query("measure == 'top_share'")["group"]) == {"all", "ball", "dog"}
    assert any("test 2 keywords that they never have" in x for x in remarks(results.record))


def test_one_column_for_all_keywords_never_emerges(speech, quick_run):
    results = quick_run(speech(learners={"nmf": {"columns": 1}}, probes=[{"kind": "concepts"}]))
    assert np.isinf(overall(results, "emerged_at")).all()
