import pandas as pd
import pytest

from firstwords.simulation.results.quantity import Quantity
from firstwords.simulation.summaries.headlines import headlines
from firstwords.simulation.summaries.measures import Measures, with_intervals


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


def test_a_run_with_no_test_only_speakers_counts_as_trainable():
    rows = pd.DataFrame(
        [(1, "all", "all"), (1, "speaker_part", "test-only"), (2, "all", "all")],
        columns=["replicate", "group_by", "group"],
    )
    rows = rows.assign(learner="a", probe="p", measure="m", final=True, checkpoint=9, unit="tokens")
    measures = Measures(rows, ["learner"], {}, replicates=2)
    assert list(measures.overall_rows("p", "m")["group"]) == ["test-only", "trainable"]


@pytest.mark.parametrize(("kind", "measure"), [("accuracy",) * 2, ("acquisition", "acquired")])
def test_the_headline_keeps_test_only_speakers_apart(speech, quick_run, kind, measure):
    scenario = speech(replicates=1, schedules={"s": {"utterances": 2}}, probes=[{"kind": kind}])
    scenario["corpus"]["split"] = {"test_speakers": "dan"}
    results = quick_run(scenario)
    ((_, table),) = headlines(results)
    rows = results.measures.query("measure == @measure and group_by == 'speaker_part'")
    assert list(table["speakers"][:2]) == list(rows["group"]) == ["trainable", "test-only"]
    shown = table["accuracy" if kind == "accuracy" else "value"][:2].astype(float)
    assert list(shown) == pytest.approx(list(rows["value"]), abs=1e-3)
