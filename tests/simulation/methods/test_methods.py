"""A Methods section says what was run, and nothing else."""

import re
from pathlib import Path

import pandas as pd
import pytest
import yaml

from firstwords.encoders.basics.notes import note
from firstwords.simulation import fit, load_scenario
from firstwords.simulation.folders.results import Results
from firstwords.simulation.methods import methods_of
from firstwords.simulation.methods.paper import Paper, Table, escaped
from firstwords.simulation.methods.remarks import remarks
from firstwords.simulation.methods.works import library
from firstwords.simulation.running.plan import make_plan
from firstwords.simulation.running.record import record_of
from firstwords.simulation.scenario.point import Spec
from firstwords.simulation.scenario.portable import Portable
from firstwords.simulation.schedules.schedule import Role, Schedule
from firstwords.simulation.statistics.kinds.contrast import Contrast

ROOT = Path(__file__).parents[3]
CONTRAST = {"compare": {"schedule": ["mixed", "blocked"]}}


def plan_of(scenario, **changes):
    loaded = load_scenario(scenario, overrides=changes)
    record = record_of(make_plan(loaded).encode(), Portable(loaded.name, loaded.document))
    return Results(Path(), record)


def planned(scenario, **changes):
    """The Methods of a study, which without hypotheses need no runs."""
    return methods_of(plan_of(scenario, **changes)).markdown()


def row(said, heading):
    """The cells of the one row of a table that starts so."""
    (line,) = (line for line in said.splitlines() if line.startswith(f"| {heading}"))
    return line.strip("| ").split(" | ")[1:]


def written(results):
    return (results.folder / "methods.md").read_text("utf-8")


STAGES = [{"utterances": 8}, {"utterances": 8}]
# Each entry has variants of one part of a scenario. No two may have the same Methods.
VARIANTS = {
    "seed": [1, 2],
    "replicates": [1, 2, 3],
    "redraw": [True, False],
    "pictured": [1, 2],
    "corpus.where": [{}, {"sex": "f"}, {"sex": "m"}],
    "corpus.shuffle_keywords": [True, False],
    "corpus.split": [
        *({}, {"share": 0.2}, {"share": 0.3}, {"per_cell": 2}, {"dev": 0.2}, {"rotate": 1}),
        *({"by": "speaker"}, {"by": "sex"}, {"rotate": "all-but-one"}),
        *({"by": "speaker", "groups": x} for x in ("ann", "bob")),
        *({"test_speakers": x} for x in ("ann", "bob")),
        *({"dev_speakers": x} for x in ("ann", "bob")),
    ],
    "vary": [
        {"visual.wrong": {key: [0.1, x]}}
        for key in ("uniform", "log_uniform", "one_of")
        for x in (0.2, 0.3)
    ]
    + [{"visual.wrong": {"normal": [0.1, x], "within": [0, 0.2]}} for x in (1, 2)]
    + [{"w": {"uniform": [0, 0.2], "sets": x}} for x in ("visual.wrong", "visual.missing")],
    "schedules": [{x: {"keywords": "cup"} | y for x in "ab"} for y in ({}, {"match_tokens": True})],
    "encoder.lags": [[1], [1, 2]],
    "visual": [{}, {"code": "one-hot+speaker"}]
    + [{key: x} for key in ("noise", "missing", "wrong") for x in (0.1, 0.2)]
    + [{"distractors": x} for x in (1, 2)],
    "learners.nmf.attention": [None, "follow", "random", "least-known"],
    "learners.nmf.choice": [None, {"lapse": 0.1}, {"lapse": 0.2}, {"exponent": 2}],
    "probes.0": [
        {"kind": "forced-choice"} | x
        for x in ({}, {"every": 8}, {"every": 9}, {"at": 8}, {"at": 9}, {"learners": "nmf"})
        + ({"every": 800, "unit": "tokens"}, {"every": 800})
    ],
    "schedules.mixed": [
        *({}, {"utterances": 8}, {"utterances": 9}, {"tokens": 400}, {"tokens": 401}),
        *({"speakers": x} for x in ("ann", "bob", {"ann": 1, "bob": 2}, {"ann": 2, "bob": 1})),
        *({"talkers": x} for x in (1, 2, [1, 2], [2, 1])),
        *({"keywords": x} for x in ("cup", "dog")),
        *({"vocabulary": x} for x in (1, 2)),
        *({"where": {"sex": x}} for x in "fm"),
        *({"utterances": 12, "shares": {"sex": {"f": x, "m": 1}}} for x in (1, 2)),
        *({"min_length": 1}, {"min_length": 2}, {"max_length": 90}, {"max_length": 91}),
        *({"max_length": 90, "length_in": "units"}, {"repeat": True}),
        *({key: x} for key in ("missing", "wrong", "distractors") for x in (0, 1)),
        *({"order": x} for x in ("corpus", "reversed", "shuffled", "shortest-first")),
        *({"order": "longest-first"}, {"order": "longest-first", "length_in": "units"}),
        *({"order": "blocked"} | x for x in ({}, {"by": "sex"}, {"blocks": "random"})),
        *({"order": "blocked", "block_size": x} for x in (4, 5)),
        *({"order": "blocked", "by": "sex", "blocks": list(x)} for x in ("fm", "mf")),
        *({"order": "skewed", "utterances": 9, "skew": x} for x in (1, 2)),
        {"utterances": 8, "take": "first"},
        *({"order": "shuffled", "unit": x} for x in ("speaker", "sex")),
        *({"spacing": x} for x in ({"targets": "cup"}, {"targets": "dog"}, {"choose": 1})),
        *({"spacing": {"choose": 2, key: 2}} for key in ("times", "gap", "delay")),
        *({"same_as": "blocked"}, {"yoked_to": "blocked"}),
        *(
            {"stages": [STAGES[0] | x, STAGES[1] | y]}
            for x in ({}, {"talkers": 1})
            for y in ({}, {"talkers": 1})
        ),
        *({"stages": [STAGES[0] | {"order": "corpus"}]}, {"stages": STAGES[:1]}),
        *({"stages": STAGES, "missing": 0.5}, {"stages": STAGES, "repeat": True}),
        *({"caregiver": {"kind": "scaffold"} | x} for x in ({}, {"start": 3}, {"voice": "ann"})),
        *({"caregiver": {"kind": "scaffold", "responsiveness": x}} for x in (0.2, 0.4)),
        *({"caregivers": {"a": {"share": x}, "b": {}}} for x in (1, 2)),
    ],
    "sweep": [{"visual.noise": x} for x in ([0, 1], [0, 2], [1, 2])]
    + [{"s": {"a": {}, "b": {"learners.nmf.prior": x}}} for x in (1, 2)],
}


