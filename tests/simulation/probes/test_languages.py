"""Schedules and probes, where the input is in two languages."""

import numpy as np
import pandas as pd
import pytest

import firstwords as fw
from firstwords.encoders.basics.names import key_of
from firstwords.simulation.probes.meanings.knowledge import Yardstick
from firstwords.simulation.probes.meanings.usage import Usage

NAMES = {"ball": "pelota", "cup": "taza", "dog": "perro", "shoe": "zapato"}
TEXT = {"kind": "synthetic-text", "tokens": 20_000}
TWO_TEXTS = {
    "kind": "joined",
    "sources": {"a": TEXT, "b": TEXT | {"labels": {"language": "spa"}}},
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Both parents can name each thing in both languages. One test utterance mixes them."""
    monkeypatch.chdir(tmp_path)
    rows = [
        (word, thing, speaker, language, part)
        for thing, spanish in NAMES.items()
        for language, word in (("eng", thing), ("spa", spanish))
        for speaker in ("mother", "father")
        for part in ["train"] * 6 + ["test"]
    ]
    rows += [("ball taza", "cup", "mother", "mixed", part) for part in ("train", "test")]
    columns = ["words", "keywords", "speaker", "language", "split"]
    pd.DataFrame(rows, columns=columns).to_csv("home.csv", index=False)

    def scenario(schedule, *probes):
        return {
            "replicates": 1,
            "corpus": {"path": "home.csv"},
            "learners": {"tally": {}},
            "schedules": {"s": schedule},
            "probes": list(probes) or [{"kind": "vocabulary", "by": "language"}],
        }

    return scenario


def finals(results, group="all"):
    rows = results.measures.query("final and group == @group")
    return dict(zip(rows["measure"], rows["value"], strict=True))


def heard(scenario):
    stream = fw.Scenario(**scenario).simulate().stream
    return stream.corpus.table.assign(thing=stream.corpus.keywords).iloc[stream.rows]


def test_vocabulary_is_counted_by_word_by_concept_and_in_pairs(home, quick_run):
    stages = [
        {"keywords": ["ball", "cup", "dog"], "where": {"language": "eng"}},
        {"keywords": ["ball", "cup"], "where": {"language": "spa"}},
    ]
    results = quick_run(home({"stages": stages}), report=True)
    assert finals(results) == {
        "words_known": 5,
        "words_tested": 8,
        "concepts_known": 3,
        "concepts_tested": 4,
        "translation_equivalents": 2,
    }
    assert finals(results, "spa") == {"words_known": 2, "words_tested": 4}
    page = (results.folder / "report.html").read_text()
    assert "translation equivalents" in page and "were not scored (1)" in page


def test_a_monolingual_learner_knows_all_its_words_and_none_of_the_others(home, quick_run):
    results = quick_run(home({"where": {"language": "eng"}}))
    known = [finals(results, group)["words_known"] for group in ("all", "eng", "spa")]
    assert known == [4, 4, 0]


def test_an_interval_over_words_takes_a_concepts_words_together(home, quick_run):
    schedules = {
        "one": {"where": {"language": "eng"}},
        "two": {"shares": {"language": {"eng": 1, "spa": 1}}},
    }
    results = quick_run(home({}) | {"schedules": schedules, "replicates": 2})
    for measure, items, gain in (("words_known", 8, 4), ("translation_equivalents", 4, 4)):
        [row] = results.compare(measure=measure, schedule=["two", "one"]).to_dict("records")
        assert (row["items"], row["words"], row["estimate"]) == pytest.approx((items, 4, gain))


def test_shares_are_met_in_every_stage_and_spread_over_speakers_and_things(home):
    stages = [
        {"utterances": 16, "shares": {"language": {"eng": 1, "spa": 1}}},
        {"utterances": 32, "shares": {"language": {"eng": 0.25, "spa": "rest"}}},
    ]
    said = heard(home({"stages": stages}))
    for stage, each in ((said[:16], {"eng": 1, "spa": 1}), (said[16:], {"eng": 1, "spa": 3})):
        counts = stage.groupby(["language", "speaker", "thing"]).size()
        assert len(counts) == 16
        assert {language: set(counts[language]) for language in each} == {
            language: {count} for language, count in each.items()
        }


def test_each_parent_can_be_given_one_language(home):
    shares = {"speaker+language": {"mother+eng": 2, "father+spa": 1}}
    said = heard(home({"utterances": 30, "shares": shares}))
    assert said.groupby(["speaker", "language"]).size().to_dict() == {
        ("father", "spa"): 10,
        ("mother", "eng"): 20,
    }


@pytest.mark.parametrize(
    ("schedule", "probe", "cause"),
    [
        ({"shares": {"language": {"fra": 1}}}, {}, "has no language 'fra'"),
        ({}, {"where": {"language": "fra"}}, "has no language 'fra'"),
        ({"utterances": 90, "shares": {"language": {"eng": 9, "spa": 1}}}, {}, "'eng' has 48"),
    ],
)
def test_what_the_corpus_cannot_give_is_named(home, quick_run, schedule, probe, cause):
    with pytest.raises(fw.InputError, match=cause):
        quick_run(home(schedule, {"kind": "vocabulary", **probe}))


def test_a_word_counts_for_its_own_language_in_a_mixed_utterance(tmp_path, quick_run):
    lines = ["@Begin", "@Languages:\teng, spa", "@Participants:\tMOT Mother"]
    (tmp_path / "a.cha").write_text("\n".join([*lines, *["*MOT:\tthe big perro@s ."] * 10, "@End"]))
    results = quick_run(
        {
            "corpus": {"path": tmp_path / "a.cha"},
            "replicates": 1,
            "learners": {"ppmi": {}},
            "schedules": {"s": {}},
            "probes": [{"kind": "vocabulary", "by": "language"}],
        }
    )
    assert [finals(results, group)["words_tested"] for group in ("eng", "spa")] == [2, 1]


def test_a_word_of_a_stray_language_is_not_counted_as_unknown(tmp_path, quick_run):
    lines = ["@Begin", "@Languages:\teng, spa", "@Participants:\tMOT Mother"]
    lines += [f"*MOT:\t{letter}ig perro@s ." for letter in "abcdefghijklmnopqrst"]
    (tmp_path / "a.cha").write_text("\n".join([*lines, "@End"]))
    study = {"replicates": 1, "learners": {"ppmi": {}}, "schedules": {"s": {}}}
    probes = [{"kind": "vocabulary", "min_count": 1}]
    results = quick_run(study | {"corpus": {"path": tmp_path / "a.cha"}, "probes": probes})
    assert finals(results)["words_tested"] == 20


def test_to_tell_the_languages_apart_is_not_to_know_their_words():
    corpus = fw.Joined(sources=TWO_TEXTS["sources"]).read()
    usage = Usage(corpus, np.arange(len(corpus)))

    def only_the_language(words):
        noise = np.array([np.random.default_rng(key_of(word)).normal(size=50) for word in words])
        return noise + 3 * np.array(
            [[corpus.word_languages[word] == "eng" or -1] for word in words]
        )

    words = corpus.symbols.ranked[:200]
    assert abs(Yardstick(usage).knowledge(only_the_language, words).mean()) < 0.03
    usage.languages = np.full(len(usage.words), "")
    assert Yardstick(usage).knowledge(only_the_language, words).mean() > 0.3


def norms_of(corpus, quick_run, **options):
    scenario = {"learners": {"ri": {}}, "schedules": {"s": {}}, "replicates": 1}
    return quick_run(scenario | {"corpus": corpus, "probes": [{"kind": "norms", **options}]})


def test_norms_find_only_words_of_their_own_language(quick_run):
    results = norms_of(TWO_TEXTS, quick_run)
    tokens = results.file(results.runs["key"][0]).arrays("arrays/norms/")["token"].tolist()
    languages = (
        fw.Scenario(
            corpus=TWO_TEXTS, learners={"ri": {}}, schedules={"s": {}}, probes=[{"kind": "norms"}]
        )
        .simulate()
        .stream.corpus.word_languages
    )
    assert {languages[token] for token in tokens} == {"eng"}
    assert any(token.endswith("(2)") for token in tokens)


def test_norms_of_the_wrong_language_are_named(quick_run, tmp_path):
    with pytest.raises(fw.InputError, match="norms of English, and `where` asks for .* spa"):
        norms_of(TWO_TEXTS, quick_run, where={"language": "spa"})

    only_spanish = TWO_TEXTS | {"sources": {"b": TWO_TEXTS["sources"]["b"]}}
    assert "r2_gain" not in finals(norms_of(only_spanish, quick_run))

    (tmp_path / "own.csv").write_text("word,aoa,language\ndog,18,French (French)\n")
    with pytest.raises(fw.InputError, match=r"norms of French \(French\).* in (eng|spa) and"):
        norms_of(TWO_TEXTS, quick_run, norms=tmp_path / "own.csv")


def test_a_word_list_keeps_to_its_language(quick_run):
    def tokens(sources):
        corpus = fw.Joined(sources=sources).read()
        return fw.Categories.prepare(fw.Categories.Options(), corpus)["tokens"], corpus

    found, corpus = tokens(TWO_TEXTS["sources"])
    for pos in "nv":
        own = [token for word, token in found.items() if token and word.startswith(pos)]
        assert len({corpus.word_languages[token] for token in own}) == 1


def test_exclusivity_does_not_depend_on_a_language_that_was_never_heard(home, quick_run, tmp_path):
    rows = [f"test,new,dax,gadget,{thing}" for thing in NAMES]
    (tmp_path / "lab.csv").write_text("\n".join(["phase,condition,words,keywords,foils", *rows]))
    study = home({"where": {"language": "eng"}}, {"kind": "looking", "stimuli": "lab.csv"})
    english = study | {"corpus": {"path": "home.csv", "where": {"language": "eng"}}}
    assert finals(quick_run(study))["looking"] == finals(quick_run(english))["looking"] > 0.6
