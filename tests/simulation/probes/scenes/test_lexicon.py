import gzip
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstwords.agents import Memory
from firstwords.simulation import InputError, load_scenario, simulate
from firstwords.simulation.probes.scenes.lexicon import Ranking

SCENES = "words,keywords,cue_gaze\npig oink,pig|cup,pig\ncup the,pig|cup,cup\nthe,hat,\n"
GOLD = "word,object\nPig,PIG\ncup,cup\nzebra,hat\npig,pig\n"
SYNTHETIC = {"kind": "synthetic-scenes", "utterances": 400, "objects": 8}


class Told(Memory):
    """Has its scores from the start, and keeps what it is shown."""

    def __init__(self, scores=None):
        super().__init__()
        self.scores, self.shown = scores or {}, []

    def learn(self, utterance):
        self.shown.append((utterance.visual, utterance.cues))

    def keyword_scores(self, utterance):
        return {"pig": 0, "cup": 0, "hat": 0} | self.scores.get(utterance.words[0], {})


@pytest.fixture
def study(tmp_path):
    def scenario(gold=GOLD, probe=None, **keys):
        (tmp_path / "s.csv").write_text(SCENES)
        (tmp_path / "gold.csv").write_text(gold)
        return {
            "replicates": 1,
            "corpus": {"path": str(tmp_path / "s.csv")},
            "learners": {"a": {"kind": "contingency"}},
            "schedules": {"s": {"order": "corpus"}},
            "probes": [{"kind": "lexicon", "gold": str(tmp_path / "gold.csv"), **(probe or {})}],
        } | keys

    return scenario


def final(scenario, memory, **options):
    simulation = simulate(scenario, **options)
    simulation.give("a", memory)
    simulation.advance()
    rows = simulation.measures.query("final and group_by == 'all'")
    return dict(zip(rows["measure"], rows["value"], strict=True))


def test_the_lexicon_has_as_many_pairs_as_objects_and_ties_share_the_last_place(study):
    memory = Told({"pig": {"pig": 9}, "oink": {"pig": 5}, "cup": {"cup": 2}, "the": {"hat": 2}})
    assert final(study(), memory) == pytest.approx(
        {"lexicon_size": 3, "precision": 0.5, "recall": 0.5, "f": 0.5, "best_f": 4 / 7}
    )
    assert final(study(probe={"threshold": 5}), memory) == pytest.approx(
        {"lexicon_size": 2, "precision": 0.5, "recall": 1 / 3, "f": 0.4, "best_f": 4 / 7}
    )


def test_a_learner_with_no_idea_has_an_empty_lexicon(study):
    assert set(final(study(), Told()).values()) == {0}


def test_the_gold_lexicon_does_not_decide_which_pairs_are_believed(study, quick_run):
    first, other = (
        quick_run(study(gold, {"list_rare_pairs": True})).lexicon.query("in_lexicon > 0")[
            ["word", "object", "in_lexicon"]
        ]
        for gold in (GOLD, "word,object\nthe,hat")
    )
    assert len(first) and first.equals(other)


@given(st.lists(st.integers(0, 3), min_size=2, max_size=5), st.integers(1, 4))
def test_a_tied_pair_s_share_is_its_chance_over_all_ways_to_break_the_ties(values, size):
    scores = np.array(values, float)
    ranking = Ranking.of(scores, scores)
    orders = [sorted(x, key=lambda i: -values[i])[:size] for x in permutations(range(len(values)))]
    expected = [
        np.mean([i in x for x in orders]) * (own > min(values)) for i, own in enumerate(values)
    ]
    assert ranking.chances(ranking.gold, size) == pytest.approx(expected)


def test_what_the_scenes_lack_is_named_and_the_lexicon_is_reported(study, quick_run):
    results = quick_run(study(GOLD + "cup|oink,mug\n"), report=True)
    page, methods = ((results.folder / x).read_text() for x in ("report.html", "methods.md"))
    for text in (page, methods):
        assert "1 word never heard in “s”: zebra" in text and "never in view in “s”: mug" in text
    assert "flattering" in page and "zebra\xa0=\xa0hat" in page
    table = pd.read_csv(results.folder / "lexicon.csv")
    recall = results.measures.query("final and measure == 'recall'")["value"].item()
    assert table.query("in_gold")["in_lexicon"].mean() == pytest.approx(recall)


@pytest.mark.parametrize(
    ("gold", "cause"),
    [("word,object\npig,\n", "line 2"), ("word,object\nhat,the\n", "the right way round")],
)
def test_a_gold_lexicon_that_cannot_be_meant_is_refused(study, gold, cause):
    with pytest.raises(InputError, match=cause):
        simulate(study(gold))


