from collections import Counter, defaultdict
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pytest

from firstwords.agents import Memory, Utterance, load_learner, save_learner
from firstwords.agents.checks import _answers, _trained
from firstwords.agents.memories import KINDS
from firstwords.agents.saving import FORMAT
from firstwords.encoders.basics.errors import InputError

STORED = Path(__file__).parents[1] / "stored" / "learners-format-1"


@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_learner_goes_on_as_if_never_saved(tmp_path, kind):
    memory = _trained(resolve_name(KINDS[kind])(seed=3), stop=40)  # in mid-transcript
    save_learner(memory, tmp_path / "learner")
    loaded = load_learner(tmp_path / "learner")
    assert np.array_equal(_answers(loaded), _answers(memory))
    assert np.array_equal(*(_answers(_trained(x, start=40)) for x in (loaded, memory)))


SINCE_FORMAT_2 = {"segmenter", "transitions", "puddle", "phocus"}
SAMPLES = [(kind, 1) for kind in KINDS if kind not in SINCE_FORMAT_2]
SAMPLES += [(kind, version) for kind in KINDS for version in range(2, FORMAT + 1)]


@pytest.mark.parametrize(("kind", "version"), SAMPLES)
def test_stored_learners_of_each_format_still_open_whole(kind, version):
    loaded = load_learner(STORED.with_name(f"learners-format-{version}") / f"{kind}.npz")
    fresh = _trained(type(loaded)(loaded.options, loaded.seed), stop=40)
    assert np.allclose(
        *(_answers(_trained(x, start=40)) for x in (loaded, fresh)), rtol=1e-2, atol=1e-4
    )


class Mine(Memory):
    def __init__(self, options=None, seed=0):
        super().__init__(options, seed)
        self.pairs = defaultdict(Counter)
        self.rng = np.random.default_rng(seed)

    def learn(self, utterance):
        self.pairs[1, "a"][7] += self.rng.random()


def test_a_users_memory_is_saved_but_its_class_must_be_given(tmp_path):
    memory = Mine()
    memory.learn(Utterance.from_words("a"))
    save_learner(memory, tmp_path / "mine.npz")
    with pytest.raises(InputError, match="Pass that class"):
        load_learner(tmp_path / "mine.npz")
    loaded = load_learner(tmp_path / "mine.npz", Mine)
    assert (loaded.pairs, loaded.rng.random()) == (memory.pairs, memory.rng.random())
    assert loaded.pairs["new"] == Counter()


def test_nothing_is_overwritten_half_saved_or_half_loaded(tmp_path):
    memory, path = Mine(), tmp_path / "mine.npz"
    save_learner(memory, path)
    with pytest.raises(InputError, match="exists"):
        save_learner(memory, path)
    memory.rule = lambda: None
    with pytest.raises(InputError, match="Mine.rule holds a function"):
        save_learner(memory, path, overwrite=True)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="not a whole saved learner"):
        load_learner(path, Mine)


def test_a_renamed_attribute_cannot_load_as_untrained(tmp_path, monkeypatch):
    save_learner(Mine(), tmp_path / "mine.npz")

    def as_edited(self, options, seed):
        Memory.__init__(self, options, seed)
        self.counts = {}

    monkeypatch.setattr(Mine, "__init__", as_edited)
    with pytest.raises(InputError, match="it lacks counts"):
        load_learner(tmp_path / "mine.npz", Mine)


def test_a_learner_saved_before_an_option_existed_learns_on_without_it():
    memory = load_learner(STORED.with_name("pairs-format-1") / "fazly.npz")  # it has heard a with A
    memory.learn(Utterance.from_words("a b", ["A", "B"]))
    total = 1 + 4 / 7 + 2 / 5 + 2
    assert memory.keyword_scores(Utterance.from_words("a"))["B"] == pytest.approx(1.4 / total)
