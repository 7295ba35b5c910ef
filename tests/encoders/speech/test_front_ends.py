import os
import pickle

import numpy as np
import pytest
import soundfile

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpora.spoken.recordings import Recordings
from firstwords.encoders.speech import pretrained
from firstwords.encoders.speech.hac import Hac
from firstwords.simulation import load_scenario

RAMP = np.arange(50.0)[:, None] * [1, 2, 3, 4]  # a second, at 20 ms


@pytest.fixture
def folder(tmp_path, tone):
    for i, speaker in enumerate(["ann", "bob"]):
        (tmp_path / speaker).mkdir()
        tone(tmp_path / speaker / "1.wav", i)
        np.save(tmp_path / speaker / "1.npy", RAMP + 100 * i)
    (tmp_path / "m.csv").write_text("file,keywords,start,end\nann/1.wav,a,,\nbob/1.wav,b,0.4,0.8")
    return tmp_path


def read(folder):
    return Recordings(Recordings.Options(path=folder / "m.csv")).read()


def frames(folder, snr=None, **front_end):
    options = Hac.Options(front_end={"kind": "npy", "step": 0.02} | front_end)
    return Hac(options).frames(read(folder), snr)


def test_own_features_are_cut_to_their_segments_and_never_stale(folder):
    whole, segment = frames(folder)[0], frames(folder)[1]
    assert np.array_equal(whole.frames, RAMP) and whole.step == 0.02
    assert np.array_equal(segment.frames, RAMP[20:41] + 100) and segment.onset == 0
    np.save(folder / "ann/1.npy", -RAMP[None])  # with a model's batch axis
    assert np.array_equal(frames(folder)[0].frames, -RAMP)


def test_the_length_of_a_compressed_recording_is_checked_too(folder, tone):
    tone(folder / "ann/1.flac", seconds=2)
    (folder / "m.csv").write_text("file,keywords,start,end\nann/1.flac,a,0,0.5")
    with pytest.raises(InputError, match="50 x 4 for 2.00 s"):
        frames(folder)


def test_a_folder_of_features_is_matched_by_its_subfolders(folder):
    for speaker in ("ann", "bob"):
        (folder / "f" / speaker).mkdir(parents=True)
        (folder / speaker / "1.npy").rename(folder / "f" / speaker / "1.npy")
    assert frames(folder, path=folder / "f")[1].frames[0, 0] == 120
    (folder / "f/bob/1.npy").unlink()
    with pytest.raises(InputError, match="bob.1.wav: there is none"):
        frames(folder, path=folder / "f")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (RAMP.T, "4 x 50 for 1.00 s; transpose it"),
        (RAMP[::2], "a step of 0.04 s"),
        (RAMP[:, :3], "same number of columns"),
        (RAMP * np.nan, "NaN"),
        (RAMP.astype(str), "real numbers"),
        (RAMP.astype(object), "not a whole .npy file"),
    ],
)
def test_features_that_do_not_fit_are_refused(folder, array, cause):
    np.save(folder / "ann/1.npy", array)
    with pytest.raises(InputError, match=cause):
        frames(folder)


def test_noise_is_not_silently_left_off_own_features(folder):
    with pytest.raises(InputError, match="Noise cannot be added"):
        frames(folder, snr=10)


def test_hac_gives_each_codebook_a_part_of_own_features(folder):
    front_end = {"kind": "npy", "step": 0.02}
    options = Hac.Options(front_end=front_end, codebooks=[4, 3], codebooks_from="corpus")
    encoding = Hac(options).encode(read(folder), np.array([0]))
    assert list(encoding.symbols.lengths) == [100, 42] and len(set(encoding.symbols[0])) == 7
    assert encoding.timing.step == 0.02


@pytest.mark.parametrize("front_end", ["mfcc", {"kind": "npy", "step": 0.02}])
def test_trimmed_frames_know_when_they_were_heard(folder, front_end):
    wave = soundfile.read(folder / "ann/1.wav")[0]
    soundfile.write(folder / "ann/1.wav", wave * (np.arange(16000) >= 8000), 16000)
    speech = Hac(Hac.Options(front_end=front_end)).frames(read(folder))[0]
    assert 0.45 < speech.onset < 0.5
    assert speech.onset + speech.step * len(speech.frames) == pytest.approx(1, abs=0.011)


def test_a_pickle_of_frames_holds_none_of_them(folder):
    stored = Hac(Hac.Options()).frames(read(folder))
    packed = pickle.dumps(stored)
    assert len(packed) < 2000 < stored[0].frames.nbytes
    assert np.array_equal(pickle.loads(packed)[1].frames, stored[1].frames)


@pytest.mark.parametrize(
    ("front_end", "cause"),
    [
        ("mfc", "Did you mean 'mfcc'"),
        ({"kind": "npy", "stpe": 1}, "Did you mean 'step'"),
        ("pretrained", "model: is missing"),
    ],
)
def test_a_mistyped_front_end_is_explained(speech, front_end, cause):
    with pytest.raises(InputError, match=cause):
        load_scenario(speech(encoder={"front_end": front_end}))


def test_without_the_extra_the_message_gives_the_command(monkeypatch):
    monkeypatch.setattr("firstwords.encoders.basics.hub.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '.\[pretrained\]'"):
        pretrained.Pretrained(kind="pretrained", model="some/model").notes()


slow = pytest.mark.skipif(
    not os.environ.get("FIRSTWORDS_PRETRAINED"),
    reason="needs the [pretrained] extra and a 360 MB download: set FIRSTWORDS_PRETRAINED=1",
)


@slow
@pytest.mark.filterwarnings("default")
def test_wav2vec2_gives_its_own_hidden_states_and_says_what_it_heard(folder):
    import torch
    import transformers

    name = "facebook/wav2vec2-base-960h"
    encoder = Hac(Hac.Options(front_end={"kind": "pretrained", "model": name}))
    speech, wave = encoder.frames(read(folder))[0], soundfile.read(folder / "ann/1.wav")[0]
    wave = torch.tensor((wave - wave.mean()) / wave.std(), dtype=torch.float32)[None]
    network = transformers.Wav2Vec2Model.from_pretrained(name)
    states = network(wave, output_hidden_states=True).hidden_states[8][0].detach()
    assert speech.step == 0.02 and np.allclose(speech.frames[:49], states, atol=1e-3)
    assert "adult speech, and this one also on transcriptions" in str(encoder.front_end.notes()[0])


@slow
@pytest.mark.filterwarnings("default")
def test_a_model_in_a_folder_is_used_and_never_stale(folder):
    import transformers

    def heard(layer=None):
        front_end = {"kind": "pretrained", "model": str(folder / "model"), "layer": layer}
        encoder = Hac(Hac.Options(front_end=front_end))
        assert "transcriptions" not in str(encoder.front_end.notes()[0])
        return encoder.frames(read(folder))[0].frames

    small = transformers.HubertConfig(
        hidden_size=48, num_hidden_layers=3, intermediate_size=8, conv_dim=[8] * 7
    )
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(folder / "model")
    transformers.HubertModel(small).save_pretrained(folder / "model")
    first = heard()
    transformers.HubertModel(small).save_pretrained(folder / "model")
    assert first.shape == (50, 48) and not np.allclose(first, heard())
    with pytest.raises(InputError, match="has 0 to 3"):
        heard(4)
    small.num_hidden_layers = 4
    small.save_pretrained(folder / "model")
    with pytest.raises(InputError, match="lacks the weights"):
        heard()
