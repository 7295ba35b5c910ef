"""What a transcript says of the language of each utterance and word."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from firstwords.encoders.basics.errors import InputError, listing
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import MIXED, UNDETERMINED, marked, of_utterance
from firstwords.encoders.corpora.tags import lemma
from firstwords.encoders.corpora.transcribed.chat_file import Transcript
from firstwords.encoders.corpora.transcribed.main_tier import language_marks
from firstwords.encoders.corpora.transcribed.mor import read_item
from firstwords.encoders.symbols import Symbols

_PRECODE = re.compile(r"\[-\s*([A-Za-z]{2,3}(?:-\w+)?)\s*\]")


@dataclass(frozen=True)
class Spoken:
    """The language of one utterance. If any word is marked, `words` has each with its own."""

    usual: str
    words: tuple[tuple[str, str], ...] = ()

    @cached_property
    def label(self) -> str:
        return of_utterance(language for _, language in self.words) if self.words else self.usual


@cache
def three_letters(code: str) -> str:
    """Older transcripts have `es` for `spa`."""
    if len(code) != 2:
        return code
    import langcodes

    return langcodes.Language.get(code).to_alpha3() if langcodes.tag_is_valid(code) else code


class ChatLanguages:
    """By CHAT's rules: the first of `@Languages`, unless `[- spa]` or `word@s` says otherwise."""

    def __init__(self) -> None:
        self._undeclared: Counter[tuple[str, str]] = Counter()  # by mark and transcript

    def of(self, transcript: Transcript) -> list[Spoken]:
        declared = [three_letters(code) for code in transcript.languages]
        usual = Spoken("".join(declared[:1]))
        found = []
        for row, tier in enumerate(transcript.main):
            if row in transcript.new_languages:
                usual = Spoken(three_letters(transcript.new_languages[row]))
            spoken = usual
            if "[-" in tier and (precode := _PRECODE.search(tier)):
                spoken = Spoken(three_letters(precode[1].lower()))
                if declared and spoken.usual not in declared:
                    raise InputError(
                        f"{transcript.place}, line {transcript.lines[row]}: the mark {precode[0]} "
                        f"is not in the file's @Languages ({listing(declared)}). Add it there, or "
                        "correct the mark."
                    )
            if "@s" in tier:
                words = self._words(tier, spoken.usual, declared, str(transcript.name))
                spoken = Spoken(spoken.usual, tuple(words))
            found.append(spoken)
        return found

    def _words(
        self, tier: str, usual: str, declared: list[str], file: str
    ) -> Iterator[tuple[str, str]]:
        for word, mark in language_marks(tier):
            language = usual if mark is None else _meant_by(mark, usual, declared)
            # CHAT allows this, for a borrowing from a language that is not otherwise spoken.
            if mark is not None and language not in (*declared, MIXED):
                self._undeclared[f"@s:{mark}" if mark else "@s", file] += 1
            yield word, language

    def notes(self) -> list[str]:
        if not self._undeclared:
            return []
        places = listing((f"{mark} in {file}" for mark, file in self._undeclared), 3)
        return [
            prose(
                f"Words marked as in a language that is not in their file's @Languages "
                f"({self._undeclared.total():,}): {places}. Each has the language of its mark, or "
                f"`{UNDETERMINED}` if that names none."
            )
        ]


def _meant_by(mark: str, usual: str, declared: list[str]) -> str:
    """`eng+spa` is a word with parts of both. `eng&spa` could be either, and is not a switch."""
    if "+" in mark:
        return MIXED
    if mark:
        options = [three_letters(code) for code in mark.split("&")]
        return usual if usual in options else options[0]
    if len(declared) > 1 and usual in declared[:2]:
        return declared[1 - declared.index(usual)]
    return UNDETERMINED


def in_languages(symbols: Symbols, spoken: Sequence[Spoken], tiers: Sequence[str] = ()) -> Symbols:
    """The tokens of these utterances, `marked`. Lemmas come with the %mor `tiers` they are of."""
    numbers = {"": 0}
    usual = [numbers.setdefault(each.usual, len(numbers)) for each in spoken]
    codes = np.repeat(np.array(usual, int), symbols.lengths)
    for row, each in enumerate(spoken):
        if each.words:
            languages = _of_tokens(symbols[row], each, tiers[row] if tiers else "")
            own = [numbers.setdefault(language, len(numbers)) for language in languages]
            codes[symbols.offsets[row] : symbols.offsets[row + 1]] = own
    return marked(symbols, pd.Categorical.from_codes(codes, list(numbers)))


def _of_tokens(tokens: Sequence[str], spoken: Spoken, tier: str) -> list[str]:
    """An item of %mor stands for one word, and may be two tokens, as `it's` is."""
    languages = [language for _, language in spoken.words]
    if len(set(languages)) == 1:
        return languages[:1] * len(tokens)
    sizes = [len(read_item(item).tokens) for item in tier.split()] if tier else [1] * len(tokens)
    sizes = [size for size in sizes if size]
    if len(sizes) == len(languages) and sum(sizes) == len(tokens):
        return np.repeat(languages, sizes).tolist()
    # They do not line up. %mor leaves a foreign word as it was said, so it is known by that.
    foreign = {word: language for word, language in spoken.words if language != spoken.usual}
    return [foreign.get(lemma(token), spoken.usual) for token in tokens]
