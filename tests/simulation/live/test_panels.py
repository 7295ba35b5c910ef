from html import escape

import numpy as np
import pytest

from firstwords.simulation.live.curve import lines_of
from firstwords.simulation.live.inside import matrix_of, nearest_words
from firstwords.simulation.live.panels import panels
from firstwords.simulation.live.probe_view import measures_so_far


def played(playback, steps=1000):
    for _ in range(steps):
        playback.step()
    return playback


def test_users_text_stays_text(trials, watched, markup):
    page = panels(played(watched(trials)))
    assert escape(markup) in page and escape("<b>dax</b>") in page
    assert markup not in page and "<b>dax" not in page


def test_an_error_in_mid_run_stops_it_and_is_shown_with_the_turns_so_far(trials, watched):
    playback = played(watched(trials, schedule="runs out"))
    page = panels(playback)
    assert not playback.running
    assert "Set schedules.runs out.repeat to true" in page and "2 of 6 utterances" in page


def test_each_word_calls_up_its_own_object(trials, watched, markup):
    playback = played(watched(trials))
    matrix = matrix_of(playback)
    best = dict(zip(matrix.rows, np.array(matrix.columns)[matrix.shades.argmax(1)], strict=True))
    assert best == {"ball": "ball", "cup": "cup", "<b>dax</b>": markup}
    (line,) = lines_of(measures_so_far(playback))
    assert (line.name, *line.summary.loc[6, ["mean", "chance"]].astype(float).round(2)) == (
        "Accuracy",
        1,
        0.33,
    )


def test_the_concept_matrix_shares_out_each_keyword_seen(speech, watched):
    playback = watched(speech())
    assert matrix_of(playback) is None
    matrix = matrix_of(played(playback, 2))
    assert set(matrix.rows) == {word for turn in playback.watch.turns for word in turn.in_view}
    assert np.allclose(matrix.shades.sum(axis=1), 1)


@pytest.mark.parametrize("kind", ["accuracy", "forced-choice"])
def test_associations_of_speech_are_those_of_the_test_items(speech, watched, kind):
    probes = [{"kind": kind, "at": [3]}] + [{"kind": "accuracy", "at": [3]}] * (kind != "accuracy")
    scenario = speech(learners={"kalman": {}}, probes=probes)
    playback = played(watched(scenario | {"probes": probes[:1]}), 2)
    assert matrix_of(playback) is None
    matrix = matrix_of(played(playback, 1))
    found = played(watched(scenario), 3).simulation.measures
    found = found.query("probe == 'accuracy' and group_by == 'keyword'").set_index("group")
    assert matrix.rows == matrix.columns and "after 3 utterances" in matrix.caption
    assert np.allclose(matrix.shades.diagonal(), found["value"][matrix.rows])


def test_nearest_words_are_of_the_followed_words_or_else_of_the_utterance(text, watched):
    playback = played(watched(text()), 20)
    row = playback.watch.record.rows[playback.simulation.heard - 1]
    assert set(nearest_words(playback).words) == set(playback.corpus.symbols[row])
    following = text(probes=[{"kind": "neighbours", "words": ["dog"], "neighbours": 3, "among": 9}])
    playback = played(watched(following))
    saved = playback.watch.probes["neighbours"].arrays()["neighbours"][-1]
    assert list(nearest_words(playback).words.values()) == saved.tolist()
    assert saved.shape == (1, 3) and "among the 9 commonest" in panels(playback)
    assert "no overall measure" in panels(playback)
