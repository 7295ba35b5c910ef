"""A learner attends and sees in the lab as it does at home."""

from collections import Counter

import pytest

from firstwords.agents import Memory
from firstwords.simulation import simulate

HEADER = "phase,condition,words,keywords,foils,speaker\n"
TEST = "test,x,dax,crown,ball,"


class Seeing(Memory):
    """It names every thing by its own word. What it and its copies see goes into `log`."""

    log = []

    def learn(self, utterance):
        self.log.append(utterance.visual)

    def keyword_scores(self, utterance):
        return dict.fromkeys(utterance.words, 1.0) | {"other": 0.0}


@pytest.fixture
def seen_in_the_lab(lab):
    def visit(rows, attention=None, **keys):
        scenario = lab("looking", HEADER + "\n".join([*rows, TEST]), **keys)
        scenario["learners"]["infant"]["attention"] = attention
        simulation = simulate(scenario)
        simulation.give("infant", Seeing())
        Seeing.log.clear()
        simulation.advance()
        return Seeing.log[20:]

    return visit


def test_attention_picks_among_the_pictures(seen_in_the_lab):
    rows = ["familiarise,,dax,crown,molecule,"] * 20
    assert seen_in_the_lab(rows) == [{"crown": 1, "molecule": 1}] * 20
    assert seen_in_the_lab(rows, "follow") == [{"crown": 1}] * 20
    picked = Counter(map(tuple, seen_in_the_lab(rows, "random")))
    assert set(picked) == {("crown",), ("molecule",)}


def test_the_least_known_thing_is_judged_by_home_and_the_visit_so_far(seen_in_the_lab):
    # At home it named the ball five times. It names the crown whenever it looks at that.
    seen = seen_in_the_lab(["familiarise,,crown,crown,ball,"] * 30, "least-known")
    assert seen[:5] == [{"crown": 1}] * 5
    assert seen.count({"crown": 1}) == 6


def test_a_visit_leaves_the_learners_own_attention_as_it_was(lab):
    def turns(at):
        rows = HEADER + "familiarise,,ball,ball,cup,\n" * 9 + TEST
        scenario = lab("looking", rows, probe={"at": at}, visual={"distractors": 1})
        scenario["learners"]["infant"]["attention"] = "least-known"
        simulation = simulate(scenario)
        simulation.advance()
        return simulation.turns

    assert turns([0, 3, 9]).equals(turns([]))


def test_visual_noise_falls_on_all_that_has_been_in_view(seen_in_the_lab):
    (seen,) = seen_in_the_lab(["familiarise,,dax,crown,,"], visual={"noise": 0.5})
    assert set(seen) == {"ball", "cup", "dog", "shoe", "crown"}
    assert 1 < seen.pop("crown") < 1.5 and all(0 < value < 0.5 for value in seen.values())


def test_a_learner_that_sees_speakers_sees_those_of_the_lab(seen_in_the_lab):
    rows = ["familiarise,,dax,crown,,ann", "familiarise,,dax,crown,,"]
    seen = seen_in_the_lab(rows, visual={"code": "one-hot+speaker"})
    assert seen == [{"speaker: ann": 1, "crown": 1}, {"crown": 1}]