@pytest.mark.parametrize("key", VARIANTS)
def test_any_change_to_a_study_changes_its_methods(speech, key):
    scenario = speech(probes=[{"kind": "forced-choice"}], sweep={})
    scenario["schedules"]["blocked"]["by"] = "keyword"
    said = {}
    for value in VARIANTS[key]:
        text = planned(scenario, **{key: value})
        assert said.setdefault(text, value) is value, f"{value} reads as {said[text]}"


def test_those_variants_leave_out_no_key_that_decides_results():
    tried = set(re.findall(r"\w+", repr(VARIANTS)))
    untried = {*Spec.model_fields, *Schedule.model_fields, *Role.model_fields} - tried
    assert untried == {"description", "published", "hypotheses", "ages", "snr", "noisy", "shorten"}


def test_every_stage_is_told_in_full_even_if_it_repeats_another():
    home = {"utterances": 2, "speakers": "f1", "snr": 5}
    corpus = {"kind": "synthetic-speech", "speakers": 2, "keywords": ["cup", "dog"], "train": 4}
    scenario = {"replicates": 1, "corpus": corpus, "learners": {"delta": {}}}
    scenario |= {"encoder": {"codebooks": [4]}, "probes": [{"kind": "accuracy"}]}
    said = planned(scenario | {"schedules": {"s": {"stages": [home, {"utterances": 2}, home]}}})
    assert row(said, "Speakers") == ["f1", "—", "f1"]
    assert row(said, "Signal-to-noise") == ["5", "—", "5"]


HYPOTHESES = [
    *({}, {"at": 32}, {"at": 64}, {"over": "area"}, {"over": "area", "at": 64}, {"over": "curve"}),
    *({"over": "time", "criterion": x} for x in (0.5, 0.6)),
    *({"margin": 0.1}, {"margin": 0.2}, {"paired": False}, {"group": "cup"}, {"group": "dog"}),
    *({"where": {"learner": "a"}}, {"pool": "learner"}, {"probe": "forced-choice"}),
    *({"group": "ann", "group_by": "speaker"}, {"group": "absent"}, {"measure": "chance"}),
]


