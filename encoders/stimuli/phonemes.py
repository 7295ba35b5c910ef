"""Stimuli for learners of phonemes: written as phonemes, or as words for the corpus's voices."""

from dataclasses import replace
from pathlib import Path

from firstwords.encoders.basics.errors import InputError, listing, refuse
from firstwords.encoders.basics.names import fold
from firstwords.encoders.basics.notes import note
from firstwords.encoders.basics.tables import Table
from firstwords.encoders.corpora.phonemic.phonemising import by_voice
from firstwords.encoders.corpora.phonemic.vowels import is_ipa_vowel
from firstwords.encoders.corpora.phonemic.wordseg import Word, words_of
from firstwords.encoders.corpora.wordlists import find_words, languages_of, word_and_language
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
    voices = corpus.phonemes.voices
    if not voices:
        raise InputError(
            f"{rows.path}: {corpus.source} came as phonemes, so the stimuli need a column called "
            "phonemes, in its alphabet and with spaces between them."
        )
    found = find_words({word for words in written for word in words}, corpus)

    def with_voice(word: str, of_row: str) -> tuple[str, str]:
        plain, marked = word_and_language(word, corpus)
        language = marked or of_row or corpus.word_languages.get(found[word] or "", "")
        return fold(plain), voices.get(language, voices[""])

    asked = [
        [with_voice(word, language) for word in words]
        for words, language in zip(written, languages_of(rows, corpus), strict=True)
    ]
    known = by_voice(pair for pairs in asked for pair in pairs)
    refuse(
        f"{rows.path}: espeak-ng cannot read these words. Spell them otherwise, or give a column "
        "called phonemes in place of words.",
        [
            f"line {line}: '{word}', with the voice {voice}"
            for line, pairs in zip(rows.lines, asked, strict=True)
            for word, voice in pairs
            if not known[voice][word]
        ],
    )
    return [[[list(known[voice][word])] for word, voice in pairs] for pairs in asked]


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
