import numpy as np
import pytest
from scipy import stats

SPEAKERS = [name for name in "abcd" for _ in range(6)]
WORDS = [*"uvwxyz"] * 4


def half_width(row, level="replicate"):
    return row[f"{level}_ci_high"] - row.estimate


def t_half_width(values):
    return stats.t.isf(0.025, len(values) - 1) * stats.sem(values)


def quasi_f(table):
    """The error term and its degrees of freedom, from a two-way analysis of variance."""
    rows, columns = table.shape
    residuals = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    dfs = np.array([rows - 1, columns - 1, (rows - 1) * (columns - 1)])
    squares = np.array(
        [
            columns * table.mean(axis=1).var(ddof=1),
            rows * table.mean(axis=0).var(ddof=1),
            -(residuals**2).sum() / dfs[2],
        ]
    )
    return squares.sum() / table.size, squares.sum() ** 2 / (squares**2 / dfs).sum()


def test_a_balanced_design_gives_the_quasi_f_error(study, rng):
    gaps = rng.normal(size=(8, 24)) + rng.normal(size=(8, 1)) + rng.normal(0, 2, 24)
    row = study(gaps[:, None], np.zeros((8, 1, 24)), bounded=False).row()
    assert (row.item_se**2, row.item_df) == pytest.approx(quasi_f(gaps))


def test_recordings_of_a_few_words_count_as_those_few_words(study, rng):
    of_words = np.tile([0.5, 0.3, 0, 0, 0, 0], 4)
    gaps = rng.normal(0, 0.05, (8, 24)) + rng.normal(0, 0.05, (8, 1)) + of_words
    row = study(gaps[:, None], np.zeros((8, 1, 24)), bounded=False, words=WORDS).row()
    assert (row["items"], row.words) == (24, 6)
    assert (row.word_se**2, row.word_df) == pytest.approx(quasi_f(gaps.reshape(8, 4, 6).mean(1)))
    assert row.item_p < 0.05 < row.word_p


def test_items_that_are_words_give_one_result_at_both_levels(study, rng):
    scores = rng.normal(size=(2, 5, 1, 6)) + rng.normal(0, 3, (2, 1, 1, 6))
    row = study(*scores, bounded=False, words=[*"uvwxyz"]).row()
    assert (row.word_se, row.word_df, row.word_p) == (row.item_se, row.item_df, row.item_p)


def test_an_effect_of_one_speaker_does_not_generalise_to_speakers(study, rng):
    gaps = rng.normal(0, 0.01, (10, 1, 24)) + np.repeat([0.6, 0.1, 0, 0], 6)
    row = study(gaps, 0 * gaps, speakers=SPEAKERS).row()
    by_speakers = stats.ttest_1samp(gaps.reshape(10, 4, 6).mean(axis=(0, 2)), 0)
    assert row.speaker_p == pytest.approx(by_speakers.pvalue, rel=1e-3)
    assert (row["items"], row.speakers) == (24, 4)


