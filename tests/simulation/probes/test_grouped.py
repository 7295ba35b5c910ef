"""`by` and `where`, on a home with two languages about the same four things."""

import numpy as np
import pandas as pd
import pytest

from firstwords.simulation import InputError
from firstwords.simulation.results.runfile import scores_of

NAMES = {
    "eng": {"ball": "ball", "cup": "cup", "dog": "dog", "shoe": "shoe"},
    "spa": {"ball": "bola", "cup": "taza", "dog": "perro", "shoe": "zapato"},
}
ENGLISH_ONLY = {"s": {"shares": {"language": {"eng": 1}}}}
OWN_PROBE = """
import firstwords as fw

class Asked(fw.Probe):
    Options = fw.ItemOptions

    def look(self, memory, moment):
        yield fw.Measure("asked", len(self.situation.rows("test")))
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Each name comes twelve times in training. The Spanish for shoe is not tested."""
    monkeypatch.chdir(tmp_path)
    rows = []
    gold = []
    for language, names in NAMES.items():
        for thing, name in names.items():
            rows += [(name, thing, language, "zqxroom", "train")] * 12
            rows += [(name, thing, language, "zqxroom", "test")] * (name != "zapato")
            gold.append((name, thing, "toy" if thing in ("ball", "dog") else "tool"))
    columns = ["words", "keywords", "language", "room", "split"]
    pd.DataFrame(rows, columns=columns).to_csv("home.csv", index=False)
    words = pd.DataFrame(gold, columns=["word", "object", "category"])
    words[["word", "object"]].to_csv("gold.csv", index=False)
    words[["word", "category"]].to_csv("list.csv", index=False)

    def scenario(*probes, **keys):
        return {
            "replicates": 1,
            "corpus": {"path": "home.csv"},
            "learners": {"tally": {}},
            "schedules": {"s": {}},
            "probes": list(probes),
        } | keys

    return scenario


def final(results, measure, group_by="language"):
    rows = results.measures.query("final and measure == @measure and group_by == @group_by")
    return dict(zip(rows["group"], rows["value"], strict=True))


def test_a_keyword_is_known_in_the_language_in_which_it_was_tested(home, quick_run):
    results = quick_run(home({"kind": "vocabulary", "by": "language"}, schedules=ENGLISH_ONLY))
    assert final(results, "words_known") == {"eng": 4, "spa": 0}
    assert final(results, "words_tested") == {"eng": 4, "spa": 3}

    items = results.file(results.runs["key"][0]).arrays("items/vocabulary/")
    spanish = scores_of(items, "words_known", "language", "spa")
    tested = ~np.isnan(spanish.values[-1])
    assert spanish.words[tested].tolist() == ["ball", "cup", "dog"]
    assert spanish.values[-1, tested].tolist() == [0, 0, 0]


def test_a_lexicon_is_ranked_afresh_for_each_language(home, quick_run):
    probe = {"kind": "lexicon", "gold": "gold.csv", "by": "language"}
    assert final(quick_run(home(probe)), "f") == {"eng": 1, "spa": 1}
    assert final(quick_run(home(probe, schedules=ENGLISH_ONLY)), "f") == {"eng": 1, "spa": 0}


@pytest.mark.parametrize(
    "probe",
    [
        {"kind": "accuracy"},
        {"kind": "forced-choice"},
        {"kind": "vocabulary"},
        {"kind": "vocabulary", "gold": "gold.csv"},
        {"kind": "vocabulary", "of": "words"},
        {"kind": "acquisition"},
        {"kind": "acquisition", "lists": {"nouns": "list.csv"}, "of": "categories"},
        {"kind": "categories", "lists": {"nouns": "list.csv"}},
        {"kind": "lexicon", "gold": "gold.csv"},
    ],
    ids=lambda probe: " ".join(map(str, probe.values())),
)
def test_a_group_is_what_where_gives_and_grouping_changes_no_total(home, quick_run, probe):
    probe = probe | {"every": 10}
    probes = [
        probe | {"name": "plain"},
        probe | {"name": "by", "by": "language"},
        probe | {"name": "where", "where": {"language": "SPA"}},
    ]
    schedules = {"s": {"shares": {"language": {"eng": 2, "spa": 1}}}}
    scenario = home(*probes, learners={"ri": {"dimensions": 50}}, schedules=schedules)
    measures = quick_run(scenario, report=True).measures
    values = measures.set_index(["probe", "group", "measure", "checkpoint"])["value"].sort_index()
    assert values["by", "all"].equals(values["plain", "all"])
    spanish = values["by", "spa"]
    assert len(spanish) and spanish.equals(values["where", "all"][spanish.index])