def test_every_declared_test_appears_once_and_as_itself(speech, quick_run):
    probes = [{"kind": kind, "every": 32} for kind in ("accuracy", "forced-choice")]
    hypotheses = [CONTRAST | {"probe": "accuracy"} | x for x in HYPOTHESES]
    learners = {"a": {"kind": "delta"}, "b": {"kind": "delta", "rate": 0.1}}
    results = quick_run(speech(probes=probes, hypotheses=hypotheses, learners=learners))
    table = written(results).partition("The hypotheses.\n\n")[2].partition("\n\n")[0]
    told = table.splitlines()[2:]
    assert len(told) == len(set(told)) == len(hypotheses)
    assert ["Forced-choice accuracy" in line for line in told] == [
        each["probe"] == "forced-choice" for each in hypotheses
    ]
    assert ["| 2 of 2 |" in line for line in told[-3:]] == [False, True, True]
    assert {"name", *(key for each in hypotheses for key in each)} == set(Contrast.model_fields)
    tested = results.hypotheses.dropna(subset="estimate")
    assert all(f"(probe {x.probe})" in x.verdict for x in tested.itertuples())


def test_only_the_methods_that_were_used_are_named(speech, quick_run):
    learners = {"nmf": {"columns": 6}}
    asked = [CONTRAST | {"at": 2, "paired": False, "margin": 0.1}] * 2
    said = written(
        quick_run(
            speech(
                learners=learners,
                hypotheses=asked,
                replicates=3,
                probes=[{"kind": "accuracy", "at": [2]}],
            )
        )
    )
    assert "(Welch, 1947)" in said and "(Schuirmann, 1987)" in said and "Holm (1979)" in said
    assert not re.search(
        "paired t|permutation|MFCC|odebook|librosa|(was|were) synthetic|caregiver", said
    )


def test_a_long_sweep_stays_short_and_gives_every_level(speech):
    rates = [round(0.03 * i, 2) for i in range(1, 31)]
    scenario = speech(learners={"delta": {}}, replicates=1)
    said = planned(scenario | {"sweep": {"learners.delta.rate": rates}})
    assert len(said.split()) < len(planned(scenario).split()) + 60
    assert all(f"“{rate}”" in said for rate in rates) and "| 0.03 to 0.9 (varied" in said


def test_what_differs_between_levels_is_told_of_those_levels(speech):
    schedules = {"s": {"order": "blocked", "utterances": 96, "repeat": True}}
    sweep = {"schedules.s.speakers": [["ann", "bob"], ["ann", "bob", "cat"]]}
    said = planned(speech(schedules=schedules, sweep=sweep, replicates=2))
    assert row(said, r"\[ann, bob\]") == ["64", "ann and bob", "counterbalanced over replicates"]
    assert row(said, r"\[ann, bob, cat\]")[2] == "only partly counterbalanced over replicates"
    assert "distinct utterances: one has 64 where another has 96" in said


def test_a_sentence_that_holds_at_some_levels_starts_with_them(speech):
    sweep = {"probes.0.rule": ["best", "proportional"]}
    said = planned(speech(probes=[{"kind": "forced-choice"}], sweep=sweep))
    assert "at “best”: For the probe “forced-choice”: The learner chose the alternative" in said
    assert said.count("was a forced choice") == 1


def test_things_of_one_kind_share_a_paragraph_and_no_sentence_comes_twice(speech):
    learners = {"a": {"kind": "delta"}, "b": {"kind": "delta", "rate": 0.1}, "kalman": {}}
    probes = [{"kind": "forced-choice", "name": f"of {k}", "alternatives": k} for k in (2, 3)]
    probes += [{"kind": "vocabulary"}, {"kind": "acquisition"}]
    schedules = {name: {"caregiver": "scaffold", "repeat": True} for name in ("p", "q")}
    schedules |= {f"as {name}": {"yoked_to": name} for name in ("p", "q")}
    said = planned(speech(learners=learners, probes=probes, schedules=schedules))
    assert "Each of the learners “a” and “b” learned weights" in said
    assert "For the learners “a”, “b” and “kalman”: Feature counts were raised" in said
    assert row(said, "Learning rate") == ["1", "0.1"]
    assert "Testing with “of 2” and “of 3” was done at the end of the input." in said
    assert row(said, "Number of alternatives") == ["2", "3"]
    prose = [line for line in said.split("# References")[0].splitlines() if line[:1] not in "|#"]
    sentences = [each for line in prose for each in re.split(r"(?<=\.) (?=[A-Z])", line)]
    assert len(sentences) == len(set(sentences))


