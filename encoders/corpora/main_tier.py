"""From a CHAT main tier to the words that were said."""

import re
import unicodedata
from functools import lru_cache

from firstwords.encoders.corpora.mor import UNINTELLIGIBLE
from firstwords.encoders.tokens import spelling

_BULLET = re.compile(r"\x15[^\x15]*\x15?|•[\d_]+•")
# A code in brackets, a linker or terminator, the edge of a group, or a word.
_PIECE = re.compile(r"\[[^\[\]]*\]|(?<![^\s<])\+[^\s\[>]*|[<>]|[^\s<>\[\],;“”„‡]+")
_RETRACINGS = {"[/]", "[//]", "[///]", "[/-]", "[/?]", "[e]"}
_FRAGMENT = re.compile(r"↫[^↫]*↫")
_PAUSE = re.compile(r"\([\d:.]+\)|#.*")


def spoken_words(tier: str) -> list[str]:
    """The words that %mor would tag: no retracings, fillers or events, and replacements made."""
    # A code applies to the word or <group> before it, so each of those is a list of its own.
    groups: list[list[list[str]]] = [[]]
    for piece in _PIECE.findall(_BULLET.sub(" ", tier)):
        units = groups[-1]
        if piece == "<":
            groups.append([])
        elif piece == ">":
            if len(groups) > 1:
                groups.pop()
                groups[-1].append([word for unit in units for word in unit])
        elif not piece.startswith("["):
            units.append([_plain(piece)])
        elif units and piece in _RETRACINGS:
            units[-1] = []
        elif units and units[-1] and piece.startswith("[: "):
            units[-1] = [_plain(word) for word in piece[3:-1].split()]
    return [word for units in groups for unit in units for word in unit if word]


@lru_cache(maxsize=2**16)
def _plain(written: str) -> str:
    """A word without its transcription marks, or "" for what is not a word."""
    written = written.lstrip('‹⌈⌊"')
    if written.startswith(("&", "0", "+")) or _PAUSE.fullmatch(written):
        return ""
    bare = re.split(r"[@$]", _FRAGMENT.sub("", written))[0]
    kept = (
        c for c in bare if c in "'’-_" or (unicodedata.category(c)[0] in "LMN" and c not in "ˈˌ")
    )
    word = spelling("".join(kept)).strip("-_")
    return word if any(map(str.isalnum, word)) and word not in UNINTELLIGIBLE else ""
