"""How time and memory grow with the number of pictures, before and after they are cached."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import yaml
from PIL import Image
from timing import command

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


def main() -> None:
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
    main()
