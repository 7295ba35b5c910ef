"""Each saved item says which word it tests."""

from pathlib import Path

from firstwords.simulation import load_results
from firstwords.simulation.results.runfile import scores_of

STORED = Path(__file__).parents[2] / "stored"


def items_of(results, probe):
    return results.file(results.runs["key"][0]).arrays(f"items/{probe}/")


def test_a_test_utterance_has_its_keyword_and_a_word_has_itself(speech, quick_run):
    probes = [{"kind": "accuracy"}, {"kind": "vocabulary"}]
    results = quick_run(speech(replicates=1, learners={"delta": {}}, probes=probes))
    scores = scores_of(items_of(results, "accuracy"), "accuracy", "all", "all")
    keywords = results.utterances(results.runs["corpus"][0]).set_index("id")["keywords"]
    assert scores.words.tolist() == keywords[scores.items].tolist()
    assert items_of(results, "vocabulary")["words"].tolist() == ["ball", "cup", "dog", "shoe"]


def test_words_do_not_spell_out_an_utterance_whose_keywords_are_its_meanings(tmp_path, quick_run):
    lines = [f"{carrier} {thing}" for carrier in "abcdef" for thing in ("ball", "cup", "dog")]
    (tmp_path / "t.txt").write_text("\n".join([*lines, "lithium ball", "lithium cup"]))
    scenario = {
        "replicates": 1,
        "corpus": {"path": tmp_path / "t.txt", "meanings": "all", "split": {"share": 0.2}},
        "learners": {"tally": {}},
        "schedules": {"all": {}},
        "probes": [
            {"kind": "accuracy"},
            {"kind": "lexicon"},
            {"kind": "vocabulary", "min_count": 1},
        ],
    }
    results = quick_run(scenario)
    assert set(items_of(results, "accuracy")["words"]) == {""}
    for probe in ("lexicon", "vocabulary"):
        items = items_of(results, probe)
        assert "ball" in items["words"]
        assert "lithium" not in {*items["words"], *items["names"]}


def test_a_folder_that_saved_no_words_gets_them_from_its_keywords_or_names():
    items = items_of(load_results(STORED / "results-format-3"), "accuracy")
    assert items["words"].tolist() == items["levels/keyword"][items["groups/keyword"]].tolist()
    items = items_of(load_results(STORED / "results-format-3-drawn"), "lexicon")
    assert items["words"].tolist() == [name.split(" = ")[0] for name in items["names"]]
