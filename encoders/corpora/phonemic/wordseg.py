"""Phonemes in wordseg's form: `h ə ;esyll l oʊ ;eword j u ;eword`."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import model_validator

from firstwords.encoders.basics.errors import InputError, refuse
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.reader import FileOptions, Reader, TextOptions
from firstwords.encoders.corpora.transcribed.files import text_files
from firstwords.encoders.corpora.transcribed.transcripts import anonymous, text_corpus
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.phonemes import Phonemes

END_OF_WORD = ";eword"
_END_OF_SYLLABLE = ";esyll"
_MARK = re.compile(r";e(?!word(?![a-z])|syll(?![a-z]))[a-z]+")
_QUOTED = re.compile(r'"(.*)"')

Word = list[list[str]]  # its syllables, each of phonemes


class PhonemeText(Reader):
    """Phonemes with spaces between them and `;eword` after each word, one utterance a line: a
    file, or a folder or zip of `.txt` files. The last fifth is held out."""

    about = "The corpus was phonemes, in the format of wordseg {@bernard2020}."
    holds_out_the_end = True

    class Options(FileOptions, TextOptions):
        @model_validator(mode="before")
        @classmethod
        def _needs_no_voice(cls, values: Any) -> Any:
            """A scenario for transcripts can then be given such a corpus as it is."""
            return values | {"phonemise": None} if isinstance(values, dict) else values

    def read(self) -> Corpus:
        files, left_out = text_files(self.options.path, ".txt")
        names: list[str] = []
        ids: list[str] = []
        utterances: list[list[Word]] = []
        for file in files:
            lines = enumerate(file.text(self.options.encoding).split("\n"), 1)
            said = {number: line for number, line in lines if line.strip()}
            _check(said, file.place)
            names += [str(file.name)] * len(said)
            ids += [f"{file.name}:{number}" for number in said]
            utterances += map(words_of, said.values())

        phonemes = Phonemes.of(utterances)
        words = phonemes.words()
        if len(words.ids) and len(words.ids) == len(phonemes.symbols.ids):
            raise InputError(
                f"{self.options.path}: no word has more than one phoneme. Put a space between "
                f"each two phonemes, as in: d o g {END_OF_WORD}"
            )
        columns = anonymous(ids, names)
        corpus = text_corpus(
            self.options.path, columns, words, tagged=False, left_out=left_out, notes=[]
        )
        return replace(corpus, phonemes=phonemes.take(np.flatnonzero(words.lengths)))


def words_of(line: str) -> list[Word]:
    """The last word needs no mark after it."""
    words = []
    for word in unicodedata.normalize("NFC", line).split(END_OF_WORD):
        syllables = [syllable.split() for syllable in word.split(_END_OF_SYLLABLE)]
        if any(syllables):
            words.append(list(filter(None, syllables)))
    return words


def _check(lines: dict[int, str], place: str) -> None:
    unmarked = [number for number, line in lines.items() if END_OF_WORD not in line]
    if lines and len(unmarked) == len(lines):
        raise InputError(
            f"{place}: there are no word boundaries to score by. End each word with "
            f"{END_OF_WORD}, as in: d o g {END_OF_WORD}. If the words are written as usual, use "
            "--set corpus.kind=text --set corpus.phonemise=en-gb, with your language."
        )
    refuse(
        f"{place}: lines have no {END_OF_WORD}, so each would count as one word. End each word "
        "with it, or remove the lines.",
        [f"line {number}" for number in unmarked],
    )
    refuse(
        f"{place}: the only marks are {END_OF_WORD} and {_END_OF_SYLLABLE}, and a line holds "
        "nothing but phonemes and those.",
        [f"line {number}: {fault}" for number, line in lines.items() if (fault := _fault(line))],
    )


def _fault(line: str) -> str:
    if mark := _MARK.search(line):
        return mark[0]
    if _QUOTED.fullmatch(line.strip()):
        return prose("it is in quotation marks")
    return ""
