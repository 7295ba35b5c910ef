"""The words that an item of a checklist stands for, as Wordbank's instruments write them."""

import re
import unicodedata

from firstwords.encoders.corpora.words import words_in

# The innermost brackets. One that is never closed runs to the end.
_BRACKETS = re.compile(r"[(\[【〔]([^()\[\]【】〔〕]*)(?:[)\]】〕]|$)")
_ATTACHED = re.compile(r"(?<=\w)\((\w+)\)(?=\s*(?:/|$))")
_OR = re.compile(r"[/;・、]")
_TWO_WORDS = re.compile(r"\s*[^\s,]+\s*[,،]\s*[^\s,]+\s*")
_MARKS = " *#!?¡¿"
# Endings of French, Spanish, Catalan, Italian, German and Czech that could pass for words.
_ENDINGS = {
    "as", "es", "ka", "le", "ne", "os", "se", "si", "che", "enne", "ère", "essa", "esse", "ette",
    "euse", "ève", "ienne", "ière", "ine", "innen", "ive", "lle", "nne", "ssa", "sse", "trice",
    "tte",
}  # fmt: skip
_VOWELS = "aeiouyαεηιουωаеиоуыэюя"


def senses(item: str) -> list[str]:
    """What the item has in brackets: `animal`, from `chicken (animal)`."""
    return _BRACKETS.findall(_narrow(item))


def alternatives(item: str) -> list[list[str]]:
    """For each word that the item offers, the spellings to try in turn.

    >>> alternatives("soda/pop (drink)")
    [['soda'], ['pop']]
    >>> alternatives("nonno/a")
    [['nonno'], ['nonnoa', 'nonna']]
    """
    item = _ATTACHED.sub(_as_alternative, _narrow(item))
    bare = item
    while _BRACKETS.search(bare):
        bare = _BRACKETS.sub("", bare)
    # With more words, as in `one, two, three`, commas are those of a phrase.
    parts = re.split("[,،/]", bare) if _TWO_WORDS.fullmatch(bare) else _OR.split(bare)
    found = []
    word = ""  # the last whole one
    for part in parts:
        text = part.strip(_MARKS)
        if word and _is_ending(part.rstrip(_MARKS), word):
            found.append(_inflected(word, text.lstrip("-")))
        elif text and not _is_affix(text):
            word = text
            found.append(_spellings(word))
    if len(found) == 1 and re.search(r"\w\(\w+\)|\(\w+\)\w", item):  # `(air)plane`
        found[0].append(re.sub(r"[()]", "", item).strip(_MARKS))
    return found


def _narrow(item: str) -> str:
    """With full-width punctuation in its usual form. Letters stay, as they do in a corpus."""
    return "".join(
        unicodedata.normalize("NFKC", mark) if unicodedata.category(mark)[0] == "P" else mark
        for mark in item
    )


def _as_alternative(bracket: re.Match[str]) -> str:
    """`tío(a)` is `tío/a`, but `water(plaats)` has a sense."""
    before = bracket.string[: bracket.start()].rpartition("/")[2]
    return f"/-{bracket[1]}" if _is_ending(bracket[1], before) else bracket[0]


def _is_ending(part: str, word: str) -> bool:
    """Whether what follows a slash inflects the word before it.

    A short word, as in `ouch/ow`, can be taken for an ending. The item then keeps its other word,
    whereas an ending that was taken for a word would give it the counts of an article.
    """
    letters = part.strip()
    if letters.startswith("-") or (letters in _ENDINGS and len(word) > 2):
        return True
    is_syllabic = any(unicodedata.east_asian_width(letter) == "W" for letter in letters)
    is_acronym = letters.isupper() and not word.isupper()
    if is_syllabic or is_acronym or not letters.isalpha() or len(letters) >= len(word):
        return False
    if len(letters) == 1:
        return True
    is_clipping = word.lower().startswith(letters.lower())  # `inside/in`
    return len(letters) == 2 and part == letters and not is_clipping


def _is_affix(text: str) -> bool:
    """Korean lists endings such as `-가`, which are spelt as other words are."""
    return text.startswith("-") or text.endswith("-")


def _inflected(word: str, ending: str) -> list[str]:
    """The ending is added, as in `señor/a`, or takes the place of a vowel, as in `ellos/as`."""
    spellings = [word + ending]
    stem = word.removesuffix(ending[-1]) if ending[1:] else word
    if _is_vowel(ending[:1]) and _is_vowel(stem[-1:]):
        spellings.append(stem[:-1] + ending)
    return spellings


def _is_vowel(letter: str) -> bool:
    return bool(letter) and unicodedata.normalize("NFD", letter.lower())[0] in _VOWELS


def _spellings(word: str) -> list[str]:
    """As written, since it may be phonetic or a token; then as a transcript would have it."""
    transcribed = " ".join(words_in(word))
    if "|" in word or transcribed in ("", word):
        return [word]
    return [word, transcribed]
