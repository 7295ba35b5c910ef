import numpy as np
import pytest
from PIL import Image

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.pictures.pretrained import Preparation, VisionModel

pytestmark = pytest.mark.filterwarnings("default")
transformers = pytest.importorskip("transformers", reason="needs the [pretrained] extra")

SMALL = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 32}
SQUARE = {"size": {"height": 32, "width": 32}}
CROPPED = {"size": {"shortest_edge": 40}, "crop_size": {"height": 32, "width": 32}}
STAGES = {"hidden_sizes": [4, 8], "depths": [1, 1], "num_stages": 2}


@pytest.fixture
def model_of(tmp_path):
    def make(kind, sizes, processor, processing, head="AutoModel"):
        configuration = transformers.AutoConfig.for_model(kind, **sizes)
        network = getattr(transformers, head).from_config(configuration).eval()
        prepare = getattr(transformers, f"{processor}ImageProcessor")(**processing)
        for part in (network, prepare):
            part.save_pretrained(tmp_path / "model")
        return VisionModel(str(tmp_path / "model")), network, prepare

    return make


@pytest.mark.parametrize("head", ["AutoModel", "AutoModelForImageClassification"])
def test_a_vision_model_gives_its_own_features_and_never_random_ones(model_of, folder, album, head):
    model, network, prepare = model_of("vit", SMALL, "ViT", SQUARE | {"resample": 3}, head)
    with Image.open(folder / "ball/0.png") as image:
        fitted = image.resize((32, 32))
    output = network.base_model(**prepare(fitted, return_tensors="pt"))
    own = output.pooler_output if head == "AutoModel" else output.last_hidden_state.mean(axis=1)
    found = album(folder, model=model.model)
    assert found.features[0] == pytest.approx(own[0].detach().numpy(), abs=1e-5)
    assert str(folder.parent) not in repr(found.notes)


@pytest.mark.parametrize(
    "parts",
    [
        ("vit_mae", SMALL | {"patch_size": 8}, "ViT", SQUARE),
        ("vit", SMALL | {"hidden_dropout_prob": 0.5}, "DeiT", SQUARE | {"crop_size": 32}),
        ("dinov2", SMALL | {"patch_size": 8}, "Bit", CROPPED),
        ("convnext", STAGES, "ConvNext", {"size": {"shortest_edge": 32}, "crop_pct": 0.5}),
    ],
    ids=lambda parts: parts[0],
)
def test_features_are_the_same_twice_and_depend_on_every_corner(model_of, drawing, parts):
    model, _, _ = model_of(*parts)
    wide = drawing("cup", 0).resize((128, 32))
    features = model.features(wide)
    for left, top in [(0, 0), (120, 0), (0, 29), (120, 29)]:
        marked = wide.copy()
        marked.paste("white", (left, top, left + 8, top + 3))
        assert np.abs(model.features(marked) - features).max() > 1e-5
    assert np.array_equal(model.features(wide), features)


def test_a_processors_order_and_scale_of_colours_are_kept(drawing):
    processor = transformers.MobileViTImageProcessor(size=32, crop_size=32)
    image = drawing("cup", 0).resize((32, 32))
    blue_first = np.asarray(image).transpose(2, 0, 1)[None, ::-1] / 255
    assert Preparation.like(processor)(image) == pytest.approx(blue_first, abs=1e-6)


def test_a_model_that_always_draws_at_random_is_refused(model_of, drawing, monkeypatch):
    model, network, _ = model_of("vit", SMALL | {"hidden_dropout_prob": 0.5}, "ViT", SQUARE)
    monkeypatch.setattr(type(network), "eval", type(network).train)
    with pytest.raises(InputError, match="draws at random"):
        model.features(drawing("cup", 0))
