import pandas as pd
import pytest

from firstwords.encoders.corpora.transcribed.synthetic_children import SyntheticChildren
from firstwords.simulation import InputError, compare, simulate
from firstwords.simulation.report.contents import probe_section
from firstwords.simulation.report.view import View
from firstwords.simulation.statistics.children import from_other_children
from firstwords.simulation.summaries.headlines import headlines


def scenario(corpus, learner=None, **probe):
    return {
        "replicates": 1,
        "corpus": corpus,
        "learners": {"it": learner or {"kind": "ppmi", "neighbours": 0}},
        "schedules": {"corpus": {"order": "corpus"}},
        "probes": [{"kind": "production", "every": 5} | probe],
    }


@pytest.fixture(scope="module")
def turns():
    """A synthetic child as a table of childes-db, in which she says one word at a time."""
    corpus = SyntheticChildren(SyntheticChildren.Options(children=1, utterances=200)).read()
    ages, speech = corpus.table["age"], corpus.child_speech
    rows = [(age, "Mother", corpus.symbols[i]) for i, age in enumerate(ages)]
    speech = speech.drop_duplicates("word")
    rows += [(x.age, "Target_Child", [x.word]) for x in speech.itertuples()]
    return pd.DataFrame(
        {
            "transcript_id": age,
            "target_child_age": age,
            "speaker_role": role,
            "gloss": " ".join(x.split("|")[1] for x in words),
            "stem": " ".join(x.split("|")[1] for x in words),
            "part_of_speech": " ".join(x.split("|")[0].replace("part", "adv") for x in words),
        }
        for age, role, words in rows
    )


@pytest.fixture
def saved(tmp_path):
    def save(table):
        table.to_csv(tmp_path / "export.csv", index=False)
        return {"path": str(tmp_path / "export.csv")}

    return save


def predictions(corpus, **probe):
    (model := simulate(scenario(corpus, **probe))).advance()
    arrays = model.watches["it"].probes["production"].arrays()
    names = ("age", "words", "knowledge", "score", "surface_score", "said")
    return pd.DataFrame({name: arrays[f"next/{name}"] for name in names})


def test_changing_later_transcripts_changes_no_earlier_prediction(turns, saved):
    # The months ahead overlap the next look, whose weights must not use them.
    options = {"every": 3, "ahead": 5}
    whole = predictions(saved(turns), **options)
    later = turns["target_child_age"] > 27
    changed = turns.copy()
    changed.loc[later, "stem"] = changed["stem"][later].str.replace("ba", "zo")
    changed.loc[later, "part_of_speech"] = changed["part_of_speech"][later].replace("n", "v")
    other = predictions(saved(changed.query("target_child_age not in (28, 29, 35, 36)")), **options)
    before, after = (x.query("age <= 27").drop(columns="said") for x in (whole, other))
    assert before["score"].notna().any() and not whole.equals(other)
    pd.testing.assert_frame_equal(before, after, check_exact=True)


def test_an_imitation_can_be_left_out(turns, saved):
    tag, stem, word = "n", "wug", "n|wug"
    echo = pd.DataFrame(
        [
            [age, age, role, stem, stem, tag]
            for age, role in ((18, "Mother"), (26.5, "Mother"), (26.5, "Target_Child"))
        ],
        columns=turns.columns,
    )
    corpus = saved(pd.concat([turns, echo]))
    for imitation, said in ((0, True), (1, False)):
        found = predictions(corpus, imitation=imitation).set_index(["age", "words"])
        assert found.loc[(25, word), "said"] == said
        assert ((30, word) in found.index) != said


def test_the_planted_effect_is_found_over_words_and_children_and_reported(quick_run):
    corpus = {"kind": "synthetic-children", "children": 3, "utterances": 1000, "child": "each"}
    results = quick_run(scenario(corpus, {"kind": "ppmi"}))
    final = results.measures.query("final").pivot_table("value", "corpus.child", "measure")
    others = from_other_children(results)
    for found in (final, others):
        assert found["gain_low"].median() > 0 and (found["random_gain_low"] < 0).all()
        assert found["random_gain"].abs().max() < 0.02
    by_age = results.measures.query("not final and measure == 'auc'").groupby("corpus.child")
    assert final["auc"].tolist() == pytest.approx(by_age["value"].mean().tolist())

    half = 4.303 * final["gain"].sem()  # t with 2 degrees of freedom
    mean = final["gain"].mean()
    expected = f"{mean:+.4f} [{mean - half:+.4f}, {mean + half:+.4f}]"
    ((caption, table),) = headlines(results)
    assert caption.startswith("Final gain in AUC over surface cues, on synthetic data.")
    assert table.query("over == 'children'")["mean [95% interval]"].item() == expected
    parts = probe_section(View(results), "production").parts
    assert next(x for x in parts if x.kind == "grid").frame["gain"].iloc[-1] == expected


def test_without_the_effect_a_learner_gains_nothing(quick_run):
    corpus = {"kind": "synthetic-children", "children": 1, "utterances": 1000, "effect": 0}
    final = quick_run(scenario(corpus)).measures.query("final").set_index("measure")["value"]
    assert final["gain_low"] < 0 < final["gain_high"] and final["auc_frequency"] > 0.6


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda x: x[x["speaker_role"] == "Mother"], {}, "has no child speech"),
        (lambda x: x.drop(columns="target_child_age"), {}, "gives no ages"),
        (lambda x: x[x["target_child_age"] < 24], {}, "too few ages .* 18.0 to 23.0 months"),
        (lambda x: x, {"roles": "all"}, "must not hear that"),
        (lambda x: x.assign(target_child_name=x.transcript_id), {"child": "pooled"}, "one child"),
    ],
)
def test_a_corpus_that_cannot_be_asked_is_refused(turns, saved, change, options, message):
    with pytest.raises(InputError, match=message):
        simulate(scenario(saved(change(turns[::3])) | options))


def test_a_learner_that_reads_ahead_is_refused(turns, saved):
    with pytest.raises(InputError, match="sees later input"):
        simulate(scenario(saved(turns), {"kind": "ri", "stop": "top"}))


def test_the_mean_over_ages_is_no_point_of_a_curve(turns, saved, quick_run):
    learners = {"a": {"kind": "ri", "dimensions": 40}, "b": {"kind": "ri", "dimensions": 20}}
    results = quick_run(scenario(saved(turns), every=4) | {"learners": learners})
    by_age = results.measures.query("measure == 'auc' and learner == 'a' and not final")
    row = compare(results, measure="auc", over="area", compare={"learner": ["a", "b"]}).iloc[0]
    assert float(row["at"]) == by_age["checkpoint"].max()
