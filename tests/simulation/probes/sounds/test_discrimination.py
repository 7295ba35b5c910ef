"""ABX across speakers."""

from itertools import product

import librosa
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import firstwords as fw
from firstwords.simulation.probes.sounds.abx import Meeting, abx_scores

MIXED = {"mixed": fw.Schedule()}


def distance(one, other):
    """Symmetric warping: a diagonal step counts twice, as does the first cell."""
    costs = cdist(one, other, "cosine")
    totals = librosa.sequence.dtw(C=costs, weights_mul=np.array([2.0, 1, 1]), backtrack=False)
    return (totals[-1, -1] + costs[0, 0]) / (len(one) + len(other))


@pytest.mark.parametrize("seed", range(3))
def test_the_scores_are_those_of_a_loop_over_triples(seed):
    rng = np.random.default_rng(seed)
    tokens = [rng.normal(size=(rng.integers(1, 7), 4)) for _ in range(12)]
    labels = np.arange(12) % 3
    speakers = np.arange(6), np.arange(6, 12)
    scores = abx_scores(tokens, labels, [Meeting(*speakers)])
    for x, label in product(range(12), range(3)):
        theirs = speakers[x < 6]
        far = {y: distance(tokens[x], tokens[y]) for y in theirs}
        pairs = product(theirs[labels[theirs] == labels[x]], theirs[labels[theirs] == label])
        expected = np.nan if label == labels[x] else np.mean([far[a] < far[b] for a, b in pairs])
        assert scores[x, label] == pytest.approx(expected, nan_ok=True)


class Deaf(fw.Memory):
    hears_frames = True

    def learn(self, utterance):
        pass

    def sound_vectors(self, utterance):
        return np.ones(3)


@pytest.fixture
def study(tmp_path, tone):
    def scenario(speakers=("ann", "bob"), learners=None, **probe):
        rows = ["file,keywords,speaker,split"]
        for i, (part, speaker, word, _) in enumerate(
            product(["train", "test"], speakers, "ab", "12")
        ):
            tone(tmp_path / f"{i}.wav", 7 * i + 4 * (word == "a"), seconds=0.3)
            rows.append(f"{i}.wav,{word},{speaker},{part}")
        (tmp_path / "m.csv").write_text("\n".join(rows))
        return fw.Scenario(
            corpus=tmp_path / "m.csv",
            encoder={"codebooks": [8]},
            learners=learners or {"nmf": fw.NMF(columns=4)},
            probes=[fw.Discrimination(at=[0], **probe)],
            schedules=MIXED,
            replicates=1,
        )

    return scenario


def overall(scenario):
    measures = scenario.run(jobs=1).measures.query("group == 'all'")
    return measures.set_index(["learner", "measure", "final"])["value"]


def test_it_looks_at_the_learner_and_the_baseline_does_not(study):
    scores = overall(study(learners={"nmf": fw.NMF(columns=4), "deaf": Deaf()}))
    assert scores["nmf", "abx", False] == 0.5 and scores["nmf", "abx", True] > 0.9
    assert scores["deaf", "abx", True] == 0.5
    assert set(scores[:, "mfcc_baseline"]) == {1}


def test_the_memory_can_be_asked_in_place_of_the_codes(study):
    scores = overall(study(learners={"kalman": fw.Kalman()}, level="memory"))
    assert scores["kalman", "abx", False] == 0.5 and scores["kalman", "abx", True] > 0.9


def test_a_tier_of_phones_gives_the_stretches():
    corpus = fw.SyntheticSpeech(speakers=2, keywords=["ball", "car"], train=2, test=2)
    probe = fw.Discrimination(tier="phones", labels=["ɔː", "k"])
    scenario = fw.Scenario(
        corpus=corpus, learners={"delta": fw.Delta()}, probes=[probe], schedules=MIXED, replicates=1
    )
    measures = scenario.run(jobs=1).measures.query("measure == 'abx' and group_by == 'label'")
    assert set(measures["group"]) == {"ɔː", "k"} and (measures["value"] > 0.9).all()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"speakers": ["ann"]}, r"have one \('ann'\). Name the speakers"),
        ({"labels": ["a"]}, "needs a speaker with two labels"),
        ({"labels": ["a", "bb"]}, "no stretch has the label 'bb'"),
        ({"tier": "phones"}, "has no TextGrid of the same name"),
        ({"within": ["speaker"]}, "no value of speaker has two speakers"),
    ],
)
def test_a_set_that_abx_cannot_use_is_refused(study, keys, message):
    with pytest.raises(fw.InputError, match=message):
        study(**keys).simulate()
