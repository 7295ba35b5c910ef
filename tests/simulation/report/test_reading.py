"""The page as a reader meets it."""

import pytest
from matplotlib.figure import Figure

from firstwords.encoders.basics.notes import note
from firstwords.simulation import load_scenario
from firstwords.simulation.folders.record import noted
from firstwords.simulation.report import fonts, turns
from firstwords.simulation.report.colours import GREY
from firstwords.simulation.report.contents import sections_of
from firstwords.simulation.report.drawing import pictures_of
from firstwords.simulation.report.opening import opening
from firstwords.simulation.report.page import write_report
from firstwords.simulation.report.probe_view import ProbeView
from firstwords.simulation.report.synthetic import flag_of, with_its_data
from firstwords.simulation.report.view import View
from firstwords.simulation.summaries.headlines import headlines


def test_without_a_hypothesis_the_answer_is_the_final_figures(speech, quick_run):
    results = quick_run(speech(schedules={"a": {"utterances": 8}, "b": {}}, hypotheses=[]))
    final = results.measures.query("final and measure == 'accuracy' and group_by == 'all'")
    a, b = final.groupby("schedule")["value"].mean()
    assert opening(results) == (
        f"At the end, accuracy was {a:.3f} for a and {b:.3f} for b, where chance is 0.250. "
        "The scenario has no hypothesis, so no difference is tested."
    )


@pytest.mark.parametrize(
    ("effect", "said"),
    [
        (None, "adding ppmi to simple cues such as frequency improves"),
        (0, "is not shown to improve"),
    ],
)
def test_next_words_are_answered_by_the_gain_and_not_by_chance(quick_run, effect, said):
    changes = {"corpus.children": 1, "corpus.effect": effect, "learners.isa": None}
    results = quick_run(load_scenario("first-words", overrides=changes | {"probes.0.every": 4}))
    assert said in opening(results) and "better than" not in opening(results)
    assert headlines(results)[0].caption.startswith("Final gain in AUC")


@pytest.mark.parametrize("levels", [8, 9])
def test_a_section_says_so_only_if_it_leaves_conditions_out(speech, quick_run, levels):
    sweep = {"learners.nmf.columns": list(range(5, 5 + levels))}
    scenario = speech(replicates=1, schedules={"s": {"utterances": 8}}, sweep=sweep)
    sections = sections_of(quick_run(scenario))
    assert sum(section.truncated for section in sections) == (levels > 8)


def test_controls_are_dashed_and_take_their_partners_hue(speech, quick_run):
    schedules = {
        "script": {"utterances": 8},
        "errors": {"utterances": 8, "caregiver": "repeat-errors"},
        "yoked": {"yoked_to": "errors"},
    }
    results = quick_run(speech(schedules=schedules, probes=[{"kind": "accuracy", "every": 4}]))
    ProbeView(View(results), "accuracy").curves("accuracy")(figure := Figure())
    keys = figure.legends[0].legend_handles[:3]
    assert [(x.get_color(), x.get_ls()) for x in keys] == [
        (GREY, "--"),
        ("#0072B2", "-"),
        ("#66aad0", "--"),
    ]
    (said,) = turns.caregivers(View(results)).answers
    assert "In “errors”, the caregiver returned to" in said.text


@pytest.fixture
def with_a_keyword(speech, units_file, quick_run, tmp_path):
    def report(keyword, **more):
        (tmp_path / "u.csv").write_text(units_file.read_text().replace("ball", keyword), "utf-8")
        scenario = speech(corpus={"path": tmp_path / "u.csv"}, schedules={"s": {"utterances": 9}})
        return write_report(quick_run(scenario | more))

    return report


@pytest.mark.parametrize(("keyword", "named"), [("كرة", False), ("球", True)])
def test_a_missing_font_is_named(with_a_keyword, monkeypatch, keyword, named):
    monkeypatch.setattr(fonts, "_installed", dict)
    page = with_a_keyword(keyword).read_text("utf-8")
    assert ("No installed font has" in page) == ("Install Noto Sans CJK," in page) == named


def test_a_label_gets_an_installed_font_that_has_its_letters():
    label = (figure := Figure()).text(0, 0, "𝐀")  # in a font that comes with matplotlib
    assert not (lettering := fonts.give_fonts(figure)).missing and len(label.get_fontfamily()) == 2
    assert lettering.added
    figure.draw_without_rendering()  # a missing glyph would warn


def test_only_the_measures_that_rest_on_synthetic_data_say_so(speech, quick_run):
    probes = [{"kind": "accuracy", "name": name} for name in ("real", "lab")]
    schedules = {"s": {"utterances": 8}}
    results = quick_run(speech(learners={"delta": {}}, schedules=schedules, probes=probes))
    results.record.notes += noted(
        [[note("Said by a machine.", "test", probe="lab", synthetic=True)]]
    )

    assert "synthetic" not in opening(results)
    assert ["synthetic" in table.caption for table in headlines(results)] == [False, True]
    stamps = {name: picture.stamp for name, picture in pictures_of(sections_of(results)).items()}
    assert stamps["real-final"] == ""
    assert stamps["lab-final"].endswith(", with synthetic stimuli in lab")
    assert flag_of(results.record) == "The measures of lab rest on synthetic stimuli."
    for probes, start in [(["lab"], "On synthetic data, it"), (["lab", "real"], "Partly on")]:
        assert with_its_data(["It rose."], results.record, probes)[0].startswith(start)


def test_a_users_labels_are_shown_as_typed(speech, quick_run):
    sweep = {"v1.5": {"n=1": {"learners.delta.rate": 0.1}, "N=2": {"learners.delta.rate": 0.2}}}
    scenario = speech(replicates=1, learners={"delta": {}}, schedules={"s": {"utterances": 8}})
    results = quick_run(scenario | {"sweep": sweep})
    assert list(View(results).runs["condition"]) == ["v1.5 n=1", "v1.5 N=2"]
    assert "for v1.5 n=1 and" in opening(results)


def test_a_swept_key_goes_by_its_label_but_files_keep_their_short_names(speech, quick_run):
    scenario = speech(replicates=1, schedules={"s": {"utterances": 8}})
    scenario["learners"] = {"delta": {}, "other": {"kind": "delta"}}
    results = quick_run(scenario | {"sweep": {"learners.delta.rate": [0.1, 0.2]}})
    view = View(results)
    run = view.pictured[0]
    assert run["condition"] == "delta, learning rate = 0.1"
    assert run["panel"] == "learning rate = 0.1 (for delta)"
    assert view.file_label(run).split() == ["delta", "rate", "0.1"]
    assert "learning rate" in headlines(results)[0].table
