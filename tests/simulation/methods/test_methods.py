"""A Methods section says what was run, and nothing else."""

import re
from itertools import combinations
from pathlib import Path
from typing import Literal, get_args, get_origin

import pandas as pd
import pytest
import yaml

from firstwords.encoders.basics.describing import Facts
from firstwords.encoders.basics.notes import note
from firstwords.simulation import fit, load_scenario
from firstwords.simulation.folders.results import Results
from firstwords.simulation.methods import methods_of
from firstwords.simulation.methods.paper import Paper, account, escaped
from firstwords.simulation.methods.works import library
from firstwords.simulation.probes.probe import ProbeOptions
from firstwords.simulation.running.plan import make_plan
from firstwords.simulation.running.record import record_of
from firstwords.simulation.scenario.components import FAMILIES, built_in
from firstwords.simulation.scenario.hypothesis import Hypothesis
from firstwords.simulation.scenario.point import Spec
from firstwords.simulation.scenario.portable import Portable
from firstwords.simulation.schedules.schedule import Role, Schedule
from firstwords.simulation.statistics.remarks import remarks

ROOT = Path(__file__).parents[3]
KINDS = [(family, kind) for family, (kinds, _) in FAMILIES.items() for kind in kinds]
CONTRAST = {"compare": {"schedule": ["mixed", "blocked"]}}


def planned(scenario, **changes):
    """The Methods of a study, which without hypotheses need no runs."""
    loaded = load_scenario(scenario, overrides=changes)
    record = record_of(make_plan(loaded).encode(), Portable(loaded.name, loaded.document))
    return methods_of(Results(Path(), record)).markdown()


def written(results):
    return (results.folder / "methods.md").read_text("utf-8")


def choices(annotation):
    for inner in get_args(annotation):
        yield from [inner] if get_origin(annotation) is Literal else choices(inner)


def values_of(field):
    """Several values that an option might have."""
    usual = None if field.is_required() else field.default
    if hasattr(usual, "kind"):
        return [{"kind": "mfcc"}, *({"kind": "npy", "step": x} for x in (0.01, 0.02))]
    if hasattr(usual, "speakers"):
        return [dict(usual) | x for x in ({}, {"speakers": ["a"]}, {"audio": "b"})]
    if isinstance(usual, bool):
        return [True, False]
    if isinstance(usual, tuple):
        return [[0, 1], [0, 2], [1, 2]]
    if isinstance(usual, list | dict):
        return [[2, 3], [2, 4], [2]]
    return list(choices(field.annotation)) or [0.25, 3, 4]


@pytest.mark.parametrize(("family", "kind"), KINDS)
def test_each_option_of_each_kind_changes_its_account(family, kind):
    fields = built_in(family, kind).Options.model_fields
    usual = {"kind": kind} | {key: "x" for key, x in fields.items() if x.is_required()}
    usual |= {"front_end": {"kind": "mfcc"}} if "front_end" in fields else {}
    usual |= {"snr": 1} if "noise" in fields else {}
    hearing = {"hear_codes": ["a"], "hear_pairs": ["a"], "columns": ["role", "text"]}
    worlds = [Facts(x, lemmas=True, **hearing) for x in ("text", "audio")]
    for key in set(fields) - {"split" if family == "corpus" else "", *ProbeOptions.model_fields}:
        accounts = (
            [x for facts in worlds for x in account(family, usual | {key: value}, facts, "It")]
            for value in values_of(fields[key])
            if (key, value) != ("split_at", "auto")  # it is `punctuation`, or an error
        )
        said = [[x.worded(lambda *_: "") for x in notes] for notes in accounts]
        assert all(a != b for a, b in combinations(said, 2)), key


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
    told = [x for x in said.splitlines() if x.startswith("Stage")]
    assert ["spoken by f1" in x and "5 dB" in x for x in told] == [True, False, True]


