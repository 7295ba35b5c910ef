import re

import pytest

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.spoken.patterns import USUAL_PATTERN, name_table


@pytest.fixture
def labels(tmp_path):
    def read(names, pattern=USUAL_PATTERN):
        for name in names.split():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / f"{name}.wav").touch()
        columns = name_table(tmp_path, pattern).columns
        return set(zip(columns["keywords"], columns["speaker"], strict=True))

    return read


@pytest.mark.parametrize(
    ("names", "pattern"),
    [
        ("ball_ann bye_bye_ann", "{keyword}_{speaker}.wav"),
        ("ball_ann bye_bye_ann", USUAL_PATTERN),
        ("ball_ann_1 bye_bye_ann_1", USUAL_PATTERN),
        ("ann_ball ann_bye_bye", "{speaker}_{keyword}.wav"),
        ("bye_bye_ann all_gone_ann", USUAL_PATTERN),
    ],
)
def test_a_keyword_of_two_words_is_asked_about_and_the_advice_works(labels, names, pattern):
    with pytest.raises(InputError) as refused:
        labels(names, pattern)
    advised = re.search(r'corpus.pattern="([^"]*keyword\+[^"]*)"', str(refused.value))[1]
    assert ("bye_bye", "ann") in labels(names, advised)


@pytest.mark.parametrize(
    ("name", "pattern", "keyword", "speaker"),
    [
        ("bye_bye/ann_1", "{keyword}/{speaker}_{take}.wav", "bye_bye", "ann"),
        ("bye_bye-ann_1", "{keyword}-{speaker}_{take}.wav", "bye_bye", "ann"),
        ("yo-yo-ann", "{keyword+}-{speaker}.wav", "yo-yo", "ann"),
        ("ball_mary_ann", "{keyword}_{speaker+}.wav", "ball", "mary_ann"),
        ("ball12", "{keyword}{speaker}.wav", "ball", "12"),
        ("12ball", "{speaker}{keyword}.wav", "ball", "12"),
    ],
)
def test_a_name_with_one_reading_is_read(labels, name, pattern, keyword, speaker):
    assert labels(name, pattern) == {(keyword, speaker)}


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("bye_bye_ann", "{keyword+}_{speaker+}.wav"),
        ("ballann", "{keyword}{speaker}.wav"),
        ("boxxmax", "{keyword}x{speaker}.wav"),
    ],
)
def test_a_name_with_two_readings_is_refused(labels, name, pattern):
    with pytest.raises(InputError, match=f"exactly one way(.|\n)*{name}.wav"):
        labels(name, pattern)


def test_takes_may_be_words_where_a_speaker_says_several_keywords(labels):
    assert labels("ball_ann_loud cup_ann_soft") == {("ball", "ann"), ("cup", "ann")}
