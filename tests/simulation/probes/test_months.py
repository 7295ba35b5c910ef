"""Probes that look at the child's ages."""

import numpy as np
import pandas as pd
import pytest

from firstwords.simulation import InputError, compare, load_scenario, simulate
from firstwords.simulation.report.view import View

# Five sessions of equal length, at 18, 22.5, 27, 31.5 and 36 months.
MONTHS = {"kind": "categories", "unit": "months"}


def looks(scenario):
    (probe,) = simulate(scenario).watches["ri"].probes.values()
    return {moment.checkpoint: moment.utterances for moment in probe.moments}, probe


def test_at_an_age_all_that_was_recorded_by_then_has_been_heard(text):
    found, probe = looks(text(probes=[MONTHS | {"every": 7.5, "at": ["2;03", 10, 50]}]))
    ages = probe.situation.corpus.table["age"]
    assert found == {age: (ages <= age).sum() for age in (10, 22.5, 27, 30, 36)}


def test_fractions_of_a_month_survive_in_tables_curves_and_hypotheses(text, quick_run):
    scenario = text(
        learners={x: {"kind": "ri", "dimensions": n} for x, n in (("a", 200), ("b", 20))},
        schedules={"corpus": {"order": "corpus", "ages": [0, 33]}},
        probes=[
            MONTHS | {"at": [22.5]},
            {"kind": "acquisition", "unit": "months", "every": 4.5, "criterion": 0.1},
            {"kind": "categories", "name": "tokens", "unit": "tokens", "at": [2000]},
        ],
        hypotheses=[
            {"measure": "ap", "probe": "categories", "at": 22.5, "compare": {"learner": ["a", "b"]}}
        ],
    )
    results = quick_run(scenario)
    saved = pd.read_csv(results.folder / "measures.csv")
    assert set(saved.query("probe == 'categories'")["checkpoint"]) == {22.5, 31.5}
    times = set(saved.query("measure == 'acquired_at' and group_by == 'word'")["value"])
    assert {22.5} <= times <= {18, 22.5, 27, 31.5, np.inf}
    assert set(View(results).measures.summary("categories", "ap")["checkpoint"]) == {22.5, 31.5}
    assert "at 22.50 months" in results.hypotheses["verdict"].item()
    counted = compare(
        results.folder, measure="ap", probe="tokens", at=2000, compare={"learner": ["a", "b"]}
    )
    assert "at 2,000 tokens" in counted["verdict"].item() and counted["at"].item() == "2000"


@pytest.mark.parametrize("options", [{"every": 2.5}, {"at": ["2;06"]}])
def test_an_age_is_never_taken_for_a_count(text, options):
    with pytest.raises(InputError, match="whole numbers of utterances|needs `unit: months`"):
        load_scenario(text(probes=[{"kind": "categories"} | options]))


def test_months_need_ages_and_their_order(text, speech):
    with pytest.raises(InputError, match="does not follow the child's age"):
        simulate(text(schedules={"s": {"order": "reversed"}}, probes=[MONTHS]))
    with pytest.raises(InputError, match="gives no ages"):
        simulate(speech(probes=[{"kind": "accuracy", "unit": "months"}]))


def test_the_last_look_comes_before_transcripts_of_unknown_age(text, tmp_path):
    path = tmp_path / "export.csv"
    path.write_text(
        "transcript_id,gloss,speaker_role,target_child_age\n1,a b,Mother,24.25\n2,c,Mother,NA"
    )
    probe = {"kind": "acquisition", "unit": "months", "min_count": 1}
    found, probe = looks(text(corpus={"path": str(path)}, probes=[probe]))
    assert found == {24.25: 1} and "1 utterances of unknown age" in probe.notes[0]
