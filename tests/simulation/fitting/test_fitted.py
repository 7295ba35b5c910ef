"""A fitted learner, when it is run, gives the fit's own predictions."""

import shutil
import sys

import numpy as np
import pandas as pd
import pytest
import yaml

from firstwords.simulation import InputError, fit, load_scenario
from firstwords.simulation.methods.remarks import remarks
from firstwords.simulation.summaries import ranking

CHOICE = {"exponent": 2, "free": {"lapse": [0.1, 0.8]}}
BLOCKS = """split,words,keywords,human
train,a b,x|y,
test,a,x,0.5
test,b,y,0.5
train,a,x,
train,b,y,
train,a,x,
train,b,y,"""


def sessions(own_trials):
    """Three people in two conditions, tested twice, with foils of their own or none."""
    rng, rows = np.random.default_rng(1), ["condition,participant,split,words,keywords,foils,human"]
    for condition in "cd":
        for people in ["p", "q", "r"] if own_trials else ["pqr"]:
            for _ in range(2):
                for pairs in (rng.choice(5, 2, replace=False) for _ in range(4)):
                    said, shown = (sep.join(f"{x}{i}" for i in pairs) for x, sep in ("w ", "o|"))
                    rows.append(f"{condition},{people * own_trials},train,{said},{shown},,")
                for who in people:
                    for i in range(5):
                        foils = f"new|o{(i + 1 + (who == 'p')) % 5}" if i < 2 else ""
                        rows.append(f"{condition},{who},test,w{i},o{i},{foils},{rng.integers(2)}")
    return "\n".join(rows)


@pytest.mark.parametrize("own_trials", [False, True])
@pytest.mark.parametrize("alternatives", [None, 3])
def test_every_prediction_is_the_same_in_a_run(quick_fit, quick_run, own_trials, alternatives):
    learners = {"fazly": {"free": {"smoothing": [0.01, 1]}}, "competition": {}, "delta": {}}
    done = quick_fit(sessions(own_trials), learners, choice=CHOICE, alternatives=alternatives)
    scenario = load_scenario(done.folder / "fitted.yaml", overrides={"replicates": 1})
    rows = quick_run(scenario).measures.query("measure == 'accuracy' and group_by == 'keyword'")
    ran = rows.groupby(["learner", "corpus.condition", "checkpoint", "group"])["value"].mean()
    fitted = done.predictions.query("learner != 'mean-only'")
    keys = fitted["learner"], fitted["condition"], 4 * fitted["block"], fitted["object"]
    assert len(ran) == len(fitted) == 60
    assert ran[list(zip(*keys, strict=True))].to_numpy() == pytest.approx(fitted["predicted"])


def test_a_test_between_blocks_is_scored_where_it_stands(quick_fit, quick_run):
    done = quick_fit(BLOCKS, {"tally": {}})
    assert list(done.predictions["predicted"][:2]) == [0.5, 0.5]

    def scores(**changes):
        results = quick_run(load_scenario(done.folder / "fitted.yaml", overrides=changes))
        rows = results.measures.query("measure == 'accuracy' and group == 'all' and replicate == 1")
        return dict(rows[["checkpoint", "value"]].to_numpy()), " ".join(remarks(results.record))

    found, notes = scores()
    assert found == {1: 0.5} and "scored where it stands" in notes
    found, notes = scores(**{"probes.0.at": 1})
    assert found == {1: 0.5, 5: 0.75} and "asked at each checkpoint" in notes


