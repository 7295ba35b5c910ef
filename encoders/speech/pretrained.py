"""Frames from one layer of a Hugging Face speech model."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from pathlib import PurePath
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from firstwords.encoders.basics import hub
from firstwords.encoders.basics.describing import Detail, Label
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.corpus import Clip
from firstwords.encoders.speech.front_end import (
    CITE_FRAMES,
    RATE,
    SHIFT,
    FrontEnd,
    Preprocessing,
    Speech,
)

_LONGEST = 30 * RATE  # samples at once: attention needs memory in the square of the length
_SHORTEST = RATE // 10  # samples, to which a shorter piece is padded
_STRIDES = 2**12 * 15  # samples: a multiple of the usual steps, so that it measures them exactly
_VERSION = 1  # raise it when the same model would give other frames
_KEY = "encoder.front_end.model"


class Pretrained(FrontEnd):
    """A layer of a speech model, such as wav2vec 2.0, HuBERT or Whisper. Needs `[pretrained]`."""

    about: ClassVar[str] = (
        "Audio was converted to 16 kHz mono at a common peak level, and passed through a "
        "pretrained speech model."
    )
    details: ClassVar[Sequence[Detail]] = (CITE_FRAMES,)

    kind: Literal["pretrained"] = "pretrained"
    """A model that has already learned from speech."""
    model: Annotated[hub.ModelName, Label("the pretrained model")]
    """Its name on the Hugging Face Hub, such as `facebook/wav2vec2-base-960h`, or its folder."""
    layer: Annotated[int | None, Field(ge=0), Label("the layer")] = None
    """0 is the input of the first transformer layer. By default, the one two thirds of the way."""

    def _layer(self) -> int:
        layers = _configuration(self.model).num_hidden_layers
        if self.layer is not None and self.layer > layers:
            raise InputError(
                f"encoder.front_end.layer is {self.layer}, but {self.model} has 0 to {layers}."
            )
        return round(2 * layers / 3) if self.layer is None else self.layer

    def identity(self, clips: Sequence[Clip]) -> object:
        layer = self._layer()
        return hub.weights_of(self.model, _KEY), layer, version("transformers"), _VERSION

    def meaning(self) -> str:
        return f"{PurePath(self.model).name} layer {self._layer()}"

    def hear(self, clips: Sequence[Clip], preprocessing: Preprocessing) -> Iterator[Speech]:
        configuration, layer = _configuration(self.model), self._layer()
        import torch
        from transformers import AutoFeatureExtractor

        with hub.loading(self.model, _KEY):
            extractor = AutoFeatureExtractor.from_pretrained(self.model)
        # The mask's embedding is only used in training.
        network, _ = hub.network_of(self.model, _KEY, unused="masked_spec_embed")
        if extractor.sampling_rate != RATE:
            raise InputError(f"encoder.front_end.model: {self.model} does not hear 16 kHz audio.")
        if getattr(extractor, "dither", 0):
            extractor.dither = 0.0  # random noise, which would differ at each hearing
        if configuration.model_type == "whisper":
            network = network.get_encoder()

        def states_of(piece: np.ndarray) -> np.ndarray:
            inputs = extractor(piece, sampling_rate=RATE, return_tensors="pt")
            with torch.inference_mode():
                return network(**inputs, output_hidden_states=True).hidden_states[layer][0].numpy()

        tone = np.sin(np.arange(RATE // 2, dtype=np.float32) / 10)
        hub.refuse_random(lambda: states_of(tone), self.model, _KEY)

        # A configuration gives the step of the model's output, which need not be this layer's.
        few, more = (len(states_of(np.zeros(RATE + x, np.float32))) for x in (0, _STRIDES))
        fixed = few == more  # Whisper pads all that it hears to one length
        hop = round(extractor.n_samples / few if fixed else _STRIDES / (more - few))

        def frames_of(piece: np.ndarray) -> np.ndarray:
            padded = np.pad(piece, (0, max(max(_SHORTEST, 2 * hop) - len(piece), 0)))
            states = states_of(padded)
            lacking = len(padded) - len(states) * hop
            if (lacking if fixed else abs(lacking)) > _SHORTEST + hop:
                raise InputError(
                    f"encoder.front_end.model: layer {layer} of {self.model} gives {len(states)} "
                    f"frames for {len(padded) / RATE:.2f} s, though its step is {hop / RATE:g} s. "
                    "Choose another model, or give its frames as .npy files."
                )
            # Convolutions lose a frame at the end.
            wanted = -(-len(piece) // hop)
            return states[np.arange(wanted).clip(max=len(states) - 1)]

        for clip in clips:
            wave, _, windows = preprocessing.wave(clip)
            wave = wave[windows.start * SHIFT : windows.stop * SHIFT]
            pieces = [frames_of(wave[i : i + _LONGEST]) for i in range(0, len(wave), _LONGEST)]
            onset = (windows.start * SHIFT + hop / 2) / RATE
            frames = np.concatenate(pieces)
            if preprocessing.subtract_mean:
                frames -= frames.mean(axis=0)
            yield Speech(frames, hop / RATE, onset)

    def notes(self) -> tuple[Note, ...]:
        configuration = _configuration(self.model)
        transcribes = configuration.is_encoder_decoder or any(
            name.endswith("ForCTC") for name in configuration.architectures or ()
        )
        wording = (
            "The frames are layer {layer} of {model}. Such a model was trained "
            "beforehand on adult speech"
            + (", and this one also on transcriptions of it. " if transcribes else ". ")
            + "A learner that hears it does not start from nothing, and its speakers or words "
            "may not be new to the model."
        )
        return (note(wording, "layer", layer=self._layer(), model=hub.name_of(self.model)),)


def _configuration(model: str) -> Any:
    found = hub.configuration(model, _KEY)
    layered = hasattr(found, "num_hidden_layers") and not found.is_encoder_decoder
    if found.model_type != "whisper" and not (layered and hasattr(found, "inputs_to_logits_ratio")):
        raise InputError(
            f"encoder.front_end.model: {model} is a {found.model_type} model. Give Whisper, or one "
            "that hears the waveform, such as wav2vec 2.0, HuBERT or WavLM."
        )
    return found
