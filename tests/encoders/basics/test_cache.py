import numpy as np
import pytest

from firstwords.encoders import audio
from firstwords.encoders.basics.cache import cache_folder, cached
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.frames import Frames
from firstwords.encoders.speech.front_end import Preprocessing
from firstwords.encoders.speech.mfcc import Mfcc


@pytest.mark.parametrize("damage", [b"", b"rig", b"\0" * 5, b"wrong"])
def test_an_entry_is_made_once_and_again_if_it_is_damaged(damage):
    made = []

    def entry():
        return cached("test", damage.hex() + ".txt", lambda x: made.append(x.write_bytes(b"right")))

    assert entry() == entry() and len(made) == 1
    entry().write_bytes(damage)
    assert entry().read_bytes() == b"right" and len(made) == 2


def test_zeroed_frames_are_computed_again(tmp_path, tone):
    clips = audio.inspect([Clip(tone(tmp_path / "a.wav"))], ["a"], tmp_path)
    frames = Frames(clips, Mfcc(), Preprocessing())
    right = frames.read(0, 50)
    with frames.path.open("r+b") as file:
        file.write(bytes(4000))
    assert np.array_equal(Frames(clips, Mfcc(), Preprocessing()).read(0, 50), right) and right.any()


def test_a_cache_that_cannot_be_written_gives_way_to_a_passing_one(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(tmp_path / "file" / "cache"))
    assert cached("test", "a", lambda x: x.write_bytes(b"a")).is_relative_to(cache_folder())