def test_a_changed_gold_lexicon_is_never_resumed(study, quick_run, tmp_path):
    quick_run(study(), tmp_path / "out")
    with pytest.raises(InputError, match="overwrite"):
        quick_run(study("word,object\ncup,cup"), tmp_path / "out")


@pytest.mark.parametrize("by_turn", [False, True])
@pytest.mark.parametrize(
    ("cues", "seen"),
    [
        (None, ({"pig": 1, "cup": 1}, {"gaze": {"pig": 1}})),
        ([], ({"pig": 1, "cup": 1}, {})),
        (["cue_Gaze"], ({"pig": 1, "cup": 0.5}, {})),
        ({"gaze": 3}, ({"pig": 1, "cup": 0.25}, {})),
    ],
)
def test_any_learner_can_weigh_the_cues(study, cues, seen, by_turn):
    memory = Told()
    final(study(learners={"a": {"kind": "tally", "cues": cues}}), memory, by_turn=by_turn)
    assert memory.shown[0] == seen


def test_an_unknown_cue_is_refused(study):
    with pytest.raises(InputError, match=r"no cue 'gase'.*Did you mean 'gaze'"):
        simulate(study(learners={"a": {"kind": "tally", "cues": "gase"}}))


def test_shuffled_scenes_keep_their_cues_and_teach_nothing(study):
    scenario = study(corpus=SYNTHETIC, probes=[{"kind": "lexicon"}])
    shuffled = load_scenario(scenario, overrides={"corpus.shuffle_keywords": True})
    assert all(x.cues["gaze"] for x in simulate(shuffled).caregiver.script)
    real, control = (final(x, simulate(x).learners["a"].memory) for x in (scenario, shuffled))
    assert control["best_f"] < 0.25 < 0.7 < real["best_f"]


def test_hypotheses_tell_a_cue_that_is_worth_something_from_one_that_is_not(study, quick_run):
    learners = {x: {"kind": "contingency", "cues": [x]} for x in ("gaze", "nearest")}
    asked = [
        {"measure": "best_f", "compare": {"learner": ["gaze", "nearest"]}},
        {"measure": "trust", "where": {"learner": "all"}, "compare": {"group": list(learners)}},
    ]
    results = quick_run(
        study(
            replicates=8,
            redraw=True,
            corpus=SYNTHETIC | {"utterances": 150, "cues": {"gaze": 1, "nearest": 0}},
            learners=learners | {"all": {"kind": "contingency"}},
            probes=[{"kind": "lexicon", "at": 0}, {"kind": "cue-trust", "at": 0}],
            hypotheses=asked,
        )
    )
    assert (results.hypotheses["ci_low"] > 0).all()
    said = (results.folder / "methods.md").read_text()
    assert "| gaze and nearest |" in said and "Its trust in a cue" in said


def test_a_meaning_s_probability_is_the_learner_s_own_or_else_its_share(study):
    probe = {"kind": "acquisition", "min_count": 1, "criterion": 0.75}
    memory = Told({"pig": {"pig": 0.3, "cup": 0.1, "hat": -5}, "cup": {"cup": 0.7, "pig": 0.3}})
    assert final(study(probe=probe), memory)["acquired"] == 0.5
    memory.scores_are_probabilities = True
    assert final(study(probe=probe), memory)["acquired"] == 0
    assert final(study(probe=probe | {"criterion": None}), memory)["acquired"] == 0.5


def test_a_folder_of_transcripts_as_scenes_gives_no_utterance_away(text, quick_run):
    scenario = text(
        replicates=1,
        corpus={
            "kind": "synthetic-text",
            "tokens": 1500,
            "meanings": "all",
            "split": {"share": 0.1},
        },
        learners={"fazly": {"attention": "follow"}},
        probes=[{"kind": "acquisition", "at": 100}, {"kind": "accuracy"}],
    )
    results = quick_run(scenario)
    assert results.measures.query("measure == 'acquired' and group == 'all'")["value"].item() > 0.8
    (key,) = results.runs["key"]
    stored = results.file(key).arrays("order/", "turns/", "items/")
    tables = [(results.folder / x).read_text() for x in ("turns.csv", "responses.csv")]
    tables += [gzip.decompress(x.read_bytes()).decode() for x in results.folder.glob("corpora/*")]
    assert not any("det:" in x for x in [*tables, *(str(x.tolist()) for x in stored.values())])
    assert results.turns()["said"].equals(results.turns()["attended"])


def test_the_curve_falls_with_each_wrong_pair_and_rises_with_each_gold_one():
    curve = Ranking.of(np.array([9.0, 5, 2, 0]), np.array([9.0, 2, 0])).curve()
    assert curve["curve_precision"] == pytest.approx([1, 1 / 2, 2 / 3])
    assert curve["curve_recall"] == pytest.approx([1 / 3, 1 / 3, 2 / 3])
