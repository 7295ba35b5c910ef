import numpy as np
import pytest
import soundfile

from firstwords.encoders import audio
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.front_end import Preprocessing
from firstwords.encoders.speech.pretrained import Pretrained

pytestmark = pytest.mark.filterwarnings("default")
torch = pytest.importorskip("torch", reason="needs the [pretrained] extra")
transformers = pytest.importorskip("transformers", reason="needs the [pretrained] extra")

SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
WAVE = SMALL | {"intermediate_size": 8, "conv_dim": [8] * 7}
SEW = WAVE | {"conv_dim": [8] * 13}
BERT = SMALL | {"intermediate_size": 8, "output_hidden_size": 16}
WHISPER = {"d_model": 12, "encoder_layers": 2, "decoder_layers": 1}
EXTRACTORS = {"wav2vec2-bert": "SeamlessM4T", "whisper": "Whisper"}


@pytest.fixture
def hear(tmp_path):
    """What the front end makes of 2 s of noise, and what the model's own layer makes of it."""

    def go(kind, sizes, layer, **extracting):
        network = transformers.AutoModel.from_config(
            transformers.AutoConfig.for_model(kind, **sizes)
        ).eval()
        name = f"{EXTRACTORS.get(kind, 'Wav2Vec2')}FeatureExtractor"
        extractor = getattr(transformers, name)(**extracting)
        network.save_pretrained(tmp_path)
        extractor.save_pretrained(tmp_path)
        noise = np.random.default_rng(0).uniform(-0.5, 0.5, 32_000)
        soundfile.write(tmp_path / "a.wav", noise, 16_000)
        clips = audio.examine([Clip(tmp_path / "a.wav")])
        front_end = Pretrained(kind="pretrained", model=str(tmp_path), layer=layer)
        [speech] = front_end.hear(clips, Preprocessing())
        wave = Preprocessing().wave(clips[0]).samples
        encoder = network.encoder if kind == "whisper" else network
        inputs = extractor(wave, sampling_rate=16_000, return_tensors="pt")
        return speech, encoder(**inputs, output_hidden_states=True).hidden_states[layer][0].detach()

    return go


@pytest.mark.parametrize("layer", [0, 2])
@pytest.mark.parametrize(
    ("kind", "sizes", "step"),
    [
        ("wav2vec2", WAVE, 0.02),
        ("wav2vec2", WAVE | {"add_adapter": True}, 0.02),
        ("hubert", WAVE | {"conv_stride": [5, 2, 2, 2, 2, 2, 1]}, 0.01),
        ("wavlm", WAVE, 0.02),
        ("sew", SEW, 0.04),
        ("sew", SEW | {"squeeze_factor": 4}, 0.08),
        ("sew-d", SEW, 0.04),
        ("wav2vec2-bert", BERT, 0.02),
        ("wav2vec2-bert", BERT | {"add_adapter": True}, 0.02),
        ("whisper", WHISPER, 0.02),
    ],
)
def test_frames_span_the_utterance_at_the_layers_own_step(hear, kind, sizes, step, layer):
    speech, states = hear(kind, sizes, layer)
    count = round(2 / step)
    assert (speech.step, len(speech.frames)) == (step, count)
    assert kind == "whisper" or count - 2 <= len(states) <= count
    np.testing.assert_allclose(speech.frames[: count - 2], states[: count - 2], atol=1e-5)


def test_the_same_sound_gives_the_same_frames_though_the_extractor_dithers(hear):
    frames = []
    for dither in (0.0, 0.1):
        transformers.set_seed(0)
        frames.append(hear("whisper", WHISPER, 2, dither=dither)[0].frames)
    assert np.array_equal(*frames)


def test_a_model_that_hears_only_part_of_an_utterance_is_refused(hear):
    with pytest.raises(InputError, match=r"gives 50 frames for 2\.00 s, though its step is 0\.02"):
        hear("whisper", WHISPER | {"max_source_positions": 50}, 1, chunk_length=1)


def test_a_model_whose_layers_cannot_be_run_on_audio_is_refused(tmp_path):
    transformers.SpeechT5Config().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="is a speecht5 model"):
        Pretrained(kind="pretrained", model=str(tmp_path)).notes()
