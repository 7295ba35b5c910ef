"""Wherever a user's memory keeps what it learns, it loads whole or is not saved."""

import json
import random
import re
from collections import Counter, deque
from types import SimpleNamespace

import numpy as np
import pytest

from firstwords.agents import Memory, Utterance, check_memory, load_learner, save_learner
from firstwords.agents.memories.tally import Tally
from firstwords.encoders.basics.errors import InputError

BALL = Utterance.from_words("look ball", ["ball"])


class Votes(Memory):
    """Counts pairs of a word and a keyword, in whatever `table` gives."""

    def __init__(self, options=None, seed=0):
        super().__init__(options, seed)
        self.build()

    def build(self):
        self._net = Counter()

    def table(self):
        return self._net

    def learn(self, utterance):
        self.table().update((word, name) for word in utterance.words for name in utterance.visual)

    def keyword_scores(self, utterance):
        scores = Counter()
        for (word, name), count in self.table().items():
            scores[name] += count * (word in utterance.words)
        return scores


class InSlot(Votes):
    __slots__ = ("_net",)


class UnderTwoNames(Votes):
    def build(self):
        self.counts = self._net = Counter()

    def keyword_scores(self, utterance):
        assert self.counts is self._net
        return super().keyword_scores(utterance)


class SetLater(Votes):
    saved_state = ("last",)

    def learn(self, utterance):
        super().learn(utterance)
        self.last = utterance.words


class WithHelpers(Votes):
    def build(self):
        super().build()
        self._letters = re.compile("[a-z]+")
        self._double = lambda count: 2 * count
        self._look_up = self.table


class Nested(Votes):
    def build(self):
        self._net = SimpleNamespace(counts=Counter())

    def table(self):
        return self._net.counts


class Forgets(Nested):
    caches = ("_net",)


class ThroughProperty(Forgets):
    saved_state = ("counts",)

    @property
    def counts(self):
        return self._net.counts

    @counts.setter
    def counts(self, counts):
        self._net.counts = counts


class WithoutSetter(Forgets):
    saved_state = ("counts",)
    counts = property(Nested.table)


class InClosure(Votes):
    def build(self):
        counts = Counter()
        self._get = lambda: counts

    def table(self):
        return self._get()


class ClosedOverSaved(InClosure):
    def build(self):
        super().build()
        self.counts = self._get()


class WithView(Votes):
    def build(self):
        super().build()
        self.weights = np.zeros((2, 2))
        self._first = self.weights[0]


class OursExtended(Tally):
    def __init__(self, options=None, seed=0):
        super().__init__(options, seed)
        self._turns = 0

    def learn(self, utterance):
        self._turns += 1
        super().learn(utterance)

    def keyword_scores(self, utterance):
        return {name: self._turns * x for name, x in super().keyword_scores(utterance).items()}


def taught(kind):
    memory = kind()
    memory.learn(BALL)
    return memory


@pytest.mark.parametrize(
    "kind", [Votes, InSlot, UnderTwoNames, SetLater, WithHelpers, ThroughProperty, OursExtended]
)
def test_what_can_be_saved_loads_whole(tmp_path, kind):
    check_memory(kind)
    memory = taught(kind)
    save_learner(memory, tmp_path / "m.npz")
    loaded = load_learner(tmp_path / "m.npz", kind)
    assert loaded.keyword_scores(BALL) == memory.keyword_scores(BALL) != {}


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        (Nested, "Nested._net holds a SimpleNamespace"),
        (InClosure, "InClosure._get holds a function"),
        (ClosedOverSaved, "_get holds a function"),
        (Forgets, r"differently without its caches \(_net\)"),
        (WithoutSetter, "could not be loaded .*no setter"),
        (WithView, "weights and _first are views of one array"),
    ],
)
def test_what_would_not_load_whole_is_not_saved(tmp_path, kind, cause):
    with pytest.raises(InputError, match=cause):
        save_learner(taught(kind), tmp_path / "m.npz")
    assert not list(tmp_path.iterdir())


def test_a_closure_over_a_saved_attribute_is_refused_before_any_learning(tmp_path):
    with pytest.raises(InputError, match="_get holds a function"):
        save_learner(ClosedOverSaved(), tmp_path / "m.npz")


def test_check_memory_tries_saving():
    with pytest.raises(AssertionError, match="a saved memory loads whole"):
        check_memory(Forgets)
    with pytest.warns(UserWarning, match="Nested._net .* cannot be saved"):
        check_memory(Nested)