OF_OTHER_KINDS = "trend", "best", "against", "seek"  # test_planning.py has their Methods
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
    told = re.findall(r"^Hypothesis (\d+) (.*)", written(results), re.M)
    assert [int(number) for number, _ in told] == list(range(1, len(hypotheses) + 1))
    assert len({text for _, text in told}) == len(hypotheses)
    assert ["forced-choice accuracy" in x for _, x in told] == [
        x["probe"] == "forced-choice" for x in hypotheses
    ]
    assert ["could not be tested" in x for _, x in told].index(True) == len(hypotheses) - 2
    assert {"name", "compare", *OF_OTHER_KINDS, *(k for x in hypotheses for k in x)} == set(
        Hypothesis.model_fields
    )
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
    assert all(f"“{rate}”" in said for rate in rates) and "rate was 0.03 to 0.9" in said


def test_what_differs_between_levels_is_told_of_those_levels(speech):
    schedules = {"s": {"order": "blocked", "utterances": 96, "repeat": True}}
    sweep = {"schedules.s.speakers": [["ann", "bob"], ["ann", "bob", "cat"]]}
    said = planned(speech(schedules=schedules, sweep=sweep, replicates=2))
    two, three = (x for x in said.splitlines() if "The schedule “s”" in x)
    assert "partly" not in two and "of which 64 were distinct" in two
    assert "only partly counterbalanced" in three and "cat" in three.partition(":")[0]
    assert "distinct utterances: one has 64 where another has 96" in said


def test_values_that_differ_go_in_a_table():
    paper = Paper([{"a": a, "b": b} for a in "12" for b in "xy"])
    paper.paragraph([note("It ran."), note("Its size was {size}.", size=x)] for x in (5, 5, 7, 7))
    assert paper.markdown().split("\n\n")[1:4] == [
        "It ran. Its size was 5 or 7. Table 1 has each value.",
        "Table 1. What differed with “a”.",
        "| a | size |\n| --- | --- |\n| 1 | 5 |\n| 2 | 7 |",
    ]


def test_a_keyword_that_is_never_in_view_has_its_rule_stated(speech, quick_run):
    schedules = {"half": {"keywords": ["ball", "cup"]}}
    results = quick_run(speech(schedules=schedules, probes=[{"kind": "forced-choice"}]))
    for text in (written(results), " ".join(remarks(results.record))):
        assert "test 2 keywords that they never have" in text and "otherwise 0" in text


def test_what_was_tuned_is_called_so(speech, quick_run):
    results = quick_run(speech(learners={"mine": {"kind": "delta", "tuned": "to look good"}}))
    for text in (written(results), " ".join(remarks(results.record))):
        assert "defaults of delta were tuned on" in text and "mine were chosen to look good" in text


def test_a_plug_in_is_the_users_own_with_all_its_options():
    options = {"kind": "mine:Model", "source_digest": "abc", "window": 3, "forgetting": 0}
    said = " ".join(map(str, account("learners", options, Facts(), "The learner {x}")))
    assert said.startswith("The learner {x} was our own code (mine:Model")
    assert "window = 3; forgetting = 0." in said


def test_a_fit_gives_bounds_for_free_options_and_values_for_the_rest(tmp_path):
    learners = {"fazly": {"free": {"smoothing": [0.001, 2]}}}
    scenario = {"published": "yu-smith-2007", "learners": learners, "folds": 0, "starts": 1}
    said = written(fit(scenario, tmp_path / "f", jobs=1, report=False, progress=False))
    assert "We fitted the smoothing of meanings (λ), between 0.001 and 2." in said
    assert "(β) was 8,500" in said and "(λ) was" not in said and "4 alternatives" in said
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
    assert "random order" in said and "drew its own" in said and "order of the corpus" not in said


def test_a_sweep_of_one_probe_does_not_repeat_the_tests_of_another(speech, quick_run):
    probes = [{"kind": "accuracy"}, {"kind": "forced-choice"}]
    asked = [CONTRAST | {"probe": x["kind"]} for x in probes]
    sweep = {"probes.1.alternatives": [2, 3]}
    rows = quick_run(speech(probes=probes, hypotheses=asked, sweep=sweep)).hypotheses
    assert list(rows["probe"]) == ["accuracy", "forced-choice", "forced-choice"]
    assert [bool(x) for x in rows["given"]] == [False, True, True]
