"""Classes that are written in a notebook, and given as objects."""

import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import firstwords as fw
from firstwords.encoders.basics import processes

QUIETLY = {"jobs": 1, "progress": False, "report": False}

NOTEBOOK = """
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import firstwords as fw

POWER = 1
IGNORED = {"here", "there", "now"}
THINGS = ["ball", "cup", "dog"]

@cache
def strength(count):
    return count

def vote(count):
    return strength(count) ** POWER * len(IGNORED)

class Counting(fw.Memory):
    def __init__(self, weight=1.0):
        self.weight = weight
        self.counts = defaultdict(Counter)

    def learn(self, utterance):
        for thing in utterance.visual:
            self.counts[thing].update(utterance.features.tolist())

    def keyword_scores(self, utterance):
        heard = utterance.features.tolist()
        return {
            thing: self.weight * sum(vote(counts[each]) for each in heard)
            for thing, counts in self.counts.items()
        }

class Loudest(fw.Probe):
    needs = (fw.KeywordScores,)

    def __init__(self, scale=1, **options):
        super().__init__(**options)
        self.scale = scale

    def look(self, memory, moment):
        (question,) = self.situation.utterances(self.situation.rows("test")[:1])
        yield fw.Measure("loudest", self.scale * max(memory.keyword_scores(question).values()))

class Favourite(fw.Policy):
    class Options(fw.Settings):
        thing: str = "ball"

    def show(self, planned):
        return self.options.thing

class Listed(fw.Reader):
    def __init__(self, sentences):
        self.sentences = sentences

    def read(self):
        import pandas as pd
        said = [sentence.split() for sentence in self.sentences]
        table = pd.DataFrame({"id": [f"u{n}" for n in range(len(said))], "speaker": "ann"})
        return fw.Corpus("my list", "units", table, [(s[0],) for s in said], fw.Symbols.of(said))

class Singles(fw.Encoder):
    def encode(self, corpus, training, snr=None):
        return fw.Encoding(corpus.symbols, fitted=Counting())

scenario = fw.Scenario(
    corpus=Listed([f"{thing} private {n} words" for thing in THINGS for n in range(10)]),
    encoder=Singles(),
    learners={"mine": Counting(weight=2)},
    schedules={"s": fw.Schedule(utterances=10, repeat=True, caregiver=Favourite(thing="cup"))},
    probes=[fw.Accuracy(), Loudest(scale=3, every=5)],
    replicates=2,
)
"""


@pytest.fixture
def notebook():
    names = {"__name__": "__main__"}
    exec(NOTEBOOK, names)
    return names


def loudest(results):
    return results.measures.query("measure == 'loudest'")["value"].tolist()


