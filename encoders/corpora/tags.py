"""Tokens are `pos|lemma`, with one coarse set of parts of speech for every tag set."""

import re
import unicodedata

OTHER = "x"
PUNCTUATION = "punct"

# Each coarse tag, then its spellings in Universal Dependencies and in the MOR grammars.
_SPELLINGS = {
    "n": "noun",
    "propn": "n:prop n:name",
    "v": "verb n:gerund ger imp vpres vpret",
    "aux": "cop mod v:aux v:cop v:mod",
    "adj": "adjective",
    "adv": "adverb post int",
    "pron": "pronoun pro rel det:poss",
    "det": "determiner art qn quant",
    "num": "numeral det:num",
    "prep": "preposition adp prepart",
    "conj": "conjunction cconj sconj coord comp",
    "part": "particle neg inf poss ptl sfp asp cl cleft nom stative",
    "intj": "interjection co on",
    OTHER: "? n:let sym unk bab chi dia fam l2 meta neo phon sing test uni wplay",
    PUNCTUATION: "cm beg end bq eq bq2 eq2",
}
_COARSE = {tag: pos for pos, tags in _SPELLINGS.items() for tag in (pos, *tags.split())}
PARTS_OF_SPEECH = tuple(pos for pos in _SPELLINGS if pos != PUNCTUATION)
_FUNCTION_WORDS = tuple(f"{pos}|" for pos in ("aux", "pron", "det", "prep", "conj", "part", "intj"))
_NUMBER = re.compile(r"(?<=.)\(\d+\)$")
_PLAIN = str.maketrans({"’": "'", "–": "-", "+": None, "\u200b": None, "\ufeff": None})


def coarse(tag: str) -> str | None:
    """The coarse part of speech of a tag such as `NOUN` or `pro:sub`, or None if it is unknown."""
    parts = tag.lower().split(":")
    return _COARSE.get(":".join(parts[:2])) or _COARSE.get(parts[0])


def spelling(word: str) -> str:
    """A word as every token spells it: lower case, composed accents, compounds joined."""
    if not word.isascii() and set(word) & set("İığĞ"):  # Turkish, whose capital of ı is I
        word = word.replace("I", "ı").replace("İ", "i")
    return unicodedata.normalize("NFC", "_".join(word.lower().translate(_PLAIN).split()))


def token_of(pos: str, word: str, gloss: str = "") -> str:
    """The token for a coarse part of speech and a lemma, with any gloss after `=`."""
    token = f"{pos}|{spelling(word)}"
    if gloss := spelling(gloss).replace("|", ""):
        return f"{token}={gloss}"
    # %mor cannot write the apostrophe of the English possessive.
    return "part|'s" if token == "part|s" else token


def lemma(token: str) -> str:
    """`dog`, from `n|dog` or from `dog`; `shu1`, from `n|shu1=book`; and `pan`, from `pan(2)`."""
    return without_gloss(unnumbered(token)).split("|", 1)[-1]


def numbered(token: str, rank: int) -> str:
    """Of the words that different languages spell alike, the second commonest is `pan(2)`."""
    return f"{token}({rank})" if rank > 1 else token


def unnumbered(token: str) -> str:
    return _NUMBER.sub("", token) if token.endswith(")") else token


def without_gloss(token: str) -> str:
    """`n|shu1`, from `n|shu1=book`. In an untagged word, `=` may be a phonetic symbol."""
    return token.partition("=")[0] if "|" in token else token


def gloss_of(token: str) -> str:
    return token[len(without_gloss(token)) + 1 :]


def is_function_word(token: str) -> bool:
    """Whether the token's part of speech is a closed class. An untagged word never is."""
    return token.startswith(_FUNCTION_WORDS)
