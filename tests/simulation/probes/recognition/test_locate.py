"""Whole runs on recordings: the episodic learner, the locate probe and its report."""

import base64
import io
import re
import shutil

import numpy as np
import pytest
import soundfile
from distributed import LocalCluster

from firstwords.agents.memories.nmf import NMF
from firstwords.encoders.speech import codebooks
from firstwords.simulation import InputError, load_results, simulate
from firstwords.simulation.methods.remarks import remarks
from firstwords.simulation.probes.recognition.locate import share_inside
from firstwords.simulation.report.page import write_report
from firstwords.simulation.workers import shipping as checksums

RATE, GLIDES = 8000, {"up": (500, 1500), "down": (3000, 2000), "<b>": (2200, 3400)}


def glide(low, high, seconds):
    return np.sin(2 * np.pi * np.cumsum(np.linspace(low, high, int(seconds * RATE))) / RATE)


def record(path, keyword, rng):
    """Silence, then the keyword's glide among random beeps. Gives when it starts."""
    beeps = [glide(*[rng.uniform(300, 3600)] * 2, 0.1) for _ in range(6)]
    beeps.insert(place := rng.integers(7), glide(*GLIDES[keyword], 0.3))
    wave = np.concatenate([np.zeros(RATE), *beeps])
    soundfile.write(path, 0.5 * wave + rng.normal(0, 0.003, len(wave)), RATE)
    return 1 + 0.1 * place


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("glides"), np.random.default_rng(0)
    lines = ["file,keywords,speaker,split,start,word_start,word_end,text"]
    for i, keyword in enumerate(list(GLIDES) * 14):
        start, part = record(folder / f"{i}.wav", keyword, rng), "train" if i < 30 else "test"
        lines.append(f"{i}.wav,{keyword},s{i % 2},{part},0.5,{start:.1f},{start + 0.3:.1f},Go {i}")
    (folder / "m.csv").write_text("\n".join(lines))
    return folder / "m.csv"


@pytest.fixture
def study(manifest):
    return {
        "replicates": 1,
        "corpus": {"path": str(manifest)},
        "encoder": {"codebooks": [30], "codebooks_from": "corpus"},
        "learners": {"episodic": {"fragments": 150}},
        "schedules": {"corpus": {"order": "corpus"}},
        "probes": [{"kind": "accuracy", "every": 10}, {"kind": "locate", "examples": 1}],
    }


def finals(results):
    rows = results.measures.query("final and group_by == 'all'")
    return rows.pivot_table("value", "learner", ["probe", "measure"])


def with_nmf(study, **locate):
    study["learners"]["nmf"] = {"columns": 8}
    study["probes"][1] |= locate
    return study


def test_tied_frames_share_the_peak():
    inside = np.array([False, True, False, False])
    lines = [[0, 3, 1, 2], [4, 3, 1, 2], [1, 1, 0, 0], [0, 0, 0, 0]]
    assert [share_inside(np.array(x), inside) for x in lines] == [1, 0, 0.5, 0.25]


def test_both_learners_find_the_word_and_the_report_plays_it(study, quick_run, manifest, tmp_path):
    copy = shutil.copytree(manifest.parent, tmp_path / "corpus")
    results = quick_run(with_nmf(study, audio=True) | {"corpus": {"path": str(copy)}})
    found = finals(results)["locate"]
    assert (found["located"] > 0.8).all() and np.allclose(found["chance"], 0.3 / 0.94, atol=0.02)

    shutil.rmtree(copy)
    page = write_report(load_results(results.folder)).read_text("utf-8")
    assert "hold parts of the recordings" in page and "each keyword column" in page
    assert "<b>" not in page
    cell = r'up</strong>\s*<div>.*?"(\d+).wav@0.5 \(“Go \1”\), (\S+) to (\S+) s" .*?base64,([^"]*)'
    number, start, end, played = re.search(cell, page).groups()
    row = manifest.read_text().split("\n")[int(number) + 1].split(",")
    assert row[1] == "up" and float(start) < float(row[5]) + 0.15 < float(end)
    wave = soundfile.read(io.BytesIO(base64.b64decode(played)))[0][::2]
    source = soundfile.read(manifest.with_name(row[0]))[0][round(float(start) * RATE) :]
    assert np.corrcoef(wave, source[: len(wave)])[0, 1] > 0.95
    # Each utterance has its word once, so a second player of it would repeat the first.
    players = re.findall(r'aria-label="(\d+).wav@0.5 \(', page)
    assert len(players) == len(set(players)) and "played above" in page