def test_what_holds_for_each_of_many_does_not_list_them(speech):
    probes = [{"kind": "accuracy", "name": name} for name in "abcd"]
    said = planned(speech(probes=probes))
    assert "Each of the 4 probes gave" in said and "Testing with each probe was done" in said


def test_a_table_may_cite_and_an_empty_section_has_no_heading():
    paper = Paper()
    paper.section("Nothing")
    paper.say([])
    paper.section("Tests")
    frame = pd.DataFrame({"Method": [note("{@holm1979:t}"), "a|b"], "n": [1200, float("nan")]})
    paper.say(Table("What was used.", frame))
    assert paper.markdown().split("\n\n")[1:4] == [
        "## Tests",
        "Table 1. What was used.",
        "| Method | n |\n|---|---|\n| Holm (1979) | 1,200 |\n| a\\|b |  |",
    ]
    assert paper.works == [library()["holm1979"]]


def test_a_caregiver_who_left_the_script_is_reported_by_what_was_said(speech, quick_run):
    schedules = {
        "few": {"caregiver": {"kind": "scaffold", "start": 1, "mastery": 30}},
        "idle": {"caregiver": {"kind": "scaffold", "responsiveness": 0}},
    }
    schedules = {name: own | {"utterances": 20, "repeat": True} for name, own in schedules.items()}
    said = written(quick_run(speech(learners={"delta": {}}, schedules=schedules)))
    assert row(said, "Keywords said (of 4)") == ["1", "—"]
    assert row(said, "Turns on which the caregiver left")[0].endswith("%")
    assert re.findall(r"In (\S+), a random order had .* spread evenly", said) == ["“idle”"]
    assert "The caregiver in “idle” kept to the script" in said


def test_schedules_are_said_to_share_their_utterances_only_if_they_did(speech, quick_run):
    schedules = {
        "mixed": {"utterances": 32},
        "blocked": {"utterances": 32, "order": "blocked"},
        "first": {"utterances": 32, "take": "first"},
    }
    said = written(quick_run(speech(learners={"delta": {}}, schedules=schedules)))
    assert "In every replicate, “mixed” and “blocked” presented the same utterances." in said
    assert "Not all the schedules presented the same utterances." in said


def test_a_setting_that_had_no_effect_is_left_out(speech):
    learners = {"isa": {"dimensions": 20}, "contingency": {}}
    schedules = {"s": {"wrong": 0.5, "utterances": 128}}
    said = planned(speech(learners=learners, schedules=schedules, visual={"wrong": 0.25}))
    assert row(said, "Share of utterances with the wrong") == ["50%"]
    assert not re.search("25%|Window|kinship|social cue|Zipf|odebook|Utterances taken", said)


def test_a_memory_that_had_already_learned_is_said_to_be_where_runs_started(speech):
    results = plan_of(speech(learners={"old": {"kind": "delta"}, "new": {"kind": "delta"}}))
    results.record.points[0].scenario.learners["old"]["trained_digest"] = "abc"
    said = methods_of(results).markdown()
    assert "The learner “old” had already learned before the study" in said
    assert row(said, "Digest of the memory") == ["abc", "—"]


def test_a_dotted_key_has_a_plain_label(speech):
    learners = {"a": {"kind": "delta"}, "b": {"kind": "delta"}}
    schedules = {"home": {"stages": [{"name": "early"}], "caregiver": "scaffold"}, "plain": {}}
    sweep = {"learners.a.rate": [0.5], "learners.b.rate": [0.5], "mine": {"on": {}}}
    results = plan_of(speech(learners=learners, schedules=schedules, sweep=sweep))
    labels = {
        "schedules.plain.utterances": "the number of utterances",
        "schedules.plain.spacing.gap": "the gap",
        "schedules.plain.shares.sex.f": "the share of utterances with sex f",
        "schedules.home.stages.early.snr": "the signal-to-noise ratio",
        "schedules.home.caregiver.start": "the number of keywords at the start",
        "learners.a.forgetting": "the forgetting rate",
        "learners.a.choice.lapse": "the lapse rate",
        "learners.b.rate": "the learning rate (b)",
        "visual.distractors": "the number of distractors",
        "corpus.split.share": "the share held out",
        "probes.0.split": "the utterances scored",
    }
    assert {key: results.label_of(key) for key in labels} == labels
    for key in ("mine", "learner", "learners.c.rate", "learners.a", "probes.9.at", "visual.x", ""):
        assert results.label_of(key) == key