def test_the_choice_rule_comes_along_and_the_study_says_what_was_fitted(
    quick_fit, quick_run, experiment
):
    done = quick_fit(experiment, {"tally": {"free": {"forgetting": [0, 0.4]}}}, choice=CHOICE)
    rule = {"rule": "proportional", "exponent": 2, "lapse": done.parameters["value"][0]}
    probes = {
        "bare": {},
        "luce": {"rule": "proportional"},
        "in-full": rule,
        "best": {"rule": "best"},
    }
    scenario = {
        "replicates": 1,
        "corpus": {"kind": "trials"},
        "learners": {
            "tally": {"fitted": done.folder, "forgetting": 0.01},
            "plain": {"kind": "tally", "forgetting": 0.01},
        },
        "schedules": {"s": {}},
        "probes": [{"kind": "forced-choice", "name": name} | x for name, x in probes.items()],
    }
    results = quick_run(scenario)
    rows = results.measures.query("measure == 'accuracy' and group == 'all'")
    fitted, plain = (
        dict(x[["probe", "value"]].to_numpy()) for _, x in rows.groupby("learner", sort=False)
    )
    assert fitted["bare"] == fitted["luce"] == plain["in-full"] != plain["luce"]
    assert fitted["best"] == plain["best"] == plain["bare"]
    methods = (results.folder / "methods.md").read_text("utf-8")
    for text in (methods, " ".join(remarks(results.record))):
        assert "For tally, the values of choice.lapse were fitted to trials.csv." in text
    measures = methods.partition("## Measures")[2].partition("\n## ")[0]
    lines = [line.split(" | ") for line in measures.splitlines() if line.startswith("| ")]
    columns = {cells[0]: list(cells[1:3]) for cells in zip(*lines, strict=True)}
    assert columns["| Probe"] == ["| bare", "| bare, for tally"]
    assert columns["Exponent"] == ["—", "2"]
    assert columns["Rule for choosing"] == ["highest score", "proportional"]


def test_each_published_design_keeps_its_own_alternatives(tmp_path):
    when = {"corpus.words": 6, "corpus.per_trial": 2, "corpus.repetitions": 2}
    figures = [{"label": f"k{k}", "value": 0.6, "when": {"probe.alternatives": k}} for k in (2, 5)]
    study = {"title": "ours", "when": when, "figures": figures}
    (tmp_path / "p.yaml").write_text(yaml.safe_dump(study))
    scenario = {"published": tmp_path / "p.yaml", "learners": {"tally": {}}, "folds": 0}
    done = fit(scenario, tmp_path / "out", jobs=1, report=False)
    points = load_scenario(done.folder / "fitted.yaml").points
    assert [x.probes["forced-choice"].options.alternatives for x in points] == [2, 5]
    with pytest.raises(InputError, match="a sweep can change only alternatives of forced-choice"):
        load_scenario(done.folder / "fitted.yaml", overrides={"sweep.probes.0.every": [1, 2]})


def test_a_fitted_plug_in_is_found_in_its_folder_if_trusted(
    quick_fit, experiment, mine, tmp_path, monkeypatch
):
    folder = quick_fit(experiment, {"w": {"kind": mine, "free": {"span": [1, 3]}}}).folder
    shutil.move(tmp_path / "my_window.py", tmp_path / "gone")
    elsewhere = {"learners": {"w": {"fitted": folder}}}
    for source, changes in ((folder / "fitted.yaml", {}), ("yu-smith", elsewhere)):
        monkeypatch.setattr(sys, "path", [x for x in sys.path if "plugins" not in x])
        del sys.modules["my_window"]
        with pytest.raises(InputError, match="--trust-plugins"):
            load_scenario(source, overrides=changes)
        scenario = load_scenario(source, overrides=changes, trust_plugins=True)
        assert scenario.points[0].learners["w"].options.span in (1, 2, 3)


def test_a_lead_of_our_own_model_comes_with_how_it_was_chosen(quick_fit, experiment):
    predicted = quick_fit(experiment, {"competition": {}}).predictions["predicted"]
    experiment.loc[experiment["split"] == "test", "human"] = predicted[:24].to_numpy()
    few = " ".join(ranking.verdict(quick_fit(experiment, {"competition": {}}, folds=4)))
    assert few.startswith("There is no winner") and "71 variants" not in few
    experiment = pd.concat(experiment.assign(condition=experiment["condition"] + x) for x in "abc")
    done = quick_fit(experiment, {"competition": {}}, folds=4)
    said = " ".join(ranking.verdict(done))
    assert "conditions is competition." in said and "among 71 variants" in said
    assert "among 71 variants" in (done.folder / "methods.md").read_text("utf-8")


def test_methods_give_the_alternatives_and_say_if_people_had_their_own_trials(quick_fit):
    for own in (False, True):
        folder = quick_fit(sessions(own), {"tally": {}}, alternatives=4).folder
        said = (folder / "methods.md").read_text("utf-8")
        assert "3 to 4 alternatives" in said and ("trials of their own" in said) == own


