from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from firstwords.simulation import InputError, compare, load_scenario, simulate

PASSAGES = """phase,list,condition,words
familiarise,A,,dax dax dax
familiarise,B,,wug
test,A,familiar,look dax
test,A,novel,look wug
test,B,novel,look dax
test,B,familiar,look wug
"""
PICTURES = """phase,condition,words,keywords,foils
test,named,look ball,ball,cup
test,among three,look ball,ball,cup|dog
test,new word,look dax,gadget,ball
test,known word,look ball,gadget,ball
test,both new,look dax,gadget,widget
"""
SWITCH = """phase,condition,words,keywords
test,before,lif,crown
familiarise,,lif,crown
familiarise,,lif,crown
familiarise,,lif,crown
familiarise,,lif,molecule
test,same,lif,crown
test,switch,lif,molecule
"""


def by_condition(results, measure, **labels):
    rows = results.measures.query("measure == @measure and group_by == 'condition'")
    for name, label in ({"final": True} | labels).items():
        rows = rows[rows[name] == label]
    return rows.groupby("group")["value"].mean().to_dict()


def test_one_method_gives_listening_which_is_what_the_familiarisation_added(lab, quick_run):
    results = quick_run(lab("head-turn", PASSAGES, "Counting", {"at": [0, 8]}, replicates=3))
    for replicate, heard in ((1, 3), (2, 1), (3, 3)):
        listening = by_condition(results, "listening", replicate=replicate)
        assert listening == {"familiar": heard, "novel": 0}
    # Nothing of the earlier visits is left, so `look` has been heard 20 times and `dax` 3.
    assert by_condition(results, "familiarity", replicate=1) == {"familiar": 23, "novel": 20}
    assert (
        by_condition(results, "familiarity", replicate=1, final=False, checkpoint=8)["novel"] == 8
    )
    said = (results.folder / "methods.md").read_text()
    assert "not used equally often" in said and "no stimulus was in different" not in said


def test_with_no_familiarisation_listening_is_familiarity(lab, quick_run):
    table = "phase,condition,words\ntest,known,ball\ntest,rare,gauze"
    results = quick_run(lab("head-turn", table, "Counting"))
    assert by_condition(results, "listening") == {"known": 5, "rare": 0}


def test_stimuli_that_are_not_counterbalanced_are_pointed_out(lab, quick_run):
    table = "phase,condition,words\nfamiliarise,,dax\ntest,old,dax\ntest,new,wug"
    folder = quick_run(lab("head-turn", table, "nmf")).folder
    assert "may come from the stimuli themselves" in (folder / "methods.md").read_text()


def test_looks_follow_the_words_and_a_new_object_gets_what_a_known_one_lacks(lab, quick_run):
    results = quick_run(lab("looking", PICTURES, "Sparse"))
    course = results.timecourse.groupby(["time", "condition"])["value"].mean().unstack()
    assert course.index.tolist() == pytest.approx(np.arange(-0.5, 1.51, 0.05))
    assert (course.loc[:0.2].drop(columns="among three") == 0.5).all(axis=None)
    assert course.loc[0.2, "among three"] == pytest.approx(1 / 3, abs=1e-6)
    # `look ball` gives the ball 10 and each other thing 5, and only the ball rises at `ball`.
    # A new word leaves the ball short of the lead of 1/6 that its name gives it, and
    # its name takes as much from the new object as from the cup.
    after = {
        "named": 2 / 3,
        "among three": 0.5,
        "new word": 2 / 3,
        "known word": 1 / 3,
        "both new": 0.5,
    }
    assert course.loc[0.25].to_dict() == pytest.approx(after, abs=1e-6)
    assert by_condition(results, "looking") == pytest.approx(after)
    saved = pd.read_csv(results.folder / "timecourse.csv")
    columns = ["learner", "schedule", "replicate", "probe", "checkpoint", "condition", "time"]
    assert list(saved) == [*columns, "value"] and len(saved) == 2 * 5 * 41


