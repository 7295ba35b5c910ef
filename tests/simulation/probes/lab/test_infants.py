"""Visits with `months`, in which each replicate is a simulated infant."""

import shutil

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

import firstwords as fw
from firstwords.agents.infants.looks import TIMES
from firstwords.simulation.probes.lab.looking import Looking
from firstwords.simulation.report.contents import probe_section
from firstwords.simulation.report.view import View

NAMING = """phase,condition,words,keywords,foils
test,named,look ball,ball,cup
test,named,look cup,cup,dog
test,unnamed,look,ball,cup
test,unnamed,look look,cup,ball
"""
PASSAGES = """phase,list,condition,words
familiarise,A,,dax dax dax
familiarise,B,,wug wug wug
test,A,familiar,look dax
test,A,novel,look wug
test,B,novel,look dax
test,B,familiar,look wug
"""
SWITCH = (
    "phase,condition,words,keywords\n"
    + "familiarise,,lif,crown\nfamiliarise,,neem,molecule\n" * 15
    + "test,same,lif,crown\ntest,switch,lif,molecule\n"
)
TAUGHT = """phase,condition,words,keywords,foils
familiarise,,dax,gadget,
familiarise,,wug,widget,
test,taught,dax,gadget,widget
"""
NAMED = {"measure": "looking", "compare": {"group": ["named", "chance"]}}
SURE = {"months": 30, "trials": 16, "rule": "best"}


def scores(results, measure, by="group"):
    rows = results.measures.query("measure == @measure and group_by == 'condition' and final")
    return rows.pivot_table("value", "replicate", by, observed=True)


def test_looks_csv_has_what_a_lab_needs_to_get_our_scores(lab, quick_run):
    results = quick_run(lab("looking", NAMING, probe=SURE | {"dropout": 0}, replicates=6))
    looks = pd.read_csv(results.folder / "looks.csv")
    assert len(looks) == 6 * 16 * len(TIMES)
    assert set(looks["dataset_name"]) == {"simulated by firstwords"}
    assert set(looks["aoi"]) == {"target", "distractor", "missing"}
    assert looks["administration_id"].nunique() == 6 and set(looks["age"]) == {30}
    assert looks["aoi"].tolist() == results.looks["aoi"].tolist()
    window = looks[looks["t_norm"].between(350, 1500) & (looks["aoi"] != "missing")]
    trials = window.assign(hit=window["aoi"] == "target")
    trials = trials.groupby(["replicate", "condition", "item", "trial_id"])["hit"]
    usable = trials.mean()[trials.size() >= 12]
    theirs = usable.groupby(level=[0, 1, 2]).mean().groupby(level=[0, 1]).mean().unstack()
    assert scores(results, "looking").to_numpy() == pytest.approx(theirs.to_numpy(), abs=1e-6)


def test_infants_have_an_infants_d_and_learners_have_none(lab, quick_run):
    infants = quick_run(lab("looking", NAMING, probe=SURE, replicates=30, hypotheses=[NAMED]))
    assert 0.5 < infants.hypotheses["effect_size"].item() < 2.5
    assert "simulated infants" in infants.hypotheses["verdict"].item()
    learners = quick_run(lab("looking", NAMING, "pursuit", replicates=6, hypotheses=[NAMED]))
    assert learners.hypotheses["effect_size"].isna().all()
    assert "infant" not in learners.hypotheses["verdict"].item()
    assert not (learners.folder / "looks.csv").exists()


def test_two_ages_are_two_groups_of_infants_and_the_older_react_sooner(lab, quick_run):
    asked = {"measure": "reaction_time", "compare": {"probes.0.months": [12, 48]}}
    keys = {"sweep": {"probes.0.months": [12, 48]}, "hypotheses": [asked], "replicates": 24}
    scenario = lab("looking", NAMING, probe=SURE | {"trials": 32}, **keys)
    results = quick_run(scenario | {"schedules": {"home": {"order": "corpus"}}})
    times = results.measures.query("measure == 'reaction_time' and group_by == 'all'").dropna()
    young, old = (own for _, own in times.groupby("probes.0.months", observed=True)["value"])
    (row,) = results.hypotheses.to_dict("records")
    assert row["p"] == pytest.approx(stats.ttest_ind(young, old, equal_var=False).pvalue)
    assert row["ci_low"] > 0


def test_an_infant_who_drops_out_has_no_scores_and_no_looks(lab, quick_run):
    results = quick_run(lab("looking", NAMING, probe=SURE | {"dropout": 0.5}, replicates=12))
    stayed = set(results.looks["replicate"])
    assert 2 <= len(stayed) <= 10
    assert set(scores(results, "looking").index) <= stayed


