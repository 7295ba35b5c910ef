import pandas as pd
import pytest

from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.statistics import answers
from firstwords.simulation.statistics.contrast import findings
from firstwords.simulation.statistics.summary import (
    headlines,
    overall,
    with_intervals,
)


@pytest.mark.parametrize(
    ("quantity", "text"),
    [
        (Quantity("undeclared"), "0.425 [-0.591, 1.441]"),
        (Quantity("R²", high=1), "0.425 [-0.591, 1.000]"),
        (Quantity("share", 0, 1), "0.425 [0.000, 1.000]"),
    ],
)
def test_an_interval_is_clipped_to_the_declared_range_alone(quantity, text):
    rows = pd.DataFrame({"learner": "a", "replicate": [1, 2], "value": [0.345, 0.505]})
    assert with_intervals(rows, ["learner"], quantity)["text"].item() == text


def test_a_caveat_of_several_tests_is_given_once(study, rng):
    made = study(rng.uniform(0.4, 0.6, 5), rng.uniform(0.4, 0.6, 5))
    made.add(rng.uniform(0.4, 0.6, 5), "longer", points=[20])
    asked = [Hypothesis(name=x, compare={"schedule": [x, "longer"]}) for x in ("mixed", "blocked")]
    found = findings(made.results, asked)
    texts, once = answers.verdicts(found)
    assert not any("alike" in x for x in texts) and all("amounts" in x for x in texts)
    assert len(once) == 1 and "does not show" in once[0]
    texts, once = answers.verdicts(findings(made.results, asked[:1] * 2))
    assert "amounts" not in texts[0] and once[1].startswith("In every comparison, the conditions")
    (text,), once = answers.verdicts(found[:1])
    assert "does not show" in text and "different amounts" in text and not once
    found[0].notes.append("Near 0.5. Or so.")
    assert answers.notes(found)[-1] == "Near 0.5. Or so. This applies to: mixed."


def test_a_run_with_no_test_only_speakers_counts_as_trainable():
    rows = pd.DataFrame(
        [(1, "all", "all"), (1, "speaker_part", "test-only"), (2, "all", "all")],
        columns=["replicate", "group_by", "group"],
    )
    assert list(overall(rows, ["replicate"])["group"]) == ["test-only", "trainable"]


@pytest.mark.parametrize(("kind", "measure"), [("accuracy",) * 2, ("acquisition", "acquired")])
def test_the_headline_keeps_test_only_speakers_apart(speech, quick_run, kind, measure):
    scenario = speech(replicates=1, schedules={"s": {"utterances": 2}}, probes=[{"kind": kind}])
    scenario["corpus"]["split"] = {"test_speakers": "dan"}
    results = quick_run(scenario)
    (table,) = headlines(results).values()
    rows = results.measures.query("measure == @measure and group_by == 'speaker_part'")
    assert list(table["speakers"][:2]) == list(rows["group"]) == ["trainable", "test-only"]
    shown = table["accuracy" if kind == "accuracy" else "value"][:2].astype(float)
    assert list(shown) == pytest.approx(list(rows["value"]), abs=1e-3)