def test_fresh_workers_and_a_cluster_give_what_one_process_gives(notebook, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    scenario = notebook["scenario"]
    notebook["POWER"] = 2
    here = scenario.run(**QUIETLY)
    assert len(loudest(here)) == 4 and set(here.turns()["said"]) == {"cup"}
    monkeypatch.setattr(processes, "can_fork", lambda: False)
    pd.testing.assert_frame_equal(scenario.run(jobs=2, progress=False).measures, here.measures)
    with distributed.LocalCluster(
        n_workers=1, host="127.0.0.1", dashboard_address=None, threads_per_worker=1
    ) as cluster:
        far = scenario.run(scheduler=cluster.scheduler_address, progress=False)
    pd.testing.assert_frame_equal(far.measures, here.measures)


@pytest.mark.parametrize(
    "edit",
    [
        "POWER = 2",
        "IGNORED.add('then')",
        "def strength(count): return 2 * count",
        "Counting.__init__.__defaults__ = (3.0,)",
        "Loudest.look = lambda self, memory, moment: [fw.Measure('loudest', 0)]",
        "scenario.corpus.sentences.append('dog 1 2')",
    ],
)
def test_an_edit_to_a_class_or_to_what_it_uses_is_never_resumed(notebook, edit, tmp_path):
    notebook["scenario"].run(tmp_path, **QUIETLY)
    exec(edit, notebook)
    with pytest.raises(fw.InputError, match="runs that this scenario would not give"):
        notebook["scenario"].run(tmp_path, **QUIETLY)


def test_a_notebook_that_is_run_again_has_the_same_digests(notebook):
    def described(scenario):
        return str(scenario.points[0].described())

    script = f"{NOTEBOOK}\nprint(scenario.points[0].described())"
    environment = os.environ | {"PYTHONHASHSEED": "5"}
    other = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    notebook["scenario"].run(**QUIETLY)
    assert other.strip() == described(notebook["scenario"].up_to_date())


def test_a_folder_opens_without_the_classes_and_holds_none_of_their_corpus(notebook, tmp_path):
    results = notebook["scenario"].run(tmp_path, **QUIETLY | {"report": True})
    assert loudest(fw.load_results(tmp_path)) == loudest(results)
    assert not [file for file in tmp_path.rglob("*.*") if b"private" in file.read_bytes()]
    with pytest.raises(fw.InputError, match="given objects in Python"):
        fw.load_scenario(tmp_path)


def test_the_parameters_of_a_plain_init_can_be_swept_and_varied(notebook):
    scenario = notebook["scenario"].changing(replicates=1)
    usual = np.array(loudest(scenario.run(**QUIETLY)))
    swept = scenario.changing(sweep={"learners.mine.weight": ["1", 4]}).run(**QUIETLY)
    assert loudest(swept) == [*usual / 2, *usual * 2]
    varied = scenario.changing(vary={"learners.mine.weight": {"uniform": [3, 5]}}).run(**QUIETLY)
    assert loudest(varied) == pytest.approx(usual / 2 * varied.runs["learners.mine.weight"].item())
    with pytest.raises(fw.InputError, match="Counting: wieght: .* Did you mean 'weight'"):
        notebook["Counting"](wieght=2)


def test_they_can_be_fitted_too(notebook, tmp_path):
    trials = pd.DataFrame(
        [("a", "x", "train", None), ("a b", "x|y", "train", None), ("a", "x", "test", 0.6)],
        columns=["words", "keywords", "split", "human"],
    )
    learner = {"kind": notebook["Counting"](), "free": {"weight": [0.5, 2]}}
    scenario = {"corpus": trials, "learners": {"mine": learner}, "folds": 0, "replicates": 1}
    fit = fw.fit(scenario | {"starts": 1}, tmp_path, **QUIETLY)
    assert "weight" in fit._repr_html_() and "mine fitted to data frame" in repr(fit)


def test_a_plain_class_is_checked_saved_and_loaded(notebook, tmp_path):
    kind = notebook["Counting"]
    fw.check_memory(kind, weight=2)
    memory = kind(np.array(3.0))
    heard = fw.Utterance.from_words("a ball", ["ball"])
    memory.learn(heard)
    fw.save_learner(memory, tmp_path / "m.npz")
    loaded = fw.load_learner(tmp_path / "m.npz", kind)
    assert loaded.keyword_scores(heard) == memory.keyword_scores(heard) == {"ball": 27}


class Documented(fw.Memory, fw.KeywordScores):
    class Options(fw.Settings):
        rate: float = 1

    def __init__(self, settings=None, seed=0):
        super().__init__(settings, seed)
        self.rate = self.options.rate

    def learn(self, utterance):
        pass


@dataclass(repr=False)
class Data(fw.Memory):
    rate: float = 1

    def learn(self, utterance):
        pass


class Passing(fw.Delta):
    def __init__(self, extra=1, **keywords):
        super().__init__(**keywords)
        self.rate = self.options.rate


class Seeded(Data):
    def __init__(self, rate, seed=0):
        self.rate = rate
        self.seed = seed


@pytest.mark.parametrize("kind", [Documented, Data, Passing, Seeded])
def test_any_style_of_init_gets_its_options_and_the_runs_seed(kind):
    given = kind(rate=0.5)
    assert repr(given) == f"{kind.__name__}(rate=0.5)" and given.is_as_made()
    made = kind.from_options(given.options, 7)
    assert (made.rate, made.seed) == (0.5, 7)


def test_a_probe_that_was_changed_by_hand_is_refused(notebook):
    probe = notebook["Loudest"]()
    probe.scale = 5
    with pytest.raises(fw.InputError, match="was changed after it was made"):
        notebook["scenario"].changing(probes=[probe])


def test_a_class_that_cannot_be_sent_says_so(notebook):
    exec("POWER = (n for n in range(3))\ndef vote(count): return count if POWER else 0", notebook)
    with pytest.raises(fw.InputError, match="cannot be sent.*jobs=1"):
        notebook["scenario"].run(jobs=2, progress=False)
