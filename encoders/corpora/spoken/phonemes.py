"""Text with phonemes in it, as espeak-ng takes it: `Look at the /vɔːl/` or `[[v'O:l]]`."""

import re
from typing import NamedTuple

# English IPA, British and American, in espeak-ng's names.
_PAIRS = """tʃ tS ʧ tS dʒ dZ ʤ dZ θ T ð D ʃ S ʒ Z ŋ N ɹ r ɡ g ɾ * ʔ ? ɫ l
    iː i: uː u: ɑː A: ɔː O: ɜː 3: ɪ I ɛ E æ a ʌ V ɒ 0 ʊ U ə @ ɐ a# ɚ 3 ɝ 3: ɜ 3:
    ɑ A: ɔ O eɪ eI aɪ aI ɔɪ OI aʊ aU əʊ oU oʊ oU ɪə i@ eə e@ ɛə e@ ʊə U@
    ˈ ' ' ' ˌ ,""".split()  # noqa: SIM905
_IPA = dict(zip(_PAIRS[::2], _PAIRS[1::2], strict=True))
_IPA |= {letter: letter for letter in "abdefghijklmnoprstuvwxz"}
_SYMBOL = re.compile("|".join(sorted(map(re.escape, _IPA), key=len, reverse=True)) + "|.")
_PHONEMES = re.compile(r"\[\[(.*?)]]|(?<!\w)/([^/]+)/(?!\w)")
# espeak-ng would spell these out, as in "open o".
_STRAY = re.compile(r"[][/\u0250-\u02ad\u02c8\u02cc\u02d0]")
_LONGEST = 100  # characters in a word, beyond which espeak-ng can crash
# In a longer clause espeak-ng drops words, or spells phonemes out, and says nothing.
_CLAUSE_BYTES = 700
_CLAUSE_WORDS = 250
_CLAUSE_END = re.compile(r"[.,;:!?…] |[。、，！？]")
_DIGIT_BYTES = 10  # about what a digit takes as words


class Word(NamedTuple):
    written: str  # without brackets or slashes
    spoken: str

    @property
    def in_phonemes(self) -> bool:
        return self.spoken.startswith("[[")


def words_to_say(text: str, english: bool) -> list[Word]:
    """Raises ValueError at what cannot be said. Punctuation stays with its word."""
    words, pieces = list[Word](), [*_PHONEMES.split(text), "", ""]
    for plain, names, ipa in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        if stray := _STRAY.search(plain):
            raise ValueError(f"'{stray[0]}' is outside any phonemes, which go in / / or [[ ]]")
        for word in plain.split():
            if words and not any(map(str.isalnum, word)):
                words[-1] = Word(words[-1].written, words[-1].spoken + word)
            else:
                words.append(Word(word, word))
        if ipa and not english:
            raise ValueError("IPA is only for English voices. Use espeak-ng's names, in [[ ]]")
        words += [Word(x, f"[[{x}]]") for x in (names or "").split()]
        words += [Word(x, f"[[{_from_ipa(x)}]]") for x in (ipa or "").split()]
    if any(len(x.spoken) > _LONGEST for x in words):
        raise ValueError("a word is too long to synthesise. Put spaces in it; they make no pause")
    if any(map(_is_too_long, _CLAUSE_END.split(" ".join(word.spoken for word in words)))):
        raise ValueError(
            "it runs on for too long without punctuation; the limit is about 100 words, or 50 "
            "syllables in phonemes. Add a comma, or split it into several rows"
        )
    return words


def _is_too_long(clause: str) -> bool:
    digits = sum(map(str.isdigit, re.sub(r"\[\[.*?]]", "", clause)))
    size = len(clause.encode()) + (_DIGIT_BYTES - 1) * digits
    return size > _CLAUSE_BYTES or len(clause.split()) > _CLAUSE_WORDS


def _from_ipa(word: str) -> str:
    symbols = _SYMBOL.findall(word.replace(":", "ː").replace(".", "").replace("\u0361", ""))
    if unknown := [x for x in symbols if x not in _IPA]:
        raise ValueError(f"English has no phoneme '{unknown[0]}', in /{word}/")
    # Without the bars, /t/ and /h/ side by side could be taken for one name.
    return "|".join(_IPA[x] for x in symbols).replace("'|", "'").replace(",|", ",")