def test_the_curve_of_a_last_visit_has_no_infant_who_dropped_out_of_it(lab, quick_run):
    probe = SURE | {"months": [12, 24], "at": [8], "dropout": 0.5}
    results = quick_run(lab("looking", NAMING, probe=probe, replicates=12))
    came = results.looks.groupby("checkpoint")["replicate"].agg(set)
    assert came[8] - came[20]
    figures = {part.name: part for part in probe_section(View(results), "looking").pictures}
    drawn = figures["looking-timecourse"].draw.plotted()
    last_named = "checkpoint == 20 and condition == 'named'"
    saved = pd.concat(results.timecourse_by_run()).query(last_named)
    assert np.allclose(drawn.query(last_named)["mean"], saved.groupby("time")["value"].mean())


def test_each_visit_has_its_own_age(lab, quick_run):
    probe = {"months": [12, 24], "at": [8], "dropout": 0}
    looks = quick_run(lab("looking", NAMING, probe=probe)).looks
    assert set(zip(looks["checkpoint"], looks["age"], strict=True)) == {(8, 12), (20, 24)}


def test_age_can_be_swept(lab, quick_run):
    sweep = {"probes.looking.months": [10, 50]}
    results = quick_run(lab("looking", NAMING, probe=SURE, replicates=12, sweep=sweep))
    rows = results.measures.query("measure == 'looking' and group == 'named'")
    young, old = rows.groupby("probes.looking.months", observed=True)["value"].mean()
    assert old > young + 0.1


def test_more_replicates_leave_the_first_infants_as_they_were(lab, quick_run, tmp_path):
    few = quick_run(lab("looking", NAMING, probe=SURE, replicates=3), tmp_path / "out")
    before = few.looks
    more = quick_run(lab("looking", NAMING, probe=SURE, replicates=5), tmp_path / "out")
    shutil.copytree(more.folder, tmp_path / "copy")
    after = fw.load_results(tmp_path / "copy").looks
    assert after["aoi"][: len(before)].tolist() == before["aoi"].tolist()
    assert len(after) > len(before)


def test_infants_with_one_learner_share_its_evidence_and_not_their_looks(
    lab, quick_run, monkeypatch
):
    asked = []
    evidence = Looking.evidence
    monkeypatch.setattr(Looking, "evidence", lambda *given: asked.append(1) or evidence(*given))
    probe = SURE | {"dropout": 0}
    scenario = lab("looking", NAMING, probe=probe, replicates=8)
    results = quick_run(scenario | {"schedules": {"home": {"order": "corpus"}}})
    assert len(asked) <= 2
    assert scores(results, "evidence")["named"].nunique() == 1
    assert scores(results, "looking")["named"].nunique() == 8


@pytest.mark.parametrize(("prefers", "sign"), [("familiar", 1), ("novel", -1)])
def test_head_turn_gives_seconds_in_the_stated_direction(lab, quick_run, prefers, sign):
    probe = {"months": 8, "trials": 12, "prefers": prefers, "seconds": {"scale": 0.5}}
    seconds = scores(
        quick_run(lab("head-turn", PASSAGES, "Counting", probe, replicates=8)), "listening"
    )
    assert 4 < seconds.mean(axis=None) < 14
    assert sign * (seconds["familiar"] - seconds["novel"]).mean() > 2


def test_switch_habituates_each_infant_to_its_own_criterion(lab, quick_run):
    probe = {"months": 14, "dropout": 0, "seconds": {"scale": 1.5}}
    results = quick_run(lab("switch", SWITCH, probe=probe, replicates=10))
    heard = results.measures.query("measure == 'familiarisation_trials'")["value"]
    assert heard.between(6, 30).all() and heard.nunique() > 3
    seconds = scores(results, "surprise").mean()
    assert seconds["switch"] > 2 * seconds["same"]


def test_a_verdict_rests_on_the_infants_and_says_that_it_is_for_these_stimuli(lab, quick_run):
    asked = {"measure": "surprise", "compare": {"group": ["switch", "same"]}}
    probe = {"months": 14, "seconds": {"scale": 1.5}}
    results = quick_run(lab("switch", SWITCH, probe=probe, replicates=12, hypotheses=[asked]))
    (row,) = results.hypotheses.to_dict("records")
    seconds = scores(results, "surprise").dropna()
    assert row["p"] == pytest.approx(stats.ttest_rel(seconds["switch"], seconds["same"]).pvalue)
    assert "for these very stimuli" in row["verdict"]


def test_infants_whose_labels_were_shuffled_are_at_chance(lab, quick_run):
    scenario = lab("looking", NAMING, probe=SURE, replicates=120, hypotheses=[NAMED])
    scenario["corpus"]["shuffle_keywords"] = True
    (row,) = quick_run(scenario).hypotheses.to_dict("records")
    assert -0.07 < row["ci_low"] < 0 < row["ci_high"] < 0.07


