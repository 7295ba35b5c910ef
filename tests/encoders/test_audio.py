import os
import struct

import av
import numpy as np
import pytest
import soundfile

from firstwords.encoders import audio
from firstwords.encoders.basics import processes
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech import decoding, examined
from firstwords.encoders.speech.front_end import Preprocessing
from firstwords.encoders.speech.mfcc import Mfcc

NOISE = np.random.default_rng(0).uniform(-0.5, 0.5, 48_000).astype(np.float32)


def encode(path, codec, **options):
    with av.open(str(path), "w", options=options) as file:
        stream = file.add_stream(codec, 16_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(NOISE[None], "flt", "mono")
        frame.sample_rate = 16_000
        file.mux(stream.encode(frame) + stream.encode(None))
    return path


def seconds(path, **stretch):
    return audio.inspect([Clip(path, **stretch)], [path.name], "test")[0].seconds


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [("a.m4a", "aac", {}), ("a.mp3", "mp3", {"write_xing": "0"}), ("a.mov", "pcm_s16le", {})],
)
def test_a_file_lasts_as_long_as_what_decodes(tmp_path, name, codec, options):
    assert seconds(encode(tmp_path / name, codec, **options)) == pytest.approx(3, abs=0.1)


def test_a_flac_file_need_not_state_its_length(tmp_path, tone):
    content = bytearray(tone(tmp_path / "a.flac").read_bytes())
    content[22:26] = bytes(4)
    (tmp_path / "a.flac").write_bytes(content)
    assert seconds(tmp_path / "a.flac") == 1


@pytest.mark.parametrize("stated", [0, 4096, 32_018, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wrong_size_in_a_wav_header_loses_no_audio(tmp_path, tone, stated):
    content = bytearray(tone(tmp_path / "a.wav").read_bytes())
    content[4:8] = struct.pack("<I", min(stated + 36, 0xFFFFFFFF))
    content[40:44] = struct.pack("<I", stated)
    (tmp_path / "a.wav").write_bytes(content)
    assert seconds(tmp_path / "a.wav") == 1


@pytest.mark.parametrize("name", ["a.wav", "a.mp3"])
def test_a_tag_after_the_audio_is_not_heard(tmp_path, tone, name):
    path = tone(tmp_path / name)
    path.write_bytes(path.read_bytes() + b"TAG" + b"my title".ljust(125, b"\0"))
    assert seconds(path) == pytest.approx(1, abs=0.005)


def test_an_end_that_was_rounded_up_stops_with_the_file(tmp_path, tone):
    assert seconds(tone(tmp_path / "a.wav"), start=0.2, end=1.03) == 0.8


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "FLOAT"])
def test_both_decoders_give_the_same_samples(tmp_path, subtype):
    soundfile.write(tmp_path / "a.wav", NOISE.reshape(-1, 2), 16_000, subtype)
    (tmp_path / "a.other").write_bytes((tmp_path / "a.wav").read_bytes())
    first, second = (audio.samples(Clip(tmp_path / x))[0] for x in ("a.wav", "a.other"))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize(("name", "codec"), [("a.m4a", "aac"), ("a.mp3", "mp3")])
def test_segments_in_any_order_are_exact_and_take_one_pass(tmp_path, monkeypatch, name, codec):
    path = encode(tmp_path / name, codec)
    whole = audio.samples(Clip(path))[0]
    passes, blocks = [], decoding._blocks
    monkeypatch.setattr(decoding, "_blocks", lambda *x: passes.append(x) or blocks(*x))
    spans = [(40_001, 47_000), (1_234, 30_000), (2_000, 2_777), (29_999, 33_333)]
    clips = audio.inspect([Clip(path, a / 16_000, b / 16_000) for a, b in spans], list("abcd"), "")
    for clip, (first, last) in zip(clips, spans, strict=True):
        np.testing.assert_array_equal(audio.samples(clip)[0], whole[first:last])
    assert len(passes) == 1


def test_channels_that_cancel_are_refused_unless_one_is_chosen(tmp_path):
    soundfile.write(path := tmp_path / "a.wav", np.stack([NOISE, -0.9 * NOISE], 1), 16_000, "FLOAT")
    assert "channels cancel" in audio.examine([Clip(path)])[0]
    np.testing.assert_array_equal(audio.samples(Clip(path, channel=0))[0], NOISE)


@pytest.mark.parametrize("form", ["NIST", "AIFF"])
def test_a_file_that_holds_less_than_it_states_is_refused(tmp_path, tone, form):
    path = tone(tmp_path / "a.audio", format=form)
    assert seconds(path) == 1
    path.write_bytes(path.read_bytes()[:16_000])
    assert "truncated" in audio.examine([Clip(path)])[0]


@pytest.mark.parametrize("settled", [False, True])
def test_a_file_that_changes_after_its_check_is_refused(tmp_path, tone, monkeypatch, settled):
    monkeypatch.setattr(examined.Stamp, "is_settled", settled)
    path = tone(tmp_path / "a.wav")
    (clip,) = audio.examine([Clip(path)])
    before, _ = audio.samples(clip)
    os.utime(path, (0, 0))
    assert np.array_equal(audio.samples(clip)[0], before)
    tone(path, seed=1)
    with pytest.raises(InputError, match=r"a\.wav changed while it was being read"):
        audio.samples(clip)


def test_other_processes_give_the_same_checks_and_frames(tmp_path, tone, monkeypatch):
    files = encode(tmp_path / "a.mp3", "mp3"), tone(tmp_path / "b.wav", seconds=3)
    clips = [Clip(file, start, start + 0.5) for start in (2, 0, 1, 9) for file in files]

    def prepared():
        found = audio.examine(clips)
        heard = Mfcc().hear(found[:6], Preprocessing(snr=10))
        return found, [speech.frames.tolist() for speech in heard]

    here = prepared()
    assert all("passes the end" in fault for fault in here[0][6:])
    monkeypatch.setattr(processes, "_WORTH_A_FRESH_START", 0)
    monkeypatch.setattr(processes, "_WORTH_A_COPY", 1e-9)
    with processes.using_jobs(2):
        assert prepared() == here


def test_a_long_recording_that_is_checked_again_is_kept_on_disk_once(tmp_path):
    clips = [Clip(encode(tmp_path / "a.mp3", "mp3"), start, start + 1) for start in (0, 1)]
    audio.examine(clips)
    kept = len(list(examined.passing_folder().iterdir()))
    again = audio.examine(clips)
    assert len(list(examined.passing_folder().iterdir())) == kept
    clips[0].path.unlink()
    assert [len(audio.samples(clip)[0]) for clip in again] == [16_000, 16_000]
