import pytest

from firstwords.encoders.corpora.telling_names import could_be_sentences


@pytest.mark.parametrize(
    ("name", "telling"),
    [
        ("wav/8 where is the ball.wav", True),
        ("20_granny_takes_pills", True),
        ("GrannyTakesPills", True),
        ("my/own/long/path/ball_ann_3.wav", False),
        ("teddy_bear_ann_home_visit_2.wav", False),
        ("0075d273-51bb-47cb-b323-abcd.wav", False),
    ],
)
def test_a_name_with_three_words_besides_its_labels_could_be_a_sentence(name, telling):
    labels = [["ball", "teddy bear", "ann"], []]
    assert could_be_sentences([name, "1.wav"], labels) == telling


def test_words_that_every_name_has_are_no_sentence():
    assert not could_be_sentences(["home_lab_study_1.wav", "home_lab_study_2.wav"], [[], []])


def test_results_call_such_an_utterance_by_its_place_unless_asked(speech, quick_run, tmp_path):
    rows = [f"said_{x}{i}_here_by_granny,{x},a b c {x}" for x in ("ball", "cup") for i in range(5)]
    (tmp_path / "u.csv").write_text("\n".join(["id,keywords,units", "plain,cup,a b c", *rows]))
    for asked, shown in (([], False), (["given_id"], True)):
        corpus = {"path": str(tmp_path / "u.csv"), "save_columns": asked}
        results = quick_run(speech(corpus=corpus, learners={"delta": {}}, schedules={"s": {}}))
        assert ("granny" in results.order().to_csv()) == shown
        assert "granny" not in (results.folder / "responses.csv").read_text()