def test_the_variances_of_words_and_speakers_add(study, rng):
    of_words = rng.normal(size=20)
    of_speakers = rng.normal(size=20)
    gaps = np.add.outer(of_speakers, of_words).ravel() + rng.normal(0, 0.01, (3, 1, 400))
    labels = {"words": [*map(str, range(20))] * 20, "speakers": [str(i // 20) for i in range(400)]}
    row = study(gaps, 0 * gaps, bounded=False, **labels).row()
    added = np.hypot(stats.sem(of_words), stats.sem(of_speakers))
    assert row.word_se == pytest.approx(stats.sem(of_words), rel=0.01)
    assert row.speaker_se == pytest.approx(added, rel=0.03)


@pytest.mark.parametrize("asked", [{}, {"over": "area"}, {"over": "time", "criterion": 0.5}])
@pytest.mark.parametrize("paired", [True, False])
def test_no_level_is_surer_than_the_one_below(study, rng, asked, paired):
    scores = rng.random((2, 5, 6, 24)) < np.linspace(0.3, 0.7, 6)[:, None]
    made = study(*scores, speakers=SPEAKERS, words=WORDS, bounded=False)
    levels = made.finding(paired=paired, **asked).levels
    widths = [level.variance.half_width() for level in levels]
    p = [level.difference.p for level in levels]
    assert len(levels) == 4 and widths[0] > 0
    assert widths == sorted(widths) and p == sorted(p)


def test_an_utterance_with_several_keywords_is_one_item(study, rng):
    scores = rng.normal(size=(2, 4, 1, 6)) + rng.normal(0, 3, (2, 1, 1, 6))
    once = study(*scores).row()
    twice = study(*np.tile(scores, 2), names=[*"abcdef"] * 2).row()
    assert (twice["items"], twice.item_p) == (6, pytest.approx(once.item_p))


def test_rotated_speakers_count_once_however_often_they_return(study):
    made = study(bounded=False)
    leads = np.array([0.5, 0.1, 0.3, 0.0])
    for replicate in range(12):
        speaker = replicate % 4
        test = {"names": [f"{speaker}-{i}" for i in range(5)], "speakers": [str(speaker)] * 5}
        made.add(np.full((1, 1, 5), 0.3 + leads[speaker]), first=replicate + 1, **test)
        made.add(np.full((1, 1, 5), 0.3), "blocked", first=replicate + 1, **test)
    row = made.row()
    assert half_width(row, "speaker") == pytest.approx(t_half_width(leads))
    assert row.p < 0.05 < row.speaker_p


def test_groups_with_their_own_items_get_welchs_test(study, rng):
    words = rng.random(20)
    groups = {"list": ["nouns"] * 12 + ["verbs"] * 8}
    made = study().add(np.tile(words, (2, 1, 1)), groups=groups, deterministic=True)
    row = made.row(compare={"group": ["nouns", "verbs"]})
    welch = stats.ttest_ind(words[:12], words[12:], equal_var=False)
    assert (row.t, row.df, row.p) == pytest.approx((welch.statistic, welch.df, welch.pvalue))
    assert np.isnan(row.speakers)


def test_one_speaker_gives_no_interval_over_speakers(study, rng):
    scores = rng.random((2, 4, 1, 24))
    made = study(scores[0] + 2, scores[1], speakers=SPEAKERS, groups={"speaker": SPEAKERS})
    row = made.row(group="a")
    assert (row["items"], row.speakers) == (6, 1)
    assert np.isnan(row.speaker_p)
    assert "no test over speakers, since a condition has fewer than two speakers" in row.notes


def test_pooled_children_are_a_sample_even_without_item_scores(study):
    made = study(bounded=False)
    leads = np.array([0.3, 0.0, 0.1])
    for child, lead in zip("abc", leads, strict=True):
        made.add(lead + np.array([-1, 0, 1]) / 1e4, settings={"corpus.child": child})
        made.add(np.zeros(3), "blocked", settings={"corpus.child": child})
    row = made.row(pool="corpus.child")
    assert (row.speaker_unit, row.speakers) == ("children", 3)
    assert half_width(row, "speaker") == pytest.approx(t_half_width(leads), rel=1e-4)
    assert row.verdict.startswith("Averaged over these 3 children, gain at the end was")


@pytest.mark.parametrize("redraw", [False, True])
def test_a_corpus_that_is_generated_afresh_has_new_items_under_its_old_names(quick_run, redraw):
    corpus = {"kind": "synthetic-scenes", "utterances": 200, "split": {"share": 0.2}}
    schedules = {"short": {"utterances": 20}, "long": {"utterances": 60}}
    scenario = {"replicates": 3, "redraw": redraw, "corpus": corpus, "schedules": schedules}
    scenario |= {"learners": {"tally": {}}, "probes": [{"kind": "accuracy"}]}
    results = quick_run(scenario)
    items = results.responses().drop_duplicates(["replicate", "item"] if redraw else "item")
    assert results.compare(schedule=["long", "short"])["items"].item() == len(items)
