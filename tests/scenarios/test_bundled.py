"""Every bundled scenario runs, draws its report, and its learners learn. Only sizes are cut."""

import html
import re

import pytest

from firstwords import scenarios
from firstwords.simulation import load_scenario

TEXT = {"corpus": {"kind": "synthetic-text", "tokens": 80_000, "transcripts": 4}}
SPEECH = {"corpus.train": 3, "corpus.test": 1, "encoder": {"codebooks": [40, 40]}}
HALFWAY = {"hypotheses.0.at": 60}
SMALLER = {
    **dict.fromkeys(["lara-order", "word-learners"], TEXT),
    "words": TEXT
    | {f"probes.{x}.every": 30_000 for x in ("categories", "word-drift", "acquisition")},
    "lara": TEXT | {"learners.svd.dimensions": 20},
    "isa-grid": TEXT | {f"sweep.learners.isa.{x}": None for x in ("dimensions", "km")},
    "nmf-vs-isa": {"corpus.tokens": 20_000, "corpus.mask": "never", "probes.0.at": None},
    "yu-smith": {},
    "segmentation": {"corpus.tokens": 8000},
    "attunement": SPEECH | {"corpus.speakers": 2, "probes.0.at": [1, 10], "probes.0.tokens": 2},
    "bilingual": {"corpus.test": 2, "encoder": {"codebooks": [40, 40]}, "probes.0.every": 100}
    | {"sweep.schedules.unbalanced.shares.language.spa": [0, 0.25, 0.5]},
    "children": {"replicates": 12, "corpus.words": 30, "corpus.repetitions": 60},
    "spacing": SPEECH | {"corpus.train": 7, "probes.0.every": 100},
    "best-schedule": SPEECH | {"corpus.train": 10, "replicates": 4},
    "scenes": {"learners.competition": None, "probes.0.every": 300},
    "transcript-scenes": {"corpus.tokens": 3000},
    "pictures": SPEECH | {"learners.episodic.fragments": 150, "probes.0.at": None},
    "sentences": SPEECH
    | {
        "learners.episodic.fragments": 150,
        "probes.0.at": None,
        "probes.1.examples": 1,
    },
    "sentences-blocked": SPEECH | {"learners.episodic.fragments": 150, "probes.0.every": 60},
    "first-words": {
        "corpus.children": 2,
        "corpus.utterances": 500,
        "probes.0.every": 6,
        "learners.isa.dimensions": 300,
    },
    "infant-lab": {"corpus.train": 3, "corpus.test": 1, "learners.episodic.fragments": 100}
    | {"probes.3.at": None, "probes.3.months": 25, "probes.3.dropout": 0}
    | {"encoder": {"codebooks": [40, 40]}},
    "digits": {"encoder": {"codebooks": [20]}},
    "acorns": SPEECH | HALFWAY,
    "inside": SPEECH | {"learners.sharp": None, "probes.clusters.every": 20},
    "developmental": SPEECH
    | {
        "corpus.speakers": 6,
        "schedules.staged.repeat": True,
        "hypotheses.1.criterion": 0.5,
        "probes.0.at": [2],
        "probes.0.every": 120,
        "probes.1.every": 120,
    },
    "responsive": SPEECH | {"learners.nmf.attention": "follow", "probes.0.every": 120},
    "visual-codes": SPEECH | {"corpus.test": 2, "corpus.speakers": 2},
    "talker-change": SPEECH | {"corpus.speakers": 4},
    "talker-variability": SPEECH | {f"schedules.{x}.utterances": 30 for x in ("one", "three")},
}
CHANCE = {"accuracy": "chance", "ap": "chance_ap", "auc": "half", "evidence": "chance"}
CHANCE |= {"f": "nothing", "words_known": "nothing", "abx": "half", "token_f": "token_f_random"}
# What the opening sentences must speak of, to answer the scenario's question.
ANSWERS = {
    **dict.fromkeys(["acorns", "digits"], "accuracy|mixed|blocked"),
    **dict.fromkeys(["lara", "words", "isa-grid"], "average precision|nouns|isa|ri"),
    **dict.fromkeys(["sentences", "pictures"], "accuracy|episodic|nmf"),
    "attunement": "ABX|english|japanese",
    "best-schedule": "the best of the others|mixed",
    "bilingual": "words known|one each|both mix",
    "children": "words known|utterances",
    "developmental": "staged|mixed",
    "first-words": "isa|ppmi|simple cues such as frequency|next words",
    "forgetting": "mixed minus blocked|forgetting = 0.02",
    "infant-lab": "intervals of real infants|looking at the target",
    "inside": "claims of the paper|held|judged on the mixed schedule alone",
    "lara-order": "chronological|reversed",
    "learners": "kalman|delta|nmf",
    "nmf-vs-isa": "accuracy|average precision|nmf|isa",
    "responsive": "follow-in|scripted",
    "scenes": "recall|contingency|without cues",
    "segmentation": "token F|segmenter|phocus",
    "sentences-blocked": "mixed minus blocked|episodic|nmf",
    "spacing": "targets|spaced|massed",
    "talker-change": "infants|same sex|other sex",
    "talker-variability": "test-only|three|one",
    "transcript-scenes": "F of the lexicon|contingency",
    "visual-codes": "one-to-one|overlapping|with speaker",
    "word-learners": "nouns|verbs|ppmi|isa",
    "yu-smith": "adults|proportional|best",
}
FITTED = ["cross-situational", "infant-pilot"]  # these are for `fit`, and are run by its tests


@pytest.mark.parametrize("name", [x for x in scenarios.bundled() if x not in FITTED])
def test_it_runs_reports_and_learns(name, quick_run, tmp_path, tone, page_faults):
    changes, corpus = {"replicates": 1, **SMALLER.get(name, SPEECH)}, None
    if name == "digits":
        corpus = tmp_path / "digits"
        corpus.mkdir()
        for i in range(40):
            tone(corpus / f"{i % 2}_s{i % 4 // 2}_{i}.wav", 7 * i + 3 * (i % 2), seconds=0.3)
    results = quick_run(load_scenario(name, corpus=corpus, overrides=changes), report=True)
    page = (results.folder / "report.html").read_text("utf-8")
    assert page.count("<img") == len(list(results.folder.glob("figures/*.pdf"))) > 0
    assert ("on synthetic data" in page) == (name != "digits")
    assert "(the paper: " not in page  # none of these is Lara
    assert not page_faults(results)
    assert page.index('id="answer"') < page.index("<nav") < page.index("<h2") < page.index("<table")
    linked = re.search(r'<p id="answer">(.*?)</p>', page)[1]
    assert re.match(r'[^<]*\. <a class="see"', linked)
    answer = html.unescape(re.sub(" <a .*?</a>", "", linked))
    assert len(re.findall(r"\.(?: |$)", answer)) in (1, 2) and len(answer) < 600
    assert all(word in answer for word in ANSWERS[name].split("|")), answer
    assert ("no room here" in page) == (name in ("forgetting", "lara-order"))
    assert ('"responses.csv"' in page) == ((results.folder / "responses.csv").stat().st_size > 99)
    assert not [x for x in results.hypotheses.get("verdict", []) if "Not tested" in x]

    final = results.measures.query("final and group_by == 'all'")
    probe = "naming" if name == "infant-lab" else results.record.scenario.probes[0]["name"]
    final = final[final["probe"] == probe]
    scores = final.pivot_table("value", "learner", "measure").assign(half=0.5, nothing=0)
    measure = next(x for x in CHANCE if x in scores)
    assert (scores[measure] > scores[CHANCE[measure]] + 0.1).all(), scores
