import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.datasets import load_digits

from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.pictures import decoding
from firstwords.encoders.pictures.prototypes import Prototypes


def test_unreadable_pictures_are_named_or_else_counted(folder, album):
    (folder / "cup/cut.png").write_bytes((folder / "cup/0.png").read_bytes()[:200])
    for name in ("dog/empty.jpg", "dog/phone.HEIC", "dog/notes.txt"):
        (folder / name).touch()
    with pytest.raises(
        InputError, match=r"(?s)3 of 43.*cut.png: it is damaged.*empty.*HEIC cannot"
    ):
        album(folder)
    kept = album(folder, skip_unusable=True)
    assert len(kept.features) == 40
    assert "left out 3 pictures" in str(kept.notes[-1]) and "not use 1 file" in str(kept.notes[-2])


def test_a_keyword_without_a_folder_is_named(folder, album):
    (folder / "cup").rename(folder / "cups")
    with pytest.raises(InputError, match=r"no pictures of cup\..*10 in cups"):
        album(folder)


def test_only_the_keyword_whose_pictures_changed_is_read_again(folder, drawing, monkeypatch, album):
    before, opened, read = album(folder), [], decoding.as_it_looks
    monkeypatch.setattr(decoding, "as_it_looks", lambda *x: opened.append(1) or read(*x))
    assert np.array_equal(album(folder).features, before.features) and not opened
    drawing("cup", 78).save(folder / "cup/0.png")
    changed = (album(folder).features != before.features).any(axis=1)
    assert (len(opened), changed.sum()) == (10, 1)


def test_arrays_give_the_features_of_all_pictures_or_of_none(folder, album):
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


def add_masks(folder, name, mode="L"):
    """Gives each picture of a ball a mask, with this pattern for its name."""
    for take in range(10):
        mask = Image.new(mode, (64, 48))
        colour = "white" if mode == "L" else "green"
        ImageDraw.Draw(mask).ellipse([5 + take, 5, 30 + 3 * take, 40], colour)
        file = folder / "ball" / name.format(take)
        file.parent.mkdir(exist_ok=True)
        mask.save(file)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("maps/{}-map.png", "L"),
        ("masken/{}.jpg", "L"),
        ("{}_umriss.png", "L"),
        ("{}mask.png", "L"),
        ("classes/{}.png", "RGB"),
    ],
)
def test_masks_of_photographs_are_left_out_and_counted(folder, name, mode, album):
    add_masks(folder, name, mode)
    found = album(folder)
    assert len(found.pictures) == 40 and "We left out 10 masks (10 in " in str(found.notes[-1])
    assert len(album(folder, masks="keep").pictures) == 50


def test_a_depth_map_is_known_by_its_name_but_a_keyword_is_no_such_name(folder, drawing, album):
    (folder / "cup/depth").mkdir()
    drawing("other", 0).convert("L").save(folder / "cup/depth/0.png")
    assert len(album(folder).pictures) == 40
    (folder / "dog").rename(folder / "map")
    drawing("other", 1).save(folder / "map/0-map.png")
    assert len(album(folder, keywords=["map", "ball"]).pictures) == 21


def test_what_only_seems_a_mask_is_asked_about(folder, album):
    add_masks(folder, "m{}.png")
    with pytest.raises(InputError, match=r"(?s)are these masks\?.*ball/m0.png"):
        album(folder)
    assert len(album(folder, masks="leave-out").pictures) == 40
    for take in range(10):  # with no photographs beside them, they are what is to be shown
        (folder / f"ball/{take}.png").unlink()
    assert len(album(folder).pictures) == 40


@pytest.mark.parametrize("paper", [0, 255])
def test_bold_handwriting_is_no_mask(tmp_path, album, paper):
    digits = load_digits()
    (tmp_path / "eight").mkdir()
    for number, ink in enumerate(digits.images[digits.target == 8]):
        greys = np.abs(paper - 255 * ink / 16).astype(np.uint8)
        Image.fromarray(greys).save(tmp_path / f"eight/{number}.png")
    assert len(album(tmp_path, ["eight"], find_altered=False).pictures) == 174
