from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from firstwords.encoders.pictures.features import read_album
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.sources import find_pictures

KEYWORDS = ["ball", "cup", "dog", "shoe"]


@pytest.fixture
def drawing():
    """A keyword's own pattern, with noise that differs with `take`."""

    def draw(keyword, take):
        pattern = np.random.default_rng(list(keyword.encode())).uniform(40, 215, (4, 4, 3))
        pixels = pattern + np.random.default_rng([take, ord(keyword[0])]).normal(0, 20, (4, 4, 3))
        return Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).resize((64, 48))

    return draw


@pytest.fixture
def folder(tmp_path, drawing):
    """Ten pictures of each keyword of the `speech` scenario."""
    for keyword in KEYWORDS:
        (tmp_path / "pictures" / keyword).mkdir(parents=True)
        for take in range(10):
            drawing(keyword, take).save(tmp_path / "pictures" / keyword / f"{take}.png")
    return tmp_path / "pictures"


@pytest.fixture
def album():
    def read(folder, keywords=KEYWORDS, **options):
        options = PictureOptions(path=folder, **options)
        corpus = SimpleNamespace(keyword_names=keywords, table=())
        return read_album(find_pictures(options, corpus, folder), options)

    return read


@pytest.fixture
def pictured(speech, folder):
    def scenario(visual=None, **keys):
        shown = {"code": "pictures", "path": str(folder), **(visual or {})}
        usual = {
            "visual": shown,
            "replicates": 1,
            "schedules": {"s": {}},
            "learners": {"delta": {}},
        }
        return speech(**usual | {"probes": [{"kind": "accuracy"}]} | keys)

    return scenario
