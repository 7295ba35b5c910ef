import pytest

from firstwords.agents.memory import Memory
from firstwords.simulation import simulate

TRIALS = {"kind": "trials", "words": 8, "per_trial": 1, "repetitions": 3}


def scenario(corpus=TRIALS, probe=None, **schedule):
    return {
        "replicates": 2,
        "corpus": corpus,
        "learners": {"tally": {}},
        "schedules": {"s": schedule},
        "probes": [{"kind": "vocabulary"} | (probe or {})],
    }


def course(simulation, measure="words_known"):
    simulation.advance()
    return simulation.measures.query(f"measure == '{measure}' and group == 'all'")["value"].tolist()


def test_a_word_that_was_named_alone_is_known_from_then_on():
    simulation = simulate(scenario(probe={"every": 1}))
    shown = simulation.stream.scenes
    assert course(simulation) == [len(set(shown[: i + 1])) for i in range(24)]


def test_a_word_that_is_the_answer_to_everything_is_not_known():
    class Stubborn(Memory):
        def learn(self, utterance):
            pass

        def keyword_scores(self, utterance):
            return {"object1": 2.0, "object2": 1.0}

    simulation = simulate(scenario(probe={"at": 24}))
    simulation.give("tally", Stubborn())
    assert course(simulation) == [0]


@pytest.mark.parametrize(
    "corpus",
    [{"kind": "synthetic-scenes"}, {"kind": "synthetic-text", "tokens": 3000, "meanings": "n"}],
)
def test_a_count_does_not_depend_on_how_much_is_still_to_come(corpus):
    short, long = (
        simulate(
            scenario(
                corpus, {"every": 50, "criterion": 0.3}, order="corpus", utterances=n, take="first"
            )
        )
        for n in (100, 300)
    )
    assert course(short) == course(long)[:2] and course(long)[-1] > 0
    assert len({*course(short, "words_tested"), *course(long, "words_tested")}) == 1


def test_its_interval_over_words_is_in_words(quick_run):
    asked = [{"measure": "words_known", "compare": {"schedule": ["all", "s"]}}]
    study = scenario(keywords=["object1", "object2", "object3", "object4"])
    study["schedules"]["all"] = {}
    row = quick_run(study | {"hypotheses": asked}).hypotheses.iloc[0]
    # Four of the eight words differ, so the gap is 8 x (0.5 ± t x 0.189).
    assert (row.estimate, row["items"]) == pytest.approx((4, 8))
    assert row.item_ci_high == pytest.approx(4 + 8 * 2.3646 * (0.25 / 7) ** 0.5, rel=1e-4)
