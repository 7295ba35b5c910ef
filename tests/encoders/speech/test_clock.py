from fractions import Fraction

import av
import numpy as np
import pytest

from firstwords.encoders import audio
from firstwords.encoders.corpus import Clip

RATE, PACKET = 48_000, 1000  # so a packet lasts no whole number of milliseconds
NOISE = np.random.default_rng(0).integers(-300, 300, 3 * RATE, np.int16)
SOUND = NOISE.copy()
SOUND[2 * RATE : 2 * RATE + 4800] = 20_000 * np.sin(np.arange(4800) / 8)  # a beep at 2 s


def record(path, codec="pcm_s16le", late=lambda seconds: 0, video=None, tags=(), **options):
    """Each packet of SOUND is stamped `late` by some seconds. A video starts at 0."""
    with av.open(str(path), "w", options=options) as file:
        file.metadata.update(tags)
        stream = file.add_stream(codec, RATE, layout="mono", bit_rate=128_000)
        if video:
            pictures = file.add_stream(video, 25, width=32, height=32)
            for number in range(50):
                picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8))
                picture.pts = number
                file.mux(pictures.encode(picture))
            file.mux(pictures.encode(None))
        for first in range(0, len(SOUND), PACKET):
            frame = av.AudioFrame.from_ndarray(SOUND[None, first : first + PACKET], "s16", "mono")
            frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), first
            for packet in stream.encode(frame):
                packet.pts = packet.dts = packet.pts + round(late(first / RATE) / packet.time_base)
                file.mux(packet)
    return path


def heard(path, *stretch):
    return audio.samples(Clip(path, *stretch))[0]


def beep(path, start=0.0, end=None):
    return start + np.argmax(np.abs(heard(path, start, end)) > 0.3) / RATE


VIDEOS = [
    ("a.mp4", "aac", "mpeg4"),
    ("a.mkv", "flac", "mpeg4"),
    ("a.webm", "libopus", "libvpx"),
    ("a.mpg", "mp2", "mpeg2video"),
    ("a.ts", "aac", "mpeg2video"),
]


@pytest.mark.parametrize(
    ("name", "codec", "video"), [*VIDEOS, ("a.mov", "pcm_s16le", "mpeg4"), ("a.m4a", "aac", None)]
)
def test_audio_that_starts_late_is_heard_when_a_player_plays_it(tmp_path, name, codec, video):
    path = record(tmp_path / name, codec, lambda _: 0.9, video)
    assert (beep(path), beep(path, 2.8, 3.1)) == pytest.approx((2.9, 2.9), abs=0.01)


@pytest.mark.parametrize(("name", "codec", "video"), [*VIDEOS, ("a.m4a", "aac", None)])
def test_audio_keeps_its_times_after_it_drops_out(tmp_path, name, codec, video):
    unbroken = beep(record(tmp_path / name, codec, video=video))
    path = record(tmp_path / name, codec, lambda at: 0.5 * (at >= 1), video)
    assert beep(path) == pytest.approx(unbroken + 0.5, abs=0.002)


def test_an_avi_file_states_when_its_audio_starts(tmp_path):
    content = bytearray(record(tmp_path / "a.avi", video="mpeg4").read_bytes())
    start = content.index(b"auds") + 28
    content[start : start + 4] = RATE.to_bytes(4, "little")
    (tmp_path / "a.avi").write_bytes(content)
    assert beep(tmp_path / "a.avi") == pytest.approx(3, abs=0.001)


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        (lambda at: -0.5, 1.5),
        (lambda at: 0.02 * (at >= 1), 2.02),
        (lambda at: -np.clip(at - 1, 0, 0.5) / 2, 1.75),
        (lambda at: 0.05 * at, 2.1),
    ],
    ids=["before zero", "one lost packet", "overlap", "drift"],
)
def test_the_timestamps_decide(tmp_path, late, expected):
    path = record(tmp_path / "a.mkv", late=late, video="mpeg4", avoid_negative_ts="disabled")
    assert beep(path) == pytest.approx(expected, abs=0.016)


@pytest.mark.parametrize("stray", [0, 0.02])
def test_rounded_or_stray_timestamps_change_no_sample(tmp_path, stray):
    path = record(tmp_path / "a.mka", late=lambda at: stray * (round(at * RATE / PACKET) % 5 > 2))
    np.testing.assert_array_equal(heard(path) * 2**15, SOUND)


def test_a_gap_is_silence_and_a_segment_inside_it_is_refused(tmp_path):
    path = record(tmp_path / "a.mka", late=lambda at: 1e7 * (at >= 1))
    np.testing.assert_array_equal(
        heard(path, 0.5, 1.5) * 2**15, [*SOUND[24_000:RATE], *[0] * 24_000]
    )
    inside, after = audio.examine([Clip(path, 5, 6), Clip(path, 1e7 + 0.5, 1e7 + 2.5)])
    assert inside == "the file has no audio there, until 10000001.000 s"
    assert beep(path, after.start, after.end) - 1e7 == pytest.approx(2, abs=0.001)
    assert "over the limit" in audio.examine([Clip(path)])[0]


@pytest.mark.parametrize(("name", "codec"), [("a.opus", "libopus"), ("a.ts", "mp2")])
def test_streams_that_were_joined_play_one_after_the_other(tmp_path, name, codec):
    path = record(tmp_path / name, codec)
    first, seconds = beep(path), len(heard(path)) / RATE
    path.write_bytes(path.read_bytes() + record(path, codec).read_bytes())
    assert beep(path, 3) == pytest.approx(seconds + first, abs=0.01)


def test_a_clock_that_may_not_start_again_is_refused_if_it_does(tmp_path):
    path = record(tmp_path / "a.webm", "libopus")
    path.write_bytes(path.read_bytes() * 2)
    assert "clock runs backwards at 3.0 s" in audio.examine([Clip(path)])[0]


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "mp3"), ("a.m4a", "aac"), ("a.wma", "wmav2")]
)
def test_an_encoders_delay_is_no_late_start(tmp_path, name, codec):
    path = record(tmp_path / name, codec)
    with av.open(str(path)) as file:
        decoded = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    np.testing.assert_array_equal(heard(path), decoded)


def test_nor_is_the_delay_in_apples_tag(tmp_path):
    def atom(name, content):
        return (8 + len(content)).to_bytes(4) + name + content

    tag = atom(b"mean", bytes(4) + b"com.apple.iTunes") + atom(b"name", bytes(4) + b"iTunSMPB")
    tag = atom(b"----", tag + atom(b"data", bytes(8) + b" 0 400 0 0"))  # 1,024 samples
    # The tag takes the place of a title of its size.
    title = "x" * (len(tag) - 24)
    path = record(tmp_path / "a.m4a", "aac", tags={"title": title}, use_editlist="0")
    content = path.read_bytes()
    start = content.index(b"\xa9nam") - 4
    path.write_bytes(content[:start] + tag + content[start + len(tag) :])
    assert beep(path) == pytest.approx(2, abs=0.002)


def test_of_two_sound_tracks_the_default_one_is_heard(tmp_path):
    with av.open(str(tmp_path / "a.mkv"), "w") as file:
        streams = [file.add_stream("pcm_s16le", RATE, layout="mono") for _ in range(2)]
        streams[1].disposition = av.stream.Disposition.default.value
        for stream, sound in zip(streams, (NOISE, SOUND), strict=True):
            frame = av.AudioFrame.from_ndarray(sound[None], "s16", "mono")
            frame.sample_rate, frame.pts = RATE, 0
            file.mux(stream.encode(frame))
    assert beep(tmp_path / "a.mkv") == pytest.approx(2, abs=0.01)
