"""Transcripts as phonemes. Each word is said by itself, as a dictionary would give it."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from firstwords.encoders.basics.cache import cached
from firstwords.encoders.basics.errors import InputError
from firstwords.encoders.basics.names import digest
from firstwords.encoders.basics.notes import Note, note
from firstwords.encoders.basics.wording import prose
from firstwords.encoders.corpora.languages import all_words, renamed_speech, unambiguous
from firstwords.encoders.corpora.phonemic.voices import STRAY
from firstwords.encoders.corpora.spoken.espeak_voices import espeak_voice, is_english
from firstwords.encoders.corpora.tags import lemma
from firstwords.encoders.corpus import Corpus
from firstwords.encoders.phonemes import WORD, Phonemes
from firstwords.encoders.symbols import Symbols

_VERSION = 1  # raise it when the same words give other phonemes
_ENOUGH = 0.8  # of the words must be readable, or the voice is the wrong one
_UNREADABLE = prose("words that espeak-ng could not turn into phonemes")
_ONLY_UNREADABLE = prose("utterances with only such words")

Pronunciations = Mapping[str, Sequence[str]]


def pronunciations(tokens: Sequence[str], language: str) -> Pronunciations:
    """Each token's phonemes. It has none if the voice cannot read it."""
    voice = espeak_voice(language)
    assert voice
    asked = {"voice": voice, "english": is_english(voice), "words": list(map(lemma, tokens))}

    def write(draft: Path) -> None:
        from firstwords.encoders.corpora.spoken.synthesis import run_espeak

        found = run_espeak(asked | {"task": "pronounce"}, prose("The words got no phonemes"))
        draft.write_text(found, "utf-8")

    name = digest(_VERSION, asked, version("espeakng-loader"))
    found = json.loads(cached("phonemes", f"{name}.json", write).read_text("utf-8"))
    return {
        token: [unicodedata.normalize("NFC", phoneme) for phoneme in phonemes]
        for token, phonemes in zip(tokens, found, strict=True)
    }


def by_voice(asked: Iterable[tuple[str, str]]) -> dict[str, Pronunciations]:
    """What each voice makes of its words, from pairs of a word and a voice."""
    words = defaultdict(list)
    for word, voice in dict.fromkeys(asked):
        words[voice].append(word)
    return {voice: pronunciations(own, voice) for voice, own in words.items()}


def readable(corpus: Corpus, voices: Mapping[str, str]) -> tuple[Corpus, Pronunciations]:
    """The corpus without the words that have no phonemes, and the phonemes of the others."""
    symbols = corpus.symbols
    asked = (
        (token, voices.get(corpus.word_languages.get(token, ""), voices[""]))
        for token in all_words(corpus)
    )
    known: dict[str, Sequence[str]] = {}
    for voice, read in by_voice(asked).items():
        _refuse_the_wrong_voice(corpus, voice, read)
        known |= read
    kept = np.array([bool(known[token]) for token in symbols.vocabulary])[symbols.ids]
    symbols = symbols.keeping(kept)
    rows = np.flatnonzero(symbols.lengths)
    counts = {_UNREADABLE: int((~kept).sum()), _ONLY_UNREADABLE: len(corpus) - len(rows)}
    left_out = corpus.left_out | {what: count for what, count in counts.items() if count}
    return replace(corpus, symbols=symbols, left_out=left_out).take(rows), known


def _refuse_the_wrong_voice(corpus: Corpus, voice: str, read: Pronunciations) -> None:
    heard = dict(zip(corpus.symbols.vocabulary, corpus.symbols.frequencies.tolist(), strict=True))
    given = sum(heard.get(token, 0) for token in read)
    understood = sum(heard.get(token, 0) for token in read if read[token])
    if given > STRAY * len(corpus.symbols.ids) and understood < _ENOUGH * given:
        raise InputError(
            f"corpus.phonemise: the voice {voice} can read only {understood / given:.0%} of the "
            f"words that it is given of {corpus.source}. Name their language, and write them in "
            "its usual alphabet."
        )


def as_phonemes(words: Symbols, known: Pronunciations, voices: Mapping[str, str]) -> Phonemes:
    dictionary = Symbols.of(known[token] for token in words.vocabulary)
    said = dictionary.take(words.ids)
    starts = np.zeros(len(said.ids), np.int8)
    starts[said.offsets[:-1]] = WORD
    symbols = Symbols(said.vocabulary, said.ids, said.offsets[words.offsets])
    spoken = {token: "".join(known[token]) for token in words.ranked}
    return Phonemes(symbols, starts, spoken=spoken, voices=voices)


def phonemised(corpus: Corpus, known: Pronunciations, voices: Mapping[str, str]) -> Corpus:
    """Each word is known by its phonemes from here on, so homophones are one word."""
    phonemes = as_phonemes(corpus.symbols, known, voices)
    forms = {token: "".join(known[token]) for token in known}
    speech = corpus.child_speech
    if speech is not None:
        speech = renamed_speech(speech, forms).query("word != ''").reset_index(drop=True)
    heard = [(token, forms[token]) for token in phonemes.spoken]
    languages = unambiguous((form, corpus.word_languages.get(token, "")) for token, form in heard)
    concepts = unambiguous((form, corpus.concepts.get(token, "")) for token, form in heard)
    return replace(
        corpus,
        symbols=phonemes.words(),
        phonemes=phonemes,
        tagged=False,
        child_speech=speech,
        lexicon=tuple(sorted((forms[token], keyword) for token, keyword in corpus.lexicon)),
        word_languages=languages,
        concepts=concepts,
    ).noting(_whose(voices))


def _whose(voices: Mapping[str, str]) -> Note:
    if len(set(voices.values())) == 1:
        return note("The phonemes came from espeak-ng's voice {voice}.", "voice", voice=voices[""])
    wording = (
        "The phonemes came from espeak-ng's voice for each word's language: {voices}. Words that "
        "sounded alike were one word, whatever their language."
    )
    each = [f"{voice} for {language or 'any other'}" for language, voice in voices.items()]
    return note(wording, "voice", voices=each)
