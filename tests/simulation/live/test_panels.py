import base64
import io
import re
from html import escape

import numpy as np
import pytest
from PIL import Image

import firstwords as fw
from firstwords.simulation.live.findings import findings_of
from firstwords.simulation.live.panels import page, probe_panel, run_panel
from firstwords.simulation.live.utterances import latest_first


def test_users_text_stays_text(trials, watched, markup):
    playback = watched(trials | {"learners": {"<b>learner": {"kind": "delta"}}}, "all")
    playback.plan.scenario.name = "<b>study"
    findings = findings_of(playback, "accuracy")
    html = page(playback.plan) + run_panel(playback) + probe_panel(playback, "accuracy", findings)
    for text in (markup, "<b>dax", "<b>study", "<b>learner"):
        assert escape(text) in html and text not in html


def test_a_scene_shows_its_cues_and_is_not_called_the_utterances_topic(scenes, watched):
    playback = watched(scenes, 5)
    cued = playback.watch.record.cued
    for said in latest_first(playback):
        shown = {cue.name: cue.things for cue in said.cues if cue.things}
        of_corpus = cued[said.number - 1]
        assert shown == {name: list(things) for name, things in of_corpus.items() if things}
    html = run_panel(playback)
    assert "In view" in html and "Cue: gaze" in html
    assert "keywords" not in html and "guess" not in html


@pytest.mark.parametrize(
    ("learner", "heeded"),
    [
        ({"kind": "contingency"}, {"gaze", "hands", "nearest"}),
        ({"kind": "contingency", "cues": []}, set()),
        ({"kind": "delta"}, set()),
        ({"kind": "delta", "cues": ["gaze"]}, {"gaze"}),
        ({"kind": "delta", "cues": {"gaze": 0, "hands": 2}}, {"hands"}),
    ],
)
def test_a_cue_that_the_learner_ignores_is_marked(scenes, watched, learner, heeded):
    playback = watched(scenes | {"learners": {"one": learner}}, 1)
    (said,) = latest_first(playback)
    assert {cue.name for cue in said.cues if cue.heeded} == heeded
    assert run_panel(playback).count("(ignored)") == 3 - len(heeded)


def test_a_control_is_named_and_its_guess_is_marked_by_the_true_keyword(speech, watched):
    scenario = speech(learners={"delta": {}})
    scenario["corpus"]["shuffle_keywords"] = True
    playback = watched(scenario, 5)
    recent = latest_first(playback)
    assert "This is a control" in run_panel(playback)
    assert all(said.text.endswith(said.keywords[0]) for said in recent)
    assert any(said.keywords != said.turn.in_view for said in recent)


class Remembers(fw.Memory):
    def __init__(self):
        self.seen = []

    def learn(self, utterance):
        self.seen.append(dict(utterance.visual))

    def keyword_scores(self, utterance):
        return self.seen[-1] if self.seen else {}


def test_the_picture_on_the_page_is_the_one_that_the_learner_saw(speech, watched, tmp_path):
    rng = np.random.default_rng(0)
    for keyword in ("ball", "cup", "dog", "shoe"):
        (folder := tmp_path / "pictures" / keyword).mkdir(parents=True)
        for take in range(6):
            pixels = rng.integers(256, size=(4, 4, 3), dtype=np.uint8)
            Image.fromarray(pixels).resize((32, 32)).save(folder / f"{take}.png")
    visual = {"code": "pictures", "path": str(tmp_path / "pictures")}
    playback = watched(speech(visual=visual, learners={"mine": Remembers()}))
    gallery = playback.run.code.gallery
    for _ in range(12):
        playback.step()
        (png,) = re.findall(r'base64,([^"]+)', run_panel(playback))
        shown = np.array(Image.open(io.BytesIO(base64.b64decode(png))))
        (picture,) = [i for i, small in gallery.thumbnails.items() if (small == shown).all()]
        assert playback.watch.memory.seen[-1] == pytest.approx(gallery.look_of(picture))