def test_recordings_stay_out_of_the_results_unless_asked_for(study, quick_run):
    results = quick_run(study, report=True)
    page = (results.folder / "report.html").read_text("utf-8")
    assert "<audio" not in page and "probes.locate.audio=true" in page
    stored = results.file(results.runs["key"][0]).arrays("arrays/locate/")
    assert "example0/activations" in stored
    assert "Go " not in page + repr(stored)
    assert not [name for name in stored if "sound" in name or "spectrogram" in name]


def test_without_spans_nothing_is_scored_but_the_activation_is_drawn(study, quick_run, manifest):
    plain = manifest.with_name("plain.txt")
    plain.write_text("\n".join(x.rsplit(",", 3)[0] for x in manifest.read_text().split("\n")))
    study |= {"corpus": {"path": str(plain)}, "probes": [{"kind": "locate", "examples": 1}]}
    results = quick_run(study, report=True)
    assert results.measures.empty and "12 of 12 held-out" in " ".join(remarks(results.record))
    assert (results.folder / "figures/locate-example-1.png").exists()


def test_episodic_needs_no_codebook_and_is_the_same_beside_nmf(study, quick_run, monkeypatch):
    study["schedules"] = {"blocked": {"order": "blocked"}}
    with monkeypatch.context() as patch:
        patch.setattr(codebooks, "fit", lambda *_: pytest.fail("a codebook was fitted"))
        alone = quick_run(study | {"encoder": {}})
    both = quick_run(with_nmf(study)).measures
    own = both[both["learner"] == "episodic"].reset_index(drop=True)
    assert list(own["value"]) == list(alone.measures["value"])
    assert "unheard" in set(own["group"]) and "codebooks only" in set(both["group"]) - {
        *own["group"]
    }


def test_later_audio_changes_no_earlier_figure(study, quick_run, manifest, tmp_path):
    copy, rng = shutil.copytree(manifest.parent, tmp_path / "corpus"), np.random.default_rng(1)
    for i in range(20, 30):
        soundfile.write(copy / f"{i}.wav", rng.normal(0, 0.1, 3 * RATE), RATE)

    def answers(folder):
        simulation = simulate(study | {"corpus": {"path": str(folder / "m.csv")}})
        (question,) = simulation.watches["episodic"].probes["accuracy"].questions[:1]
        for count in (20, 10):
            simulation.advance(count)
            yield simulation.learners["episodic"].memory.keyword_scores(question)

    (early, late), (same, other) = answers(manifest.parent), answers(copy)
    assert early == same and late != other


def test_with_shuffled_labels_it_is_at_chance(study, quick_run):
    study["probes"] = [{"kind": "accuracy"}]
    assert finals(quick_run(study))["accuracy", "accuracy"].item() == 1
    study["corpus"]["shuffle_keywords"] = True
    shuffled = finals(quick_run(study | {"replicates": 10}))["accuracy", "accuracy"].item()
    assert shuffled == pytest.approx(1 / 3, abs=0.15)


def test_it_answers_a_caregiver_at_each_turn(study):
    study["schedules"] = {"mixed": {"caregiver": "repeat-errors", "repeat": True}}
    simulation = simulate(study)
    simulation.advance()
    assert simulation.measures.query("final and measure == 'accuracy'")["value"].min() > 0.7


def test_frames_and_sound_reach_a_worker_with_a_disk_of_its_own(
    study, quick_run, tmp_path, monkeypatch
):
    study["probes"][1]["audio"], study["replicates"] = True, 2
    monkeypatch.setattr(checksums, "_PIECE", 100_000)
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        env={"FIRSTWORDS_CACHE": str(tmp_path / "theirs")},
    ) as cluster:
        far = quick_run(study, jobs=None, scheduler=cluster.scheduler_address)
    assert far.measures.equals(quick_run(study).measures)
    assert len(list(tmp_path.glob("theirs/frames/*"))) == 2


def test_what_would_hear_nothing_is_refused(study, speech, quick_run):
    with pytest.raises(InputError, match="episodic, hears recordings"):
        quick_run(speech(learners={"episodic": {}}))
    with pytest.raises(InputError, match="probes.locate: it needs recordings"):
        quick_run(speech(probes=[{"kind": "locate"}]))
    with pytest.raises(InputError, match="hears codes, and no learner"):
        simulate(study).probe(NMF())
