import numpy as np
import pytest

from firstwords.simulation.statistics import answers, verdict
from firstwords.simulation.statistics.finding import Outcome

WOBBLE = np.array([-2, -1, 0, 0, 1, 2]) / 100  # its mean has a standard error of 0.00577


@pytest.mark.parametrize(
    ("gap", "margin", "outcome", "claim"),
    [
        (
            0.1,
            None,
            "higher",
            "Accuracy at the end was 10.0 points higher for mixed than for blocked.",
        ),
        (
            -0.1,
            0.05,
            "lower",
            "Accuracy at the end was 10.0 points lower for mixed than for blocked.",
        ),
        (
            0.02,
            0.05,
            "slight",
            "Accuracy at the end differed between mixed and blocked, but by less than 5 points.",
        ),
        (
            0,
            0.05,
            "alike",
            "Accuracy at the end was alike for mixed and blocked, to within 5 points.",
        ),
        (
            0,
            0.01,
            "open",
            "No difference between mixed and blocked is established in accuracy at the end.",
        ),
    ],
)
def test_each_outcome_has_its_sentence(study, gap, margin, outcome, claim):
    finding = study(0.5 + gap + WOBBLE, np.full(6, 0.5)).finding(margin=margin)
    assert (finding.outcome, verdict.answer(finding)) == (outcome, claim)


def test_a_verdict_is_one_sentence_with_its_evidence(study):
    assert study(0.6 + WOBBLE, np.full(6, 0.5)).row().verdict == (
        "Accuracy at the end was 10.0 points higher for mixed than for blocked (60.0% against "
        "50.0%; difference 10.0 points, 95% CI 8.5 to 11.5; p < 0.001 over 6 replicates)."
    )


@pytest.mark.parametrize("asked", [{}, {"margin": 0.03}])
def test_a_verdict_says_when_the_correction_changed_its_outcome(study, asked):
    made = study(0.516 + WOBBLE, np.full(6, 0.5))
    (alone,) = made.answers(asked)
    corrected, _ = made.answers(asked, asked)
    assert alone.outcome is not Outcome.OPEN and corrected.outcome is Outcome.OPEN
    assert "correction" not in verdict.verdict(alone)
    assert "adjusted p = 0.079" in verdict.verdict(corrected)
    assert "the correction for 2 tests changed the outcome, from p = 0.039" in verdict.verdict(
        corrected
    )


def test_the_table_counts_each_level_and_says_whether_the_result_holds_there(study, rng):
    gaps = rng.normal(0, 0.01, (10, 1, 24)) + np.repeat([0.3, 0.1, 0, 0], 6)
    labels = {"speakers": [name for name in "abcd" for _ in range(6)], "words": [*"uvwxyz"] * 4}
    table = verdict.holds_over(study(0.4 + gaps, 0.4 + 0 * gaps, **labels).finding())
    assert table[["over", "number", "differs from 0"]].to_numpy().tolist() == [
        ["replicates (verdict)", "10", "yes"],
        ["other items", "24", "yes"],
        ["other words", "6", "yes"],
        ["other speakers", "4", "not shown"],
    ]


def test_a_label_is_given_as_it_was_typed(study, rng):
    made = study().add(rng.random(3), "n=1").add(rng.random(3), "{n}=2")
    assert "between n=1 and {n}=2" in made.row(compare={"schedule": ["n=1", "{n}=2"]}).verdict


def test_an_opening_has_at_most_two_sentences(study):
    made = study(0.6 + WOBBLE, np.full(6, 0.5))
    claim = verdict.answer(made.finding())
    assert answers.opening(made.answers({}, {})) == [claim, claim]
    assert answers.opening(made.answers({"at": 99}, {}, {}, {})) == [
        claim,
        "Of 3 other comparisons, 2 found an effect and 1 could not be tested.",
    ]
    assert answers.opening(made.answers({"at": 99})) == ["The hypotheses could not be tested."]


def test_a_caution_that_every_finding_has_is_given_once(study, rng):
    made = study(rng.uniform(0.4, 0.6, 5), rng.uniform(0.4, 0.6, 5))
    made.add(rng.uniform(0.4, 0.6, 5), "longer", points=[20])
    asked = [{"compare": {"schedule": [name, "longer"]}} for name in ("mixed", "blocked")]
    own, shared = answers.shared_cautions(made.answers(*asked))
    assert [len(each) for each in own] == [1, 1]
    assert all("different amounts" in each[0] for each in own)
    assert "does not show that there is none" in shared[0]
