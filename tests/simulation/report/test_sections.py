"""What the report would draw and say, without drawing it."""

import numpy as np
import pandas as pd
import pytest

from firstwords.simulation import InputError, load_scenario
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.probes import acquisition, categories, neighbours
from firstwords.simulation.report.published import figures, likeness, studies
from firstwords.simulation.report.view import View
from firstwords.simulation.scenario.published import Claim, Study, bundled_studies, read_study
from firstwords.simulation.summaries import claims


def test_curves_keep_test_only_speakers_apart(speech, quick_run):
    scenario = speech(replicates=1)
    scenario["corpus"]["split"] = {"test_speakers": "dan"}
    curves = ProbeView(View(quick_run(scenario)), "accuracy").curves("accuracy")
    for rows in (curves.lines[""], curves.baselines["chance"]):
        assert set(rows["panel"]) == {"trainable speakers", "test-only speakers"}


def test_a_word_never_learned_has_no_time(speech, quick_run):
    schedules = {"s": {"keywords": ["ball", "cup"]}}
    scenario = speech(schedules=schedules, learners={"delta": {}}, probes=[{"kind": "acquisition"}])
    times = acquisition.acquisition_times(ProbeView(View(quick_run(scenario)), "acquisition"))
    assert set(times["group"][np.isfinite(times["mean"])]) == {"ball", "cup"}


def test_a_learner_may_share_its_name_with_a_column_of_ours(text, quick_run):
    learners = {name: {"kind": "ri", "dimensions": 50} for name in ("chance", "list")}
    view = View(quick_run(text(replicates=1, learners=learners)))
    table = categories.table_by(ProbeView(view, "categories"), "list")
    assert list(table) == ["list", "tokens", "chance", "list", "chance"]


def test_published_figures_appear_only_where_comparable(text, quick_run):
    results = quick_run(text(replicates=1, learners={"isa": {"dimensions": 1800}}))
    study = Study.model_validate(read_study(bundled_studies()["baroni-lenci-onnis"]))

    def matched(child="Lara", tokens=385_907, km=100, order="corpus", lists=()):
        view = View(results)
        (run,) = view.pictured
        scenario = view.point(run).scenario
        view.record.corpora[run["corpus"]].children = {child: {}}
        run["tokens"] = tokens
        scenario.corpus["roles"] = ["adults"]
        scenario.learners["isa"]["km"] = km
        scenario.schedules["corpus"]["order"] = order
        scenario.probes[0]["lists"] = dict(lists)
        return likeness.matched(study, ProbeView(view, "categories"))

    assert matched().set_index("case")["theirs"]["nouns at the end"] == 0.4
    changes = {"child": "Eve", "tokens": 9, "km": 20, "order": "reversed", "lists": {"a": "x.csv"}}
    assert [key for key, value in changes.items() if not matched(**{key: value}).empty] == []


def test_each_design_stands_beside_its_own_adults_and_is_never_called_unfitted(quick_run):
    scenario = load_scenario("yu-smith", overrides={"replicates": 1, "learners": {"ri": {}}})
    (section,) = studies.sections(View(quick_run(scenario)))
    table = section.parts[1].frame.set_index("who")
    assert table["3 x 3, 18 words, 6 times each"]["adults"] == "0.760" and table.shape == (2, 5)
    assert "it is fitted" in section.parts[-1].small_print


def test_the_learner_nearest_to_people_is_named():
    rows = pd.DataFrame(
        {
            "model": ["far", "far", "near", "near"],
            "case": ["a", "b"] * 2,
            "mean": [1, 1, 0.5, 0.7],
            "theirs": [0.6] * 4,
        }
    )
    (said,) = figures.conclusions(Study.model_construct(who="adults"), rows)
    assert said == (
        "The nearest to adults is near, at a root mean square distance of 0.100. The mean is "
        "0.600, against 0.600 for adults. Next is far, at 0.400; the gap is not tested."
    )
    tied = pd.concat([rows, rows[:2].assign(model="as far", mean=1 - 1e-5)])
    (said,) = figures.conclusions(Study.model_construct(who="adults"), tied)
    assert "Next are as far and far, at 0.400" in said


