"""From CHAT %mor tiers to tokens, in the MOR and Universal Dependencies tag sets."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.tags import OTHER, PUNCTUATION, coarse, spelling, token_of
from firstwords.encoders.corpora.transcribed.transcripts import unknown_tags_note
from firstwords.encoders.symbols import Symbols

UNINTELLIGIBLE = frozenset({"xxx", "yyy", "www", "xx", "yy"})
NO_WORD_GIVEN = prose("words given as xxx (unintelligible, or in another language)")
NOT_WORDS = ("x", "fp")  # the special forms of excluded words and filled pauses

# prefix#tag|stem, then &fused and -suffixed features, then =gloss.
_WORD = re.compile(r"(?P<prefixes>(?:[^|#]+#)*)(?P<tag>[^|#]+)\|(?P<stem>[^-&=]+)(?P<marks>[^=]*)")
_GLOSS = re.compile(r"=([^=~$]+?)(?:[-&][A-Z\d:]+)*$")
_COMPOUND_PART = re.compile(r"(?:[-&=][^+|]*)?\+[^+|]+\|")
# MOR writes features in capitals (-PRESP); Universal Dependencies does not (-Neg).
_MOR_FEATURE = re.compile(r"&|-[A-Z]{2,}\b")
_DERIVED = re.compile(r"&d(?:v|n|adj)\b|-AGT\b")
_CODE = re.compile(r"\[[^\[\]\0]*\]|\x15[^\x15\0]*\x15")
_UD_TAG = re.compile(r"\b(?:noun|verb|adp|[cs]conj|intj)\||-(?:Prs|Fin|Def|Ind|Nom|Plur)\b")
_MOR_TAG = re.compile(r"\b(?:v|pro|prep|co)[:|]|&")
_SPECIAL_FORM = re.compile(rf"([\w'-]+)@(n|{'|'.join(NOT_WORDS)})\b")
# Beside Universal Dependencies, a special form such as `woof@o` has its marker for a tag.
_SPECIAL_TAGS = {"o": "intj", "i": "intj"} | dict.fromkeys(
    ("b", "c", "d", "f", "g", "k", "l", "ls", "p", "q", "sas", "si", "sl", "t", "u", "wp"), OTHER
)
_BATCH = 20_000  # tiers
_LINKING_VERBS = {"appear", "become", "feel", "get", "look", "remain", "seem", "sound", "stay"}
_INFINITIVE_MARKERS = {"to", "zu", "te", "at", "att", "å"}
_ENDINGS = {
    "ABLE": "able", "AGT": "er", "AL": "al", "DIM": "ie", "FULL": "ful", "ISH": "ish",
    "LESS": "less", "LY": "ly", "NESS": "ness", "PASTP": "ed", "PRESP": "ing", "Y": "y",
}  # fmt: skip


class Reading(NamedTuple):
    """The tokens of one item, and what was doubtful about it."""

    tokens: tuple[str, ...] = ()
    unknown_tags: tuple[str, ...] = ()
    unreadable: bool = False
    ambiguous: bool = False
    not_given: int = 0


def as_in_mor(tiers: list[str], main: Sequence[str] = ()) -> list[str]:
    """One transcript's tiers, without what would be misread if they are in Universal Dependencies.

    There `=` joins a compound, where MOR starts a gloss; and the tags `n` and `x` may be the
    markers of special forms, which the `main` tiers show.
    """
    text = "\n".join(tiers)
    universal = len(_UD_TAG.findall(text))
    if not universal or universal <= len(_MOR_TAG.findall(text)):
        return tiers
    tiers = [tier.replace("=", "") for tier in tiers]
    for row, said in enumerate(main):
        for word, marker in _SPECIAL_FORM.findall(said) if "@" in said else ():
            item = rf"(?i)(?<!\S){marker}(\|{re.escape(word)})(?![^\s~-])\S*"
            tiers[row] = re.sub(item, r"neo\1" if marker == "n" else "", tiers[row])
    return tiers


def read_tiers(tiers: Sequence[str], left_out: Counter[str], notes: list[str]) -> Symbols:
    """The tokens of each tier, with all their glosses.

    What could not be read is added to `left_out` and `notes`.
    """
    # A corpus has few distinct items, so each is read once. Item 0 marks the end of a tier.
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"\0": 0})
    batches = [np.zeros(0, np.int64)]
    for start in range(0, len(tiers), _BATCH):
        text = " \0 ".join([*tiers[start : start + _BATCH], ""])
        if "[" in text or "\x15" in text:
            text = _CODE.sub(" ", text)
        batches.append(np.fromiter(map(numbers.__getitem__, text.split()), np.int64))
    items = np.concatenate(batches)
    readings = [read_item(item) for item in numbers]

    unknown: Counter[str] = Counter()
    ambiguous = 0
    for reading, times in zip(readings, np.bincount(items, minlength=1).tolist(), strict=True):
        left_out["%mor items that could not be read"] += times * reading.unreadable
        left_out[NO_WORD_GIVEN] += times * reading.not_given
        ambiguous += times * reading.ambiguous
        for tag in reading.unknown_tags:
            unknown[tag] += times
    notes += unknown_tags_note(unknown)
    if ambiguous:
        notes.append(f"{ambiguous:,} %mor items list several readings (^). The first is taken.")

    tokens = Symbols.of(reading.tokens for reading in readings).take(items)
    return Symbols(tokens.vocabulary, tokens.ids, np.append(0, tokens.offsets[:-1][items == 0]))


def read_item(item: str) -> Reading:
    """`pro|it~cop|be&3S` is two tokens; punctuation and omitted words are none."""
    if not any(map(str.isalnum, item)):
        return Reading()
    if item in UNINTELLIGIBLE:
        return Reading(not_given=1)
    first, *alternatives = item.split("^")
    tokens, unknown = [], []
    not_given = 0
    parts = re.split(r"[~$]", first)
    # The gloss of `imp|da~pro:clit|1S=give` stands last, but is that of the host.
    host = first.partition("~")[0].count("$")
    gloss = _GLOSS.search(_join_compound(parts[host])) or _GLOSS.search(parts[-1])
    for place, clitic in enumerate(parts):
        word = _WORD.match(_join_compound(clitic))
        if not word or "|" in word["stem"] or not spelling(word["stem"]):
            return Reading(unreadable=True)
        tag, stem, marks = word["tag"].lstrip("*"), word["stem"], word["marks"]
        pos = _part_of_speech(tag, stem, marks)
        if clitic.startswith("0") or pos == PUNCTUATION:
            continue
        if stem in UNINTELLIGIBLE:
            not_given += 1
            continue
        if pos is None:
            unknown.append(tag)
        if _DERIVED.search(marks):
            stem = _derive(stem, marks)
        stem = word["prefixes"].replace("#", "") + stem
        tokens.append(token_of(pos or OTHER, stem, gloss[1] if gloss and place == host else ""))
    return Reading(tuple(tokens), tuple(unknown), ambiguous=bool(alternatives), not_given=not_given)


def _join_compound(word: str) -> str:
    """`n|+n|jig+n|saw-PL` becomes `n|jigsaw-PL`."""
    tag, bar, rest = word.partition("|")
    if "|" not in rest:
        return word
    rest = re.sub(r"([^-&=+|]+)(&d[^+]*)", lambda part: _derive(part[1], part[2]), rest)
    return tag + bar + _COMPOUND_PART.sub("", rest)


def _part_of_speech(tag: str, stem: str, marks: str) -> str | None:
    # In MOR, `part` is a participle, and `inf` in most languages an infinitive.
    if tag.split(":")[0] == "part" and _MOR_FEATURE.search(marks):
        return "v"
    if tag == "inf" and stem not in _INFINITIVE_MARKERS:
        return "v"
    if tag in ("cop", "v:cop") and stem in _LINKING_VERBS:
        return "v"
    # Each grammar has its own tag for punctuation, but they name the marks alike: `lp|cm`.
    if not coarse(tag) and (coarse(stem) == PUNCTUATION or not any(map(str.isalnum, stem))):
        return PUNCTUATION
    return coarse(tag) or _SPECIAL_TAGS.get(tag.lower())


def _derive(stem: str, marks: str) -> str:
    """Spell `jump&dv-AGT` as `jumper`, the lemma that Universal Dependencies gives it."""
    for ending in filter(None, map(_ENDINGS.get, re.split(r"[-&]", marks))):
        vowel = ending[0] in "aeiy"
        if vowel and re.search(r"[^e]e$", stem):
            stem = stem[:-1]
        elif vowel and re.fullmatch(r"(qu|[^aeiou])*[aeiou][bdglmnprt]", stem):
            stem += stem[-1]
        elif ending[0] != "i" and re.search(r"[^aeiou]y$", stem):
            stem = stem[:-1] + "i"
        elif ending == "ly" and re.search(r"[^aeiou]le$", stem):
            stem = stem[:-2]
        stem += ending
    return stem
