"""Learners with two languages, for docs/findings/bilingual.md.

python benchmarks/bilingual.py speech
python benchmarks/bilingual.py transcripts ENGLISH_FOLDER CATALAN_FOLDER
python benchmarks/bilingual.py exclusivity
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd

import firstwords as fw
from firstwords import scenarios

SPANISH = "schedules.unbalanced.shares.language.spa"
CATALAN = "schedules.home.shares.language.cat"
SWAPPED = {"speaker+language": ["f1+spa", "m1+eng"]}
AS_AT_HOME = {"speaker+language": ["f1+eng", "m1+spa"]}
COGNATES = ["mummy", "telephone"]  # mamá and teléfono
LANGUAGES = ["eng", "spa", "fra"]
_OVER_WORDS = ["estimate", "word_ci_low", "word_ci_high"]


def show(title: str, rows: pd.DataFrame) -> None:
    print(f"\n{title}")
    for row in rows.to_dict("records"):
        print(f"  {row['verdict']}\n    over words: {[round(row[x], 3) for x in _OVER_WORDS]}")


def means(results: fw.Results, probe: str, measure: str, by: list[str]) -> None:
    rows = results.measures.query("final and probe == @probe and measure == @measure")
    rows = rows[rows["group_by"].isin(["all", "language", "condition"])]
    print(f"\n{probe}: {measure}")
    table = rows.pivot_table("value", by, "group", observed=True)
    print(table.round(3).to_string())


def speech() -> None:
    """The bundled scenario, with a second learner and with the parents swapped."""
    probes = [
        {"kind": "vocabulary", "by": "language"},
        {"kind": "accuracy", "by": "language"},
        {"kind": "accuracy", "name": "swapped", "where": SWAPPED},
        {"kind": "accuracy", "name": "as at home", "where": AS_AT_HOME},
    ]
    changes = {"learners.kalman": {}, "probes": probes, "hypotheses": None}
    changes[f"sweep.{SPANISH}"] = [0, 0.1, 0.25, 0.5, 0.75, 0.9, 1]
    results = fw.load_scenario("bilingual", overrides=changes).run()
    conditions = ["learner", "schedule", SPANISH]
    for measure in ("words_known", "concepts_known", "translation_equivalents"):
        means(results, "vocabulary", measure, conditions)
    means(results, "accuracy", "accuracy", conditions)
    for language in ("spa", "eng"):
        trend = fw.Hypothesis(measure="words_known", group=language, trend=SPANISH)
        show(f"Share, {language}", results.compare(trend))
    for probe in ("swapped", "as at home"):
        show(probe, results.compare(probe=probe, schedule=["one each", "both mix"]))
    late = {"schedule": ["Spanish later", "both mix"], "probe": "accuracy", "group": "spa"}
    show("A later start", results.compare(**late))
    monolingual()


def monolingual() -> None:
    """English alone, without the cognates, beside a learner whose labels were shuffled."""
    keywords = fw.SyntheticSpeech.Options().keywords
    changes = {
        "corpus.keywords": [word for word in keywords if word not in COGNATES],
        "learners.kalman": {},
        "schedules": {"english": {"where": {"language": "eng"}}},
        "sweep": {"corpus.shuffle_keywords": [False, True]},
        "probes": [{"kind": kind, "by": "language"} for kind in ("vocabulary", "accuracy")],
        "hypotheses": None,
    }
    results = fw.load_scenario("bilingual", overrides=changes).run()
    for probe, measure in (("vocabulary", "words_known"), ("accuracy", "accuracy")):
        means(results, probe, measure, ["learner", "corpus.shuffle_keywords"])
    against_chance = fw.Hypothesis(
        compare={"group": ["spa", "chance"]}, where={"corpus.shuffle_keywords": "false"}
    )
    show("Spanish, never heard", results.compare(against_chance))


def transcripts(english: str, catalan: str) -> None:
    homes = {"english": english, "catalan": catalan}
    scenario = {
        "replicates": 5,
        "corpus": fw.Joined(
            sources={name: {"path": path, "folders": "all"} for name, path in homes.items()}
        ),
        "learners": {"ppmi": {}, "isa": {}},
        "schedules": {
            "home": {
                "utterances": 20_000,
                "take": "random",
                "shares": {"language": {"cat": 0.5, "eng": "rest"}},
            }
        },
        "sweep": {CATALAN: [0, 0.1, 0.25, 0.5, 0.75, 0.9, 1]},
        "probes": [{"kind": "vocabulary", "by": "language", "at": 20_000}],
    }
    results = fw.Scenario(**scenario).run()
    for measure in ("words_known", "words_tested"):
        means(results, "vocabulary", measure, ["learner", CATALAN])
    for language in ("cat", "eng"):
        trend = fw.Hypothesis(measure="words_known", group=language, trend=CATALAN)
        show(f"Share, {language}", results.compare(trend))


def exclusivity() -> None:
    """One, two or three names for each thing, in equally much speech or equally much English."""
    homes = {
        "one": {"utterances": 240, "shares": {"language": {"eng": 1}}},
        "half of one": {"utterances": 120, "shares": {"language": {"eng": 1}}},
        "two": {"utterances": 240, "shares": {"language": dict.fromkeys(LANGUAGES[:2], 1)}},
        "three": {"utterances": 240, "shares": {"language": dict.fromkeys(LANGUAGES, 1)}},
    }
    stimuli = scenarios.FOLDER / "tables" / "infant-exclusivity.csv"
    results = fw.Scenario(
        replicates=10,
        corpus={"kind": "synthetic-speech", "languages": LANGUAGES},
        learners={"nmf": {}, "kalman": {}},
        schedules=homes,
        probes=[{"kind": "looking", "stimuli": stimuli}],
    ).run()
    means(results, "looking", "looking", ["learner", "schedule"])
    for pair in (["two", "one"], ["three", "one"], ["two", "half of one"]):
        show(str(pair), results.compare(measure="looking", group="new word", schedule=pair))
    own_exclusivity()


def own_exclusivity(things: int = 20, namings: int = 12) -> None:
    """A learner that excludes by itself. Each thing is named so often, in sight of another."""
    rows = [
        (f"{language}{thing}", f"thing{thing}|thing{(thing + take + 1) % things}", "", language)
        for thing, language, take in product(range(things), LANGUAGES, range(namings))
    ]
    tests = [(f"dax{thing}", f"new{thing}", f"thing{thing}", "eng") for thing in range(things)]
    trials = pd.DataFrame(rows + tests, columns=["words", "keywords", "foils", "language"])
    trials["split"] = np.where(trials["foils"] == "", "train", "test")
    homes = {
        name: {"utterances": things * namings, "shares": {"language": dict.fromkeys(spoken, 1)}}
        for name, spoken in (("one", LANGUAGES[:1]), ("two", LANGUAGES[:2]), ("three", LANGUAGES))
    }
    results = fw.Scenario(
        replicates=10,
        corpus=fw.Trials(trials),
        learners={"competition": {}},
        schedules=homes,
        probes=[{"kind": "forced-choice", "rule": "proportional"}],
    ).run()
    means(results, "forced-choice", "accuracy", ["learner", "schedule"])
    for pair in (["two", "one"], ["three", "one"]):
        show(str(pair), results.compare(schedule=pair))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    studies = {each.__name__: each for each in (speech, transcripts, exclusivity)}
    parser.add_argument("study", choices=studies)
    parser.add_argument("folders", nargs="*")
    asked = parser.parse_args()
    studies[asked.study](*asked.folders)
