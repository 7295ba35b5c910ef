"""Features of a picture from a Hugging Face vision model.

They are its pooled output, or else the mean of its last layer. It sees one whole picture at a time,
stretched to its size, with no dropout, and a masked autoencoder such as ViT-MAE hides no patch. So
a picture always gets the same features. A model that still draws at random, or that takes tiles or
videos, is refused.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import numpy as np

from firstwords.encoders.basics import hub
from firstwords.encoders.basics.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_KEY = "visual.model"
_TRIED = 224  # pixels along each side of the plain colours that a processor is tried on
_MIXED = (40, 130, 220)  # a colour


@dataclass(frozen=True)
class Preparation:
    """What a model's processor does to size and colour, without its cropping or padding.

    Processors crop under many names, and some cannot be told not to. So one is only tried on
    plain colours, which no crop changes, and we then do the same to the whole picture.
    """

    size: tuple[int, int]  # width and height
    black: np.ndarray  # the value of each channel
    levels: np.ndarray  # RGB x channels: what one level of each primary adds

    @classmethod
    def like(cls, processor: Any) -> "Preparation | None":
        """None if it does something else, such as cutting a picture into tiles."""
        from PIL import Image

        results = []
        for colour in ("#000", "#f00", "#0f0", "#00f", _MIXED):
            plain = Image.new("RGB", (_TRIED, _TRIED), colour)
            values = processor(plain, return_tensors="pt").get("pixel_values")
            if values is None or values.ndim != 4 or len(values) != 1:
                return None
            _, _, height, width = values.shape
            results.append(values[0, :, height // 2, width // 2].numpy().astype(float))
        black, *primaries, mixed = results
        levels = (np.array(primaries) - black) / 255
        if not np.allclose(black + np.array(_MIXED) @ levels, mixed, atol=np.abs(levels).max()):
            return None
        return cls((width, height), black, levels)

    def __call__(self, image: "Image") -> np.ndarray:
        """1 x channels x height x width."""
        from PIL import Image

        colours = np.asarray(image.resize(self.size, Image.Resampling.BICUBIC))
        values = self.black + colours @ self.levels
        return np.ascontiguousarray(values.transpose(2, 0, 1)[None], np.float32)


class VisionModel:
    """Its weights are loaded only when a picture is not in the cache."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._kind = hub.configuration(model, _KEY).model_type
        self.identity = hub.weights_of(model, _KEY), version("transformers")

    @cached_property
    def _parts(self) -> tuple[Preparation, Any, bool]:
        from PIL import Image
        from transformers import AutoImageProcessor

        # A model that was saved as a classifier has no pooler.
        network, pools = hub.network_of(self.model, _KEY, unused="pooler")
        network = getattr(network, "vision_model", network)  # CLIP also reads text
        prepare = None
        if network.main_input_name == "pixel_values" and not network.config.is_encoder_decoder:
            with hub.loading(self.model, _KEY):
                prepare = Preparation.like(AutoImageProcessor.from_pretrained(self.model))
        if prepare is None:
            raise InputError(
                f"{_KEY}: {self.model} is a {self._kind} model, which gives no features for a "
                "whole picture. Give one such as DINOv2, ViT or ResNet."
            )
        if hasattr(network.config, "mask_ratio"):
            network.config.mask_ratio = 0.0  # a masked autoencoder hides patches even when tested
        noise = np.random.default_rng(0).integers(256, size=(32, 32, 3), dtype=np.uint8)
        tried = prepare(Image.fromarray(noise))
        hub.refuse_random(lambda: _output(network, pools, tried), self.model, _KEY)
        return prepare, network, pools

    def features(self, image: "Image") -> np.ndarray:
        """One picture at a time, so that no other can bear on them."""
        prepare, network, pools = self._parts
        # A masked autoencoder still shuffles its patches, which would change the last digits.
        with hub.seeded(0):
            return _output(network, pools, prepare(image))


def _output(network: Any, pools: bool, values: np.ndarray) -> np.ndarray:
    """Its pooled output, or else the mean of its last layer."""
    import torch

    with torch.inference_mode():
        output = network(pixel_values=torch.from_numpy(values))
    if pools and getattr(output, "pooler_output", None) is not None:
        return output.pooler_output.numpy().ravel()
    states = output.last_hidden_state[0].numpy()
    return states.mean(axis=0 if states.ndim == 2 else (1, 2))  # patches, or channels first