def test_a_keyword_that_is_never_in_view_has_its_rule_stated(speech, quick_run):
    schedules = {"half": {"keywords": ["ball", "cup"]}}
    results = quick_run(speech(schedules=schedules, probes=[{"kind": "forced-choice"}]))
    for text in (written(results), " ".join(remarks(results.record))):
        assert "test 2 keywords that they never have" in text and "otherwise 0" in text


def test_what_was_tuned_is_called_so(speech, quick_run):
    results = quick_run(speech(learners={"mine": {"kind": "delta", "tuned": "to look good"}}))
    for text in (written(results), " ".join(remarks(results.record))):
        assert "defaults of delta were tuned on" in text and "mine were chosen to look good" in text


def test_a_fit_gives_bounds_for_free_options_and_values_for_the_rest(tmp_path):
    learners = {"fazly": {"free": {"smoothing": [0.001, 2]}}}
    scenario = {"published": "yu-smith-2007", "learners": learners, "folds": 0, "starts": 1}
    said = written(fit(scenario, tmp_path / "f", jobs=1, report=False, progress=False))
    assert row(said, "Smoothing of meanings (λ)") == ["fitted, between 0.001 and 2"]
    assert row(said, "Expected number of meanings") == ["8,500"] and "4 alternatives" in said
    assert "synthetic ones: 20 random orders" in said and "of Yu and Smith (2007)." in said
    assert "cross-validation" not in said and "stochastic" not in said


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("<b>[a](b)\n# *c* @d $e$ &amp;", r"\<b\>\[a\](b) \# \*c\* \@d \$e\$ \&amp;"),
        ("_a_b_ http://c", r"\_a_b\_ http\://c"),
        ("{@holm1979}", r"\{\@holm1979\}"),
        ("/ba/", "/ba/"),
        (1e-5, "0.00001"),
        ([1000, 2.0, "x"], "1,000, 2 and x"),
    ],
)
def test_values_stay_text(value, text):
    assert escaped(str(note("{x}", x=value))) == text


def test_every_reference_is_cited_and_every_citation_has_a_reference():
    files = [x for top in ("agents", "encoders", "simulation") for x in ROOT.glob(f"{top}/**/*.py")]
    files += ROOT.glob("scenarios/published/*")
    text = "".join(x.read_text("utf-8") for x in files)
    assert set(re.findall(r"(?:\{@|\ncite: )(\w+)", text)) == library().keys()
    assert "Bulletin & Review" in library()["kachergis2012"].formatted()
    assert library()["holm1979"].formatted() == (
        "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
        "Journal of Statistics, 6(2), 65–70."
    )


def test_the_citation_file_agrees_with_what_a_methods_section_cites():
    citation, work = yaml.safe_load((ROOT / "CITATION.cff").read_bytes()), library()["firstwords"]
    assert (citation["title"], citation["authors"]) == (work["title"], [{"name": work["author"]}])
    assert citation["date-released"][:4] == work["year"]


def test_a_column_called_transcript_does_not_make_speech_running_text(speech, units_file, tmp_path):
    pd.read_csv(units_file).assign(transcript="x").to_csv(tmp_path / "u.csv", index=False)
    scenario = speech(schedules={"s": {"stages": STAGES}})
    said = planned(scenario, **{"corpus.path": tmp_path / "u.csv"})
    assert "random order" in said and "drawn for each" in said and "that of the corpus" not in said


def test_a_sweep_of_one_probe_does_not_repeat_the_tests_of_another(speech, quick_run):
    probes = [{"kind": "accuracy"}, {"kind": "forced-choice"}]
    asked = [CONTRAST | {"probe": x["kind"]} for x in probes]
    sweep = {"probes.1.alternatives": [2, 3]}
    rows = quick_run(speech(probes=probes, hypotheses=asked, sweep=sweep)).hypotheses
    assert list(rows["probe"]) == ["accuracy", "forced-choice", "forced-choice"]
    assert [bool(x) for x in rows["given"]] == [False, True, True]
