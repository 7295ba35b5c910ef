import shutil

import numpy as np
import pytest
from PIL import Image, ImageEnhance, ImageOps

from firstwords.encoders.pictures import alignment, copies


def scene(seed, size=(160, 120)):
    """Blotches of two sizes."""
    rng = np.random.default_rng(seed)
    layers = [rng.integers(256, size=(size[1] // x, size[0] // x, 3), dtype="u1") for x in (24, 6)]
    return Image.blend(*(Image.fromarray(x).resize(size) for x in layers), 0.4)


def groups(found, numbers):
    names = {}
    for picture, number in zip(found.pictures, numbers, strict=True):
        names.setdefault(number, set()).add(picture.name)
    return list(names.values())


@pytest.fixture
def balls(tmp_path):
    (tmp_path / "ball").mkdir()
    return tmp_path / "ball"


ALTERATIONS = {
    "crop": lambda x: x.crop((30, 5, 150, 100)),
    "square": lambda x: x.crop((10, 0, 130, 120)),
    "close-up": lambda x: x.crop((50, 40, 140, 108)),
    "mirror": ImageOps.mirror,
    "quarter turn": lambda x: x.rotate(90, expand=True),
    "tilt": lambda x: x.rotate(12, Image.Resampling.BILINEAR),
    "brighter": lambda x: ImageEnhance.Brightness(x).enhance(1.25),
    "grey": lambda x: x.convert("L"),
    "all at once": lambda x: ImageOps.mirror(x.crop((8, 10, 140, 110))).point(lambda v: 0.7 * v),
}


def test_an_altered_copy_goes_with_its_original_and_with_no_other(balls, album):
    for seed, (name, alter) in enumerate(ALTERATIONS.items()):
        scene(seed).save(balls / f"{seed}.png")
        alter(scene(seed)).save(balls / f"{name}.jpg")
    found = album(balls.parent, ["ball"])
    assert groups(found, found.things) == [
        {f"ball/{seed}.png", f"ball/{name}.jpg"} for seed, name in enumerate(ALTERATIONS)
    ]
    assert len(set(album(balls.parent, ["ball"], find_altered=False).things)) == 18


def test_a_copy_is_found_though_brightening_bleached_its_strong_colours(balls, album):
    for seed in range(6):
        colours = np.random.default_rng(seed).integers(256, size=(8, 8, 3), dtype="u1")
        picture = Image.fromarray(colours).resize((96, 96))
        picture.save(balls / f"{seed}a.png")
        ImageEnhance.Brightness(picture).enhance(1.4).save(balls / f"{seed}b.png")
    assert album(balls.parent, ["ball"]).things.tolist() == np.repeat(range(6), 2).tolist()


def test_different_toys_before_one_backdrop_are_different_things(balls, album):
    for seed in range(1, 9):
        picture = scene(0)
        picture.paste(scene(seed, (48, 48)), (56, 36))
        picture.save(balls / f"{seed}.png")
    assert len(set(album(balls.parent, ["ball"]).things)) == 8


def test_the_frames_of_a_video_are_one_thing_though_its_ends_share_nothing(balls, album):
    for video, speed in enumerate([1, 12, 25]):
        panorama = scene(video, (700, 120))
        for frame in range(20):
            view = panorama.crop((speed * frame, 0, speed * frame + 160, 120))
            view.save(balls / f"{video}-{frame}.jpg")
    found = album(balls.parent, ["ball"])
    assert found.things.tolist() == [0] * 20 + [1] * 20 + [2] * 20


def test_frames_that_come_as_features_are_one_thing(balls, album):
    rng = np.random.default_rng(0)
    for video in range(4):
        walk = rng.normal(size=50) + rng.normal(0, 0.1, (10, 50)).cumsum(axis=0)
        for frame, features in enumerate(walk):
            np.save(balls / f"{video}-{frame}.npy", features)
    assert album(balls.parent, ["ball"]).things.tolist() == np.repeat(range(4), 10).tolist()


def test_a_picture_is_aligned_with_a_bounded_number_of_others(balls, album, monkeypatch):
    aligned = []
    monkeypatch.setattr(alignment, "promising", lambda _, x, __: aligned.append(len(x)) or [])
    for seed in range(40):
        Image.blend(scene(0), scene(seed + 1), 0.3).save(balls / f"{seed}.bmp")
    album(balls.parent, ["ball"])
    assert max(aligned) == 4
    assert len(copies.alike(np.zeros((500, 768)), ["ball"] * 500)) <= 5 * 500


def test_copies_are_found_across_names_sizes_formats_and_keywords(folder, album):
    shutil.copy(folder / "cup/0.png", folder / "dog/same.png")
    with Image.open(folder / "cup/0.png") as image:
        image.resize((300, 200)).save(folder / "cup/larger.jpg", quality=90)
    found = album(folder)
    assert {"cup/0.png", "dog/same.png", "cup/larger.jpg"} in groups(found, found.copies)
    assert len(set(found.copies)) == len(set(found.things)) == 40


def test_faint_drawings_have_copies_but_the_ends_of_a_gradual_range_are_none():
    rng = np.random.default_rng(0)
    faint = 250 + rng.normal(0, 3.5, (20, 768))
    both = np.concatenate([faint, faint + rng.normal(0, 0.9, faint.shape)])
    assert copies.originals(40, copies.alike(both, ["a"] * 40)).tolist() == [*range(20)] * 2
    shades = np.repeat(np.arange(100.0)[:, None], 768, axis=1)
    original = copies.originals(100, copies.alike(shades, ["a"] * 100))
    assert (np.arange(100) - original).max() <= 4
