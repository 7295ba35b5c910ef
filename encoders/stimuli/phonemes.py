"""Stimuli for learners of phonemes: written as phonemes, or as words for the corpus's voice."""

from dataclasses import replace
from pathlib import Path

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.phonemic.phonemising import pronunciations
from firstwords.encoders.corpora.phonemic.vowels import is_ipa_vowel
from firstwords.encoders.corpora.phonemic.wordseg import Word, words_of
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.phonemes import MOST_PHONEMES, Phonemes


def as_given(rows: Table) -> list[list[Word]]:
    said = list(map(words_of, rows.columns["phonemes"]))
    refuse(
        f"{rows.path}: rows have no phonemes.",
        [f"line {line}" for line, words in zip(rows.lines, said, strict=True) if not words],
    )
    return said


def as_pronounced(rows: Table, written: list[list[str]], corpus: Corpus) -> list[list[Word]]:
    assert corpus.phonemes
    if not corpus.phonemes.voice:
        raise InputError(
            f"{rows.path}: {corpus.source} came as phonemes, so the stimuli need a column called "
            "phonemes, in its alphabet and with spaces between them."
        )
    distinct = dict.fromkeys(fold(word) for words in written for word in words)
    known = pronunciations(list(distinct), corpus.phonemes.voice)
    refuse(
        f"{rows.path}: the voice {corpus.phonemes.voice} cannot read these words. Spell them "
        "otherwise, or give a column called phonemes in place of words.",
        [
            f"line {line}: '{word}'"
            for line, words in zip(rows.lines, written, strict=True)
            for word in words
            if not known[fold(word)]
        ],
    )
    return [[[list(known[fold(word)])] for word in words] for words in written]


def with_phonemes(sounds: Corpus, said: list[list[Word]], rows: Table, corpus: Corpus) -> Corpus:
    assert corpus.phonemes
    phonemes = Phonemes.of(said)
    lengths = zip(rows.lines, phonemes.symbols.lengths, strict=True)
    refuse(
        f"{rows.path}: rows have over {MOST_PHONEMES:,} phonemes. Split them.",
        [f"line {line}" for line, length in lengths if length > MOST_PHONEMES],
    )
    inventory = phonemes.symbols.vocabulary
    new = sorted(set(inventory) - set(corpus.phonemes.symbols.vocabulary))
    if len(new) == len(inventory):
        raise InputError(
            f"{rows.path}: none of its phonemes ({listing(new)}) is in {corpus.source}. Put spaces "
            f"between them, and use its alphabet: {listing(corpus.phonemes.symbols.ranked, 80)}."
        )
    if new:
        wording = "In {file}, these phonemes are not in the corpus, and so are new: {new}."
        sounds = sounds.noting(note(wording, file=Path(sounds.source).name, new=listing(new)))
    phonemes = replace(phonemes, vowels=corpus.phonemes.vowels.union(filter(is_ipa_vowel, new)))
    return replace(sounds, symbols=phonemes.words(), phonemes=phonemes)
