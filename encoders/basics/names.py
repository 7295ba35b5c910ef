"""Stable numbers from names. Seeds and keys never depend on position or on Python's hash."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import numpy as np


def tidy(label: str) -> str:
    """A label with composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", label).replace("\u200b", "").split())


def fold(label: str) -> str:
    """The form in which two labels are compared."""
    return tidy(label).casefold()


def natural(label: str) -> list[tuple[int, str]]:
    """A sort key that ignores case and puts `take2` before `take10`."""
    parts = re.split(r"([0-9]+)", fold(label))
    return [(len(part) if i % 2 else 0, part) for i, part in enumerate(parts)]


def key_of(name: str) -> int:
    """The 63-bit key by which memories know a symbol, in every corpus and process."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 1


def keys_of(names: Iterable[str]) -> np.ndarray:
    return np.array([key_of(name) for name in names], np.int64)


@lru_cache(maxsize=4096)
def visual_key(name: str) -> int:
    """The key of a visual feature, which differs from that of the word for it."""
    return key_of(f"\0{fold(name)}")


def digest(*parts: object) -> str:
    """A fingerprint of bytes, arrays and anything that JSON can hold."""
    state = hashlib.sha256()
    for part in parts:
        content: bytes | memoryview
        if isinstance(part, np.ndarray):
            content = np.ascontiguousarray(part).reshape(-1).view(np.uint8).data
        elif isinstance(part, bytes):
            content = part
        else:
            content = json.dumps(part, sort_keys=True, default=str).encode()
        state.update(len(content).to_bytes(8))
        state.update(content)
    return state.hexdigest()[:24]


def seed_for(*names: object) -> int:
    """A seed that depends on these names alone."""
    return int(digest(*names)[:8], 16)


def rng_for(*names: object) -> np.random.Generator:
    return np.random.default_rng(int(digest(*names), 16))