def test_the_words_of_a_group_are_those_that_it_says(home, quick_run):
    learners = {"ri": {"dimensions": 50}}
    probe = {"kind": "vocabulary", "of": "words", "by": "language"}
    assert final(quick_run(home(probe, learners=learners)), "words_tested") == {"eng": 4, "spa": 4}
    probe = {"kind": "categories", "lists": {"nouns": "list.csv"}, "by": "language"}
    results = quick_run(home(probe, learners=learners))
    items = results.file(results.runs["key"][0]).arrays("items/categories/")
    spanish = scores_of(items, "ap", "language", "spa")
    assert set(spanish.items[~np.isnan(spanish.values[-1])]) == set(NAMES["spa"].values())


def test_norms_are_fitted_to_the_words_of_a_group(home, quick_run):
    rows = [(f"w{word} w{(word + 1) % 20}", "ball", "eng") for word in range(20)]
    rows += [(f"v{word}", "ball", "spa") for word in range(16)] + [("w1", "ball", "fra")]
    pd.DataFrame(rows, columns=["words", "keywords", "language"]).to_csv("home.csv", index=False)
    words = [f"w{word}" for word in range(20)] + [f"v{word}" for word in range(16)]
    pd.DataFrame({"word": words, "aoa": 16 + np.arange(36) % 9}).to_csv("norms.csv", index=False)
    probe = {"kind": "norms", "norms": "norms.csv", "by": "language"}
    results = quick_run(home(probe, learners={"ri": {"dimensions": 50}}))
    assert final(results, "words_scored") == {"eng": 20, "spa": 16}
    assert any("too few items to score: fra" in str(each.note) for each in results.record.notes)


def test_a_group_has_its_own_chance_where_that_differs(home, quick_run):
    table = pd.read_csv("home.csv")
    table["foils"] = np.where((table["language"] == "spa") & (table["split"] == "test"), "shoe", "")
    table.to_csv("home.csv", index=False)
    results = quick_run(home({"kind": "forced-choice", "by": "language"}))
    assert final(results, "chance") == pytest.approx({"eng": 0.25, "spa": 0.5})


def test_groups_can_be_compared(home, quick_run):
    asked = {"measure": "words_known", "group_by": "language", "compare": {"group": ["eng", "spa"]}}
    probe = {"kind": "vocabulary", "by": "language"}
    results = quick_run(home(probe, replicates=3, schedules=ENGLISH_ONLY, hypotheses=[asked]))
    assert set(results.hypotheses["estimate"]) == {4}


def test_a_probe_of_ones_own_gets_both(home, quick_run, tmp_path):
    (tmp_path / "own_grouped.py").write_text(OWN_PROBE)
    probe = {"kind": "own_grouped:Asked", "by": "language", "where": {"keyword": ["cup", "shoe"]}}
    assert final(quick_run(home(probe)), "asked") == {"eng": 2, "spa": 1}


STIMULI = """phase,condition,words,keywords,foils,room
test,old,ball,ball,cup,Near
test,old,cup,cup,ball,near
test,new,bola,ball,cup,near
test,new,taza,cup,ball,far
"""


def test_in_the_lab_they_name_columns_of_the_stimuli(home, quick_run, tmp_path):
    (tmp_path / "lab.csv").write_text(STIMULI)
    probe = {"kind": "looking", "stimuli": "lab.csv"}
    asked = {"measure": "looking", "group_by": "room", "compare": {"group": ["near", "far"]}}
    scenario = home(probe | {"by": "room"}, schedules=ENGLISH_ONLY, hypotheses=[asked])
    results = quick_run(scenario | {"replicates": 2})
    by_room = {room.lower(): value for room, value in final(results, "looking", "room").items()}
    assert by_room == pytest.approx({"near": (1 + 1 + 0.5) / 3, "far": 0.5})
    assert "room" not in results.order()  # the corpus has a column of that name too

    far = quick_run(home(probe | {"where": {"room": "far"}}, schedules=ENGLISH_ONLY))
    assert final(far, "looking", "condition") == {"new": 0.5}


@pytest.mark.parametrize(
    ("probe", "message"),
    [
        ({"kind": "vectors", "by": "language"}, "by does not apply, since this probe has no test"),
        ({"kind": "concepts", "where": {"language": "eng"}}, "where does not apply"),
        ({"kind": "vocabulary", "by": "tongue"}, "by: .* no column 'tongue'"),
        ({"kind": "vocabulary", "by": "keyword"}, "a grouping of their own"),
        ({"kind": "vocabulary", "where": {"language": "fra"}}, "where: .* no language 'fra'"),
        ({"kind": "vocabulary", "where": {"keyword": "cup"}}, "only one keyword"),
        ({"kind": "accuracy", "where": {"split": "train"}}, "no test utterance with a keyword has"),
    ],
)
def test_what_has_no_meaning_is_refused(home, quick_run, probe, message):
    with pytest.raises(InputError, match=message):
        quick_run(home(probe))
