"""Words that share a part of speech and a lemma, as Mandarin `v|zuo4` is both sit and do.

A reader first gives each token whatever gloss it has: `v|zuo4=sit`. `keep_needed_glosses` then
drops the glosses that tell no two words apart.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from firstwords.encoders.corpora.tags import gloss_of, without_gloss
from firstwords.encoders.corpora.transcribed.main_tier import spoken_words
from firstwords.encoders.corpora.transcribed.mor import read_item
from firstwords.encoders.symbols import Symbols

_ROMANISED = re.compile(r"[a-zü:]+[1-6][a-zü:1-6]*")  # pinyin or jyutping, with tone numbers
_QUESTION = re.compile(r"^(.+)[不没唔]\1")  # 好不好吃, "tasty or not?"
_ROMANISED_STEM = re.compile(r"\|[a-z]+[1-6]")


def is_romanised(lemma: str) -> bool:
    return bool(_ROMANISED.fullmatch(lemma.lower()))


def characters_of(lemma: str, written: str) -> str:
    """The Chinese characters that a romanised lemma stands for, or else ""."""
    if not (is_romanised(lemma) and _is_chinese(written)):
        return ""
    # The written word may repeat its characters, or add an ending.
    written = _QUESTION.sub(r"\1", written)
    syllables = sum(map(str.isdigit, lemma))
    return "".join(dict.fromkeys(written))[:syllables]


def _is_chinese(text: str) -> bool:
    return bool(text) and unicodedata.name(text[0], "").startswith("CJK")


def with_characters(tiers: list[str], main: Sequence[str]) -> list[str]:
    """If these %mor tiers have no glosses, each romanised word gets its characters for one."""
    text = "\n".join(tiers)
    if "=" in text or not _ROMANISED_STEM.search(text):
        return tiers
    return list(map(_tier_with_characters, tiers, main))


def _tier_with_characters(tier: str, said: str) -> str:
    if not _ROMANISED_STEM.search(tier):
        return tier
    items = tier.split()
    places = [i for i, item in enumerate(items) if read_item(item).tokens]
    words = spoken_words(said)
    if len(places) != len(words):
        return tier
    for place, written in zip(places, words, strict=True):
        stem = re.split(r"[-&~]", items[place].partition("|")[2])[0]
        if characters := characters_of(stem, written):
            items[place] += f"={characters}"
    return " ".join(items)


def keep_needed_glosses(heard: Symbols, said: Symbols, notes: list[str]) -> tuple[Symbols, Symbols]:
    """The input and the child's own speech, which must spell each word alike."""
    glosses = defaultdict(set)
    for token in (*heard.vocabulary, *said.vocabulary):
        if gloss := gloss_of(token):
            glosses[without_gloss(token)].add(gloss)
    if not glosses:
        return heard, said
    needed = set()
    for token, found in glosses.items():
        # A word with a gloss in one transcript and characters in another is not two words.
        translations = {gloss for gloss in found if not _is_chinese(gloss)}
        if len(translations or found) > 1:
            needed |= {f"{token}={gloss}" for gloss in translations or found}
    if needed:
        notes.append(
            f"{len(needed):,} words share their lemma with another, and are told apart by a gloss "
            "after =."
        )
    return _respelt(heard, needed), _respelt(said, needed)


def _respelt(symbols: Symbols, needed: set[str]) -> Symbols:
    return symbols.renamed(
        {token: token if token in needed else without_gloss(token) for token in symbols.vocabulary}
    )
