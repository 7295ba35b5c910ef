"""Features of a picture from a Hugging Face vision model."""

from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import numpy as np

from firstwords.encoders.basics import hub
from firstwords.encoders.basics.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_KEY = "visual.model"


class VisionModel:
    """Its weights are loaded only when a picture is not in the cache."""

    def __init__(self, model: str) -> None:
        self.model, self._kind = model, hub.configuration(model, _KEY).model_type
        self.identity = hub.weights_of(model, _KEY), version("transformers")

    @cached_property
    def _parts(self) -> tuple[Any, Any, bool]:
        from transformers import AutoImageProcessor

        # A model that was saved as a classifier has no pooler.
        network, pools = hub.network_of(self.model, _KEY, unused="pooler")
        network = getattr(network, "vision_model", network)  # CLIP also reads text
        if network.main_input_name != "pixel_values" or network.config.is_encoder_decoder:
            raise InputError(
                f"{_KEY}: {self.model} is a {self._kind} model, which gives no features for a "
                "whole picture. Give one such as DINOv2, ViT or ResNet."
            )
        with hub.loading(self.model, _KEY):
            return AutoImageProcessor.from_pretrained(self.model), network, pools

    def features(self, image: "Image") -> np.ndarray:
        """Its pooled output, or else the mean of its last layer."""
        import torch

        prepare, network, pools = self._parts
        with torch.inference_mode():
            output = network(pixel_values=prepare(image, return_tensors="pt")["pixel_values"])
        if pools and getattr(output, "pooler_output", None) is not None:
            return output.pooler_output.numpy().ravel()
        states = output.last_hidden_state[0].numpy()
        return states.mean(axis=0 if states.ndim == 2 else (1, 2))  # patches, or channels first