def test_a_later_fit_starts_from_the_fitted_choice_rule(quick_fit, experiment):
    first = quick_fit(experiment, {"tally": {}}, choice=CHOICE)
    again = quick_fit(experiment, {"tally": {"fitted": str(first.folder)}})
    assert list(again.predictions["predicted"]) == list(first.predictions["predicted"])
    assert "| tally | 2 |" in (again.folder / "methods.md").read_text("utf-8")
    plain = quick_fit(experiment, {"tally": {"fitted": str(first.folder)}}, choice={"lapse": 1})
    assert plain.predictions["predicted"][:24].nunique() == 1


def test_another_schedule_changes_no_test_and_is_not_compared_with_unlike_ones(
    quick_fit, quick_run
):
    done = quick_fit(BLOCKS + "\ntest,a,x,1", {"tally": {}})
    changes = {"replicates": 2}
    alone = quick_run(load_scenario(done.folder / "fitted.yaml", overrides=changes))
    last = pd.read_csv(alone.folder / "responses.csv").query("replicate == 1")
    assert list(last["value"]) == [0.75] and len(alone.responses("forced-choice").dropna()) == 6
    changes |= {"schedules.other": {"order": "reversed"}}
    changes |= {"hypotheses": [{"compare": {"schedule": ["trials", "other"]}}]}
    before = alone.measures
    both = quick_run(load_scenario(done.folder / "fitted.yaml", overrides=changes), alone.folder)
    assert both.measures.query("schedule == 'trials'").reset_index(drop=True).equals(before)
    assert "scores are of different tests" in both.hypotheses["verdict"][0]
    said = (both.folder / "methods.md").read_text("utf-8")
    assert "In trials, each test" in said and "but other has an order" in said
    assert "left out" not in said


READS = """from pathlib import Path
from firstwords.agents.memories.delta import Delta

class Reads(Delta):
    class Options(Delta.Options):
        file: Path

    def learn(self, utterance):
        self.options.file.read_text()
        super().learn(utterance)
"""


def test_a_plug_ins_file_goes_wherever_its_learner_does(
    quick_run, experiment, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reads_a_file.py").write_text(READS)
    (tmp_path / "w.txt").write_text("1")
    experiment.to_csv("t.csv", index=False)
    scenario = {"corpus": {"path": "t.csv"}, "folds": 0}
    scenario["learners"] = {"r": {"kind": "reads_a_file:Reads", "file": "w.txt"}}
    how = {"jobs": 1, "report": False, "trust_plugins": True}
    first = fit(scenario, "F", **how).ranking
    (tmp_path / "elsewhere").mkdir()
    assert fit("F/scenario.yaml", "F", overwrite=True, **how).ranking.equals(first)
    assert not first["failures"].any()
    elsewhere = {"replicates": 1, "learners": {"r": {"fitted": "F"}}}
    ran = quick_run(load_scenario("F/fitted.yaml", overrides=elsewhere, trust_plugins=True))
    shutil.rmtree("F")
    assert quick_run(load_scenario(ran.folder, trust_plugins=True)).measures.equals(ran.measures)
    (tmp_path / "w.txt").rename("elsewhere/w.txt")
    with pytest.raises(InputError, match=r"--set learners.r.file=PATH for w.txt"):
        load_scenario(ran.folder, trust_plugins=True)
    moved = {"learners.r.file": "elsewhere/w.txt"}
    again = quick_run(load_scenario(ran.folder, overrides=moved, trust_plugins=True))
    assert again.measures.equals(ran.measures)


def test_a_learner_that_learns_its_trust_heeds_the_cues_in_a_fit_as_in_a_run(quick_run, tmp_path):
    rows = ["words,keywords,cue_gaze,split,human"]
    rows += ["a,A|B,A,train,", "c,C|D,C,train,", "b,A|B,B,train,", "d,C|D,D,train,"] * 3
    (tmp_path / "t.csv").write_text("\n".join([*rows, "a,A,,test,0.9"]))
    scenario = {"corpus": {"path": tmp_path / "t.csv"}, "folds": 0, "learners": {"contingency": {}}}
    done = fit(scenario, tmp_path / "fit", jobs=1, report=False)
    predicted = done.predictions.query("learner == 'contingency'")["predicted"].item()
    ran = quick_run(load_scenario(done.folder / "fitted.yaml", overrides={"replicates": 1}))
    assert predicted > 0.6  # without the cues, A and B cannot be told apart
    assert ran.responses("forced-choice")["value"].item() == pytest.approx(predicted)
