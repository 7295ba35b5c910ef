import io
from collections import Counter

import librosa
import numba
import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from firstwords.encoders import audio
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import key_of
from firstwords.encoders.cooccurrence import pair_key
from firstwords.encoders.corpora.spoken.recordings import Recordings
from firstwords.encoders.corpus import Clip
from firstwords.encoders.encoder import Encoding
from firstwords.encoders.speech import codebooks
from firstwords.encoders.speech.front_end import Preprocessing
from firstwords.encoders.speech.hac import Hac
from firstwords.encoders.speech.mfcc import Mfcc
from firstwords.encoders.symbols import Symbols
from firstwords.encoders.utterance import encoded

TRAIN = np.arange(3)


@pytest.fixture
def folder(tmp_path, tone):
    for i in range(4):
        tone(tmp_path / f"word_s{i}_1.wav", i)
    return tmp_path


def mfccs(clip, **preprocessing):
    return next(Mfcc().hear([clip], Preprocessing(**preprocessing))).frames.reshape(-1, 3, 13)


def read(folder):
    return Recordings(Recordings.Options(path=folder)).read()


def codes(folder, snr=None, **options):
    encoder = Hac(Hac.Options(**{"codebooks": [8, 8, 4], "codebooks_from": "corpus"} | options))
    symbols = encoder.encode(read(folder), TRAIN, snr).symbols
    return [symbols[row] for row in range(len(symbols))]


@given(st.lists(st.sampled_from("abc"), max_size=30), st.sampled_from([1, 3]), st.booleans())
def test_counts_are_those_of_pairs_within_each_stream(said, streams, singles):
    found = encoded(Encoding(Symbols.of([["x"], said]), (2, 5), singles, streams), 1, {})
    keys = [key_of(symbol) for symbol in said]
    expected = Counter(keys if singles else [])
    for step in (2 * streams, 5 * streams):
        expected.update(pair_key(a, b, step) for a, b in zip(keys, keys[step:], strict=False))
    assert dict(zip(found.features, found.counts, strict=True)) == expected


def test_a_pair_differs_from_its_reverse_and_from_itself_at_another_lag():
    a, b = key_of("a"), key_of("b")
    assert len({pair_key(a, b, 2), pair_key(b, a, 2), pair_key(a, b, 5), a, b}) == 5


def test_frames_are_librosas_mfccs_and_deltas(folder):
    clip = read(folder).clips[0]
    wave = soundfile.read(clip.path, dtype="float32")[0]
    wave = librosa.util.normalize(wave - wave.mean())
    cepstra = librosa.feature.mfcc(
        y=wave, sr=16000, n_mfcc=13, n_fft=320, hop_length=160, n_mels=30
    )
    deltas = [librosa.feature.delta(cepstra, order=order, mode="nearest") for order in (1, 2)]
    assert np.allclose(mfccs(clip, trim=False).transpose(1, 2, 0), [cepstra, *deltas], atol=2e-3)


def test_silence_is_trimmed_and_the_level_does_not_matter(folder):
    wave = soundfile.read(folder / "word_s0_1.wav")[0]
    soundfile.write(folder / "word_s1_1.wav", np.pad(wave, 16000), 16000)
    soundfile.write(folder / "word_s2_1.wav", wave / 8, 16000, "FLOAT")
    plain, padded, quiet = (mfccs(clip) for clip in read(folder).clips[:3])
    assert len(plain) <= len(padded) <= len(plain) + 8
    assert np.allclose(plain, quiet, atol=1e-2)


def test_test_audio_never_reaches_a_codebook(folder, tone):
    before = codes(folder)
    tone(folder / "word_s3_1.wav", 5)
    after = codes(folder)
    assert after[:3] == before[:3]
    assert after[3] != before[3]  # and the cache did not serve the old file
    tone(folder / "word_s2_1.wav", 6)
    assert codes(folder)[0] != before[0]


def test_the_cache_serves_only_the_same_settings(folder, monkeypatch):
    first = codes(folder)
    changed = [
        {"codebooks": [7, 8, 4]},
        {"subtract_mean": True},
        {"snr": 0},
        {"fit_on": {"speakers": ["s0"]}},
    ]
    assert all(codes(folder, **change) != first for change in changed)
    monkeypatch.setattr(codebooks, "fit", lambda *_: pytest.fail("fitted again"))
    assert codes(folder) == first


def test_a_damaged_cache_is_rebuilt(folder, monkeypatch, tmp_path_factory):
    cache = tmp_path_factory.mktemp("damaged")
    monkeypatch.setenv("FIRSTWORDS_CACHE", str(cache))
    first = codes(folder)
    (file,) = cache.glob("codes/*.npz")
    whole, lacking = file.read_bytes(), io.BytesIO()
    np.savez(lacking, codes=np.zeros(3, int))
    flipped = whole[:300] + bytes([whole[300] ^ 1]) + whole[301:]
    for damaged in (bytes(len(whole)), whole[:1000], flipped, lacking.getvalue()):
        file.write_bytes(damaged)
        assert codes(folder) == first


def test_codebooks_refuse_held_out_audio_and_too_little_audio(folder):
    with pytest.raises(InputError, match="'s3' has no training audio"):
        codes(folder, fit_on={"speakers": ["s3"]})
    with pytest.raises(InputError, match="holds test recordings"):
        codes(folder, fit_on={"audio": folder})
    with pytest.raises(InputError, match="lower encoder.codebooks"):
        codes(folder, codebooks=[2000])


@pytest.mark.parametrize("rate", [8_000, 22_050, 44_100])
def test_sound_is_resampled_exactly_as_by_librosa(tmp_path, tone, rate):
    (clip,) = audio.examine([Clip(tone(tmp_path / "a.wav", rate=rate, seconds=0.3011))])
    wave, _ = soundfile.read(clip.path, dtype="float32")
    expected = librosa.resample(wave - wave.mean(), orig_sr=rate, target_sr=16_000)
    assert np.array_equal(Preprocessing().wave(clip).samples, expected / np.abs(expected).max())


def test_the_rest_of_librosa_and_numba_still_work():
    assert librosa.util.abs2(np.array([3 + 4j])).tolist() == [25]
    assert numba.vectorize is numba.np.ufunc.vectorize
