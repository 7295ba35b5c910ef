import io
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.pictures import decoding
from firstwords.encoders.pictures.copies import copies_among
from firstwords.encoders.pictures.features import read_album
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.prototypes import Prototypes
from firstwords.encoders.pictures.sources import find_pictures


def album(folder, **options):
    options = PictureOptions(path=folder, **options)
    corpus = SimpleNamespace(keyword_names=["ball", "cup", "dog", "shoe"], table=())
    return read_album(find_pictures(options, corpus, folder), options)


def seen(image, kind="PNG", **saving):
    content = io.BytesIO()
    image.save(content, kind, **saving)
    return decoding.thumbnail(decoding.as_it_looks(content.getvalue())).astype(float)


@pytest.mark.parametrize(("tag", "turn"), [(3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")])
def test_a_photograph_is_turned_as_its_tag_says_whatever_its_size(drawing, tag, turn):
    upright, tags = drawing("cup", 0), Image.Exif()
    tags[0x0112] = tag
    stored = upright.resize((1600, 1200)).transpose(Image.Transpose[turn])
    assert np.abs(seen(stored, "JPEG", exif=tags) - seen(upright)).mean() < 2
    assert np.abs(seen(stored, "JPEG") - seen(upright)).mean() > 20


def test_every_way_to_store_a_picture_looks_the_same():
    ink = np.tril(np.full((32, 32), 200, np.uint8))
    plain, black = Image.fromarray(255 - ink), Image.new("L", (32, 32))
    palette = Image.fromarray(ink // 200).convert("P")
    palette.putpalette([0, 0, 0, 55, 55, 55])
    forms = [
        seen(Image.merge("RGBA", [black] * 3 + [Image.fromarray(ink)])),
        seen(Image.merge("LA", [black, Image.fromarray(ink)])),
        seen(palette, transparency=0),
        seen(Image.fromarray(257 * (255 - ink).astype(np.uint16))),
        seen(Image.fromarray(257 * 55 * (ink // 200).astype(np.uint16)), transparency=0),
        seen(plain.convert("CMYK"), "TIFF"),
    ]
    assert [np.abs(x - seen(plain)).max() for x in forms] == [0] * 6


def test_unreadable_pictures_are_named_or_else_counted(folder):
    (folder / "cup/cut.png").write_bytes((folder / "cup/0.png").read_bytes()[:200])
    for name in ("dog/empty.jpg", "dog/phone.HEIC", "dog/notes.txt"):
        (folder / name).touch()
    with pytest.raises(
        InputError, match=r"(?s)3 of 43.*cut.png: it is damaged.*empty.*HEIC cannot"
    ):
        album(folder)
    kept = album(folder, skip_unusable=True)
    assert len(kept.features) == 40
    assert "left out 3 pictures" in str(kept.notes[-1]) and "(.txt)" in str(kept.notes[-2])


def test_a_keyword_without_a_folder_is_named(folder):
    (folder / "cup").rename(folder / "cups")
    with pytest.raises(InputError, match=r"no pictures of cup\..*10 in cups"):
        album(folder)


def test_only_the_keyword_whose_pictures_changed_is_read_again(folder, drawing, monkeypatch):
    before, opened, read = album(folder), [], decoding.as_it_looks
    monkeypatch.setattr(decoding, "as_it_looks", lambda x: opened.append(1) or read(x))
    assert np.array_equal(album(folder).features, before.features) and not opened
    drawing("cup", 78).save(folder / "cup/0.png")
    changed = (album(folder).features != before.features).any(axis=1)
    assert (len(opened), changed.sum()) == (10, 1)


def test_copies_are_found_across_names_sizes_formats_and_keywords(folder):
    shutil.copy(folder / "cup/0.png", folder / "dog/same.png")
    with Image.open(folder / "cup/0.png") as image:
        image.resize((300, 200)).save(folder / "cup/larger.jpg", quality=90)
    found = album(folder)
    groups = dict(zip((x.name for x in found.pictures), found.copies, strict=True))
    assert groups["cup/0.png"] == groups["dog/same.png"] == groups["cup/larger.jpg"]
    assert len(set(groups.values())) == 40


def test_faint_drawings_have_copies_but_a_gradual_range_is_none():
    rng = np.random.default_rng(0)
    faint = 250 + rng.normal(0, 3.5, (20, 768))
    both = np.concatenate([faint, faint + rng.normal(0, 0.9, faint.shape)])
    assert copies_among(both, both, [("a",)] * 40).tolist() == [*range(20)] * 2
    shades = np.repeat(np.arange(100.0)[:, None], 768, axis=1)
    assert len(set(copies_among(shades, shades, [("a",)] * 100))) == 100


def test_arrays_give_the_features_of_all_pictures_or_of_none(folder):
    np.save(folder / "ball/0.npy", [[-1.0, 2]])
    with pytest.raises(InputError, match=r"some pictures have \.npy features \(ball/0.png\)"):
        album(folder)
    for i, file in enumerate(sorted(folder.glob("*/*.png"))[1:]):
        np.save(file.with_suffix(".npy"), [-i, 1])
    assert album(folder).features[0].tolist() == [-1, 2] and len(album(folder).thumbnails) == 40
    for content, cause in [([1, 2, 3], "has 3"), ([1, np.nan], "NaN"), (["a", "b"], "no real")]:
        np.save(folder / "cup/odd.npy", content)
        with pytest.raises(InputError, match=f"cup/odd.npy.*{cause}"):
            album(folder)


def test_a_code_is_sparse_sums_to_one_and_ignores_the_sign_and_size_of_features():
    features = np.random.default_rng(0).normal(size=(80, 5))
    fitted = [(Prototypes.fit(x, 18, 2, 0), x) for x in (features, -50 * features - 9)]
    first, moved = (typical.codes(typical.starts(x)) for typical, x in fitted)
    assert first.toarray() == pytest.approx(moved.toarray())
    assert first.sum(axis=1) == pytest.approx(1) and first.data.min() > 0
    assert np.diff(first.indptr).max() == 6


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize("head", ["AutoModel", "AutoModelForImageClassification"])
def test_a_vision_model_gives_its_own_features_and_never_random_ones(folder, tmp_path, head):
    transformers = pytest.importorskip("transformers", reason="needs the [pretrained] extra")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "image_size": 32}
    network = getattr(transformers, head).from_config(transformers.ViTConfig(**sizes)).eval()
    prepare = transformers.ViTImageProcessor(size={"height": 32, "width": 32})
    for part in (network, prepare):
        part.save_pretrained(tmp_path / "model")
    with Image.open(folder / "ball/0.png") as image:
        output = network.base_model(**prepare(image, return_tensors="pt"))
    own = output.pooler_output if head == "AutoModel" else output.last_hidden_state.mean(axis=1)
    found = album(folder, model=str(tmp_path / "model")).features[0]
    assert found == pytest.approx(own[0].detach().numpy(), abs=1e-5)
