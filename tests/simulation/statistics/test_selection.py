import numpy as np
import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.simulation.statistics.verdict import holds_over

SPEAKERS = [*"aabbccdd"]
GROUPS = {
    "speaker_part": ["trainable"] * 4 + ["test-only"] * 4,
    "familiarity": ["heard"] * 2 + ["unheard"] * 6,
    "keyword": ["ball", "car"] * 4,
}
LEADS = np.array([0.4, 0.2, 0.4, 0.2, 0.12, 0.08, 0.12, 0.08])
JITTER = np.array([-0.001, 0, 0.001])[:, None, None]


@pytest.fixture
def parted(study):
    return study(0.3 + LEADS + JITTER, np.full((3, 1, 8), 0.3), speakers=SPEAKERS, groups=GROUPS)


def by_part(rows):
    return dict(zip(rows.speaker_part, rows.estimate.round(6), strict=True))


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({}, {"test-only": 0.1, "trainable": 0.3}),
        ({"group": "ball"}, {"test-only": 0.12, "trainable": 0.4}),
        ({"group": "test-only"}, {"test-only": 0.1}),
        ({"group": "heard"}, {"trainable": 0.3}),
        ({"group_by": "all"}, {"test-only, trainable": 0.2}),
        ({"compare": {"group": ["ball", "car"]}}, {"test-only": 0.04, "trainable": 0.2}),
        ({"compare": {"group": ["test-only", "trainable"]}}, {"test-only, trainable": -0.2}),
    ],
)
def test_test_only_speakers_are_kept_apart_unless_asked_otherwise(parted, asked, expected):
    where = {"schedule": "mixed"} if "compare" in asked else {}
    assert by_part(parted.rows(where=where, **asked)) == expected


def test_only_test_only_speakers_speak_for_new_ones(parted):
    new, _ = parted.rows().itertuples()
    assert (new.given, new.items, new.speakers) == ("speaker_part=test-only", 4, 2)
    assert new.verdict.startswith(
        "On the test-only speakers, accuracy at the end was 10.0 points higher for mixed than for "
        "blocked (40.0% against 30.0%; "
    )
    findings = [*parted.answers({}), parted.finding(group_by="all")]
    widest = [holds_over(finding)["over"].iloc[-1] for finding in findings]
    assert widest == ["new speakers", "other speakers", "other speakers"]


def test_a_side_with_no_test_only_speaker_is_compared_on_the_others_alone(study):
    made = study().add(0.3 + LEADS + JITTER, speakers=SPEAKERS, groups=GROUPS)
    rows = made.add(np.full((3, 1, 8), 0.3), "blocked", speakers=SPEAKERS).rows()
    assert rows.verdict[0].startswith(
        "Not tested with test-only speakers: blocked has no accuracy on test-only speakers"
    )
    assert rows.estimate[1] == pytest.approx(0.3)


def test_a_corpus_with_no_speaker_labels_says_nothing_of_speakers(study):
    row = study(0.3 + LEADS + JITTER, np.full((3, 1, 8), 0.3), speakers=["speaker"] * 8).row()
    assert np.isnan(row.speakers) and "speaker" not in row.verdict + row.notes


@pytest.mark.parametrize("label", ["all", "All", "heard", "nan", "Gone", "learner"])
@pytest.mark.parametrize("group_by", [None, "keyword"])
def test_a_users_label_is_theirs_whatever_we_call_our_groups(study, label, group_by):
    groups = {"keyword": [label, "gone", "x"], "familiarity": ["heard"] * 3}
    made = study().add([0.6, 0.5, 0.1] + JITTER, groups=groups)
    row = made.row(compare={"group": [label, "gone"]}, group_by=group_by)
    assert row.estimate == pytest.approx(0.1)


def test_chance_is_refused_where_it_could_be_a_keyword_or_guessing(study):
    made = study().add([0.6, 0.2] + JITTER, groups={"keyword": ["ball", "Chance"]})
    asked = {"compare": {"group": ["ball", "chance"]}}
    with pytest.raises(InputError, match="'chance' is the level of guessing, and also a group"):
        made.compare(**asked)
    assert made.row(**asked, group_by="keyword").estimate == pytest.approx(0.4)


def test_all_is_refused_where_it_could_be_a_keyword_or_every_item(study):
    made = study([0.6, 0.2] + JITTER, np.zeros((3, 1, 2)), groups={"keyword": ["all", "gone"]})
    with pytest.raises(InputError, match="'all' is a group by all, keyword"):
        made.compare(group="all")
    assert made.row().estimate == made.row(group="all", group_by="all").estimate
    assert made.row().estimate == pytest.approx(0.4)
    assert made.row(group="all", group_by="keyword").estimate == pytest.approx(0.6)


def test_a_run_that_cannot_be_read_is_an_error_and_never_a_verdict(study):
    made = study([0.5, 0.6], [0.1, 0.3])
    made.add([0.5, 0.6], learner="svd").add([0.1, 0.3], "blocked", "svd")
    damaged = made.results.file(made.runs[-1]["key"]).path
    damaged.write_bytes(damaged.read_bytes()[:100])
    with pytest.raises(InputError, match=damaged.name):
        made.rows()