@pytest.mark.parametrize(
    ("options", "share"),
    [
        ({"rule": "best"}, 1),
        ({"exponent": 2}, 0.8),
        ({"lapse": 0.5}, 7 / 12),
        ({"delay": 0.5, "window": [0.5, 0.55]}, (1 / 2 + 2 / 3) / 2),
    ],
)
def test_the_options_of_looking(lab, quick_run, options, share):
    results = quick_run(lab("looking", PICTURES, "Sparse", options, replicates=1))
    assert by_condition(results, "looking")["named"] == pytest.approx(share)


@pytest.mark.parametrize("kind", ["nmf", "delta", "kalman", "tally", "fazly", "pursuit"])
def test_any_learner_can_show_mutual_exclusivity_once_it_knows_the_other_name(lab, quick_run, kind):
    results = quick_run(lab("looking", PICTURES, kind, {"at": 0}, replicates=4))
    looks = by_condition(results, "looking")
    assert looks["new word"] > 0.6 > 0.4 > looks["known word"]
    assert by_condition(results, "looking", final=False)["new word"] == 0.5


def test_surprise_is_the_share_that_goes_elsewhere_and_rows_are_heard_in_order(lab, quick_run):
    results = quick_run(lab("switch", SWITCH, "Sparse"))
    assert by_condition(results, "surprise") == pytest.approx(
        {"before": 5 / 6, "same": 0.25, "switch": 0.75}
    )


def test_a_new_object_has_the_features_that_the_table_gives_it(lab, tmp_path):
    rows = ["keyword,round,red", *(f"{x},1,0.{i}" for i, x in enumerate(["ball", "cup", "dog"]))]
    (tmp_path / "f.csv").write_text("\n".join([*rows, "shoe,0,1", "Crown,0.5,0.5"]))
    visual = {"code": "table", "table": str(tmp_path / "f.csv")}
    probe = simulate(lab("switch", SWITCH, visual=visual)).watches["infant"].probes["switch"]
    assert probe.code.vectors["crown"] == {"round": 0.5, "red": 0.5}
    assert probe.code.vectors["molecule"] == {"molecule": 1}
    assert "crown" not in probe.situation.referents.vectors