@pytest.mark.parametrize(
    ("figures", "verdict"),
    [
        ((0.5, 0.45, 0.55), "Holds"),
        ((0.5, 0.3, 0.7), "Undecided"),
        ((0.7, 0.55, 0.85), "Undecided"),
        ((0.7, 0.65, 0.75), "Does not hold"),
        ((0.4, np.nan, np.nan), "Does not hold"),
    ],
)
def test_a_claim_is_judged_by_its_whole_interval(figures, verdict):
    assert claims.verdict(Claim.model_construct(above=0.4, below=0.6), *figures) == verdict


def test_a_claims_figure_is_this_runs_own(speech, quick_run):
    results = quick_run(speech(published="gubian-bergmann-boves", replicates=1))
    (section,) = studies.sections(View(results))
    cells = section.parts[1].frame.set_index("claim")["nmf"]
    halfway = results.measures.query("measure == 'accuracy' and group == 'all'")
    halfway = halfway[halfway["checkpoint"] == halfway["checkpoint"].max() / 2]
    mixed, blocked = halfway["value"]
    shown = cells["Blocked matches mixed from halfway"].partition(": ")[2]
    assert float(shown) == pytest.approx(mixed - blocked, abs=1e-3)
    assert cells["The silhouette is about 0.5"] == "Not measured"


@pytest.mark.parametrize("at", [4, 8])
def test_a_difference_has_one_interval_as_a_claim_and_as_a_hypothesis(speech, quick_run, at):
    reading = {"probe": "accuracy", "measure": "accuracy", "through": at / 8}
    of, minus = (reading | {"schedule": name} for name in "ab")
    claim = {"claim": "c", "figure": "f", "of": of, "minus": minus, "above": 0}
    results = quick_run(
        speech(
            replicates=4,
            learners={"delta": {"rate": 0.3}},
            schedules={"a": {"utterances": 8}, "b": {"utterances": 8, "wrong": 0.3}},
            probes=[{"kind": "accuracy", "every": 4}],
            hypotheses=[{"compare": {"schedule": ["a", "b"]}, "at": at}],
            published=[{"title": "t", "claims": [claim]}],
        )
    )
    (row,), (section,) = results.hypotheses.itertuples(), studies.sections(View(results))
    cell = section.parts[1].frame["delta"].item().replace("\u00a0", " ")
    assert f"{row.estimate:.3f} [{row.ci_low:.3f}, {row.ci_high:.3f}]" in cell


def test_neighbours_keep_their_parts_of_speech(text, quick_run):
    results = quick_run(text(replicates=1, probes=[{"kind": "neighbours", "words": "dog"}]))
    *_, table = neighbours.parts(ProbeView(View(results), "neighbours"))
    assert all("|" in word for word in table.frame.iloc[0, -1].split(", "))


def test_a_schedule_in_which_nothing_changes_has_no_picture(speech, quick_run):
    results = quick_run(
        speech(replicates=1, schedules={"one": {"speakers": "ann"}, "all": {"order": "blocked"}})
    )
    assert [x for x in results.figures() if x.startswith("schedule")] == ["schedule-all"]


def test_a_users_own_figures_are_kept_with_the_results(speech, quick_run, tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text(
        "title: ours\nfigures: [{label: ball, group_by: keyword, group: ball, value: 0.5}]"
    )
    results = quick_run(speech(replicates=1, schedules={"s": {}}, published=str(file)))
    file.unlink()
    (section,) = studies.sections(View(results))
    assert section.parts[1].frame.to_numpy().tolist() == [["published", "0.500"], ["nmf", "1.000"]]
    with pytest.raises(InputError, match="neither a file nor a bundled study"):
        load_scenario(speech(published=str(file)))
