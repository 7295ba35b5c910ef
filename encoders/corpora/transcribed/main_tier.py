"""From a CHAT main tier to the words that were said."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.transcribed.mor import NOT_WORDS, UNINTELLIGIBLE
from firstwords.encoders.corpora.words import plain_punctuation, words_in

_BULLET = re.compile(r"\x15[^\x15]*\x15?|•[\d_]+•")
# A code in brackets, a linker or terminator, the edge of a group, or a word.
_PIECE = re.compile(r"\[[^\[\]]*\]|(?<![^\s<])\+[^\s\[>]*|[<>]|[^\s<>\[\],;]+")
_RETRACINGS = {"[/]", "[//]", "[///]", "[/-]", "[/?]", "[e]"}
_REPLACEMENT = re.compile(r"\[:(?!:)")
_UNSAID = re.compile(r"[&+]|0(?!\d)")  # an event, filler, linker or omitted word
# Marks of pitch, pace and voice may stand within a word. Most are symbols, and these punctuation.
_VOICE = re.compile("[§⁎⁇⁑]")
_SYMBOLS = ("Sm", "Sk", "So", "Cc")
_GREEK = re.compile("[ά-ώΑ-Ω]")
_FRAGMENT = re.compile(r"↫[^↫]*↫")
_PAUSE = re.compile(r"\([\d:.]+\)|#.*")
_OVERLAP = re.compile(r"[⌈⌉⌊⌋]\d?")
_LANGUAGE = re.compile(r"@s(?::([a-z&+]+))?(?![a-z])", re.IGNORECASE)  # and not `@si`, for singing
_EXCLUDED = re.compile(r"\[\+\s*exc\s*\]", re.IGNORECASE)
_NOT_A_WORD = re.compile(rf"@(?:{'|'.join(NOT_WORDS)})\b")


def is_excluded(tier: str) -> bool:
    """Whether the transcriber marked the utterance as one to leave out."""
    return "[+" in tier and bool(_EXCLUDED.search(tier))


def count_marks(tiers: Sequence[str]) -> dict[str, int]:
    """How often these tiers have something that looks like a word but is marked as none."""
    text = "\n".join(tiers)
    return {
        prose("words marked as excluded (@x) or as filled pauses (@fp)"): len(
            _NOT_A_WORD.findall(text)
        ),
        prose("numbers on overlap marks"): sum(len(mark) > 1 for mark in _OVERLAP.findall(text)),
    }


def spoken_words(tier: str, retraced: bool = False) -> list[str]:
    """The words that %mor would tag: no fillers or events, and replacements made.

    Words that the speaker took back are left out too, unless `retraced`.
    """
    return _words_of(" ".join(map(_unmarked, _as_written(tier, retraced))))


def language_marks(tier: str) -> list[tuple[str, str | None]]:
    """Each spoken word with its mark: `spa` for `pan@s:spa`, "" for `pan@s`, or else None."""
    found = []
    for written in _as_written(tier, retraced=False):
        mark = _LANGUAGE.search(written)
        codes = (mark[1] or "").lower() if mark else None
        found += [(word, codes) for word in _words_of(_unmarked(written))]
    return found


def _words_of(said: str) -> list[str]:
    return [word for word in words_in(said) if word not in UNINTELLIGIBLE]


def _as_written(tier: str, retraced: bool) -> list[str]:
    """With the codes in brackets applied, and the marks within words still on them."""
    tier = plain_punctuation(_VOICE.sub("", _OVERLAP.sub("", _BULLET.sub(" ", tier))))
    # A code applies to the word or <group> before it, so each of those is a list of its own.
    groups: list[list[list[str]]] = [[]]
    for piece in _PIECE.findall(tier):
        units = groups[-1]
        if piece == "<":
            groups.append([])
        elif piece == ">":
            if len(groups) > 1:
                groups.pop()
                groups[-1].append([word for unit in units for word in unit])
        elif not piece.startswith("["):
            units.append([piece])
        elif units and piece in _RETRACINGS and not retraced:
            units[-1] = []
        elif units and units[-1] and _REPLACEMENT.match(piece):
            units[-1] = piece[2:-1].split()
        elif units and _LANGUAGE.fullmatch(piece[1:-1]):
            units[-1] = [word + piece[1:-1] for word in units[-1]]
    return [word for units in groups for unit in units for word in unit]


@lru_cache(maxsize=2**16)
def _unmarked(written: str) -> str:
    """A word without its transcription marks, or "" for what is not a word."""
    written = written.lstrip('"')
    if _UNSAID.match(written) or _PAUSE.fullmatch(written) or _NOT_A_WORD.search(written):
        return ""
    bare = re.split(r"[@$]|&=", _FRAGMENT.sub("", written))[0]
    # Three of CHAT's marks of voice are letters in phonetic forms or in Greek.
    marks = "():#*ˈˌ" + ("" if "@u" in written else "ʰ") + ("" if _GREEK.search(bare) else "ἩΫ")
    return "".join(c for c in bare if c not in marks and unicodedata.category(c) not in _SYMBOLS)
