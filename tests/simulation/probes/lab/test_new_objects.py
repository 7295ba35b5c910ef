"""Objects that a learner has not seen, or has seen only some features of."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.agents import Memory
from firstwords.encoders.referents import Referents
from firstwords.simulation import InputError, simulate
from firstwords.simulation.probes.lab.new_objects import Course, looks_among
from firstwords.simulation.probes.lab.support import Experience, shares

KNOWN = ["ball", "cup", "dog", "shoe"]
HEADER = "phase,condition,words,keywords,foils\n"
FEATURES = """keyword,a,b,c,d,e,f
ball,1,0,0,0,0,0
cup,0,1,0,0,0,0
dog,0,0,1,0,0,0
shoe,0,0,0,1,0,0
gadget,0,0,0,0,1,0
twin,0,0,1,0,0,0
half dog,0,0,1,0,0,1
hardly dog,0,0,0.001,0,0,1
"""


def final(scenario, measure="looking", memory=None):
    simulation = simulate(scenario)
    if memory:
        simulation.give("infant", memory)
    simulation.advance()
    rows = simulation.measures.query("final and measure == @measure and group_by == 'condition'")
    return dict(zip(rows["group"], rows["value"], strict=True))


class Answering:
    """Its utterances are its own answers."""

    def keyword_scores(self, utterance):
        return dict(zip(KNOWN, utterance, strict=True))


@given(
    seed=st.integers(0, 1000),
    shown=st.sampled_from([["new", "ball"], ["new", "ball", "cup"], ["new", "other", "ball"]]),
    skew=st.sampled_from([1, 8]),
)
def test_over_every_shuffling_of_its_labels_a_learner_is_exactly_at_chance(seed, shown, skew):
    """Whatever it has learned and hears, and however skewed its scores."""
    rng = np.random.default_rng(seed)
    when_named = rng.random((4, 3, 4)) ** skew + np.eye(4)[:, None]
    heard = np.vstack([when_named[0, 0], rng.random((2, 4)) ** skew, np.zeros(4)])
    referents = Referents({thing: {thing: 1.0} for thing in [*KNOWN, "new", "other"]})

    def choose(support):
        return shares(support + 1e-12)

    looks = []
    for labels in map(list, permutations(range(4))):
        namings = dict(zip(KNOWN, when_named[..., labels], strict=True))
        named = dict.fromkeys(KNOWN, 1)
        experience = Experience(Answering(), referents, KNOWN, [], namings.get, named)
        support = np.pad(heard[:, labels], [(0, 0), (0, 2)])
        course = Course(support, support, np.ones(len(support)))
        looks.append(looks_among(shown, course, experience, choose))
    assert np.sum(looks, axis=2) == pytest.approx(1)
    assert np.mean(looks, axis=0)[:, 0] == pytest.approx(1 / len(shown))


class Unknowing(Memory):
    """Whatever it hears, it thinks most of the things that it has seen most."""

    def learn(self, utterance):
        pass

    def keyword_scores(self, utterance):
        return {thing: len(utterance.words) * 2.0**i for i, thing in enumerate(KNOWN)}


def test_a_learner_that_only_favours_some_objects_shows_no_exclusivity(lab):
    rows = [
        f"test,{word} {foil},look {word},gadget,{foil}"
        for word in ("dax", "ball")
        for foil in KNOWN
    ]
    looks = final(lab("looking", HEADER + "\n".join(rows)), memory=Unknowing())
    assert list(looks.values()) == pytest.approx([0.5] * 8)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "features.csv").write_text(FEATURES)
    return {"code": "table", "table": str(tmp_path / "features.csv")}


@pytest.mark.parametrize("learner", ["delta", "Sparse"])
def test_an_object_is_as_familiar_as_its_features(lab, table, learner):
    rows = [
        f"test,{target}/{foil},look dog,{target},{foil}"
        for target in ("dog", "twin", "half dog", "hardly dog", "gadget")
        for foil in ("cup", "widget")
    ]
    looks = final(lab("looking", HEADER + "\n".join(rows), learner, visual=table))
    assert looks["twin/widget"] == pytest.approx(looks["dog/widget"]) and looks["dog/widget"] > 0.66
    assert looks["twin/cup"] == pytest.approx(looks["dog/cup"])
    for foil in ("cup", "widget"):
        known, new = looks[f"dog/{foil}"], looks[f"gadget/{foil}"]
        assert looks[f"hardly dog/{foil}"] == pytest.approx(new, abs=1e-3)
    assert looks["half dog/widget"] == pytest.approx((known + new) / 2)


def test_a_twin_is_as_little_surprising_as_the_object_itself(lab, table):
    rows = [f"test,{thing},dog,{thing}," for thing in ("dog", "twin", "half dog", "gadget")]
    surprise = final(lab("switch", HEADER + "\n".join(rows), "Sparse", visual=table), "surprise")
    partly = 0.5 / (0.5 + 0.5**0.5)
    assert surprise == pytest.approx({"dog": 0, "twin": 0, "half dog": partly, "gadget": 1})


def test_an_unlisted_object_is_new_though_a_feature_has_its_name(lab, table):
    rows = "test,as a feature,look dax,a,dog\ntest,as none,look dax,widget,dog"
    looks = final(lab("looking", HEADER + rows, "delta", visual=table))
    assert looks["as a feature"] == looks["as none"] > 0.9


def test_names_still_count_when_every_familiar_thing_is_shown(lab):
    rows = "test,named,look ball,ball,cup|dog|shoe|gadget\n"
    rows += "test,new word,look dax,gadget,ball|cup|dog|shoe"
    looks = final(lab("looking", HEADER + rows, "Sparse"))
    # A name gives its thing 10 of 25, which is a fifth of the way from guessing to certainty.
    assert looks == pytest.approx({"named": (1 - 0.16) * 0.4, "new word": 0.2 + 0.8 / 5})


def test_a_familiar_object_that_was_never_named_excludes_nothing(lab):
    rows = "familiarise,,look,,crown\ntest,new word,look dax,gadget,crown"
    assert final(lab("looking", HEADER + rows, "Sparse")) == {"new word": 0.5}


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("test,x,ball,balll,cup", "line 2: 'balll'. Did you mean 'ball'"),
        ("test,x,ball,ball,cpu", "line 2: 'cpu'. Did you mean 'cup'"),
        ("test,x,ball,ball,cup.JPG", "line 2: 'cup.JPG'. Did you mean 'cup'"),
        ("test,x,ball,ball1,cup", "line 2: 'ball1'. Did you mean 'ball'"),
        ("test,x,ball,ball,cup and dog", "line 2: 'cup and dog'. Did you mean 'cup.dog'"),
        ("test,x,ball,ball,shoes", "line 2: 'shoes'. Did you mean 'shoe'"),
        ("familiarise,,dog,dgo,\ntest,x,ball,ball,cup", "line 2: 'dgo'. Did you mean 'dog'"),
        ("familiarise,,lif,crown,\ntest,x,lif,crwon,cup", "line 3: 'crwon'. Did you mean 'crown'"),
        (
            "familiarise,,lif,crown,\nfamiliarise,,lif,crowm,\ntest,x,lif,crown,cup",
            "line 3: 'crowm'. Did you mean 'crown'",
        ),
    ],
)
def test_a_new_object_that_is_spelt_nearly_as_a_known_one_is_asked_about(lab, rows, fault):
    with pytest.raises(InputError, match=f"`new_objects`.\n  {fault}.$"):
        simulate(lab("looking", HEADER + rows))


def test_objects_may_be_numbered_or_a_minimal_pair_or_new_on_purpose(lab):
    taught = "familiarise,,bin,bin|toy 1|objA,\nfamiliarise,,din,din,\n"
    tests = "test,pair,bin,bin,din\ntest,numbered,dax,toy 2,objB\ntest,meant,dax,cap,cup"
    scenario = lab("looking", HEADER + taught + tests, probe={"new_objects": "Cap"})
    assert list(final(scenario)) == ["pair", "numbered", "meant"]
