"""How time and memory grow with the number of pictures, and with the frames of one video."""

import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import yaml
from PIL import Image
from timing import command

from firstwords.encoders.pictures.features import read_album
from firstwords.encoders.pictures.options import PictureOptions
from firstwords.encoders.pictures.sources import find_pictures

WORDS = [f"word{i}" for i in range(1, 11)]


def draw(folder: Path, count: int) -> None:
    """Synthetic photographs of 640 x 480: each object's own blotches, with noise."""
    rng = np.random.default_rng(0)
    for word in WORDS:
        own, pattern = folder / word.replace("word", "object"), rng.uniform(0, 255, (6, 8, 3))
        own.mkdir(parents=True)
        for i in range(count // len(WORDS)):
            pixels = (pattern + rng.normal(0, 60, pattern.shape)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).resize((640, 480)).save(own / f"{i}.jpg")


def film(folder: Path, count: int) -> None:
    """A synthetic video of 160 x 120, with noise. Its camera pans and rests by turns."""
    rng = np.random.default_rng(0)
    blotches = rng.integers(30, 226, (10, count // 20 + 20, 3), dtype=np.uint8)
    panorama = np.asarray(Image.fromarray(blotches).resize((12 * blotches.shape[1], 120)))
    folder.mkdir(parents=True)
    left = 0
    for frame in range(count):
        left += frame // 500 % 2
        pixels = panorama[:, left : left + 160] + rng.integers(-4, 5, (120, 160, 1))
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(folder / f"{frame}.jpg")


def read_frames(folder: Path) -> tuple[float, float, int]:
    """CPU seconds, peak MB, and how many things were found."""
    options = PictureOptions(path=folder)
    corpus = SimpleNamespace(keyword_names=["video"], table=())
    start = time.process_time()
    album = read_album(find_pictures(options, corpus, folder), options)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 2 ** (20 if sys.platform == "darwin" else 10)
    return time.process_time() - start, megabytes, len(set(album.things))


def video() -> None:
    print("| Frames | CPU time | Peak memory | Things found |")
    for count in (3000, 6000, 30_000):
        with TemporaryDirectory() as temporary:
            os.environ["FIRSTWORDS_CACHE"] = str(Path(temporary, "cache"))
            folder = Path(temporary, "pictures")
            film(folder / "video", count)
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                seconds, memory, things = fresh.submit(read_frames, folder).result()
        print(f"| {count:,} | {seconds:.1f} s | {memory:.0f} MB | {things} |", flush=True)


def photographs() -> None:
    print("| Pictures | First time | From the cache | Peak memory |")
    with TemporaryDirectory() as temporary:
        os.environ["FIRSTWORDS_CACHE"] = str(Path(temporary, "cache"))
        for count in (20, 200, 2000, 20_000):
            folder = Path(temporary, str(count))
            draw(folder / "pictures", count)
            scenario = {
                "replicates": 1,
                "corpus": {"kind": "trials", "words": len(WORDS), "per_trial": 1},
                "visual": {"code": "pictures", "path": "pictures"},
                "learners": {"delta": {}},
                "schedules": {"s": {}},
                "probes": [{"kind": "accuracy"}],
            }
            (folder / "s.yaml").write_text(yaml.safe_dump(scenario))
            (first, memory), (again, _) = (
                command("run", folder / "s.yaml", "--out", folder / x, "--jobs", 1) for x in "ab"
            )
            if count > 20:  # the first only compiles the kernels
                print(
                    f"| {count:,} | {first:.1f} s | {again:.1f} s | {memory:.0f} MB |", flush=True
                )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["photographs", "video"]:
        {"photographs": photographs, "video": video}[part]()