@pytest.mark.parametrize(
    ("kind", "table", "learner", "keys", "error"),
    [
        ("head-turn", PASSAGES, "delta", {}, "delta, has no method `familiarity`"),
        ("looking", PICTURES, "Counting", {}, "does not offer KeywordScores"),
        ("looking", SWITCH, "tally", {}, "`foils`.\n  line 2\n  line 7\n  line 8$"),
        ("switch", PASSAGES, "tally", {}, "in `keywords`.\n  line 4"),
        ("switch", SWITCH, "tally", {"probe": {"snr": 3}}, "snr does not apply"),
        ("switch", SWITCH, "tally", {"probe": {"noise": "a.wav"}}, "`noise` needs `snr`"),
        ("looking", PICTURES, "tally", {"probe": {"window": [1, 0]}}, "must run forwards"),
        *(
            ("switch", SWITCH, "tally", {"hypotheses": [{"measure": "surprise"} | x]}, error)
            for x, error in [
                ({"compare": {"group": ["same", "swich"]}}, "condition 'swich'. Did you mean"),
                ({"compare": {"group": ["same", "switch"]}, "over": "timecourse"}, "no time cou"),
            ]
        ),
    ],
)
def test_what_cannot_work_is_refused_before_any_work(
    lab, quick_run, tmp_path, kind, table, learner, keys, error
):
    with pytest.raises(InputError, match=error):
        quick_run(lab(kind, table, learner, **keys), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_learners_own_preference_has_no_effect_size(lab, quick_run):
    asked = {"measure": "listening", "compare": {"group": ["familiar", "novel"]}}
    results = quick_run(lab("head-turn", PASSAGES, "Counting", replicates=4, hypotheses=[asked]))
    (row,) = results.hypotheses.to_dict("records")
    assert (row["estimate"], row["items"]) == (2, 2)
    assert np.isnan(row["effect_size"])


def test_infants_who_are_copies_of_two_lists_say_nothing_of_other_lists(lab, quick_run):
    results = quick_run(lab("head-turn", PASSAGES, "Counting", replicates=12))
    asked = {"measure": "listening", "compare": {"group": ["familiar", "novel"]}}
    (row,) = compare(results, **asked).to_dict("records")
    assert (row["speaker_unit"], row["speakers"]) == ("lists", 2) and row["replicate_p"] < 0.001
    assert row["speaker_p"] == pytest.approx(stats.ttest_1samp([3, 1], 0).pvalue, abs=0.03)
    assert "no difference between familiar and novel is established" in row["verdict"]


def test_a_preference_over_items_is_claimed_for_its_own_lists(lab, quick_run):
    tests = [x + " look" * n for x in PASSAGES.splitlines()[3:] for n in range(8)]
    table = "\n".join([*PASSAGES.splitlines()[:3], *tests])
    results = quick_run(lab("head-turn", table, "Counting", replicates=12))
    asked = {"measure": "listening", "compare": {"group": ["familiar", "novel"]}}
    (verdict,) = compare(results, **asked)["verdict"]
    assert "for these 2 lists, listening at the end was 2.000 higher" in verdict


def test_learners_with_scales_of_their_own_are_not_compared(lab, quick_run):
    scenario = lab("head-turn", PASSAGES, "Counting")
    scenario["learners"]["nmf"] = {}
    with pytest.raises(InputError, match="its own scale of listening"):
        compare(quick_run(scenario), measure="listening", compare={"learner": ["nmf", "infant"]})


@pytest.mark.full_size
def test_time_courses_are_compared_with_each_other_and_with_chance(lab, quick_run):
    header, *rows = PICTURES.splitlines()
    rows = [row.replace("look", "look" + " a" * more) for row in rows for more in range(8)]
    scenario = lab("looking", "\n".join([header, *rows]), "nmf", {"at": 12}, replicates=8)
    scenario["hypotheses"] = [
        {"measure": "looking", "compare": {"group": groups}, **more}
        for groups, more in [
            (["new word", "known word"], {"over": "timecourse", "at": 12}),
            (["among three", "Chance"], {"over": "timecourse"}),
            (["among three", "chance"], {}),
        ]
    ]
    results = quick_run(scenario, report=True)
    exclusive, timed, mean = results.hypotheses.to_dict("records")
    assert (exclusive["differs_at"], exclusive["at"]) == ("0.25 to 1.5", "12")
    assert "higher for new word than for known word at 0.25 to 1.5 seconds" in exclusive["verdict"]
    early = results.timecourse.query("checkpoint == 12 and condition == 'new word'")
    curve = early.groupby("time")["value"].mean()
    assert exclusive["mean_first"] == pytest.approx(np.trapezoid(curve, curve.index) / 2, abs=1e-5)
    assert timed["mean_second"] == pytest.approx(1 / 3) == mean["mean_second"]
    assert mean["mean_first"] == pytest.approx(by_condition(results, "looking")["among three"])
    assert "above chance for among three" in mean["verdict"]
    plotted = pd.read_csv(results.folder / "figures/looking-timecourse.csv")
    shown = plotted.query("checkpoint == 12 and condition == 'new word'")["mean"]
    assert shown.tolist() == pytest.approx(curve.tolist())
    assert "A new object has no score" in (results.folder / "report.html").read_text()


def scorecard(folder, *effects):
    lines = [
        f"  - {{effect: {name}, link: So., probe: {probe}, measure: looking, compare: {x}, {more}}}"
        for name, probe, x, more in effects
    ]
    (folder / "p.yaml").write_text("\n".join(["title: ours", "who: infants", "effects:", *lines]))
    return "p.yaml"


def test_a_scorecard_opens_the_report_and_says_what_is_not_shown(lab, quick_run, tmp_path):
    things = ["ball", "cup", "dog", "shoe"]
    pairs = list(permutations(things, 2))
    rows = [f"test,named,look {x}{' look' * i},{x},{y}" for i, (x, y) in enumerate(pairs[:6])]
    rows += ["test,one,look cup cup,cup,dog", "test,both new,look dax,gadget,widget"]
    table = "\n".join([PICTURES.splitlines()[0], *rows])
    infants = "overall: {{g: {}, low: {}, high: {}, months: 8, groups: 3}}"
    study = scorecard(
        tmp_path,
        ("Naming", "looking", "[named, chance]", infants.format(0.2, -0.1, 0.5)),
        ("Avoiding", "looking", "[chance, named]", infants.format(-0.6, -0.9, -0.3)),
        ("Lone", "looking", "[one, chance]", ""),
        ("Nothing", "looking", "[both new, chance]", ""),
        ("Elsewhere", "looking", "[named, chance]", "when: {learner.kind: delta}"),
        ("Unasked", "switch", "[named, chance]", ""),
    )
    looks = {"at": 0, "unit": "tokens", "window": [1, 1.5]}
    scenario = lab("looking", table, "nmf", looks, replicates=8, published=study)
    folder = quick_run(scenario, report=True).folder
    opening = (folder / "report.html").read_text().partition("Final results</h2>")[0]
    for said in (
        "After 40 tokens, infant showed 1 of the 3 effects that could be tested.",
        "It showed: Naming.",
        "It showed the reverse of: Avoiding.",
        "beyond these very stimuli for: Lone.",
        "too few to test: Nothing. After 0 tokens, it showed 0 of the 2",
        "no probe of the name given for: Unasked (switch).",
        "No run repeats the conditions of: Elsewhere.",
        "includes 0 for: Naming.",
        "0.20 [-0.10, 0.50]",
    ):
        assert said in opening
    marks = pd.read_csv(folder / "figures/scorecard.csv").query("effect == 'Naming' and x == 40")
    alone = compare(folder, measure="looking", compare={"group": ["named", "chance"]})
    assert marks["difference"].item() == pytest.approx(alone["estimate"].item())
    assert marks["p_adjusted"].item() > alone["p"].item()


def test_a_mistake_in_a_scorecard_is_refused_before_any_work(lab, tmp_path, quick_run):
    study = scorecard(tmp_path, ("Naming", "looking", "[namd, chance]", ""))
    with pytest.raises(InputError, match="the effect 'Naming': There is no condition 'namd'"):
        quick_run(lab("looking", PICTURES, published=study))


def test_a_folder_repeats_without_its_table_and_an_edit_is_never_resumed(lab, quick_run, tmp_path):
    scenario = lab("switch", SWITCH)
    first = quick_run(scenario)
    (tmp_path / "stimuli.csv").write_text(SWITCH.replace("molecule", "cup"))
    with pytest.raises(InputError, match="--overwrite"):
        quick_run(scenario, first.folder)
    (tmp_path / "stimuli.csv").unlink()
    assert quick_run(load_scenario(first.folder)).measures.equals(first.measures)


def test_a_moment_that_differs_for_one_sound_alone_is_not_marked(lab, quick_run):
    fillers = [" ".join(["look"] * 4 + [f"x{i}"]) for i in range(6)]
    rows = [f"test,named,{x.replace('look x', 'ball x')},ball,cup,0.9" for x in fillers]
    rows += [f"test,unnamed,{x},ball,cup,0.9" for x in fillers]
    rows[0] = rows[0].replace("look look look", "look ball look")  # a hint before the word
    table = "\n".join(["phase,condition,words,keywords,foils,word_start", *rows])
    results = quick_run(lab("looking", table, "nmf", replicates=8))
    early = results.timecourse.query("time == 0").pivot_table("value", "replicate", "condition")
    assert (early["named"] > early["unnamed"]).all()
    asked = {"compare": {"group": ["named", "unnamed"]}, "over": "timecourse"}
    assert compare(results, measure="looking", **asked)["differs_at"].item() == "0.25 to 1.5"