def test_other_talk_is_a_delay_in_which_a_name_can_be_forgotten(lab, quick_run):
    def looking(other_talk):
        scenario = lab("looking", TAUGHT, probe={"other_talk": other_talk}, replicates=20)
        scenario["learners"] = {
            "infant": {"kind": "propose-but-verify", "recall": 1, "forgetting": 0.05}
        }
        return scores(quick_run(scenario), "looking")["taught"].mean()

    assert looking(0) > 0.9 and looking(200) < 0.6


def test_power_trades_trials_for_infants_and_allows_for_dropouts(lab, quick_run):
    def plans(**probe):
        options = SURE | {"months": 15} | probe
        results = quick_run(lab("looking", NAMING, probe=options, replicates=4, hypotheses=[NAMED]))
        return fw.power(results, trials=[8, 32]).query("plan").set_index("trials")

    usual = plans(dropout=0)
    assert usual["infants"][8] > 1.8 * usual["infants"][32] > 10
    assert plans(dropout=0.5)["infants"][32] > 1.8 * usual["infants"][32]
    planned = usual.loc[8]
    assert planned["power_low"] < 0.5 < 0.8 <= planned["power"] <= planned["power_high"]


def test_a_learner_that_mostly_guesses_needs_very_many_infants(lab, quick_run):
    options = SURE | {"months": 18, "lapse": 0.9}
    results = quick_run(lab("looking", NAMING, probe=options, replicates=4, hypotheses=[NAMED]))
    assert fw.power(results).query("plan")["infants"].min() > 300


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("looking", {"months": 6}, "6 is outside the calibrated range.* 9 to 60 months"),
        ("switch", {"months": 30}, "30 is outside the calibrated range.* 12 to 25 months"),
        ("looking", {"months": [12, 18]}, "months has 2 ages"),
        ("looking", {"trials": 8}, "without `months` a replicate is no infant"),
        ("looking", {"months": 18, "delay": 0.3}, "comes from its age"),
        ("looking", {"months": 18, "trials": 1}, "leaves some infants no trial"),
        ("looking", {"months": 18, "least_trials": 3}, "no trial would survive: least_trials"),
        ("looking", {"months": 18, "dropout": 1}, "no trial would survive"),
        ("looking", {"months": 18, "gaze": {"away": 0.95}}, "next to no trial would survive"),
        ("looking", {"other_talk": 5}, "has no familiarisation"),
    ],
)
def test_a_design_that_cannot_work_is_refused(lab, quick_run, kind, options, cause):
    with pytest.raises(fw.InputError, match=cause):
        quick_run(lab(kind, SWITCH if kind == "switch" else NAMING, probe=options))


def test_a_scorecards_figure_table_and_sentence_count_alike(lab, quick_run, tmp_path):
    def effect(name, group, low, high, **more):
        figures = {"g": (low + high) / 2, "low": low, "high": high, "months": 24, "groups": 3}
        keys = {"probe": "looking", "measure": "looking", "compare": [group, "chance"]}
        return {"effect": name, "link": "Ours.", "trials": 12, "overall": figures, **keys, **more}

    effects = [
        effect("Naming", "named", 0.5, 2),
        effect("Hardly any", "named", 0, 0.1),
        effect("Guessing", "unnamed", 1, 2),
        effect("A scale", "named", 0.5, 2, sets_a_scale=True),
    ]
    study = tmp_path / "study.yaml"
    study.write_text(yaml.safe_dump({"title": "ours", "who": "infants", "effects": effects}))
    scenario = lab("looking", NAMING, probe=SURE, replicates=3, published=str(study))
    folder = quick_run(scenario, report=True).folder
    drawn = pd.read_csv(folder / "figures/scorecard.csv")
    assert drawn["outcome"].tolist() == ["inside", "above", "below", "set the scale"]
    assert set(drawn["months"]) == {24} and set(drawn["trials"]) == {12}
    page = (folder / "report.html").read_text()
    assert "are 1 of 3 for infant." in page and f"{drawn['g'][0]:.2f} inside" in page


def test_the_report_calls_the_infants_simulated(lab, quick_run):
    scenario = lab("looking", NAMING, probe=SURE, replicates=6, hypotheses=[NAMED])
    folder = quick_run(scenario, report=True).folder
    page = (folder / "report.html").read_text()
    assert "simulated infants" in page and "Peekbank" in page and "Reaction times" in page
    assert "simulated infant" in (folder / "methods.md").read_text()
    assert np.isfinite(pd.read_csv(folder / "timecourse.csv")["value"]).any()
