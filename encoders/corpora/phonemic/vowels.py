"""Which phonemes are vowels. Alphabets disagree: `R` is a vowel in one, and `y` in another."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.phonemes import WORD, Phonemes

_ENOUGH = 0.9  # of the words must have a vowel. Czech and Russian have a few without.
_SYLLABIC = "\u0329\u030d"  # marks under and over a consonant
_NOT_SYLLABIC = "\u032f"


def _having(letters: str) -> Callable[[str], bool]:
    """A unit may be a diphthong, or even a syllable, so any of its letters will do."""

    def is_vowel(phoneme: str) -> bool:
        plain = unicodedata.normalize("NFD", phoneme)
        if plain[1:] == _NOT_SYLLABIC or (plain.isdecimal() and len(plain) > 1):
            return False
        return not set(plain).isdisjoint(letters + _SYLLABIC)

    return is_vowel


is_ipa_vowel = _having("iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒɚɝᵻᵿε")

ALPHABETS = {
    "IPA": is_ipa_vowel,
    "Latin letters or ARPAbet": _having("aeiouAEIOU"),
    "SAMPA": _having("aeiouyAEIOUYQV@{}&0123679"),
    "DISC": _having("ieauIEOUQV@{#$123456789cq0~FHPRC"),
    "Brent's code": _having("IE&AaOU6ieuo9Q73R#%*()LM~"),
}


def with_vowels(phonemes: Phonemes, given: Collection[str], source: str) -> tuple[Phonemes, Note]:
    """With those that are `given`, or else with those of the alphabet that suits best."""
    inventory = sorted(phonemes.symbols.vocabulary)
    if given:
        found = replace(phonemes, vowels=frozenset(unicodedata.normalize("NFC", x) for x in given))
        wording = "The vowels were those of corpus.vowels: {vowels}."
    else:
        alphabets = {"IPA": is_ipa_vowel} if phonemes.voices else ALPHABETS
        readings = {
            name: replace(phonemes, vowels=frozenset(filter(is_vowel, inventory)))
            for name, is_vowel in alphabets.items()
        }
        alphabet = max(readings, key=lambda name: _alternation(readings[name]))
        found = readings[alphabet]
        wording = f"The phonemes were read as {alphabet}, with these vowels: {{vowels}}."

    share = np.logical_or.reduceat(found.is_vowel, np.flatnonzero(found.starts == WORD)).mean()
    if share < _ENOUGH:
        raise InputError(
            f"{source}: only {share:.0%} of the words have a vowel"
            f"{' of corpus.vowels' if given else ' that we know'}. List all the vowels, as in "
            f"--set 'corpus.vowels=[a, e, i]'. The phonemes are: {listing(inventory, 80)}."
        )
    vowels = " ".join(name for name in inventory if name in found.vowels)
    return found, note(wording, "vowels", vowels=vowels)


def _alternation(phonemes: Phonemes) -> int:
    """Vowels and consonants take turns in every language (Sukhotin's criterion)."""
    return int(np.count_nonzero(np.diff(phonemes.is_vowel)))
