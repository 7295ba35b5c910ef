import numpy as np
import pytest
from scipy import stats

SPEAKERS = [name for name in "abcd" for _ in range(6)]


def half_width(row, level=""):
    return row[f"{level}ci_high"] - row.estimate


def t_half_width(values):
    return stats.t.isf(0.025, len(values) - 1) * stats.sem(values)


def test_a_balanced_design_gives_the_quasi_f_error(study, rng):
    gaps = rng.normal(size=(8, 24)) + rng.normal(size=(8, 1)) + rng.normal(size=24)
    row = study(gaps[:, None], np.zeros((8, 1, 24)), bounded=False).row()
    by_replicates, by_items = gaps.mean(axis=1), gaps.mean(axis=0)
    residual = ((gaps - by_replicates[:, None] - by_items + gaps.mean()) ** 2).sum() / (7 * 23)
    base, added = stats.sem(by_replicates) ** 2, stats.sem(by_items) ** 2 - residual / (8 * 24)
    df = (base + added) ** 2 / (base**2 / 7 + added**2 / 23)
    expected = stats.t.isf(0.025, df) * np.sqrt(base + added)
    assert half_width(row, "item_") == pytest.approx(expected)


def test_an_effect_of_one_speaker_does_not_generalise_to_speakers(study, rng):
    gaps = rng.normal(0, 0.01, (10, 1, 24)) + np.repeat([0.6, 0.1, 0, 0], 6)
    row = study(gaps, 0 * gaps, speakers=SPEAKERS).row()
    by_speakers = stats.ttest_1samp(gaps.reshape(10, 4, 6).mean(axis=(0, 2)), 0)
    assert row.speaker_p == pytest.approx(by_speakers.pvalue, rel=1e-3)
    assert (row["items"], row.speakers) == (24, 4)
    assert (
        "replicates and new test items, but is not shown for other speakers of the same kind"
        in row.verdict
    )


@pytest.mark.parametrize("asked", [{}, {"over": "area"}, {"over": "time", "criterion": 0.5}])
@pytest.mark.parametrize("paired", [True, False])
def test_no_level_is_surer_than_the_one_below(study, rng, asked, paired):
    scores = rng.random((2, 5, 6, 24)) < np.linspace(0.3, 0.7, 6)[:, None]
    row = study(*scores, speakers=SPEAKERS).row(paired=paired, **asked)
    assert 0 < half_width(row) <= half_width(row, "item_") + 1e-12
    assert half_width(row, "item_") <= half_width(row, "speaker_")
    assert row.p - 1e-12 <= row.item_p <= row.speaker_p


def test_an_utterance_with_several_keywords_is_one_item(study, rng):
    scores = rng.normal(size=(2, 4, 1, 6)) + rng.normal(0, 3, (2, 1, 1, 6))
    once = study(*scores).row()
    twice = study(*np.tile(scores, 2), names=[*"abcdef"] * 2).row()
    assert (twice["items"], twice.item_p) == (6, pytest.approx(once.item_p))


def test_rotated_speakers_count_once_however_often_they_return(study, rng):
    made, leads = study(bounded=False), np.array([0.5, 0.1, 0.3, 0.0])
    for r in range(12):
        test = {"names": [f"{r % 4}-{i}" for i in range(5)], "speakers": [str(r % 4)] * 5}
        made.add(np.full((1, 1, 5), 0.3 + leads[r % 4]), first=r + 1, **test)
        made.add(np.full((1, 1, 5), 0.3), "blocked", first=r + 1, **test)
    row = made.row()
    assert half_width(row, "speaker_") == pytest.approx(t_half_width(leads))
    assert row.p < 0.05 < row.speaker_p


def test_groups_with_their_own_items_add_their_variances(study, rng):
    words = rng.random(20)
    groups = {"list": ["nouns"] * 12 + ["verbs"] * 8}
    made = study().add(np.tile(words, (2, 1, 1)), groups=groups, deterministic=True)
    row = made.row(compare={"group": ["nouns", "verbs"]})
    error = np.hypot(stats.sem(words[:12]), stats.sem(words[12:]))
    assert row.estimate == pytest.approx(words[:12].mean() - words[12:].mean())
    assert half_width(row, "item_") == pytest.approx(stats.t.isf(0.025, 7) * error)
    assert np.isnan(row.speakers)


def test_one_speaker_gives_no_interval_over_speakers(study, rng):
    scores = rng.random((2, 4, 1, 24))
    made = study(scores[0] + 2, scores[1], speakers=SPEAKERS, groups={"speaker": SPEAKERS})
    row = made.row(group="a")
    assert (row["items"], row.speakers) == (6, 1)
    assert np.isnan(row.speaker_p) and "speakers are too few" in row.notes
    assert "not shown for other speakers of the same kind" in row.verdict


def test_pooled_children_are_a_sample_even_without_item_scores(study, rng):
    made, leads = study(bounded=False), np.array([0.3, 0.0, 0.1])
    for child, lead in zip("abc", leads, strict=True):
        made.add(lead + np.array([-1, 0, 1]) / 1e4, settings={"corpus.child": child})
        made.add(np.zeros(3), "blocked", settings={"corpus.child": child})
    row = made.row(pool="corpus.child")
    assert (row.speaker_unit, row.speakers) == ("children", 3)
    assert half_width(row, "speaker_") == pytest.approx(t_half_width(leads))
    assert "replicates, but is not shown for other children" in row.verdict