def sharing_classes():
    outer = Counter()

    class InClass(Votes):
        counts = Counter()

        def table(self):
            return self.counts

    class InOuterVariable(Votes):
        def table(self):
            return outer

    class InDefault(Votes):
        def table(self, default=Counter()):  # noqa: B006
            return default

    return {"counts": InClass, "outer": InOuterVariable, "default": InDefault}


@pytest.mark.parametrize("name", sharing_classes())
def test_state_that_all_of_a_class_share_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=f"it has changed {name}, which all its learners share"):
        save_learner(taught(sharing_classes()[name]), tmp_path / "m.npz")
    with pytest.raises(AssertionError, match="a new one knows what another learned"):
        check_memory(sharing_classes()[name])


def test_a_global_counts_only_if_a_method_uses_it(tmp_path, monkeypatch):
    monkeypatch.setitem(globals(), "words", [])  # Votes has `utterance.words`
    monkeypatch.setitem(globals(), "LOG", [])

    class Logging(Votes):
        def learn(self, utterance):
            globals()["words"].append("changed")
            super().learn(utterance)
            [LOG.append(word) for word in utterance.words]  # noqa: F821

    with pytest.raises(InputError, match="it has changed LOG, which"):
        save_learner(taught(Logging), tmp_path / "m.npz")


def test_generators_queues_and_narrow_floats_go_on_as_they_were(tmp_path):
    memory = Votes()
    memory._drawn = [
        random.Random(1),
        np.random.RandomState(2),
        np.random.Generator(np.random.Philox(3)),
    ]
    memory._recent = deque([np.float32(0.1)], maxlen=2)
    for generator in memory._drawn:
        generator.random()
    save_learner(memory, tmp_path / "m.npz")
    loaded = load_learner(tmp_path / "m.npz", Votes)
    assert [x.random() for x in loaded._drawn] == [x.random() for x in memory._drawn]
    assert repr(loaded._recent) == repr(memory._recent)


def test_a_torch_module_that_has_learned_is_refused(tmp_path):
    torch = pytest.importorskip("torch")

    class Network(Votes):
        def build(self):
            self._net = torch.nn.Linear(1, 1)

        def learn(self, utterance):
            self._net.weight.data += 1

    with pytest.raises(InputError, match="Network._net holds a Linear"):
        save_learner(taught(Network), tmp_path / "m.npz")


def in_format_1(path, kind, state):
    header = {"format": 1, "kind": f"mine:{kind.__name__}", "options": {}, "seed": 0}
    text = json.dumps(header | {"state": state}).encode()
    np.savez(path, header=np.frombuffer(text, np.uint8))
    return path


def test_a_file_of_format_1_opens_unless_it_left_learning_out(tmp_path):
    class Cached(Votes):
        def build(self):
            self.counts = Counter()
            self._last = None

        def table(self):
            self._last = SimpleNamespace()
            return self.counts

    counts = {"counts": {"Counter": ["dict", [[{"tuple": ["ball", "ball"]}, 3]]]}}
    Cached.__qualname__ = "Cached"
    loaded = load_learner(in_format_1(tmp_path / "a.npz", Cached, counts), Cached)
    assert loaded.keyword_scores(BALL) == {"ball": 3}
    with pytest.raises(InputError, match="not a whole Votes"):
        load_learner(in_format_1(tmp_path / "b.npz", Votes, {}), Votes)


def test_a_cache_that_holds_learning_only_after_many_utterances_is_refused(tmp_path):
    class Consolidating(Memory):
        caches = ("_long_term",)
        heard = 0
        _long_term = 0.0

        def learn(self, utterance):
            self.heard += 1
            self._long_term += self.heard % 100 == 0

        def keyword_scores(self, utterance):
            return {"ball": self._long_term}

    memory = Consolidating()
    for _ in range(120):
        memory.learn(Utterance.from_words("ball", ["ball"]))
    with pytest.raises(InputError, match="answers differently without its caches"):
        save_learner(memory, tmp_path / "it.npz")


def test_an_option_that_is_infinite_by_default_loads(tmp_path):
    class Unbounded(Memory):
        class Options(Memory.Options):
            capacity: float = float("inf")

        def learn(self, utterance):
            pass

    save_learner(Unbounded(), tmp_path / "it.npz")
    assert load_learner(tmp_path / "it.npz", Unbounded).options.capacity == float("inf")
